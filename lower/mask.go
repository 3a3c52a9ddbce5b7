package lower

import (
	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
)

// predicate is a varying Bool, in whichever forms have been needed so far.
//
// Without mask registers, LLVM packs a vector of i1 into narrow lanes whenever
// it crosses from one block to another, and unpacks it again for each use. So
// between blocks a predicate travels in the machine's own form, as lanes of all
// ones or all zeros, behind a fence that stops LLVM from narrowing it again.
type predicate struct {
	home   *llvmir.Block  // where it was computed
	bits   llvmir.Value   // a vector of i1, for use in home
	wide   llvmir.Value   // a vector of integers, for use in home
	fenced llvmir.Value   // wide, for use anywhere
	parts  []llvmir.Value // bits in pieces, or in its stead; see inParts
}

// mask is the set of active lanes.
type mask struct {
	on         *predicate   // nil if every lane is
	count      llvmir.Value // if valid, this i64 says how many are, all at the front
	partial    bool         // some lane is known to be off
	maybeEmpty bool         // it has not been tested for an active lane
}

// setLanes fixes the vector length for a region, and a width for its masks that suits the data they select.
func (f *function) setLanes(lanes int, r *spmdcfg.Region) {
	var votes [65]int
	r.Walk(func(v *spmdcfg.Value) {
		if v.Shape.Varying && (v.Op.IsComparison() || v.Op == spmdcfg.OpSelect) {
			votes[v.Args[1].Type.Bits()] += weight(v, r)
		}
	})
	f.lanes, f.maskBits, f.partLanes = lanes, 32, lanes
	for _, bits := range []int{8, 16, 64} {
		if votes[bits] > votes[f.maskBits] && bits*lanes >= 128 {
			f.maskBits = bits
		}
	}
	if f.target.MaskRegisters {
		f.maskBits, f.partLanes = 1, f.target.VectorBits/f.maskBits
	}
}

// weight guesses how often v runs for each run of a region around it.
func weight(v *spmdcfg.Value, outer *spmdcfg.Region) int {
	const perLoop = 4
	for r := v.Parent; r != outer; r = r.Outer() {
		if r.Owner.Op == spmdcfg.OpLoop {
			return perLoop
		}
	}
	return 1
}

func (f *function) maskType() llvmir.Type { return llvmir.Int(f.maskBits).Vector(f.lanes) }

func (f *function) fromBits(bits llvmir.Value) *predicate {
	return &predicate{home: f.Block, bits: bits}
}

// fromWide makes a predicate of a vector that LLVM cannot see to be an extended comparison.
func (f *function) fromWide(wide llvmir.Value) *predicate {
	if wide.Type.Elem() == llvmir.I1 {
		return f.fromBits(wide)
	}
	if f.maskBits == 1 {
		return f.fromBits(f.signs(wide))
	}
	return &predicate{home: f.Block, wide: wide, fenced: wide}
}

// predicate is a Bool of any shape as a predicate.
func (f *function) predicate(v *spmdcfg.Value) *predicate {
	if v.Shape.Uniform() {
		return f.fromBits(f.vector(v))
	}
	return f.values[v.ID].pred
}

// hasBits reports whether p's vector of i1 can be used here for free.
func (f *function) hasBits(p *predicate) bool {
	return f.maskBits == 1 || p.bits.Valid() && (p.home == f.Block || p.bits.IsConstant())
}

// bits is p as a vector of i1.
func (f *function) bits(p *predicate) llvmir.Value {
	if f.hasBits(p) {
		return f.Repeat(f.whole(p), f.lanes)
	}
	return f.signs(f.Repeat(f.travelling(p), f.lanes))
}

func (f *function) signs(wide llvmir.Value) llvmir.Value {
	if wide.Type.Elem() == llvmir.I1 {
		return wide
	}
	return f.Compare("icmp slt", wide, llvmir.Zero(wide.Type))
}

// travelling is p's form for use in another block, of whatever lane width it began with.
func (f *function) travelling(p *predicate) llvmir.Value {
	if !p.fenced.Valid() {
		f.At(p.home, func() {
			if !p.wide.Valid() {
				p.wide = f.Cast("sext", p.bits, llvmir.Int(f.maskBits))
			}
			p.fenced = p.wide
			if p.wide.Type.Bits() >= 64 {
				p.fenced = f.fence(p.wide)
			}
		})
	}
	return p.fenced
}

// fence hides from LLVM, at no cost, how a vector was computed.
func (f *function) fence(wide llvmir.Value) llvmir.Value {
	floats := f.Bitcast(wide, llvmir.Float.Vector(wide.Type.Bits()/32))
	return f.Bitcast(f.Overloaded("llvm.arithmetic.fence", floats), wide.Type)
}

// wide is p as a vector of maskType, for use in the current block.
func (f *function) wide(p *predicate) llvmir.Value {
	switch {
	case p.home == f.Block && p.wide.Valid():
		return f.conform(p.wide)
	case f.hasBits(p):
		return f.Cast("sext", f.bits(p), f.maskType().Elem())
	}
	return f.portable(p)
}

