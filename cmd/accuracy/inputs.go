package main

import (
	"math"
	"math/rand/v2"
	"strings"

	"spmdc/cmd/internal/mathfn"
)

// format is a floating-point type.
type format struct {
	name      string
	precision int // bits in the significand
	maxExp    int // the largest exponent
}

func formats() []format {
	return []format{{"float", 24, 127}, {"double", 53, 1023}, {"float16", 11, 15}}
}

func (t format) minExp() int     { return 1 - t.maxExp }
func (t format) tiniestExp() int { return t.minExp() - t.precision + 1 }
func (t format) max() float64    { return math.Ldexp(2-t.ulp(1), t.maxExp) }

// ulp is the spacing of the type's numbers at a finite x.
func (t format) ulp(x float64) float64 {
	return math.Ldexp(1, max(math.Ilogb(x), t.minExp())-t.precision+1)
}

// round gives the number of the type that is nearest to x.
func (t format) round(x float64) float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return x
	}
	x = math.RoundToEven(x/t.ulp(x)) * t.ulp(x)
	if math.Abs(x) > t.max() {
		return math.Copysign(math.Inf(1), x)
	}
	return x
}

// input is the arguments of one call.
type input struct {
	x, y    float64
	special bool // where the result is 0, 1 or infinite, it must be exactly that
}

// foldedInputs are the arguments that are also compiled as constants.
func foldedInputs(f mathfn.Function, t format) []input {
	between := func(r mathfn.Range, share float64) float64 { return t.round(r.Low + share*(r.High-r.Low)) }
	return []input{
		{x: between(f.X, 0.37), y: between(f.Y, 0.81)},
		{x: between(f.X, 0.93), y: 5},
		{x: t.round(math.Ldexp(-1.3, t.minExp()-2)), y: 3},
		{x: t.round(math.Ldexp(1.7, t.maxExp-1)), y: t.round(0.7)},
	}
}

// specialInputs crosses the zeros, infinities, NaN and domain edges with each other.
func specialInputs(f mathfn.Function, t format) []input {
	values := []float64{math.NaN()}
	for _, v := range []float64{
		0, t.ulp(0), math.Ldexp(1, t.minExp()), 0.5, 1 - t.ulp(0.5), 1, 1 + t.ulp(1), 1.5, 2, 2.5, 3, 4, 5, 7, 10, 101,
		math.Ldexp(1, t.precision) - 1, math.Ldexp(1, t.precision), t.max(), math.Inf(1),
	} {
		values = append(values, v, -v)
	}
	exact := func(v float64) bool { return v == 0 || math.Abs(v) == 1 || math.IsInf(v, 0) }
	var inputs []input
	for _, x := range values {
		if !f.Binary() {
			inputs = append(inputs, input{x: x, special: exact(x) && (math.Abs(x) != 1 || strings.HasPrefix(f.Name, "log") || f.Name == "acos")})
			continue
		}
		for _, y := range values {
			inputs = append(inputs, input{x, y, exact(x) || exact(y) && math.Abs(y) != 1})
		}
	}
	return inputs
}

// sampler draws the arguments of one function.
type sampler struct {
	*rand.Rand
	mathfn.Function
	format
}

// inputs gives the folded inputs, then the special ones shuffled among n drawn
// ones, so that gangs mix lanes on the common and the rare paths.
func inputs(f mathfn.Function, t format, n int, seed uint64) []input {
	s := sampler{rand.New(rand.NewPCG(seed, uint64(t.precision))), f, t}
	mixed := specialInputs(f, t)
	for range n {
		mixed = append(mixed, s.draw())
	}
	s.Shuffle(len(mixed), func(i, j int) { mixed[i], mixed[j] = mixed[j], mixed[i] })
	all := append(foldedInputs(f, t), mixed...)
	for range n / 4 { // and gangs that stay on the common path
		all = append(all, input{x: s.within(f.X), y: s.within(f.Y)})
	}
	for i := range all {
		in := &all[i]
		if f.Name == "ldexp" { // its second argument is an int
			in.y = math.Trunc(math.Max(-1<<15, math.Min(in.y, 1<<15)))
			if math.IsNaN(in.y) {
				in.y = 0
			}
		}
		in.x, in.y = t.round(in.x), t.round(in.y)
	}
	return all
}

