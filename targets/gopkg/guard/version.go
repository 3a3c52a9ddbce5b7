package guard

import (
	"slices"

	"spmdc/spmdcfg"
	"spmdc/spmdcfg/passes"
)

// maxVersioned bounds, in values, a loop that is compiled twice.
const maxVersioned = 1500

// versionLoops takes out of a loop the checks that its estimate waives.
//
//	loop { check unless fits; ... }  ⇒  if !fits { loop { check; ... } } else { loop { ... } }
func (g *guarder) versionLoops() {
	g.Analyze()
	g.Body.WalkRegions(func(r *spmdcfg.Region) {
		var values []*spmdcfg.Value
		for _, v := range r.Values {
			fits := g.estimates[v]
			if fits == nil || size(v.Body()) > maxVersioned {
				values = append(values, v)
				continue
			}
			delete(g.estimates, v)
			c := &spmdcfg.Cursor{Func: g.Func.Func, Region: &spmdcfg.Region{}, Pos: v.Pos}
			g.version(c, v, fits)
			values = append(values, c.Region.Values...)
		}
		r.Values = values
	})
}

func size(r *spmdcfg.Region) (values int) {
	r.Walk(func(*spmdcfg.Value) { values++ })
	return values
}

func (g *guarder) version(c *spmdcfg.Cursor, loop, fits *spmdcfg.Value) {
	checked, results := passes.Clone(g.Func.Func, loop), loop.Results
	waived := func(v *spmdcfg.Value) bool { return v.Op == spmdcfg.OpCheck && v.Args[waiverOperand] == fits }
	checked.Body().Walk(func(v *spmdcfg.Value) {
		if waived(v) {
			v.Args[waiverOperand] = c.Const(spmdcfg.Bool, 0)
		}
	})
	loop.Body().WalkRegions(func(r *spmdcfg.Region) {
		r.Values = slices.DeleteFunc(r.Values, waived)
		for _, v := range r.Values {
			if w, ok := g.wrapped[v]; ok && w.unless == fits {
				v.Flags |= w.flag
			}
		}
	})
	loop.Results = nil
	for _, result := range results {
		g.AddResult(loop, result.Type)
	}
	arm := func(loop *spmdcfg.Value) func() {
		return func() { c.Region.Out = slices.Clone(c.Append(loop).Results) }
	}
	choice := c.If(c.Not(fits), arm(checked), arm(loop))
	choice.Flags, choice.Results = spmdcfg.Unlikely, results
	for _, result := range results {
		result.Owner = choice
	}
}
