package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"spmdc/cmd/internal/mathfn"
	"spmdc/cmd/internal/toolchain"
)

// fastBound is the error in ULP that --math-lib=fast allows a float function.
const fastBound = 512

// worst is the largest error seen, in ULP, and the arguments that gave it.
type worst struct {
	ulps float64
	input
}

func (w worst) or(other worst) worst {
	if other.ulps > w.ulps {
		return other
	}
	return w
}

// bound is the largest error that a function may have.
func (s subject) bound(f mathfn.Function, t format) float64 {
	switch {
	case f.Bound == 0:
		return 0
	case t.name == "float16":
		return 1
	case t.name == "double" && f.Estimated():
		return 1.5
	case t.name == "float" && s.mathLib == "fast" && !f.Estimated():
		return fastBound
	}
	return f.Bound
}

// judge reports an error above the bound.
func (s subject) judge(f mathfn.Function, t format, w worst) error {
	if bound := s.bound(f, t); !(w.ulps <= bound) {
		return s.fault(f, t, w.input, "is off by %.3f ULP, and the bound is %g", w.ulps, bound)
	}
	return nil
}

func (s subject) fault(f mathfn.Function, t format, in input, format string, args ...any) error {
	call := f.Apply(fmt.Sprintf("%x", in.x), fmt.Sprintf("%x", in.y))
	return fmt.Errorf("%s: %s %s %s", s.target.Name, t.name, call, fmt.Sprintf(format, args...))
}

// outcome is what becomes of one input.
type outcome struct{ varying, uniform, folded, want, ulps float64 }

// evaluate runs a function's kernels with c/run.c, and judges them with c/judge.c.
func (s subject) evaluate(f mathfn.Function, t format, inputs []input) ([]outcome, error) {
	n := len(inputs)
	request := make([]byte, 2*8*n)
	for i, in := range inputs {
		binary.LittleEndian.PutUint64(request[8*i:], math.Float64bits(in.x))
		binary.LittleEndian.PutUint64(request[8*(n+i):], math.Float64bits(in.y))
	}
	results, err := s.run(f.Name+"_"+t.name, request, f.Name, t.name, strconv.Itoa(n))
	if err != nil {
		return nil, err
	}
	verdicts, err := toolchain.Pipe(append(request, results[:8*n]...),
		s.judgePath(), f.Name, t.name, strconv.FormatBool(f.Estimated()), strconv.Itoa(n))
	if err != nil {
		return nil, err
	}
	at := func(doubles []byte, i int) float64 {
		return math.Float64frombits(binary.LittleEndian.Uint64(doubles[8*i:]))
	}
	outcomes := make([]outcome, n)
	for i := range outcomes {
		outcomes[i] = outcome{at(results, i), at(results, n+i), at(results, 2*n+i), at(verdicts, 2*i), at(verdicts, 2*i+1)}
	}
	return outcomes, nil
}

// same reports whether two results have the same bits, or are both NaNs.
func same(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

// sample measures a function on special values and about n drawn ones. It also
// reports the first input at which each other promise fails. A uniform call has
// no neighbours, so agreeing with it shows that a lane ignores its own.
func (s subject) sample(f mathfn.Function, t format, n int, seed uint64) (worst, error) {
	all, folded := inputs(f, t, n, seed), len(foldedInputs(f, t))
	outcomes, err := s.evaluate(f, t, all)
	if err != nil {
		return worst{}, err
	}
	var w worst
	var faults [3]error
	for i, o := range slices.Backward(outcomes) {
		if s.emulatedX86() && bochsMiscomputes(f, t, all[i]) {
			continue
		}
		w = w.or(worst{o.ulps, all[i]})
		if !same(o.varying, o.uniform) {
			faults[0] = s.fault(f, t, all[i], "is %x when varying and %x when uniform", o.varying, o.uniform)
		}
		if i < folded && !same(o.varying, o.folded) {
			faults[1] = s.fault(f, t, all[i], "is %x at run time and %x from constants", o.varying, o.folded)
		}
		if all[i].special && mustBeExact(f, o.want) && !same(o.varying, o.want) {
			faults[2] = s.fault(f, t, all[i], "is %x, not %x", o.varying, o.want)
		}
	}
	return w, errors.Join(faults[:]...)
}

// bochsMiscomputes reports whether a call meets a fault of the x86 emulator itself.
func bochsMiscomputes(f mathfn.Function, t format, in input) bool {
	switch f.Name + " " + t.name {
	case "rsqrt float", "rsqrt float16", "rsqrt_fast float": // vrsqrt14ps, for odd powers of two
		return in.x == math.Ldexp(1, math.Ilogb(in.x)) && math.Ilogb(in.x)%2 != 0
	case "log double", "pow double": // vgetmantpd, for subnormals
		return in.x != 0 && math.Ilogb(in.x) < t.minExp()
	case "ldexp float16": // vcvtps2ph, for subnormal ties
		return math.Ilogb(math.Ldexp(in.x, int(in.y))) < t.minExp()
	}
	return false
}

// mustBeExact reports whether Annex F fixes a result that a special argument gave.
func mustBeExact(f mathfn.Function, want float64) bool {
	return want == 0 || math.IsInf(want, 0) || math.Abs(want) == 1 || f.Name == "erfc" && want == 2
}

// sweep measures a unary function of each subject on one in every stride floats.
func sweep(sweeper string, f mathfn.Function, stride int, subjects []subject) ([]worst, error) {
	command := []string{sweeper, f.Name, strconv.FormatBool(f.Estimated()), strconv.Itoa(stride)}
	for _, s := range subjects {
		command = append(command, s.library())
	}
	output, err := toolchain.Execute(command...)
	if err != nil {
		return nil, err
	}
	lines, results := strings.NewReader(output), make([]worst, len(subjects))
	for i := range results {
		var bits uint32
		if _, err := fmt.Fscanln(lines, &results[i].ulps, &bits); err != nil {
			return nil, err
		}
		results[i].x = float64(math.Float32frombits(bits))
	}
	return results, nil
}
