package passes

import "spmdc/spmdcfg"

// markWholeStores finds the assignments that need no mask.
//
// A store straight into a variable, with no divergent construct or foreach
// between the declaration and the store, runs for every lane that will read the
// variable again. If it is the initialiser, it gives the other lanes their value
// too, for cross-lane operations to see. If it is a later assignment, it may
// overwrite them only where nothing in the variable's scope can tell.
func (o *optimiser) markWholeStores(fn *spmdcfg.Func) {
	w := wholeStores{watched: map[*spmdcfg.Region]bool{}, used: map[*spmdcfg.Value]bool{}, assigned: map[place]bool{}}
	fn.Body.Walk(func(v *spmdcfg.Value) {
		if o.effectsOf(v).seesInactive {
			for r := v.Parent; r != nil && !w.watched[r]; r = r.Outer() {
				w.watched[r] = true
			}
		}
	})
	w.region(fn.Body, 0, 0)
}

type place struct {
	slot   *spmdcfg.Value
	offset int64
}

type wholeStores struct {
	watched  map[*spmdcfg.Region]bool // something in it may see inactive lanes
	used     map[*spmdcfg.Value]bool  // slots that have been used other than by initialising a part
	assigned map[place]bool
}

// region marks the stores in r. split and repeated are the depths of the
// innermost regions around it that diverge and that loop.
func (w *wholeStores) region(r *spmdcfg.Region, split, repeated int) {
	if k := r.Owner; k != nil && (k.Divergent || k.Op == spmdcfg.OpForeach) {
		split = r.Depth
	}
	if r.Owner != nil && repeats(r.Owner) {
		repeated = r.Depth
	}
	for _, v := range r.Values {
		for i, arg := range v.Args {
			switch slot := arg.Root(); {
			case slot.Op != spmdcfg.OpSlot || v.Op == spmdcfg.OpPtrAdd:
			case v.Op != spmdcfg.OpStore || i > 0:
				w.used[slot] = true
			default:
				offset, fixed := constantOffset(arg)
				initial := fixed && !w.used[slot] && !w.assigned[place{slot, offset}] && slot.Parent.Depth >= repeated
				w.assigned[place{slot, offset}], w.used[slot] = true, w.used[slot] || !fixed
				if v.Has(spmdcfg.Lanewise) && arg.Shape.Uniform() && slot.Parent.Depth >= split && (initial || !w.watched[slot.Parent]) {
					v.Flags |= spmdcfg.Whole
				}
			}
		}
		for _, inner := range v.Regions {
			w.region(inner, split, repeated)
		}
	}
}
