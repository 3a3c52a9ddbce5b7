package passes

import "spmdc/spmdcfg"

// maxCoherent is the size, in values, of the largest arm that gets an unmasked copy.
const maxCoherent = 300

// versionCoherent gives an unmasked copy to an arm that all lanes are expected to
// take, as in a cif or a whole tile of a foreach_tiled, if its accesses gain from that.
//
//	if c { A }   ⇒   if all(c) { A } else { if c { A } }
func (o *optimiser) versionCoherent(fn *spmdcfg.Func) {
	allOn := allOnValues(fn)
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if v.Op != spmdcfg.OpIf || !allOn[v] || !v.Divergent || v.Has(spmdcfg.PredicateThen) {
			return v
		}
		expected := v.Has(spmdcfg.Coherent) || v.Has(spmdcfg.Taken) && v.Args[0].Op != spmdcfg.OpEq // not one lane at a time
		if arm := v.Regions[0]; !expected || isLarger(arm, maxCoherent) || !arm.Any(needsMask) || mayLeave(v) {
			return v
		}
		o.remarkf(fn, v, "has an unmasked copy, for when every lane takes it")
		choice := e.If(e.op(spmdcfg.OpAll, spmdcfg.Bool, v.Args[0]), nil, nil)
		choice.Regions[0] = newCloner(fn).region(v.Regions[0])
		choice.Regions[1].Values, choice.Regions[1].Out = []*spmdcfg.Value{v}, passResults(fn, v, choice)
		return nil
	})
}

// needsMask reports whether v is an access that costs more under a mask.
func needsMask(v *spmdcfg.Value) bool { return isAccess(v) && !v.Args[0].Shape.Uniform() }
