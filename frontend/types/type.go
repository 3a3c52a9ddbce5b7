// Package types represents the types of the ISPC language: how they compare,
// how they are spelled and how they lie in memory. It imports only spmdcfg and
// frontend/source.
package types

import (
	"slices"

	"spmdc/frontend/source"
	"spmdc/spmdcfg"
)

// Kind tells the forms of Type apart.
type Kind uint8

// The kinds. Bool to Double are in the order in which arithmetic promotes them.
const (
	Invalid Kind = iota // the type of anything whose error has been reported
	Void
	Bool
	Int8
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Float16
	Float
	Int64
	Uint64
	Double
	Enum
	Pointer
	Reference
	Array
	Vector
	Struct
	Function
	Parameter // a template's type parameter, in a pattern for deduction
	numKinds
)

var kindTable = [numKinds]struct {
	name     string
	ir       spmdcfg.Type
	unsigned bool
}{
	Invalid: {name: "<invalid>"}, Void: {name: "void"}, Bool: {"bool", spmdcfg.Bool, true},
	Int8: {"int8", spmdcfg.I8, false}, Uint8: {"uint8", spmdcfg.I8, true},
	Int16: {"int16", spmdcfg.I16, false}, Uint16: {"uint16", spmdcfg.I16, true},
	Int32: {"int", spmdcfg.I32, false}, Uint32: {"uint", spmdcfg.I32, true},
	Int64: {"int64", spmdcfg.I64, false}, Uint64: {"uint64", spmdcfg.I64, true},
	Float16: {"float16", spmdcfg.F16, false}, Float: {"float", spmdcfg.F32, false}, Double: {"double", spmdcfg.F64, false},
	Enum: {"enum", spmdcfg.I32, true}, Pointer: {ir: spmdcfg.Ptr, unsigned: true}, Reference: {ir: spmdcfg.Ptr},
}

// Rate is a type's variability. A positive Rate N is soa<N>.
type Rate int32

// The rates other than soa. Unbound is a rate that the source has left open.
const (
	Unbound Rate = 0
	Uniform Rate = -1
	Varying Rate = -2
	Deduced Rate = -3 // of a Parameter: whatever its argument's is
)

// IsSOA reports whether r is soa<N>.
func (r Rate) IsSOA() bool { return r > 0 }

// Type is an immutable type. Compare types with Identical.
//
// An array or short vector has the rate and constness of its elements.
// A reference is always uniform, and void and functions have no rate.
type Type struct {
	Kind  Kind
	Rate  Rate
	Const bool

	Elem   *Type // of a pointer, reference, array or vector
	Len    int64 // of an array (0 if unsized) or vector; the number of a Parameter
	Record *Record
	Enum   *Enumeration
	Sig    *Signature
	Name   string // of a Parameter
}

// Record is the definition of a struct, which all its rates share.
type Record struct {
	Name     string // empty if anonymous
	Pos      source.Pos
	Doc      string
	Fields   []Field
	Complete bool
	Align    int64 // from the aligned attribute, or 0
	Depth    int   // of the aggregates within each other, itself included
	Members  int   // its own, and those of each struct among them
	HasConst bool  // some member, at any depth, is const

	index map[string]int
}

// Field is a struct's member, or a function's parameter.
type Field struct {
	Name string
	Type *Type // a member's may be unbound
	Pos  source.Pos
}

// Add appends a member.
func (r *Record) Add(f Field) {
	if r.index == nil {
		r.index = map[string]int{}
	}
	r.index[f.Name] = len(r.Fields)
	r.Fields = append(r.Fields, f)
}

// Find gives the number of the member with a name.
func (r *Record) Find(name string) (int, bool) {
	i, ok := r.index[name]
	return i, ok
}

// Enumeration is the definition of an enum.
type Enumeration struct {
	Name        string // empty if anonymous
	Pos         source.Pos
	Doc         string
	Enumerators []spmdcfg.Enumerator
}

// Signature is what a function takes and gives, and how it is called.
type Signature struct {
	Params []Param
	Result *Type

	Task, Unmasked, ExternC bool
	RegCall, VectorCall     bool // with ExternC: that convention instead of the platform's
	Intrinsic               bool // with ExternC: one of LLVM's
}

