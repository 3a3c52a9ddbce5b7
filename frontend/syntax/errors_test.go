package syntax

import (
	"strings"
	"testing"

	"github.com/alecthomas/participle/v2"

	"spmdc/frontend/source"
)

func checkFaults(t *testing.T, faults []example, wrap func(string) string) {
	t.Helper()
	for _, e := range faults {
		_, diags := parse(wrap(e.text))
		if reports := source.Collect(source.Policy{}, diags); len(reports) != 1 || !strings.Contains(reports.String(), e.want) {
			t.Errorf("%s\ngot\n%swant only %s", e.text, reports, e.want)
		}
	}
}

// These start on line 2.
var statementFaults = []example{
	{"a = 1\nb = 2;", "2:6: error: expected ';' after '1'"},
	{"int a = 1 2;", "2:11: error: expected ';', found '2'"},
	{"a = ;", "2:5: error: expected an expression, found ';'"},
	{"a = g(1,\n2;", "2:6: note: to match this '('"},
	{"a = g(h(1),\n2;", "2:6: note: to match this '('"},
	{"a = b[1;", "2:8: error: expected ']', found ';'"},
	{"a = b ? 1;", "expected ':', found ';'"},
	{"a = b.;", "expected a name, found ';'"},
	{"a = float(b);", "note: a conversion is written '(float)x'"},
	{"a = {1, 2};", "note: values in braces can only initialise a variable"},
	{"a = (int *p)b;", "only a type belongs here, but this also names 'p'"},
	{"if a > 0 { b; } else { c; }", "2:4: error: expected '(', found 'a'"},
	{"if () a;", "2:5: error: expected an expression, found ')'"},
	{"if (a); b; else c;", "this 'else' has no 'if' before it"},
	{"for (int i = 0, i < 1; i++) { a; }", "expected ';', found '<'"},
	{"for (int i = 0; i < ; i++) { a; }", "expected an expression, found ';'"},
	{"do a; until (b);", "expected 'while', found 'until'"},
	{"foreach (int i = 0 ... n) a;", "note: the loop declares its own variable, with no type before it"},
	{"foreach (i = 0; i < n; i++) a;", "note: a dimension of foreach is written 'i = 0 ... n'"},
	{"foreach (i = 0 .. n) a;", "note: a dimension of foreach is written 'i = 0 ... n'"},
	{"foreach (i in 0 ... n) a;", "note: a dimension of foreach is written 'i = 0 ... n'"},
	{"unifrom int i = 0;", "note: did you mean 'uniform'?"},
	{"#define C(a, b) a##b\na = C(1e, +);", "'1e+' is not a number: its exponent has no digits"},
	{"foreach (i = 0..n) a;", "'0..n' is not a number"},
	{"foreach_unique (v : a) b;", "expected 'in', found ':'"},
	{"switch (a) { case 1 break; }", "expected ':', found 'break'"},
	{"return", "2:7: error: expected ';' after 'return'"},
	{"goto 1;", "expected a name, found '1'"},
	{"launch[1][2][3][4] g();", "launch takes up to three counts"},
	{"launch[4] g;", "launch needs a call of a task"},
	{"print(a);", "expected a string, found 'a'"},
	{`a = 1 "b";`, "expected ';', found a string"},
	{"invoke_sycl(g);", "invoke_sycl is for GPU targets"},
	{"#pragma unroll\na;", "2:9: error: '#pragma unroll' must come just before a loop"},
	{"#pragma unroll\n#pragma nounroll\nfor (;;);", "a loop can have only one unroll pragma"},
	{"#pragma nounroll 2\nfor (;;);", "expected the end of the pragma, found '2'"},
	{"#pragma unroll (\nfor (;;);", "found the end of the pragma"},
	{"a =\n#pragma unroll\nb;", "found '#pragma unroll'"},
	{"void g() { a; }", "a function cannot be defined inside another"},
	{"template <typename T> void g();", "a template cannot be declared inside a function"},
	{"float in = 1; a = in + in;", "2:7: error: 'in' is a reserved word"},
	{"int new = 1;", "note: 'new' is a reserved word"},
	{"int task = 1;", "note: 'task' is a reserved word"},
	{"unsigned char c;", "ISPC has no type 'char'; use int8 or uint8"},
	{"a = (short)b;", "ISPC has no type 'short'"},
	{"long long c;", "ISPC has no type 'long'"},
	{"uint8_t *p = a;", "ISPC has no type 'uint8_t'; use uint8"},
	{"volatile int c;", "ISPC has no 'volatile'"},
	{"int c[] = {.x = 1};", "ISPC has no designated initialisers"},
	{"const uniform c = 1;", "warning: 'c' is declared without a type, so it is an int"},

	{"a = 1.0L;", "'1.0L' is not a number; a floating-point number may end in f, d or f16"},
	{"a = 1_0.5;", "'1_0.5' is not a number"},
	{"a = 1lL;", "'1lL' is not a number; an integer may end in k, M or G, and then u, l or ll"},
	{"a = 0x;", "'0x' is not a number"},
	{"a = 09;", "a leading 0 makes 09 an octal number"},
	{"a = 18446744073709551616;", "does not fit in 64 bits"},
	{"a = 17179869184G;", "does not fit in 64 bits"},
	{"a = 'b';", "ISPC has no character constants"},
	{`print("a);`, "2:7: error: this string has no closing quote"},
	{`print("\q");`, `unknown escape, '\q'`},
	{`print("\x100");`, "does not fit in a byte"},
	{"a = $;", "unexpected character '$'"},
	{"a = 1 − 2;", "unexpected character U+2212 '−'"},
	{"a\xe9 = 1;", "unexpected byte 0xE9"},
}

