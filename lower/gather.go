package lower

import (
	"math/bits"

	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
)

// gatherRows loads rows from unrelated addresses: with the gather instruction,
// or lane by lane. In the second case inactive lanes are pointed somewhere safe,
// which is cheaper than a branch for each.
func (f *function) gatherRows(a access) []llvmir.Value {
	s := f.scatteredAddress(a)
	t := a.elem.Vector(f.lanes)
	if a.Has(spmdcfg.Coherent) && f.mask.on == nil && f.lanes > runLanes {
		return []llvmir.Value{f.gatherInRuns(a.elem, s)}
	}
	if a.Has(spmdcfg.Unlikely) {
		return []llvmir.Value{f.gatherInLoop(a.elem, s)}
	}
	masked := f.mask.on != nil && !s.zeroIsSafe
	if rowBits := a.count * a.elem.ElemBits(); f.target.PrefersGather(rowBits, masked) && (masked || !a.regular()) {
		word := llvmir.Int(rowBits)
		if a.count == 1 {
			word = a.elem
		}
		return f.columnsOf(f.gatherWords(word, s), a.elem, a.count)
	}
	if a.size == 1 && a.count == 1 && masked && f.target.PrefersGather(32, true) && (s.scale == 1 || !s.base.Valid()) {
		return []llvmir.Value{f.gatherBytes(s)}
	}
	if !masked {
		if f.mask.on != nil {
			s.index, s.step = f.blend(s.index, llvmir.Zero(s.index.Type)), llvmir.Value{}
		}
		return f.loadEachRow(a, f.laneAddresses(s))
	}
	cells := make([]llvmir.Value, a.count)
	for i := range cells {
		cells[i] = f.spill(llvmir.Zero(t))
	}
	f.ifActive(func() {
		s.index, s.step = f.borrowing(s.index, f.lastActive()), llvmir.Value{}
		for i, column := range f.loadEachRow(a, f.laneAddresses(s)) {
			f.Store(column, cells[i], 0)
		}
	})
	for i, cell := range cells {
		cells[i] = f.Load(t, cell, 0)
	}
	return cells
}

// gatherWords uses the gather instruction, once for each part of the mask.
func (f *function) gatherWords(word llvmir.Type, s scattered) llvmir.Value {
	masks := []llvmir.Value{f.bits(f.active())}
	if f.inParts() && f.partLanes >= f.registerLanes(llvmir.I32) {
		masks = f.parts(f.active())
	}
	t := word.Vector(f.lanes / len(masks))
	pieces := f.Split(s.index, t.Lanes)
	for i, mask := range masks {
		s.index = pieces[i]
		gather := func() llvmir.Value {
			pointers := f.pointers(s)
			return f.Intrinsic(t, "llvm.masked.gather"+t.Suffix()+pointers.Type.Suffix(), pointers, i32(1), mask, llvmir.Zero(t))
		}
		if len(masks) > 1 { // a gather takes as long with no lane on
			pieces[i] = f.choose(f.Compare("icmp ne", f.ballot(mask), llvmir.Zero(llvmir.Int(t.Lanes))), llvmir.Even, t, gather, func() llvmir.Value { return llvmir.Zero(t) })
		} else {
			pieces[i] = gather()
		}
	}
	return f.Concat(pieces)
}

// gatherBytes gathers the aligned word around each byte, which lies in the same page, and shifts the byte out.
func (f *function) gatherBytes(s scattered) llvmir.Value {
	with := func(op string, x llvmir.Value, n int64) llvmir.Value { return f.Binary(op, x, llvmir.Const(x.Type, n)) }
	var within llvmir.Value
	if s.base.Valid() {
		skew := with("and", f.Bitcast(s.base, llvmir.I64), 3)
		within = f.Binary("add", with("and", s.index, 3), f.Splat(f.Resize(skew, s.index.Type.Elem(), false), f.lanes))
		s = scattered{base: f.Freeze(f.Index(s.base, skew, -1)), index: f.Binary("add", with("ashr", s.index, 2), with("lshr", within, 2)), scale: 4}
	} else {
		within = f.Bitcast(s.index, llvmir.I64.Vector(f.lanes))
		s.index = f.Bitcast(with("and", within, -4), s.index.Type)
	}
	shift := with("shl", with("and", f.Resize(within, llvmir.I32, false), 3), 3)
	return f.Resize(f.Binary("lshr", f.gatherWords(llvmir.I32, s), shift), llvmir.I8, false)
}

