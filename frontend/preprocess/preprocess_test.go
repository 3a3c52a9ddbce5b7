package preprocess

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"spmdc/frontend/source"
)

// headers are the files that the tests' sources may include.
var headers = map[string]string{
	"once.isph":     "#pragma once\nonce",
	"guarded.isph":  "// A guard.\n#ifndef G\n#define G\nguarded\n#endif\n",
	"else.isph":     "#ifndef E\n#define E\nfirst\n#else\nagain\n#endif\n",
	"tail.isph":     "#ifndef T\n#define T\n#endif\ntail",
	"self.isph":     `#include "self.isph"`,
	"open.isph":     "#if 1",
	"sub/a.isph":    `#include "b.isph"`,
	"sub/b.isph":    "__FILE__",
	"b.isph":        "beside",
	"inc/b.isph":    "searched",
	"inc/it's.isph": "quote",
}

func testConfig() Config {
	return Config{
		Defines:     []string{"FLAG", "WIDTH=8", "TWICE(x)=x x"},
		IncludeDirs: []string{"inc"},
		Now:         time.Date(2025, 2, 3, 13, 14, 33, 0, time.UTC),
		Embedded:    func(name string) ([]byte, bool) { return []byte("embedded"), name == "e.isph" },
		ReadFile: func(path string) ([]byte, error) {
			if text, ok := headers[filepath.ToSlash(path)]; ok {
				return []byte(text), nil
			}
			if path == "locked.isph" {
				return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrPermission}
			}
			return nil, fs.ErrNotExist
		},
	}
}

func run(text string) (*Unit, source.Reports) {
	diags := source.NewDiagnostics(source.NewSet())
	return Run("a.ispc", []byte(text), testConfig(), diags), source.Collect(source.Policy{}, diags)
}

func texts(u *Unit) string {
	var list []string
	for _, t := range u.Tokens {
		list = append(list, t.Text)
	}
	return strings.TrimSpace(strings.Join(list, " "))
}