func TestStatementFaults(t *testing.T) { checkFaults(t, statementFaults, inFunction) }

var declarationFaults = []example{
	{"int", "expected a name after 'int'"},
	{"42;", "expected a declaration, found '42'"},
	{"main() {}", "expected a type, found 'main'"},
	{"return 0;", "'return' is only allowed inside a function"},
	{"int a; }", "this '}' has no '{' to close"},
	{"struct S { int a; }\nvoid f() {}", "1:20: error: expected ';' after '}'"},
	{"struct S { int a; }\nstatic inline void f() {}", "1:20: error: expected ';' after '}'"},
	{"struct S { int a }; ", "expected ';', found '}'"},
	{"struct S { int a : 3; };", "ISPC has no bit-fields"},
	{"struct S { int f() {} };", "a struct cannot have member functions"},
	{"struct *p;", "expected a name or '{' after 'struct'"},
	{"union U { int a; };", "ISPC has no 'union'"},
	{"enum E { A B };", "expected '}', found 'B'"},
	{"soa S a;", "expected '<', found 'S'"},
	{"float<3 a;", "expected '>', found 'a'"},
	{"void f(int a,) {}", "expected a type, found ')'"},
	{"void f(int a {}", "expected ')', found '{'"},
	{"void f(int a, ...);", "cannot take a variable number of arguments"},
	{"void f(float print[]);", "note: 'print' is a reserved word"},
	{"void f(float * __restrict__ p);", "ISPC has no '__restrict__'"},
	{"int operator[](int a);", "operator[] cannot be overloaded"},
	{`static "C" int a;`, "expected a type, found a string"},
	{`extern "SYCL" void f();`, `extern "SYCL" is for GPU targets`},
	{`extern "C++" void f();`, `unknown linkage "C++"`},
	{`extern "C" { void f();`, `expected '}' to close extern "C"`},
	{"__attribute__(noescape) int a;", "expected '(', found 'noescape'"},
	{"template <typename T> struct S { T a; };", "only a function can be a template"},
	{"template <class T> void f();", "write 'typename'"},
	{"template <int N = 1> void f();", "a template parameter cannot have a default"},
	{"template void f<int>() {}", "an explicit instantiation has no body"},
	{"void f() {\n  if (a) {\n    b;\n  c;\n}\nvoid g() {}", "2:10: note: this '{' may be the one left open"},
	{"void f() {\n  if (a)\n    b;\n  }\n  c;\n}\nvoid g() {}", "5:3: error: this code is outside any function"},
	{"void f() {\n  if (a)\n    b;\n  }\n  int c = a;\n  c++;\n}", "4:3: note: the function ends here"},
	{"void f() {\n}\n}", "3:1: error: this '}' has no '{' to close"},
}

func TestDeclarationFaults(t *testing.T) {
	checkFaults(t, declarationFaults, func(s string) string { return s })
}

