package demo

import (
	"math"
	"testing"

	"demo/kernels"
)

func TestShortSlicesPanicBeforeAnyWrite(t *testing.T) {
	eachKernelVariant(t, func(t *testing.T) {
		out := output(t, 100)
		wantPanic(t, "kernels.Blue: kernels.ispc:", func() { kernels.Blue(out, nil, 1) })
		wantPanic(t, tooShort("rgb", 299, 300), func() { kernels.Blue(out, count[int32](299), 100) })
		wantPanic(t, tooShort("out", 99, 100), func() { kernels.Blue(out[:99], count[int32](300), 100) })
		wantPanic(t, tooShort("img", 50, 100), func() { kernels.Transpose(out, count[int32](50), 20, 5) })
		wantPanic(t, tooShort("out", 100, 105), func() { kernels.Transpose(out, count[int32](105), 21, 5) })
		wantPanic(t, "x has length 9, but the kernel uses index -2", func() { kernels.Difference(out, count[int32](9), 2, 9) })
		wantPanic(t, tooShort("x", 9, 11), func() { kernels.Difference(out, count[int32](9), -2, 9) })
		wantPanic(t, "an index into out overflows", func() { kernels.Stride(out, 1<<30, 5) })
		wantPanic(t, "an index into out overflows", func() { kernels.Stride(out, math.MinInt32, 3) })
		wantPanic(t, "overflows", func() { kernels.Transpose(out, count[int32](100), 1<<16, 1<<16) })
		wantSlice(t, out, make([]int32, 100)...)
	})
}

func TestSlicesThatJustSuffice(t *testing.T) {
	eachKernelVariant(t, func(t *testing.T) {
		out := output(t, 6)
		kernels.Transpose(out, count[int32](6), 3, 2)
		wantSlice(t, out, 1, 4, 2, 5, 3, 6)
		kernels.Difference(out, count[int32](8), -2, 6)
		wantSlice(t, out, -2, -2, -2, -2, -2, -2)
		kernels.Stride(out, 5, 2)
		kernels.Stride(out, math.MaxInt32, 1)
		wantSlice(t, out, 1, -2, -2, -2, -2, 1)

		kernels.Blue(nil, []int32{}, 0)
		kernels.Blue(nil, nil, math.MinInt32)
		kernels.Transpose(nil, nil, 0, 9)
		kernels.Transpose(nil, nil, 9, -1)
		kernels.LookUp(nil, nil, nil, 0)
		kernels.Copy(nil, nil, 0)
	})
}

func TestIndicesFromData(t *testing.T) {
	eachKernelVariant(t, func(t *testing.T) {
		out := output(t, 3)
		kernels.LookUp(out, count[int32](64), []int32{-1, 64, 5}, 3)
		wantSlice(t, out, 64, 1, 6)
		kernels.LookUp(out, count[int32](6), []int32{66, 64, 5}, 3)
		wantSlice(t, out, 3, 1, 6)
		wantPanic(t, tooShort("table", 63, 64), func() { kernels.LookUp(out, count[int32](63), []int32{0, -1, 0}, 3) })

		for _, length := range []int{51, 64} {
			if got := kernels.SumLookedUp(count[float32](length), count[int32](50), 50); got != 51*52/2-1 {
				t.Errorf("a table of %d gave %v", length, got)
			}
		}
		wantPanic(t, tooShort("table", 50, 51), func() { kernels.SumLookedUp(count[float32](50), count[int32](50), 50) })

		for n := 1; n < 140; n += 3 {
			for bad, want := range map[int32]string{int32(n + 1): tooShort("out", n+1, n+2), -1: "uses index -1", math.MinInt32: "uses index -2147483648", 1 << 30: "at least 1073741825"} {
				at := count[int32](n)
				at[n*2/3] = bad
				wantPanic(t, want, func() { kernels.Scatter(output(t, n+1), at, int32(n)) })
				kernels.Scatter(output(t, n+1), at, int32(n*2/3))
			}
		}
		kernels.ScatterFar(out, []int64{2}, []uint32{1}, 1)
		wantSlice(t, out, 3, 2, 1)
		wantPanic(t, tooShort("out", 3, 1<<32+1), func() { kernels.ScatterFar(out, []int64{1 << 32}, []uint32{0}, 1) })
		wantPanic(t, tooShort("out", 3, 1<<32), func() { kernels.ScatterFar(out, []int64{0}, []uint32{math.MaxUint32}, 1) })
		wantPanic(t, "an index into out overflows", func() { kernels.ScatterFar(out, []int64{math.MinInt64}, []uint32{0}, 1) })
		keyed := output(t, 2)
		kernels.ScatterKeys(keyed, []uint64{1<<62 + 1}, 1<<62, 1)
		wantSlice(t, keyed, 0, 3)
		wantPanic(t, "an index into out overflows", func() { kernels.ScatterKeys(keyed, []uint64{1<<62 + 1}, 0, 1) })
		kernels.ScatterSums(out, []int32{math.MinInt32}, []int32{math.MinInt32 + 1}, 1)
		wantSlice(t, out, 1, 1, 1)
	})
}

