package lower

import (
	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
)

// foreach lowers one loop over a range: unmasked if the range is known to fill
// its steps, and otherwise masked. Splitting a foreach into one of each is a
// pass's job. The counter has 64 bits, so ranges may touch the limits of int.
func (f *function) foreach(v *spmdcfg.Value) {
	entry, lanes, maskBits, partLanes := f.mask, f.lanes, f.maskBits, f.partLanes
	gangs := max(int(v.Int), 1)
	f.setLanes(lanes*gangs, v.Body())
	carried := f.carry(v)
	params, _ := v.Carried()
	for i, p := range params {
		if p.Aux != nil {
			f.startAccumulator(carried[i], p, lanes)
		}
	}
	start, end := f.index(v.Args[0]), f.index(v.Args[1])
	lastWhole, runs := f.Binary("sub nsw", end, i64(int64(f.lanes))), llvmir.Const(llvmir.I1, 1)
	if !v.Has(spmdcfg.Taken) {
		runs = f.Compare("icmp slt", start, end)
	}
	f.when(runs, llvmir.Even, func() {
		switch {
		case v.Has(spmdcfg.Once):
			f.foreachStep(v, carried, start, end)
		case v.Has(spmdcfg.Overlap):
			if !v.Has(spmdcfg.Taken) {
				start = f.Overloaded("llvm.smin", start, lastWhole)
			}
			f.repeat(start, func(first llvmir.Value) (next, again llvmir.Value) {
				if next = f.foreachSteps(v, carried, first, "icmp sle", lastWhole); f.Block != nil {
					again = f.Compare("icmp slt", next, end)
				}
				return lastWhole, again
			})
		default:
			f.foreachSteps(v, carried, start, "icmp slt", end)
		}
	})
	for i, result := range v.Results {
		f.values[result.ID] = f.get(carried[i])
		if op, ok := params[i].Aux.(spmdcfg.Op); ok {
			f.values[result.ID] = f.wrap(f.foldLanes(op, f.values[result.ID].vector, lanes))
		}
	}
	f.mask, f.lanes, f.maskBits, f.partLanes = entry, lanes, maskBits, partLanes
}

// foreachSteps runs one step from start, and more while the next compares with limit. It returns the next.
func (f *function) foreachSteps(v *spmdcfg.Value, carried []*variable, start llvmir.Value, compare string, limit llvmir.Value) (next llvmir.Value) {
	f.repeat(start, func(first llvmir.Value) (_, again llvmir.Value) {
		if f.foreachStep(v, carried, first, limit); f.Block != nil {
			next = f.Binary("add nsw", first, i64(int64(f.lanes)))
			again = f.Compare(compare, next, limit)
		}
		return next, again
	})
	return next
}

// startAccumulator leaves the initial value to the first gang alone.
func (f *function) startAccumulator(x *variable, p *spmdcfg.Value, gang int) {
	neutral := f.Splat(identity(p.Aux.(spmdcfg.Op), p.Type), f.lanes)
	f.set(x, f.wrap(f.Shuffle2(f.get(x).vector, neutral, f.lanes, func(lane int) int {
		if lane < gang {
			return lane
		}
		return f.lanes + lane
	})))
}

// foreachStep runs the body once, with lane 0 on index first.
func (f *function) foreachStep(v *spmdcfg.Value, carried []*variable, first, end llvmir.Value) {
	f.mask = mask{}
	if !v.Has(spmdcfg.Full) {
		left := f.Binary("sub nsw", end, first)
		if !v.Has(spmdcfg.Once) {
			left = f.Overloaded("llvm.smin", left, i64(int64(f.lanes)))
		}
		f.mask.count = left
		elem := llvmir.I32
		if f.maskBits == 16 || f.maskBits == 8 && f.lanes < 128 {
			elem = llvmir.Int(f.maskBits)
		}
		f.mask.on = f.fromBits(f.Compare("icmp slt", f.series(elem, 1), f.Splat(f.Resize(left, elem, true), f.lanes)))
	}
	f.mask.partial = v.Has(spmdcfg.Once)
	inRange := f.mask.on
	f.values[v.Params[0].ID] = lowered{scalar: f.Resize(first, llvmir.I32, true), index: first}
	params, _ := v.Carried()
	for i, p := range params {
		f.values[p.ID] = f.get(carried[i])
	}
	if f.run(v.Body(), nil) {
		for i, out := range v.Body().Out {
			restore := f.narrowTo(params[i])
			f.assign(carried[i], out, inRange)
			restore()
		}
	}
}
