package passes

import (
	"maps"
	"slices"

	"spmdc/spmdcfg"
)

// splitAggregates gives each field of a local struct, short vector or array a slot of its own.
//
//	s = slot 12; store s+4, x; y = load s+8   ⇒   s4 = slot 4; s8 = slot 4; store s4, x; y = load s8
//
// It needs every access to be at a constant offset, and no two to overlap in part.
func (o *optimiser) splitAggregates(fn *spmdcfg.Func) {
	slots, _ := findSlots(fn)
	fields := map[*spmdcfg.Value][]*spmdcfg.Value{}
	for _, uses := range slots {
		sizes, ok := o.fieldSizes(uses)
		if !ok {
			continue
		}
		whole := uses.slot.Aux.(*spmdcfg.Slot)
		at := map[int64]*spmdcfg.Value{}
		for _, offset := range slices.Sorted(maps.Keys(sizes)) {
			field := fn.NewValue(spmdcfg.OpSlot, spmdcfg.Ptr)
			field.Aux, field.Pos = &spmdcfg.Slot{Size: sizes[offset], Align: min(sizes[offset], 64)}, uses.slot.Pos
			at[offset], fields[uses.slot] = field, append(fields[uses.slot], field)
		}
		for _, v := range uses.accesses {
			offset, _ := constantOffset(v.Args[0])
			v.Args[0] = at[offset]
		}
		if whole.Name != "" && len(sizes) > 1 {
			o.remarkf(fn, uses.slot, "'%s' is split into its fields", whole.Name)
		}
	}
	if len(fields) == 0 {
		return
	}
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		for _, field := range fields[v] {
			e.Append(field)
		}
		if fields[v.Root()] != nil {
			return nil
		}
		return v
	})
}

// fieldSizes gives the size of each part of a slot by offset, if the slot needs splitting and can be split.
func (o *optimiser) fieldSizes(uses *slotUses) (map[int64]int64, bool) {
	if uses.escapes || !slices.ContainsFunc(uses.accesses, func(v *spmdcfg.Value) bool { return v.Args[0] != uses.slot }) {
		return nil, false
	}
	sizes := map[int64]int64{}
	for _, v := range uses.accesses {
		offset, ok := constantOffset(v.Args[0])
		if !ok || v.Op > spmdcfg.OpStore || sizes[offset] != 0 && sizes[offset] != o.accessSize(v) {
			return nil, false
		}
		sizes[offset] = o.accessSize(v)
	}
	end := int64(0)
	for _, offset := range slices.Sorted(maps.Keys(sizes)) {
		if offset < end {
			return nil, false
		}
		end = offset + sizes[offset]
	}
	return sizes, true
}
