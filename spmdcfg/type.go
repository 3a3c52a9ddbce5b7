package spmdcfg

// Type is the type of one lane of a value. Integers have no sign; operations do.
type Type uint8

// The types. In memory a Bool is one byte holding 0 or 1.
const (
	Void Type = iota
	Bool
	I8
	I16
	I32
	I64
	F16
	F32
	F64
	Ptr
	NumTypes
)

var typeTable = [NumTypes]struct {
	name string
	bits int
}{
	Void: {"void", 0}, Bool: {"bool", 1},
	I8: {"i8", 8}, I16: {"i16", 16}, I32: {"i32", 32}, I64: {"i64", 64},
	F16: {"f16", 16}, F32: {"f32", 32}, F64: {"f64", 64}, Ptr: {"ptr", 64},
}

func (t Type) String() string { return typeTable[t].name }

// Bits is the width of the type in a register.
func (t Type) Bits() int { return typeTable[t].bits }

// Size is the number of bytes that the type takes in memory.
func (t Type) Size() int64 { return int64(t.Bits()+7) / 8 }

// IsInt reports whether t is one of I8 to I64.
func (t Type) IsInt() bool { return I8 <= t && t <= I64 }

// IsFloat reports whether t is one of F16 to F64.
func (t Type) IsFloat() bool { return F16 <= t && t <= F64 }

// Wrap gives bits the form that a constant of type t keeps in Value.Int:
// 0 or 1 for Bool, sign-extended for an integer, zero-extended for a float.
func (t Type) Wrap(bits int64) int64 {
	spare := 64 - t.Bits()
	if t.IsInt() {
		return bits << spare >> spare
	}
	return int64(t.Unsigned(bits))
}

// Unsigned zero-extends the low bits that type t holds.
func (t Type) Unsigned(bits int64) uint64 {
	spare := 64 - t.Bits()
	return uint64(bits) << spare >> spare
}

// IntType is the integer type of a width from 8 to 64 bits.
func IntType(bits int) Type {
	t := I8
	for t.Bits() < bits {
		t++
	}
	return t
}
