package passes

import (
	"math/bits"

	"spmdc/spmdcfg"
)

// lowerDivision rewrites integer division of varying values, which no target has
// an instruction for. A uniform divisor becomes a multiplication, by Granlund and
// Montgomery's method; a varying one a floating-point division, which is exact
// when the operands fit well within the significand. Neither can trap. Constant
// divisors are left to LLVM, unless it would take 64-bit lanes one at a time.
func (o *optimiser) lowerDivision(fn *spmdcfg.Func) {
	ranges := spmdcfg.NewRanges()
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if !v.Op.Is(spmdcfg.Elementwise) || !v.Op.Is(spmdcfg.MayTrap) || v.Shape.Uniform() {
			return v
		}
		n, d := v.Args[0], v.Args[1]
		signed, extend := v.Op == spmdcfg.OpSDiv || v.Op == spmdcfg.OpSRem, spmdcfg.OpZExt
		if signed {
			extend = spmdcfg.OpSExt
		}
		fits := func(bits int) bool {
			limit := spmdcfg.Range{Min: 0, Max: 1<<bits - 1}
			if signed {
				limit.Min = -limit.Max
			}
			return v.Type.Bits() < bits || ranges.Of(n).Within(limit.Min, limit.Max) && ranges.Of(d).Within(limit.Min, limit.Max)
		}
		long := v.Type == spmdcfg.I64 && !fits(31)
		if long && !d.Shape.Uniform() || d.Op == spmdcfg.OpConst && (!long || isPowerOfTwo(max(d.Int, -d.Int)) || !o.Target.MultipliesHalves()) {
			return v
		}
		x, y := e.resize(n, spmdcfg.I32, extend), e.resize(d, spmdcfg.I32, extend)
		var quotient *spmdcfg.Value
		switch {
		case long && signed:
			quotient = withSign(e, divideSizes(e, n, d), e.binary(spmdcfg.OpXor, n, d))
		case long:
			quotient = longByMultiplying(e, n, d)
		case d.Shape.Uniform() && signed:
			quotient = signedByMultiplying(e, x, y)
		case d.Shape.Uniform():
			quotient = unsignedByMultiplying(e, x, y)
		case fits(23):
			quotient = inFloatingPoint(e, x, y, spmdcfg.F32, true)
		default:
			quotient = inFloatingPoint(e, x, y, spmdcfg.F64, signed || fits(31))
		}
		if d.Shape.Uniform() {
			o.remarkf(fn, v, "division by a uniform value becomes a multiplication")
		} else {
			o.remarkf(fn, v, "integer division is done exactly in floating point")
		}
		if quotient = e.resize(quotient, v.Type, extend); v.Op == spmdcfg.OpSRem || v.Op == spmdcfg.OpURem {
			return e.binary(spmdcfg.OpSub, n, e.binary(spmdcfg.OpMul, quotient, d))
		}
		return quotient
	})
}

func inFloatingPoint(e *editor, n, d *spmdcfg.Value, t spmdcfg.Type, signed bool) *spmdcfg.Value {
	to, from := spmdcfg.OpUIToF, spmdcfg.OpFToUI
	if signed {
		to, from = spmdcfg.OpSIToF, spmdcfg.OpFToSI
	}
	return e.op(from, spmdcfg.I32, e.binary(spmdcfg.OpFDiv, e.op(to, t, n), e.op(to, t, d)))
}

// ceilLog2 is the least l with 2^l >= d, for a 32-bit d above zero.
func ceilLog2(e *editor, d *spmdcfg.Value) *spmdcfg.Value {
	return e.binary(spmdcfg.OpSub, e.Const(spmdcfg.I32, 32), e.op(spmdcfg.OpClz, spmdcfg.I32, e.immediate(spmdcfg.OpAdd, d, -1)))
}

