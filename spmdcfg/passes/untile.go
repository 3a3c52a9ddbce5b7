package passes

import (
	"slices"

	"spmdc/frontend/source"
	"spmdc/spmdcfg"
)

// untile runs a foreach_tiled row by row, as a plain foreach, where its body
// cannot tell. Accesses that a tile would gather are then contiguous.
//
// The front end builds each such loop for both orders, and selects between them
// with an advisory pick of false. This pass tries true on a copy of the function.
// Tiles are kept for a body with a divergent loop, whose lanes they keep together.
func (o *optimiser) untile(fn *spmdcfg.Func) {
	if !fn.Body.Any(choosesRows) {
		return
	}
	trial := spmdcfg.NewFunc(fn.Name, fn.Sig)
	trial.Define()
	c := newCloner(trial)
	for i, p := range fn.Params {
		c.copies[p] = trial.Params[i]
	}
	trial.Body = c.region(fn.Body)
	remarks := o.Remarks
	o.Remarks = nil
	o.settleOrders(trial, func(*spmdcfg.Value) bool { return true })
	o.Remarks = remarks

	trial.Analyze()
	a, needsTiles := o.aliasesIn(trial), map[source.Pos]bool{}
	trial.Body.Walk(func(v *spmdcfg.Value) {
		if v.Op == spmdcfg.OpForeach && !suitsRows(a, v) {
			needsTiles[v.Pos] = true
		}
	})
	byRows := map[*spmdcfg.Value]bool{}
	for _, loop := range collect(fn.Body, func(v *spmdcfg.Value) bool { return v.Op == spmdcfg.OpForeach }) {
		forEachUse(loop.Body(), func(used, _ *spmdcfg.Value) {
			if suits, seen := byRows[used]; choosesRows(used) && !definedIn(used, loop.Body()) {
				byRows[used] = (suits || !seen) && !needsTiles[loop.Pos]
			}
		})
	}
	o.settleOrders(fn, func(choice *spmdcfg.Value) bool {
		if byRows[choice] {
			o.remarkf(fn, choice, "runs row by row, since the body cannot tell that from tiles")
		}
		return byRows[choice]
	})
}

func choosesRows(v *spmdcfg.Value) bool { return v.Op == spmdcfg.OpPick && v.Type == spmdcfg.Bool }

func (o *optimiser) settleOrders(fn *spmdcfg.Func, byRows func(choice *spmdcfg.Value) bool) {
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		switch {
		case !choosesRows(v):
			return v
		case byRows(v):
			return e.Const(spmdcfg.Bool, 1)
		}
		return e.Const(spmdcfg.Bool, 0)
	})
	o.tidy(fn)
}

// suitsRows reports whether a loop over a row gives what tiles would, and sooner.
func suitsRows(a *aliases, loop *spmdcfg.Value) bool {
	body := loop.Body()
	in := &independence{aliases: a, loop: loop}
	if len(loop.Results) > 0 || isLarger(body, maxWideSize) || in.findObstacle() != nil || len(in.apart) > 0 {
		return false
	}
	tiled := body.Any(func(v *spmdcfg.Value) bool {
		return v.Op == spmdcfg.OpLoop && v.Divergent || a.writesMemory(v) && !isLocal(v.Args[0].Root(), body) && !v.Args[0].Shape.Affine()
	})
	// What an outer scope computed for each lane belongs to a place in the tile.
	forEachUse(body, func(used, _ *spmdcfg.Value) { tiled = tiled || !used.Shape.Uniform() && !definedIn(used, body) })
	return !tiled && !slices.ContainsFunc(collect(body, isAccess), func(v *spmdcfg.Value) bool {
		return v.Has(spmdcfg.Lanewise) && !isLocal(v.Args[0].Root(), body)
	})
}
