package frontend_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"spmdc/frontend"
	"spmdc/frontend/source"
	"spmdc/spmdcfg"
)

func mustCompile(t testing.TB, text string, opts frontend.Options) *spmdcfg.Module {
	t.Helper()
	module, reports := compile(t, "test.ispc", text, opts)
	if module == nil {
		t.Fatal(reports)
	}
	return module
}

// symbols lists what a module defines for other objects, and what it needs of them.
func symbols(m *spmdcfg.Module) (defined, needed []string) {
	for _, fn := range m.Funcs {
		if fn.Body == nil {
			needed = append(needed, fn.Name)
		} else if !fn.Internal {
			defined = append(defined, fn.Name)
		}
	}
	for _, g := range m.Globals {
		if g.Extern {
			needed = append(needed, g.Name)
		} else if !g.Internal {
			defined = append(defined, g.Name)
		}
	}
	slices.Sort(defined)
	slices.Sort(needed)
	return defined, needed
}

func TestFilesAgreeOnSymbols(t *testing.T) {
	const header = `
		typedef struct { float x; } Point;
		extern uniform int table[];
		float f(float); float f(const uniform Point &p); unmasked void f(soa<4> Point[], void (*)(int<2>));
		Point operator+(Point, Point);
		template <typename T, int N> T g(T);
		template <> float g<float, 1>(float);
		__attribute__((unmangled)) void plain();`
	defined, _ := symbols(mustCompile(t, header+`
		uniform int table[3];
		float f(const float x) { return x; }
		float f(const uniform Point &p) { return p.x; }
		unmasked void f(soa<4> Point * uniform, void (*)(int<2>)) {}
		Point operator+(Point a, Point) { return a; }
		template <typename T, int N> T g(T x) { return x; }
		template <> float g<float, 1>(float x) { return -x; }
		template int g<int, 2>(int);
		__attribute__((unmangled)) void plain() {}
		static void hidden() { g<int, 3>(0); }
		inline void inlined() {}`, frontend.Options{}))
	_, needed := symbols(mustCompile(t, header+`
		void user(uniform Point p) {
			f(f(p) + g<float, 1>(table[0]) + g<int, 2>((p + p).x));
			f(NULL, NULL);
			plain();
		}`, frontend.Options{}))
	if !slices.Equal(defined, needed) || len(defined) != 8 {
		t.Errorf("one file defines %q, and the other needs %q", defined, needed)
	}
}

func TestExportHasTwoSymbolsUnlessExternalOnly(t *testing.T) {
	for _, test := range []struct {
		text string
		opts frontend.Options
		want []string
	}{
		{"export void f(uniform int) {}", frontend.Options{}, []string{"f", "f___ui_avx2_i32x8"}},
		{"export void f(uniform int) {}", frontend.Options{Target: lookup(t, "neon-i32x4")}, []string{"f", "f___ui_neon_i32x4"}},
		{"export void f(uniform int) {}", frontend.Options{ExternalOnly: true}, []string{"f"}},
		{"__attribute__((external_only)) export void f() {}", frontend.Options{}, []string{"f"}},
	} {
		if got, _ := symbols(mustCompile(t, test.text, test.opts)); !slices.Equal(got, test.want) {
			t.Errorf("%s defines %q, want %q", test.text, got, test.want)
		}
	}
}

func TestOptionsChangeTheIR(t *testing.T) {
	const text = `float * f(int i, float x) { assert(x > 0); return new float[i + 1 + x * x]; }`
	for word, opts := range map[string]frontend.Options{
		"nowrap":   {WrapSignedInt: true},
		"contract": {NoFMA: true},
		"abort":    {NoAssertions: true},
	} {
		if !strings.Contains(spmdcfg.Print(mustCompile(t, text, frontend.Options{})), word) {
			t.Errorf("the IR lacks %q by default", word)
		}
		if strings.Contains(spmdcfg.Print(mustCompile(t, text, opts)), word) {
			t.Errorf("the IR has %q under %+v", word, opts)
		}
	}
}

func TestTheLibraryIgnoresTheUsersNames(t *testing.T) {
	mustCompile(t, `
		#define T !
		static void min(float, float) {}
		uniform int abs;
		float f(float x) { return clamp(x, 0, 1) + sin(x) + abs(x); }`, frontend.Options{Defines: []string{"V=!"}})
	if module, _ := compile(t, "test.ispc", "float f(float x) { return sin(x); }", frontend.Options{NoStdlib: true}); module != nil {
		t.Error("sin exists without the library")
	}
}

