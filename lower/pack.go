package lower

import (
	"fmt"

	"spmdc/lower/llvmir"
)

// tableLanes is the most lanes whose every mask gets a row in a table.
const tableLanes = 8

// packStore stores the active lanes of x next to each other. It compresses them
// in a register and stores the front of that, as compressing stores are slow.
func (f *function) packStore(x, addr llvmir.Value) {
	if f.mask.on == nil {
		f.Store(x, addr, 1)
		return
	}
	elem := x.Type.Elem()
	lanes := min(f.lanes, f.registerLanes(elem))
	native := f.target.CompressIntrinsic() != "" && elem.ElemBits() >= 32
	if !native {
		lanes = min(lanes, tableLanes)
	}
	sets := f.activeSets(lanes)
	for i, piece := range f.Split(f.Bitcast(x, x.Type.Of(llvmir.Int(elem.ElemBits()))), lanes) {
		if native {
			piece = f.Overloaded(f.target.CompressIntrinsic(), piece, piece, f.Slice(f.bits(f.mask.on), i*lanes, lanes))
		} else {
			piece = f.rearrange(piece, sets[i], compressing)
		}
		count := f.Overloaded("llvm.ctpop", sets[i])
		f.storeFirst(piece, addr, count)
		addr = f.Index(addr, count, sizeOf(elem))
	}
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
	lanes := min(f.lanes, f.registerLanes(elem), tableLanes)
	var pieces []llvmir.Value
	for _, set := range f.activeSets(lanes) {
		count := f.Overloaded("llvm.ctpop", set)
		pieces = append(pieces, f.rearrange(f.loadFirst(elem.Vector(lanes), addr, count), set, expanding))
		addr = f.Index(addr, count, sizeOf(elem))
	}
	return f.Concat(pieces)
}

// activeSets cuts the mask into sets of n lanes, each an i64 with a bit for a lane.
func (f *function) activeSets(n int) []llvmir.Value {
	all := f.Resize(f.ballot(f.bits(f.mask.on)), llvmir.Int(max(f.lanes, 64)), false)
	sets := make([]llvmir.Value, f.lanes/n)
	for i := range sets {
		set := f.Resize(f.Binary("lshr", all, llvmir.Const(all.Type, int64(i*n))), llvmir.I64, false)
		sets[i] = f.Binary("and", set, i64(1<<n-1))
	}
	return sets
}

// firstLanes is the vector of i1 that holds in the first count lanes.
func (f *function) firstLanes(lanes int, count llvmir.Value) llvmir.Value {
	order := llvmir.Series(llvmir.I32.Vector(lanes), func(lane int) int64 { return int64(lane) })
	return f.Compare("icmp slt", order, f.Splat(f.Resize(count, llvmir.I32, false), lanes))
}

// packing is a direction in which rearrange moves lanes.
type packing string

const (
	compressing packing = "compress" // from the chosen lanes to the front
	expanding   packing = "expand"   // from the front to the chosen lanes
)

// rearrange permutes x by the row of a table that a set of lanes picks.
func (f *function) rearrange(x, set llvmir.Value, direction packing) llvmir.Value {
	lanes, bits := x.Type.Lanes, x.Type.ElemBits()
	parts := 1 // units that the permuting instruction moves, in each lane
	if p, _, ok := f.target.BestPermute(bits, lanes); ok {
		parts = bits / p.Bits
	}
	units := lanes * parts
	table := f.table(fmt.Sprintf("spmdc.%s.%dx%d", direction, lanes, parts), func() []byte {
		return packingOrders(direction, lanes, parts)
	})
	row := f.Index(table, set, int64(units))
	order := f.Resize(f.Load(llvmir.I8.Vector(units), row, 1), llvmir.I32, false)
	return f.Bitcast(f.permute(f.Bitcast(x, llvmir.Int(bits/parts).Vector(units)), order), x.Type)
}

// packingOrders has a row for each set of lanes, which says where each unit of the result comes from.
func packingOrders(direction packing, lanes, parts int) []byte {
	table := make([]byte, lanes*parts<<lanes)
	for set := range 1 << lanes {
		row, packed := table[set*lanes*parts:], 0
		for unit := range lanes * parts {
			if set>>(unit/parts)&1 == 0 {
				continue
			}
			if direction == compressing {
				row[packed] = byte(unit)
			} else {
				row[unit] = byte(packed)
			}
			packed++
		}
	}
	return table
}

// storeFirst stores the first count lanes of x, and touches nothing beyond them.
//
// Without mask registers a masked store is missing or, on AMD's processors, very
// slow. Instead a few overlapping stores cover every count up to tableLanes, and
// those that would reach too far go to the stack. Nothing branches on the count.
func (f *function) storeFirst(x, addr, count llvmir.Value) {
	lanes, size := x.Type.Lanes, sizeOf(x.Type.Elem())
	if f.target.MaskRegisters {
		f.storeWhere(x, addr, f.firstLanes(lanes, count))
		return
	}
	// LLVM would turn the choice of a separate stack variable into a branch.
	buffer := f.Alloca(x.Type.Vector(2*lanes), groupBits/8) // aligning it further would cost the function a frame
	f.Store(x, buffer, groupBits/8)
	discard := f.Offset(buffer, sizeOf(x.Type))
	unpredictable := ", !unpredictable " + f.out.Node("!{}")
	store := func(n int, part, at llvmir.Value) {
		fits := f.Compare("icmp uge", count, i64(int64(n)))
		to := f.Index(addr, at, size)
		f.Store(part, f.Emit(llvmir.Ptr, "select ", fits.String(), ", ", to.String(), ", ", discard.String(), unpredictable), 1)
	}
	for n := lanes / 2; n >= 1; n /= 2 {
		if n == lanes/2 || n > 1 {
			store(n, f.Slice(x, 0, n), i64(0))
		}
		if n == lanes/2 || n == 1 {
			last := f.Overloaded("llvm.usub.sat", count, i64(int64(n)))
			store(n, f.Load(x.Type.Vector(n), f.Index(buffer, last, size), 1), last)
		}
	}
}

// loadFirst loads a vector of which only the first count lanes may be readable.
func (f *function) loadFirst(t llvmir.Type, addr, count llvmir.Value) llvmir.Value {
	lanes, outer := f.lanes, f.mask
	defer func() { f.lanes, f.mask = lanes, outer }()
	f.lanes, f.mask = t.Lanes, mask{on: f.fromBits(f.firstLanes(t.Lanes, count)), maybeEmpty: true}
	return f.maskedLoad(t, addr)
}
