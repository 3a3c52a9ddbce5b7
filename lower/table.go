package lower

import (
	"slices"

	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
	"spmdc/targets"
)

// lookup loads a small table into registers and permutes it. A table whose size
// is only known from the index's range may end early, so it must lie in one page.
func (f *function) lookup(v *spmdcfg.Value) llvmir.Value {
	elem, addr, index := memoryType(v.Type), f.scalar(v.Args[0]), f.vector(v.Args[1])
	table := elem.Vector(int(v.Int))
	if v.Has(spmdcfg.Private) {
		return f.permute(f.Load(table, addr, 1), index)
	}
	return f.choose(f.inOnePage(addr, sizeOf(table)), llvmir.Likely, elem.Vector(f.lanes),
		func() llvmir.Value { return f.permute(f.loadPastEnd(table, addr), index) },
		func() llvmir.Value {
			indices, result := f.spill(index), f.spill(llvmir.Zero(elem.Vector(f.lanes)))
			f.forEachActive(func(lane llvmir.Value) {
				at := f.Load(llvmir.I32, f.Index(indices, lane, 4), 4)
				f.Store(f.Load(elem, f.Index(addr, at, sizeOf(elem)), 1), f.Index(result, lane, sizeOf(elem)), 1)
			})
			return f.Load(elem.Vector(f.lanes), result, 0)
		})
}

// permute gives each lane the element of table that its i32 index names. A
// lane whose index is out of range gets nonsense.
func (f *function) permute(table, index llvmir.Value) llvmir.Value {
	elem := table.Type.Elem()
	t := elem.Vector(index.Type.Lanes)
	table = f.Pad(table, powerOfTwo(table.Type.Lanes))
	p, _, ok := f.target.BestPermute(elem.ElemBits(), table.Type.Lanes)
	if !ok {
		memory := f.spill(table)
		index = f.Binary("and", index, llvmir.Const(index.Type, int64(table.Type.Lanes-1)))
		return f.Build(t, func(lane int) llvmir.Value {
			return f.Load(elem, f.Index(memory, f.Lane(index, lane), sizeOf(elem)), 1)
		})
	}
	unit, parts := llvmir.Int(p.Bits), elem.ElemBits()/p.Bits
	table = f.Bitcast(table, unit.Vector(table.Type.Lanes*parts))
	index = f.Resize(index, llvmir.Int(elem.ElemBits()), false)
	if parts > 1 { // the instruction moves smaller units, so spell out each one's index
		var scale, offsets int64
		for part := range int64(parts) {
			scale |= int64(parts) << (part * int64(p.Bits))
			offsets |= part << (part * int64(p.Bits))
		}
		index = f.Binary("add", f.Binary("mul", index, llvmir.Const(index.Type, scale)), llvmir.Const(index.Type, offsets))
	}
	index = f.Bitcast(index, unit.Vector(t.Lanes*parts))
	return f.Bitcast(f.InPieces(p.Lanes, []llvmir.Value{index}, func(piece []llvmir.Value) llvmir.Value {
		return f.permuteUnits(p, table, piece[0])
	}), t)
}

// permuteUnits applies p to each part of a table, and picks between the parts by the index's upper bits.
func (f *function) permuteUnits(p targets.Permute, table, index llvmir.Value) llvmir.Value {
	if half := table.Type.Lanes / 2; half >= p.Entries {
		if !p.Wraps {
			low := f.Binary("and", index, llvmir.Const(index.Type, int64(half-1)))
			upper := f.Compare("icmp ne", index, low)
			return f.Select(upper, f.permuteUnits(p, f.Slice(table, half, half), low), f.permuteUnits(p, f.Slice(table, 0, half), low))
		}
		toSign := int64(p.Bits)
		for n := half; n > 0; n /= 2 {
			toSign--
		}
		upper := f.signs(f.Binary("shl", index, llvmir.Const(index.Type, toSign)))
		return f.Select(upper, f.permuteUnits(p, f.Slice(table, half, half), index), f.permuteUnits(p, f.Slice(table, 0, half), index))
	}
	sources := f.Split(f.Repeat(table, max(p.Entries, p.Lanes)), p.Lanes)
	return f.Intrinsic(index.Type, p.Intrinsic, slices.Insert(sources, p.IndexOperand, index)...)
}
