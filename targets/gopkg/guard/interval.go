package guard

import (
	"slices"

	"spmdc/spmdcfg"
)

// interval bounds the values that a signed integer takes in active lanes.
type interval struct {
	lo, hi number
	ok     *spmdcfg.Value // the bounds hold if this does: nothing overflows
	// exact says that both bounds are reached, and that ok fails only if the
	// program's own arithmetic is undefined.
	exact bool
	loops uint64 // the loops that it changes with, by depth
}

func (x interval) isPoint() bool { return x.exact && x.lo.equals(x.hi) }

// isOpen reports whether a bound of x is so far out that it says nothing.
func (x interval) isOpen() bool {
	return x.lo.base == nil && x.lo.magnitude() > 30 || x.hi.base == nil && x.hi.magnitude() > 30
}

// limits is the range that arithmetic of a type is followed in. An i64 is cut
// down to more than any slice can hold, which leaves room to compute.
func limits(t spmdcfg.Type) spmdcfg.Range {
	if t == spmdcfg.I64 {
		return spmdcfg.Range{Min: -1 << 47, Max: 1<<47 - 1}
	}
	return spmdcfg.FullRange(t)
}

// boundBudget is how many values one bounder looks into.
const boundBudget = 200

// bounder computes, ahead of time, intervals that hold whenever one value runs.
type bounder struct {
	*calculator
	flow  *flow
	width int
	at    *spmdcfg.Value            // the value that runs
	scope *spmdcfg.Value            // the construct around it that the calculator stands before; nil for the whole function
	given func(*spmdcfg.Value) bool // whether the calculator can use a value

	facts     []fact
	intervals map[*spmdcfg.Value]interval
	copies    map[*spmdcfg.Value]*spmdcfg.Value
}

func (b bounder) start() *bounder {
	b.facts = b.flow.factsAt(b.at, b.scope)
	b.intervals = map[*spmdcfg.Value]interval{}
	b.copies = map[*spmdcfg.Value]*spmdcfg.Value{}
	return &b
}

func (b *bounder) point(x number) interval {
	return interval{lo: x, hi: x, ok: b.truth(true), exact: true}
}

func (b *bounder) within(lo, hi int64) interval {
	return interval{lo: constant(lo), hi: constant(hi), ok: b.truth(true)}
}

// unknown is any value of a type. No interval that can be computed with holds every i64.
func (b *bounder) unknown(t spmdcfg.Type) interval {
	x := b.within(limits(t).Min, limits(t).Max)
	x.ok = b.truth(t != spmdcfg.I64)
	return x
}

// derive makes the interval of a result from its bounds and its two operands.
func (b *bounder) derive(lo, hi number, x, y interval) interval {
	return interval{lo, hi, b.and(x.ok, y.ok), x.exact && y.exact && x.loops&y.loops == 0, x.loops | y.loops}
}

// confine makes it a condition of x that it lies in r. If the program is
// undefined otherwise, x stays exact.
func (b *bounder) confine(x interval, r spmdcfg.Range, undefined bool) interval {
	inside := b.and(b.atMost(constant(r.Min), x.lo), b.atMost(x.hi, constant(r.Max)))
	x.ok, x.exact = b.and(x.ok, inside), x.exact && (undefined || is(inside, 1))
	for _, n := range []*number{&x.lo, &x.hi} {
		n.Min, n.Max = min(max(n.Min, r.Min), r.Max), max(min(n.Max, r.Max), r.Min)
		if n.base == nil {
			n.offset = n.Min
		}
	}
	return x
}

func (b *bounder) natural(x interval) interval {
	return b.confine(x, spmdcfg.Range{Max: limits(spmdcfg.I64).Max}, false)
}

func (b *bounder) sum(x, y interval) interval {
	return b.derive(b.add(x.lo, y.lo), b.add(x.hi, y.hi), x, y)
}

func (b *bounder) product(x, y interval) interval {
	if max(x.lo.magnitude(), x.hi.magnitude())+max(y.lo.magnitude(), y.hi.magnitude()) > 62 {
		x, y = b.confine(x, limits(spmdcfg.I32), false), b.confine(y, limits(spmdcfg.I32), false)
	}
	if x.lo.base == nil && x.lo.equals(x.hi) {
		x, y = y, x
	}
	switch {
	case y.lo.equals(y.hi) && y.lo.Max < 0:
		return b.derive(b.mul(x.hi, y.lo), b.mul(x.lo, y.lo), x, y)
	case y.lo.Min >= 0 && (x.lo.Min >= 0 || y.lo.equals(y.hi)):
		return b.derive(b.mul(x.lo, y.lo), b.mul(x.hi, y.hi), x, y)
	}
	p, q, r, s := b.mul(x.lo, y.lo), b.mul(x.hi, y.lo), b.mul(x.lo, y.hi), b.mul(x.hi, y.hi)
	return b.derive(b.min(b.min(p, q), b.min(r, s)), b.max(b.max(p, q), b.max(r, s)), x, y)
}