// Param is a function's parameter.
type Param struct {
	Field
	Written *Type // the array type that the source gave a pointer parameter, or nil
}

// TakesMask reports whether the function runs with its caller's active lanes.
func (s *Signature) TakesMask() bool { return !s.Unmasked && !s.ExternC }

// Basic returns an unqualified type of a kind from Invalid to Double.
func Basic(kind Kind, rate Rate) *Type {
	if kind <= Void {
		rate = Unbound
	}
	return &Type{Kind: kind, Rate: rate}
}

// PointerTo returns a pointer type.
func PointerTo(elem *Type, rate Rate) *Type { return &Type{Kind: Pointer, Rate: rate, Elem: elem} }

// ReferenceTo returns a reference type.
func ReferenceTo(elem *Type) *Type { return &Type{Kind: Reference, Rate: Uniform, Elem: elem} }

// ArrayOf returns an array type; n is 0 if it has no size.
func ArrayOf(elem *Type, n int64) *Type { return sequence(Array, elem, n) }

// VectorOf returns a short vector type.
func VectorOf(elem *Type, n int64) *Type { return sequence(Vector, elem, n) }

func sequence(kind Kind, elem *Type, n int64) *Type {
	return &Type{Kind: kind, Rate: elem.Rate, Const: elem.Const, Elem: elem, Len: n}
}

// FunctionOf returns a function type.
func FunctionOf(sig *Signature) *Type { return &Type{Kind: Function, Sig: sig} }

// IR is the type of one lane of a scalar, and Void for any other type.
func (t *Type) IR() spmdcfg.Type { return kindTable[t.Kind].ir }

// IsInvalid reports whether t stands for an error that has been reported.
func (t *Type) IsInvalid() bool { return t.Kind == Invalid }

// IsVarying reports whether t's rate is Varying.
func (t *Type) IsVarying() bool { return t.Rate == Varying }

// IsArithmetic reports whether t is bool, a number or an enum.
func (t *Type) IsArithmetic() bool { return Bool <= t.Kind && t.Kind <= Enum }

// IsInteger reports whether t is an integer or an enum.
func (t *Type) IsInteger() bool { return t.IR().IsInt() }

// IsFloat reports whether t is a floating-point type.
func (t *Type) IsFloat() bool { return t.IR().IsFloat() }

// IsUnsigned reports whether t's values are ordered, and widened, without a sign.
func (t *Type) IsUnsigned() bool { return kindTable[t.Kind].unsigned }

// IsScalar reports whether one IR value holds a t.
func (t *Type) IsScalar() bool { return t.IR() != spmdcfg.Void }

// IsSequence reports whether t is an array or a short vector.
func (t *Type) IsSequence() bool { return t.Kind == Array || t.Kind == Vector }

// IsAggregate reports whether t is an array, a short vector or a struct.
func (t *Type) IsAggregate() bool { return t.IsSequence() || t.Kind == Struct }

// PointsTo reports whether t is a pointer to a type of the kind.
func (t *Type) PointsTo(kind Kind) bool { return t.Kind == Pointer && t.Elem.Kind == kind }

// Component is the element type of a short vector, and otherwise t.
func (t *Type) Component() *Type {
	if t.Kind == Vector {
		return t.Elem
	}
	return t
}

// WithComponent returns a type of t's shape, scalar or short vector, made of elem.
func (t *Type) WithComponent(elem *Type) *Type {
	if t.Kind == Vector {
		return VectorOf(elem, t.Len)
	}
	return elem
}

// Referent is what a reference refers to, and otherwise t.
func (t *Type) Referent() *Type {
	if t.Kind == Reference {
		return t.Elem
	}
	return t
}

// WithRate returns t at another rate.
func (t *Type) WithRate(rate Rate) *Type {
	switch {
	case t.Rate == rate || t.Kind <= Void || t.Kind == Function || t.Kind == Reference:
		return t
	case t.IsSequence():
		return sequence(t.Kind, t.Elem.WithRate(rate), t.Len)
	}
	changed := *t
	changed.Rate = rate
	return &changed
}