var expansions = []struct{ text, want string }{
	{"a+++b<<=c->d...e", "a ++ + b <<= c -> d ... e"},
	{"#define N 4\n0...N 1.5...N 1.d-3 2e+3d-1 0x1e+N 0x1p-2f16 2.0d-N", "0 ... 4 1.5 ... 4 1.d-3 2e+3d - 1 0x1e + 4 0x1p-2f16 2.0d - 4"},
	{"@llvm.fabs.f32(x)", "@llvm.fabs.f32 ( x )"},
	{"a/* x\n*/b // c \\\n d\ne \"/*\"", `a b e "/*"`},
	{"fo\\\no \\ \r\nbar", "foo bar"},
	{"#define A 1 /*\n*/ 2\nA", "1 2"},
	{"FLAG WIDTH TWICE(y) ISPC", "1 8 y y 1"},
	{"#\n # define A 1\n#undef A\nA", "A"},
	{"#define PI 3\n#define A 1\n#define A  1\nPI", "3"},
	{"assert(a > \"b\");", `__assert ( "a > \"b\"" , a > "b" ) ;`},

	// Rescanning.
	{"#define A B A\n#define B A\nA", "A A"},
	{"#define F(x) x+F(x)\nF(F(1))", "1 + F ( 1 ) + F ( 1 + F ( 1 ) )"},
	{"#define F(x) [x]\n#define G F\nG(1) G G\n(2) F", "[ 1 ] F [ 2 ] F"},
	{"#define F(a) a*G\n#define G(a) F(a)\nF(2)(9)", "2 * 9 * G"},
	{"#define ID(x) x\n#define A ID(A\nA)", "A"},
	{"#define F() 1\n#define G(x) <x>\nF() G() G((a,b))", "1 < > < ( a , b ) >"},
	{"#define F (x)\nF", "( x )"},
	{"TWICE(\n#ifdef FLAG\na\n#else\nb\n#endif\n)", "a a"},

	// # and ##.
	{"#define S(x) #x\n#define X(x) S(x)\nS( a  +\n'\\n' ) S() S(WIDTH) X(-WIDTH)", `"a + '\\n'" "" "WIDTH" "-8"`},
	{"#define C(a,b) a##b\nC(WID,TH) C(WIDTH,1) C(,x) C(x,) C(,) C(<,<=) C(a b,c d) C(1.5,f16)", "8 WIDTH1 x x <<= a bc d 1.5f16"},
	{"#define C(a,b,c) a##b##c\nC(1,,3) C(,,3) C(1e,-,3)", "13 3 1e-3"},

	// Variadic macros.
	{"#define P(f, ...) p(f __VA_OPT__(,) __VA_ARGS__)\n#define E\nP(a) P(a,) P(a,E) P(a,b,c)", "p ( a ) p ( a ) p ( a ) p ( a , b , c )"},
	{"#define C(a,b,c) a##b\n#define D(a,b) C(a,b,)\nC(0e,+,) D(C(1.d,-,),3)", "0e+ 1.d-3"},
	{"#define P(f, rest...) p(f, ##rest)\nP(a) P(a,WIDTH)", "p ( a ) p ( a , 8 )"},
	{"#define P(x, ...) a##__VA_OPT__(x##x y)##b #__VA_OPT__(x  z)\nP(1) P(1,2) P(,2)", `ab "" a11 yb "1 z" a yb "z"`},

	// Conditionals.
	{"#if 0\n#if bad(\n#else\n#endif\ndon't\n#error\n#elif WIDTH == 8\na\n#elif 1/0\nb\n#else\nc\n#endif", "a"},
	{"#ifndef FLAG\na\n#elifdef X\nb\n#elifndef X\nc\n#endif", "c"},
	{"#define D defined(FLAG)\n#if D && !defined X && defined __has_include\na\n#endif", "a"},

	// Headers.
	{"#include \"b.isph\"\n#include <b.isph>\n#include <e.isph>\n#include <it's.isph>", "beside searched embedded quote"},
	{"#define H <b.isph>\n#include H\n#define Q \"sub/a.isph\"\n#include Q", `searched "sub/b.isph"`},
	{"#include \"once.isph\"\n#include \"once.isph\"", "once"},
	{"#include \"guarded.isph\"\n#include \"guarded.isph\"\n#undef G\n#include \"guarded.isph\"", "guarded guarded"},
	{"#include \"else.isph\"\n#include \"else.isph\"\n#include \"tail.isph\"\n#include \"tail.isph\"", "first again tail tail"},
	{"#define H \"b.isph\"\n#if __has_include(H) && __has_include(<e.isph>) && !__has_include(\"no\")\na\n#endif", "a"},

	// Built-in macros and pragmas.
	{"#define L __LINE__\n\nL __FILE__ __DATE__ __TIME__ __COUNTER__ __COUNTER__", `3 "a.ispc" "Feb  3 2025" "13:14:33" 0 1`},
	{"#line 10\n__LINE__\n# 20 \"c:\\\\b\" 1\n\n__LINE__ __FILE__", `10 21 "c:\\b"`},
	{"#pragma unroll (WIDTH)\nfor", "unroll ( 8 )  for"},
	{"#define U _Pragma(\"nounroll\") for\nTWICE(U)", "nounroll  for nounroll  for"},
	{"#pragma push_macro(\"WIDTH\")\n#undef WIDTH\nWIDTH\n#pragma pop_macro(\"WIDTH\")\nWIDTH", "WIDTH 8"},
	{"#pragma ignore warning\n#pragma\nx", "x"},
}

func TestExpansion(t *testing.T) {
	for _, test := range expansions {
		if u, reports := run(test.text); texts(u) != test.want || len(reports) > 0 {
			t.Errorf("%s\n got %s\nwant %s\n%s", test.text, texts(u), test.want, reports)
		}
	}
}