// columnsOf takes apart the n elements in each lane of words.
func (f *function) columnsOf(words llvmir.Value, elem llvmir.Type, n int) []llvmir.Value {
	if n == 1 {
		return []llvmir.Value{words}
	}
	width, extract := elem.ElemBits(), f.field
	if width < 32 {
		extract = f.shiftedField // they are mostly widened again, and then a shift is all that it takes
	}
	columns := make([]llvmir.Value, n)
	for i := range columns {
		columns[i] = f.Bitcast(extract(words, llvmir.Int(width), i), elem.Vector(f.lanes))
	}
	return columns
}

// gatherInLoop is a slow gather that takes little code.
func (f *function) gatherInLoop(elem llvmir.Type, s scattered) llvmir.Value {
	t, indexType := elem.Vector(f.lanes), s.index.Type.Elem()
	indices, result := f.spill(s.index), f.spill(llvmir.Zero(t))
	f.forEachActive(func(lane llvmir.Value) {
		s.index = f.spilledLane(indexType, indices, lane)
		f.Store(f.Load(elem, f.pointers(s), 1), f.Index(result, lane, sizeOf(elem)), 0)
	})
	return f.Load(t, result, 0)
}

// runLanes is how many lanes gatherInRuns tests at a time.
const runLanes = 8

// gatherInRuns takes little code too, and copies the runs of lanes whose addresses are consecutive whole.
func (f *function) gatherInRuns(elem llvmir.Type, s scattered) llvmir.Value {
	t, indexType, size := elem.Vector(f.lanes), s.index.Type.Elem(), sizeOf(elem)
	indices, result := f.spill(s.index), f.Alloca(t, 0)
	f.repeat(i64(0), func(first llvmir.Value) (next, again llvmir.Value) {
		address := func(lane int64) llvmir.Value {
			s.index = f.spilledLane(indexType, indices, f.Binary("add", first, i64(lane)))
			return f.pointers(s)
		}
		start, to := address(0), f.Index(result, first, size)
		f.Either(f.Compare("icmp eq", address(runLanes-1), f.Offset(start, (runLanes-1)*size)), llvmir.Even,
			func() { f.Store(f.Load(elem.Vector(runLanes), start, 1), to, size) },
			func() {
				f.Store(f.Build(elem.Vector(runLanes), func(lane int) llvmir.Value { return f.Load(elem, address(int64(lane)), 1) }), to, size)
			})
		next = f.Binary("add", first, i64(runLanes))
		return next, f.Compare("icmp ne", next, i64(int64(f.lanes)))
	})
	return f.Load(t, result, 0)
}

// groupBits is the part of a register within which shuffles are cheap.
const groupBits = 128

// loadEachRow loads each lane's row with as few loads as it takes, and transposes them.
func (f *function) loadEachRow(a access, address func(lane int) llvmir.Value) []llvmir.Value {
	var columns []llvmir.Value
	most := groupBits / a.elem.ElemBits()
	for len(columns) < a.count {
		offset, n := int64(len(columns))*a.size, min(a.count-len(columns), most)
		load := func(t llvmir.Type, lane int) llvmir.Value { return f.Load(t, f.Offset(address(lane), offset), 1) }
		switch {
		case n == 1:
			columns = append(columns, f.Build(a.elem.Vector(f.lanes), func(lane int) llvmir.Value { return load(a.elem, lane) }))
		case int64(n)*a.size <= 4 || f.lanes < most:
			columns = append(columns, f.unpackWords(a.elem, n, load)...)
		default:
			columns = append(columns, f.transpose(a.elem, n, load)...)
		}
	}
	return columns
}

// powerOfTwo rounds n up to one.
func powerOfTwo(n int) int { return 1 << bits.Len(uint(n-1)) }

// unpackWords loads each lane's n elements as one integer, and shifts them out.
func (f *function) unpackWords(elem llvmir.Type, n int, load func(llvmir.Type, int) llvmir.Value) []llvmir.Value {
	width := elem.ElemBits()
	word := llvmir.Int(powerOfTwo(n) * width)
	words := f.Build(word.Vector(f.lanes), func(lane int) llvmir.Value {
		return f.Resize(load(llvmir.Int(n*width), lane), word, false)
	})
	return f.columnsOf(words, elem, n)
}

