package syntax

import (
	"errors"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

const decimalDigits = "0123456789"

func (p *parser) number() Expr {
	index := p.index()
	text, r := p.take()
	lower := strings.ToLower(text)
	floatMarks := ".efd"
	if strings.HasPrefix(lower, "0x") {
		floatMarks = ".p"
	}
	if !strings.ContainsAny(lower, floatMarks) {
		lit := p.integer(index, text)
		lit.Range = r
		return lit
	}
	value, size, err := parseFloat(lower)
	// Programs write 1e99 for infinity, so being out of range is no fault.
	if errors.Is(err, strconv.ErrSyntax) {
		p.failf(index, "'%s' is not a number; a floating-point number may end in f, d or f16", text)
	}
	return &FloatLit{r, value, size}
}

// parseFloat returns the value and size in bits of a floating-point literal in lower case.
func parseFloat(text string) (value float64, size int, err error) {
	size = 32
	if digits, ok := strings.CutSuffix(text, "f16"); ok {
		text, size = digits, 16
	} else if digits, ok := strings.CutSuffix(text, "d"); ok {
		text, size = digits, 64
	} else if !strings.HasPrefix(text, "0x") && strings.Contains(text, "d") { // Fortran's 1.5d-3
		text, size = strings.Replace(text, "d", "e", 1), 64
	} else {
		text = strings.TrimSuffix(text, "f")
	}
	if strings.Contains(text, "_") {
		return 0, 0, strconv.ErrSyntax
	}
	if size == 32 {
		value, err = strconv.ParseFloat(text, 32)
	} else {
		value, err = strconv.ParseFloat(text, 64)
	}
	return value, size, err
}

// integer reads the integer literal at index. It gets the first of int32,
// uint32, int64 and uint64 that its suffix allows and its value fits.
func (p *parser) integer(index int, text string) *IntLit {
	base, digits, rest := 10, decimalDigits, text
	switch strings.ToLower(text[:min(2, len(text))]) {
	case "0x":
		base, digits, rest = 16, decimalDigits+"abcdefABCDEF", text[2:]
	case "0b":
		base, digits, rest = 2, "01", text[2:]
	case "00", "01", "02", "03", "04", "05", "06", "07", "08", "09": // the guide has no octal, but ispc and C do
		if base = 8; strings.ContainsAny(text, "89") {
			p.failf(index, "a leading 0 makes %s an octal number, which has no digit 8 or 9", text)
		}
	}
	suffix := strings.TrimLeft(rest, digits)
	value, err := strconv.ParseUint(strings.TrimSuffix(rest, suffix), base, 64)
	shift := 0
	if suffix != "" {
		if shift = 10 * (1 + strings.IndexByte("kMG", suffix[0])); shift > 0 {
			suffix = suffix[1:]
		}
	}
	length := strings.Trim(suffix, "uU")
	lit := &IntLit{Value: value << shift, Bits: 32, Unsigned: length != suffix}
	switch {
	case errors.Is(err, strconv.ErrSyntax), len(suffix) > len(length)+1, !strings.HasPrefix("ll", length) && !strings.HasPrefix("LL", length):
		p.failf(index, "'%s' is not a number; an integer may end in k, M or G, and then u, l or ll", text)
	case err != nil || bits.Len64(value)+shift > 64:
		p.failf(index, "%s does not fit in 64 bits", text)
	}
	limit := uint64(math.MaxInt32)
	if len(length) == 2 || lit.Value > math.MaxUint32 {
		lit.Bits, limit = 64, math.MaxInt64
	}
	lit.Unsigned = lit.Unsigned || lit.Value > limit
	return lit
}

// stringLit reads one or more adjacent strings.
func (p *parser) stringLit() *StringLit {
	start := p.index()
	if p.peek().Type != stringToken {
		p.expected("a string")
	}
	var value []byte
	for p.peek().Type == stringToken {
		index := p.index()
		text, _ := p.take()
		value = p.appendUnescaped(value, text[1:len(text)-1], index)
	}
	return &StringLit{p.since(start), string(value)}
}

// appendUnescaped appends the bytes that text, the inside of the string at index, stands for.
func (p *parser) appendUnescaped(value []byte, text string, index int) []byte {
	const escapes, meanings = `\"'?abfnrtv`, "\\\"'?\a\b\f\n\r\t\v"
	for {
		plain, rest, found := strings.Cut(text, `\`)
		if value = append(value, plain...); !found || rest == "" {
			return value
		}
		if i := strings.IndexByte(escapes, rest[0]); i >= 0 {
			value, text = append(value, meanings[i]), rest[1:]
			continue
		}
		base, digits, most, escape := 8, "01234567", 3, rest[:1]
		if escape == "x" {
			base, digits, most, rest = 16, decimalDigits+"abcdefABCDEF", len(rest), rest[1:]
		}
		n := min(most, len(rest)-len(strings.TrimLeft(rest, digits)))
		code, err := strconv.ParseUint(rest[:n], base, 8)
		if n == 0 {
			p.failf(index, `this string has an unknown escape, '\%s'`, escape)
		} else if err != nil {
			p.failf(index, "this string has an escape whose value does not fit in a byte")
		}
		value, text = append(value, byte(code)), rest[n:]
	}
}
