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
)

// unroll replaces a short loop that has a constant number of iterations with
// that many copies of its body. Indices into local arrays and constant tables
// become constants, and neighbouring accesses come side by side.
func (o *optimiser) unroll(fn *spmdcfg.Func) {
	changed := map[*spmdcfg.Region]bool{} // regions whose size is not settled yet
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if slices.ContainsFunc(v.Regions, func(r *spmdcfg.Region) bool { return changed[r] }) {
			changed[e.Region] = true
			return v
		}
		if v.Op != spmdcfg.OpLoop || v.Body().Exit != nil {
			return v
		}
		counter, trips := tripCount(v)
		if counter == nil || !worthUnrolling(v, counter, trips) {
			return v
		}
		changed[e.Region] = true
		unrollLoop(fn, v, trips)
		return v
	})
	if len(changed) > 0 {
		o.run("simplify", fn)
	}
}

// tripCount finds a counter that ends the loop, and how many times the body repeats before it does.
func tripCount(loop *spmdcfg.Value) (counter *spmdcfg.Value, trips int) {
	for _, test := range loop.Body().Values {
		if test.Op != spmdcfg.OpIf || test.Regions[0].Exit != loop || !test.Args[0].Shape.Uniform() {
			continue
		}
		for i, p := range loop.Params {
			at, known := loop.Args[i].Int, loop.Args[i].Op == spmdcfg.OpConst
			for trips = 0; known && trips <= unrollTrips; trips++ {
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
	body, carried := loop.Body(), loop.Args
	unrolled := &spmdcfg.Region{}
	for range trips + 1 {
		c := newCloner(fn)
		for i, p := range loop.Params {
			c.copies[p] = carried[i]
		}
		iteration := c.region(body)
		unrolled.Values, carried = append(unrolled.Values, iteration.Values...), iteration.Out
	}
	unrolled.Out = mapped(loop.Results, func(result *spmdcfg.Value) *spmdcfg.Value { return fn.Const(result.Type, 0) })
	loop.Op, loop.Args, loop.Params, loop.Regions[0] = spmdcfg.OpBlock, nil, nil, unrolled
}