func TestConditions(t *testing.T) {
	for _, condition := range []string{
		"1 + 2 * 3 == 7", "7 / 2 == 3 && -7 % 4 == -3", "(1 << 40) >> 38 == 4", "-8 >> 1u == -4", "-1 < 0 && -1 > 0u",
		"(6 & 3 | 8 ^ 1) == 11", "~0 == -1 && !0 && +1", "1 != 2 && 1 <= 1 && 2 >= 1 && !(1 >= 2) && 3 - 1 == 2",
		"1 || 1/0", "!(0 && 1/0)", "0 ? 1/0 : 1", "(1 ? -1 : 0u) > 0", "010 == 8 && 0x10L == 16 && 0b11 == 3",
		`'a' == 97 && '\n' == 10 && '\0' == 0`, "UNDEFINED == 0", "UINT64_MAX > INT64_MAX && INT64_MIN < 0", "INT64_MIN / -1",
	} {
		if u, reports := run("#if " + condition + "\nyes\n#endif"); texts(u) != "yes" || len(reports) > 0 {
			t.Errorf("%s does not hold\n%s", condition, reports)
		}
	}
}

var faults = []struct{ text, want string }{
	{"/* a\nb", "1:1: error: this comment has no closing '*/'"},
	{"a\x00b", "1:2: error: this is not a text file"},
	{"#defin X", "1:2: error: unknown directive '#defin'"},
	{"#error  don't   go", "1:2: error: #error don't   go"},
	{"#warning a  b", "1:2: warning: #warning a b"},
	{"#line", "1:2: error: #line needs a line number"},
	{"#line x", "1:7: error: #line needs a line number"},
	{"#pragma omp for", "1:2: warning: unknown pragma 'omp' is ignored"},
	{"#pragma ignore all", "1:9: warning: expected 'warning', 'warning(all)' or 'warning(perf)'"},
	{"#pragma pop_macro(X)", `1:9: error: expected ("NAME") after '#pragma pop_macro'`},
	{"_Pragma(once)", "1:1: error: _Pragma needs one string in parentheses"},

	{"#define", "1:2: error: #define needs a macro's name"},
	{"#ifdef 3\n#endif", "1:8: error: '3' cannot be a macro's name"},
	{"#undef A B", "1:10: warning: extra text after #undef is ignored"},
	{"#define A 1\n#define A 2", "2:9: warning: macro 'A' is redefined"},
	{"#define F(a", "1:10: error: the parameters of macro 'F' have no closing ')'"},
	{"#define F(a,)", "1:13: error: expected a parameter's name, found ')'"},
	{"#define F(a,a)", "1:13: error: macro 'F' has two parameters called 'a'"},
	{"#define F(...,a)", "1:14: error: expected ')' to end the macro's parameters, found ','"},
	{"#define F a ##", "1:13: error: '##' needs a token on each side"},
	{"#define F(a) #b", "1:14: error: '#' must be followed by a parameter"},
	{"#define F(...) __VA_OPT__", "1:16: error: __VA_OPT__ needs text in parentheses"},
	{"#define F(a) a##+\nF(x)", "2:1: error: pasting 'x' and '+' does not give one token"},
	{"TWICE(a", "1:1: error: the arguments of macro 'TWICE' have no closing ')'"},
	{"TWICE(a,b)", "1:1: error: macro 'TWICE' takes 1 argument, but is given 2"},
	{"#define F(a,b,...)\nF(1)", "2:1: error: macro 'F' takes at least 2 arguments, but is given 1"},

	{"#if 1\n#if 0\n#endif", "1:2: error: this #if has no #endif"},
	{"#include \"open.isph\"\n#endif", "open.isph:1:2: error: this #if has no #endif"},
	{"#else", "1:2: error: #else without #if"},
	{"#if 1\n#else\n#elif 1\n#endif", "3:2: error: #elif after #else"},
	{"#if", "1:4: error: expected a value at the end of the #if condition"},
	{"#if (1", "1:7: error: expected ')' at the end of the #if condition"},
	{"#if A = 1", "1:7: error: expected an operator in the #if condition, found '='"},
	{"#if 1 % 0", "1:7: error: division by zero in the #if condition"},
	{"#if 1.5", "1:5: error: #if works on C's 64-bit integers, and 1.5 is not one"},
	{"#if sizeof(int)", "1:5: error: 'sizeof' is not a macro that takes arguments"},
	{"#if true\n#endif", "1:5: warning: 'true' is not a macro, so it counts as 0"},
	{"#if defined(", "1:5: error: 'defined' needs a macro's name"},
	{"#if __has_include(x)", "1:5: error: __has_include needs"},

	{"#include b", `1:2: error: #include needs a "file" or a <file>`},
	{`#include "no.isph"`, "note: looked in '.', 'inc'; add a folder with -I"},
	{`#include "/no.isph"`, `1:10: error: cannot find the header "/no.isph"`},
	{"#include <math.h>", "note: ISPC has no C library"},
	{`#include "locked.isph"`, "1:10: error: cannot read the header 'locked.isph': permission denied"},
}

