package program

import (
	"math"
	"math/bits"
)

// expr makes an expression of type t that has no side effects.
func (g *generator) expr(t scalar, depth int, r reach) *node {
	if r == varying && g.chance(8) {
		r = pick(g, uniform, steady)
	}
	switch {
	case t == boolT:
		return g.condition(depth, r)
	case depth <= 0 || g.chance(10):
		return g.leaf(t, r)
	}
	sub := func() *node { return g.expr(t, depth-1, r) }
	other := func() *node { return g.operand(t, depth-1, r) }
	integer, float := when(t.IsInt(), 1), when(t.IsFloat(), 1)
	return g.choose(
		option{"", 12, func() *node { return arithmetic(sub(), pick(g, "+", "+", "-", "*"), other()) }},
		option{"bitwise", 4 * integer, func() *node { return bitwise(sub(), pick(g, "&", "|", "^"), other()) }},
		option{"shift", 3 * integer, func() *node {
			return shift(sub(), pick(g, "<<", ">>", ">>"), g.confine(other(), upTo(t.Bits()-1)))
		}},
		option{"division", 3 * integer, func() *node { return g.division(sub(), depth-1, r) }},
		option{"narrow", 2 * integer, func() *node { return cast(t, g.narrowIdiom(r)) }},
		option{"unary", 1, func() *node { return g.unary(sub()) }},
		option{"fdiv", 2 * float, func() *node { return binary(sub(), "/", other(), t.span()) }},
		option{"scale", when(t == floatT, 1), func() *node {
			whole := cast(t, g.opaque(pick(g, uint8T, int8T, uint16T, int16T), r))
			return binary(whole, "/", floatLiteral(t, pick(g, 255, 3, -7, 32767, 65535, 0.1)), t.span())
		}},
		option{"extreme", 2, func() *node { return extreme(pick(g, "min", "max"), sub(), other()) }},
		option{"conditional", 2, func() *node { return conditional(g.condition(depth-1, r), sub(), other()) }},
		option{"convert", 3, func() *node { return g.convert(t, g.expr(g.anyType(), depth-1, r)) }},
		option{"truth", integer, func() *node { return cast(t, g.condition(depth-1, r)) }},
		option{"lookup", 3, func() *node { return g.convert(t, g.lookup(depth-1, r)) }},
		option{"guard", 1, func() *node {
			cond, value := g.hazard(r)
			return conditional(cond, g.convert(t, value), other())
		}},
		option{"call", when(r != uniform, 2), func() *node { return g.callValue(t, depth-1) }},
		option{"crosslane", when(g.gang, 2), func() *node { return g.convert(t, g.crossLane(depth-1, r)) }},
		option{"library", when(!g.program.Scalar, integer), func() *node { return g.libraryCall(sub(), other()) }},
	)
}

// operand is the second operand of an operator, which is often a constant.
func (g *generator) operand(t scalar, depth int, r reach) *node {
	if g.chance(35) {
		return g.constant(t)
	}
	return g.expr(t, depth-g.IntN(2), r)
}

func (g *generator) leaf(t scalar, r reach) *node {
	if g.chance(6) {
		return g.constant(t)
	}
	return g.opaque(t, r)
}

// opaque is a leaf that the front end cannot fold.
func (g *generator) opaque(t scalar, r reach) *node {
	named := func(match func(*variable) bool) func() *node {
		return func() *node {
			if v := recent(g, g.variables, func(v *variable) bool { return v.reach <= r && match(v) }); v != nil {
				return v.value()
			}
			return nil
		}
	}
	lanes := r == varying && g.domain != nil
	return g.convert(t, g.choose(
		option{"", when(g.common != nil && r == varying, 20), func() *node { return g.common }},
		option{"", 8, named(func(v *variable) bool { return v.t == t && v.name != "n" && v.name != "k" })},
		option{"", 4, named(func(v *variable) bool { return v.reach == r })},
		option{"", 1, named(func(*variable) bool { return true })},
		option{"", when(lanes, 8), func() *node { return g.streamLoad(t) }},
		option{"index", when(lanes, 1), func() *node { return g.domain.value() }},
		option{"phase", when(lanes, 1), func() *node { return bitwise(g.domain.value(), "&", literal(int32T, g.Int64N(9))) }},
		option{"lane", when(lanes && g.gang, 1), func() *node { return laneDomain().value() }},
		option{"", 1 + when(!lanes, 3), func() *node { return g.tableLoad(t, literal(int32T, g.Int64N(4))) }},
		option{"", 4, func() *node {
			if a := recent(g, g.arrays, func(a *array) bool { return a.reach <= r }); a != nil {
				return g.arrayElement(a, 0, r)
			}
			return nil
		}},
	))
}

