package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// In bytes: a cache line, the most that a step may read from a row, and how far ahead of it to fetch.
const (
	lineBytes     = 64
	maxColumn     = 128
	prefetchAhead = 256
)

// prefetchColumns fetches ahead along each row where a loop inside a foreach goes down
// a column. One load then hops from row to row, which hides the streams from the processor.
//
//	foreach i { for j { a[j*n + i] } }   ⇒   foreach i { for j { prefetch a[j*n + i] + 256 bytes; a[j*n + i] } }
func (o *optimiser) prefetchColumns(fn *spmdcfg.Func) {
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		loop := v.Parent.Owner
		if v.Op != spmdcfg.OpLoad || v.Flags != 0 || v.Args[0].Shape.Stride != v.Type.Size() || loop == nil || loop.Op != spmdcfg.OpLoop {
			return v
		}
		form, bytes := spmdcfg.Linearize(v.Args[0]), o.lanesAt(v)*v.Type.Size()
		along := varyingTerms(form)
		hops := slices.ContainsFunc(form.Terms, func(t spmdcfg.Term) bool { return t.Value.Op == spmdcfg.OpMul && t.Value.Parent == v.Parent })
		if !hops || bytes > maxColumn || form.Root.ObjectSize() > 0 || len(along) != 1 || !isMainIndex(along[0].Value) {
			return v
		}
		form.Terms[slices.Index(form.Terms, along[0])].Value = inLane(e, along[0].Value, 0)
		for at := int64(0); at < bytes; at += lineBytes {
			e.op(spmdcfg.OpPrefetch, spmdcfg.Void, e.offset(e.address(form), prefetchAhead+at)).Int = 3
		}
		o.remarkf(fn, v, "each row is fetched ahead of the column that is read")
		return v
	})
}

// isMainIndex reports whether v is the index of an unmasked foreach with several
// gangs. One with a single gang may be short of registers, and a prefetch then costs more than it saves.
func isMainIndex(v *spmdcfg.Value) bool {
	return v.Op == spmdcfg.OpParam && v.Owner != nil && v.Owner.Op == spmdcfg.OpForeach && v.Owner.Has(spmdcfg.Full) && v.Owner.Int > 1 && v.Owner.Params[0] == v
}
