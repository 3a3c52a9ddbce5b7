package passes

import "spmdc/spmdcfg"

// markWholeStores finds the assignments that need no mask.
//
// A store straight into a variable, with no divergent construct or foreach
// between the declaration and the store, runs for every lane that will read the
// variable again. It may write the other lanes too, and the language says it
// does: a cross-lane read sees an initialiser's value in every lane.
func (o *optimiser) markWholeStores(fn *spmdcfg.Func) {
	var visit func(r *spmdcfg.Region, split int)
	visit = func(r *spmdcfg.Region, split int) {
		if k := r.Owner; k != nil && (k.Divergent || k.Op == spmdcfg.OpForeach) {
			split = r.Depth
		}
		for _, v := range r.Values {
			if v.Op == spmdcfg.OpStore && v.Has(spmdcfg.Lanewise) && v.Args[0].Shape.Uniform() {
				if root := v.Args[0].Root(); root.Op == spmdcfg.OpSlot && root.Parent.Depth >= split {
					v.Flags |= spmdcfg.Whole
				}
			}
			for _, inner := range v.Regions {
				visit(inner, split)
			}
		}
	}
	visit(fn.Body, 0)
}
