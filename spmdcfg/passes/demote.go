package passes

import "spmdc/spmdcfg"

// demote lets each value be as uniform as it really is, whatever the source declared.
//
//	for (int j = 0; j < n; j++) sum += a[j];   // j, the test and the load become scalar
//
// Shapes are inferred, so all it takes is to drop the broadcasts that the source
// asked for. Shape analysis then follows every variable that promote turns into
// values, and keeps varying whatever lanes can get by different paths. A
// variable whose inactive lanes can be seen stays in its slot, and so stays varying.
func (o *optimiser) demote(fn *spmdcfg.Func) {
	rewrite(fn, func(_ *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if v.Op == spmdcfg.OpVary {
			return v.Args[0]
		}
		return v
	})
}

// explainDemoted reports the varying variables whose reads turned out uniform.
func (o *optimiser) explainDemoted(fn *spmdcfg.Func, promoted []*slotUses) {
	defer o.Remarks.from("demote")()
	fn.Analyze()
	for _, uses := range promoted {
		uniform, total := 0, 0
		for _, v := range uses.accesses {
			if read := v.Current(); v.Op == spmdcfg.OpLoad && v.Has(spmdcfg.Lanewise) {
				if total++; read.Shape.Uniform() {
					uniform++
				}
			}
		}
		switch name := uses.slot.Aux.(*spmdcfg.Slot).Name; {
		case name == "" || uniform == 0:
		case uniform == total:
			o.remarkf(fn, uses.slot, "'%s' is uniform: its lanes always agree", name)
		default:
			o.remarkf(fn, uses.slot, "'%s' is uniform for part of its life", name)
		}
	}
}