func (g *generator) constant(t scalar) *node {
	if t.IsFloat() {
		return floatLiteral(t, pick(g, 0, math.Copysign(0, -1), 1, -1, 2, 0.5, 3, 0.1, 255, float64(g.between(-64, 64))/8))
	}
	power := int64(1) << g.IntN(t.Bits())
	return literal(t, pick(g, g.Int64N(4), g.Int64N(10), g.Int64N(10), g.Int64N(300), -g.Int64N(10), power, power-1, int64(g.Uint64())>>g.IntN(64)))
}

// convert casts x, first bringing a float into the range of an integer type.
func (g *generator) convert(t scalar, x *node) *node {
	if !x.t.IsFloat() || t.IsFloat() {
		return cast(t, x)
	}
	limit := pick(g, 31.0, 100, 255, 30000, 1<<30, 3<<30, 1<<40)
	if x.t == float16T {
		limit = 100
	}
	if limit > t.span().hi {
		limit = 127
	}
	s := span{pick(g, 0, max(-limit, t.span().lo)), limit}
	return expr(t, s, "($)$", t, clamp(x, s))
}

// confine brings x into the span s, which must start at or below zero unless it is that of a divisor.
func (g *generator) confine(x *node, s span) *node {
	if s.contains(x.span) || s.contains(x.t.span()) {
		return x
	}
	s = span{max(s.lo, x.t.span().lo), min(s.hi, x.t.span().hi)}
	if x.span.lo == x.span.hi {
		return literal(x.t, int64(g.between(int(s.lo), int(s.hi))))
	}
	hi := int64(s.hi)
	switch way := g.IntN(10); {
	case way < 2:
		return clamp(x, s)
	case way < 4 && s.hi < x.t.span().hi && (x.span.lo >= 0 || s.lo <= -s.hi):
		return divide(x, "%", literal(x.t, hi+1))
	case way < 6 && x.span.lo >= 0 && s.hi >= 1:
		count := bits.Len64(uint64(min(x.span.hi, 1<<63))) - bits.Len64(uint64(hi+1)) + 1
		if shifted := shift(x, ">>", literal(x.t, int64(min(count, x.t.Bits()-1)))); s.contains(shifted.span) {
			return shifted
		}
	}
	return bitwise(x, "&", literal(x.t, hi))
}

// small makes an int32 in the span s.
func (g *generator) small(s span, depth int, r reach) *node {
	x := g.expr(g.intType(), depth, r)
	if g.chance(50) {
		x = g.confine(x, s)
	}
	return g.confine(cast(int32T, x), s)
}

func (g *generator) unary(x *node) *node {
	switch {
	case x.t.IsFloat() && g.chance(40):
		return expr(x.t, x.span, "(-$)", x)
	case x.t.IsFloat():
		return expr(x.t, x.span, "$($)", pick[any](g, "sqrt", "floor", "ceil", dialects{"abs", "__builtin_elementwise_abs"}), x)
	case x.t.holds(span{-x.span.hi, -x.span.lo}) || x.t.unsigned && g.chance(50):
		return expr(x.t, span{-x.span.hi, -x.span.lo}, "($)(-$)", x.t, x)
	}
	return expr(x.t, span{-x.span.hi - 1, -x.span.lo - 1}, "($)(~$)", x.t, x)
}

// division divides a by a constant, an invariant or a varying value.
func (g *generator) division(a *node, depth int, r reach) *node {
	t, one := a.t, literal(a.t, 1)
	divisor := g.operand(t, depth, pick(g, uniform, r))
	if divisor.span.lo <= 0 && divisor.span.hi >= -1 {
		switch {
		case g.chance(40):
			divisor = arithmetic(g.confine(divisor, upTo(pick(g, 3, 100, int(min(t.span().hi/2, 1<<40))))), "+", one)
		case t.unsigned || a.span.lo > t.span().lo:
			divisor = pick(g, bitwise(divisor, "|", one), conditional(compare(divisor, "==", literal(t, 0)), one, divisor))
		default: // even and not zero, so not -1
			divisor = bitwise(bitwise(divisor, "&", literal(t, -2)), "|", literal(t, 2<<g.IntN(3)))
		}
	}
	if g.chance(20) {
		return arithmetic(divide(a, "/", divisor), "+", divide(a, "%", divisor))
	}
	return divide(a, pick(g, "/", "%"), divisor)
}