func (s sampler) draw() input {
	if s.Binary() && s.IntN(2) == 0 {
		return s.hardPair()
	}
	return input{x: s.value(s.X), y: s.value(s.Y)}
}

func (s sampler) within(r mathfn.Range) float64 { return r.Low + s.Float64()*(r.High-r.Low) }
func (s sampler) sign() float64                 { return float64(2*s.IntN(2) - 1) }

// scaled gives a positive number whose exponent is anywhere from low to high.
func (s sampler) scaled(low, high int) float64 {
	return math.Ldexp(1+s.Float64(), low+s.IntN(high-low+1))
}

func (s sampler) anyPositive() float64 { return s.scaled(s.tiniestExp(), s.maxExp) }

// near gives a number from a fraction of an ULP to a few per cent away from x.
func (s sampler) near(x float64) float64 { return x * (1 + s.sign()*s.scaled(-s.precision-2, -5)) }

func (s sampler) value(typical mathfn.Range) float64 {
	switch s.IntN(6) {
	case 0:
		return s.within(typical)
	case 1:
		return s.sign() * s.anyPositive()
	case 2:
		return s.sign() * s.scaled(-12, 10)
	case 3:
		return s.sign() * s.scaled(-2, 1)
	case 4:
		return s.sign() * s.near(s.edge())
	}
	// Next to a zero or a pole of the trigonometric functions, or midway between two.
	return s.sign() * math.Round(s.scaled(0, s.precision-s.IntN(s.precision))) * (math.Pi / 4)
}

// edge gives an argument at which some algorithm changes course, or overflows.
func (s sampler) edge() float64 {
	edges := []float64{
		0.5, 1, math.Sqrt2, math.Sqrt2 / 2, math.Sqrt2 - 1, math.Sqrt2 + 1, 1 - math.Sqrt2/2, math.Ln2 * float64(1+s.IntN(8)) / 4,
		math.Ln2 * float64(s.maxExp+s.IntN(3)), math.Ln2 * float64(s.minExp()), math.Ln2 * float64(s.tiniestExp()-1),
		math.Sqrt(-math.Ln2 * float64(s.minExp())), math.Ldexp(1, s.minExp()), s.max(),
		math.Ldexp(1, s.IntN(45)), math.Ldexp(6381956970095103, 797), // the double nearest a multiple of pi/2
	}
	return edges[s.IntN(len(edges))]
}

// hardPair draws arguments whose difficulty lies in how they relate.
func (s sampler) hardPair() input {
	x := s.anyPositive()
	switch s.Name {
	case "pow":
		return s.hardPower()
	case "fmod": // a quotient that is nearly whole
		x = s.round(x)
		return input{x: s.sign() * x * math.Round(s.scaled(0, s.precision+2)), y: s.sign() * x}
	case "ldexp": // a result near either end of the range
		ends := []int{s.tiniestExp(), s.minExp(), s.maxExp}
		return input{x: s.sign() * x, y: float64(ends[s.IntN(3)] - math.Ilogb(x) + s.IntN(9) - 4)}
	}
	return input{x: s.sign() * x, y: s.sign() * x * s.scaled(-3, 2)}
}

// hardPower draws the bases whose logarithms are least accurate, with exponents
// that magnify the error most.
func (s sampler) hardPower() input {
	bases := []float64{s.near(1), s.near(math.Sqrt2), s.near(math.Sqrt2 / 2), s.scaled(-1, 0), s.anyPositive()}
	x := s.round(bases[s.IntN(len(bases))])
	y := s.within(mathfn.Range{Low: float64(s.tiniestExp() - 2), High: float64(s.maxExp + 2)}) / math.Log2(x)
	switch s.IntN(5) {
	case 0:
		return input{x: -x, y: math.Round(y)}
	case 1:
		return input{x: s.sign() * x, y: float64(s.IntN(15)-3) / 2}
	case 2:
		return input{x: x, y: s.sign() * s.near(64)}
	}
	return input{x: x, y: y}
}
