package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// narrowIntegers does 32-bit arithmetic on bytes and shorts in 8 or 16 bits,
// so that a register holds four or two times the lanes.
//
//	trunc8((77*zext(r) + 150*zext(g)) >> 8)   ⇒   the same in i16, as the sum is below 65536
//
// Sums, products and logic need only their operands' low bits. Right shifts,
// divisions and comparisons need operands whose ranges fit. An expression is
// rewritten only if all its varying inputs are narrow already.
func (o *optimiser) narrowIntegers(fn *spmdcfg.Func) {
	narrowResults(fn)
	n := narrower{ranges: spmdcfg.NewRanges(), possible: map[narrowing]int{}}
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if !v.Shape.Varying || !v.Op.Is(spmdcfg.Elementwise) {
			return v
		}
		n.editor, n.made = e, map[narrowing]*spmdcfg.Value{}
		for _, t := range []spmdcfg.Type{spmdcfg.I8, spmdcfg.I16} {
			if narrowed := n.root(v, t); narrowed != nil {
				o.remarkf(fn, v, "32-bit arithmetic is done in %d bits", t.Bits())
				return narrowed
			}
		}
		return v
	})
}

type narrowing struct {
	v *spmdcfg.Value
	t spmdcfg.Type
}

type narrower struct {
	*editor
	ranges   *spmdcfg.Ranges
	possible map[narrowing]int
	made     map[narrowing]*spmdcfg.Value
}

// impossible is the gain of an expression that cannot be narrowed.
const impossible = -1

// root rewrites v to use operands of type t, or returns nil if that gains nothing.
func (n *narrower) root(v *spmdcfg.Value, t spmdcfg.Type) *spmdcfg.Value {
	x := v.Args[0]
	switch {
	case v.Op == spmdcfg.OpTrunc && x.Type == spmdcfg.I32 && v.Type <= t && n.gain(x, t) > 0:
		return n.resize(n.low(x, t), v.Type, spmdcfg.OpInvalid)
	case v.Op.IsComparison() && x.Type == spmdcfg.I32 && n.gain(x, t) >= 0 && n.gain(v.Args[1], t) >= 0:
		if op := n.exactOp(v, t); op != spmdcfg.OpInvalid {
			return n.binary(op, n.low(x, t), n.low(v.Args[1], t))
		}
	case v.Op.IsComparison() || v.Type == spmdcfg.I32 && n.gain(v, t) >= 0:
	default: // v has to be wide, but its operands may be worth computing narrow and extending
		for i, arg := range v.Args {
			if arg.Type == spmdcfg.I32 && arg.Shape.Varying && n.gain(arg, t) >= 2 && (n.fits(arg, t, true) || n.fits(arg, t, false)) {
				v.Args[i] = n.op(extensionOf(!n.fits(arg, t, false)), arg.Type, n.low(arg, t))
			}
		}
	}
	return nil
}

func extensionOf(signed bool) spmdcfg.Op {
	if signed {
		return spmdcfg.OpSExt
	}
	return spmdcfg.OpZExt
}

func (n *narrower) fits(v *spmdcfg.Value, t spmdcfg.Type, signed bool) bool {
	if full := spmdcfg.FullRange(t); signed {
		return n.ranges.Of(v).Within(full.Min, full.Max)
	}
	return n.ranges.Of(v).Within(0, int64(t.Unsigned(-1)))
}

func (n *narrower) operandsFit(v *spmdcfg.Value, t spmdcfg.Type, signed bool) bool {
	return !slices.ContainsFunc(v.Args, func(arg *spmdcfg.Value) bool { return !n.fits(arg, t, signed) })
}

// signPairs lists the operations that need their operands whole, in their signed and unsigned forms.
var signPairs = [...][2]spmdcfg.Op{
	{spmdcfg.OpEq, spmdcfg.OpEq}, {spmdcfg.OpNe, spmdcfg.OpNe}, {spmdcfg.OpSLt, spmdcfg.OpULt}, {spmdcfg.OpSLe, spmdcfg.OpULe},
	{spmdcfg.OpSMin, spmdcfg.OpUMin}, {spmdcfg.OpSMax, spmdcfg.OpUMax}, {spmdcfg.OpAShr, spmdcfg.OpLShr},
	{spmdcfg.OpSDiv, spmdcfg.OpUDiv}, {spmdcfg.OpSRem, spmdcfg.OpURem}, {spmdcfg.OpAbs, spmdcfg.OpInvalid},
}

