package spmdcfg

import (
	"math"
	"math/bits"
)

// Eval computes one lane of an elementwise operation on constants, exactly as
// it runs. Arguments and result have the form that Type.Wrap gives; operand is
// the type of the first argument. Arithmetic that gives a NaN gives the positive
// quiet one, since processors differ there.
//
// ok is false where the result is undefined or unspecified, and for operations
// that need more than their operands: lane, ptradd and native.
func Eval(op Op, result, operand Type, args ...int64) (bits int64, ok bool) {
	var padded [3]int64
	copy(padded[:], args)
	a, b, c := padded[0], padded[1], padded[2]
	switch {
	case op == OpVary:
		bits, ok = a, true
	case op == OpSelect:
		bits, ok = choose(a != 0, b, c), true
	case OpAdd <= op && op <= OpCtz:
		bits, ok = evalInteger(op, operand, a, b)
	case OpFAdd <= op && op <= OpRound:
		bits, ok = evalFloat(op, operand, a, b, c)
	case op.IsComparison():
		bits, ok = choose(evalComparison(op, operand, a, b), 1, 0), true
	case op.IsConversion():
		bits, ok = evalConversion(op, result, operand, a)
	}
	if !ok {
		return 0, false
	}
	return result.Wrap(bits), true
}

func choose(cond bool, a, b int64) int64 {
	if cond {
		return a
	}
	return b
}

func evalInteger(op Op, t Type, a, b int64) (int64, bool) {
	ua, ub := t.Unsigned(a), t.Unsigned(b)
	width := t.Bits()
	lowest := int64(-1) << (width - 1)
	switch op {
	case OpAdd:
		return a + b, true
	case OpSub:
		return a - b, true
	case OpMul:
		return a * b, true
	case OpSDiv, OpSRem:
		if b == 0 || a == lowest && b == -1 {
			return 0, false
		}
		return choose(op == OpSDiv, a/b, a%b), true
	case OpUDiv, OpURem:
		if b == 0 {
			return 0, false
		}
		return choose(op == OpUDiv, int64(ua/ub), int64(ua%ub)), true
	case OpAnd:
		return a & b, true
	case OpOr:
		return a | b, true
	case OpXor:
		return a ^ b, true
	case OpShl:
		return a << ub, ub < uint64(width)
	case OpLShr:
		return int64(ua >> ub), ub < uint64(width)
	case OpAShr:
		return a >> ub, ub < uint64(width)
	case OpSMin:
		return min(a, b), true
	case OpSMax:
		return max(a, b), true
	case OpUMin:
		return int64(min(ua, ub)), true
	case OpUMax:
		return int64(max(ua, ub)), true
	case OpSAddSat:
		sum := t.Wrap(a + b)
		return choose((a^sum)&(b^sum) < 0, choose(a < 0, lowest, ^lowest), sum), true
	case OpSSubSat:
		difference := t.Wrap(a - b)
		return choose((a^b)&(a^difference) < 0, choose(a < 0, lowest, ^lowest), difference), true
	case OpUAddSat:
		return choose(t.Unsigned(a+b) < ua, -1, a+b), true
	case OpUSubSat:
		return choose(ua < ub, 0, a-b), true
	case OpSMulHi:
		return upperProduct(t, ua, ub) - choose(a < 0, b, 0) - choose(b < 0, a, 0), true
	case OpUMulHi:
		return upperProduct(t, ua, ub), true
	case OpAbs:
		return max(a, -a), true
	case OpPopcnt:
		return int64(bits.OnesCount64(ua)), true
	case OpClz:
		return int64(width - bits.Len64(ua)), true
	case OpCtz:
		return int64(min(width, bits.TrailingZeros64(ua))), true
	}
	return 0, false
}

func upperProduct(t Type, a, b uint64) int64 {
	upper, _ := bits.Mul64(a<<(64-t.Bits()), b)
	return int64(upper)
}

// evalFloat works in float64. That has more than twice the digits of the narrower
// types, so rounding a sum, product, quotient or root again does no harm.
func evalFloat(op Op, t Type, a, b, c int64) (int64, bool) {
	x, y := FloatValue(t, a), FloatValue(t, b)
	sign := int64(1) << (t.Bits() - 1)
	switch op {
	case OpFMin:
		return choose(x < y, a, b), true
	case OpFMax:
		return choose(x > y, a, b), true
	case OpFNeg:
		return a ^ sign, true
	case OpFAbs:
		return a &^ sign, true
	case OpFAdd:
		x += y
	case OpFSub:
		x -= y
	case OpFMul:
		x *= y
	case OpFDiv:
		x /= y
	case OpFMA:
		if t == F64 {
			x = math.FMA(x, y, FloatValue(t, c))
		} else {
			x = sumToOdd(float64(x*y), FloatValue(t, c))
		}
	case OpSqrt:
		x = math.Sqrt(x)
	case OpFloor:
		x = math.Floor(x)
	case OpCeil:
		x = math.Ceil(x)
	case OpFTrunc:
		x = math.Trunc(x)
	case OpRound:
		x = math.RoundToEven(x)
	default:
		return 0, false
	}
	return FloatBits(t, x), true
}

