package llvm

import "spmdc/targets"

// passes is the pipeline that opt runs at an optimisation level above 0. The
// code is inlined, vectorised and simplified already, so LLVM only has to make
// registers of variables, tidy loops, and vectorise those on uniform data.
// Its instcombine is left out on purpose:
// it narrows masks that lowering took care to keep wide.
const passes = "function(sroa,early-cse<memssa>,simplifycfg,loop-mssa(loop-rotate,licm,indvars)," +
	"loop-vectorize,early-cse<memssa>,instsimplify,simplifycfg,adce)"

// llcTuning is what llc is told at an optimisation level. With no -fp-contract
// flag, it fuses only the operations that the IR marks contract.
func llcTuning(level int) []string {
	if level == 0 {
		return []string{"-O0"}
	}
	return []string{"-O2"}
}

// featureTuning overrides the preferences of the processor that LLVM schedules for.
func featureTuning(t *targets.Target) []string {
	if t.Arch != targets.X86_64 {
		return nil
	}
	var features []string
	if t.Gather {
		features = append(features, "+fast-gather")
	}
	if t.VectorBits == 512 {
		features = append(features, "-prefer-256-bit")
	}
	return features
}
