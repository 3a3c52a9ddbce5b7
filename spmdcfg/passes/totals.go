package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// deferReductions keeps an integer total in the lanes until the foreach has ended.
//
//	foreach { t += reduce_add(x) }   ⇒   foreach { s += x }; t += reduce_add(s)
//
// The total must have no other use in the loop. Integer arithmetic wraps, so the grouping does not matter.
func (o *optimiser) deferReductions(fn *spmdcfg.Func) {
	uses := countUses(fn)
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if v.Op != spmdcfg.OpForeach {
			return v
		}
		e.Append(v)
		params, initial := v.Carried()
		body := v.Body()
		for i, p := range params {
			next := body.Out[i]
			at := slices.Index(next.Args, p)
			if next.Op != spmdcfg.OpAdd || at < 0 || uses[p.ID] != 1 || uses[next.ID] != 1 || p.Has(spmdcfg.Varying) {
				continue
			}
			part := next.Args[1-at]
			if part.Op != spmdcfg.OpReduce || part.Aux != spmdcfg.OpAdd || part.Parent != body {
				continue
			}
			o.remarkf(fn, part, "the lanes are added up once, after the loop")
			next.Args[1-at], next.Flags, p.Flags = part.Args[0], 0, p.Flags|spmdcfg.Varying
			start, total := initial[i], v.Results[i]
			lanes := fn.NewValue(spmdcfg.OpResult, p.Type)
			lanes.Owner, v.Results[i], initial[i] = v, lanes, e.Const(p.Type, 0)
			sum := e.Unmasked(func() {
				reduced := e.op(spmdcfg.OpReduce, p.Type, lanes)
				reduced.Aux, e.Region.Out = spmdcfg.OpAdd, []*spmdcfg.Value{e.binary(spmdcfg.OpAdd, start, reduced)}
			})
			total.Owner, sum.Results = sum, []*spmdcfg.Value{total}
		}
		return nil
	})
}
