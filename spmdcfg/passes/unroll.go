package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// Limits on unrolling: iterations, and values in the unrolled loop.
const (
	unrollTrips      = 64
	unrollSize       = 160
	unrollUsefulSize = 640 // if it makes indices constant
	unrollNestTrips  = 10  // of a loop around others

	askedTrips = 1024 // if the source asks for it
	askedSize  = 1 << 14
)

// unroll replaces a short loop that has a constant number of iterations with
// that many copies of its body. Indices into local arrays and constant tables
// become constants, and neighbouring accesses come side by side.
//
// Where the source has a pragma, that decides, and may ask for a few copies within the loop.
func (o *optimiser) unroll(fn *spmdcfg.Func) {
	changed := map[*spmdcfg.Region]bool{} // regions whose size is not settled yet
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if slices.ContainsFunc(v.Regions, func(r *spmdcfg.Region) bool { return changed[r] }) {
			changed[e.Region] = true
			return v
		}
		if v.Op == spmdcfg.OpLoop && v.Body().Exit == nil && o.tryUnrolling(fn, v) {
			changed[e.Region] = true
		}
		return v
	})
	if len(changed) > 0 {
		o.run("simplify", fn)
	}
}

func (o *optimiser) tryUnrolling(fn *spmdcfg.Func, loop *spmdcfg.Value) bool {
	asked, ok := loop.Aux.(spmdcfg.Unrolling)
	if ok {
		return asked.Times != 1 && o.unrollAsAsked(fn, loop, asked)
	}
	counter, trips := tripCount(loop, unrollTrips)
	if counter == nil || !o.worthUnrolling(loop, counter, trips) {
		return false
	}
	unrollLoop(fn, loop, trips)
	return true
}

// unrollAsAsked follows a pragma. A loop that steps by programCount gains more as a foreach than from a few copies.
func (o *optimiser) unrollAsAsked(fn *spmdcfg.Func, loop *spmdcfg.Value, asked spmdcfg.Unrolling) bool {
	most := min(askedTrips, askedSize/max(1, sizeOf(loop.Body())))
	if !asked.Fully {
		most = min(most, int(asked.Times))
	}
	if counter, trips := tripCount(loop, most); counter != nil {
		unrollLoop(fn, loop, trips)
		return true
	}
	if asked.Fully || most < 2 || slices.ContainsFunc(loop.Params, o.stepsByGang) {
		return false
	}
	loop.Aux, loop.Regions[0] = nil, repeatBody(fn, loop, loop.Params, most)
	return true
}

func (o *optimiser) stepsByGang(param *spmdcfg.Value) bool {
	_, step, ok := param.Counter()
	return ok && step.Args[1].Int == int64(o.module.Width)
}

// tripCount finds a counter that ends the loop, and how many times, up to most, the body repeats before it does.
func tripCount(loop *spmdcfg.Value, most int) (counter *spmdcfg.Value, trips int) {
	for _, test := range loop.Body().Values {
		if test.Op != spmdcfg.OpIf || test.Regions[0].Exit != loop || !test.Args[0].Shape.Uniform() {
			continue
		}
		if cond := test.Args[0]; cond.Op == spmdcfg.OpSLe { // from some value up to that and a constant
			if initial, step, ok := cond.Args[1].Counter(); ok && cond.Args[1].Owner == loop && step.Has(spmdcfg.NoWrap) && step.Args[1].Int > 0 {
				span, fixed := offsetBetween(initial, cond.Args[0])
				if trips := int((max(span, 0) + step.Args[1].Int - 1) / step.Args[1].Int); fixed && trips <= most {
					return cond.Args[1], trips
				}
			}
		}
		for i, p := range loop.Params {
			at, known := loop.Args[i].Int, loop.Args[i].Op == spmdcfg.OpConst
			for trips = 0; known && trips <= most; trips++ {
				done, ok := test.Args[0].Evaluate(p, at)
				if ok && done != 0 {
					return p, trips
				}
				at, known = loop.Body().Out[i].Evaluate(p, at)
				known = known && ok
			}
		}
	}
	return nil, 0
}

