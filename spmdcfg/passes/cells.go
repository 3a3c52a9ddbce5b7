package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// carryCells keeps an element that a counted loop updates again and again in a register.
//
//	for (j...) out[i] += f(j)   ⇒   if the loop runs { t = out[i]; for (j...) t += f(j); out[i] = t }
//
// Every iteration must load and store it, each lane must have its own, and
// nothing else in the loop may touch it or end the program.
func (o *optimiser) carryCells(fn *spmdcfg.Func) {
	a, arriving := o.aliasesIn(fn), arrivals(fn)
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if v.Op != spmdcfg.OpLoop || isLarger(v.Body(), maxDuplicated) {
			return v
		}
		c := matchCounted(v, arriving[v])
		if c == nil || a.mayStop(v.Body()) || v.Body().Any(resetsMask) {
			return v
		}
		cells := a.findCells(v)
		if len(cells) == 0 || slices.ContainsFunc(c.exit.Out, func(out *spmdcfg.Value) bool { return definedIn(out, v.Body()) && out.Owner != v }) {
			return v
		}
		o.remarkf(fn, v, "what this loop updates in memory stays in a register until it ends")
		c.carry(e, cells)
		return nil
	})
}

// cell is an element that a loop loads and then stores.
type cell struct{ load, store *spmdcfg.Value }

func (a *aliases) findCells(loop *spmdcfg.Value) (cells []cell) {
	body := loop.Body()
	touching := collect(body, func(v *spmdcfg.Value) bool { return a.readsMemory(v) || a.writesMemory(v) })
	if len(touching) > maxCompared {
		return nil
	}
	for at, store := range body.Values {
		if store.Op != spmdcfg.OpStore || store.Flags != 0 || definedIn(store.Args[0], body) || !readsBack(store) ||
			store.Args[0].Shape.Uniform() && loop.Divergent {
			continue
		}
		i := slices.IndexFunc(body.Values[:at], func(v *spmdcfg.Value) bool {
			return v.Op == spmdcfg.OpLoad && v.Flags == 0 && v.Args[0] == store.Args[0] && v.Type == accessType(store)
		})
		if i >= 0 && !slices.ContainsFunc(touching, func(other *spmdcfg.Value) bool {
			return other != store && other != body.Values[i] && a.relate(store, other) != disjoint && !a.inOtherArray(store, other)
		}) {
			cells = append(cells, cell{body.Values[i], store})
		}
	}
	return cells
}

// inOtherArray reports whether an operation reaches through another pointer
// parameter than access, and not at the same index, as a kernel used in place would.
func (a *aliases) inOtherArray(access, other *spmdcfg.Value) bool {
	if !isAccess(other) {
		return false
	}
	x, y := a.form(access), a.form(other)
	return x.Root != y.Root && isPointerParam(x.Root) && isPointerParam(y.Root) && !slices.Equal(x.Terms, y.Terms)
}

// carry adds the loop with a parameter for each cell, behind a test that it runs.
func (c *counted) carry(e *editor, cells []cell) {
	loop, body := c.loop, c.loop.Body()
	skipped := mapped(c.exit.Out, func(out *spmdcfg.Value) *spmdcfg.Value {
		if out.Owner == loop {
			return loop.Args[out.Position()]
		}
		return out
	})
	guard := e.If(e.binary(spmdcfg.OpSLt, c.start(), c.end.Current()), nil, func() { e.Region.Out = skipped })
	guard.Regions[0].Out = passResults(e.Func, loop, guard)
	e.Within(guard.Regions[0], func() {
		for _, cell := range cells {
			p := e.Func.AddParam(loop, cell.load.Type)
			p.Shape, p.Parent = cell.load.Shape, body
			loop.Args = append(loop.Args, e.op(spmdcfg.OpLoad, p.Type, cell.load.Args[0]))
			body.Out, c.exit.Out = append(body.Out, cell.store.Args[1]), append(c.exit.Out, p)
			body.Values = slices.DeleteFunc(body.Values, func(v *spmdcfg.Value) bool { return v == cell.load || v == cell.store })
			cell.load.ReplaceWith(p)
		}
		e.Append(loop)
		for _, cell := range cells {
			e.op(spmdcfg.OpStore, spmdcfg.Void, cell.store.Args[0], e.Func.AddResult(loop, cell.load.Type))
		}
	})
}
