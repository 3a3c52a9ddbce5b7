package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// maxShortNest is the size, in values, up to which a nest of loops gets a copy for short rows.
const maxShortNest = 400

// versionShortRows copies a nest of uniform loops for when the foreach in it has less than
// one gang of work each time. That copy prepares no wide loops, and makes its mask once.
//
//	loop { foreach 0 ... n { B } }   ⇒   if n < width { loop { foreach once 0 ... n { B } } } else { as before }
func (o *optimiser) versionShortRows(fn *spmdcfg.Func) {
	if !startsAllOn(fn) {
		return
	}
	rewrite(fn, func(e *editor, nest *spmdcfg.Value) *spmdcfg.Value {
		if nest.Op != spmdcfg.OpLoop || nest.Parent != fn.Body || nest.Divergent || isLarger(nest.Body(), maxShortNest) || mayLeave(nest) {
			return nest
		}
		rows := collect(nest.Body(), func(v *spmdcfg.Value) bool { return v.Op == spmdcfg.OpForeach })
		if len(rows) == 0 || slices.ContainsFunc(rows, func(v *spmdcfg.Value) bool { return !hasFixedRange(v, nest) }) {
			return nest
		}
		short := e.Const(spmdcfg.Bool, 1)
		for _, row := range rows {
			short = e.binary(spmdcfg.OpAnd, short, e.Not(hasAtLeast(e, row, int64(o.module.Width))))
		}
		c := newCloner(fn)
		copied := c.value(nest)
		for _, row := range rows {
			c.copies[row].Flags |= spmdcfg.Once | spmdcfg.Ragged
		}
		e.version(short, copied, nest)
		o.remarkf(fn, nest, "has a copy for rows shorter than a gang")
		return nil
	})
}

// hasFixedRange reports whether a foreach has the same range throughout a loop around it, but not a constant one.
func hasFixedRange(foreach, loop *spmdcfg.Value) bool {
	ends := foreach.Args[:2]
	return foreach.Flags == 0 && !slices.ContainsFunc(ends, func(v *spmdcfg.Value) bool { return definedIn(v, loop.Body()) }) &&
		slices.ContainsFunc(ends, func(v *spmdcfg.Value) bool { return v.Op != spmdcfg.OpConst })
}
