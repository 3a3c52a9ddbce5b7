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
		if isTest(v) && v.Divergent && v.Regions[0].Exit.Op == spmdcfg.OpLoop && (splitLogic(e, v) || exitFromArm(e, v)) {
			o.remarkf(fn, v, "the uniform part of this condition is tested with a scalar branch")
		}
		return v
	})
}

// exitCondition is what a test leaves the loop on: cond, or if inverted its complement.
func exitCondition(test *spmdcfg.Value) (cond *spmdcfg.Value, inverted bool) {
	if cond, inverted = negated(test.Args[0]); inverted {
		return cond, true
	}
	return test.Args[0], false
}

// splitLogic handles a condition that has become an and or an or.
func splitLogic(e *editor, test *spmdcfg.Value) bool {
	cond, inverted := exitCondition(test)
	joins := spmdcfg.OpOr
	if inverted {
		joins = spmdcfg.OpAnd
	}
	i := slices.IndexFunc(cond.Args, func(arg *spmdcfg.Value) bool { return arg.Shape.Uniform() })
	if cond.Op != joins || i < 0 {
		return false
	}
	uniform, varying := cond.Args[i], cond.Args[1-i]
	if inverted {
		uniform, varying = e.Not(uniform), e.Not(varying)
	}
	exit := test.Regions[0]
	e.ExitIf(uniform, exit.Exit, slices.Clone(exit.Out)...)
	test.Args[0] = varying
	return true
}

// exitFromArm handles a condition that is still a uniform if, just before the
// test: the arm that would make every lane leave does so itself.
func exitFromArm(e *editor, test *spmdcfg.Value) bool {
	cond, inverted := exitCondition(test)
	choice, exit := cond.Owner, test.Regions[0]
	at := len(e.Region.Values) - 1
	for at >= 0 && e.Region.Values[at].Speculable() {
		at--
	}
	if cond.Op != spmdcfg.OpResult || choice.Op != spmdcfg.OpIf || choice.Divergent || at < 0 || e.Region.Values[at] != choice {
		return false
	}
	between := e.Region.Values[at+1:]
	if slices.ContainsFunc(exit.Out, func(out *spmdcfg.Value) bool { return out.Owner == choice || slices.Contains(between, out) }) {
		return false
	}
	for _, arm := range choice.Regions {
		if arm.Exit == nil && arm.Out[cond.Position()].Op == spmdcfg.OpConst && isConst(arm.Out[cond.Position()], 0) == inverted {
			arm.Exit, arm.Out = exit.Exit, slices.Clone(exit.Out)
			return true
		}
	}
	return false
}

// isTest reports whether v is an if that does nothing but exit.
func isTest(v *spmdcfg.Value) bool {
	return v.Op == spmdcfg.OpIf && v.Regions[0].Exit != nil && v.Regions[1].Exit == nil &&
		len(v.Regions[0].Values)+len(v.Regions[1].Values)+len(v.Results) == 0
}
