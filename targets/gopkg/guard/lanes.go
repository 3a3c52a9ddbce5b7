package guard

import (
	"math"
	"math/bits"
	"slices"

	"spmdc/spmdcfg"
)

// run is accesses of one region that differ by constants, and that happen all or none.
type run struct {
	*access              // the first
	spmdcfg.Linear       // the lowest address
	length         int64 // from there to the end of the highest
}

// maxRun bounds the runs that one access is compared with.
const maxRun = 32

// checkLanes adds a check of each lane's address before each run of accesses.
func (g *guarder) checkLanes(accesses []*access) {
	for _, a := range accesses {
		for v := a.address; v.Op == spmdcfg.OpPtrAdd; v = v.Args[0] {
			g.allowWrapping(withoutConstant(v.Args[1]), a.fits)
		}
	}
	var runs []*run
	for _, a := range accesses {
		form := spmdcfg.Linearize(a.address)
		joins := func(r *run) bool {
			_, near := form.Distance(r.Linear)
			return near && a.isPlain() && r.isPlain() && g.stretches[a.at] == g.stretches[r.at] && a.fits == r.fits &&
				isSmall(form.Const) && isSmall(r.Const)
		}
		recent := runs[max(0, len(runs)-maxRun):]
		if i := slices.IndexFunc(recent, joins); i >= 0 {
			r := recent[i]
			end := max(r.Const+r.length, form.Const+a.size)
			r.Const = min(r.Const, form.Const)
			r.length = end - r.Const
		} else {
			runs = append(runs, &run{a, form, a.size})
		}
	}
	for _, r := range runs {
		g.checkScaling(r)
		if !g.checkIndex(r) {
			g.checkOffset(r)
		}
	}
}

func isSmall(n int64) bool { return -maxStep < n && n < maxStep }

// withoutConstant is index, less any constant added last.
func withoutConstant(index *spmdcfg.Value) *spmdcfg.Value {
	for index.Op == spmdcfg.OpAdd && index.Args[1].Op == spmdcfg.OpConst {
		index = index.Args[0]
	}
	return index
}

// wrapped records the NoWrap flag that a value had, and the condition under which it need not have lost it.
type wrapped struct {
	flag   spmdcfg.Flags
	unless *spmdcfg.Value // nil for none
}

// allowWrapping defines overflow in the arithmetic that leads to v. Otherwise
// the address might be computed in 64 bits from an index that was checked in 32.
func (g *guarder) allowWrapping(v, unless *spmdcfg.Value) {
	w, seen := g.wrapped[v]
	if !v.Type.IsInt() || seen && (w.unless == nil || w.unless == unless) {
		return
	}
	if seen {
		unless = nil
	}
	g.wrapped[v] = wrapped{w.flag | v.Flags&spmdcfg.NoWrap, unless}
	v.Flags &^= spmdcfg.NoWrap
	if v.Op == spmdcfg.OpParam && v.Owner != nil && v.Owner.Op == spmdcfg.OpLoop && v.Owner.Body().Exit == nil {
		g.allowWrapping(v.Owner.Args[v.Position()], unless)
		g.allowWrapping(v.Owner.Body().Out[v.Position()], unless)
	}
	if v.Op.Is(spmdcfg.Elementwise) {
		for _, arg := range v.Args {
			g.allowWrapping(arg, unless)
		}
	}
}

// findStretches numbers the values so that two share a number only if the same lanes reach both.
func (g *guarder) findStretches() map[*spmdcfg.Value]int {
	numbers, n := map[*spmdcfg.Value]int{}, 0
	g.Body.WalkRegions(func(r *spmdcfg.Region) {
		n++
		for _, v := range r.Values {
			numbers[v] = n
			if g.flow.exits[v] > 0 {
				n++
			}
		}
	})
	return numbers
}

// outsideLoops returns the calculator for the outermost place on the way to a where uniform values are known.
func (g *guarder) outsideLoops(a *access, values []*spmdcfg.Value) *calculator {
	if a.at != nil {
		for _, loop := range loopsAround(a.at) {
			if !slices.ContainsFunc(values, func(v *spmdcfg.Value) bool { return !visibleAt(v, loop) }) {
				return g.before(loop)
			}
		}
	}
	return g.at(a.place())
}

