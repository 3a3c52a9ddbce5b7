package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// Limits on unrolling: iterations, and values in the unrolled loop.
const (
	unrollTrips      = 64
	unrollSize       = 120
	unrollUsefulSize = 640 // if it makes indices constant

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
	if counter == nil || !worthUnrolling(loop, counter, trips) {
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

func worthUnrolling(loop, counter *spmdcfg.Value, trips int) bool {
	body := loop.Body()
	size := trips * sizeOf(body)
	switch {
	case trips <= 1:
		return true
	case size > unrollUsefulSize || body.Any(repeats):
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