// TestProgramsBuildAlikeTwice also builds with debug information, and at the widest gang.
func TestProgramsBuildAlikeTwice(t *testing.T) {
	opts := frontend.Options{Target: lookup(t, "avx512skx-x64"), Debug: true, LLVMIntrinsics: true}
	for _, path := range glob(t, "../testdata/run/language/*.ispc") {
		first, reports := compile(t, path, read(t, path), opts)
		if len(reports) > 0 {
			t.Fatal(reports)
		}
		if second, _ := compile(t, path, read(t, path), opts); spmdcfg.Print(first) != spmdcfg.Print(second) {
			t.Errorf("%s gives different IR each time", path)
		}
	}
}

// repeat joins n copies of text, in which @ counts from 1 and $ is one behind.
func repeat(n int, text string) string {
	var b strings.Builder
	for i := 1; i <= n; i++ {
		b.WriteString(strings.ReplaceAll(strings.ReplaceAll(text, "@", fmt.Sprint(i)), "$", fmt.Sprint(i-1)))
	}
	return b.String()
}

func TestLimitsGiveALocatedError(t *testing.T) {
	for want, text := range map[string]string{
		"nest more than 256 deep":     "struct S0 { int a; };" + repeat(300, "struct S@ { S$ a; };"),
		"more than 65536 members":     "struct S0 { int a; };" + repeat(60, "struct S@ { S$ a, b; };"),
		"more than 4096 pointers":     "typedef int F0;" + repeat(60, "typedef F$ (*F@)(F$);"),
		"more than 256 deep":          "template <int N> void f() { f<N + 1>(); } void g() { f<0>(); }",
		"more than 20000 template":    "template <int N> void f() { f<2 * N>(); f<2 * N + 1>(); } void g() { f<1>(); }",
		"larger than the limit of 10": "uniform int a[1G][1G][1G];",
	} {
		_, reports := compile(t, "test.ispc", text, frontend.Options{})
		if len(reports) == 0 || !strings.Contains(reports[0].Message, want) || reports[0].Position.Line != 1 {
			t.Errorf("want an error with %q, got:\n%.500s", want, reports)
		}
	}
}

// largePrograms each grow with n in their own way.
var largePrograms = map[string]func(n int) string{
	"functions": func(n int) string {
		return "float f0(float x) { return x; }" + repeat(n, "float f@(float x) { return min(f$(x), 2) * x; }\n")
	},
	"statements": func(n int) string {
		return "float f(float x0) {" + repeat(n, "float x@ = x$ > 0 ? x$ - 1 : 2;\n") + "}"
	},
	"cases": func(n int) string {
		return "int f(int x) { switch (x) {" + repeat(n, "case @: return $;\n") + "} }"
	},
	"labels": func(n int) string {
		return "void f(uniform int x) { l0:" + repeat(n, "l@: if (x-- > 0) goto l$;\n") + "}"
	},
	"constants": func(n int) string {
		return "const int c0 = programIndex;" + repeat(n, "const int c@ = c$ ^ c$ + 1;\n")
	},
	"errors": func(n int) string { return repeat(n, "void f@() { missing$ = 1; }\n") },
}

// TestWorkGrowsLinearly counts the bytes allocated, which, unlike time, do not depend on the machine's load.
func TestWorkGrowsLinearly(t *testing.T) {
	allocated := func(text string) float64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		build(t, text)
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	for name, program := range largePrograms {
		if ratio := allocated(program(10000)) / allocated(program(1000)); ratio > 12 {
			t.Errorf("ten times the %s allocate %.1f times as much", name, ratio)
		}
	}
}

func BenchmarkLargePrograms(b *testing.B) {
	for name, program := range largePrograms {
		for _, lines := range []int{5000, 50000} {
			b.Run(fmt.Sprint(name, "/", lines), func(b *testing.B) {
				for text := program(lines); b.Loop(); {
					build(b, text)
				}
			})
		}
	}
}

// build runs the front end alone.
func build(t testing.TB, text string) {
	frontend.Compile("test.ispc", []byte(text), frontend.Options{Target: lookup(t, "avx2-i32x8")}, source.NewDiagnostics(source.NewSet()))
}
