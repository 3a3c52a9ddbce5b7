package passes

import (
	"encoding/binary"
	"math"
	"math/bits"

	"spmdc/spmdcfg"
)

func isConst(v *spmdcfg.Value, n int64) bool {
	return v.Op == spmdcfg.OpConst && v.Int == v.Type.Wrap(n)
}

// withConst matches op applied to some x and a constant n.
func withConst(v *spmdcfg.Value, op spmdcfg.Op) (x *spmdcfg.Value, n int64, ok bool) {
	if v.Op != op || v.Args[1].Op != spmdcfg.OpConst {
		return nil, 0, false
	}
	return v.Args[0], v.Args[1].Int, true
}

// negated matches the complement of some x.
func negated(v *spmdcfg.Value) (x *spmdcfg.Value, ok bool) {
	x, n, ok := withConst(v, spmdcfg.OpXor)
	return x, ok && n == v.Type.Wrap(-1)
}

// fold returns a simpler value that equals v, or nil.
func (s *simplifier) fold(v *spmdcfg.Value) *spmdcfg.Value {
	switch v.Op {
	case spmdcfg.OpActive:
		if s.at.allOn {
			return s.fn.Const(spmdcfg.Bool, 1)
		}
	case spmdcfg.OpAny, spmdcfg.OpAll, spmdcfg.OpExtract, spmdcfg.OpShuffle:
		if v.Args[0].Shape.Uniform() {
			return v.Args[0]
		}
	case spmdcfg.OpLoad:
		return s.foldLoad(v)
	case spmdcfg.OpPtrAdd:
		return s.foldAddress(v)
	case spmdcfg.OpSelect:
		return s.foldSelect(v.Args[0], v.Args[1], v.Args[2])
	}
	if !v.Op.Is(spmdcfg.Elementwise) || len(v.Args) == 0 || v.Op == spmdcfg.OpNative {
		return nil
	}
	if folded := s.evaluate(v); folded != nil {
		return folded
	}
	if v.Op.Is(spmdcfg.Commutative) && v.Args[0].Op == spmdcfg.OpConst {
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
	}
	switch {
	case v.Op.IsConversion():
		return s.foldConversion(v, v.Args[0])
	case v.Op == spmdcfg.OpAbs:
		return s.foldDistance(v.Args[0])
	case len(v.Args) != 2 || v.Op == spmdcfg.OpPartialSum:
		return nil
	case v.Args[0].Type.IsFloat():
		return s.foldFloat(v, v.Args[0], v.Args[1])
	case v.Op.IsComparison():
		return s.foldComparison(v, v.Args[0], v.Args[1])
	case v.Args[1].Op == spmdcfg.OpConst:
		return s.foldImmediate(v, v.Args[0], v.Args[1].Int)
	}
	return s.foldInteger(v, v.Args[0], v.Args[1])
}

func (s *simplifier) evaluate(v *spmdcfg.Value) *spmdcfg.Value {
	var operands [3]int64
	for i, arg := range v.Args {
		if arg.Op != spmdcfg.OpConst {
			return nil
		}
		operands[i] = arg.Int
	}
	result, ok := spmdcfg.Eval(v.Op, v.Type, v.Args[0].Type, operands[:len(v.Args)]...)
	if !ok || v.Op == spmdcfg.OpVary || v.Op == spmdcfg.OpFConv && math.IsNaN(spmdcfg.FloatValue(v.Type, result)) { // Eval drops a NaN's payload
		return nil
	}
	return s.fn.Const(v.Type, result)
}

// foldLoad reads constant data.
func (s *simplifier) foldLoad(v *spmdcfg.Value) *spmdcfg.Value {
	g, _ := v.Args[0].Root().Aux.(*spmdcfg.Global)
	offset, ok := constantOffset(v.Args[0])
	if g == nil || !g.Const || g.Extern || len(g.Relocs) > 0 || !ok || offset < 0 || offset+s.accessSize(v) > g.Size {
		return nil
	}
	read := func(at int64) int64 {
		var word [8]byte
		copy(word[:v.Type.Size()], g.Init[min(at, int64(len(g.Init))):])
		return int64(binary.LittleEndian.Uint64(word[:]))
	}
	for at := offset; at < offset+s.accessSize(v); at += v.Type.Size() {
		if read(at) != read(offset) {
			return nil
		}
	}
	return s.fn.Const(v.Type, read(offset))
}

