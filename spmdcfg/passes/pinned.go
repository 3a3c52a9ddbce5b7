package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// pinnedSlots finds the variables whose behaviour SSA values would change:
//
//   - a uniform one that is assigned under varying control, since it sees the
//     assignments of every lane's path, in the gang's order;
//   - a varying one that is assigned with the mask lifted, for lanes that are
//     elsewhere in the program;
//   - a varying one that is assigned under a mask, if something can see its
//     inactive lanes.
func (o *optimiser) pinnedSlots(fn *spmdcfg.Func, slots []*slotUses) map[*spmdcfg.Value]bool {
	a := pinning{
		optimiser: o, fn: fn, variables: map[*spmdcfg.Value]*slotUses{}, allOn: make([]bool, fn.NumValues()),
		scopes: map[*slotUses]*spmdcfg.Region{}, harmless: map[*spmdcfg.Value]bool{},
	}
	for _, uses := range slots {
		if isVariable(uses) {
			a.variables[uses.slot], a.scopes[uses] = uses, readScope(uses)
		}
	}
	walkMasks(fn.Body, startsAllOn(fn), func(v *spmdcfg.Value, allOn bool) {
		a.allOn[v.ID] = allOn
		if v.Op == spmdcfg.OpUnmasked && !allOn && a.onlyAssigns(v) {
			a.harmless[v] = true
		}
	})
	for a.analyse(slots); a.dropHarmful(); {
		a.analyse(slots)
	}
	for v := range a.harmless {
		v.Op = spmdcfg.OpBlock
	}
	return a.pinned
}

// sight is how much of a value's inactive lanes can be seen.
type sight uint8

const (
	unseen      sight = iota
	seenOnEntry       // by a foreach or unmasked that it is live into
	seenAlways        // by a cross-lane operation
)

type pinning struct {
	*optimiser
	fn        *spmdcfg.Func
	variables map[*spmdcfg.Value]*slotUses
	scopes    map[*slotUses]*spmdcfg.Region // see readScope
	allOn     []bool
	// harmless holds the unmasked regions that so far look as if no one can tell they lift the mask.
	harmless map[*spmdcfg.Value]bool

	pinned   map[*spmdcfg.Value]bool
	seen     []sight
	arriving map[*spmdcfg.Value][]*spmdcfg.Region
}

// onlyAssigns reports whether an unmasked region does nothing but arithmetic on varying variables.
func (a *pinning) onlyAssigns(unmasked *spmdcfg.Value) bool {
	return len(unmasked.Results) == 0 && !slices.ContainsFunc(unmasked.Body().Values, func(v *spmdcfg.Value) bool {
		if v.Op == spmdcfg.OpLoad || v.Op == spmdcfg.OpStore {
			uses := a.variables[v.Args[0]]
			return uses == nil || v.Op == spmdcfg.OpStore && (!v.Has(spmdcfg.Lanewise) || !a.followsLanes(v, uses))
		}
		return !v.Speculable() && v.Op != spmdcfg.OpSlot && v.Op != spmdcfg.OpStatement
	})
}

// dropHarmful gives up on the unmasked regions that assign a variable whose inactive lanes are seen.
func (a *pinning) dropHarmful() (dropped bool) {
	for v := range a.harmless {
		if v.Body().Any(func(v *spmdcfg.Value) bool {
			return v.Op == spmdcfg.OpStore && (a.seen[v.Args[0].ID] != unseen || a.pinned[v.Args[0]])
		}) {
			delete(a.harmless, v)
			dropped = true
		}
	}
	return dropped
}

// lifts reports whether v is a construct that switches inactive lanes on.
func (a *pinning) lifts(v *spmdcfg.Value) bool {
	return resetsMask(v) && !a.allOn[v.ID] && !a.harmless[v]
}

func (a *pinning) analyse(slots []*slotUses) {
	a.pinned, a.seen = map[*spmdcfg.Value]bool{}, make([]sight, a.fn.NumValues())
	a.findObservers()
	for _, uses := range slots {
		if a.variables[uses.slot] == nil {
			continue
		}
		for _, v := range uses.accesses {
			if v.Op == spmdcfg.OpStore && !a.canPromote(v, uses) {
				a.pinned[uses.slot] = true
			}
		}
	}
}

