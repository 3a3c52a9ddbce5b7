package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// findForeach turns a loop that steps through a range by hand into a foreach, so that it can be interleaved.
//
//	for (uniform int i = a; i < b; i += programCount) use(i + programIndex);
//	for (int i = a + programIndex; i < b; i += programCount) use(i);
//
// Every lane must be on, and the test of the counter must be the loop's first step and only way out.
func (o *optimiser) findForeach(fn *spmdcfg.Func) {
	allOn, arriving, uses := allOnValues(fn), arrivals(fn), countUses(fn)
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if v.Op == spmdcfg.OpLoop && allOn[v] {
			if g := matchCounted(v, arriving[v]); g != nil && g.stepsByGang(int64(o.module.Width), uses) {
				o.remarkf(fn, v, "this loop steps by programCount, and is treated as a foreach")
				g.convert(e, int64(o.module.Width))
			}
		}
		return v
	})
}

// stepsByGang reports whether a foreach can stand for the loop.
func (g *counted) stepsByGang(width int64, uses []int) bool {
	loop := g.loop
	if g.step != width || !g.end.Shape.Uniform() || g.counter.Shape.Varying || g.counter.Shape.Stride&^1 != 0 {
		return false
	}
	for i, out := range g.exit.Out {
		if uses[loop.Results[i].ID] > 0 && (out.Op != spmdcfg.OpParam || out.Owner != loop || out == g.counter || !out.Shape.Varying && loop.Divergent) {
			return false
		}
	}
	return true
}

func (g *counted) convert(e *editor, width int64) {
	loop, body, at := g.loop, g.loop.Body(), g.counter.Position()
	lane := e.op(spmdcfg.OpLane, spmdcfg.I32)
	start, end := loop.Args[at], g.end
	index := e.Func.NewValue(spmdcfg.OpParam, spmdcfg.I32)
	index.Owner, index.Parent, index.Shape = loop, body, spmdcfg.Shape{Stride: 1}
	body.Values = slices.DeleteFunc(body.Values, func(v *spmdcfg.Value) bool { return v == g.exit.Owner })
	if g.counter.Shape.Uniform() { // the last gang runs whole, past the end if need be
		count := e.binary(spmdcfg.OpSub, e.binary(spmdcfg.OpSMax, end, start), start)
		end = e.binary(spmdcfg.OpAdd, start, e.immediate(spmdcfg.OpAnd, e.immediate(spmdcfg.OpAdd, count, width-1), -width))
		loop.Flags |= spmdcfg.Full
		g.useIndex(e.Func, index, lane)
	} else {
		start = e.binary(spmdcfg.OpSub, start, lane)
		g.counter.ReplaceWith(index)
	}
	results := loop.Results
	loop.Op, loop.Results = spmdcfg.OpForeach, nil
	loop.Args = slices.Concat([]*spmdcfg.Value{start, end}, slices.Delete(loop.Args, at, at+1))
	loop.Params = slices.Insert(slices.Delete(loop.Params, at, at+1), 0, index)
	body.Out = slices.Delete(body.Out, at, at+1)
	for _, p := range loop.Params[1:] {
		if p.Shape.Varying {
			p.Flags |= spmdcfg.Varying
		}
		result := e.Func.AddResult(loop, p.Type)
		result.Shape, result.Parent = p.Shape, loop.Parent
		for i, out := range g.exit.Out {
			if out == p {
				results[i].ReplaceWith(result)
			}
		}
	}
}

// useIndex rewrites each sum of the uniform counter and programIndex in terms of the new index.
func (g *counted) useIndex(fn *spmdcfg.Func, index, lane *spmdcfg.Value) {
	body := g.loop.Body()
	body.WalkRegions(func(r *spmdcfg.Region) {
		e := &editor{spmdcfg.Cursor{Func: fn, Region: r}}
		values := r.Values
		r.Values = nil
		for _, v := range values {
			e.Pos = e.Append(v).Pos
			if v.Shape.Affine() && (v.Type == spmdcfg.Ptr || v.Has(spmdcfg.NoWrap)) {
				g.rebase(e, v, index)
			}
		}
	})
	first := &editor{spmdcfg.Cursor{Func: fn, Region: &spmdcfg.Region{}, Pos: g.loop.Pos}}
	g.counter.ReplaceWith(first.binary(spmdcfg.OpSub, index, lane))
	g.counter.Current().Parent = body
	body.Values = append(first.Region.Values, body.Values...)
}

func (g *counted) rebase(e *editor, v, index *spmdcfg.Value) {
	form := spmdcfg.Linearize(v)
	i := slices.IndexFunc(form.Terms, func(t spmdcfg.Term) bool { return t.Value == g.counter })
	j := slices.IndexFunc(form.Terms, func(t spmdcfg.Term) bool { return t.Value.Op == spmdcfg.OpLane })
	if i < 0 || j < 0 || form.Terms[i].Coef != form.Terms[j].Coef {
		return
	}
	form.Terms[i].Value = index
	form.Terms = slices.Delete(form.Terms, j, j+1)
	if v.Type != spmdcfg.Ptr {
		v.ReplaceWith(e.linear(form, v.Type))
		return
	}
	v.ReplaceWith(e.address(form))
}
