package passes

import (
	"fmt"
	"strings"
	"testing"

	"spmdc/spmdcfg"
)

// callsAfterFolding gives each function that is left, with those that it calls.
func callsAfterFolding(t *testing.T, text string) string {
	t.Helper()
	m, err := spmdcfg.Parse("test", strings.ReplaceAll(text, ";", "\n"))
	if err != nil {
		t.Fatal(err)
	}
	newOptimiser(m, Config{}).foldIdentical()
	if err := spmdcfg.Verify(m); err != nil {
		t.Fatal(err)
	}
	var funcs []string
	for _, fn := range m.Funcs {
		var callees []string
		fn.Body.Walk(func(v *spmdcfg.Value) {
			if v.Op == spmdcfg.OpCall {
				callees = append(callees, v.Callee().Name)
			}
		})
		funcs = append(funcs, fmt.Sprint(fn.Name, callees))
	}
	return strings.Join(funcs, " ")
}

func TestFoldIdentical(t *testing.T) {
	const (
		locals = "%a:ptr = slot[size=4 align=4 name=a]; %b:ptr = slot[size=4 align=4]; store %a, 1; store %b, 2; "
		first  = "() internal { " + locals + "prefetch %a }; "
		main   = "func @main() { call @f; call @g }"
		folded = "f[] main[f f]"
		kept   = "f[] g[] main[f g]"
	)
	long := "() { " + strings.Repeat("fence; ", shortestForwarded) + "}; "
	for _, c := range []struct{ name, text, want string }{
		{"names do not matter", "func @f" + first + "func @g" + strings.ReplaceAll(first, "name=a", "name=z") + main, folded},
		{"another local", "func @f" + first + "func @g" + strings.ReplaceAll(first, "prefetch %a", "prefetch %b") + main, kept},
		{"another constant", "func @f" + first + "func @g" + strings.ReplaceAll(first, ", 2", ", 3") + main, kept},
		{"another flag", "func @f" + first + "func @g" + strings.ReplaceAll(first, "store %b", "store streaming %b") + main, kept},
		{"another size", "func @f" + first + "func @g" + strings.ReplaceAll(first, "size=4", "size=8") + main, kept},
		{"another convention", "func @f" + first + "func @g" + strings.ReplaceAll(first, "internal", "internal convention=unmasked") + main, kept},
		{"another exit", "func @f() internal { loop ^a { block ^b { exit ^a } } }; func @g() internal { loop ^a { block ^b { exit ^b } } }; " + main, kept},
		{"callers of twins", "func @f() internal { call @x }; func @g() internal { call @y }; func @x" + first + "func @y" + first + main, "f[x] x[] main[f f]"},
		{"recursion", "func @f() internal { call @f }; func @g() internal { call @g }; " + main, "f[f] main[f f]"},
		{"an address in code", "func @f" + first + "func @g" + first + "func @main() { prefetch @g; call @g }", "f[] g[] main[f]"},
		{"an address in data", "global @p size=8 align=8 relocs=[(func=@g)]; func @f" + first + "func @g" + first + main, "f[] g[] main[f f]"},
		{"visible and long", "func @f" + long + "func @g" + long + main, "f[] g[f] main[f f]"},
	} {
		if got := callsAfterFolding(t, c.text); got != c.want {
			t.Errorf("%s: got %s; want %s", c.name, got, c.want)
		}
	}
}