// narrowIdiom is 32-bit arithmetic on bytes or shorts: a saturation, an average
// or a multiply-add, or something that just fails to be one.
func (g *generator) narrowIdiom(r reach) *node {
	narrow := pick(g, uint8T, uint8T, int8T, uint16T, int16T)
	wide := pick(g, int32T, int32T, int32T, uint32T)
	leaf := func() *node {
		if g.chance(8) {
			return cast(wide, g.opaque(scalar{narrow.Type, !narrow.unsigned}, r))
		}
		return cast(wide, g.opaque(narrow, r))
	}
	near := func(x int) *node { return literal(wide, int64(x+pick(g, 0, 0, 0, 0, 0, 1, -1))) }
	weighted := func() *node { return arithmetic(leaf(), "*", literal(wide, int64(g.between(-40, 160)))) }
	a, b := leaf(), leaf()
	var x *node
	switch g.IntN(6) {
	case 0:
		x = arithmetic(a, pick(g, "+", "-"), b)
	case 1:
		x = arithmetic(arithmetic(a, "+", b), "+", near(1))
		x = pick(g, shift(x, ">>", literal(wide, 1)), divide(x, "/", literal(wide, 2)))
	case 2:
		x = shift(arithmetic(a, "*", b), ">>", near(narrow.Bits()))
	case 3:
		x = arithmetic(arithmetic(a, "*", b), "+", arithmetic(leaf(), "*", leaf()))
	case 4:
		x = shift(arithmetic(arithmetic(weighted(), "+", weighted()), "+", near(128)), ">>", near(8))
	default:
		x = divide(arithmetic(a, "*", b), pick(g, "/", "%"), near(pick(g, 3, 255, 1000)))
	}
	if g.chance(50) {
		x = extreme("min", extreme("max", x, near(int(narrow.span().lo))), near(int(narrow.span().hi)))
	}
	return cast(pick(g, narrow, wide), x)
}

func (g *generator) libraryCall(a, b *node) *node {
	if a.t.Bits() >= 32 && g.chance(50) {
		name := pick(g, "popcnt", "count_leading_zeros", "count_trailing_zeros")
		return expr(a.t, upTo(64), "($)$($)", a.t, name, cast(scalar{a.t.Type, false}, a))
	}
	return expr(a.t, a.t.span(), "$($, $)", pick(g, "saturating_add", "saturating_sub"), a, b)
}

func (g *generator) condition(depth int, r reach) *node {
	sub := func() *node { return g.condition(depth-1, pick(g, r, r, r, min(r, steady), uniform)) }
	return g.choose(
		option{"", 6, func() *node {
			t := g.anyType()
			return compare(g.expr(t, depth-1, r), pick(g, "<", "<=", ">", ">=", "<", ">", "!=", "=="), g.operand(t, depth-1, r))
		}},
		option{"", 4, func() *node {
			t := g.intType()
			return compare(bitwise(g.opaque(t, r), "&", literal(t, pick[int64](g, 1, 1, 2, 3, 4, 7, 31))), pick(g, "==", "!="), literal(t, 0))
		}},
		option{"", 3, func() *node {
			if v := recent(g, g.variables, func(v *variable) bool { return v.t == boolT && v.reach <= r }); v != nil {
				return v.value()
			}
			return nil
		}},
		option{"bound", when(r == varying && g.domain != nil, 1), func() *node {
			return compare(g.domain.value(), pick(g, "<", ">=", "=="), g.small(upTo(40), 0, uniform))
		}},
		option{"logic", when(depth > 0, 3), func() *node { return compare(sub(), pick(g, "&&", "||"), sub()) }},
		option{"not", when(depth > 0, 1), func() *node { return expr(boolT, boolT.span(), "(!$)", sub()) }},
		option{"vote", when(g.gang && depth > 0, 1), func() *node {
			return expr(boolT, boolT.span(), "$($)", pick(g, "any", "all", "none"), asVarying(g.condition(depth-1, varying))).typed(false)
		}},
	)
}

// hazard makes a value that faults or overflows unless cond holds. Often the value is uniform
// and cond is not, so that running it with no lane on would fault too.
func (g *generator) hazard(r reach) (cond, value *node) {
	inner := pick(g, uniform, min(r, steady), r)
	switch way := g.IntN(4); {
	case way == 0 && r == varying && g.domain != nil:
		return g.loadAhead()
	case way == 2:
		x := g.opaque(int32T, inner)
		cond = compare(compare(x, ">", literal(int32T, -100)), "&&", compare(x, "<", g.small(upTo(100), 0, r)))
		value = arithmetic(expr(int32T, span{-100, 100}, "$", x), "*", literal(int32T, 20_000_001))
		return cond, pick(g, value, compare(value, ">", g.leaf(int32T, r)))
	case way == 1:
		t := scalar{g.intType().Type, true}
		divisor := bitwise(g.opaque(t, inner), "&", literal(t, pick[int64](g, 1, 3, 6)))
		cond = compare(bitwise(g.opaque(t, r), "&", divisor), "!=", literal(t, 0))
		return cond, divide(g.opaque(t, inner), pick(g, "/", "%"), divisor)
	}
	length := g.between(1, 6)
	index := g.small(upTo(pick(g, 7, 15)), 0, inner)
	cond = compare(arithmetic(index, "+", g.small(upTo(1), 0, r)), "<", literal(int32T, int64(length)))
	return cond, g.tableLoad(g.anyType(), expr(int32T, upTo(length-1), "$", index))
}
