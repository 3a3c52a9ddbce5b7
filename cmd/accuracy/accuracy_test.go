package main

import (
	"errors"
	"math"
	"runtime"
	"testing"

	"spmdc/cmd/internal/mathfn"
)

// TestSeededSample holds every function to its promises on each instruction set
// that can run here: NEON runs under qemu, and SSE2 has no fused multiply-add.
func TestSeededSample(t *testing.T) {
	w, err := newWorkshop(t.TempDir(), "")
	if err != nil {
		t.Fatal(err)
	}
	functions, err := measured(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		target, mathLib string
		samples         int
	}{
		{"sse2-i32x4", "default", 10000},
		{"avx2-i32x8", "default", 10000},
		{"avx512skx-x16", "default", 1000},
		{"neon-i32x4", "default", 3000},
		{"host", "fast", 10000},
	} {
		t.Run(c.target+"/"+c.mathLib, func(t *testing.T) {
			t.Parallel()
			s, err := w.build(c.target, c.mathLib, functions)
			if errors.Is(err, errCannotRun) {
				t.Skip(err)
			} else if err != nil {
				t.Fatal(err)
			}
			for _, f := range functions {
				for _, typ := range formats() {
					if !f.Takes(typ.name) {
						continue
					}
					worst, err := s.sample(f, typ, c.samples, 1)
					if err := errors.Join(err, s.judge(f, typ, worst)); err != nil {
						t.Error(err)
					}
				}
			}
		})
	}
}

// TestWrongResultsAreCaught passes off flawed expressions as library functions.
func TestWrongResultsAreCaught(t *testing.T) {
	w, err := newWorkshop(t.TempDir(), "")
	if err != nil {
		t.Fatal(err)
	}
	typical := mathfn.Range{Low: 0.5, High: 2}
	impostors := []mathfn.Function{
		{Name: "exp", Call: "exp($x) * 1.000001", Bound: 1.5, X: typical},
		{Name: "expm1", Call: "exp($x) - 1", Bound: 3.5, X: typical},
		{Name: "sin", Call: "sin($x) + 0", Bound: 3.5, X: typical}, // loses the sign of -0
		{Name: "cosh", Call: "min(cosh($x), 0x1.fffffep127)", Bound: 3.5, X: typical},
	}
	s, err := w.build("host", "default", impostors)
	if err != nil {
		t.Fatal(err)
	}
	float := formats()[0]
	for _, f := range impostors {
		if worst, _ := s.sample(f, float, 1000, 1); s.judge(f, float, worst) == nil {
			t.Errorf("%s passed as %s, with an error of %g ULP", f.Call, f.Name, worst.ulps)
		}
	}
}

func TestSweepFindsOneWrongResult(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the sweep's reference is written for AVX2")
	}
	w, err := newWorkshop(t.TempDir(), "")
	if err != nil {
		t.Fatal(err)
	}
	sweeper, err := w.buildSweeper()
	if err != nil {
		t.Fatal(err)
	}
	// On each side of the flaw exp is a straight line, for which the sweep takes a short cut.
	impostor := mathfn.Function{Name: "exp", Call: "exp($x) + ($x == 0x1.00002p-40 ? 0x1p-21 : 0)"}
	s, err := w.build("host", "default", []mathfn.Function{impostor})
	if err != nil {
		t.Fatal(err)
	}
	found, err := sweep(sweeper, impostor, 1<<12, []subject{s})
	if err != nil {
		t.Fatal(err)
	}
	if found[0].x != 0x1.00002p-40 || math.Abs(found[0].ulps-4) > 0.01 {
		t.Errorf("the worst error is %g ULP at %x, want 4 ULP at 0x1.00002p-40", found[0].ulps, found[0].x)
	}
}

func TestRoundingToAFormat(t *testing.T) {
	for _, x := range []float64{0.1, -1e-40, 1e-46, 3.4028235e38, 3.5e38, 1 + 0x1p-24, math.Copysign(0, -1)} {
		if got, want := formats()[0].round(x), float64(float32(x)); !same(got, want) {
			t.Errorf("round(%x) = %x, want %x", x, got, want)
		}
	}
}
