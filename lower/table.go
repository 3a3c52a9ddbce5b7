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
	pick := func(addr llvmir.Value) llvmir.Value {
		if picks, ok := v.ConstantLanes(f.lanes); ok {
			return f.Shuffle(f.Load(table, addr, 1), f.lanes, func(lane int) int { return int(min(uint64(picks[lane]), uint64(v.Int-1))) })
		}
		return f.permute(f.loadTable(table, addr), index)
	}
	if v.Has(spmdcfg.Private) {
		return pick(addr)
	}
	return f.choose(f.inOnePage(addr, sizeOf(table)), llvmir.Likely, elem.Vector(f.lanes),
		func() llvmir.Value { return pick(f.Freeze(addr)) },
		func() llvmir.Value {
			s := scattered{base: addr, index: index, scale: sizeOf(elem)}
			if f.mask.on != nil {
				return f.gatherInLoop(elem, s)
			}
			return f.loadEachRow(f.accessOf(v, v.Type, 1), f.laneAddresses(s))[0]
		})
}

// loadTable loads a table in the parts that a permute takes, so that a part
// which has to fill a register by repetition does so as it is loaded.
func (f *function) loadTable(t llvmir.Type, addr llvmir.Value) llvmir.Value {
	p, _, ok := f.target.BestPermute(t.ElemBits(), powerOfTwo(t.Lanes))
	if !ok || p.Entries >= p.Lanes || t.Lanes != powerOfTwo(t.Lanes) {
		return f.Load(t, addr, 1)
	}
	part := t.Vector(min(p.Entries*p.Bits/t.ElemBits(), t.Lanes))
	parts := make([]llvmir.Value, t.Lanes/part.Lanes)
	for i := range parts {
		parts[i] = f.Load(part, f.Offset(addr, int64(i)*sizeOf(part)), 1)
	}
	return f.Concat(parts)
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
	index = f.unitIndices(index, elem.ElemBits(), unit)
	return f.Bitcast(f.InPieces(p.Lanes, []llvmir.Value{index}, func(piece []llvmir.Value) llvmir.Value {
		return f.permuteUnits(p, table, piece[0])
	}), t)
}

// permuteUnits applies p to each part of a table, and picks between the parts by the index's upper bits.
func (f *function) permuteUnits(p targets.Permute, table, index llvmir.Value) llvmir.Value {
	if half := table.Type.Lanes / 2; half >= p.Entries {
		if !p.Wraps || p.Bits == 8 && half == 128 && p.Entries == 16 { // a set top bit would give zero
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
	if p.Bits >= 32 {
		table = f.fence(table) // LLVM 19 and 22 crash on some tables whose elements they can see to be equal
	}
	sources := f.Split(f.Repeat(table, max(p.Entries, p.Lanes)), p.Lanes)
	return f.Intrinsic(index.Type, p.Intrinsic, slices.Insert(sources, p.IndexOperand, index)...)
}

// unitIndices turns indices of elements into indices of the smaller units that each is made of.
func (f *function) unitIndices(index llvmir.Value, bits int, unit llvmir.Type) llvmir.Value {
	parts := bits / unit.ElemBits()
	index = f.Resize(index, llvmir.Int(bits), false)
	if parts == 1 {
		return index
	}
	units := unit.Vector(index.Type.Lanes * parts)
	first := f.Bitcast(f.Binary("mul", index, llvmir.Const(index.Type, int64(parts))), units)
	spread := f.Shuffle(first, units.Lanes, func(i int) int { return i - i%parts })
	return f.Binary("or", spread, llvmir.Series(units, func(i int) int64 { return int64(i % parts) }))
}
