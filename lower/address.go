package lower

import (
	"math"

	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
)

// scattered is an address for each lane: base + index*scale, or the pointers in index if there is no base.
type scattered struct {
	base, index llvmir.Value
	scale       int64
	step        llvmir.Value // if valid, the indices go up by this i64 from lane to lane
	zeroIsSafe  bool         // the row at index 0 exists, whichever lanes are active
}

// scatteredAddress takes an access's address apart, keeping the varying part in
// 32 bits wherever that is exact, and moving what is uniform to the base.
func (f *function) scatteredAddress(a access) scattered {
	addr := a.Args[0]
	if a.regular() {
		if span := a.stride * int64(f.lanes); span == int64(int32(span)) {
			return scattered{base: f.scalar(addr), index: f.series(llvmir.I32, a.stride), scale: 1}
		}
		return scattered{base: f.scalar(addr), index: f.series(llvmir.I64, a.stride), scale: 1}
	}
	form := spmdcfg.LinearizeUpTo(addr, keptWhole)
	if !form.Root.Shape.Uniform() {
		pointers := f.vector(addr)
		if a.Has(spmdcfg.Lanewise) {
			pointers = f.Index(pointers, f.series(llvmir.I64, 1), a.size)
		}
		return scattered{index: pointers}
	}
	s := scattered{base: f.Offset(f.scalar(form.Root), form.Const)}
	object := form.Root.ObjectSize()
	s.zeroIsSafe = form.Const >= 0 && form.Const+int64(a.count)*a.size <= object
	// Within a variable the whole offset fits in 32 bits, though a part of it may not.
	whole := a.Has(spmdcfg.Lanewise) && s.zeroIsSafe && object <= math.MaxInt32
	var terms []term
	for _, t := range form.Terms {
		if t.Value.Shape.Uniform() && !whole {
			s.base, s.zeroIsSafe = f.Index(s.base, f.index(t.Value), t.Coef), false
		} else {
			terms, s.step = append(terms, term{f.vector(t.Value), t.Coef}), f.runTimeStride(t.Value)
		}
	}
	switch {
	case a.Has(spmdcfg.Lanewise):
		terms = append(terms, term{f.series(llvmir.I32, 1), a.size})
	case len(terms) == 0: // its varying parts cancel
		terms = append(terms, term{f.series(llvmir.I32, 0), a.size})
	}
	if s.index, s.scale = f.sum(terms, a.size, s.zeroIsSafe && object <= math.MaxInt32); s.index != terms[0].vector {
		s.step = llvmir.Value{}
	}
	return s
}

// runTimeStride is the stride of an index that is affine times uniform, as in a matrix's column.
func (f *function) runTimeStride(v *spmdcfg.Value) llvmir.Value {
	if v.Op == spmdcfg.OpMul && v.Has(spmdcfg.NoWrap) {
		for i, x := range v.Args {
			if other := v.Args[1-i]; x.Shape.Stride == 1 && other.Shape.Uniform() {
				return f.index(other)
			}
		}
	}
	return llvmir.Value{}
}

// keptWhole reports whether an index is better computed as it stands than term
// by term: all but a uniform offset from a varying value are.
func keptWhole(v *spmdcfg.Value) bool {
	switch v.Op {
	case spmdcfg.OpAdd:
		return v.Args[0].Shape.Uniform() == v.Args[1].Shape.Uniform()
	case spmdcfg.OpSub:
		return v.Args[0].Shape.Uniform() || !v.Args[1].Shape.Uniform()
	}
	return v.Op != spmdcfg.OpSExt
}

type term struct {
	vector llvmir.Value
	coef   int64
}

// sum adds up terms as one index and its scale. If small, the total fits in 32 bits.
func (f *function) sum(terms []term, size int64, small bool) (index llvmir.Value, scale int64) {
	if t := terms[0]; len(terms) == 1 && t.coef > 0 && t.vector.Type.ElemBits() >= 32 && (!small || t.coef <= 8) {
		return t.vector, t.coef
	}
	elem := llvmir.I64
	if small {
		elem = llvmir.I32
	}
	scale = size
	for _, t := range terms {
		for t.coef%scale != 0 {
			scale /= 2
		}
	}
	for _, t := range terms {
		x := f.Resize(t.vector, elem, true)
		x = f.Binary("mul", x, llvmir.Const(x.Type, t.coef/scale))
		if index.Valid() {
			x = f.Binary("add", index, x)
		}
		index = x
	}
	return index, scale
}

// pointers is the address of each lane, as a vector.
func (f *function) pointers(s scattered) llvmir.Value {
	if !s.base.Valid() {
		return s.index
	}
	return f.Index(s.base, s.index, s.scale)
}

// laneAddresses returns a function that gives each lane's address as a scalar.
func (f *function) laneAddresses(s scattered) func(lane int) llvmir.Value {
	laneIndex := func(lane int) llvmir.Value { return f.Lane(s.index, lane) }
	if s.index.Type.Elem() == llvmir.I32 && !s.index.IsConstant() && !s.step.Valid() {
		// Moves out of a vector register are slow, so take two indices with each.
		// Without the fence, LLVM 22 can take the whole pair for the first index.
		pairs := f.fence(f.Bitcast(s.index, llvmir.I64.Vector(f.lanes/2)))
		laneIndex = func(lane int) llvmir.Value {
			pair := f.Lane(pairs, lane/2)
			return f.Binary("ashr", f.Binary("shl", pair, i64(int64(32-lane%2*32))), i64(32))
		}
	}
	var addrs []llvmir.Value
	return func(lane int) llvmir.Value {
		for len(addrs) <= lane {
			if n := len(addrs); n > 0 && s.step.Valid() {
				// Frozen, or LLVM would keep a pointer for each lane across the loop.
				addrs = append(addrs, f.Freeze(f.Index(addrs[n-1], s.step, s.scale)))
			} else {
				addrs = append(addrs, f.pointers(scattered{base: s.base, index: laneIndex(n), scale: s.scale}))
			}
		}
		return addrs[lane]
	}
}

// borrowing gives the inactive lanes of x the value in lane, an active one.
func (f *function) borrowing(x, lane llvmir.Value) llvmir.Value {
	return f.blend(x, f.Splat(f.Extract(x, lane), f.lanes))
}