func TestNeighbouringElements(t *testing.T) {
	eachKernelVariant(t, func(t *testing.T) {
		if got := kernels.Neighbours(count[int32](6), 1, 2); got != 3+4+1+6 {
			t.Errorf("got %d", got)
		}
		wantPanic(t, tooShort("x", 5, 6), func() { kernels.Neighbours(count[int32](5), 1, 2) })
		wantPanic(t, "uses index -1", func() { kernels.Neighbours(count[int32](6), 1, 1) })
		wantPanic(t, "overflows", func() { kernels.Neighbours(count[int32](9), 4, 1<<30+1) })
	})
}

func TestMovingPointers(t *testing.T) {
	eachKernelVariant(t, func(t *testing.T) {
		out, x := output(t, 3), []int32{4, 0, -1, 5, 0, 0, 0, 0, 0, 6, 0}
		if kept := kernels.KeepPositive(out, x, 11); kept != 3 {
			t.Errorf("kept %d", kept)
		}
		wantSlice(t, out, 4, 5, 6)
		wantPanic(t, tooShort("out", 2, 3), func() { kernels.KeepPositive(output(t, 2), x, 11) })

		if n := kernels.Length(x[2:5]); n != 2 {
			t.Errorf("got the length %d", n)
		}
		wantPanic(t, tooShort("text", 2, 3), func() { kernels.Length(x[2:4]) })

		kernels.Copy(out, x, 3)
		wantSlice(t, out, 4, 0, -1)
		wantPanic(t, tooShort("to", 3, 4), func() { kernels.Copy(out, x, 4) })
		wantPanic(t, "to has length 3", func() { kernels.Copy(out, x, -1) })

		pairs := make([]kernels.PairSOA4, 2)
		kernels.SetPair(pairs, 2, 4)
		wantSlice(t, pairs[1].Value[:], 0, 0, 0, 7)
		wantPanic(t, tooShort("pairs", 2, 3), func() { kernels.SetPair(pairs, 2, 5) })

		other := output(t, 20)
		kernels.FillEither(out, other, true, 3)
		wantSlice(t, out, 4, 7, 7)
		kernels.FillEither(out, other, false, 20)
		wantPanic(t, tooShort("a", 3, 4), func() { kernels.FillEither(out, other, true, 4) })
		wantPanic(t, tooShort("b", 20, 21), func() { kernels.FillEither(out, other, false, 21) })
	})
}

func TestOtherFaults(t *testing.T) {
	eachKernelVariant(t, func(t *testing.T) {
		if got := kernels.PrivateTables(7, 3); got != 343+9 {
			t.Errorf("got %d", got)
		}
		wantPanic(t, "an index into cubes is out of range", func() { kernels.PrivateTables(8, 0) })
		wantPanic(t, "squares is out of range", func() { kernels.PrivateTables(0, -1) })

		x := []int32{6, math.MinInt32}
		kernels.Divide(x, 0, 0)
		kernels.Divide(x, -1, 1)
		wantSlice(t, x, -6, math.MinInt32)
		wantPanic(t, "integer division by zero", func() { kernels.Divide(x, 0, 1) })
		wantPanic(t, "an integer division overflows", func() { kernels.Divide(x, -1, 2) })

		kernels.AllPositive([]int32{1, 2, 0}, 2)
		wantPanic(t, "x[i] > 0", func() { kernels.AllPositive([]int32{1, 2, 0}, 3) })
	})
}

func TestOverlap(t *testing.T) {
	eachKernelVariant(t, func(t *testing.T) {
		x, want := count[float32](200), make([]float32, 200)
		kernels.SoftScale(want, x, 2, 200)
		kernels.SoftScale(x, x, 2, 200)
		wantSlice(t, x, want...)
		kernels.SoftScale(x[:100], x[100:], 2, 100)
		kernels.SoftScale(x[5:5], x, 2, 0)
		kernels.Dot(x, x[1:], 199)
		wantPanic(t, "out and x overlap, but do not start together", func() { kernels.SoftScale(x[1:], x, 2, 199) })
		wantPanic(t, "out and x overlap", func() { kernels.SoftScale(x, x[1:], 2, 199) })

		k := count[int32](6)
		kernels.SwapPairs(k, k, 3)
		wantSlice(t, k, 2, 1, 4, 3, 6, 5)
		const refusal = "overlap, and the kernel cannot work in place"
		wantPanic(t, refusal, func() { kernels.SwapCarelessly(k, k, 3) })
		wantPanic(t, refusal, func() { kernels.Transpose(k, k, 3, 2) })
		wantPanic(t, refusal, func() { kernels.Scatter(k, k, 1) })
		wantSlice(t, k, 2, 1, 4, 3, 6, 5)
	})
}