func (o *optimiser) worthUnrolling(loop, counter *spmdcfg.Value, trips int) bool {
	body := loop.Body()
	size := trips * sizeOf(body)
	switch {
	case trips <= 1:
		return true
	case body.Any(func(v *spmdcfg.Value) bool { return repeats(v) && !o.isOneStep(v) }):
		return trips <= unrollNestTrips && size <= 2*unrollUsefulSize && isTriangular(loop)
	case size > unrollUsefulSize:
		return false
	}
	return size <= unrollSize || body.Any(func(v *spmdcfg.Value) bool {
		if !isAccess(v) {
			return false
		}
		form := spmdcfg.Linearize(v.Args[0])
		indexed := slices.ContainsFunc(form.Terms, func(t spmdcfg.Term) bool { return t.Value == counter })
		strided := !v.Args[0].Shape.Uniform() && v.Args[0].Shape.Stride != accessType(v).Size()
		return indexed && (strided || form.Root.Op == spmdcfg.OpSlot || isConstantData(form.Root))
	})
}

// isOneStep reports whether v is a foreach over exactly one gang.
func (o *optimiser) isOneStep(v *spmdcfg.Value) bool {
	return v.Op == spmdcfg.OpForeach && v.Args[0].Op == spmdcfg.OpConst && isConst(v.Args[1], v.Args[0].Int+int64(o.module.Width))
}

// isTriangular reports whether unrolling a loop gives the loops in it constant
// numbers of iterations that they lack now, and they work on local arrays.
func isTriangular(outer *spmdcfg.Value) bool {
	static, fromOuter := map[*spmdcfg.Value]bool{}, false
	var isStatic func(v *spmdcfg.Value) bool
	isStatic = func(v *spmdcfg.Value) bool {
		if _, seen := static[v]; !seen {
			switch initial, _, isCounter := v.Counter(); {
			case isCounter:
				fromOuter = fromOuter || v.Owner == outer
				static[v] = definedIn(v, outer.Body()) && isStatic(initial)
			case v.Op == spmdcfg.OpConst || v.Speculable():
				static[v] = v.Shape.Uniform() && !slices.ContainsFunc(v.Args, func(arg *spmdcfg.Value) bool { return !isStatic(arg) })
			}
		}
		return static[v]
	}
	return !outer.Body().Any(func(v *spmdcfg.Value) bool {
		if !repeats(v) {
			return false
		}
		ends := func(test *spmdcfg.Value) bool {
			return isTest(test) && test.Regions[0].Exit == v && isStatic(test.Args[0])
		}
		local := func(x *spmdcfg.Value) bool { return isAccess(x) && x.Args[0].Root().Op == spmdcfg.OpSlot }
		return !slices.ContainsFunc(v.Body().Values, ends) || !v.Body().Any(local)
	}) && fromOuter
}

// unrollLoop turns loop into a block. The copy after the last repeat is the one that exits.
func unrollLoop(fn *spmdcfg.Func, loop *spmdcfg.Value, trips int) {
	unrolled := repeatBody(fn, loop, loop.Args, trips+1)
	unrolled.Out = mapped(loop.Results, func(result *spmdcfg.Value) *spmdcfg.Value { return fn.Const(result.Type, 0) })
	loop.Op, loop.Aux, loop.Args, loop.Params, loop.Regions[0] = spmdcfg.OpBlock, nil, nil, nil, unrolled
}

// repeatBody gives several iterations of loop in a row, starting from the given parameters.
func repeatBody(fn *spmdcfg.Func, loop *spmdcfg.Value, start []*spmdcfg.Value, times int) *spmdcfg.Region {
	repeated := &spmdcfg.Region{Out: start}
	for range times {
		c := newCloner(fn)
		for i, p := range loop.Params {
			c.copies[p] = repeated.Out[i]
		}
		iteration := c.region(loop.Body())
		repeated.Values, repeated.Out = append(repeated.Values, iteration.Values...), iteration.Out
	}
	return repeated
}