// transpose loads each lane's n elements into the 128-bit group where that lane
// belongs, so that no shuffle has to cross groups.
func (f *function) transpose(elem llvmir.Type, n int, load func(llvmir.Type, int) llvmir.Value) []llvmir.Value {
	padded, group := powerOfTwo(n), groupBits/elem.ElemBits()
	lanes := min(f.lanes, f.registerLanes(elem))
	pieces := make([][]llvmir.Value, n)
	for first := 0; first < f.lanes; first += lanes {
		registers := make([]llvmir.Value, padded)
		for r := range registers {
			var rows []llvmir.Value
			for g := first; g < first+lanes; g += group {
				for i := range group / padded {
					rows = append(rows, f.Pad(load(elem.Vector(n), g+r*group/padded+i), padded))
				}
			}
			registers[r] = f.Concat(rows)
		}
		for i, column := range f.deinterleave(registers, group)[:n] {
			pieces[i] = append(pieces[i], column)
		}
	}
	return f.concatEach(pieces)
}

// deinterleave sorts the elements of k registers, group by group, by their position modulo k.
func (f *function) deinterleave(registers []llvmir.Value, group int) []llvmir.Value {
	if len(registers) == 1 {
		return registers
	}
	lanes := registers[0].Type.Lanes
	sorted := make([]llvmir.Value, len(registers))
	for parity := range 2 {
		var half []llvmir.Value
		for r := 0; r < len(registers); r += 2 {
			half = append(half, f.Shuffle2(registers[r], registers[r+1], lanes, func(lane int) int {
				at := 2*(lane%group) + parity
				return at/group*lanes + lane/group*group + at%group
			}))
		}
		for i, column := range f.deinterleave(half, group) {
			sorted[2*i+parity] = column
		}
	}
	return sorted
}

// scatterRows stores rows to unrelated addresses, lowest lane first. Without the
// scatter instruction, inactive lanes repeat the highest active lane's store.
func (f *function) scatterRows(a access, columns []llvmir.Value) {
	s := f.scatteredAddress(a)
	if x := columns[0]; a.count == 1 && f.target.PrefersScatter(a.elem.ElemBits(), f.mask.on != nil) {
		pointers := f.pointers(s)
		f.Intrinsic(llvmir.Void, "llvm.masked.scatter"+x.Type.Suffix()+pointers.Type.Suffix(), x, pointers, i32(1), f.bits(f.active()))
		return
	}
	if f.mask.partial {
		f.scatterInLoop(s, columns)
		return
	}
	f.ifActive(func() {
		if f.mask.on != nil {
			last := f.lastActive()
			s.index, s.step = f.borrowing(s.index, last), llvmir.Value{}
			for i, column := range columns {
				columns[i] = f.borrowing(column, last)
			}
		}
		f.storeEachRow(a, f.laneAddresses(s), columns)
	})
}

// scatterInLoop takes little code, and time only for the active lanes.
func (f *function) scatterInLoop(s scattered, columns []llvmir.Value) {
	indices, indexType, elem := f.spill(s.index), s.index.Type.Elem(), columns[0].Type.Elem()
	for i, column := range columns {
		columns[i] = f.spill(column)
	}
	f.forEachActive(func(lane llvmir.Value) {
		s.index = f.spilledLane(indexType, indices, lane)
		for i, column := range columns {
			f.Store(f.spilledLane(elem, column, lane), f.Offset(f.pointers(s), int64(i)*sizeOf(elem)), 1)
		}
	})
}

func (f *function) spilledLane(elem llvmir.Type, buffer, lane llvmir.Value) llvmir.Value {
	return f.Load(elem, f.Index(buffer, lane, sizeOf(elem)), 0)
}

func (f *function) storeEachRow(a access, address func(lane int) llvmir.Value, columns []llvmir.Value) {
	if a.count == 1 {
		for lane := range f.lanes {
			f.Store(f.Lane(columns[0], lane), address(lane), 1)
		}
		return
	}
	woven := f.weave(columns)
	for lane := range f.lanes {
		f.Store(f.Slice(woven, lane*a.count, a.count), address(lane), 1)
	}
}

// weave puts the lanes' rows one after another.
func (f *function) weave(columns []llvmir.Value) llvmir.Value {
	n := len(columns)
	return f.Shuffle(f.Concat(columns), n*f.lanes, func(i int) int { return i%n*f.lanes + i/n })
}
