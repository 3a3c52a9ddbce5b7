package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// maxSelected is the longest private array worth a select for each element.
const maxSelected = 16

// selectElements replaces a varying index into a small private array with a
// comparison for each element, which also lets the array live in registers.
//
//	x = a[j]   ⇒   x = j == 2 ? a[2] : j == 1 ? a[1] : a[0]
func (o *optimiser) selectElements(fn *spmdcfg.Func) {
	changed := false
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if v.Op != spmdcfg.OpLoad && v.Op != spmdcfg.OpStore || !v.Has(spmdcfg.Lanewise) || v.Args[0].Shape.Uniform() {
			return v
		}
		index, indices, address := o.candidates(e, v)
		if len(indices) == 0 || len(indices) > maxSelected {
			return v
		}
		changed = true
		o.remarkf(fn, v, "a varying index into %d private elements becomes selects", len(indices))
		var chosen *spmdcfg.Value
		for _, i := range indices {
			addr, hit := address(i), e.immediate(spmdcfg.OpEq, index, i)
			element := e.Load(accessType(v), addr, spmdcfg.Lanewise)
			switch {
			case v.Op == spmdcfg.OpStore:
				e.Store(addr, e.Select(hit, v.Args[1], element), spmdcfg.Lanewise)
			case chosen == nil:
				chosen = element
			default:
				chosen = e.Select(hit, element, chosen)
			}
		}
		return chosen
	})
	if changed {
		o.tidy(fn)
	}
}

// candidates returns an access's one varying index, the values of it that stay inside the slot, and their addresses.
func (o *optimiser) candidates(e *editor, v *spmdcfg.Value) (index *spmdcfg.Value, indices []int64, address func(int64) *spmdcfg.Value) {
	form := spmdcfg.Linearize(v.Args[0])
	if form.Root.Op != spmdcfg.OpSlot || len(form.Terms) != 1 {
		return nil, nil, nil
	}
	term, last := form.Terms[0], form.Root.ObjectSize()-o.accessSize(v)
	r, step := spmdcfg.NewRanges().Of(term.Value), max(term.Coef, -term.Coef)
	for at := (form.Const%step + step) % step; at <= last && len(indices) <= 64*maxSelected; at += step {
		indices = append(indices, (at-form.Const)/term.Coef)
	}
	if len(indices) > 64*maxSelected {
		return nil, nil, nil
	}
	indices = slices.DeleteFunc(indices, func(i int64) bool { return i < r.Min || i > r.Max })
	return term.Value, indices, func(i int64) *spmdcfg.Value { return e.offset(form.Root, form.Const+i*term.Coef) }
}
