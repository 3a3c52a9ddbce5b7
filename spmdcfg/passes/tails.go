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
			ifAtLeast(e, v, width, func(count *spmdcfg.Value) {
				peel(e, newCloner(fn), v, afterSteps(e, start, count, width)).Flags |= spmdcfg.Full | spmdcfg.Taken
			})
			v.Flags |= spmdcfg.Once
		}
		return v
	})
}

// afterSteps is where the last whole step of some lanes through count indices ends. The count is unsigned.
func afterSteps(e *editor, start, count *spmdcfg.Value, lanes int64) *spmdcfg.Value {
	return e.binary(spmdcfg.OpAdd, start, e.immediate(spmdcfg.OpAnd, count, -lanes))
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

// ifAtLeast lets peel add loops that are skipped, with all their preparation, unless
// a foreach's range has at least n indices. It passes on the length of the range.
func ifAtLeast(e *editor, loop *spmdcfg.Value, n int64, peel func(count *spmdcfg.Value)) {
	before := mapped(loop.Args, (*spmdcfg.Value).Current)
	left := func(args []*spmdcfg.Value) []*spmdcfg.Value { return slices.Delete(slices.Clone(args), 1, 2) }
	choice := e.If(hasAtLeast(e, loop, n), func() {
		peel(e.binary(spmdcfg.OpSub, before[1], before[0]))
		e.Region.Out = left(loop.Args)
	}, func() { e.Region.Out = left(before) })
	loop.Args = slices.Insert(mapped(left(loop.Args), func(x *spmdcfg.Value) *spmdcfg.Value {
		result := e.Func.AddResult(choice, x.Type)
		result.Shape = x.Shape
		return result
	}), 1, before[1])
}

// hasAtLeast adds the test that a foreach's range has n indices or more.
func hasAtLeast(e *editor, loop *spmdcfg.Value, n int64) *spmdcfg.Value {
	wide := func(x *spmdcfg.Value) *spmdcfg.Value { return e.op(spmdcfg.OpSExt, spmdcfg.I64, x.Current()) }
	return e.binary(spmdcfg.OpSLe, e.immediate(spmdcfg.OpAdd, wide(loop.Args[0]), n), wide(loop.Args[1]))
}

// inTail reports whether v is in the masked step that ends a foreach's range.
func inTail(v *spmdcfg.Value) bool {
	for r := v.Parent; r.Owner != nil; r = r.Outer() {
		if r.Owner.Op == spmdcfg.OpForeach {
			return r.Owner.Has(spmdcfg.Once)
		}
	}
	return false
}
