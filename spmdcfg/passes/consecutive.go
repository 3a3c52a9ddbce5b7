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
// f never rises by more than one from lane to lane, so it can only cover that
// distance by rising at every lane. The pass runs once each loop's lanes are fixed.
func (o *optimiser) testConsecutive(fn *spmdcfg.Func) {
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if v.Op != spmdcfg.OpLoad || v.Flags != 0 || !v.Args[0].Shape.Varying || inTail(v) {
			return v
		}
		form := spmdcfg.Linearize(v.Args[0])
		varying := varyingTerms(form)
		if !form.Root.Shape.Uniform() || len(varying) != 1 || !risesByOne(varying[0].Value) || varying[0].Value.Type != spmdcfg.I32 {
			return v
		}
		index, last := varying[0].Value, o.lanesAt(v)-1
		first := inLane(e, index, 0)
		broken := e.immediate(spmdcfg.OpNe, e.binary(spmdcfg.OpSub, inLane(e, index, last), first), last)
		gather := newCloner(fn).value(v)
		if v.Gangs() > 1 {
			gather.Flags |= spmdcfg.Unlikely
			if varying[0].Coef == v.Type.Size() {
				gather.Flags |= spmdcfg.Coherent
			}
		}
		choice := e.If(broken, func() { e.Region.Out = []*spmdcfg.Value{e.Append(gather)} }, func() {
			form.Terms[slices.Index(form.Terms, varying[0])].Value = first
			addr := e.ptrAdd(e.address(form), e.op(spmdcfg.OpLane, spmdcfg.I32), varying[0].Coef)
			e.Region.Out = []*spmdcfg.Value{e.op(spmdcfg.OpLoad, v.Type, addr)}
		})
		choice.Flags |= spmdcfg.Unlikely
		o.remarkf(fn, v, "the index is tested at run time, and gathered only where it is not consecutive")
		result := fn.AddResult(choice, v.Type)
		result.Shape = v.Shape
		return result
	})
}

// lanesAt is the number of lanes that v runs for.
func (o *optimiser) lanesAt(v *spmdcfg.Value) int64 { return int64(o.module.Width) * v.Gangs() }

// risesByOne reports whether v is the lane number plus an offset, bent only by
// operations that never make it rise faster.
func risesByOne(v *spmdcfg.Value) bool {
	switch {
	case v.Shape.Stride == 1:
		return true
	case v.Op == spmdcfg.OpSelect:
		return clampsByTest(v)
	case len(v.Args) != 2 || v.Args[0].Shape.Uniform() == v.Args[1].Shape.Uniform():
		return false
	}
	x, y := v.Args[0], v.Args[1]
	if x.Shape.Uniform() && v.Op.Is(spmdcfg.Commutative) {
		x, y = y, x
	}
	switch v.Op {
	case spmdcfg.OpSMin, spmdcfg.OpSMax, spmdcfg.OpAdd, spmdcfg.OpSub:
		return risesByOne(x)
	case spmdcfg.OpSRem, spmdcfg.OpURem:
		return x.Shape.Stride == 1
	case spmdcfg.OpAnd:
		return x.Shape.Stride == 1 && y.Op == spmdcfg.OpConst && y.Int&(y.Int+1) == 0 && y.Int >= 2*maxLanes-1
	}
	return false
}

// clampsByTest reports whether v clamps by a comparison: x < n ? x : n-1, or the like.
func clampsByTest(v *spmdcfg.Value) bool {
	cond, x, y := v.Args[0], v.Args[1], v.Args[2]
	switch {
	case cond.Op == spmdcfg.OpSLt && cond.Args[0] == x && y.Shape.Uniform():
		return atMost(y, cond.Args[1]) && risesByOne(x)
	case cond.Op == spmdcfg.OpSLe && cond.Args[1] == y && x.Shape.Uniform():
		return atMost(x, cond.Args[0]) && risesByOne(y)
	}
	return false
}

// atMost reports whether x is bound, or bound less a constant.
func atMost(x, bound *spmdcfg.Value) bool {
	distance, ok := spmdcfg.Linearize(x).Distance(spmdcfg.Linearize(bound))
	return ok && distance <= 0 && bound.Shape.Uniform()
}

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