func (s *simplifier) foldAddress(v *spmdcfg.Value) *spmdcfg.Value {
	base, index := v.Args[0], v.Args[1]
	switch {
	case isConst(index, 0):
		return base
	case isLongChain(base):
		v.Args[0], v.Args[1], v.Int = base.Args[0], s.emit(spmdcfg.OpAdd, spmdcfg.I64, 0, s.byteOffset(base), s.byteOffset(v)), 1
	case index.Op == spmdcfg.OpConst:
		offset := index.Int * v.Int
		if inner, n, ok := withConst(base, spmdcfg.OpPtrAdd); ok {
			v.Args[0], offset = inner, offset+n*base.Int
		}
		v.Args[1], v.Int = s.fn.Const(spmdcfg.I64, offset), 1
	case index.Op != spmdcfg.OpSExt && index.Op != spmdcfg.OpZExt || index.Args[0].Type != spmdcfg.I32:
	case index.Op == spmdcfg.OpSExt || s.ranges.Of(index.Args[0]).Min >= 0:
		v.Args[1] = index.Args[0]
	case index.Args[0].Shape.Affine():
		v.Args[1] = s.emit(spmdcfg.OpZExt, spmdcfg.I64, spmdcfg.NoWrap, index.Args[0])
	}
	return nil
}

// maxAddressChain bounds the ptradds in an address, which many passes follow to its root.
// Past it, a pointer that is moved again and again gets the sum of the moves instead.
const maxAddressChain = 64

func isLongChain(addr *spmdcfg.Value) bool {
	for range maxAddressChain {
		if addr.Op != spmdcfg.OpPtrAdd {
			return false
		}
		addr = addr.Args[0]
	}
	return true
}

// byteOffset is what a ptradd adds, as an i64.
func (s *simplifier) byteOffset(v *spmdcfg.Value) *spmdcfg.Value {
	index := v.Args[1]
	if index.Type != spmdcfg.I64 {
		index = s.emit(spmdcfg.OpSExt, spmdcfg.I64, spmdcfg.NoWrap, index)
	}
	return s.emit(spmdcfg.OpMul, spmdcfg.I64, 0, index, s.fn.Const(spmdcfg.I64, v.Int))
}

func (s *simplifier) foldSelect(cond, x, y *spmdcfg.Value) *spmdcfg.Value {
	if inverse, ok := negated(cond); ok {
		return s.emit(spmdcfg.OpSelect, x.Type, 0, inverse, y, x)
	}
	switch {
	case x == y || isConst(cond, 1):
		return x
	case isConst(cond, 0):
		return y
	case x.Op == spmdcfg.OpSelect && x.Args[0] == cond:
		return s.emit(spmdcfg.OpSelect, x.Type, 0, cond, x.Args[1], y)
	case y.Op == spmdcfg.OpSelect && y.Args[0] == cond:
		return s.emit(spmdcfg.OpSelect, x.Type, 0, cond, x, y.Args[2])
	case x.Type != spmdcfg.Bool:
		return s.foldExtreme(cond, x, y)
	case isConst(y, 0) || y == cond:
		return s.emit(spmdcfg.OpAnd, x.Type, 0, cond, x)
	case isConst(x, 1) || x == cond:
		return s.emit(spmdcfg.OpOr, x.Type, 0, cond, y)
	case isConst(x, 0):
		return s.emit(spmdcfg.OpAnd, x.Type, 0, s.not(cond), y)
	case isConst(y, 1):
		return s.emit(spmdcfg.OpOr, x.Type, 0, s.not(cond), x)
	}
	return nil
}

