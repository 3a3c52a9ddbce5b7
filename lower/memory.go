package lower

import (
	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
)

// memory lowers the operations on memory, and the markers that need no code.
func (f *function) memory(v *spmdcfg.Value) lowered {
	switch v.Op {
	case spmdcfg.OpSlot:
		return lowered{scalar: f.slot(v)}
	case spmdcfg.OpAlloca:
		return f.wrap(f.Emit(llvmir.Ptr, "alloca i8, ", f.scalar(v.Args[0]).String(), ", align 64"))
	case spmdcfg.OpLoad:
		return f.wrap(f.fromMemory(v.Type, f.load(v)))
	case spmdcfg.OpLoadRow:
		return lowered{row: f.loadRows(f.accessOf(v, v.Type, int(v.Int)))}
	case spmdcfg.OpLookup:
		return f.wrap(f.lookup(v))
	case spmdcfg.OpStore, spmdcfg.OpStoreRow:
		f.store(v)
	case spmdcfg.OpMemCopy, spmdcfg.OpMemMove, spmdcfg.OpMemSet:
		f.blockOperation(v)
	case spmdcfg.OpPrefetch:
		f.Intrinsic(llvmir.Void, "llvm.prefetch.p0", f.scalar(v.Args[0]), i32(int(v.Int>>2)), i32(int(v.Int&3)), i32(1))
	case spmdcfg.OpAtomic:
		value := f.scalar(v.Args[1])
		return f.wrap(f.Emit(value.Type, "atomicrmw ", v.Aux.(string), " ", f.scalar(v.Args[0]).String(), ", ", value.String(), " seq_cst"))
	case spmdcfg.OpCmpXchg:
		return f.wrap(f.compareExchange(v))
	case spmdcfg.OpFence:
		f.Emit(llvmir.Void, "fence seq_cst")
	case spmdcfg.OpAssume:
		f.Intrinsic(llvmir.Void, "llvm.assume", f.scalar(v.Args[0]))
	}
	return lowered{}
}

func (f *function) slot(v *spmdcfg.Value) llvmir.Value {
	slot := v.Aux.(*spmdcfg.Slot)
	align := max(slot.Align, 1)
	if register := int64(f.target.VectorBits / 8); slot.Size >= register {
		align = max(align, register)
	}
	addr := f.Alloca(llvmir.Bytes(slot.Size), align)
	if f.debug != nil {
		f.debug.slot(f, v, addr)
	} else if v.Parent.Owner != nil {
		// Its old contents are dead, so LLVM need not carry them around a loop.
		f.Intrinsic(llvmir.Void, "llvm.lifetime.start.p0", i64(slot.Size), addr)
	}
	return addr
}

func (f *function) compareExchange(v *spmdcfg.Value) llvmir.Value {
	t := llvmir.Int(v.Type.Bits())
	pair := f.Emit(llvmir.Type{Scalar: "{" + t.Scalar + ", i1}"}, "cmpxchg ", f.scalar(v.Args[0]).String(), ", ",
		f.Bitcast(f.scalar(v.Args[1]), t).String(), ", ", f.Bitcast(f.scalar(v.Args[2]), t).String(), " seq_cst seq_cst")
	return f.Bitcast(f.Emit(t, "extractvalue ", pair.String(), ", 0"), scalarTypes[v.Type])
}

func (f *function) fromMemory(t spmdcfg.Type, x llvmir.Value) llvmir.Value {
	if t == spmdcfg.Bool {
		return f.Compare("icmp ne", x, llvmir.Zero(x.Type))
	}
	return x
}

func (f *function) toMemory(x llvmir.Value) llvmir.Value {
	if x.Type.Elem() == llvmir.I1 {
		return f.Cast("zext", x, llvmir.I8)
	}
	return x
}

// access is a load or store of a row of consecutive elements for each lane.
type access struct {
	*spmdcfg.Value
	elem   llvmir.Type
	size   int64 // of an element
	count  int   // elements in a row
	stride int64 // bytes from one lane's row to the next, if regular
}

func (f *function) accessOf(v *spmdcfg.Value, t spmdcfg.Type, count int) access {
	a := access{Value: v, elem: memoryType(t), size: t.Size(), count: count, stride: v.Args[0].Shape.Stride}
	if v.Has(spmdcfg.Lanewise) {
		a.stride += a.size
	}
	return a
}

// regular reports whether the lanes' addresses are evenly spaced.
func (a access) regular() bool { return !a.Args[0].Shape.Varying }

func (a access) contiguous() bool { return a.regular() && a.count == 1 && a.stride == a.size }

// canStream adds the test that a whole vector's address suits the instructions that bypass the cache, and
// gives that alignment. The access for when it does not must be volatile, or LLVM would merge the two.
func (f *function) canStream(a access) (aligned llvmir.Value, alignment int64) {
	alignment = min(a.size*int64(f.lanes), int64(f.target.VectorBits/8))
	return f.Compare("icmp eq", f.Binary("and", f.Bitcast(f.scalar(a.Args[0]), llvmir.I64), i64(alignment-1)), i64(0)), alignment
}