// exactOp is the operation on type t that gives the same as v, for one that needs its operands whole.
func (n *narrower) exactOp(v *spmdcfg.Value, t spmdcfg.Type) spmdcfg.Op {
	for _, pair := range signPairs {
		switch {
		case pair[0] == v.Op && n.operandsFit(v, t, true):
			return pair[0]
		case slices.Contains(pair[:], v.Op) && n.operandsFit(v, t, false):
			return pair[1]
		}
	}
	return spmdcfg.OpInvalid
}

// narrowForm is the operation on type t that gives v's low bits, or OpInvalid, and its operands.
func (n *narrower) narrowForm(v *spmdcfg.Value, t spmdcfg.Type) (spmdcfg.Op, []*spmdcfg.Value) {
	if t == spmdcfg.I16 && (v.Op == spmdcfg.OpLShr || v.Op == spmdcfg.OpAShr) && isConst(v.Args[1], 16) && v.Args[0].Op == spmdcfg.OpMul {
		switch product := v.Args[0]; {
		case n.operandsFit(product, t, true):
			return spmdcfg.OpSMulHi, product.Args
		case n.operandsFit(product, t, false):
			return spmdcfg.OpUMulHi, product.Args
		}
	}
	return n.narrowOp(v, t), v.Args
}

// narrowOp is the operation of narrowForm where that keeps v's own operands.
func (n *narrower) narrowOp(v *spmdcfg.Value, t spmdcfg.Type) spmdcfg.Op {
	switch v.Op {
	case spmdcfg.OpAdd, spmdcfg.OpSub, spmdcfg.OpAnd, spmdcfg.OpOr, spmdcfg.OpXor, spmdcfg.OpSelect:
		return v.Op
	case spmdcfg.OpShl, spmdcfg.OpLShr, spmdcfg.OpAShr:
		if count := v.Args[1]; !count.Shape.Uniform() || !n.ranges.Of(count).Within(0, int64(t.Bits()-1)) {
			return spmdcfg.OpInvalid
		}
		if v.Op == spmdcfg.OpShl {
			return v.Op
		}
	case spmdcfg.OpMul:
		if t > spmdcfg.I8 { // x86 has no multiplication of bytes
			return v.Op
		}
	}
	if !v.Speculable() {
		return spmdcfg.OpInvalid
	}
	return n.exactOp(v, t)
}

// gain counts, up to a point, the operations that computing an i32's low bits in type t would narrow.
func (n *narrower) gain(v *spmdcfg.Value, t spmdcfg.Type) int {
	if v.Type != spmdcfg.I32 || v.Shape.Uniform() || isExtension(v) && v.Args[0].Type <= t {
		return 0
	}
	op, args := n.narrowForm(v, t)
	if op == spmdcfg.OpInvalid {
		return impossible
	}
	gain, ok := n.possible[narrowing{v, t}]
	if !ok {
		gain = 1
		for _, arg := range args {
			if more := n.gain(arg, t); more == impossible || gain == impossible {
				gain = impossible
			} else {
				gain = min(gain+more, 100)
			}
		}
		n.possible[narrowing{v, t}] = gain
	}
	return gain
}

// low computes the low bits of an i32 in type t.
func (n *narrower) low(v *spmdcfg.Value, t spmdcfg.Type) *spmdcfg.Value {
	switch key := (narrowing{v, t}); {
	case v.Type != spmdcfg.I32:
		return v
	case v.Op == spmdcfg.OpConst:
		return n.Const(t, v.Int)
	case v.Shape.Uniform():
		return n.op(spmdcfg.OpTrunc, t, v)
	case isExtension(v):
		return n.resize(v.Args[0], t, v.Op)
	case n.made[key] == nil:
		op, args := n.narrowForm(v, t)
		n.made[key] = n.op(op, t, mapped(args, func(arg *spmdcfg.Value) *spmdcfg.Value { return n.low(arg, t) })...)
	}
	return n.made[narrowing{v, t}]
}
