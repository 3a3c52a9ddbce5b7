package guard

import (
	"math/bits"

	"spmdc/spmdcfg"
)

// calculator emits arithmetic at one place, folding constants and sharing repeats.
type calculator struct {
	*spmdcfg.Cursor
	known map[operation]*spmdcfg.Value
}

type operation struct {
	op   spmdcfg.Op
	t    spmdcfg.Type
	args [3]*spmdcfg.Value
}

func newCalculator(c *spmdcfg.Cursor) *calculator {
	return &calculator{Cursor: c, known: map[operation]*spmdcfg.Value{}}
}

// apply computes an elementwise operation of up to three operands.
func (k *calculator) apply(op spmdcfg.Op, t spmdcfg.Type, args ...*spmdcfg.Value) *spmdcfg.Value {
	key := operation{op: op, t: t}
	copy(key.args[:], args)
	v := k.known[key]
	if v == nil {
		if v = k.fold(op, t, args); v == nil {
			v = k.Emit(op, t, args...)
		}
		k.known[key] = v
	}
	return v
}

// fold returns the result of an operation that needs no code, or nil.
func (k *calculator) fold(op spmdcfg.Op, t spmdcfg.Type, args []*spmdcfg.Value) *spmdcfg.Value {
	var constants []int64
	for _, arg := range args {
		if arg.Op == spmdcfg.OpConst {
			constants = append(constants, arg.Int)
		}
	}
	if len(constants) == len(args) && len(args) > 0 {
		if result, ok := spmdcfg.Eval(op, t, args[0].Type, constants...); ok {
			return k.Const(t, result)
		}
	}
	switch {
	case op == spmdcfg.OpSExt && args[0].Type == t:
		return args[0]
	case op == spmdcfg.OpSelect && args[0].Op == spmdcfg.OpConst:
		return args[2-args[0].Int]
	case op == spmdcfg.OpULe && is(args[0], 0):
		return k.truth(true)
	case op.Is(spmdcfg.Commutative):
		return identity(op, args[0], args[1])
	}
	return nil
}

// identity returns the operand that a commutative operation would give, or nil.
func identity(op spmdcfg.Op, x, y *spmdcfg.Value) *spmdcfg.Value {
	if x.Op == spmdcfg.OpConst {
		x, y = y, x
	}
	logical := op == spmdcfg.OpAnd || op == spmdcfg.OpOr
	switch {
	case logical && x == y, op == spmdcfg.OpAdd && is(y, 0), op == spmdcfg.OpMul && is(y, 1),
		op == spmdcfg.OpAnd && is(y, -1), op == spmdcfg.OpOr && is(y, 0):
		return x
	case op == spmdcfg.OpAnd && is(y, 0), op == spmdcfg.OpOr && is(y, -1):
		return y
	}
	return nil
}

// is reports whether v is the constant n. For a Bool, -1 and 1 are both true.
func is(v *spmdcfg.Value, n int64) bool { return v.Op == spmdcfg.OpConst && v.Int == v.Type.Wrap(n) }

func (k *calculator) binary(op spmdcfg.Op, x, y *spmdcfg.Value) *spmdcfg.Value {
	if op.IsComparison() {
		return k.apply(op, spmdcfg.Bool, x, y)
	}
	return k.apply(op, x.Type, x, y)
}

func (k *calculator) long(n int64) *spmdcfg.Value { return k.Const(spmdcfg.I64, n) }

// widen turns a signed integer or a pointer into an i64.
func (k *calculator) widen(v *spmdcfg.Value) *spmdcfg.Value {
	if v.Type == spmdcfg.Ptr {
		return k.apply(spmdcfg.OpBitcast, spmdcfg.I64, v)
	}
	return k.apply(spmdcfg.OpSExt, spmdcfg.I64, v)
}

func (k *calculator) truth(b bool) *spmdcfg.Value {
	if b {
		return k.Const(spmdcfg.Bool, 1)
	}
	return k.Const(spmdcfg.Bool, 0)
}

func (k *calculator) and(x, y *spmdcfg.Value) *spmdcfg.Value { return k.binary(spmdcfg.OpAnd, x, y) }
func (k *calculator) or(x, y *spmdcfg.Value) *spmdcfg.Value  { return k.binary(spmdcfg.OpOr, x, y) }
func (k *calculator) not(x *spmdcfg.Value) *spmdcfg.Value {
	return k.binary(spmdcfg.OpXor, x, k.truth(true))
}

