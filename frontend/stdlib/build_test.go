package stdlib_test

import (
	"slices"
	"strings"
	"testing"

	"spmdc/frontend"
	"spmdc/frontend/source"
	"spmdc/frontend/stdlib"
	"spmdc/spmdcfg"
	"spmdc/targets"
)

func compile(t *testing.T, text string, spec targets.Spec, opts frontend.Options) (*spmdcfg.Module, string) {
	t.Helper()
	var err error
	if opts.Target, err = spec.Resolve(); err != nil {
		t.Fatal(err)
	}
	diags := source.NewDiagnostics(source.NewSet())
	module := frontend.Compile("program.ispc", []byte(text), opts, diags).Module
	return module, source.Collect(source.Policy{}, diags).String()
}

// machines has each instruction set, each gang size, and the processors and
// systems for which the library has code of its own.
func machines() []targets.Spec {
	specs := []targets.Spec{
		{Name: "neon", CPU: "cortex-a55", OS: "macos", Width: 64},
		{Name: "neon", CPU: "neoverse-v1", Width: 8},
		{Name: "avx2", OS: "windows", Width: 32},
	}
	for _, name := range targets.Names() {
		isa, _, _ := strings.Cut(name, "-")
		if spec := (targets.Spec{Name: isa}); !slices.Contains(specs, spec) {
			specs = append(specs, spec)
		}
	}
	return specs
}

func TestEveryFunctionBuilds(t *testing.T) {
	for _, spec := range machines() {
		t.Run(spec.Name+spec.CPU+spec.OS, func(t *testing.T) {
			t.Parallel()
			module, report := compile(t, "", spec, frontend.Options{WholeLibrary: true})
			if report != "" {
				t.Fatal(report)
			}
			if err := spmdcfg.Verify(module); err != nil {
				t.Error(err)
			}
			built := map[string]bool{"RNGState": true}
			for _, fn := range module.Funcs {
				built[fn.SourceName] = true
			}
			for _, name := range stdlib.Names() {
				if !built[name] && !strings.HasPrefix(name, "__") {
					t.Errorf("%s is provided but not defined", name)
				}
			}
		})
	}
}

func TestEveryShortVectorFunctionBuilds(t *testing.T) {
	const program = `
		#include <short_vec.isph>
		template <typename T> T<3> all_of_them(T<3> a) {
			a = abs(round(floor(ceil(trunc(clamp(a, min(a, a), max(a, a)))))));
			a = cbrt(rcp(rcp_fast(sqrt(rsqrt(rsqrt_fast(fmod(a, a)))))));
			a = sin(cos(tan(asin(acos(atan(sinh(cosh(tanh(atan2(a, a))))))))));
			a = exp(expm1(log(log1p(erf(erfc(pow(a, a)))))));
			a.x = isnan(a).x || isinf(a).y || isfinite(a).z;
			return a;
		}
		void use(uniform float<3> &f, varying double<3> &d) {
			f = select(true, f, all_of_them<uniform float>(f));
			d = all_of_them<varying double>(d);
		}`
	if _, report := compile(t, program, targets.Spec{Name: "avx2"}, frontend.Options{}); report != "" {
		t.Error(report)
	}
}

func TestAMXIsRefused(t *testing.T) {
	module, report := compile(t, "#include <amx.isph>\n", targets.Spec{Name: "avx512spr"}, frontend.Options{})
	if module != nil || !strings.Contains(report, "does not support Intel AMX") {
		t.Errorf("the report is %q", report)
	}
}