// Bind gives t a rate if it has none.
func (t *Type) Bind(rate Rate) *Type {
	if t.Rate != Unbound {
		return t
	}
	return t.WithRate(rate)
}

// WithConst returns t with or without const.
func (t *Type) WithConst(isConst bool) *Type {
	switch {
	case t.Const == isConst || t.Kind == Invalid || t.Kind == Function || t.Kind == Reference:
		return t
	case t.IsSequence():
		return sequence(t.Kind, t.Elem.WithConst(isConst), t.Len)
	}
	changed := *t
	changed.Const = isConst
	return &changed
}

// Unqualified returns t without const.
func (t *Type) Unqualified() *Type { return t.WithConst(false) }

// Member is the type of a struct's i'th member, or of a sequence's elements.
func (t *Type) Member(i int) *Type {
	if t.Kind != Struct {
		return t.Elem
	}
	member := t.Record.Fields[i].Type.Bind(t.Rate)
	return member.WithConst(member.Const || t.Const)
}

// NumMembers counts a struct's members or a sequence's elements.
func (t *Type) NumMembers() int {
	if t.Kind == Struct {
		return len(t.Record.Fields)
	}
	return int(t.Len)
}

// IsComplete reports whether t has a size.
func (t *Type) IsComplete() bool {
	switch t.Kind {
	case Void, Function:
		return false
	case Struct:
		return t.Record.Complete
	case Array:
		return t.Len != 0 && t.Elem.IsComplete()
	}
	return true
}

// Identical reports whether a and b are the same type.
func Identical(a, b *Type) bool { return a.Const == b.Const && Similar(a, b) }

// Similar reports whether a and b differ at most in their outermost const.
func Similar(a, b *Type) bool { return a.Rate == b.Rate && SameShape(a, b) }

// SameShape reports whether a and b differ at most in their outermost rate and const.
func SameShape(a, b *Type) bool {
	if a.Kind != b.Kind || a.Len != b.Len || a.Record != b.Record || a.Enum != b.Enum {
		return false
	}
	switch a.Kind {
	case Pointer, Reference:
		return Identical(a.Elem, b.Elem)
	case Array, Vector:
		return SameShape(a.Elem, b.Elem)
	case Function:
		return a.Sig.calledLike(b.Sig) && Similar(a.Sig.Result, b.Sig.Result) && a.Sig.SameParams(b.Sig)
	}
	return true
}

// calledLike reports whether two functions of the same types are called the same
// way. C and unmasked functions differ only in how they pass aggregates.
func (s *Signature) calledLike(other *Signature) bool {
	return s.Task == other.Task && s.TakesMask() == other.TakesMask() && (s.ExternC == other.ExternC || !s.PassesAggregates()) &&
		s.RegCall == other.RegCall && s.VectorCall == other.VectorCall
}

// PassesAggregates reports whether the function takes or gives a struct or a short vector by value.
func (s *Signature) PassesAggregates() bool {
	return s.Result.IsAggregate() || slices.ContainsFunc(s.Params, func(p Param) bool { return p.Type.IsAggregate() })
}

// SameParams reports whether two functions take the same arguments.
func (s *Signature) SameParams(other *Signature) bool {
	if len(s.Params) != len(other.Params) {
		return false
	}
	for i, p := range s.Params {
		if !Similar(p.Type, other.Params[i].Type) {
			return false
		}
	}
	return true
}

// Parts counts the types in t's spelling, giving up once it is past limit.
func (t *Type) Parts(limit int) int {
	n := 1
	switch {
	case limit <= 0:
	case t.Elem != nil:
		n += t.Elem.Parts(limit - 1)
	case t.Sig != nil:
		n += t.Sig.Result.Parts(limit - 1)
		for _, p := range t.Sig.Params {
			n += p.Type.Parts(limit - n)
		}
	}
	return n
}

// Spread is the array that a scalar of soa data is in memory, and otherwise t.
func (t *Type) Spread() *Type {
	if t.Rate.IsSOA() && t.IsScalar() {
		return ArrayOf(t.WithRate(Uniform), int64(t.Rate))
	}
	return t
}
