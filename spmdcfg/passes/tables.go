package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// useTables turns a gather from a small table into a permute of registers. The
// table is a whole variable, or as much of an array as the index's range covers.
func (o *optimiser) useTables(fn *spmdcfg.Func) {
	a, ranges, neighbours := o.aliasesIn(fn), spmdcfg.NewRanges(), map[*spmdcfg.Value]int{}
	for _, row := range a.allRows(fn) {
		for _, m := range row.members {
			neighbours[m.access] = len(row.members) - 1
		}
	}
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if v.Op != spmdcfg.OpLoad || v.Flags != 0 || !v.Args[0].Shape.Varying || v.Type == spmdcfg.Bool || v.Type == spmdcfg.Ptr {
			return v
		}
		t, ok := findTable(v, ranges)
		if !ok || !o.Target.PrefersPermute(v.Type.Bits(), int(t.entries), 1+neighbours[v], o.module.Width) {
			return v
		}
		lookup := e.op(spmdcfg.OpLookup, v.Type, e.address(t.base), e.linear(t.index, spmdcfg.I32))
		if lookup.Int = t.entries; t.whole {
			lookup.Flags |= spmdcfg.Private
		}
		o.remarkf(fn, v, "a table of %d entries is looked up in registers", t.entries)
		return lookup
	})
}

type table struct {
	base    spmdcfg.Linear // the address of its first entry
	index   spmdcfg.Linear // in entries
	entries int64
	whole   bool // every entry is known to exist
}

// maxTableEntries is more than any target keeps in registers.
const maxTableEntries = 256

func findTable(load *spmdcfg.Value, ranges *spmdcfg.Ranges) (t table, ok bool) {
	form, size := spmdcfg.Linearize(load.Args[0]), load.Type.Size()
	if !form.Root.Shape.Uniform() || form.Const%size != 0 || slices.ContainsFunc(form.Terms, func(t spmdcfg.Term) bool { return t.Coef%size != 0 }) {
		return t, false
	}
	t.base = spmdcfg.Linear{Root: form.Root}
	var span spmdcfg.Range
	bounded := true
	for _, term := range form.Terms {
		if term.Value.Shape.Uniform() {
			t.base.Terms = append(t.base.Terms, term)
			continue
		}
		r, coef := ranges.Of(term.Value), term.Coef/size
		bounded = bounded && r.Within(-1<<20, 1<<20) && max(coef, -coef) < maxTableEntries
		span = spmdcfg.Range{Min: span.Min + min(coef*r.Min, coef*r.Max), Max: span.Max + max(coef*r.Min, coef*r.Max)}
		t.index.Terms = append(t.index.Terms, spmdcfg.Term{Value: term.Value, Coef: coef})
	}
	object := form.Root.ObjectSize() / size
	if t.entries = span.Max - span.Min + 1; bounded && t.entries <= maxTableEntries && (object == 0 || t.entries < object) {
		t.base.Const, t.index.Const = form.Const+span.Min*size, -span.Min
		t.whole = len(t.base.Terms) == 0 && t.base.Const >= 0 && t.base.Const/size+t.entries <= object
		return t, true
	}
	for _, term := range t.base.Terms {
		t.index.Terms = append(t.index.Terms, spmdcfg.Term{Value: term.Value, Coef: term.Coef / size})
	}
	t.base.Terms, t.index.Const, t.entries, t.whole = nil, form.Const/size, object, true
	return t, object > 0 && object <= maxTableEntries
}
