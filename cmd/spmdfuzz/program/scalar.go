package program

import (
	"fmt"
	"math"
	"strconv"

	"spmdc/spmdcfg"
)

// scalar is a source type, whatever its variability.
type scalar struct {
	spmdcfg.Type
	unsigned bool
}

var (
	boolT    = scalar{spmdcfg.Bool, true}
	int8T    = scalar{spmdcfg.I8, false}
	int16T   = scalar{spmdcfg.I16, false}
	int32T   = scalar{spmdcfg.I32, false}
	int64T   = scalar{spmdcfg.I64, false}
	uint8T   = scalar{spmdcfg.I8, true}
	uint16T  = scalar{spmdcfg.I16, true}
	uint32T  = scalar{spmdcfg.I32, true}
	uint64T  = scalar{spmdcfg.I64, true}
	float16T = scalar{spmdcfg.F16, false}
	floatT   = scalar{spmdcfg.F32, false}
	doubleT  = scalar{spmdcfg.F64, false}
)

func (t scalar) String() string {
	switch {
	case t == boolT:
		return "bool"
	case t.IsFloat():
		return [...]string{"float16", "float", "double"}[t.Type-spmdcfg.F16]
	case t.unsigned:
		return fmt.Sprint("uint", t.Bits())
	}
	return fmt.Sprint("int", t.Bits())
}

// span bounds an integer's values. Beyond exactLimit the bounds are only rough.
type span struct{ lo, hi float64 }

const exactLimit = 1 << 52

func upTo(hi int) span { return span{0, float64(hi)} }

func (s span) contains(inner span) bool { return s.lo <= inner.lo && inner.hi <= s.hi }
func (s span) union(other span) span    { return span{min(s.lo, other.lo), max(s.hi, other.hi)} }
func (s span) magnitude() float64       { return max(-s.lo, s.hi) }

// combine bounds a function that is monotonic in each argument.
func (s span) combine(other span, f func(a, b float64) float64) span {
	w, x, y, z := f(s.lo, other.lo), f(s.lo, other.hi), f(s.hi, other.lo), f(s.hi, other.hi)
	return span{min(w, x, y, z), max(w, x, y, z)}
}

func (t scalar) span() span {
	count := math.Ldexp(1, t.Bits())
	switch {
	case t.IsFloat():
		return span{math.Inf(-1), math.Inf(1)}
	case t.unsigned:
		return span{0, count - 1}
	}
	return span{-count / 2, count/2 - 1}
}

// holds reports whether t is an integer type that surely has room for s.
func (t scalar) holds(s span) bool {
	return !t.IsFloat() && t.span().contains(s) && s.magnitude() < exactLimit
}

// literal spells the number x, wrapped into t.
func literal(t scalar, x int64) *node {
	switch {
	case t == boolT:
		return expr(t, t.span(), "$", x != 0)
	case t.IsFloat():
		return floatLiteral(t, float64(x))
	}
	x = t.Wrap(x)
	digits, value := fmt.Sprint(x), float64(x)
	if t.unsigned {
		digits, value = fmt.Sprint(t.Unsigned(x)), float64(t.Unsigned(x))
	}
	format := map[scalar]string{int32T: "$", uint32T: "$u", int64T: "$ll", uint64T: "$ull"}[t]
	switch {
	case t.Bits() < 32:
		format = "(" + t.String() + ")$"
	case !t.unsigned && x == -1<<(t.Bits()-1):
		format, digits = "("+format+" - 1)", fmt.Sprint(x+1)
	case value < 0:
		format = "(" + format + ")"
	}
	return expr(t, span{value, value}, format, digits)
}

func floatLiteral(t scalar, x float64) *node {
	digits := strconv.FormatFloat(x, 'f', -1, 64)
	if x == math.Trunc(x) {
		digits += ".0"
	}
	suffix := map[scalar]dialects{float16T: {"f16", "f16"}, floatT: {"f", "f"}, doubleT: {"d", ""}}[t]
	if math.Signbit(x) {
		return expr(t, t.span(), "($$)", digits, suffix)
	}
	return expr(t, t.span(), "$$", digits, suffix)
}

// cast converts x, which if it is a float must be in range.
func cast(t scalar, x *node) *node {
	if x.t == t {
		return x
	}
	return expr(t, x.span, "($)$", t, x)
}

// binary applies an operator. C needs a cast to undo its integer promotion.
func binary(a *node, operator string, b *node, s span) *node {
	var demote dialects
	if a.t.Bits() < 32 {
		demote.c = "(" + a.t.String() + ")"
	}
	return expr(a.t, s, "$($ $ $)", demote, a, operator, b)
}

// extreme is the call of min or max.
func extreme(name string, a, b *node) *node {
	pick := math.Min
	if name == "max" {
		pick = math.Max
	}
	return expr(a.t, a.span.combine(b.span, pick), "$($, $)", dialects{name, name + "_" + a.t.String()}, a, b)
}

func clamp(x *node, s span) *node {
	clamped := extreme("min", extreme("max", x, literal(x.t, int64(s.lo))), literal(x.t, int64(s.hi)))
	if x.t.IsInt() {
		clamped.span = s
	}
	return clamped
}

func compare(a *node, operator string, b *node) *node {
	return expr(boolT, boolT.span(), "($ $ $)", a, operator, b)
}

func conditional(cond, a, b *node) *node {
	return expr(a.t, a.span.union(b.span), "($ ? $ : $)", cond, a, b)
}

// arithmetic applies +, - or *, in unsigned arithmetic if a signed result might overflow.
func arithmetic(a *node, operator string, b *node) *node {
	s := a.span.combine(b.span, func(x, y float64) float64 {
		return map[string]float64{"+": x + y, "-": x - y, "*": x * y}[operator]
	})
	if t := a.t; t.IsInt() && !t.unsigned && !t.holds(s) {
		unsigned := scalar{t.Type, true}
		return cast(t, arithmetic(cast(unsigned, a), operator, cast(unsigned, b)))
	}
	return binary(a, operator, b, s)
}

func bitwise(a *node, operator string, b *node) *node {
	s := a.t.span()
	switch {
	case operator == "&":
		for _, x := range []span{a.span, b.span} {
			if x.lo >= 0 {
				s = span{0, min(s.hi, x.hi)}
			}
		}
	case a.span.lo >= 0 && b.span.lo >= 0:
		s = span{0, math.Ldexp(1, math.Ilogb(max(a.span.hi, b.span.hi, 1))+1) - 1}
	}
	return binary(a, operator, b, s)
}

// shift needs a count within the width.
func shift(a *node, operator string, count *node) *node {
	if operator == ">>" {
		return binary(a, operator, count, a.span.combine(count.span, func(x, c float64) float64 { return math.Floor(math.Ldexp(x, -int(c))) }))
	}
	s := a.span.combine(count.span, func(x, c float64) float64 { return math.Ldexp(x, int(c)) })
	if t := a.t; !t.unsigned && (s.lo < 0 || !t.holds(s)) {
		unsigned := scalar{t.Type, true}
		return cast(t, shift(cast(unsigned, a), operator, cast(unsigned, count)))
	}
	return binary(a, operator, count, s)
}

// divide applies / or %. It needs operands for which that is defined.
func divide(a *node, operator string, b *node) *node {
	limit := a.span.magnitude()
	if operator == "%" {
		limit = min(limit, max(b.span.magnitude()-1, 0))
	}
	if a.span.lo >= 0 && (b.span.lo >= 0 || operator == "%") {
		return binary(a, operator, b, span{0, limit})
	}
	return binary(a, operator, b, span{-limit, limit})
}