// foldExtreme recognises a minimum or maximum written as a choice.
func (s *simplifier) foldExtreme(cond, x, y *spmdcfg.Value) *spmdcfg.Value {
	var least, greatest spmdcfg.Op
	switch cond.Op {
	case spmdcfg.OpSLt, spmdcfg.OpSLe:
		least, greatest = spmdcfg.OpSMin, spmdcfg.OpSMax
	case spmdcfg.OpULt, spmdcfg.OpULe:
		least, greatest = spmdcfg.OpUMin, spmdcfg.OpUMax
	case spmdcfg.OpFLt:
		least, greatest = spmdcfg.OpFMin, spmdcfg.OpFMax
	}
	switch {
	case least == spmdcfg.OpInvalid || x.Type == spmdcfg.Ptr:
	case cond.Args[0] == x && cond.Args[1] == y:
		return s.emit(least, x.Type, 0, x, y)
	case cond.Args[0] == y && cond.Args[1] == x:
		return s.emit(greatest, x.Type, 0, x, y)
	}
	return nil
}

func isExtension(v *spmdcfg.Value) bool { return v.Op == spmdcfg.OpSExt || v.Op == spmdcfg.OpZExt }

func (s *simplifier) foldConversion(v, x *spmdcfg.Value) *spmdcfg.Value {
	switch {
	case x.Type == v.Type:
		return x
	case v.Op == x.Op && (v.Op == spmdcfg.OpBitcast || v.Op == spmdcfg.OpTrunc), isExtension(v) && (x.Op == spmdcfg.OpZExt || x.Op == v.Op):
		return s.emit(x.Op, v.Type, 0, x.Args[0])
	case v.Op == spmdcfg.OpTrunc && isExtension(x) && x.Args[0].Type >= v.Type:
		return s.emit(spmdcfg.OpTrunc, v.Type, 0, x.Args[0])
	case v.Op == spmdcfg.OpTrunc && isExtension(x):
		return s.emit(x.Op, v.Type, 0, x.Args[0])
	case v.Op == spmdcfg.OpUIToF && x.Type >= spmdcfg.I32 && s.ranges.Of(x).Min >= 0:
		return s.emit(spmdcfg.OpSIToF, v.Type, 0, x)
	case v.Op == spmdcfg.OpZExt && x.Shape.Affine() && x.Type == spmdcfg.I32 && s.ranges.Of(x).Min >= 0:
		return s.emit(spmdcfg.OpSExt, v.Type, 0, x)
	case v.Op == spmdcfg.OpSExt && x.Shape.Affine() && x.Has(spmdcfg.NoWrap) && len(x.Args) == 2:
		// Extending the operands instead keeps the stride.
		return s.emit(x.Op, v.Type, x.Flags, s.emit(v.Op, v.Type, 0, x.Args[0]), s.emit(v.Op, v.Type, 0, x.Args[1]))
	}
	return nil
}

func (s *simplifier) foldFloat(v, x, y *spmdcfg.Value) *spmdcfg.Value {
	if y.Op != spmdcfg.OpConst {
		return nil
	}
	n := spmdcfg.FloatValue(y.Type, y.Int)
	switch fraction, _ := math.Frexp(n); {
	case n == 1 && (v.Op == spmdcfg.OpFMul || v.Op == spmdcfg.OpFDiv):
		return x
	case v.Op == spmdcfg.OpFDiv && math.Abs(fraction) == 0.5 && math.Abs(math.Log2(math.Abs(n))) < float64(y.Type.Bits()-2):
		return s.emit(spmdcfg.OpFMul, v.Type, 0, x, s.fn.Const(y.Type, spmdcfg.FloatBits(y.Type, 1/n)))
	}
	return nil
}