// sumToOdd rounds an inexact x + y to the neighbour whose last bit is set, so
// that rounding it to a narrower type gives what a single rounding would.
func sumToOdd(x, y float64) float64 {
	sum := x + y
	part := sum - x
	lost := (x - (sum - part)) + (y - part)
	if lost == 0 || math.IsNaN(lost) || math.Float64bits(sum)&1 == 1 {
		return sum
	}
	return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
}

func evalComparison(op Op, t Type, a, b int64) bool {
	switch op {
	case OpEq:
		return a == b
	case OpNe:
		return a != b
	case OpSLt:
		return a < b
	case OpSLe:
		return a <= b
	case OpULt:
		return t.Unsigned(a) < t.Unsigned(b)
	case OpULe:
		return t.Unsigned(a) <= t.Unsigned(b)
	}
	x, y := FloatValue(t, a), FloatValue(t, b)
	switch op {
	case OpFEq:
		return x == y
	case OpFNe:
		return x != y
	case OpFLt:
		return x < y
	}
	return x <= y
}

func evalConversion(op Op, to, from Type, a int64) (int64, bool) {
	switch op {
	case OpSExt:
		return choose(from == Bool, -a, a), true
	case OpZExt:
		return int64(from.Unsigned(a)), true
	case OpFConv:
		return FloatBits(to, FloatValue(from, a)), true
	case OpSIToF:
		return integerToFloat(to, float64(a>>32), a), true
	case OpUIToF:
		unsigned := from.Unsigned(a)
		return integerToFloat(to, float64(unsigned>>32), int64(unsigned)), true
	case OpFToSI:
		x, limit := math.Trunc(FloatValue(from, a)), math.Ldexp(1, to.Bits()-1)
		return int64(x), -limit <= x && x < limit
	case OpFToUI:
		x := math.Trunc(FloatValue(from, a))
		return int64(uint64(x)), 0 <= x && x < math.Ldexp(1, to.Bits())
	}
	return a, true
}

// integerToFloat converts upper * 2^32 plus the low 32 bits of lower.
func integerToFloat(t Type, upper float64, lower int64) int64 {
	x, y := math.Ldexp(upper, 32), float64(uint32(lower))
	if t == F64 {
		return FloatBits(t, x+y)
	}
	return FloatBits(t, sumToOdd(x, y))
}

// The parts of a float16.
const (
	halfSign     = 0x8000
	halfInfinity = 0x7c00
	halfDigits   = 10  // stored after the point
	halfLowest   = -14 // the exponent of the subnormals
)

// FloatBits rounds x to the nearest value of the float type t, ties to even.
// Every NaN becomes the positive quiet one.
func FloatBits(t Type, x float64) int64 {
	switch {
	case math.IsNaN(x):
		return [...]int64{0x7e00, 0x7fc00000, 0x7ff8000000000000}[t-F16]
	case t == F64:
		return int64(math.Float64bits(x))
	case t == F32:
		return int64(math.Float32bits(float32(x)))
	}
	magnitude := min(math.Abs(x), 1<<16)
	exponent := max(math.Ilogb(magnitude), halfLowest)
	digits := int64(math.RoundToEven(math.Ldexp(magnitude, halfDigits-exponent)))
	// The leading digit, and any carry from rounding, add to the exponent.
	return choose(math.Signbit(x), halfSign, 0) | (int64(exponent-halfLowest)<<halfDigits + digits)
}

// FloatValue is the number that bits stand for in the float type t.
func FloatValue(t Type, bits int64) float64 {
	switch t {
	case F64:
		return math.Float64frombits(uint64(bits))
	case F32:
		return float64(math.Float32frombits(uint32(bits)))
	}
	var x float64
	switch magnitude := bits & (halfSign - 1); {
	case magnitude > halfInfinity:
		return math.NaN()
	case magnitude == halfInfinity:
		x = math.Inf(1)
	default:
		steps := max(magnitude>>halfDigits-1, 0)
		x = math.Ldexp(float64(magnitude-steps<<halfDigits), int(steps)+halfLowest-halfDigits)
	}
	if bits&halfSign != 0 {
		return -x
	}
	return x
}
