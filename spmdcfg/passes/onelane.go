package passes

import "spmdc/spmdcfg"

// scalariseOneLane turns gathers and scatters into scalar accesses where only
// one lane can be active: in a foreach_active, or under if (programIndex == k).
func (o *optimiser) scalariseOneLane(fn *spmdcfg.Func) {
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if v.Op != spmdcfg.OpLoad && v.Op != spmdcfg.OpStore || v.Has(spmdcfg.Lanewise) || v.Args[0].Shape.Uniform() {
			return v
		}
		lane := onlyLane(v.Parent)
		if lane == nil {
			return v
		}
		scalar := func(x *spmdcfg.Value) *spmdcfg.Value {
			if x.Shape.Uniform() {
				return x
			}
			return e.op(spmdcfg.OpExtract, x.Type, x, lane)
		}
		form := spmdcfg.Linearize(v.Args[0])
		form.Root = scalar(form.Root)
		for i, t := range form.Terms {
			form.Terms[i].Value = scalar(t.Value)
		}
		v.Args[0] = e.address(form)
		v.Args, v.Shape = mapped(v.Args, scalar), spmdcfg.Shape{}
		o.remarkf(fn, v, "only one lane is active here, so the access is scalar")
		return v
	})
}

// onlyLane is the number of the only lane that can be active in r, or nil.
func onlyLane(r *spmdcfg.Region) *spmdcfg.Value {
	for ; r.Owner != nil && !resetsMask(r.Owner); r = r.Outer() {
		if k := r.Owner; k.Op == spmdcfg.OpIf && k.Regions[0] == r && k.Args[0].Op == spmdcfg.OpEq {
			for i, x := range k.Args[0].Args {
				if other := k.Args[0].Args[1-i]; x.Op == spmdcfg.OpLane && other.Shape.Uniform() {
					return other
				}
			}
		}
	}
	return nil
}
