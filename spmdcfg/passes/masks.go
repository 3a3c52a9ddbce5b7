package passes

import "spmdc/spmdcfg"

// startsAllOn reports whether fn's body begins with every lane active.
func startsAllOn(fn *spmdcfg.Func) bool { return fn.Sig.Convention != spmdcfg.Masked }

// allOnInside reports whether a construct's regions begin with every lane active, given whether it does.
func allOnInside(v *spmdcfg.Value, allOn bool) bool {
	switch v.Op {
	case spmdcfg.OpUnmasked:
		return true
	case spmdcfg.OpForeach:
		return v.Has(spmdcfg.Full)
	case spmdcfg.OpBlock:
		return allOn
	case spmdcfg.OpIf:
		return allOn && !v.Divergent
	}
	return allOn && !v.Divergent && !v.Leaky
}

// walkMasks visits each value in textual order, saying whether every lane is known to be active there.
func walkMasks(r *spmdcfg.Region, allOn bool, visit func(v *spmdcfg.Value, allOn bool)) {
	for _, v := range r.Values {
		visit(v, allOn)
		for _, inner := range v.Regions {
			walkMasks(inner, allOnInside(v, allOn), visit)
		}
		allOn = allOn && !v.Leaky
	}
}

// resetsMask reports whether v runs its body for lanes that may be inactive outside it.
func resetsMask(v *spmdcfg.Value) bool {
	return v.Op == spmdcfg.OpUnmasked || v.Op == spmdcfg.OpForeach
}

func repeats(v *spmdcfg.Value) bool { return v.Op == spmdcfg.OpLoop || v.Op == spmdcfg.OpForeach }

// mayLeave reports whether some lane may go from within v to the end of a construct around it.
func mayLeave(v *spmdcfg.Value) bool {
	leaves := false
	for _, r := range v.Regions {
		r.WalkRegions(func(r *spmdcfg.Region) {
			leaves = leaves || r.Exit != nil && r.Exit != v && !inside(r.Exit, v)
		})
	}
	return leaves
}

// allOnValues is the set of fn's values that run with every lane active.
func allOnValues(fn *spmdcfg.Func) map[*spmdcfg.Value]bool {
	set := map[*spmdcfg.Value]bool{}
	walkMasks(fn.Body, startsAllOn(fn), func(v *spmdcfg.Value, allOn bool) {
		if allOn {
			set[v] = true
		}
	})
	return set
}
