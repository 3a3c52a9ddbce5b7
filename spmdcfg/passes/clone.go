package passes

import "spmdc/spmdcfg"

// Clone copies a value of fn, with all that is nested in it, for a BeforeTuning hook. The copy is in no region.
func Clone(fn *spmdcfg.Func, v *spmdcfg.Value) *spmdcfg.Value { return newCloner(fn).value(v) }
