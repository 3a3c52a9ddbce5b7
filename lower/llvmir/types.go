// Package llvmir builds and prints the small part of LLVM IR that lowering
// needs, in a spelling that LLVM 19 and later all read. It imports nothing
// else from spmdc.
package llvmir

import (
	"fmt"
	"strconv"
	"strings"
)

// Type is a scalar type or a vector of one.
type Type struct {
	Scalar string // LLVM's spelling; any other type's text also fits here
	Lanes  int    // 0 for a scalar
}

// The scalar types.
var (
	Void   = Type{Scalar: "void"}
	I1     = Int(1)
	I8     = Int(8)
	I32    = Int(32)
	I64    = Int(64)
	Half   = Type{Scalar: "half"}
	Float  = Type{Scalar: "float"}
	Double = Type{Scalar: "double"}
	Ptr    = Type{Scalar: "ptr"}
)

// Int is the integer type of a width.
func Int(bits int) Type { return Type{Scalar: "i" + strconv.Itoa(bits)} }

// Vector is the type of n of t's elements, or of one scalar if n is 0.
func (t Type) Vector(n int) Type { return Type{t.Scalar, n} }

// Elem is the type of t's elements.
func (t Type) Elem() Type { return t.Vector(0) }

// Of is the type with t's lanes and elem's elements.
func (t Type) Of(elem Type) Type { return elem.Vector(t.Lanes) }

// ElemBits is the width of t's elements.
func (t Type) ElemBits() int {
	switch t.Elem() {
	case Half:
		return 16
	case Float:
		return 32
	case Double, Ptr:
		return 64
	}
	bits, _ := strconv.Atoi(t.Scalar[1:]) // every other element is an iN
	return bits
}

// Bits is the width of the whole of t.
func (t Type) Bits() int { return t.ElemBits() * max(t.Lanes, 1) }

func (t Type) String() string {
	if t.Lanes == 0 {
		return t.Scalar
	}
	return "<" + strconv.Itoa(t.Lanes) + " x " + t.Scalar + ">"
}

// Suffix is how t is spelled in the name of an overloaded intrinsic.
func (t Type) Suffix() string {
	elem := t.Scalar
	switch t.Elem() {
	case Half, Float, Double:
		elem = "f" + strconv.Itoa(t.ElemBits())
	case Ptr:
		elem = "p0"
	}
	if t.Lanes == 0 {
		return "." + elem
	}
	return ".v" + strconv.Itoa(t.Lanes) + elem
}

// Value is an operand: a register, a global or a constant.
type Value struct {
	Type Type
	Text string
}

// Valid reports whether v is other than the zero Value.
func (v Value) Valid() bool { return v.Text != "" }

// IsConstant reports whether v is other than a register.
func (v Value) IsConstant() bool { return v.Text[0] != '%' }

func (v Value) String() string { return v.Type.String() + " " + v.Text }

// Zero is the constant of type t with every bit clear.
func Zero(t Type) Value { return Value{t, "zeroinitializer"} }

// Undef is a value of type t whose bits do not matter.
func Undef(t Type) Value { return Value{t, "undef"} }

// Const is the integer n, in every lane if t is a vector.
func Const(t Type, n int64) Value {
	text := strconv.FormatInt(n, 10)
	if t.Elem() == I1 {
		text = strconv.FormatBool(n&1 != 0)
	}
	return splatConstant(Value{t.Elem(), text}, t.Lanes)
}

func splatConstant(v Value, lanes int) Value {
	if lanes == 0 {
		return v
	}
	return Value{v.Type.Vector(lanes), "splat (" + v.String() + ")"}
}

// FloatConst is the floating-point scalar of type t with the given bits.
func FloatConst(t Type, bits uint64) Value {
	switch t {
	case Half:
		return Value{t, fmt.Sprintf("0xH%04X", bits)}
	case Float:
		return Value{t, fmt.Sprintf("bitcast (i32 %d to float)", int32(bits))}
	}
	return Value{t, fmt.Sprintf("0x%016X", bits)}
}

// Series is the integer vector whose lane l holds at(l).
func Series(t Type, at func(lane int) int64) Value {
	text := []byte{'<'}
	for lane := range t.Lanes {
		if lane > 0 {
			text = append(text, ", "...)
		}
		text = append(append(text, t.Scalar...), ' ')
		text = strconv.AppendInt(text, at(lane), 10)
	}
	return Value{t, string(append(text, '>'))}
}

// Quote spells any bytes as an LLVM string.
func Quote(s string) string {
	const hex = "0123456789ABCDEF"
	var b strings.Builder
	b.WriteByte('"')
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			b.Write([]byte{'\\', hex[c>>4], hex[c&15]})
		} else {
			b.WriteByte(c)
		}
	}
	b.WriteByte('"')
	return b.String()
}

// Symbol is the address of the global or function with the given name.
func Symbol(name string) Value { return Value{Ptr, "@" + Quote(name)} }

// List joins operands or types with commas.
func List[T fmt.Stringer](items []T) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = item.String()
	}
	return strings.Join(parts, ", ")
}