func (k *calculator) choose(cond, x, y *spmdcfg.Value) *spmdcfg.Value {
	return k.apply(spmdcfg.OpSelect, x.Type, cond, x, y)
}

// number is a uniform i64 that is computed at run time, as base plus offset,
// and is known at compile time to lie in Range. Whoever combines numbers uses
// the ranges to keep clear of overflow.
type number struct {
	base   *spmdcfg.Value // nil for a constant
	offset int64
	spmdcfg.Range
}

func constant(n int64) number { return number{offset: n, Range: spmdcfg.Range{Min: n, Max: n}} }

// between makes a number of an i64 that lies in the given range.
func between(v *spmdcfg.Value, lo, hi int64) number {
	if v.Op == spmdcfg.OpConst {
		return constant(v.Int)
	}
	return number{base: v, Range: spmdcfg.Range{Min: lo, Max: hi}}
}

func (x number) equals(y number) bool { return x.base == y.base && x.offset == y.offset }

// magnitude is the number of bits that x needs, without its sign.
func (x number) magnitude() int { return bits.Len64(uint64(max(x.Max, -x.Min-1))) }

func (x number) plus(n int64) number {
	return number{x.base, x.offset + n, spmdcfg.Range{Min: x.Min + n, Max: x.Max + n}}
}

func (k *calculator) value(x number) *spmdcfg.Value {
	if x.base == nil {
		return k.long(x.offset)
	}
	return k.binary(spmdcfg.OpAdd, x.base, k.long(x.offset))
}

func (k *calculator) add(x, y number) number {
	switch {
	case x.base == nil:
		return y.plus(x.offset)
	case y.base == nil:
		return x.plus(y.offset)
	}
	sum := k.binary(spmdcfg.OpAdd, x.base, y.base)
	return number{sum, x.offset + y.offset, spmdcfg.Range{Min: x.Min + y.Min, Max: x.Max + y.Max}}
}

func (k *calculator) sub(x, y number) number { return k.add(x, k.mul(y, constant(-1))) }

func (k *calculator) mul(x, y number) number {
	if x.base == nil {
		x, y = y, x
	}
	if x.base == nil || y.equals(constant(0)) {
		return constant(x.offset * y.offset)
	}
	a, b, c, d := x.Min*y.Min, x.Min*y.Max, x.Max*y.Min, x.Max*y.Max
	r := spmdcfg.Range{Min: min(a, b, c, d), Max: max(a, b, c, d)}
	if y.base == nil {
		return number{k.binary(spmdcfg.OpMul, x.base, k.long(y.offset)), x.offset * y.offset, r}
	}
	return number{base: k.binary(spmdcfg.OpMul, k.value(x), k.value(y)), Range: r}
}

// monotone applies an operation that never decreases as x grows: a division
// by a positive constant, or a shift to the right.
func (k *calculator) monotone(op spmdcfg.Op, x number, by int64) number {
	at := func(n int64) int64 { return k.binary(op, k.long(n), k.long(by)).Int }
	return between(k.binary(op, k.value(x), k.long(by)), at(x.Min), at(x.Max))
}

// atMost computes x <= y.
func (k *calculator) atMost(x, y number) *spmdcfg.Value {
	switch {
	case x.base == y.base:
		return k.truth(x.offset-y.offset <= 0)
	case x.Max <= y.Min, x.Min > y.Max:
		return k.truth(x.Max <= y.Min)
	}
	return k.binary(spmdcfg.OpSLe, k.value(x), k.value(y))
}

func (k *calculator) min(x, y number) number {
	if less, _, ok := k.order(x, y); ok {
		return less
	}
	return between(k.binary(spmdcfg.OpSMin, k.value(x), k.value(y)), min(x.Min, y.Min), min(x.Max, y.Max))
}

func (k *calculator) max(x, y number) number {
	if _, greater, ok := k.order(x, y); ok {
		return greater
	}
	return between(k.binary(spmdcfg.OpSMax, k.value(x), k.value(y)), max(x.Min, y.Min), max(x.Max, y.Max))
}

// order sorts two numbers, if their order is known at compile time.
func (k *calculator) order(x, y number) (less, greater number, ok bool) {
	switch {
	case x.base == y.base && x.offset-y.offset <= 0, x.base != y.base && x.Max <= y.Min:
		return x, y, true
	case x.base == y.base, y.Max <= x.Min:
		return y, x, true
	}
	return x, y, false
}
