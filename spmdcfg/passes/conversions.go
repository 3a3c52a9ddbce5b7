package passes

import (
	"math"

	"spmdc/spmdcfg"
)

// maxTried is the most integers for which a replacement for a division is tried.
const maxTried = 1 << 16

// cheapenConversions uses what is known of the values that pass between integers and floats.
//
//	(float)byte / 255          ⇒   fma(x, high, x * low), where high + low is 1/255
//	(unsigned)min(x, 255.0f)   ⇒   a signed conversion, which more machines have
//
// A division is replaced only after every possible dividend has been seen to give the same bits.
func (o *optimiser) cheapenConversions(fn *spmdcfg.Func) {
	ranges := spmdcfg.NewRanges()
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		switch {
		case !v.Shape.Varying:
		case v.Op == spmdcfg.OpFToUI && v.Type == spmdcfg.I32 && upperBound(v.Args[0], boundDepth) < 1<<30:
			return e.op(spmdcfg.OpFToSI, v.Type, v.Args[0])
		case v.Op == spmdcfg.OpFDiv && v.Type == spmdcfg.F32 && v.Args[1].Op == spmdcfg.OpConst && o.Target.FMA:
			x := v.Args[0]
			dividends, ok := convertedRange(x, ranges)
			if !ok {
				break
			}
			if r := o.reciprocal(quotients{dividends, v.Args[1].Int}); r.exact {
				o.remarkf(fn, v, "division of a small integer by a constant becomes two multiplications")
				return e.op(spmdcfg.OpFMA, v.Type, x, e.Const(v.Type, r.high), e.immediate(spmdcfg.OpFMul, x, r.low))
			}
		}
		return v
	})
}

// convertedRange is the range of the integer that x was converted from, if it is short.
func convertedRange(x *spmdcfg.Value, ranges *spmdcfg.Ranges) (spmdcfg.Range, bool) {
	if x.Op != spmdcfg.OpSIToF && x.Op != spmdcfg.OpUIToF || x.Args[0].Type == spmdcfg.Bool {
		return spmdcfg.Range{}, false
	}
	r := ranges.Of(x.Args[0])
	if t := x.Args[0].Type; x.Op == spmdcfg.OpUIToF && r.Min < 0 {
		return spmdcfg.Range{Min: 0, Max: 1<<min(t.Bits(), 32) - 1}, t <= spmdcfg.I16
	}
	return r, r.Within(-maxTried, maxTried)
}

// quotients are those of some integers by a float, given by its bits.
type quotients struct {
	dividends spmdcfg.Range
	divisor   int64
}

// reciprocal is the sum of two floats, given by their bits.
type reciprocal struct {
	high, low int64
	exact     bool // multiplying by it gives every quotient
}

func (o *optimiser) reciprocal(q quotients) reciprocal {
	if r, known := o.reciprocals[q]; known {
		return r
	}
	const t = spmdcfg.F32
	eval := func(op spmdcfg.Op, args ...int64) int64 {
		result, _ := spmdcfg.Eval(op, t, t, args...)
		return result
	}
	whole := 1 / spmdcfg.FloatValue(t, q.divisor)
	r := reciprocal{high: spmdcfg.FloatBits(t, whole), exact: math.Abs(math.Log2(math.Abs(whole))) < 64} // far from subnormals, which may be flushed
	r.low = spmdcfg.FloatBits(t, whole-spmdcfg.FloatValue(t, r.high))
	for n := q.dividends.Min; n <= q.dividends.Max && r.exact; n++ {
		x := spmdcfg.FloatBits(t, float64(n))
		r.exact = eval(spmdcfg.OpFMA, x, r.high, eval(spmdcfg.OpFMul, x, r.low)) == eval(spmdcfg.OpFDiv, x, q.divisor)
	}
	o.reciprocals[q] = r
	return r
}

// boundDepth bounds how far upperBound looks.
const boundDepth = 6

// upperBound is, but for rounding, the most that a float other than a NaN can be.
func upperBound(v *spmdcfg.Value, depth int) float64 {
	if v.Op == spmdcfg.OpConst {
		return spmdcfg.FloatValue(v.Type, v.Int)
	}
	if depth == 0 || v.Type == spmdcfg.F16 {
		return math.Inf(1)
	}
	of := func(i int) float64 { return upperBound(v.Args[i], depth-1) }
	switch v.Op {
	case spmdcfg.OpFMin:
		if v.Args[0].Op == spmdcfg.OpConst && !math.IsNaN(of(0)) { // any other first operand may be a NaN, which gives the second
			return min(of(0), of(1))
		}
		return of(1)
	case spmdcfg.OpFMax:
		return max(of(0), of(1))
	case spmdcfg.OpFAdd:
		return max(of(0), 0) + max(of(1), 0)
	case spmdcfg.OpFMul:
		if v.Args[1].Op == spmdcfg.OpConst && of(1) > 0 {
			return of(0) * of(1)
		}
	case spmdcfg.OpFloor, spmdcfg.OpCeil, spmdcfg.OpRound:
		return of(0) + 1
	}
	return math.Inf(1)
}