func (a *pinning) canPromote(store *spmdcfg.Value, uses *slotUses) bool {
	if !store.Has(spmdcfg.Lanewise) {
		return a.followsLanes(store, uses)
	}
	lifted := false
	for r := store.Parent; r != uses.slot.Parent; r = r.Outer() {
		if r.Owner.Op == spmdcfg.OpForeach && a.seen[uses.slot.ID] != unseen && r.Owner.Exposed && r.Any(resetsMask) {
			return false // the lanes past the end are turned on again within it
		}
		if lifted && r.Owner.Divergent || lifted && r.Owner.Op == spmdcfg.OpForeach {
			return false
		}
		lifted = lifted || a.lifts(r.Owner)
	}
	seen := a.seen[uses.slot.ID]
	return seen == unseen || seen == seenOnEntry && lifted || store.Has(spmdcfg.Whole) || a.allOn[store.ID]
}

// readScope is the innermost region that holds every read of a variable and
// is entered once in the variable's life. A loop's body counts as entered once.
func readScope(uses *slotUses) *spmdcfg.Region {
	var scope *spmdcfg.Region
	for _, v := range uses.accesses {
		if v.Op != spmdcfg.OpLoad {
			continue
		}
		if scope == nil {
			scope = v.Parent
		}
		for !scope.Contains(v.Parent) {
			scope = scope.Outer()
		}
	}
	for r := scope; r != nil && r != uses.slot.Parent; r = r.Outer() {
		if repeats(r.Owner) {
			scope = r
		}
	}
	return scope
}

// followsLanes reports whether every lane that goes on to read a variable has itself run the store.
func (a *pinning) followsLanes(store *spmdcfg.Value, uses *slotUses) bool {
	scope := a.scopes[uses]
	for r := store.Parent; scope != nil && r != uses.slot.Parent; r = r.Outer() {
		partial := r.Owner.Op == spmdcfg.OpForeach && store.Has(spmdcfg.Lanewise) // in its last gang
		if (r.Owner.Divergent || partial) && !r.Contains(scope) {
			return false
		}
	}
	return true
}

// findObservers marks the values and variables whose inactive lanes can be seen.
func (a *pinning) findObservers() {
	observed := false
	var lifted []*spmdcfg.Value
	a.fn.Body.Walk(func(v *spmdcfg.Value) {
		switch {
		case a.lifts(v):
			lifted, observed = append(lifted, v), true
		case !a.allOn[v.ID] && (v.Op.Is(spmdcfg.SeesInactive) && a.effectsOf(v).seesInactive):
			observed = true
			for _, arg := range v.Args {
				a.see(arg, seenAlways)
			}
		}
	})
	for _, v := range lifted {
		_, initial := v.Carried()
		for _, arg := range initial {
			a.see(arg, seenOnEntry)
		}
		forEachUse(v.Body(), func(used, user *spmdcfg.Value) {
			if !inside(used, v) && (used.Op != spmdcfg.OpSlot || user != nil && user.Op == spmdcfg.OpLoad) {
				a.see(used, seenOnEntry)
			}
		})
	}
	a.fn.Body.Walk(func(v *spmdcfg.Value) {
		// What goes into memory that is not followed may reach any observer.
		if observed && v.Op == spmdcfg.OpStore && v.Has(spmdcfg.Whole) && a.variables[v.Args[0]] == nil && !a.allOn[v.ID] {
			a.see(v.Args[1], seenAlways)
		}
	})
}

// see marks v, and whatever its inactive lanes come from.
func (a *pinning) see(v *spmdcfg.Value, how sight) {
	uses := a.variables[v]
	if a.seen[v.ID] >= how || v.Shape.Uniform() && uses == nil {
		return
	}
	a.seen[v.ID] = how
	var from []*spmdcfg.Value
	switch {
	case uses != nil:
		for _, store := range uses.accesses {
			if store.Op == spmdcfg.OpStore && store.Has(spmdcfg.Whole) && !a.allOn[store.ID] {
				from = append(from, store.Args[1])
			}
		}
	case v.Op == spmdcfg.OpParam || v.Op == spmdcfg.OpResult:
		if a.arriving == nil {
			a.arriving = arrivals(a.fn)
		}
		from = sources(v, a.arriving)
	case a.allOn[v.ID]: // computed while no lane was inactive
	case v.Op == spmdcfg.OpLoad || v.Op.Is(spmdcfg.Elementwise):
		from = v.Args
	}
	for _, source := range from {
		a.see(source, how)
	}
}
