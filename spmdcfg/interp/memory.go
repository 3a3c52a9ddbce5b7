package interp

import (
	"encoding/binary"
	"fmt"
	"slices"

	"spmdc/spmdcfg"
)

// An address is an allocation's number above the offset within it, so that no
// reasonable index leads from one allocation into another.
const (
	offsetBits    = 36
	maxAllocation = 1 << 28
)

// allocation is a global, a slot, a caller's buffer or, with no bytes, a function.
type allocation struct {
	bytes    []byte
	known    []bool
	readOnly bool
	fn       *spmdcfg.Func
}

func (m *Machine) add(a *allocation) int64 {
	m.memory = append(m.memory, a)
	return int64(len(m.memory)) << offsetBits
}

// Alloc gives the program a copy of data, and returns its address.
func (m *Machine) Alloc(data []byte) int64 {
	return m.add(&allocation{bytes: slices.Clone(data), known: slices.Repeat([]bool{true}, len(data))})
}

// Read returns a copy of the program's memory. It fails on a byte that is unspecified.
func (m *Machine) Read(address, size int64) ([]byte, error) {
	a, ok := m.view(address, size)
	if !ok {
		return nil, fmt.Errorf("%d bytes at %#x are out of bounds", size, address)
	}
	if i := slices.Index(a.known, false); i >= 0 {
		return nil, fmt.Errorf("byte %d is unspecified", i)
	}
	return slices.Clone(a.bytes), nil
}

// view returns the part of an allocation that is size bytes at address, if they are all there.
func (m *Machine) view(address, size int64) (allocation, bool) {
	index, start := address>>offsetBits-1, address&(1<<offsetBits-1)
	if index < 0 || index >= int64(len(m.memory)) {
		return allocation{}, false
	}
	a := m.memory[index]
	if a == nil || size < 0 || size > int64(len(a.bytes))-start {
		return allocation{}, false
	}
	return allocation{a.bytes[start:][:size], a.known[start:][:size], a.readOnly, a.fn}, true
}

func (m *Machine) free(addresses []int64) {
	for _, address := range addresses {
		m.memory[address>>offsetBits-1] = nil
	}
}

func (m *Machine) layOut() {
	m.symbols = map[any]int64{}
	for _, fn := range m.module.Funcs {
		m.symbols[fn] = m.add(&allocation{fn: fn})
	}
	for _, g := range m.module.Globals {
		bytes := make([]byte, g.Size)
		copy(bytes, g.Init)
		m.symbols[g] = m.add(&allocation{bytes: bytes, known: slices.Repeat([]bool{!g.Extern}, len(bytes)), readOnly: g.Const})
	}
	for _, g := range m.module.Globals {
		for _, r := range g.Relocs {
			target := m.symbols[r.Func] + m.symbols[r.Global] + r.Addend
			place, _ := m.view(m.symbols[g]+r.Offset, spmdcfg.Ptr.Size())
			binary.LittleEndian.PutUint64(place.bytes, uint64(target))
		}
	}
}

// reach returns the memory that the program accesses.
func (f *frame) reach(address, size int64, writing bool) allocation {
	a, ok := f.view(address, size)
	if !ok {
		f.trap("%d bytes at %#x are out of bounds", size, address)
	}
	if writing && a.readOnly {
		f.trap("%#x is read-only", address)
	}
	return a
}

func (f *frame) load(t spmdcfg.Type, address int64) (bits int64, known bool) {
	a := f.reach(address, t.Size(), false)
	var word [8]byte
	copy(word[:], a.bytes)
	bits = int64(binary.LittleEndian.Uint64(word[:]))
	return t.Wrap(bits), !slices.Contains(a.known, false) && (t != spmdcfg.Bool || bits <= 1)
}

func (f *frame) store(t spmdcfg.Type, address, bits int64, known bool) {
	a := f.reach(address, t.Size(), true)
	for i := range a.bytes {
		a.bytes[i], a.known[i] = byte(bits>>(8*i)), known
	}
}

// fresh makes storage of unspecified content the result of v.
func (f *frame) fresh(v *spmdcfg.Value, size int64) int64 {
	if size < 0 || size > maxAllocation {
		f.trap("cannot allocate %d bytes", size)
	}
	address := f.add(&allocation{bytes: make([]byte, size), known: make([]bool, size)})
	f.of(v).fill(address, true)
	return address
}

