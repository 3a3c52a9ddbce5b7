package lower

import "spmdc/lower/llvmir"

// step is a regular access's stride in elements, or 0 if wide accesses and shuffles do not suit it.
func (f *function) step(a access) int {
	if !a.regular() || a.stride%a.size != 0 || f.mask.on != nil && !f.canMask(a.elem) {
		return 0
	}
	step := int(a.stride / a.size)
	if abs(step) < a.count || !f.target.ShufflesStride(abs(step), a.elem.ElemBits()) {
		return 0
	}
	return step
}

func abs(n int) int { return max(n, -n) }

// loadRows loads a vector for each element of a row.
func (f *function) loadRows(a access) []llvmir.Value {
	step := f.step(a)
	if step == 0 {
		return f.gatherRows(a)
	}
	if bits := a.count * a.elem.ElemBits(); step == a.count && f.mask.on == nil && a.count > 1 && (bits == 16 || bits == 32) {
		// Shifts take a word apart more cheaply than shuffles, above all if the parts are widened again.
		return f.columnsOf(f.Load(llvmir.Int(bits).Vector(f.lanes), f.scalar(a.Args[0]), 1), a.elem, a.count)
	}
	pieces := make([][]llvmir.Value, a.count)
	f.forEachSpan(a, step, func(s span) {
		loaded := f.loadSpan(s)
		for i := range pieces {
			pieces[i] = append(pieces[i], f.Shuffle(loaded, s.lanes, func(lane int) int { return s.position(s.start(lane) + i) }))
		}
	})
	return f.concatEach(pieces)
}

func (f *function) concatEach(pieces [][]llvmir.Value) []llvmir.Value {
	joined := make([]llvmir.Value, len(pieces))
	for i := range pieces {
		joined[i] = f.Concat(pieces[i])
	}
	return joined
}

// span is the memory that one register's worth of lanes reaches into. It ends
// at the last element used, so a wide access never runs past the array.
type span struct {
	access
	addr         llvmir.Value // of its lowest element
	first, lanes int
	step, length int // in elements
}

func (f *function) forEachSpan(a access, step int, visit func(span)) {
	lanes := min(f.lanes, f.registerLanes(a.elem))
	for first := 0; first < f.lanes; first += lanes {
		lowest := min(first*step, (first+lanes-1)*step)
		addr := f.Offset(f.scalar(a.Args[0]), int64(lowest)*a.size)
		visit(span{access: a, addr: addr, first: first, lanes: lanes, step: step, length: (lanes-1)*abs(step) + a.count})
	}
}

// start is where a lane's row begins.
func (s span) start(lane int) int {
	if s.step < 0 {
		lane -= s.lanes - 1
	}
	return lane * s.step
}

// owner is the lane whose row holds an element, and the element's place in that row, which may be a gap.
func (s span) owner(element int) (lane, column int) {
	lane, column = element/abs(s.step), element%abs(s.step)
	if s.step < 0 {
		lane = s.lanes - 1 - lane
	}
	return lane, column
}

// position is where loadSpan puts an element. Its last load is moved back to end with the span.
func (s span) position(element int) int {
	if whole := s.length / s.lanes * s.lanes; element >= whole {
		return element + s.lanes - (s.length - whole)
	}
	return element
}

// used is the mask for n elements of a span, from the given one on.
func (f *function) used(s span, from, n int) llvmir.Value {
	on := f.wide(f.active())
	if f.target.MaskRegisters && f.mask.on != nil {
		// LLVM 22 may make this shuffle a bare kshift, which lets the bits of higher lanes through.
		on = f.fence(f.Cast("sext", on, llvmir.I32))
	}
	return f.signs(f.Shuffle2(on, llvmir.Zero(on.Type), n, func(i int) int {
		if lane, column := s.owner(from + i); column < s.count {
			return s.first + lane
		}
		return f.lanes
	}))
}

func (f *function) loadSpan(s span) llvmir.Value {
	if f.mask.on == nil && s.length%s.lanes == 0 {
		return f.Load(s.elem.Vector(s.length), s.addr, s.size)
	}
	var loads []llvmir.Value
	t := s.elem.Vector(s.lanes)
	for at := 0; at < s.length; at += s.lanes {
		from := min(at, s.length-s.lanes)
		if addr := f.Offset(s.addr, int64(from)*s.size); f.mask.on == nil {
			loads = append(loads, f.Load(t, addr, s.size))
		} else {
			loads = append(loads, f.loadWhere(t, addr, f.used(s, from, s.lanes)))
		}
	}
	return f.Concat(loads)
}

// storeRows stores a vector for each element of a row.
func (f *function) storeRows(a access, columns []llvmir.Value) {
	if f.prefersTail() && a.regular() && a.stride == int64(a.count)*a.size && f.target.ShufflesStride(a.count, a.elem.ElemBits()) {
		f.storeInRange(f.weave(columns), f.scalar(a.Args[0]))
		return
	}
	step := f.step(a)
	dense := abs(step) == a.count
	sparse := !dense && abs(step) >= min(f.lanes, f.registerLanes(a.elem)) // it would take a store for each lane anyway
	if step == 0 || sparse || !f.target.MaskRegisters && (!dense || f.mask.on != nil && a.count > 1) {
		f.scatterRows(a, columns)
		return
	}
	f.forEachSpan(a, step, func(s span) {
		pieces := make([]llvmir.Value, a.count)
		for i, column := range columns {
			pieces[i] = f.Slice(column, s.first, s.lanes)
		}
		if step == a.count && a.count%2 == 1 && a.count > 1 && a.size == 4 && s.lanes == 8 && f.mask.on == nil && !f.target.MaskRegisters {
			f.Store(f.weaveOdd(s, pieces), s.addr, s.size)
			return
		}
		n := s.lanes * abs(step)
		woven := f.Shuffle(f.Concat(pieces), n, func(element int) int {
			lane, column := s.owner(element)
			return min(column, a.count-1)*s.lanes + lane
		})
		if dense && f.mask.on == nil {
			f.Store(woven, s.addr, s.size)
			return
		}
		for at := 0; at < n; at += s.lanes {
			f.storeWhere(f.Slice(woven, at, s.lanes), f.Offset(s.addr, int64(at)*s.size), f.used(s, at, s.lanes))
		}
	})
}

// weaveOdd weaves rows of an odd length with one permute for each column, and blends. Such a length
// is prime to the lanes, so each lane of a column goes to a different lane of the registers stored.
func (f *function) weaveOdd(s span, columns []llvmir.Value) llvmir.Value {
	turned := make([]llvmir.Value, s.count)
	for i, column := range columns {
		from := make([]int, s.lanes)
		for lane := range from {
			from[(lane*s.count+i)%s.lanes] = lane
		}
		turned[i] = f.fence(f.Shuffle(column, s.lanes, func(lane int) int { return from[lane] }))
	}
	return f.Shuffle(f.Concat(turned), s.length, func(element int) int { return element%s.count*s.lanes + element%s.lanes })
}
