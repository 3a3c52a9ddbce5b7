package spmdcfg

import (
	"math/rand/v2"
	"testing"
)

// randomExpression builds integer arithmetic on one variable, with narrow steps that give the analyses something to find.
func randomExpression(c *Cursor, rng *rand.Rand, x *Value, depth int) *Value {
	if depth == 0 {
		if rng.IntN(2) == 0 {
			return c.Const(I32, rng.Int64N(1<<rng.IntN(33))-rng.Int64N(4))
		}
		return x
	}
	a := randomExpression(c, rng, x, depth-1)
	switch rng.IntN(6) {
	case 0:
		return c.Emit(OpSExt+Op(rng.IntN(2)), I32, c.Emit(OpTrunc, I8+Type(rng.IntN(2)), a))
	case 1:
		return c.Emit(OpAbs+Op(rng.IntN(4)), I32, a)
	}
	return c.Binary(OpAdd+Op(rng.IntN(int(OpUMulHi-OpAdd)+1)), a, randomExpression(c, rng, x, rng.IntN(depth)))
}

func TestRangesHoldEveryValue(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	narrowed := 0
	for range 20000 {
		fn := NewFunc("f", Signature{Params: []Param{{Type: I32}}})
		c := fn.Define()
		x := fn.Params[0]
		v := randomExpression(c, rng, x, 3)
		r := NewRanges().Of(v)
		if r != FullRange(I32) {
			narrowed++
		}
		for range 16 {
			input := I32.Wrap(rng.Int64() >> rng.IntN(64) * (1 - 2*rng.Int64N(2)))
			if got, defined := v.Evaluate(x, input); defined && (got < r.Min || got > r.Max) {
				t.Fatalf("for %d the last value is %d, outside %v:\n%s", input, got, r, Print(&Module{Width: 4, Funcs: []*Func{fn}}))
			}
		}
	}
	if narrowed < 5000 {
		t.Errorf("only %d expressions got a range narrower than their type's", narrowed)
	}
}

func TestLinearizeLooksOnlyThroughWhatCannotWrap(t *testing.T) {
	fn := NewFunc("f", Signature{Params: []Param{{Type: Ptr}, {Type: I32}}})
	c := fn.Define()
	base, i := fn.Params[0], fn.Params[1]
	element := func(flags Flags, n int64) Linear {
		scaled := c.Binary(OpMul, i, c.Const(I32, 3))
		index := c.Binary(OpAdd, scaled, c.Const(I32, n))
		scaled.Flags, index.Flags = flags, flags
		return Linearize(c.PtrAdd(base, index, 4))
	}
	if distance, ok := element(NoWrap, 2).Distance(element(NoWrap, -1)); !ok || distance != 12 {
		t.Errorf("a[3i+2] - a[3i-1] = %d, %v; want 12", distance, ok)
	}
	if _, ok := element(0, 2).Distance(element(0, -1)); ok {
		t.Error("indices that may wrap were given a distance")
	}
}
