package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// splitExits tests the uniform part of a loop's condition on its own, with a
// scalar branch, instead of broadcasting it into the mask.
//
//	if !(u && v) { exit }   ⇒   if !u { exit }; if !v { exit }
func (o *optimiser) splitExits(fn *spmdcfg.Func) {
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if v.Op != spmdcfg.OpIf || !v.Divergent {
			return v
		}
		exit, rest := v.Regions[0], v.Regions[1]
		if exit.Exit == nil || exit.Exit.Op != spmdcfg.OpLoop || rest.Exit != nil || len(exit.Values)+len(rest.Values)+len(v.Results) > 0 {
			return v
		}
		cond, inverted := negated(v.Args[0])
		joins := spmdcfg.OpAnd
		if !inverted {
			cond, joins = v.Args[0], spmdcfg.OpOr
		}
		i := slices.IndexFunc(cond.Args, func(arg *spmdcfg.Value) bool { return arg.Shape.Uniform() })
		if cond.Op != joins || i < 0 {
			return v
		}
		uniform, varying := cond.Args[i], cond.Args[1-i]
		if inverted {
			uniform, varying = e.Not(uniform), e.Not(varying)
		}
		e.ExitIf(uniform, exit.Exit, slices.Clone(exit.Out)...)
		v.Args[0] = varying
		o.remarkf(fn, v, "the uniform part of this condition is tested with a scalar branch")
		return v
	})
}