func (b *bounder) scaled(x interval, by int64) interval {
	return b.product(x, b.confine(b.point(constant(by)), limits(spmdcfg.I64), false))
}

func (b *bounder) union(x, y interval) interval {
	z := b.derive(b.min(x.lo, y.lo), b.max(x.hi, y.hi), x, y)
	z.exact = false
	return z
}

// of bounds an integer.
func (b *bounder) of(v *spmdcfg.Value) interval {
	if v.Op == spmdcfg.OpConst {
		return b.confine(b.point(constant(v.Int)), limits(v.Type), false)
	}
	x, ok := b.intervals[v]
	if ok {
		return x
	}
	x = b.unknown(v.Type)
	if len(b.intervals) < boundBudget {
		b.intervals[v] = x // what a cycle sees
		if found := b.compute(v); !is(found.ok, 0) {
			x = found
		}
		b.intervals[v] = x
		x = b.refine(v, x)
		b.intervals[v] = x
	}
	return x
}

// refine narrows the interval of v by the conditions that it has passed.
func (b *bounder) refine(v *spmdcfg.Value, x interval) interval {
	for _, f := range b.facts {
		switch {
		case x.isPoint():
		case f.less == v && f.unsigned:
			y := b.natural(b.of(f.greater))
			x = b.narrowed(x, y, b.max(x.lo, constant(0)), b.min(x.hi, y.hi.plus(-f.gap)))
		case f.less == v:
			y := b.of(f.greater)
			x = b.narrowed(x, y, x.lo, b.min(x.hi, y.hi.plus(-f.gap)))
		case f.greater == v && !f.unsigned:
			y := b.of(f.less)
			x = b.narrowed(x, y, b.max(x.lo, y.lo.plus(f.gap)), x.hi)
		}
	}
	return x
}

func (b *bounder) narrowed(x, by interval, lo, hi number) interval {
	if is(by.ok, 0) {
		return x
	}
	return interval{lo: lo, hi: hi, ok: b.and(x.ok, by.ok)}
}

// invariant computes v ahead of time, or returns nil if it cannot be known yet.
func (b *bounder) invariant(v *spmdcfg.Value) *spmdcfg.Value {
	if v.Op == spmdcfg.OpConst {
		return b.Const(v.Type, v.Int)
	}
	if !v.Shape.Uniform() {
		return nil
	}
	if b.given(v) {
		return v
	}
	copied, ok := b.copies[v]
	if ok || len(b.copies) >= boundBudget {
		return copied
	}
	b.copies[v] = nil
	harmless := v.Op.Is(spmdcfg.Elementwise) && v.Aux == nil && v.Type != spmdcfg.Ptr && !v.Type.IsFloat()
	if !harmless || v.Op.Is(spmdcfg.MayTrap) && (v.Args[1].Op != spmdcfg.OpConst || v.Args[1].Int <= 0) {
		return nil
	}
	var args []*spmdcfg.Value
	for _, arg := range v.Args {
		args = append(args, b.invariant(arg))
	}
	if !slices.Contains(args, nil) {
		b.copies[v] = b.apply(v.Op, v.Type, args...)
	}
	return b.copies[v]
}

func (b *bounder) compute(v *spmdcfg.Value) interval {
	// Arithmetic that must not wrap is followed even where its result is at
	// hand, because an address may be computed from its operands in 64 bits.
	widens := (v.Op == spmdcfg.OpSExt || v.Op == spmdcfg.OpZExt) && v.Args[0].Type != spmdcfg.Bool
	if !v.Has(spmdcfg.NoWrap) && !widens {
		if known := b.invariant(v); known != nil {
			full := spmdcfg.FullRange(v.Type)
			return b.confine(b.point(between(b.widen(known), full.Min, full.Max)), limits(v.Type), false)
		}
	}
	switch v.Op {
	case spmdcfg.OpLane:
		return b.within(0, int64(b.width)-1)
	case spmdcfg.OpVary:
		return b.of(v.Args[0])
	case spmdcfg.OpSExt, spmdcfg.OpZExt:
		return b.extension(v)
	case spmdcfg.OpTrunc:
		return b.wrapping(v, b.of(v.Args[0]))
	case spmdcfg.OpSelect:
		return b.union(b.of(v.Args[1]), b.of(v.Args[2]))
	case spmdcfg.OpPopcnt, spmdcfg.OpClz, spmdcfg.OpCtz:
		return b.within(0, int64(v.Type.Bits()))
	case spmdcfg.OpParam:
		return b.parameter(v)
	}
	if spmdcfg.OpAdd <= v.Op && v.Op <= spmdcfg.OpUMax {
		return b.arithmetic(v, b.of(v.Args[0]), b.of(v.Args[1]))
	}
	return b.unknown(v.Type)
}

