// Package mathfn lists the functions of the maths library, with the error each
// may have and the arguments it usually gets, and writes kernels that apply them
// to arrays. cmd/accuracy and cmd/mathbench both work from it.
package mathfn

import (
	"fmt"
	"slices"
	"strings"
)

// Range is an interval of arguments.
type Range struct{ Low, High float64 }

// Function is one result of a library function.
type Function struct {
	Name  string
	Call  string  // an ISPC expression in $x and $y, if not just the name applied to them
	Bound float64 // the largest error allowed, in ULP
	X, Y  Range   // typical arguments; Y is empty for a unary function

	TimedOnly bool // its results are those of other rows
}

// Binary reports whether f has a second argument.
func (f Function) Binary() bool { return f.Y != Range{} }

// Estimated reports whether f rests on the processor's reciprocal estimates,
// which may flush subnormal arguments and results to zero.
func (f Function) Estimated() bool {
	return strings.HasPrefix(f.Name, "rcp") || strings.HasPrefix(f.Name, "rsqrt")
}

// Takes reports whether the language defines f for a type.
func (f Function) Takes(typ string) bool {
	return typ != "float16" || f.Name != "cbrt" && !strings.HasSuffix(f.Name, "_fast")
}

// Apply gives the ISPC expression for f of two others.
func (f Function) Apply(x, y string) string {
	call := f.Call
	switch {
	case call != "":
	case f.Binary():
		call = f.Name + "($x, $y)"
	default:
		call = f.Name + "($x)"
	}
	return strings.NewReplacer("$x", x, "$y", y).Replace(call)
}

// Select gives the functions with the given names, or all of them for none.
func Select(names []string) ([]Function, error) {
	all := functions()
	for _, name := range names {
		if !slices.ContainsFunc(all, func(f Function) bool { return f.Name == name }) {
			return nil, fmt.Errorf("there is no function %q", name)
		}
	}
	return slices.DeleteFunc(all, func(f Function) bool { return len(names) > 0 && !slices.Contains(names, f.Name) }), nil
}

func functions() []Function {
	angle, unit, wide, positive := Range{-10, 10}, Range{-1, 1}, Range{-100, 100}, Range{0.01, 100}
	return []Function{
		{Name: "sin", Bound: 3.5, X: angle},
		{Name: "cos", Bound: 3.5, X: angle},
		{Name: "sincos", Call: "sincos_sum($x)", Bound: 3.5, X: angle, TimedOnly: true},
		{Name: "tan", Bound: 3.5, X: angle},
		{Name: "asin", Bound: 3.5, X: unit},
		{Name: "acos", Bound: 3.5, X: unit},
		{Name: "atan", Bound: 3.5, X: angle},
		{Name: "atan2", Bound: 3.5, X: angle, Y: angle},
		{Name: "sinh", Bound: 3.5, X: Range{-5, 5}},
		{Name: "cosh", Bound: 3.5, X: Range{-5, 5}},
		{Name: "tanh", Bound: 3.5, X: Range{-5, 5}},
		{Name: "exp", Bound: 1.5, X: Range{-20, 20}},
		{Name: "expm1", Bound: 3.5, X: Range{-2, 2}},
		{Name: "log", Bound: 1.5, X: positive},
		{Name: "log1p", Bound: 3.5, X: Range{-0.9, 10}},
		{Name: "pow", Bound: 3.5, X: positive, Y: Range{-8, 8}},
		{Name: "cbrt", Bound: 3.5, X: wide},
		{Name: "erf", Bound: 3.5, X: Range{-4, 4}},
		{Name: "erfc", Bound: 3.5, X: Range{-3, 8}},
		{Name: "rcp", Bound: 4, X: positive},
		{Name: "rsqrt", Bound: 5, X: positive},
		{Name: "rcp_fast", Bound: 6144, X: positive},
		{Name: "rsqrt_fast", Bound: 6144, X: positive},
		{Name: "fmod", X: wide, Y: Range{0.5, 10}},
		{Name: "ldexp", Call: "ldexp($x, (int)$y)", X: wide, Y: Range{-20, 20}},
		{Name: "frexp", Call: "fraction_of($x)", X: wide},
		{Name: "frexp_exponent", Call: "exponent_of($x)", X: wide},
	}
}

// Prelude is the ISPC source that calls need before them.
const Prelude = `
#define PARTS(V, T) \
    static inline V T sincos_sum(V T x) { V T s, c; sincos(x, &s, &c); return s + c; } \
    static inline V T fraction_of(V T x) { V int e; return frexp(x, &e); } \
    static inline V T exponent_of(V T x) { V int e; frexp(x, &e); return e; }
PARTS(uniform, float16) PARTS(uniform, float) PARTS(uniform, double)
PARTS(varying, float16) PARTS(varying, float) PARTS(varying, double)
`

// The loops that a kernel can be.
const (
	Varying = "foreach (i = 0 ... n)"
	Uniform = "for (uniform int i = 0; i < n; i++)"
)

// Kernel gives the source of an exported function that applies f to n elements.
func (f Function) Kernel(symbol, typ, loop string) string {
	return fmt.Sprintf("export void %s(uniform %[2]s x[], uniform %[2]s y[], uniform %[2]s out[], uniform int n) {\n"+
		"    %s out[i] = %s;\n}\n", symbol, typ, loop, f.Apply("x[i]", "y[i]"))
}
