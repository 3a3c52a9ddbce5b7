package passes

import "spmdc/spmdcfg"

// findConstants marks as constant the static variables that are only ever loaded from.
func (o *optimiser) findConstants() {
	changeable := map[any]bool{}
	for _, g := range o.module.Globals {
		for _, r := range g.Relocs {
			changeable[r.Global] = true
		}
	}
	for _, fn := range o.defined() {
		forEachUse(fn.Body, func(used, user *spmdcfg.Value) {
			if root := used.Root(); root.Op == spmdcfg.OpGlobal && (user == nil || user.Op != spmdcfg.OpLoad && user.Op != spmdcfg.OpPtrAdd) {
				changeable[root.Aux] = true
			}
		})
	}
	for _, g := range o.module.Globals {
		if g.Internal && !changeable[g] {
			g.Const = true
		}
	}
	clear(o.summaries)
}
