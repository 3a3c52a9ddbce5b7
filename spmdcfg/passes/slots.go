package passes

import "spmdc/spmdcfg"

// slotUses is how a function uses one slot.
type slotUses struct {
	slot     *spmdcfg.Value
	accesses []*spmdcfg.Value // loads and stores, in textual order
	escapes  bool             // its address is used for anything else
}

// findSlots lists fn's slots in order, and also gives them by value.
func findSlots(fn *spmdcfg.Func) ([]*slotUses, map[*spmdcfg.Value]*slotUses) {
	var list []*slotUses
	index := map[*spmdcfg.Value]*slotUses{}
	escape := func(v *spmdcfg.Value) {
		if uses := index[v.Root()]; uses != nil {
			uses.escapes = true
		}
	}
	fn.Body.Walk(func(v *spmdcfg.Value) {
		if v.Op == spmdcfg.OpSlot {
			index[v] = &slotUses{slot: v}
			list = append(list, index[v])
		}
		if len(list) == 0 {
			return
		}
		for i, arg := range v.Args {
			switch {
			case arg.Type != spmdcfg.Ptr || i == 0 && v.Op == spmdcfg.OpPtrAdd:
			case i > 0 || !isAccess(v):
				escape(arg)
			case index[arg.Root()] != nil:
				uses := index[arg.Root()]
				uses.accesses = append(uses.accesses, v)
			}
		}
	})
	if len(list) == 0 {
		return nil, index
	}
	fn.Body.WalkRegions(func(r *spmdcfg.Region) {
		for _, out := range r.Out {
			escape(out)
		}
	})
	return list, index
}

// accessType is the type of the elements that an access moves.
func accessType(v *spmdcfg.Value) spmdcfg.Type {
	if v.Op.Is(spmdcfg.WritesMemory) {
		return v.Args[1].Type
	}
	return v.Type
}

// accessSize is the number of bytes that an access covers from each address.
func (o *optimiser) accessSize(v *spmdcfg.Value) int64 {
	size := accessType(v).Size()
	switch {
	case v.Has(spmdcfg.Lanewise):
		return size * int64(o.module.Width)
	case v.Op == spmdcfg.OpStoreRow:
		return size * int64(len(v.Args)-1)
	}
	return size * max(v.Int, 1)
}

// constantOffset is how far an address lies from its root, if that is a constant.
func constantOffset(addr *spmdcfg.Value) (offset int64, ok bool) {
	for ; addr.Op == spmdcfg.OpPtrAdd; addr = addr.Args[0] {
		if addr.Args[1].Op != spmdcfg.OpConst {
			return 0, false
		}
		offset += addr.Args[1].Int * addr.Int
	}
	return offset, true
}
