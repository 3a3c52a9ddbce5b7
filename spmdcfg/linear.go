package spmdcfg

import (
	"cmp"
	"slices"
)

// Linear is an address or integer written as Root + Const + the sum of its
// terms, in 64-bit arithmetic. It is exact for the active lanes.
type Linear struct {
	Root  *Value // the pointer that an address starts from; nil for an integer
	Terms []Term // ordered by ID, none with a zero Coef
	Const int64
}

// Term is Coef times a sign-extended integer value.
type Term struct {
	Value *Value
	Coef  int64
}

// linearBudget bounds the values that one linear form looks into.
const linearBudget = 48

// Linearize writes a pointer or a signed integer as a linear form, looking
// through the arithmetic that cannot wrap.
func Linearize(v *Value) Linear { return LinearizeUpTo(v, nil) }

// LinearizeUpTo is Linearize, but keeps as a term each integer for which stop holds.
func LinearizeUpTo(v *Value, stop func(*Value) bool) Linear {
	b := linearizer{stop: stop, budget: linearBudget}
	if v.Type == Ptr {
		for ; v.Op == OpPtrAdd; v = v.Args[0] {
			b.add(v.Args[1], v.Int)
		}
		b.Root = v
	} else {
		b.add(v, 1)
	}
	b.Terms = slices.DeleteFunc(b.Terms, func(t Term) bool { return t.Coef == 0 })
	slices.SortFunc(b.Terms, func(x, y Term) int { return cmp.Compare(x.Value.ID, y.Value.ID) })
	return b.Linear
}

type linearizer struct {
	Linear
	stop   func(*Value) bool
	budget int
}

func (b *linearizer) add(v *Value, coef int64) {
	if v.Op == OpConst {
		b.Const += coef * v.Int
		return
	}
	if b.budget--; b.budget > 0 && (b.stop == nil || !b.stop(v)) && b.expand(v, coef) {
		return
	}
	for i := range b.Terms {
		if b.Terms[i].Value == v {
			b.Terms[i].Coef += coef
			return
		}
	}
	b.Terms = append(b.Terms, Term{v, coef})
}

// expand adds the operands of v in its place, if v is linear in them.
func (b *linearizer) expand(v *Value, coef int64) bool {
	if v.Op == OpSExt && v.Args[0].Type != Bool {
		b.add(v.Args[0], coef)
		return true
	}
	if len(v.Args) != 2 || v.Type != I64 && !v.Has(NoWrap) {
		return false
	}
	x, y := v.Args[0], v.Args[1]
	switch {
	case v.Op == OpAdd:
		b.add(x, coef)
		b.add(y, coef)
	case v.Op == OpSub:
		b.add(x, coef)
		b.add(y, -coef)
	case v.Op == OpMul && y.Op == OpConst:
		b.add(x, coef*y.Int)
	case v.Op == OpMul && x.Op == OpConst:
		b.add(y, coef*x.Int)
	case v.Op == OpShl && y.Op == OpConst:
		b.add(x, coef<<uint64(y.Int))
	default:
		return false
	}
	return true
}

// Distance returns l minus other, if they differ only by a constant.
func (l Linear) Distance(other Linear) (int64, bool) {
	return l.Const - other.Const, l.Root == other.Root && slices.Equal(l.Terms, other.Terms)
}

// Root is the pointer that an address is an offset from.
func (v *Value) Root() *Value {
	for v.Op == OpPtrAdd {
		v = v.Args[0]
	}
	return v
}

// ObjectSize is the size of the slot or global that v is the address of, or 0 if unknown.
func (v *Value) ObjectSize() int64 {
	switch aux := v.Aux.(type) {
	case *Slot:
		return aux.Size
	case *Global:
		return aux.Size
	}
	return 0
}
