package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// removeUnused deletes the functions and globals that nothing visible outside the module leads to.
func (o *optimiser) removeUnused() {
	used := map[any]bool{}
	var use func(symbol any)
	use = func(symbol any) {
		if used[symbol] {
			return
		}
		used[symbol] = true
		switch symbol := symbol.(type) {
		case *spmdcfg.Func:
			if symbol.Body != nil {
				forEachUse(symbol.Body, func(v, _ *spmdcfg.Value) {
					if v.Op == spmdcfg.OpFunc || v.Op == spmdcfg.OpGlobal {
						use(v.Aux)
					}
				})
			}
		case *spmdcfg.Global:
			for _, r := range symbol.Relocs {
				if r.Func != nil {
					use(r.Func)
				} else {
					use(r.Global)
				}
			}
		}
	}
	m := o.module
	for _, fn := range m.Funcs {
		if fn.Body != nil && !fn.Internal {
			use(fn)
		}
	}
	for _, g := range m.Globals {
		if !g.Internal && !g.Extern {
			use(g)
		}
	}
	m.Funcs = slices.DeleteFunc(m.Funcs, func(fn *spmdcfg.Func) bool { return !used[fn] })
	m.Globals = slices.DeleteFunc(m.Globals, func(g *spmdcfg.Global) bool { return !used[g] })
}