// total adds the terms to an i64.
func (k *calculator) total(sum *spmdcfg.Value, terms []spmdcfg.Term) *spmdcfg.Value {
	for _, t := range terms {
		sum = k.binary(spmdcfg.OpAdd, sum, k.binary(spmdcfg.OpMul, k.widen(t.Value), k.long(t.Coef)))
	}
	return sum
}

// checkScaling refuses 64-bit indices so large that their offset in bytes could wrap round into the object.
func (g *guarder) checkScaling(r *run) {
	isHuge := func(v *spmdcfg.Value) bool { return v.Op == spmdcfg.OpConst && !isSmall(v.Int) }
	form := spmdcfg.LinearizeUpTo(r.address, func(v *spmdcfg.Value) bool { return slices.ContainsFunc(v.Args, isHuge) })
	wide := slices.DeleteFunc(form.Terms, func(t spmdcfg.Term) bool { return t.Value.Type != spmdcfg.I64 || t.Value.Op == spmdcfg.OpZExt })
	var unit int64 // the power of two that scales them all, and shifts their top bits out
	for _, t := range wide {
		unit |= t.Coef
	}
	if unit &= -unit; unit <= 1 || !isSmall(form.Const) {
		return
	}
	for i := range wide {
		wide[i].Coef /= unit
	}
	k, limit := g.at(r.place()), endless/unit
	huge := k.binary(spmdcfg.OpULt, k.long(2*limit), k.total(k.long(limit), wide))
	g.check(k, r.access, []*spmdcfg.Value{huge}, func(f *failure, args []*spmdcfg.Value) {
		f.when(args[0], func() { f.say("an index" + into(r.object) + " overflows") })
	})
}

// checkIndex checks a run whose lanes differ by one index of at most 32 bits,
// with one comparison in 32 bits. It reports whether the run is of that kind.
func (g *guarder) checkIndex(r *run) bool {
	uniform := slices.DeleteFunc(slices.Clone(r.Terms), func(t spmdcfg.Term) bool { return !t.Value.Shape.Uniform() })
	if len(uniform) != len(r.Terms)-1 || !r.isPlain() || !r.Root.Shape.Uniform() {
		return false
	}
	term := r.Terms[slices.IndexFunc(r.Terms, func(t spmdcfg.Term) bool { return !t.Value.Shape.Uniform() })]
	index, extension, possible := term.Value, spmdcfg.OpSExt, spmdcfg.FullRange(spmdcfg.I32)
	if index.Op == spmdcfg.OpZExt && index.Type == spmdcfg.I64 {
		index, extension, possible = index.Args[0], spmdcfg.OpZExt, spmdcfg.Range{Max: math.MaxUint32}
	}
	if index.Type == spmdcfg.I64 || term.Coef < 0 || term.Coef >= 1<<24 || !isSmall(r.Const) {
		return false
	}
	// An added constant must not carry the index over the edge of its type.
	possible.Min += max(0, -r.Const/term.Coef)
	possible.Max -= max(0, (r.Const+r.length-1)/term.Coef)

	known := []*spmdcfg.Value{r.Root}
	for _, t := range uniform {
		known = append(known, t.Value)
	}
	k := g.outsideLoops(r.access, known)
	start := k.total(k.binary(spmdcfg.OpAdd, k.offsetOf(r.Root, r.object), k.long(r.Const)), uniform)
	room := k.binary(spmdcfg.OpSub, k.binary(spmdcfg.OpAdd, r.object.size, k.long(-r.length)), start)
	first := k.max(k.mul(k.floorDivide(start, term.Coef), constant(-1)), constant(possible.Min))
	last := k.min(k.floorDivide(room, term.Coef), constant(possible.Max))
	count := k.min(k.max(k.sub(last, first).plus(1), constant(0)), constant(math.MaxUint32))
	narrow := func(n number) *spmdcfg.Value { return k.apply(spmdcfg.OpTrunc, spmdcfg.I32, k.value(n)) }

	operands := []*spmdcfg.Value{index, narrow(first), narrow(count), start}
	g.check(g.at(r.place()), r.access, operands, func(f *failure, args []*spmdcfg.Value) {
		index := args[0]
		if index.Type != spmdcfg.I32 {
			index = f.Emit(extension, spmdcfg.I32, index)
		}
		f.when(f.Binary(spmdcfg.OpULe, args[2], f.Binary(spmdcfg.OpSub, index, args[1])), func() {
			scaled := f.Binary(spmdcfg.OpMul, f.Emit(extension, spmdcfg.I64, index), f.Const(spmdcfg.I64, term.Coef))
			lo := f.Binary(spmdcfg.OpAdd, args[3], scaled)
			f.outside(lo, f.Binary(spmdcfg.OpAdd, lo, f.Const(spmdcfg.I64, r.length)))
		})
	})
	return true
}