func (b *bounder) extension(v *spmdcfg.Value) interval {
	from := v.Args[0].Type
	if from == spmdcfg.Bool {
		return b.within(-1, 1)
	}
	x := b.of(v.Args[0])
	switch {
	case v.Op == spmdcfg.OpSExt:
		return x
	case x.lo.base == nil && x.lo.offset < 0:
		return b.within(0, int64(from.Unsigned(-1)))
	}
	return b.natural(x)
}

// wrapping gives v the interval x that it would have without overflow.
func (b *bounder) wrapping(v *spmdcfg.Value, x interval, operands ...interval) interval {
	if x.isOpen() || slices.ContainsFunc(operands, interval.isOpen) {
		if r := limits(v.Type); x.lo.Min < r.Min || x.hi.Max > r.Max {
			return b.unknown(v.Type)
		}
	}
	return b.confine(x, limits(v.Type), v.Has(spmdcfg.NoWrap) && v.Type != spmdcfg.I64)
}

func (b *bounder) arithmetic(v *spmdcfg.Value, x, y interval) interval {
	switch v.Op {
	case spmdcfg.OpAdd:
		return b.wrapping(v, b.sum(x, y), x, y)
	case spmdcfg.OpSub:
		return b.wrapping(v, b.sum(x, b.scaled(y, -1)), x, y)
	case spmdcfg.OpMul:
		return b.wrapping(v, b.product(x, y), x, y)
	case spmdcfg.OpSMin:
		return b.derive(b.min(x.lo, y.lo), b.min(x.hi, y.hi), x, y)
	case spmdcfg.OpSMax:
		return b.derive(b.max(x.lo, y.lo), b.max(x.hi, y.hi), x, y)
	case spmdcfg.OpAnd, spmdcfg.OpUMin:
		if y.isOpen() || y.lo.Max < 0 || x.isPoint() && !y.isPoint() {
			y = x
		}
		return b.upTo(y, 0)
	case spmdcfg.OpURem:
		return b.upTo(y, -1)
	case spmdcfg.OpSRem:
		z := b.upTo(y, -1)
		if x.lo.Min < 0 {
			z.lo = b.max(b.mul(z.hi, constant(-1)), b.min(x.lo, constant(0)))
		}
		z.ok = b.and(z.ok, x.ok)
		return z
	}
	if v.Args[1].Op == spmdcfg.OpConst {
		return b.byConstant(v, x, v.Args[1].Int)
	}
	return b.unknown(v.Type)
}

// upTo is the interval of a result between zero and y + n, for a y that is not negative.
func (b *bounder) upTo(y interval, n int64) interval {
	y = b.natural(y)
	return interval{lo: constant(0), hi: y.hi.plus(n), ok: y.ok}
}

// byConstant bounds a shift or a division.
func (b *bounder) byConstant(v *spmdcfg.Value, x interval, n int64) interval {
	shifts := 0 <= n && n < int64(min(v.Type.Bits(), 47))
	op := v.Op
	switch {
	case op == spmdcfg.OpShl && shifts:
		return b.wrapping(v, b.scaled(x, 1<<n), x)
	case op == spmdcfg.OpLShr && shifts && n > 0 && x.lo.base == nil && x.lo.offset < 0:
		return b.confine(b.within(0, int64(v.Type.Unsigned(-1)>>n)), limits(v.Type), false)
	case op == spmdcfg.OpLShr && shifts:
		x, op = b.natural(x), spmdcfg.OpAShr
	case op == spmdcfg.OpUDiv && n > 0:
		x, op = b.natural(x), spmdcfg.OpSDiv
	case op == spmdcfg.OpAShr && shifts, op == spmdcfg.OpSDiv && n > 0:
	default:
		return b.unknown(v.Type)
	}
	x.lo, x.hi = b.monotone(op, x.lo, n), b.monotone(op, x.hi, n)
	return x
}