// magic is the low half of (2^l - less) * 2^shift / d + 1.
func magic(e *editor, l, less, d *spmdcfg.Value, shift int64) *spmdcfg.Value {
	wide := func(x *spmdcfg.Value) *spmdcfg.Value { return e.op(spmdcfg.OpZExt, spmdcfg.I64, x) }
	power := e.binary(spmdcfg.OpShl, e.Const(spmdcfg.I64, 1), wide(l))
	scaled := e.immediate(spmdcfg.OpShl, e.binary(spmdcfg.OpSub, power, wide(less)), shift)
	quotient := e.binary(spmdcfg.OpUDiv, scaled, e.immediate(spmdcfg.OpUMax, wide(d), 1))
	return e.immediate(spmdcfg.OpAdd, e.op(spmdcfg.OpTrunc, spmdcfg.I32, quotient), 1)
}

func unsignedByMultiplying(e *editor, n, d *spmdcfg.Value) *spmdcfg.Value {
	l := ceilLog2(e, d)
	high := e.binary(spmdcfg.OpUMulHi, n, magic(e, l, d, d, 32))
	first := e.immediate(spmdcfg.OpUMin, l, 1)
	sum := e.binary(spmdcfg.OpAdd, high, e.binary(spmdcfg.OpLShr, e.binary(spmdcfg.OpSub, n, high), first))
	return e.binary(spmdcfg.OpLShr, sum, e.binary(spmdcfg.OpSub, l, first))
}

func signedByMultiplying(e *editor, n, d *spmdcfg.Value) *spmdcfg.Value {
	size := e.op(spmdcfg.OpAbs, spmdcfg.I32, d)
	l := e.immediate(spmdcfg.OpUMax, ceilLog2(e, size), 1)
	sum := e.binary(spmdcfg.OpAdd, n, e.binary(spmdcfg.OpSMulHi, n, magic(e, l, e.Const(spmdcfg.I32, 0), size, 31)))
	shifted := e.binary(spmdcfg.OpAShr, sum, e.immediate(spmdcfg.OpAdd, l, -1))
	quotient := e.binary(spmdcfg.OpSub, shifted, e.immediate(spmdcfg.OpAShr, n, 31))
	return withSign(e, quotient, d)
}

// withSign negates x where other is negative.
func withSign(e *editor, x, other *spmdcfg.Value) *spmdcfg.Value {
	sign := e.immediate(spmdcfg.OpAShr, other, int64(other.Type.Bits()-1))
	return e.binary(spmdcfg.OpSub, e.binary(spmdcfg.OpXor, x, sign), sign)
}

// divideSizes divides the magnitudes of signed 64-bit values. They leave a bit
// to spare, so the reciprocal of a constant, no power of two, needs no correction.
func divideSizes(e *editor, n, d *spmdcfg.Value) *spmdcfg.Value {
	n = e.op(spmdcfg.OpAbs, n.Type, n)
	if d.Op != spmdcfg.OpConst {
		return longByMultiplying(e, n, e.op(spmdcfg.OpAbs, d.Type, d))
	}
	size := uint64(max(d.Int, -d.Int))
	shift := bits.Len64(size) - 1
	reciprocal, _ := bits.Div64(1<<shift, 0, size)
	return e.immediate(spmdcfg.OpLShr, e.immediate(spmdcfg.OpUMulHi, n, int64(reciprocal+1)), int64(shift))
}

// longByMultiplying divides unsigned 64-bit values by Barrett's method. The
// reciprocal is short of 2^64/d by at most 1, so the estimate is short by at most 1.
func longByMultiplying(e *editor, n, d *spmdcfg.Value) *spmdcfg.Value {
	reciprocal := e.binary(spmdcfg.OpUDiv, e.Const(spmdcfg.I64, -1), e.immediate(spmdcfg.OpUMax, d, 1))
	estimate := e.binary(spmdcfg.OpUMulHi, n, reciprocal)
	short := e.binary(spmdcfg.OpULe, d, e.binary(spmdcfg.OpSub, n, e.binary(spmdcfg.OpMul, estimate, d)))
	return e.binary(spmdcfg.OpSub, estimate, e.op(spmdcfg.OpSExt, spmdcfg.I64, short))
}

func isPowerOfTwo(n int64) bool { return n&(n-1) == 0 }
