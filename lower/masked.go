package lower

import "spmdc/lower/llvmir"

// canMask reports whether the target has masked loads and stores of an element type.
func (f *function) canMask(elem llvmir.Type) bool { return f.target.CanMask(elem.ElemBits()) }

// fillRegister lengthens a mask for less than the smallest register of a type. Left to
// do that itself, LLVM 22 can keep stray bits in the lanes that it adds.
func (f *function) fillRegister(bits llvmir.Value, elem llvmir.Type) llvmir.Value {
	wide := f.Cast("sext", bits, llvmir.Int(elem.ElemBits()))
	filled := f.Shuffle2(wide, llvmir.Zero(wide.Type), groupBits/elem.ElemBits(), func(lane int) int { return min(lane, bits.Type.Lanes) })
	return f.signs(f.fence(filled))
}

func (f *function) loadWhere(t llvmir.Type, addr, bits llvmir.Value) llvmir.Value {
	if f.target.MaskRegisters && t.Bits() < groupBits {
		bits = f.fillRegister(bits, t.Elem())
		return f.Slice(f.loadWhere(t.Vector(bits.Type.Lanes), addr, bits), 0, t.Lanes)
	}
	if !f.target.MaskRegisters && !bits.IsConstant() {
		// Only sign bits count, so LLVM 22 may fold part of a mask to lanes that
		// hold 1. It then takes those for active, and loads them without a mask.
		bits = f.signs(f.fence(f.Cast("sext", bits, llvmir.Int(t.ElemBits()))))
	}
	return f.Intrinsic(t, "llvm.masked.load"+t.Suffix()+".p0", addr, i32(1), bits, llvmir.Zero(t))
}

func (f *function) storeWhere(x, addr, bits llvmir.Value) {
	if f.target.MaskRegisters && x.Type.Bits() < groupBits {
		bits = f.fillRegister(bits, x.Type.Elem())
		x = f.Pad(x, bits.Type.Lanes)
	}
	if f.target.MaskRegisters {
		x = f.fence(x) // given one known lane of a truncation, LLVM 22 stores the element untruncated
	}
	f.Intrinsic(llvmir.Void, "llvm.masked.store"+x.Type.Suffix()+".p0", x, addr, i32(1), bits)
}

// pageSize is the smallest unit of memory protection on any target.
const pageSize = 4096

// inOnePage reports whether some bytes from addr share a page. If so, and the
// program may read one of them, reading them all cannot fault.
func (f *function) inOnePage(addr llvmir.Value, bytes int64) llvmir.Value {
	offset := f.Binary("and", f.Bitcast(addr, llvmir.I64), i64(pageSize-1))
	return f.Compare("icmp ule", offset, i64(pageSize-bytes))
}

// loadVolatile is a load that LLVM must leave as it is, and draws no
// conclusions from: it may reach past the end of an object.
func (f *function) loadVolatile(t llvmir.Type, addr llvmir.Value) llvmir.Value {
	return f.Emit(t, "load volatile ", t.String(), ", ", addr.String(), ", align 1")
}

// maskedLoad loads consecutive elements for the active lanes.
func (f *function) maskedLoad(t llvmir.Type, addr llvmir.Value) llvmir.Value {
	if f.canMask(t.Elem()) {
		return f.loadWhere(t, addr, f.bits(f.mask.on))
	}
	safe := f.inOnePage(addr, sizeOf(t))
	if f.mask.maybeEmpty {
		safe = f.Binary("and", safe, f.any(f.mask.on))
	}
	return f.choose(safe, llvmir.Likely, t, func() llvmir.Value { return f.loadVolatile(t, addr) }, func() llvmir.Value {
		buffer := f.spill(llvmir.Zero(t))
		f.copyActive(t.Elem(), buffer, addr)
		return f.Load(t, buffer, 0)
	})
}

// maskedStore stores consecutive elements for the active lanes.
func (f *function) maskedStore(x, addr llvmir.Value) {
	elem := x.Type.Elem()
	lanes := min(f.lanes, f.registerLanes(elem))
	if f.prefersTail() {
		f.storeInRange(x, addr)
		return
	}
	if f.target.MaskRegisters {
		f.storeWhere(x, addr, f.bits(f.mask.on))
		return
	}
	f.Either(f.all(f.mask.on), llvmir.Even, func() { f.Store(x, addr, 1) }, func() {
		if !f.canMask(elem) {
			f.copyActive(elem, addr, f.spill(x))
			return
		}
		// Masked moves are slow on some processors, so make no more than single gangs would.
		for first := 0; first < f.lanes; first += lanes {
			on := func() llvmir.Value { return f.signs(f.Slice(f.wide(f.mask.on), first, lanes)) }
			f.when(f.Compare("icmp ne", f.ballot(on()), llvmir.Zero(llvmir.Int(lanes))), llvmir.Even, func() {
				f.storeWhere(f.Slice(x, first, lanes), f.Offset(addr, int64(first)*sizeOf(elem)), on())
			})
		}
	})
}

// spill puts x on the stack and returns its address.
func (f *function) spill(x llvmir.Value) llvmir.Value {
	buffer := f.Alloca(x.Type, 0)
	f.Store(x, buffer, 0)
	return buffer
}

// copyActive copies the active lanes' elements from one array to another.
func (f *function) copyActive(elem llvmir.Type, to, from llvmir.Value) {
	f.forEachActive(func(lane llvmir.Value) {
		f.Store(f.Load(elem, f.Index(from, lane, sizeOf(elem)), 1), f.Index(to, lane, sizeOf(elem)), 1)
	})
}