func TestFaults(t *testing.T) {
	for _, test := range faults {
		if _, reports := run(test.text); len(reports) != 1 || !strings.Contains(reports.String(), test.want) {
			t.Errorf("%s\ngot\n%swant only %s", test.text, reports, test.want)
		}
	}
}

// numbered returns format once for each i below n, with i and i+1 as its arguments.
func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i, i+1)
	}
	return b.String()
}

func TestLimits(t *testing.T) {
	repeat := strings.Repeat
	for _, test := range []struct{ text, want string }{
		{`#include "self.isph"`, "#include nested more than 200 deep"},
		{repeat("#include \"once.isph\"\n", MaxIncludes+1), "more than 50000 #include directives"},
		{numbered("#if __has_include(\"%d.%d\")\n#endif\n", 3*MaxIncludes), "looked for headers in more than"},
		{repeat(" ", MaxSourceBytes+1), "larger than 64 MiB"},
		{repeat(";", MaxTokens+2), "tokens after preprocessing"},
		{"#define A " + repeat(";", MaxTokens), "directives have more than"},
		{numbered("#define A%d A%d A%[2]d\n", 60) + "#define A60\nA0", "macro expansion handles more than 5000000 tokens"},
		{"#define C(x) x##x\n#define D(x) C(x)\n" + repeat("D(", 60) + "a" + repeat(")", 60), "macro expansion handles more"},
		{"#define A a/*" + repeat(" ", 1<<20) + "*/b\n" + repeat("A ", 3000), "more than 2 GiB of text"},
		{repeat("TWICE(", 300) + repeat(")", 300), "macro uses are nested more than 256 deep"},
		{"#if " + repeat("(", 300), "the #if condition is nested more than 256 deep"},
		{repeat("#error\n", 2000), "too many errors and warnings"},
	} {
		diags := source.NewDiagnostics(source.NewSet())
		u := Run("a.ispc", []byte(test.text), testConfig(), diags)
		last := diags.List()[len(diags.List())-1]
		if !u.Incomplete || !strings.Contains(last.Message, test.want) || diags.Set.Position(last.Pos).Line == 0 {
			t.Errorf("got %q at %v, want %q", last.Message, diags.Set.Position(last.Pos), test.want)
		}
	}
}

func TestFilesOnDisk(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "é $#' x")
	for name, text := range map[string]string{"real/deep/a.isph": `#include "../b.isph"`, "real/b.isph": "\xef\xbb\xbf#pragma once\r\nb // \xe9\r\n"} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("real/deep", filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	diags := source.NewDiagnostics(source.NewSet())
	main := dir + "/main.ispc"
	u := Run(main, []byte("#include \"link/a.isph\"\n#include \"real/b.isph\"\n#if __has_include(\"real\")\nfolder\n#endif"), Config{ReadFile: ReadFile}, diags)
	if want := []string{main, dir + "/link/a.isph", dir + "/link/../b.isph"}; texts(u) != "b" || !slices.Equal(u.Files, want) {
		t.Errorf("got %q from %q\n%s", texts(u), u.Files, source.Collect(source.Policy{}, diags))
	}
}