// portable is p as a vector of maskType, for storing in a variable.
func (f *function) portable(p *predicate) llvmir.Value {
	if f.maskBits == 1 {
		return f.bits(p)
	}
	return f.conform(f.travelling(p))
}

func (f *function) conform(wide llvmir.Value) llvmir.Value {
	return f.Resize(f.Repeat(wide, f.lanes), f.maskType().Elem(), true)
}

// logic combines two predicates with and, or or xor.
func (f *function) logic(op string, p, q *predicate) *predicate {
	if f.inParts() {
		return f.combineParts(op, p, q)
	}
	if f.maskBits == 1 {
		return f.fromBits(f.Binary(op, f.bits(p), f.bits(q)))
	}
	return f.fromWide(f.Binary(op, f.wide(p), f.wide(q))) // LLVM would pack vectors of i1 to combine them
}

func (f *function) always(holds bool) *predicate {
	t := llvmir.I1.Vector(f.lanes)
	if holds {
		return f.fromBits(llvmir.Const(t, 1))
	}
	return f.fromBits(llvmir.Zero(t))
}

func (f *function) not(p *predicate) *predicate { return f.logic("xor", p, f.always(true)) }

// active is the current mask as a predicate.
func (f *function) active() *predicate {
	if f.mask.on == nil {
		return f.always(true)
	}
	return f.mask.on
}

// among is the active lanes where p holds.
func (f *function) among(p *predicate) *predicate {
	if f.mask.on == nil {
		return p
	}
	return f.logic("and", f.mask.on, p)
}

// ballot packs a vector of i1 into an integer.
func (f *function) ballot(bits llvmir.Value) llvmir.Value {
	return f.Bitcast(bits, llvmir.Int(bits.Type.Lanes))
}

// any reports whether p holds in some lane.
func (f *function) any(p *predicate) llvmir.Value {
	packed := f.summary("or", p)
	return f.Compare("icmp ne", packed, llvmir.Zero(packed.Type))
}

// all reports whether p holds in every lane.
func (f *function) all(p *predicate) llvmir.Value {
	packed := f.summary("and", p)
	return f.Compare("icmp eq", packed, llvmir.Const(packed.Type, -1))
}

// summary folds p's registers into one with op, so that several gangs share one test, and packs that.
func (f *function) summary(op string, p *predicate) llvmir.Value {
	if f.inParts() {
		return f.ballot(f.foldParts(op, f.parts(p)))
	}
	lanes := min(f.lanes, f.target.VectorBits/f.maskBits)
	if f.lanes == lanes && f.hasBits(p) {
		return f.ballot(f.bits(p))
	}
	folded := f.Fold(f.wide(p), lanes, func(low, high llvmir.Value) llvmir.Value { return f.Binary(op, low, high) })
	// Spelt unlike signs, or LLVM would keep these bits for the blocks that the test leads to, packed.
	return f.ballot(f.Compare("icmp sle", folded, llvmir.Const(folded.Type, -1)))
}

// blend is x in the active lanes and other in the rest.
func (f *function) blend(x, other llvmir.Value) llvmir.Value {
	if f.mask.on == nil {
		return x
	}
	return f.selectWhere(f.mask.on, x, other)
}

// lastActive is the number of the highest active lane. There must be one.
func (f *function) lastActive() llvmir.Value {
	if f.mask.on == nil {
		return i32(f.lanes - 1)
	}
	// LLVM may hoist this above the test for an active lane, so it names a real lane even for an empty mask.
	on := f.ballot(f.bits(f.mask.on))
	above := f.Overloaded("llvm.ctlz", f.Binary("or", on, llvmir.Const(on.Type, 1)), llvmir.Const(llvmir.I1, 1))
	return f.Binary("xor", f.Resize(above, llvmir.I32, false), i32(f.lanes-1))
}

// ifActive runs body unless no lane is active.
func (f *function) ifActive(body func()) {
	if !f.mask.maybeEmpty {
		body()
		return
	}
	f.mask.maybeEmpty = false
	f.when(f.any(f.mask.on), llvmir.Even, body)
	f.mask.maybeEmpty = true
}

// forEachActive runs body for each active lane in turn, in a loop.
func (f *function) forEachActive(body func(lane llvmir.Value)) {
	f.ifActive(func() {
		f.repeat(f.ballot(f.bits(f.active())), func(left llvmir.Value) (next, again llvmir.Value) {
			body(f.Resize(f.Overloaded("llvm.cttz", left, llvmir.Const(llvmir.I1, 1)), llvmir.I64, false))
			next = f.Binary("and", left, f.Binary("add", left, llvmir.Const(left.Type, -1)))
			return next, f.Compare("icmp ne", next, llvmir.Zero(next.Type))
		})
	})
}