// access runs the operations on memory.
func (f *frame) access(v *spmdcfg.Value, active lanes) {
	switch v.Op {
	case spmdcfg.OpSlot:
		f.stack = append(f.stack, f.fresh(v, v.Aux.(*spmdcfg.Slot).Size))
	case spmdcfg.OpAlloca:
		f.heap = append(f.heap, f.fresh(v, f.uniform(0)))
	case spmdcfg.OpLoad:
		f.loadLanes(v, active)
	case spmdcfg.OpStore:
		f.storeLanes(v, active)
	case spmdcfg.OpMemCopy, spmdcfg.OpMemMove, spmdcfg.OpMemSet:
		if size := f.uniform(2); size != 0 {
			f.bulk(v, size)
		}
	case spmdcfg.OpAtomic, spmdcfg.OpCmpXchg:
		f.atomic(v)
	}
}

// laneAddress is where one lane of a load or store of type t goes.
func (f *frame) laneAddress(v *spmdcfg.Value, t spmdcfg.Type, lane int) int64 {
	address := f.lane(f.of(v.Args[0]), lane)
	if v.Has(spmdcfg.Lanewise) {
		address += int64(lane) * t.Size()
	}
	return address
}

func (f *frame) loadLanes(v *spmdcfg.Value, active lanes) {
	out := f.of(v)
	if v.Shape.Uniform() {
		out.fill(f.load(v.Type, f.uniform(0)))
		return
	}
	if v.Args[0].Shape.Uniform() {
		active = f.everyone
	}
	out.known = 0
	for lane := range active.each() {
		bits, known := f.load(v.Type, f.laneAddress(v, v.Type, lane))
		out.set(lane, bits, known)
	}
}

func (f *frame) storeLanes(v *spmdcfg.Value, active lanes) {
	value := v.Args[1]
	if v.Has(spmdcfg.Whole) {
		active = f.everyone
	} else if active != f.everyone && besideSlot(v) {
		for lane := range f.everyone.each() {
			if _, known := f.load(value.Type, f.laneAddress(v, value.Type, lane)); !known {
				active |= 1 << lane
			}
		}
	}
	for lane := range active.each() {
		bits, known := f.of(value).get(lane)
		f.store(value.Type, f.laneAddress(v, value.Type, lane), bits, known)
	}
}

// besideSlot reports whether a lanewise store goes straight into a slot, with no divergent
// construct or foreach between the two. It then initialises the inactive lanes too.
func besideSlot(store *spmdcfg.Value) bool {
	slot := store.Args[0].Root()
	if !store.Has(spmdcfg.Lanewise) || !store.Args[0].Shape.Uniform() || slot.Op != spmdcfg.OpSlot {
		return false
	}
	for r := store.Parent; r != slot.Parent; r = r.Outer() {
		if r.Owner.Divergent || r.Owner.Op == spmdcfg.OpForeach {
			return false
		}
	}
	return true
}

func (f *frame) bulk(v *spmdcfg.Value, size int64) {
	to := f.reach(f.uniform(0), size, true)
	if v.Op == spmdcfg.OpMemSet {
		for i := range to.bytes {
			to.bytes[i], to.known[i] = byte(f.uniform(1)), true
		}
		return
	}
	from := f.reach(f.uniform(1), size, false)
	if gap := f.uniform(0) - f.uniform(1); v.Op == spmdcfg.OpMemCopy && gap != 0 && max(gap, -gap) < size {
		f.trap("the two ranges overlap")
	}
	copy(to.bytes, from.bytes)
	copy(to.known, from.known)
}

// atomicOp is the operation that an atomicrmw of the given name applies.
func atomicOp(name string) spmdcfg.Op {
	if name == "min" || name == "max" {
		name = "s" + name
	}
	return spmdcfg.OpNamed(name)
}

func (f *frame) atomic(v *spmdcfg.Value) {
	address, next, ok := f.uniform(0), f.uniform(1), true
	old, known := f.load(v.Type, address)
	switch {
	case v.Op == spmdcfg.OpCmpXchg && old == next:
		next = f.uniform(2)
	case v.Op == spmdcfg.OpCmpXchg:
		next = old
	case v.Aux != "xchg":
		next, ok = spmdcfg.Eval(atomicOp(v.Aux.(string)), v.Type, v.Type, old, next)
	}
	if !ok {
		f.trap("the interpreter does not know the atomic %v", v.Aux)
	}
	f.store(v.Type, address, next, known || v.Aux == "xchg")
	f.of(v).fill(old, known)
}

func (f *frame) packed(v *spmdcfg.Value, active lanes) {
	address, out := f.uniform(0), f.of(v)
	out.known = 0
	for lane := range active.each() {
		if v.Op == spmdcfg.OpPackLoad {
			bits, known := f.load(v.Type, address)
			out.set(lane, bits, known)
			address += v.Type.Size()
		} else {
			bits, known := f.of(v.Args[1]).get(lane)
			f.store(v.Args[1].Type, address, bits, known)
			address += v.Args[1].Type.Size()
		}
	}
}
