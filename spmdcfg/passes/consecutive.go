package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// testConsecutive guards a gather whose index is consecutive except at a border,
// such as clamp(x+1, 0, width-1) or (x+1) % width, with a scalar test.
//
//	load a[f(x)]   ⇒   if f(last x) - f(first x) == lanes-1 { load a[f(first x) + lane] } else { load a[f(x)] }
//
// Where f never rises by more than one from lane to lane, it can only cover that distance by
// rising at every lane. Any other f, such as a reflection, is tested in every lane instead.
// The pass runs once each loop's lanes are fixed.
func (o *optimiser) testConsecutive(fn *spmdcfg.Func) {
	tested := map[*spmdcfg.Value]*spmdcfg.Value{} // for each row, the if that gives its elements
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if v.Op == spmdcfg.OpElement && tested[v.Args[0]] != nil {
			return tested[v.Args[0]].Results[v.Int]
		}
		if v.Op != spmdcfg.OpLoad && v.Op != spmdcfg.OpLoadRow || v.Flags != 0 || !v.Args[0].Shape.Varying || inTail(v) {
			return v
		}
		form := spmdcfg.Linearize(v.Args[0])
		varying := varyingTerms(form)
		if !form.Root.Shape.Uniform() || len(varying) != 1 || varying[0].Value.Type != spmdcfg.I32 || !usuallyRises(varying[0].Value, risingDepth) {
			return v
		}
		rising, gather := varying[0], newCloner(fn).value(v)
		if v.Op == spmdcfg.OpLoadRow && !o.Target.ShufflesStride(int(rising.Coef/v.Type.Size()), v.Type.Bits()) {
			return v
		}
		if v.Op == spmdcfg.OpLoad && v.Gangs() > 1 && risesByOne(rising.Value) {
			gather.Flags |= spmdcfg.Unlikely
			if rising.Coef == v.Type.Size() {
				gather.Flags |= spmdcfg.Coherent
			}
		}
		first, broken := testLanes(e, rising.Value, o.lanesAt(v))
		form.Terms[slices.Index(form.Terms, rising)].Value = first
		choice := e.If(broken, func() { yieldLoaded(e, e.Append(gather)) }, func() {
			load := e.op(v.Op, v.Type, e.ptrAdd(e.address(form), e.op(spmdcfg.OpLane, spmdcfg.I32), rising.Coef))
			load.Int = v.Int
			yieldLoaded(e, load)
		})
		choice.Flags |= spmdcfg.Unlikely
		o.remarkf(fn, v, "the index is tested at run time, and gathered only where it is not consecutive")
		for range choice.Regions[0].Out {
			fn.AddResult(choice, v.Type).Shape = v.Shape
		}
		if v.Op == spmdcfg.OpLoadRow {
			tested[v] = choice
			return nil
		}
		return choice.Results[0]
	})
}

// yieldLoaded ends the current region with a load, or with each element of a row.
func yieldLoaded(e *editor, load *spmdcfg.Value) {
	if load.Op == spmdcfg.OpLoad {
		e.Region.Out = []*spmdcfg.Value{load}
		return
	}
	for i := range load.Int {
		element := e.op(spmdcfg.OpElement, load.Type, load)
		element.Int, e.Region.Out = i, append(e.Region.Out, element)
	}
}

// testLanes gives an index in lane 0, and adds the test that some other lane does not follow on from that.
func testLanes(e *editor, index *spmdcfg.Value, lanes int64) (first, broken *spmdcfg.Value) {
	if risesByOne(index) {
		first = inLane(e, index, 0)
		return first, e.immediate(spmdcfg.OpNe, e.binary(spmdcfg.OpSub, inLane(e, index, lanes-1), first), lanes-1)
	}
	first = e.advisory(spmdcfg.OpExtract, spmdcfg.I32, index, e.Const(spmdcfg.I32, 0))
	expected := e.binary(spmdcfg.OpAdd, first, e.op(spmdcfg.OpLane, spmdcfg.I32))
	return first, e.advisory(spmdcfg.OpAny, spmdcfg.Bool, e.binary(spmdcfg.OpNe, index, expected))
}

// lanesAt is the number of lanes that v runs for.
func (o *optimiser) lanesAt(v *spmdcfg.Value) int64 { return int64(o.module.Width) * v.Gangs() }

// inLane computes, as a scalar, one lane of arithmetic on uniform and affine values.
func inLane(e *editor, v *spmdcfg.Value, lane int64) *spmdcfg.Value {
	switch {
	case v.Shape.Uniform():
		return v
	case v.Shape.Affine():
		return e.op(spmdcfg.OpExtract, v.Type, v, e.Const(spmdcfg.I32, lane))
	}
	return e.op(v.Op, v.Type, mapped(v.Args, func(arg *spmdcfg.Value) *spmdcfg.Value { return inLane(e, arg, lane) })...)
}