func (s *simplifier) foldComparison(v, x, y *spmdcfg.Value) *spmdcfg.Value {
	if x == y {
		return s.boolean(v.Op == spmdcfg.OpEq || v.Op == spmdcfg.OpSLe || v.Op == spmdcfg.OpULe)
	}
	equality := v.Op == spmdcfg.OpEq || v.Op == spmdcfg.OpNe
	if equality && isConst(y, 0) && isExtension(x) {
		return s.emit(v.Op, spmdcfg.Bool, 0, x.Args[0], s.fn.Const(x.Args[0].Type, 0))
	}
	if x.Type == spmdcfg.Bool && y.Op == spmdcfg.OpConst {
		if (v.Op == spmdcfg.OpEq) == (y.Int != 0) {
			return x
		}
		return s.not(x)
	}
	if !x.Type.IsInt() {
		return nil
	}
	if distance, ok := offsetBetween(x, y); ok && v.Op < spmdcfg.OpULt && x.Shape.Uniform() {
		holds, _ := spmdcfg.Eval(v.Op, spmdcfg.Bool, spmdcfg.I64, 0, distance)
		return s.boolean(holds != 0)
	}
	a, b := s.ranges.Of(x), s.ranges.Of(y)
	switch {
	case equality && (a.Max < b.Min || b.Max < a.Min):
		return s.boolean(v.Op == spmdcfg.OpNe)
	case equality:
	case v.Op >= spmdcfg.OpULt && a.Min >= 0 && b.Min >= 0:
		return s.emit(v.Op-spmdcfg.OpULt+spmdcfg.OpSLt, spmdcfg.Bool, 0, x, y)
	case v.Op == spmdcfg.OpSLt && (a.Max < b.Min || a.Min >= b.Max):
		return s.boolean(a.Max < b.Min)
	case v.Op == spmdcfg.OpSLe && (a.Max <= b.Min || a.Min > b.Max):
		return s.boolean(a.Max <= b.Min)
	}
	return nil
}

// offsetBetween gives y - x, if they are one i32 with constants added that cannot make it wrap.
func offsetBetween(x, y *spmdcfg.Value) (int64, bool) {
	split := func(v *spmdcfg.Value) (*spmdcfg.Value, int64) {
		if base, n, ok := withConst(v, spmdcfg.OpAdd); ok && v.Has(spmdcfg.NoWrap) {
			return base, n
		}
		return v, 0
	}
	p, m := split(x)
	q, n := split(y)
	return n - m, p == q && p.Type == spmdcfg.I32
}

func (s *simplifier) boolean(holds bool) *spmdcfg.Value {
	if holds {
		return s.fn.Const(spmdcfg.Bool, 1)
	}
	return s.fn.Const(spmdcfg.Bool, 0)
}

// inverses gives, for each integer comparison, the one that holds of the swapped operands when it fails.
var inverses = [spmdcfg.NumOps]spmdcfg.Op{
	spmdcfg.OpEq: spmdcfg.OpNe, spmdcfg.OpNe: spmdcfg.OpEq, spmdcfg.OpSLt: spmdcfg.OpSLe, spmdcfg.OpSLe: spmdcfg.OpSLt,
	spmdcfg.OpULt: spmdcfg.OpULe, spmdcfg.OpULe: spmdcfg.OpULt,
}

// foldImmediate simplifies integer arithmetic on x and the constant n.
func (s *simplifier) foldImmediate(v, x *spmdcfg.Value, n int64) *spmdcfg.Value {
	t, ones := v.Type, v.Type.Wrap(-1)
	with := func(op spmdcfg.Op, flags spmdcfg.Flags, x *spmdcfg.Value, n int64) *spmdcfg.Value {
		return s.emit(op, t, flags, x, s.fn.Const(t, n))
	}
	switch op := v.Op; {
	case n == 0 && (op == spmdcfg.OpAdd || op == spmdcfg.OpSub || spmdcfg.OpOr <= op && op <= spmdcfg.OpAShr),
		n == 1 && (op == spmdcfg.OpMul || op == spmdcfg.OpSDiv || op == spmdcfg.OpUDiv), n == ones && op == spmdcfg.OpAnd:
		return x
	case n == 0 && (op == spmdcfg.OpMul || op == spmdcfg.OpAnd), n == ones && op == spmdcfg.OpOr:
		return v.Args[1]
	case op == spmdcfg.OpSub && n != t.Wrap(-n):
		return with(spmdcfg.OpAdd, v.Flags, x, -n)
	case op == spmdcfg.OpXor && t == spmdcfg.Bool && inverses[x.Op] != spmdcfg.OpInvalid && x.Shape.Uniform():
		return s.emit(inverses[x.Op], t, 0, x.Args[1], x.Args[0])
	}
	if inner, m, ok := withConst(x, v.Op); ok && v.Op.Is(spmdcfg.Commutative) && v.Op <= spmdcfg.OpUMax {
		combined, _ := spmdcfg.Eval(v.Op, t, t, m, n)
		flags := v.Flags & x.Flags
		if max(m, -m, n, -n) >= 1<<15 {
			flags = 0
		}
		return with(v.Op, flags, inner, combined)
	}
	if t == spmdcfg.Bool {
		return nil
	}
	r, power := s.ranges.Of(x), n > 0 && n&(n-1) == 0
	switch op := v.Op; {
	case op == spmdcfg.OpAnd && n&(n+1) == 0 && r.Within(0, n):
		return x
	case power && (op == spmdcfg.OpUDiv || op == spmdcfg.OpSDiv && r.Min >= 0):
		return with(spmdcfg.OpLShr, 0, x, int64(bits.TrailingZeros64(uint64(n))))
	case power && (op == spmdcfg.OpURem || op == spmdcfg.OpSRem && r.Min >= 0):
		return with(spmdcfg.OpAnd, 0, x, n-1)
	}
	return s.foldInteger(v, x, v.Args[1])
}

