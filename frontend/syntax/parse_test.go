package syntax

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"spmdc/frontend/source"
)

type example struct{ text, want string }

// Short forms of what most trees hold.
var abbreviations = strings.NewReplacer("(Specifiers int32)", "int", "(Specifiers float)", "float", "(Specifiers void)", "void",
	"Specifiers", "S", "Declarator", "D", "Declaration", "Decl")

const prelude = "typedef int T; int a, b; template <typename U> U id(U x); "

func checkTrees(t *testing.T, examples []example, wrap func(string) string, pick func(*File) any) {
	t.Helper()
	for _, e := range examples {
		file, diags := parse(prelude + wrap(e.text))
		if diags.HasErrors() {
			t.Errorf("%s\n%s", e.text, source.Collect(source.Policy{}, diags))
		} else if got := abbreviations.Replace(show(pick(file))); got != e.want {
			t.Errorf("%s\n got %s\nwant %s", e.text, got, e.want)
		}
	}
}

func lastBody(f *File) []Stmt { return f.Decls[len(f.Decls)-1].(*FuncDef).Body.Stmts }

func returned(f *File) Expr { return lastBody(f)[0].(*ReturnStmt).X }

func inReturn(x string) string { return "int f() { return " + x + "; }" }

func inFunction(stmts string) string { return "void f() {\n" + stmts + "\n}" }

var expressionExamples = []example{
	{"a - b - 1 * 2 << 3", "(Binary << (Binary - (Binary - a b) (Binary * 1 2)) 3)"},
	{"a || b && 1 | 2 ^ 3 & 4 == 5 < 6", "(Binary || a (Binary && b (Binary | 1 (Binary ^ 2 (Binary & 3 (Binary == 4 (Binary < 5 6)))))))"},
	{"a = b += 1, 2", "(Binary , (Assign = a (Assign += b 1)) 2)"},
	{"a ? 1, 2 : b ? 3 : 4", "(Cond a (Binary , 1 2) (Cond b 3 4))"},
	{"-*a++", "(Unary - (Unary * (Postfix ++ a)))"},
	{"a[1].x->y(2, 3)()", "(Call (Call (Member (Member (Index a 1) x) Arrow y) [2 3]))"},
	{"*(T*)a", "(Unary * (Cast (TypeName (S T) [(Pointer)]) a))"},
	{"(T)-a + (b)-a", "(Binary - (Binary + (Cast (TypeName (S T)) (Unary - a)) (Paren b)) a)"},
	{"(uniform size_t)(float<3>)a", "(Cast (TypeName (S uniform size_t)) (Cast (TypeName (S float 3)) a))"},
	{"(void (*)(int))a", "(Cast (TypeName void [(Function [(Param int (D))]) (Pointer)]) a)"},
	{"(Unknown)a + (Unknown *)b", "(Binary + (Cast (TypeName (S Unknown)) a) (Cast (TypeName (S Unknown) [(Pointer)]) b))"},
	{"(programIndex * a)", "(Paren (Binary * programIndex a))"},
	{"sizeof(unsigned) * sizeof a", "(Binary * (Sizeof (TypeName (S unsigned int32))) (Sizeof a))"},
	{"id<float<3>>(a)", "(Call (Template id [(TypeName (S float 3))]) [a])"},
	{"id<-1, a + 1>(a)", "(Call (Template id [(Unary - 1) (Binary + a 1)]) [a])"},
	{`__ir<uniform T>("a" "\x62\143\n", true, NULL)`, "(Call (Template __ir [(TypeName (S uniform T))]) [(StringLit abc) (BoolLit Value) (NullLit)])"},
	{"library<3, T>(a) + library<a>(b)", "(Binary + (Call (Template library [3 (TypeName (S T))]) [a]) (Call (Template library [a]) [b]))"},
	{"g(programIndex < a, b > 1, a < b > (1))", "(Call g [(Binary < programIndex a) (Binary > b 1) (Binary > (Binary < a b) (Paren 1))])"},
	{"__is_signed(T) + __is_constant(a)", "(Binary + (Call __is_signed [(TypeName (S T))]) (Call __is_constant [a]))"},
	{"operator+(a, operator) + @llvm.f.g(a)", "(Binary + (Call operator+ [a operator]) (Call @llvm.f.g [a]))"},
	{"(uniform new varying T * uniform[a])", "(Paren (New uniform (TypeName (S varying T) [(Pointer uniform)]) a))"},
	{"new (T)(1, {2})", "(New (TypeName (S T)) (InitList [1 (InitList [2])]))"},
}

