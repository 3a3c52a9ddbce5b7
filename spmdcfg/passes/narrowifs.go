package passes

import "spmdc/spmdcfg"

// narrowResults moves truncations up into the arms of an if, where nothing else
// uses its result, so that the arithmetic in them can be narrowed too.
//
//	r = if c { yield x } else { yield y }; trunc r   ⇒   if c { yield trunc x } else { yield trunc y }
func narrowResults(fn *spmdcfg.Func) {
	isWide := func(v *spmdcfg.Value) bool {
		return v.Op == spmdcfg.OpResult && v.Owner.Op == spmdcfg.OpIf && v.Type == spmdcfg.I32 && v.Shape.Varying
	}
	if !fn.Body.Any(func(v *spmdcfg.Value) bool { return v.Op == spmdcfg.OpTrunc && isWide(v.Args[0]) }) {
		return
	}
	users, known := flowOf(fn), map[*spmdcfg.Value]spmdcfg.Type{}
	var needed func(v *spmdcfg.Value) spmdcfg.Type // the widest type that v is read in
	needed = func(v *spmdcfg.Value) spmdcfg.Type {
		switch {
		case v != nil && v.Op == spmdcfg.OpTrunc:
			return v.Type
		case v == nil || !isWide(v):
			return spmdcfg.I32
		case known[v] == spmdcfg.Void:
			widest := spmdcfg.I8
			for _, user := range users[v] {
				widest = max(widest, needed(user))
			}
			known[v] = widest
		}
		return known[v]
	}
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		e.Append(v)
		for i, result := range v.Results {
			t := needed(result)
			if t == spmdcfg.I32 {
				continue
			}
			for _, arm := range v.Regions {
				if arm.Exit == nil {
					e.Within(arm, func() { arm.Out[i] = e.op(spmdcfg.OpTrunc, t, arm.Out[i]) })
				}
			}
			narrow := fn.NewValue(spmdcfg.OpResult, t)
			narrow.Owner, narrow.Pos, narrow.Shape, v.Results[i] = v, v.Pos, result.Shape, narrow
			result.ReplaceWith(e.op(spmdcfg.OpZExt, result.Type, narrow))
		}
		return nil
	})
	fn.Analyze()
}