// floorDivide rounds x/by down. A result that no 32-bit index reaches may be replaced by another such.
func (k *calculator) floorDivide(x *spmdcfg.Value, by int64) number {
	const far = 1 << 33
	if bits.OnesCount64(uint64(by)) == 1 && by > 2 {
		return k.monotone(spmdcfg.OpAShr, between(x, math.MinInt64, math.MaxInt64), int64(bits.TrailingZeros64(uint64(by))))
	}
	clamped := k.binary(spmdcfg.OpSMin, k.binary(spmdcfg.OpSMax, x, k.long(-far*by)), k.long(far*by))
	return k.monotone(spmdcfg.OpUDiv, between(clamped, -far*by, far*by).plus(far*by), by).plus(-far)
}

// checkOffset checks any run, by each lane's offset in 64 bits.
func (g *guarder) checkOffset(r *run) {
	k := g.at(r.place())
	terms := r.Terms
	if r.byLane {
		terms = append(slices.Clone(terms), spmdcfg.Term{Value: k.apply(spmdcfg.OpLane, spmdcfg.I32), Coef: r.size})
	}
	lo := k.total(k.binary(spmdcfg.OpAdd, k.offsetOf(r.Root, r.object), k.long(r.Const)), terms)
	length := k.long(r.length)
	if r.packed {
		g.checkPacked(k, r, lo)
		return
	}
	if r.count != nil {
		length = k.binary(spmdcfg.OpMul, r.count, length)
	}
	tested := lo
	if r.escapes() {
		tested = k.untagged(lo)
	}
	conditions := []*spmdcfg.Value{k.lacksRoom(r.object.size, tested, length)}
	if r.count != nil {
		conditions = append(conditions, k.binary(spmdcfg.OpNe, length, k.long(0)))
	} else if r.escapes() && r.Root != r.object.base {
		conditions = append(conditions, k.binary(spmdcfg.OpNe, r.address, k.Const(spmdcfg.Ptr, 0)))
	}
	n := len(conditions)
	g.check(k, r.access, append(conditions, lo, length), func(f *failure, args []*spmdcfg.Value) {
		f.whenAll(args[:n], func() { f.outside(args[n], f.Binary(spmdcfg.OpAdd, args[n], args[n+1])) })
	})
}

// lacksRoom computes whether an object of some size lacks length bytes from lo on.
func (k *calculator) lacksRoom(size, lo, length *spmdcfg.Value) *spmdcfg.Value {
	// The offsets that leave room are those below spare.
	spare := k.binary(spmdcfg.OpUSubSat, k.binary(spmdcfg.OpAdd, size, k.long(1)), length)
	return k.binary(spmdcfg.OpULe, spare, lo)
}

// checkPacked checks a packed access at the offset lo. It counts the lanes only if there is no room for all.
func (g *guarder) checkPacked(k *calculator, r *run, lo *spmdcfg.Value) {
	tight := k.lacksRoom(r.object.size, lo, k.long(r.length*int64(g.Width)))
	g.check(k, r.access, []*spmdcfg.Value{tight, lo}, func(f *failure, args []*spmdcfg.Value) {
		f.when(args[0], func() {
			k, lo := newCalculator(f.Cursor), args[1]
			lanes := k.Emit(spmdcfg.OpPopcnt, spmdcfg.I64, k.Emit(spmdcfg.OpBallot, spmdcfg.I64, k.truth(true)))
			length := k.binary(spmdcfg.OpMul, lanes, k.long(r.length))
			f.when(k.lacksRoom(f.size, lo, length), func() { f.outside(lo, f.Binary(spmdcfg.OpAdd, lo, length)) })
		})
	})
}
