package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// untangleSwitches moves each case of a switch to the test that leads there, so
// that the switch becomes a chain of ifs, which predication can turn into selects.
//
//	block B { if c { exit B }; T; exit X }; K; exit Y   ⇒   if c { K; exit Y }; T; exit X
//
// The test must be the only way to the case, so nothing may fall through to it.
// T must have no effect, since K now runs before it.
func (o *optimiser) untangleSwitches(fn *spmdcfg.Func) {
	arriving, changed := arrivals(fn), false
	var visit func(r *spmdcfg.Region)
	visit = func(r *spmdcfg.Region) {
		for _, v := range r.Values {
			for _, inner := range v.Regions {
				visit(inner)
			}
		}
		at := slices.IndexFunc(r.Values, func(v *spmdcfg.Value) bool { return v.Op == spmdcfg.OpBlock })
		if at >= 0 && r.Exit != nil && moveCase(fn, r, at, arriving) {
			changed = true
		}
	}
	visit(fn.Body)
	if changed {
		fn.ApplyReplacements()
		o.tidy(fn)
	}
}

// isTest reports whether v is an if that does nothing but exit.
func isTest(v *spmdcfg.Value) bool {
	return v.Op == spmdcfg.OpIf && v.Regions[0].Exit != nil && v.Regions[1].Exit == nil &&
		len(v.Regions[0].Values)+len(v.Regions[1].Values)+len(v.Results) == 0
}

// moveCase moves what follows the block at r.Values[at] to the tests that exit to it.
func moveCase(fn *spmdcfg.Func, r *spmdcfg.Region, at int, arriving map[*spmdcfg.Value][]*spmdcfg.Region) bool {
	block := r.Values[at]
	body := block.Body()
	leadsHere := func(v *spmdcfg.Value) bool { return isTest(v) && v.Regions[0].Exit == block }
	first := slices.IndexFunc(body.Values, leadsHere)
	if body.Exit == nil || body.Exit == block || first < 0 || isLarger(r, maxNested) {
		return false
	}
	// The labels of one case are tested one after another.
	e := &editor{spmdcfg.Cursor{Func: fn, Region: &spmdcfg.Region{}, Pos: block.Pos}}
	test, labels := body.Values[first], 0
	cond, others := fn.Const(spmdcfg.Bool, 0), []*spmdcfg.Value{}
	for _, v := range body.Values[first:] {
		switch {
		case leadsHere(v) && len(others) == 0 && slices.Equal(v.Regions[0].Out, test.Regions[0].Out):
			cond, labels = e.binary(spmdcfg.OpOr, cond, v.Args[0]), labels+1
		case v.Speculable() && len(others) == 0:
			e.Region.Values = append(e.Region.Values, v)
		case v.Speculable() || isTest(v):
			others = append(others, v)
		default:
			return false
		}
	}
	if labels != len(arriving[block]) {
		return false
	}
	replaceAll(block.Results, test.Regions[0].Out)
	test.Args[0] = cond
	*test.Regions[0] = spmdcfg.Region{Values: slices.Clone(r.Values[at+1:]), Exit: r.Exit, Out: r.Out}
	r.Values = slices.Concat(r.Values[:at], body.Values[:first], e.Region.Values, []*spmdcfg.Value{test}, others)
	r.Exit, r.Out = body.Exit, body.Out
	return true
}