func TestExpressions(t *testing.T) {
	checkTrees(t, expressionExamples, inReturn, func(f *File) any { return returned(f) })
}

var statementExamples = []example{
	{"cif (a) if (b) ; else break;", "[(If Coherent a (If b (Empty) (Break)))]"},
	{"for (;;) continue; cfor (int i; a; b) {}", "[(For (Continue)) (For Coherent (Decl int [(D i)]) a b (Block))]"},
	{"cwhile (a) return; do sync; while (b);", "[(While Coherent a (Return)) (Do (Sync) b)]"},
	{"foreach_tiled (j = 0...a, i = 1 ... b);", "[(Foreach Tiled [(Dimension j 0 a) (Dimension i 1 b)] (Empty))]"},
	{"foreach_active (i); foreach_unique (v in a);", "[(ForeachActive i (Empty)) (ForeachUnique v a (Empty))]"},
	{"switch (a) { case 1: default: break; }", "[(Switch a (Block [(Case 1) (Case) (Break)]))]"},
	{"switch (a) case 1: break; switch (a);", "[(Switch a (Block [(Case 1) (Break)])) (Switch a (Block [(Empty)]))]"},
	{"if (a) again: goto again; T:", "[(If a (Block [(Label again) (Goto again)])) (Label T)]"},
	{"unmasked {} unmasked void g();", "[(Unmasked (Block)) (Decl (S unmasked void) [(D g [(Function)])])]"},
	{"launch g(); launch[1, 2] g(); launch[3][2][1] g();", "[(Launch (Call g)) (Launch [1 2] (Call g)) (Launch [1 2 3] (Call g))]"},
	{`delete[] a; print("%", a); assert(a > b);`, "[(Delete a) (Print (StringLit %) [a]) (Assert (StringLit a > b) (Binary > a b))]"},
	{"#pragma unroll(4)\nfor (;;);\n#pragma nounroll\nwhile (a);", "[(For (Unroll (Paren 4)) (Empty)) (While (Unroll Disable) a (Empty))]"},
	{"#pragma unroll\ndo; while (a);\n#pragma unroll 2\nforeach (i = 0...1);", "[(Do (Unroll) (Empty) a) (Foreach (Unroll 2) [(Dimension i 0 1)] (Empty))]"},
	{"#pragma unroll\nforeach_active (i)\n#pragma unroll\nforeach_unique (v in a);", "[(ForeachActive (Unroll) i (ForeachUnique (Unroll) v a (Empty)))]"},
	{"unroll(a);", "[(Expr (Call unroll [a]))]"},

	// Scopes decide what is a declaration.
	{"T * a; b * a;", "[(Decl (S T) [(D a [(Pointer)])]) (Expr (Binary * b a))]"},
	{"{ int T, c = (T) - 1; } T * c;", "[(Block [(Decl int [(D T) (D c (Binary - (Paren T) 1))])]) (Decl (S T) [(D c [(Pointer)])])]"},
	{"foreach_active (T) T * a; T * a;", "[(ForeachActive T (Expr (Binary * T a))) (Decl (S T) [(D a [(Pointer)])])]"},
	{"unsigned size_t = 1; size_t * a;", "[(Decl (S unsigned int32) [(D size_t 1)]) (Expr (Binary * size_t a))]"},
	{"struct { int T; } s; unsigned T c;", "[(Decl (S (StructSpec Defined [(Decl int [(D T)])])) [(D s)]) (Decl (S unsigned T) [(D c)])]"},
	{"Unknown c; Unknown * p = a;", "[(Decl (S Unknown) [(D c)]) (Decl (S Unknown) [(D p [(Pointer)] a)])]"},
}