func TestPositions(t *testing.T) {
	diags := source.NewDiagnostics(source.NewSet())
	u := Run("a.ispc", []byte("#define F(x) \\\n  body x\na\\\nb F(\n arg) c"), Config{}, diags)
	var got []string
	for _, token := range u.Tokens[:4] {
		got = append(got, fmt.Sprintf("%v %q", diags.Set.Position(token.Pos), diags.Set.Text(token.Range)))
	}
	if want := []string{`a.ispc:3:1 "a\\\nb"`, `a.ispc:4:3 "F(\n arg)"`, `a.ispc:5:2 "arg"`, `a.ispc:5:7 "c"`}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestIgnoreWarningCoversTheNextLineOfCode(t *testing.T) {
	diags := source.NewDiagnostics(source.NewSet())
	u := Run("a.ispc", []byte("#define M a\n#pragma ignore warning(all)\n\n// no code\nM b\n#pragma ignore warning ( perf )\nc\nd"), Config{}, diags)
	for _, token := range u.Tokens[:4] {
		diags.PerfWarnf(token.Pos, "slow %s", token.Text)
		diags.Warnf(token.Pos, "odd %s", token.Text)
	}
	var got []string
	for _, r := range source.Collect(source.Policy{}, diags) {
		got = append(got, r.Message)
	}
	if want := []string{"odd c", "slow d", "odd d"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestDoc(t *testing.T) {
	u, _ := run("// Apart.\n\n/// One.\r\n//\n//   Two.\na // Trailing.\nb\n/**\n * Block.\n */\nTWICE(c)\n// Of the macro.\n#define X\nd")
	var got []string
	for i := range 5 {
		got = append(got, u.Doc(i))
	}
	if want := []string{"One.\n\n  Two.", "", "Block.", "", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func listing(t *testing.T, u *Unit, l Listing) string {
	var b strings.Builder
	if err := u.Print(&b, l); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestPrint(t *testing.T) {
	u, _ := run("#define NEG(x, ...) -x\n  a = -NEG(1);\n\n#pragma unroll WIDTH\nfor\n#include \"b.isph\"\n#pragma ignore warning\nb\n#undef FLAG\n")
	const text = "# 2 \"a.ispc\"\n  a = - -1;\n\n#pragma unroll 8\nfor\n# 1 \"b.isph\"\nbeside\n# 7 \"a.ispc\"\n#pragma ignore warning\nb\n"
	if got := listing(t, u, Text); got != text {
		t.Errorf("got\n%s", got)
	}
	if got := listing(t, u, TextAndMacros); !strings.Contains(got, "#define NEG(x,...) -x\n  a =") || !strings.HasSuffix(got, "b\n#undef FLAG\n") {
		t.Errorf("got\n%s", got)
	}
	if got := listing(t, u, Macros); !strings.Contains(got, "\n#define NEG(x,...) -x\n#define PI 3.1415926535\n") || strings.Contains(got, "FLAG") {
		t.Errorf("got\n%s", got)
	}
}

// FuzzPreprocess checks that any text gives tokens or located messages, and
// that a listing of ordinary tokens reads back as the same tokens.
func FuzzPreprocess(f *testing.F) {
	for _, test := range slices.Concat(expansions, faults) {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		u, reports := run(text)
		for _, r := range reports {
			if r.Position.Column == 0 && r.Severity != source.Note {
				t.Errorf("no place for %s", reports)
			}
		}
		_, printed := reports.String(), listing(t, u, Text)
		macros, _ := run("")
		unstable := func(t Token) bool {
			return t.Kind == Stray || t.is("#") || t.Text == "_Pragma" || macros.macros[t.Text] != nil || t.Kind == String && !isOneToken(t.Text)
		}
		if len(reports) > 0 || slices.ContainsFunc(u.Tokens, unstable) || strings.Contains(texts(u), "unroll") && strings.Contains(text, "#define") {
			return
		}
		if again, _ := run(printed); texts(again) != texts(u) {
			t.Errorf("%q was listed as %q, which reads as %q", texts(u), printed, texts(again))
		}
	})
}
