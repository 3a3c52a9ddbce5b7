package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

const (
	maxBallotLanes    = 64 // that a ballot can count
	minCompactingCost = 48 // of a loop: with less else to do, it gains more by skipping single gangs that list nothing
)

// findCompactions gives the values in a foreach that do nothing but
//
//	n += packed_store_active(&list[n], x)
//
// for a list and a count that the loop does not otherwise use. The lanes
// land in the order of their iterations, however many share a step.
func (in *independence) findCompactions() map[*spmdcfg.Value]bool {
	body, found := in.loop.Body(), map[*spmdcfg.Value]bool{}
	packs := collect(body, func(v *spmdcfg.Value) bool { return v.Op == spmdcfg.OpPackStore })
	if len(packs) == 0 || len(packs) > maxRunTimeTests || in.regionCost(body) < minCompactingCost && !body.Any(repeats) {
		return nil
	}
	uses := map[*spmdcfg.Value]int{}
	forEachUse(body, func(used, _ *spmdcfg.Value) { uses[used]++ })
	memory := collect(body, func(v *spmdcfg.Value) bool { return in.readsMemory(v) || in.writesMemory(v) })
	for _, pack := range packs {
		for _, store := range pack.Parent.Values {
			parts := in.matchCompaction(pack, store, uses)
			list, count := pack.Args[0].Root(), store.Args
			if parts != nil && !slices.ContainsFunc(memory, func(v *spmdcfg.Value) bool {
				if slices.Contains(parts, v) {
					return false
				}
				root := v.Args[0].Root()
				return !isAccess(v) && v.Op != spmdcfg.OpPackStore || root == list || root == count[0].Root() || !isNamedArray(root)
			}) {
				for _, v := range parts {
					found[v] = true
				}
			}
		}
	}
	return found
}

// matchCompaction gives a packed store and the values that count its lanes, if store is the last of those.
func (in *independence) matchCompaction(pack, store *spmdcfg.Value, uses map[*spmdcfg.Value]int) []*spmdcfg.Value {
	body, addr := in.loop.Body(), pack.Args[0]
	if store.Op != spmdcfg.OpStore || store.Flags != 0 || store.Args[1].Op != spmdcfg.OpAdd || addr.Op != spmdcfg.OpPtrAdd || inLoopWithin(pack, body) {
		return nil
	}
	cell, sum := store.Args[0], store.Args[1]
	load, stored := sum.Args[0], sum.Args[1]
	if load.Op != spmdcfg.OpLoad || load.Args[0] != cell || load.Parent != pack.Parent || definedIn(cell, body) || !in.isHidden(cell.Root()) ||
		addr.Args[1] != load || addr.Int != pack.Args[1].Type.Size() || definedIn(addr.Args[0], body) || !isNamedArray(addr.Root()) {
		return nil
	}
	if stored.Op != spmdcfg.OpTrunc || stored.Args[0].Op != spmdcfg.OpPopcnt {
		return nil
	}
	ballot := stored.Args[0].Args[0]
	if ballot.Op != spmdcfg.OpBallot || !isConst(ballot.Args[0], 1) || ballot.Parent != pack.Parent || slices.ContainsFunc(pack.Parent.Values, mayLeave) ||
		uses[load] != 2 || slices.ContainsFunc([]*spmdcfg.Value{addr, sum, stored, stored.Args[0], ballot}, func(v *spmdcfg.Value) bool { return uses[v] != 1 }) {
		return nil
	}
	return []*spmdcfg.Value{pack, store, load, ballot}
}
