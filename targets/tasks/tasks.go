// Package tasks supplies a thread pool for programs that launch tasks and bring
// no runtime of their own. It imports only spmdcfg.
package tasks

import (
	_ "embed"
	"slices"

	"spmdc/spmdcfg"
)

// Source is the pool, in ISPC. The caller compiles it for the program's target.
//
//go:embed pool.ispc
var Source string

func isEntry(fn *spmdcfg.Func) bool {
	return fn.Name == "ISPCLaunch" || fn.Name == "ISPCAlloc" || fn.Name == "ISPCSync"
}

// Needed reports whether m leaves launching to another object.
func Needed(m *spmdcfg.Module) bool {
	return slices.ContainsFunc(m.Funcs, func(fn *spmdcfg.Func) bool { return isEntry(fn) && fn.Body == nil })
}

// Add moves pool, the compiled Source, into m. Its code is private to m, and
// its state is shared with every other object that has it.
func Add(m, pool *spmdcfg.Module) {
	for _, g := range pool.Globals {
		if g.Internal {
			g.Name = "pool." + g.Name
		}
		g.Weak = !g.Internal
		m.Globals = append(m.Globals, g)
	}
	existing := map[string]*spmdcfg.Func{}
	for _, fn := range m.Funcs {
		if fn.Body == nil || !fn.Internal {
			existing[fn.Name] = fn
		}
	}
	for _, fn := range pool.Funcs {
		twin, entry := existing[fn.Name], isEntry(fn)
		if fn.Body != nil {
			adopt(fn, existing)
		}
		switch {
		case twin != nil && twin.Body == nil && entry:
			*twin = *fn
		case twin == nil || fn.Body != nil:
			m.Funcs = append(m.Funcs, fn)
		}
	}
}

// adopt makes fn a private library function that uses the program's own
// declarations of C functions, where it has them.
func adopt(fn *spmdcfg.Func, existing map[string]*spmdcfg.Func) {
	if isEntry(fn) {
		fn.Inline = spmdcfg.InlineNever
	}
	fn.Name, fn.Internal, fn.Library = "pool."+fn.Name, true, true
	fn.Body.Walk(func(v *spmdcfg.Value) {
		if v.Op != spmdcfg.OpCall {
			return
		}
		if callee := v.Callee(); callee == nil {
			// The one call through a pointer is of a task, which ISPC has no type for.
			sig := *v.Signature()
			sig.Convention = spmdcfg.C
			v.Aux = &sig
		} else if twin := existing[callee.Name]; twin != nil && callee.Body == nil {
			v.Args[0] = fn.FuncAddr(twin)
		}
	})
}
