package preprocess

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

// Precedence returns how tightly a binary operator binds, from 1 for "||" up.
// It returns 0 for any other text.
func Precedence(op string) int {
	switch op {
	case "||":
		return 1
	case "&&":
		return 2
	case "|":
		return 3
	case "^":
		return 4
	case "&":
		return 5
	case "==", "!=":
		return 6
	case "<", ">", "<=", ">=":
		return 7
	case "<<", ">>":
		return 8
	case "+", "-":
		return 9
	case "*", "/", "%":
		return 10
	}
	return 0
}

// value is an operand of #if: C's intmax_t or uintmax_t.
type value struct {
	bits     uint64
	unsigned bool
}

func truth(b bool) value {
	if b {
		return value{bits: 1}
	}
	return value{}
}

// evaluator computes the condition of an #if. A malformed condition ends
// preprocessing, since either guess at its value would cause false errors.
type evaluator struct {
	*preprocessor
	tokens []Token // ends with an EOF
}

func (p *preprocessor) evaluate(directive Token, line []Token) bool {
	end := directive.End
	if len(line) > 0 {
		end = line[len(line)-1].End
	}
	p.inCondition = true
	e := evaluator{p, append(p.expandAll(line), Token{})}
	p.inCondition = false
	e.tokens[len(e.tokens)-1].Pos = end
	v := e.conditional(true)
	if e.tokens[0].Kind != EOF {
		e.expected("an operator")
	}
	return v.bits != 0
}

func (e *evaluator) take() Token {
	t := e.tokens[0]
	e.tokens = e.tokens[1:]
	return t
}

func (e *evaluator) expected(what string) {
	t := e.tokens[0]
	if t.Kind == EOF {
		e.fatalf(t.Pos, "expected %s at the end of the #if condition", what)
	}
	e.fatalf(t.Pos, "expected %s in the #if condition, found '%s'", what, t.Text)
}

func (e *evaluator) expect(punct string) {
	if !e.tokens[0].is(punct) {
		e.expected("'" + punct + "'")
	}
	e.take()
}

// conditional reads "a ? b : c" or anything tighter. Here and below, live is
// false in an operand that short-circuiting leaves unevaluated.
func (e *evaluator) conditional(live bool) value {
	condition := e.binary(1, live)
	if !e.tokens[0].is("?") {
		return condition
	}
	e.nest(e.take().Pos, "the #if condition is")
	then := e.conditional(live && condition.bits != 0)
	e.expect(":")
	result := e.conditional(live && condition.bits == 0)
	e.depth--
	if condition.bits != 0 {
		result.bits = then.bits
	}
	result.unsigned = result.unsigned || then.unsigned
	return result
}

func (e *evaluator) binary(lowest int, live bool) value {
	x := e.unary(live)
	for Precedence(e.tokens[0].Text) >= lowest {
		op := e.take()
		decided := op.is("&&") && x.bits == 0 || op.is("||") && x.bits != 0
		y := e.binary(Precedence(op.Text)+1, live && !decided)
		if y.bits == 0 && (op.is("/") || op.is("%")) {
			if live {
				e.fatalf(op.Pos, "division by zero in the #if condition")
			}
			y.bits = 1
		}
		x = apply(op.Text, x, y)
	}
	return x
}

func (e *evaluator) unary(live bool) value {
	t := e.tokens[0]
	switch {
	case t.Kind == Number || t.Kind == Character:
		return e.constant(e.take())
	case t.Kind == Word:
		e.take()
		if e.tokens[0].is("(") {
			e.fatalf(t.Pos, "'%s' is not a macro that takes arguments, so #if cannot call it", t.Text)
		}
		if t.Text == "true" && live {
			e.warnf(t.Range, "'true' is not a macro, so it counts as 0 in #if; write 1")
		}
		return value{}
	case t.Kind != Punct || !strings.Contains("( + - ~ !", t.Text):
		e.expected("a value")
	}
	e.nest(e.take().Pos, "the #if condition is")
	defer func() { e.depth-- }()
	if t.is("(") {
		v := e.conditional(live)
		e.expect(")")
		return v
	}
	v := e.unary(live)
	switch t.Text {
	case "-":
		v.bits = -v.bits
	case "~":
		v.bits = ^v.bits
	case "!":
		v = truth(v.bits == 0)
	}
	return v
}

func (e *evaluator) constant(t Token) value {
	if t.Kind == Character {
		if t.Text == `'\0'` {
			return value{}
		}
		if r, _, rest, err := strconv.UnquoteChar(unquoted(t), '\''); err == nil && rest == "" {
			return value{bits: uint64(r)}
		}
	}
	digits := strings.TrimRight(t.Text, "uUlL")
	bits, err := strconv.ParseUint(digits, 0, 64)
	if err != nil || strings.ContainsAny(digits, "_oO") {
		e.fatalf(t.Pos, "#if works on C's 64-bit integers, and %s is not one", t.Text)
	}
	return value{bits, bits > math.MaxInt64 || strings.ContainsAny(t.Text, "uU")}
}

// apply computes "x op y". A divisor is not zero.
func apply(op string, x, y value) value {
	switch op {
	case "&&":
		return truth(x.bits != 0 && y.bits != 0)
	case "||":
		return truth(x.bits != 0 || y.bits != 0)
	case "<<", ">>":
		y.unsigned = x.unsigned
	}
	if x.unsigned || y.unsigned {
		return arithmetic(op, x.bits, y.bits, true)
	}
	return arithmetic(op, int64(x.bits), int64(y.bits), false)
}

func arithmetic[T int64 | uint64](op string, x, y T, unsigned bool) value {
	switch op {
	case "*":
		x *= y
	case "/":
		x /= y
	case "%":
		x %= y
	case "+":
		x += y
	case "-":
		x -= y
	case "<<":
		x <<= uint64(y)
	case ">>":
		x >>= uint64(y)
	case "&":
		x &= y
	case "^":
		x ^= y
	case "|":
		x |= y
	case "!=":
		return truth(x != y)
	default: // a comparison, whose characters are the orders that satisfy it
		return truth(strings.IndexByte(op, "<=>"[cmp.Compare(x, y)+1]) >= 0)
	}
	return value{uint64(x), unsigned}
}
