package lower

import "spmdc/lower/llvmir"

// packStore stores the active lanes of x next to each other. It compresses them
// in a register and stores under a mask, as compressing stores are slow.
func (f *function) packStore(x, addr llvmir.Value) {
	elem := x.Type.Elem()
	if f.mask.on == nil {
		f.Store(x, addr, 1)
		return
	}
	if elem.ElemBits() < 32 || !f.canMask(elem) || !f.target.WordPermute {
		buffer := f.spill(x)
		f.forEachPacked(elem, addr, buffer, func(packed, own llvmir.Value) { f.Store(f.Load(elem, own, 1), packed, 1) })
		return
	}
	lanes := min(f.lanes, f.registerLanes(elem))
	masks := f.Split(f.bits(f.mask.on), lanes)
	for i, piece := range f.Split(x, lanes) {
		count := f.Overloaded("llvm.ctpop", f.Resize(f.ballot(masks[i]), llvmir.I32, false))
		order := llvmir.Series(llvmir.I32.Vector(lanes), func(lane int) int64 { return int64(lane) })
		f.storeWhere(f.compress(piece, masks[i]), addr, f.Compare("icmp slt", order, f.Splat(count, lanes)))
		addr = f.Index(addr, count, sizeOf(elem))
	}
}

// compress moves the lanes of one register where on holds to its front.
func (f *function) compress(x, on llvmir.Value) llvmir.Value {
	if name := f.target.CompressIntrinsic(); name != "" {
		ints := f.Bitcast(x, x.Type.Of(llvmir.Int(x.Type.ElemBits())))
		return f.Bitcast(f.Overloaded(name, ints, ints, on), x.Type)
	}
	const most = 8 // lanes in a register, on targets that lack the instruction
	orders := f.table("spmdc.compress", func() []byte {
		table := make([]byte, most<<most)
		for set := range 1 << most {
			row := table[set*most : set*most]
			for lane := range byte(most) {
				if set>>lane&1 != 0 {
					row = append(row, lane)
				}
			}
		}
		return table
	})
	row := f.Index(orders, f.Resize(f.ballot(on), llvmir.I64, false), most)
	return f.permute(x, f.Resize(f.Load(llvmir.I8.Vector(x.Type.Lanes), row, 1), llvmir.I32, false))
}

// packLoad gives the active lanes consecutive elements.
func (f *function) packLoad(elem llvmir.Type, addr llvmir.Value) llvmir.Value {
	t := elem.Vector(f.lanes)
	switch {
	case f.mask.on == nil:
		return f.Load(t, addr, 1)
	case f.target.MaskRegisters && elem.ElemBits() >= 32:
		return f.Intrinsic(t, "llvm.masked.expandload"+t.Suffix(), addr, f.bits(f.mask.on), llvmir.Zero(t))
	}
	buffer := f.spill(llvmir.Zero(t))
	f.forEachPacked(elem, addr, buffer, func(packed, own llvmir.Value) { f.Store(f.Load(elem, packed, 1), own, 1) })
	return f.Load(t, buffer, 0)
}

// forEachPacked pairs each active lane's element of buffer with the next element from addr on.
func (f *function) forEachPacked(elem llvmir.Type, addr, buffer llvmir.Value, move func(packed, own llvmir.Value)) {
	cursor := f.spill(addr)
	f.forEachActive(func(lane llvmir.Value) {
		packed := f.Load(llvmir.Ptr, cursor, 0)
		move(packed, f.Index(buffer, lane, sizeOf(elem)))
		f.Store(f.Offset(packed, sizeOf(elem)), cursor, 0)
	})
}
