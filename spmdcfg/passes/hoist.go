package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// hoistCommon moves work that both arms of a varying if perform to just before
// it, and stores that both arms end with to just after it.
//
//	if c { x = load a[i]; store b[i], f(x) } else { y = load a[i]; store b[i], g(y) }
//	⇒ t = load a[i]; r = if c { yield f(t) } else { yield g(t) }; store b[i], r
//
// Every active lane takes one arm, so the moved accesses touch nothing new. One
// stays put if an exit or a conflicting access may come between it and its new
// place, in its own arm or, for another lane, in the other.
func (o *optimiser) hoistCommon(fn *spmdcfg.Func) {
	a := o.aliasesIn(fn)
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if v.Op != spmdcfg.OpIf || !v.Divergent || slices.ContainsFunc(v.Regions, func(arm *spmdcfg.Region) bool {
			return len(arm.Values) == 0 || isLarger(arm, maxNested)
		}) {
			return v
		}
		if n := a.hoistFromArms(e, v); n > 0 {
			o.remarkf(fn, v, "hoisted %d loads and operations that both arms share", n)
		}
		e.Append(v)
		var sunk []*spmdcfg.Value
		for store := a.sinkStore(fn, v); store != nil; store = a.sinkStore(fn, v) {
			o.remarkf(fn, store, "both arms store here, so one store follows the if")
			sunk = append(sunk, store)
		}
		for _, store := range slices.Backward(sunk) {
			e.Append(store)
		}
		return nil
	})
}

// movable reports which of an arm's own values could run before the if, given their operands.
func (a *aliases) movable(arm *spmdcfg.Region, earlierArm []*spmdcfg.Value) map[*spmdcfg.Value]bool {
	movable := map[*spmdcfg.Value]bool{}
	var writes []*spmdcfg.Value
	reached := true // by every lane that takes the arm
	for _, v := range arm.Values {
		switch {
		case v.Op.Is(spmdcfg.Elementwise):
			movable[v] = reached || v.Speculable()
		case v.Op == spmdcfg.OpLoad:
			movable[v] = reached && a.worst(v, writes) == disjoint && a.worst(v, earlierArm) <= passable(v)
		case a.writesMemory(v):
			writes = append(writes, v)
		}
		for _, r := range v.Regions {
			writes = append(writes, collect(r, a.writesMemory)...)
		}
		reached = reached && !mayLeave(v) && v.Op != spmdcfg.OpCall && v.Op != spmdcfg.OpCheck
	}
	return movable
}

// passable is the closest relation with other lanes' accesses that an access may be reordered across.
func passable(access *spmdcfg.Value) overlap {
	if access.Args[0].Shape.Uniform() {
		return disjoint // it touches, or shows, what other lanes do
	}
	return sameLaneOnly
}

func (a *aliases) hoistFromArms(e *editor, v *spmdcfg.Value) (hoisted int) {
	first, second := v.Regions[0], v.Regions[1]
	inFirst, inSecond := a.movable(first, nil), a.movable(second, collect(first, a.writesMemory))
	candidates := map[valueKey]*spmdcfg.Value{}
	for _, x := range first.Values {
		if key, ok := keyOf(x); ok && inFirst[x] && candidates[key] == nil {
			candidates[key] = x
		}
	}
	moved := map[*spmdcfg.Value]bool{}
	for _, y := range second.Values {
		spmdcfg.Resolve(y.Args)
		key, ok := keyOf(y)
		x := candidates[key]
		if !ok || x == nil || !inSecond[y] {
			continue
		}
		if y.ReplaceWith(x); !moved[x] {
			moved[e.Append(x)] = true
			if x.Op != spmdcfg.OpPtrAdd {
				hoisted++
			}
		}
	}
	first.Values = slices.DeleteFunc(first.Values, func(x *spmdcfg.Value) bool { return moved[x] })
	second.Values = slices.DeleteFunc(second.Values, (*spmdcfg.Value).Replaced)
	return hoisted
}

// sinkStore takes a pair of matching stores out of the arms and returns the one that replaces them, or nil.
func (a *aliases) sinkStore(fn *spmdcfg.Func, v *spmdcfg.Value) *spmdcfg.Value {
	first, second := v.Regions[0], v.Regions[1]
	if mayLeave(v) || v.Regions[0].Any(isOpaque) || v.Regions[1].Any(isOpaque) {
		return nil
	}
	touches := func(v *spmdcfg.Value) bool { return v.Op.Is(spmdcfg.ReadsMemory | spmdcfg.WritesMemory) }
	inFirst, inSecond := collect(first, touches), collect(second, touches)
	for i, x := range slices.Backward(inFirst) {
		if x.Op != spmdcfg.OpStore || x.Parent != first || inside(x.Args[0], v) || x.Has(spmdcfg.Whole) ||
			!x.Has(spmdcfg.Lanewise) && !x.Args[0].Shape.Affine() || a.worst(x, inFirst[i+1:]) != disjoint {
			continue
		}
		j := slices.IndexFunc(inSecond, func(y *spmdcfg.Value) bool {
			return y.Op == x.Op && y.Parent == second && y.Args[0] == x.Args[0] && y.Flags == x.Flags && accessType(y) == accessType(x)
		})
		if j < 0 || a.worst(x, inSecond[j+1:]) != disjoint || a.worst(x, inSecond[:j+1]) > sameLaneOnly {
			continue
		}
		y := inSecond[j]
		first.Out, second.Out = append(first.Out, x.Args[1]), append(second.Out, y.Args[1])
		first.Values = slices.DeleteFunc(first.Values, func(w *spmdcfg.Value) bool { return w == x })
		second.Values = slices.DeleteFunc(second.Values, func(w *spmdcfg.Value) bool { return w == y })
		x.Args[1] = fn.AddResult(v, accessType(x))
		x.Args[1].Shape, x.Args[1].Parent = spmdcfg.Shape{Varying: true}, v.Parent
		return x
	}
	return nil
}

// isOpaque reports whether v may see memory, or lanes, in ways that accesses' addresses do not tell.
func isOpaque(v *spmdcfg.Value) bool { return resetsMask(v) || v.Op.Is(spmdcfg.SeesInactive) }
