package passes

import (
	"strings"
	"testing"

	"spmdc/frontend"
	"spmdc/frontend/source"
	"spmdc/targets"
)

func TestWarnFlow(t *testing.T) {
	const noReturn, unreachable, unassigned = "without returning", "unreachable", "'x' is read before"
	target, err := targets.Lookup("avx2-i32x8")
	if err != nil {
		t.Fatal(err)
	}
	// Each is the body of a function, and its one warning if it has any.
	for _, c := range [][2]string{
		{"if (v > 0) return 1;", noReturn},
		{"while (v > 0) return 1;", noReturn},
		{"while (true) { if (v++ > 9) break; if (v == 3) return 1; }", noReturn},
		{"switch (v) { case 0: return 1; case 1: return 2; }", noReturn},
		{"if (v > 0) return 1; else return 2;", ""},
		{"while (true) if (v++ > 9) return v;", ""},
		{"switch (v) { case 0: return 1; default: return 2; }", ""},
		{"if (programCount > 1) return 1;", ""},
		{"if (v > 0) return 1; assert(false);", ""},
		{"again: if (u++ > 9) return 1; goto again;", ""},

		{"return 1; v++; v++; return v;", unreachable},
		{"if (v > 0) return 1; else return 2; v++; if (v) v--; return v;", unreachable},
		{"while (v > 0) { if (v > 5) break; else continue; v--; } return v;", unreachable},
		{"for (;;) v++; v--; return v;", unreachable},
		{"if (v > 0) return 1; v++; return v;", ""},
		{"if (v > 0) return 1; else return 2; return 0;", ""},
		{"switch (v) { int y; case 0: return 1; break; case 1: y = 2; v = y; } return v;", ""},
		{"if (programCount == 8) return 1; v++; return v;", ""},
		{"if (false) v++; return v;", ""},
		{"goto on; back: v++; return v; on: goto back;", ""},

		{"int x; return x + x;", unassigned},
		{"int x; x += v; return x;", unassigned},
		{"int x[2]; return x[u];", unassigned},
		{"while (u--) { int x; v += x; x = 1; } return v;", unassigned},
		{"int x; while (u--) v += x; while (v--) x = 1; return v;", unassigned},
		{"int x; if (v > 0) x = 1; return x;", ""},
		{"int x; fill(x); return x;", ""},
		{"int x; for (uniform int i = 0; i < u; i++) { if (i > 0) v += x; x = v; } return v;", ""},
		{"uniform int x; if (v > 0) x = 1; else v = x; return v;", ""},
		{"int x; if (programCount == 1) return x; return v;", ""},
	} {
		diags := source.NewDiagnostics(source.NewSet())
		text := "void fill(int &x); int f(int v, uniform int u) { " + c[0] + " }"
		m := frontend.Compile("test.ispc", []byte(text), frontend.Options{Target: target}, diags).Module
		if m == nil {
			t.Fatal(source.Collect(source.Policy{}, diags))
		}
		diags = source.NewDiagnostics(diags.Set)
		newOptimiser(m, Config{Diagnostics: diags}).run("reachability")
		got := diags.List()
		if len(got) != min(len(c[1]), 1) || len(got) == 1 && !strings.Contains(got[0].Message, c[1]) {
			t.Errorf("%s\nwant %q, got\n%v", c[0], c[1], source.Collect(source.Policy{}, diags))
		}
	}
}
