package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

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

// risingDepth bounds how far usuallyRises looks.
const risingDepth = 8

// usuallyRises guesses whether v rises by one from lane to lane, away from the borders of an image.
func usuallyRises(v *spmdcfg.Value, depth int) bool {
	rises := func(x *spmdcfg.Value) bool { return usuallyRises(x, depth-1) }
	againstUniform := func(x, y *spmdcfg.Value) bool { return x.Shape.Uniform() && rises(y) || y.Shape.Uniform() && rises(x) }
	switch {
	case risesByOne(v):
		return true
	case depth == 0 || !v.Shape.Varying:
		return false
	}
	switch v.Op {
	case spmdcfg.OpSelect: // one arm may be a reflection
		cond := v.Args[0]
		return cond.Op.IsComparison() && againstUniform(cond.Args[0], cond.Args[1]) && slices.ContainsFunc(v.Args[1:], rises)
	case spmdcfg.OpAbs:
		return rises(v.Args[0])
	case spmdcfg.OpSMin, spmdcfg.OpSMax, spmdcfg.OpAdd:
		return againstUniform(v.Args[0], v.Args[1])
	}
	return v.Op == spmdcfg.OpSub && v.Args[1].Shape.Uniform() && rises(v.Args[0])
}
