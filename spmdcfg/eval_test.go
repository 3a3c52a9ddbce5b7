package spmdcfg

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestEval(t *testing.T) {
	f32 := func(x float64) int64 { return FloatBits(F32, x) }
	nan := f32(math.NaN())
	for _, c := range []struct {
		op              Op
		result, operand Type
		args            []int64
		want            int64
	}{
		{OpAdd, I8, I8, []int64{127, 1}, -128},
		{OpSDiv, I32, I32, []int64{-7, 2}, -3},
		{OpSRem, I32, I32, []int64{-7, 2}, -1},
		{OpUDiv, I8, I8, []int64{-1, 2}, 127},
		{OpLShr, I16, I16, []int64{-1, 15}, 1},
		{OpXor, Bool, Bool, []int64{1, 1}, 0},
		{OpUMax, I32, I32, []int64{-1, 5}, -1},
		{OpSAddSat, I64, I64, []int64{math.MaxInt64, 1}, math.MaxInt64},
		{OpSSubSat, I8, I8, []int64{-100, 100}, -128},
		{OpSSubSat, I8, I8, []int64{0, -128}, 127},
		{OpUAddSat, I8, I8, []int64{-56, 100}, -1},
		{OpUSubSat, I16, I16, []int64{3, -1}, 0},
		{OpSMulHi, I8, I8, []int64{-128, 127}, -64},
		{OpSMulHi, I64, I64, []int64{-1, -1}, 0},
		{OpUMulHi, I32, I32, []int64{-1, -1}, -2},
		{OpAbs, I8, I8, []int64{-128}, -128},
		{OpClz, I16, I16, []int64{0}, 16},
		{OpCtz, I8, I8, []int64{0}, 8},
		{OpPopcnt, I16, I16, []int64{-1}, 16},
		{OpULt, Bool, I32, []int64{1, -1}, 1},
		{OpFMin, F32, F32, []int64{nan, f32(1)}, f32(1)},
		{OpFMax, F32, F32, []int64{f32(1), nan}, nan},
		{OpFNe, Bool, F32, []int64{nan, nan}, 1},
		{OpFLe, Bool, F32, []int64{nan, nan}, 0},
		{OpFNeg, F64, F64, []int64{0}, math.MinInt64},
		{OpRound, F32, F32, []int64{f32(2.5)}, f32(2)},
		{OpFAdd, F16, F16, []int64{0x7bff, 0x4c00}, 0x7c00},
		// Rounding to float64 first would land on a tie, and then go the wrong way.
		{OpFMA, F32, F32, []int64{f32(1 + 0x1p-12), f32(1 + 0x1p-12), f32(0x1p-80)}, f32(1 + 0x1p-11 + 0x1p-23)},
		{OpSIToF, F32, I64, []int64{1<<60 + 1<<36 + 1}, f32(0x1p60 + 0x1p37)},
		{OpFConv, F16, F64, []int64{FloatBits(F64, 1+0x1p-11+0x1p-40)}, 0x3c01},
		{OpUIToF, F32, I32, []int64{-1}, f32(0x1p32)},
		{OpSExt, I32, Bool, []int64{1}, -1},
		{OpZExt, I32, I8, []int64{-1}, 255},
		{OpFToUI, I8, F32, []int64{f32(255.9)}, -1},
		{OpFToUI, I32, F32, []int64{f32(-0.5)}, 0},
		{OpBitcast, I32, F32, []int64{f32(-2)}, -0x40000000},
		{OpSelect, I32, Bool, []int64{0, 1, 2}, 2},
	} {
		if got, ok := Eval(c.op, c.result, c.operand, c.args...); !ok || got != c.want {
			t.Errorf("%v %v %#x = %#x, %v; want %#x", c.op, c.operand, c.args, got, ok, c.want)
		}
	}
}

func TestEvalRefusesWhatIsNotDefined(t *testing.T) {
	for _, c := range []struct {
		op              Op
		result, operand Type
		args            []int64
	}{
		{OpUDiv, I32, I32, []int64{1, 0}},
		{OpSRem, I32, I32, []int64{math.MinInt32, -1}},
		{OpShl, I8, I8, []int64{1, 8}},
		{OpAShr, I64, I64, []int64{1, -1}},
		{OpFToSI, I32, F32, []int64{FloatBits(F32, 0x1p31)}},
		{OpFToUI, I32, F64, []int64{FloatBits(F64, -1)}},
		{OpFToSI, I64, F16, []int64{0x7e00}},
		{OpPtrAdd, Ptr, Ptr, []int64{0, 1}},
	} {
		if got, ok := Eval(c.op, c.result, c.operand, c.args...); ok {
			t.Errorf("%v %v %#x = %#x; want no result", c.op, c.operand, c.args, got)
		}
	}
}

func TestEveryHalfRoundsToItself(t *testing.T) {
	for bits := range int64(halfInfinity) {
		x, next := FloatValue(F16, bits), min(FloatValue(F16, bits+1), 1<<16)
		if FloatBits(F16, x) != bits || FloatBits(F16, -x) != bits|halfSign || FloatBits(F16, (x+next)/2) != bits+bits&1 {
			t.Fatalf("%#x (%g), its negation or the tie above it rounds wrongly", bits, x)
		}
	}
}

func TestIntegersRoundOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10000 {
		n := random.Uint64()&^(1<<39-1) | random.Uint64N(2) // near a tie
		unsigned, _ := new(big.Float).SetUint64(n).Float32()
		signed, _ := new(big.Float).SetInt64(int64(n)).Float32()
		for op, want := range map[Op]float32{OpUIToF: unsigned, OpSIToF: signed} {
			if got, _ := Eval(op, F32, I64, int64(n)); FloatValue(F32, got) != float64(want) {
				t.Fatalf("%v %#x = %g; want %g", op, n, FloatValue(F32, got), want)
			}
		}
	}
}