func TestStatements(t *testing.T) {
	checkTrees(t, statementExamples, inFunction, func(f *File) any { return lastBody(f) })
}

var declarationExamples = []example{
	{"float * uniform x[2][], &y = a;", "[(Decl float [(D x [(Pointer uniform) (Array) (Array 2)]) (D y [(Reference)] a)])]"},
	{"void (*x[4])(void);", "[(Decl void [(D x [(Function) (Pointer) (Array 4)])])]"},
	{"uint const static x[] = {{1}, {}, 2,};;", "[(Decl (S const+static uint32) [(D x [(Array)] (InitList [(InitList [1]) (InitList) 2]))])]"},
	{"soa<8> struct P x; P y;", "[(Decl (S (StructSpec P) 8) [(D x)]) (Decl (S P) [(D y)])]"},
	{"struct N { N *next;; } __attribute__((aligned(16)));", "[(Decl (S (StructSpec N Defined [(Decl (S N) [(D next [(Pointer)])])] [(Attribute aligned [16])])))]"},
	{"struct __attribute__((x)) {} v;", "[(Decl (S (StructSpec Defined [(Attribute x)])) [(D v)])]"},
	{"enum E { A, B = 2, };", "[(Decl (S (EnumSpec E Defined [(Enumerator A) (Enumerator B 2)])))]"},
	{"__declspec(safe cost1) int g() __attribute__((cold));", "[(Decl (S int32 [(Attribute safe) (Attribute cost1)]) [(D g [(Function)] [(Attribute cold)])])]"},
	{"int g(int T, float = 1) { T * a; }", "[(FuncDef int (D g [(Function [(Param int (D T)) (Param float (D 1))])]) (Block [(Expr (Binary * T a))]))]"},
	{`extern "C" int x; extern "C" { int y; struct Z; } int z;`, "[(Decl (S externC int32) [(D x)]) (Decl (S externC int32) [(D y)]) (Decl (S (StructSpec Z))) (Decl int [(D z)])]"},
	{"T &operator<<=(T);", "[(Decl (S T) [(D operator<<= [(Reference) (Function [(Param (S T) (D))])])])]"},
	{"template <typename V, int N> V<N> g() {} int V;", "[(TemplateDecl [(TemplateParam V) (TemplateParam N (TypeName int))] (FuncDef (S V N) (D g [(Function)]) (Block))) (Decl int [(D V)])]"},
	{"template <> int id<int>() {}", "[(TemplateDecl 1 (FuncDef int (D id [(Function)] [(TypeName int)]) (Block)))]"},
	{"template int operator< <1>();", "[(TemplateDecl 2 (FuncDef int (D operator< [(Function)] [1])))]"},
	{"\n// Adds.\nexport void g();\n/* Point. */\nstruct P;", "[(Decl Adds. (S export void) [(D g [(Function)])]) (Decl Point. (S (StructSpec P)))]"},
}

func TestDeclarations(t *testing.T) {
	checkTrees(t, declarationExamples, func(s string) string { return s }, func(f *File) any { return f.Decls[3:] })
}