func (s *simplifier) foldInteger(v, x, y *spmdcfg.Value) *spmdcfg.Value {
	switch op := v.Op; {
	case x == y && (op == spmdcfg.OpSub || op == spmdcfg.OpXor):
		return s.fn.Const(v.Type, 0)
	case x == y && (op == spmdcfg.OpAnd || op == spmdcfg.OpOr || spmdcfg.OpSMin <= op && op <= spmdcfg.OpUMax):
		return x
	case op == spmdcfg.OpMul && x.Op == op && x.Args[0].Shape.Varying && x.Args[1].Shape.Uniform() && y.Shape.Uniform():
		return s.emit(op, v.Type, 0, x.Args[0], s.emit(op, v.Type, 0, x.Args[1], y))
	case op == spmdcfg.OpAnd && v.Type == spmdcfg.Bool && !v.Shape.Uniform():
		return s.foldInterval(x, y)
	case op == spmdcfg.OpSMin || op == spmdcfg.OpSMax:
		a, b := s.ranges.Of(x), s.ranges.Of(y)
		if a.Max <= b.Min || b.Max <= a.Min {
			if (op == spmdcfg.OpSMin) == (a.Max <= b.Min) {
				return x
			}
			return y
		}
	}
	return nil
}

// foldInterval turns a <= x && x <= b, for constants a and b, into one signed
// comparison of x with an offset. An i32 is left alone, as narrowing may yet want its range.
func (s *simplifier) foldInterval(above, below *spmdcfg.Value) *spmdcfg.Value {
	if above.Op != below.Op || above.Op != spmdcfg.OpSLe && above.Op != spmdcfg.OpULe {
		return nil
	}
	low, x, high := above.Args[0], above.Args[1], below.Args[1]
	if x != below.Args[0] || low.Op != spmdcfg.OpConst || high.Op != spmdcfg.OpConst || x.Type > spmdcfg.I16 || low.Int < 0 || high.Int < low.Int {
		return nil
	}
	least := spmdcfg.FullRange(x.Type).Min
	shifted := s.emit(spmdcfg.OpAdd, x.Type, 0, x, s.fn.Const(x.Type, least-low.Int))
	return s.emit(spmdcfg.OpSLe, spmdcfg.Bool, 0, shifted, s.fn.Const(x.Type, least+high.Int-low.Int))
}

// foldDistance computes abs(x - y) of two zero-extended values before extending them.
func (s *simplifier) foldDistance(difference *spmdcfg.Value) *spmdcfg.Value {
	if difference.Op != spmdcfg.OpSub || difference.Args[0].Op != spmdcfg.OpZExt || difference.Args[1].Op != spmdcfg.OpZExt {
		return nil
	}
	x, y := difference.Args[0].Args[0], difference.Args[1].Args[0]
	if x.Type != y.Type || x.Type == spmdcfg.Bool {
		return nil
	}
	distance := s.emit(spmdcfg.OpSub, x.Type, 0, s.emit(spmdcfg.OpUMax, x.Type, 0, x, y), s.emit(spmdcfg.OpUMin, x.Type, 0, x, y))
	return s.emit(spmdcfg.OpZExt, difference.Type, 0, distance)
}
