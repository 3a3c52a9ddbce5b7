package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// maxDuplicated is the size, in values, above which a foreach body is not worth a second copy.
const maxDuplicated = 2500

// splitTails turns a foreach into an unmasked loop over whole gangs, and one masked gang for what is left.
//
//	foreach i = 0 ... n { B }   ⇒   m = n & -width; foreach full i = 0 ... m { B }; foreach once i = m ... n { B }
func (o *optimiser) splitTails(fn *spmdcfg.Func) {
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if v.Op != spmdcfg.OpForeach || v.Has(spmdcfg.Full|spmdcfg.Once) {
			return v
		}
		start, end, width := v.Args[0], v.Args[1], int64(o.module.Width)
		switch known := start.Op == spmdcfg.OpConst && end.Op == spmdcfg.OpConst; {
		case known && (end.Int-start.Int)%width == 0:
			v.Flags |= spmdcfg.Full
		case sizeOf(v.Body()) <= maxDuplicated && !v.Has(spmdcfg.Ragged):
			peel(e, newCloner(fn), v, wholeSteps(e, v, width)).Flags |= spmdcfg.Full
			v.Flags |= spmdcfg.Once
		}
		return v
	})
}

// wholeSteps is where the last whole step of some lanes through a foreach's range ends.
func wholeSteps(e *editor, loop *spmdcfg.Value, lanes int64) *spmdcfg.Value {
	return e.binary(spmdcfg.OpAdd, loop.Args[0], e.immediate(spmdcfg.OpAnd, rangeLength(e, loop), -lanes))
}

// rangeLength is the number of indices in a foreach's range, unsigned.
func rangeLength(e *editor, loop *spmdcfg.Value) *spmdcfg.Value {
	return e.binary(spmdcfg.OpSub, e.binary(spmdcfg.OpSMax, loop.Args[1], loop.Args[0]), loop.Args[0])
}

// peel adds a copy of a foreach for its range up to middle, and leaves it the rest.
func peel(e *editor, c *cloner, loop, middle *spmdcfg.Value) *spmdcfg.Value {
	args := mapped(loop.Args, (*spmdcfg.Value).Current)
	main := e.Append(c.value(loop))
	main.Args = args
	main.Args[1] = middle
	loop.Args = slices.Concat([]*spmdcfg.Value{middle, loop.Args[1]}, main.Results)
	return main
}
