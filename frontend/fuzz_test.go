package frontend_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"spmdc/frontend"
)

// errorOrValidIR requires text to give either an error or IR that verifies, and reports which.
func errorOrValidIR(t *testing.T, text string, opts frontend.Options) (valid bool) {
	t.Helper()
	module, reports := compile(t, "test.ispc", text, opts)
	if (module == nil) != reports.HasErrors() {
		t.Errorf("the module is %v with the messages:\n%s", module, reports)
	}
	return module != nil
}

// FuzzCompile mutates source text.
func FuzzCompile(f *testing.F) {
	for _, path := range append(glob(f, "../testdata/run/language/*.ispc"), glob(f, "../testdata/diagnostics/check/*.ispc")...) {
		text := read(f, path)
		prelude, _, _ := strings.Cut(text, "\n\n")
		for paragraph := range strings.SplitSeq(text, "\n\n") {
			f.Add(prelude + "\n" + paragraph)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		// Nothing is read from disk.
		text = strings.ReplaceAll(text, "include", "define EXPECT(x) x //")
		errorOrValidIR(t, "uniform int hidden_zero, failures;\n"+text, frontend.Options{})
	})
}

// FuzzGrammar lets its input steer a grammar, so that every program gets past the parser.
func FuzzGrammar(f *testing.F) {
	f.Add([]byte("choices"))
	f.Fuzz(func(t *testing.T, choices []byte) { derived(t, choices) })
}

func TestRandomProgramsGiveAnErrorOrValidIR(t *testing.T) {
	const programs = 2000
	random, choices, valid := rand.NewChaCha8([32]byte{}), make([]byte, 40), 0
	for range programs {
		if _, err := random.Read(choices); err != nil {
			t.Fatal(err)
		}
		if derived(t, choices) {
			valid++
		}
	}
	if valid < programs/20 {
		t.Errorf("only %d of %d programs reach the builder", valid, programs)
	}
}

// derived compiles the program that choices derive from the grammar.
func derived(t *testing.T, choices []byte) (valid bool) {
	var body strings.Builder
	derive(&body, "§", &choices)
	defer func() {
		if failure := recover(); failure != nil || t.Failed() {
			t.Fatalf("%v in: %s", failure, &body)
		}
	}()
	text := grammarPrelude + "S f(" + grammarParams + ") {" + body.String() + "}"
	return errorOrValidIR(t, text, frontend.Options{NoStdlib: true, Debug: len(text)%2 == 0})
}

func derive(out *strings.Builder, form string, choices *[]byte) {
	for _, symbol := range form {
		rules := grammar[symbol]
		switch {
		case rules == nil:
			out.WriteRune(symbol)
		case len(*choices) == 0:
			derive(out, rules[0], choices)
		default:
			rule := rules[int((*choices)[0])%len(rules)]
			*choices = (*choices)[1:]
			derive(out, rule, choices)
		}
	}
}

const grammarPrelude = `
	enum E { A, B }; struct I; struct S { float x; int a[2]; S *n; }; struct M { uniform int x; varying bool y; float<2> a; };
	const uniform S k = {1, {2, 3}}; const int t[] = {1, 2}; uniform int g[3]; soa<4> S o[2];
	int h(int = 1); S h(S); void h(const uniform double &); task void job(S, int &); extern "C" uniform S c(uniform int8);
	template <typename T> T id(T x) { return x; } template <typename T, int N> T id(T<N> &x) { return x[N - 1]; }
	S operator+(S, int);`

const grammarParams = `int i, uniform int u, float x, uniform bool b, uint8 y, uniform double d, E e, S s, uniform S w, M m,
	float<3> v, uniform int<3> z, int *p, S * uniform q, void *n, int &r, int (*fp)(int), soa<4> S *sp, varying M *mp`

// grammar has the rules for § a statement, € an expression, £ an operand, ¥ a type and ± an
// operator. The first rule of each ends the derivation.
var grammar = map[rune][]string{
	'§': {
		";", "€;", "€;", "€;", "£ = €;", "£ ±= €;", "§ §", "{ ¥ l = €; l = €; }", "{ ¥ l[] = {€, €}; }", "{ ¥ &l = €; }",
		"{ static const ¥ l = €; }", "{ const ¥ l = {€}; h(l); }", "if (€) § else §", "while (€) { § }", "do { § } while (€);",
		"for (;;) { § break; }", "for (;b;) { § continue; § }", "switch (€) { case 1: § break; default: if (b) { § case 2: § } }",
		"foreach (j = 0 ... €) { § }", "foreach_tiled (j = 0 ... u, l = u ... 9) { § }", "foreach_active (j) { § }",
		"foreach_unique (j in €) { § }", "unmasked { § }", "return €;", "if (€) return s;", "{ goto L; § while (b) { L: § } }",
		"{ L: § if (b) goto L; }", "launch[€] job(€, r);", "sync;", "delete €;", `print("%", €);`, "assert(€);",
	},
	'€': {
		"£", "£", "£", "£", "£", "£", "£", "£", "£", "£", "£ ± £", "(€ ± €)", "(€ < €)", "(€ == €)", "(€ && €)", "(€, €)",
		"(€ ? € : €)", "(b ? € : £)", "(£ = €)", "(¥)(€)", "(¥)£", "-(€)", "!(€)", "~£", "*(€)", "&£", "++£", "£--",
		"£[€]", "(€).x", "£.a", "£.yx", "(€)->n", "h(€)", "id(€)", "id<¥ >(€)", "fp(€)", "c(€)", "sizeof(€)", "sizeof(¥)",
		"(new ¥)", "(uniform new S(€))", "alloca(€)",
	},
	'£': {
		"i", "u", "x", "b", "y", "d", "e", "s", "w", "m", "v", "z", "p", "q", "n", "r", "fp", "sp", "mp", "k", "t", "g", "o", "h", "c",
		"A", "0", "1", "(2.5)", "NULL", "true", "programIndex", "s.a", "q[i]", "q[i].a", "o[i]", "o[u].a", "sp->x", "(*mp)", "k.a[1]", "v.y",
	},
	'¥': {
		"int", "uniform int", "bool", "varying float16", "uint64", "E", "S", "uniform S", "M", "I", "void", "float<3>",
		"uniform bool<3>", "int *", "void * uniform", "varying S *", "soa<4> S *", "soa<4> S", "I *",
	},
	'±': {"+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^"},
}