func TestNumbers(t *testing.T) {
	integer := func(value uint64, bits int, unsigned bool) Expr {
		return &IntLit{Value: value, Bits: bits, Unsigned: unsigned}
	}
	float := func(value float64, bits int) Expr { return &FloatLit{Value: value, Bits: bits} }
	for text, want := range map[string]Expr{
		"0": integer(0, 32, false), "0b1100": integer(12, 32, false), "0X1fd": integer(0x1fd, 32, false), "010": integer(8, 32, false),
		"2147483647": integer(1<<31-1, 32, false), "2147483648": integer(1<<31, 32, true), "4294967296": integer(1<<32, 64, false),
		"0xffffffffffffffff": integer(1<<64-1, 64, true), "3ul": integer(3, 32, true), "3LLu": integer(3, 64, true), "3l": integer(3, 32, false),
		"2k": integer(2048, 32, false), "2M": integer(2<<20, 32, false), "3Gu": integer(3<<30, 32, true), "10Gll": integer(10<<30, 64, false),
		"0.1": float(float64(float32(0.1)), 32), ".5F": float(0.5, 32), "2f": float(2, 32), "1e3": float(1000, 32), "09.": float(9, 32),
		"0.1d": float(0.1, 64), "1.5d-3": float(0.0015, 64), "1e+3D": float(1000, 64), "2.0f16": float(2, 16), "1e99": float(math.Inf(1), 32),
		"0x1.8p+1": float(3, 32), "0x1.dp0d": float(1.8125, 64), "0x1p-1F16": float(0.5, 16),
		"FLT_MAX": float(math.MaxFloat32, 32), "DBL_MAX": float(math.MaxFloat64, 64), "F16_MAX": float(65504, 16),
	} {
		file, diags := parse(inReturn(text))
		if diags.HasErrors() {
			t.Fatal(source.Collect(source.Policy{}, diags))
		}
		got := Unparen(returned(file))
		reflect.ValueOf(got).Elem().FieldByName("Range").SetZero()
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
}

func TestRanges(t *testing.T) {
	file, diags := parse("int *f(int n) { foreach (i = 0 ... n) x = -y[i] ; }")
	var got []string
	visit(reflect.ValueOf(file.Decls), func(n Node) { got = append(got, diags.Set.Text(n.Span())) })
	want := []string{
		"int *f(int n) { foreach (i = 0 ... n) x = -y[i] ; }", "int", "*f(int n)", "f", "*", "(int n)", "int n", "int", "n", "n",
		"{ foreach (i = 0 ... n) x = -y[i] ; }", "foreach (i = 0 ... n) x = -y[i] ;", "i = 0 ... n", "i", "0", "n",
		"x = -y[i] ;", "x = -y[i]", "x", "-y[i]", "y[i]", "y", "i",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// FuzzParse checks that any text gives a well-formed tree, with an error wherever it has a hole.
func FuzzParse(f *testing.F) {
	for _, e := range expressionExamples {
		f.Add(prelude + inReturn(e.text))
	}
	for _, e := range slices.Concat(statementExamples, statementFaults) {
		f.Add(prelude + inFunction(e.text))
	}
	for _, e := range slices.Concat(declarationExamples, declarationFaults, recoveries) {
		f.Add(prelude + e.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, diags := parse(text)
		reports := source.Collect(source.Policy{}, diags)
		for _, r := range reports {
			if r.Position.Column == 0 && r.Severity != source.Note || strings.HasPrefix(r.Message, "expected something") {
				t.Errorf("vague message:\n%s", reports)
			}
		}
		_ = reports.String()
		visit(reflect.ValueOf(file.Decls), func(n Node) {
			def, isDef := n.(*FuncDef)
			_, isBad := n.(*BadDecl)
			if n.Span().Pos == 0 || isDef && def.Declarator.Func() == nil || (isBad || isDef && def.Broken) && !diags.HasErrors() {
				t.Errorf("malformed %s", show(n))
			}
		})
	})
}

func BenchmarkParse(b *testing.B) {
	text := strings.Repeat(`static inline uniform float f(uniform float x, const uniform float y[]) {
		uniform float t = x * y[0] + 1;
		if (t > 0) return sqrt(t);
		return __ir<uniform float>("fabs", t);
	}
	`, 200)
	b.ReportAllocs()
	for b.Loop() {
		parse(text)
	}
}
