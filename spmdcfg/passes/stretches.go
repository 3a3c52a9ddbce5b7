package passes

import "spmdc/spmdcfg"

// stretch is a run of values in a region, and how to build what takes its place.
type stretch struct {
	values  []*spmdcfg.Value
	rebuild func(e *editor)
}

// rebuildStretches replaces the stretches that find gives, in order, for each region. It reports whether there were any.
func (o *optimiser) rebuildStretches(fn *spmdcfg.Func, find func(*spmdcfg.Region) []stretch) bool {
	var regions []*spmdcfg.Region
	found := map[*spmdcfg.Region][]stretch{}
	fn.Body.WalkRegions(func(r *spmdcfg.Region) {
		if found[r] = find(r); len(found[r]) > 0 {
			regions = append(regions, r)
		}
	})
	if len(regions) == 0 {
		return false
	}
	for _, r := range regions {
		e, values := &editor{spmdcfg.Cursor{Func: fn, Region: r}}, r.Values
		r.Values = nil
		for _, s := range found[r] {
			for ; values[0] != s.values[0]; values = values[1:] {
				e.Append(values[0])
			}
			e.Pos, values = values[0].Pos, values[len(s.values):]
			s.rebuild(e)
		}
		r.Values = append(r.Values, values...)
	}
	fn.ApplyReplacements()
	o.run("dead", fn) // or copies would be merged with the arithmetic that they leave unused
	return true
}

// advisory adds an operation across lanes that only chooses between ways to the same result.
func (e *editor) advisory(op spmdcfg.Op, t spmdcfg.Type, args ...*spmdcfg.Value) *spmdcfg.Value {
	v := e.op(op, t, args...)
	v.Flags |= spmdcfg.Advisory
	return v
}

// replaceByResult gives the uses of v a new result of a construct.
func (e *editor) replaceByResult(v, construct *spmdcfg.Value) {
	result := e.Func.AddResult(construct, v.Type)
	result.Shape, result.Parent = v.Shape, e.Region
	v.ReplaceWith(result)
}
