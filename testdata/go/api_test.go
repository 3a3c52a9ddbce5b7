package demo

import (
	"math"
	"runtime"
	"testing"

	"demo/kernels"
	raw "demo/un-checked"
)

func TestResults(t *testing.T) {
	eachKernelVariant(t, func(t *testing.T) {
		for n := range 150 {
			x, out := count[float32](n), make([]float32, n)
			kernels.SoftScale(out, x, 3, int32(n))
			for i := range x {
				if want := 3 * x[i] / (1 + x[i]); out[i] != want {
					t.Fatalf("n = %d: out[%d] = %v, want %v", n, i, out[i], want)
				}
			}
			if got, want := kernels.Dot(x, x, int32(n)), float32(n*(n+1)*(2*n+1)/6); got != want {
				t.Fatalf("n = %d: Dot = %v, want %v", n, got, want)
			}
		}
		x, out := count[float64](21), make([]float64, 21)
		kernels.Exponential(out, x, 21)
		for i := range x {
			if !(math.Abs(out[i]/math.Exp(x[i])-1) < 1e-14) {
				t.Errorf("exp(%v) = %v", x[i], out[i])
			}
		}
		angles, sines := []float32{1, 1e9, math.MaxFloat32, float32(math.Inf(1))}, make([]float32, 4)
		kernels.Sine(sines, angles, 4)
		for i, x := range angles {
			if got, want := float64(sines[i]), math.Sin(float64(x)); math.Abs(got-want) > 1e-6 || math.IsNaN(got) != math.IsNaN(want) {
				t.Errorf("sin(%v) = %v, want %v", x, got, want)
			}
		}
		streamed, unaligned := output(t, 65)[1:], count[int32](65)[1:]
		kernels.Stream(streamed, unaligned)
		wantSlice(t, streamed, unaligned...)
		halves := []kernels.Float16{0x3c00, 0xc000, 0x4200}
		kernels.Halve(halves, 3)
		wantSlice(t, halves, 0x3800, 0xbc00, 0x3e00)
	})
}

func TestStructsAndEnums(t *testing.T) {
	eachKernelVariant(t, func(t *testing.T) {
		bodies := []kernels.Body{{Mass: 2, Alive: true}, {Mass: 3, Alive: true}, {Mass: 5}}
		like := kernels.Body{Kind: 9, Mass: 10, Blend: kernels.BlendScale}
		like.Position[1] = 1.5
		var last int32
		if got := kernels.Update(bodies, 3, like, &last); got != (kernels.Summary_{Count: 2, Mass: 50}) || last != 1 {
			t.Errorf("got %+v and %d", got, last)
		}
		if b := bodies[1]; b.Mass != 30 || b.Position[2] != 1.5 || b.Tags != [3]uint16{2: 9} || bodies[2] != (kernels.Body{Mass: 5}) {
			t.Errorf("got %+v", bodies)
		}
		wantPanic(t, "last is nil", func() { kernels.Update(bodies, 3, like, nil) })
		wantPanic(t, tooShort("bodies", 3, 4), func() { kernels.Update(bodies, 4, like, &last) })
	})
}

func TestScalarsAndNames(t *testing.T) {
	eachKernelVariant(t, func(t *testing.T) {
		got := kernels.Mixed(-1, 60000, true, 1<<40, 0.5, 0.25, 200, -7, kernels.BlendScale)
		if want := -1 + 60000 + 1000 + 1<<40 + 0.75 + 200 - 7 + 5; got != want {
			t.Errorf("got %v, want %v", got, want)
		}
		wantSlice(t, []int32{kernels.RowSum(), kernels.RowSum_(), kernels.Variant_()}, 1, 2, 3)
		wantSlice(t, []bool{kernels.Summary(1), kernels.Summary(-1)}, true, false)
	})
}

func TestVariants(t *testing.T) {
	all := kernels.Variants()
	if baseline := map[string]string{"amd64": "sse2", "arm64": "neon"}[runtime.GOARCH]; all[len(all)-1] != baseline || kernels.Variant() != all[0] {
		t.Errorf("using %s of %v", kernels.Variant(), all)
	}
	if err := kernels.UseVariant("mmx"); err == nil || kernels.Variant() != all[0] {
		t.Errorf("an unknown variant gave %v, and left %s in use", err, kernels.Variant())
	}
}

func TestUnchecked(t *testing.T) {
	eachVariant(t, raw.Variants(), raw.UseVariant, func(t *testing.T) {
		data := count[float32](3)
		raw.DoubleAll(&raw.View{Data: &data[0], N: 3})
		wantSlice(t, data, 2, 4, 6)
		out := make([]int32, 3)
		raw.Fill(out[:1], 3)
		wantSlice(t, out, 1, 1, 1)
	})
}
