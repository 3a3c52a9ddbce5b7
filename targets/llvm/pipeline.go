package llvm

import (
	"os"
	"spmdc/targets"
	"strings"
)

// passes is the pipeline that opt runs at an optimisation level above 0.
func passes(level int) string {
	if s := os.Getenv("PIPE"); s != "" {
		return s
	}
	return "function(sroa,early-cse<memssa>,simplifycfg,loop-mssa(loop-rotate,licm,indvars),early-cse<memssa>,instsimplify,simplifycfg,adce)"
}

// optTuning is the rest of what opt is told. The code is vectorised already.
func optTuning() []string { return []string{"-vectorize-loops=false", "-vectorize-slp=false"} }

// llcTuning is what llc is told at an optimisation level. With no -fp-contract
// flag, it fuses only the operations that the IR marks contract.
func llcTuning(level int) []string {
	if level == 0 {
		return []string{"-O0"}
	}
	return append([]string{"-O2"}, strings.Fields(os.Getenv("LLC"))...)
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
