package passes

import (
	"math"
	"slices"

	"spmdc/spmdcfg"
)

// failure collects the ways in which some lane may be out of bounds.
type failure struct {
	*editor
	scalar, lanes *spmdcfg.Value
	intervals     []interval
}

// include adds that cond may not be as wanted.
func (f *failure) include(cond *spmdcfg.Value, wanted bool) {
	fails := func(cond *spmdcfg.Value) *spmdcfg.Value {
		if wanted {
			return f.immediate(spmdcfg.OpXor, cond, 1)
		}
		return cond
	}
	inverse, isNegated := negated(cond)
	at := slices.IndexFunc(cond.Args, func(arg *spmdcfg.Value) bool { return arg.Shape.Affine() && arg.Type == spmdcfg.I32 })
	switch {
	case cond.Shape.Uniform():
		f.scalar = f.binary(spmdcfg.OpOr, f.scalar, fails(cond))
	case isNegated:
		f.include(inverse, !wanted)
	case cond.Op == spmdcfg.OpAnd && wanted, cond.Op == spmdcfg.OpOr && !wanted:
		f.include(cond.Args[0], wanted)
		f.include(cond.Args[1], wanted)
	case at >= 0 && cond.Args[at].Shape.Stride > 0 && cond.Args[at].Shape.Stride <= maxRowBytes:
		// Unless the lanes wrap round, the first and the last speak for all.
		args, lane := slices.Clone(cond.Args), func(n int64) *spmdcfg.Value {
			return f.advisory(spmdcfg.OpExtract, spmdcfg.I32, cond.Args[at], f.Const(spmdcfg.I32, n))
		}
		below := spmdcfg.OpSLt
		if cond.Op >= spmdcfg.OpULt {
			below = spmdcfg.OpULt
		}
		if args[at] = lane(0); (at == 0) == wanted {
			args[at] = lane(-1)
		}
		f.scalar = f.binary(spmdcfg.OpOr, f.scalar, f.binary(below, lane(-1), lane(0)))
		f.scalar = f.binary(spmdcfg.OpOr, f.scalar, fails(f.op(cond.Op, spmdcfg.Bool, args...)))
	case (cond.Op == spmdcfg.OpSLt || cond.Op == spmdcfg.OpSLe) && cond.Args[0].Type == spmdcfg.I32:
		f.limit(cond, wanted)
	default:
		f.lanes = f.binary(spmdcfg.OpOr, f.lanes, fails(cond))
	}
}

// interval is the uniform limits, as i64 and both allowed, that some tests put on a varying i32.
type interval struct{ of, low, high *spmdcfg.Value }

// limit adds that the varying side of a signed comparison may be beyond the other.
// Tests of x+1, x+2 and so on all narrow one interval of x.
func (f *failure) limit(cond *spmdcfg.Value, wanted bool) {
	side := slices.IndexFunc(cond.Args, func(arg *spmdcfg.Value) bool { return !arg.Shape.Uniform() })
	x, offset := cond.Args[side].Current(), int64(0)
	if base, n, ok := withConst(x, spmdcfg.OpAdd); ok {
		x, offset = base.Current(), n
	}
	at := slices.IndexFunc(f.intervals, func(i interval) bool { return i.of == x })
	if at < 0 {
		at, f.intervals = len(f.intervals), append(f.intervals, interval{x, f.Const(spmdcfg.I64, math.MinInt32), f.Const(spmdcfg.I64, math.MaxInt32)})
	}
	i, gap := &f.intervals[at], int64(0)
	if (cond.Op == spmdcfg.OpSLt) == wanted {
		gap = 1
	}
	// The sum must not wrap at the other end either.
	low, high := f.Const(spmdcfg.I64, math.MinInt32), f.Const(spmdcfg.I64, math.MaxInt32)
	if bound := f.op(spmdcfg.OpSExt, spmdcfg.I64, cond.Args[1-side]); (side == 0) == wanted {
		high = f.immediate(spmdcfg.OpAdd, bound, -gap)
	} else {
		low = f.immediate(spmdcfg.OpAdd, bound, gap)
	}
	i.low = f.binary(spmdcfg.OpSMax, i.low, f.immediate(spmdcfg.OpAdd, low, -offset))
	i.high = f.binary(spmdcfg.OpSMin, i.high, f.immediate(spmdcfg.OpAdd, high, -offset))
}

// happens adds the uniform test of whether any lane fails. Each interval takes one comparison of vectors.
func (f *failure) happens() *spmdcfg.Value {
	for _, i := range f.intervals {
		f.scalar = f.binary(spmdcfg.OpOr, f.scalar, f.binary(spmdcfg.OpSLt, i.high, i.low))
		// Moved down to the least i32, what is below the interval wraps to above it.
		shift := f.op(spmdcfg.OpTrunc, spmdcfg.I32, f.binary(spmdcfg.OpSub, f.Const(spmdcfg.I64, math.MinInt32), i.low))
		high := f.binary(spmdcfg.OpAdd, f.op(spmdcfg.OpTrunc, spmdcfg.I32, i.high), shift)
		f.lanes = f.binary(spmdcfg.OpOr, f.lanes, f.binary(spmdcfg.OpSLt, high, f.binary(spmdcfg.OpAdd, i.of, shift)))
	}
	return f.binary(spmdcfg.OpOr, f.scalar, f.advisory(spmdcfg.OpAny, spmdcfg.Bool, f.lanes))
}