func (f *function) loadVector(a access) llvmir.Value {
	t, addr := a.elem.Vector(f.lanes), f.scalar(a.Args[0])
	if !a.Has(spmdcfg.Streaming) {
		return f.Load(t, addr, a.size)
	}
	aligned, alignment := f.canStream(a)
	return f.choose(aligned, llvmir.Likely, t, func() llvmir.Value { return f.Load(t, addr, alignment, f.hints(a)...) },
		func() llvmir.Value { return f.loadVolatile(t, addr) })
}

func (f *function) storeVector(a access, x llvmir.Value) {
	addr := f.scalar(a.Args[0])
	if !a.Has(spmdcfg.Streaming) {
		f.Store(x, addr, a.size)
		return
	}
	aligned, alignment := f.canStream(a)
	f.Either(aligned, llvmir.Likely, func() { f.Store(x, addr, alignment, f.hints(a)...) }, func() {
		f.Emit(llvmir.Void, "store volatile ", x.String(), ", ", addr.String(), ", align 1")
	})
}

func (f *function) hints(a access) []string {
	if a.Has(spmdcfg.Streaming) {
		return []string{"!nontemporal " + f.out.Node("!{i32 1}")}
	}
	return nil
}

func (f *function) load(v *spmdcfg.Value) llvmir.Value {
	a := f.accessOf(v, v.Type, 1)
	t := a.elem.Vector(f.lanes)
	switch {
	case v.Shape.Uniform():
		return f.Load(a.elem, f.scalar(v.Args[0]), a.size)
	case f.values[v.ID].vector.Valid(): // it was a companion
		return f.values[v.ID].vector
	case !a.contiguous():
		if f.mask.on == nil && !f.target.PrefersGather(a.elem.ElemBits(), false) {
			if others := f.companions(v); others != nil {
				f.gatherTogether(append([]*spmdcfg.Value{v}, others...))
				return f.values[v.ID].vector
			}
		}
		return f.loadRows(a)[0]
	case f.mask.on == nil || v.Args[0].Shape.Uniform() || v.Has(spmdcfg.Private):
		return f.loadVector(a)
	}
	return f.maskedLoad(t, f.scalar(v.Args[0]))
}

func (f *function) store(v *spmdcfg.Value) {
	addr, value := v.Args[0], v.Args[1]
	a := f.accessOf(v, value.Type, len(v.Args)-1)
	if a.regular() && a.stride == 0 && a.count == 1 {
		f.Store(f.toMemory(f.lastLane(value)), f.scalar(addr), a.size, f.hints(a)...)
		return
	}
	columns := make([]llvmir.Value, a.count)
	for i := range columns {
		columns[i] = f.toMemory(f.vector(v.Args[i+1]))
	}
	x := columns[0]
	switch {
	case !a.contiguous():
		f.storeRows(a, columns)
	case f.mask.on == nil || v.Has(spmdcfg.Whole):
		f.storeVector(a, x)
	case v.Has(spmdcfg.Private) || addr.Shape.Uniform() && addr.Root().Op == spmdcfg.OpSlot:
		old := f.Load(x.Type, f.scalar(addr), a.size)
		if f.canMask(a.elem) && !f.target.MaskRegisters {
			old = f.fence(old) // or LLVM makes a masked store of it after all
		}
		f.Store(f.blend(x, old), f.scalar(addr), a.size)
	default:
		f.maskedStore(x, f.scalar(addr))
	}
}

// lastLane is v in the highest active lane.
func (f *function) lastLane(v *spmdcfg.Value) llvmir.Value {
	if v.Shape.Uniform() {
		return f.scalar(v)
	}
	return f.Extract(f.vector(v), f.lastActive())
}

func sizeOf(t llvmir.Type) int64 { return int64(t.Bits() / 8) }

func (f *function) blockOperation(v *spmdcfg.Value) {
	to, from, size := f.scalar(v.Args[0]), f.scalar(v.Args[1]), f.scalar(v.Args[2])
	if f.opts.Freestanding {
		f.blockLoop(v.Op, to, from, size)
		return
	}
	name := map[spmdcfg.Op]string{spmdcfg.OpMemCopy: "memcpy.p0", spmdcfg.OpMemMove: "memmove.p0", spmdcfg.OpMemSet: "memset"}[v.Op]
	f.Intrinsic(llvmir.Void, "llvm."+name+".p0.i64", to, from, size, llvmir.Const(llvmir.I1, 0))
}

// blockLoop copies or fills memory without the C library: by registers, then by bytes.
func (f *function) blockLoop(op spmdcfg.Op, to, from, size llvmir.Value) {
	done := i64(0)
	for _, step := range []int64{16, 1} {
		t := llvmir.I8.Vector(int(step))
		end := f.Binary("and", size, i64(-step))
		f.when(f.Compare("icmp slt", done, end), llvmir.Even, func() {
			f.repeat(done, func(count llvmir.Value) (next, again llvmir.Value) {
				next = f.Binary("add", count, i64(step))
				at := count
				if op == spmdcfg.OpMemMove { // run backwards if the source comes first
					at = f.Select(f.Compare("icmp ult", from, to), f.Binary("sub", size, next), count)
				}
				if op == spmdcfg.OpMemSet {
					f.Store(f.Splat(from, t.Lanes), f.Index(to, at, 1), 1)
				} else {
					f.Store(f.Load(t, f.Index(from, at, 1), 1), f.Index(to, at, 1), 1)
				}
				return next, f.Compare("icmp slt", next, end)
			})
		})
		done = end
	}
}
