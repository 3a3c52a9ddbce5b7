package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// A walk is unrolled so many times, if its body has at most so many values and each step is at most so many bytes.
const (
	walkUnroll  = 4
	maxWalkSize = 60
	maxWalkStep = 16
)

// unrollWalks unrolls a loop in which each lane walks along a row of its own, so
// that groupRows can load several steps at once instead of gathering each.
//
//	for (j = a; j < b; j++) use(p[i*n + j])   ⇒   for (j = a; j < b-3; j += 4) { use(p[i*n + j]); ... use(p[i*n + j+3]) }; for (; j < b; j++) ...
//
// If lanes have counts of their own, they no longer take each step together, so the body must do nothing but compute.
func (o *optimiser) unrollWalks(fn *spmdcfg.Func) {
	arriving := arrivals(fn)
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if v.Op != spmdcfg.OpLoop || isLarger(v.Body(), maxWalkSize) || v.Body().Any(repeats) {
			return v
		}
		if c := matchCounted(v, arriving[v]); c != nil && c.walks() && !o.mayStop(v.Body()) && (!v.Divergent || canRegroup(v)) {
			o.remarkf(fn, v, "each lane walks along its own row, so %d steps are loaded at once", walkUnroll)
			c.unrollBefore(e)
		}
		return v
	})
}

// walks reports whether the counter moves some gather on by a little in each iteration, and nothing else moves it.
func (c *counted) walks() bool {
	body := c.loop.Body()
	return c.step > 0 && c.step <= maxWalkStep && slices.ContainsFunc(body.Values, func(v *spmdcfg.Value) bool {
		if v.Op != spmdcfg.OpLoad || !isRowCandidate(v) {
			return false
		}
		form, moves := spmdcfg.Linearize(v.Args[0]), false
		for _, t := range form.Terms {
			if t.Value == c.counter {
				moves = max(t.Coef, -t.Coef)*c.step <= min(maxWalkStep, 3*v.Type.Size())
			} else if definedIn(t.Value, body) {
				return false
			}
		}
		return moves && !definedIn(form.Root, body)
	})
}

// canRegroup reports whether a divergent loop's lanes may take their steps in any company.
func canRegroup(loop *spmdcfg.Value) bool {
	return !slices.ContainsFunc(loop.Params, func(p *spmdcfg.Value) bool { return !p.Shape.Varying }) &&
		!loop.Body().Any(func(v *spmdcfg.Value) bool {
			return v.Op.Is(spmdcfg.Effect|spmdcfg.SeesMask|spmdcfg.SeesInactive) || resetsMask(v)
		})
}

// unrollBefore adds the unrolled loop, and starts the original where that stops.
func (c *counted) unrollBefore(e *editor) {
	loop, body := c.loop, c.loop.Body()
	limit := e.immediate(spmdcfg.OpSSubSat, c.end.Current(), (walkUnroll-1)*c.step)
	main := e.Loop(func(main *spmdcfg.Value) {
		carried := mapped(loop.Params, func(p *spmdcfg.Value) *spmdcfg.Value { return e.Func.AddParam(main, p.Type) })
		e.ExitIf(e.binary(spmdcfg.OpSLe, limit, carried[c.counter.Position()]), main, carried...)
		for range walkUnroll {
			copier := newCloner(e.Func)
			for i, p := range loop.Params {
				copier.copies[p] = carried[i]
			}
			for _, v := range body.Values {
				if v != c.exit.Owner {
					e.Append(copier.value(v))
				}
			}
			carried = mapped(body.Out, copier.copyOf)
		}
		e.Region.Out = carried
	})
	main.Args = loop.Args
	loop.Args = mapped(loop.Params, func(p *spmdcfg.Value) *spmdcfg.Value { return e.Func.AddResult(main, p.Type) })
}