// The outline of each file shows what the checker still gets: "!" marks a
// broken function, and parentheses hold the names of a BadDecl.
var recoveries = []example{
	{"void f() { a = ; b = ; } void g() {}", "2 errors: f! g"},
	{"void f(int a b) { c; }\nvoid g() {}", "1 errors: (f) g"},
	{"int a = 1, b[2]\nvoid g() {}", "1 errors: (a b) g"},
	{"struct S { int a; }\nvoid g() { S * p; }", "1 errors: (S) g"},
	{"typedef struct { int a b; } S;\nvoid g() { a = (S)-1; }", "1 errors: (S) g"},
	{"void f(int a {\n  b;\n}\nvoid g() {}", "1 errors: (f) g"},
	{"typedef float<3> V\nvoid g() { a = (V)-1; }", "1 errors: (V) g"},
	{"struct S\n  float x;\n  float y;\n};\nvoid g() {}", "1 errors: (S x y) g"},
	{"void f(int a)\n  int b = a;\n  b++;\n}\nvoid g() {}", "1 errors: (f b) g"},
	{"enum E { A, B C };\nvoid g() {}", "1 errors: (E A B) g"},
	{"template <typename T> T f(T a b) {}\nvoid g() { f<1 + 1>(); }", "1 errors: (f) g"},
	{"void f() {\n  if (a) {\n}\nvoid g() {\n}\nT h() {}", "1 errors: f! g h"},
	{"void f() {\n  a;\n\nstatic void g() {\n}", "1 errors: f! g"},
	{"void f() {\n  }\n  a;\n}\nvoid g() {}", "1 errors: f! g"},
}

func TestRecovery(t *testing.T) {
	for _, e := range recoveries {
		file, diags := parse(e.text)
		outline := show(diags.ErrorCount()) + " errors:"
		for _, d := range file.Decls {
			switch d := d.(type) {
			case *FuncDef:
				if outline += " " + d.Declarator.Name.Name; d.Broken {
					outline += "!"
				}
			case *BadDecl:
				outline += " (" + strings.Trim(show(d.Names), "[]") + ")"
			}
		}
		if outline != e.want {
			t.Errorf("%s\ngot %s, want %s\n%s", e.text, outline, e.want, source.Collect(source.Policy{}, diags))
		}
	}
}

func TestLongListIsRefusedInOurWords(t *testing.T) {
	defer func(limit int) { participle.MaxIterations = limit }(participle.MaxIterations)
	participle.MaxIterations = 3 // the real limit takes seconds to reach
	checkFaults(t, []example{{"enum { A, B, C, D, E };", "this list has more than 3 items"}}, func(s string) string { return s })
}

func TestLimits(t *testing.T) {
	const nested = "nested more than 256 levels"
	for _, test := range []struct {
		before, open, middle, close, after string
		limit                              int
		want                               string
	}{
		{"", "{", "", "}", "", MaxNesting, nested},
		{"", "if (a)", ";", "", "", MaxNesting, nested},
		{"", "(", "a", ")", ";", MaxNesting, nested},
		{"", "g(", "a", ")", ";", MaxNesting, nested},
		{"", "!", "a", "", ";", MaxNesting, nested},
		{"", "a = ", "a", "", ";", MaxNesting, nested},
		{"int a = ", "{", "1", "}", ";", MaxNesting, nested},
		{"int ", "(", "a", ")", ";", MaxNesting, nested},
		{"", "struct {", "int a;", "} a;", "", MaxNesting, nested},
		{"int a", "[1]", "", "", ";", MaxNesting, "more than 256 pointers, arrays and functions"},
		{"", "if (a); else ", ";", "", "", MaxElseIfs, "more than 2000 'else if's"},
		{"", "a ? 1 : ", "0", "", ";", MaxElseIfs, "more than 2000 conditions"},
		{"", "a + ", "a", "", ";", MaxOperators, "more than 20000 operators"},
		{"foreach (", "i = 0...1, ", "j = 0...1", "", ");", MaxDimensions, "more than 32 dimensions"},
		{"a", ".b", "", "", ";", MaxOperators, "more than 20000 operators"},
	} {
		nest := func(n int) string {
			return test.before + strings.Repeat(test.open, n) + test.middle + strings.Repeat(test.close, n) + test.after
		}
		if _, diags := parse(inFunction(nest(test.limit - 3))); diags.HasErrors() {
			t.Errorf("%s: within the limit, got %s", nest(2), diags.List()[0].Message)
		}
		_, diags := parse(inFunction(nest(10 * test.limit)))
		if diags.ErrorCount() != 1 || !strings.Contains(diags.List()[0].Message, test.want) {
			t.Errorf("%s: past the limit, got\n%s", nest(2), source.Collect(source.Policy{}, diags))
		}
	}
}
