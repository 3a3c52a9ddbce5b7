package types

import (
	"fmt"
	"strconv"
	"strings"
)

func (r Rate) String() string {
	switch r {
	case Unbound, Deduced:
		return ""
	case Uniform:
		return "uniform"
	case Varying:
		return "varying"
	}
	return fmt.Sprintf("soa<%d>", int32(r))
}

// String spells t as a cast would.
func (t *Type) String() string { return t.Declare("") }

// Declare spells the declaration of name with type t.
func (t *Type) Declare(name string) string {
	switch t.Kind {
	case Pointer, Reference:
		declarator := "&" + name
		if t.Kind == Pointer {
			declarator = words("*", t.qualifiers(), name)
		}
		if t.Elem.Kind == Array || t.Elem.Kind == Function {
			declarator = "(" + declarator + ")"
		}
		return t.Elem.Declare(declarator)
	case Array:
		if t.Len <= 0 {
			return t.Elem.Declare(name + "[]")
		}
		return t.Elem.Declare(fmt.Sprintf("%s[%d]", name, t.Len))
	case Function:
		params := make([]string, len(t.Sig.Params))
		for i, p := range t.Sig.Params {
			params[i] = p.Type.String()
		}
		return words(t.Sig.qualifiers(), t.Sig.Result.Declare(name+"("+strings.Join(params, ", ")+")"))
	}
	if strings.HasPrefix(name, "[") {
		return words(t.qualifiers(), t.BaseName()) + name
	}
	return words(t.qualifiers(), t.BaseName(), name)
}

// BaseName spells a type that needs no declarator, without its qualifiers.
func (t *Type) BaseName() string {
	switch t.Kind {
	case Vector:
		if t.Len < 0 {
			return t.Elem.BaseName() + "<N>"
		}
		return fmt.Sprintf("%s<%d>", t.Elem.BaseName(), t.Len)
	case Struct:
		return nameOr(t.Record.Name, "unnamed struct")
	case Enum:
		return nameOr(t.Enum.Name, "unnamed enum")
	case Parameter:
		return t.Name
	}
	return kindTable[t.Kind].name
}

func nameOr(name, description string) string {
	if name == "" {
		return "(" + description + ")"
	}
	return name
}

func (t *Type) qualifiers() string {
	if t.Const {
		return words("const", t.Rate.String())
	}
	return t.Rate.String()
}

func (s *Signature) qualifiers() string {
	switch {
	case s.Task:
		return "task"
	case s.RegCall:
		return `extern "C" __regcall`
	case s.VectorCall:
		return `extern "C" __vectorcall`
	case s.ExternC:
		return `extern "C"`
	case s.Unmasked:
		return "unmasked"
	}
	return ""
}

// words joins those of its arguments that are not empty.
func words(parts ...string) string {
	var b strings.Builder
	for _, part := range parts {
		if part != "" && b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(part)
	}
	return b.String()
}

// Mangle spells t in the letters, digits and underscores that a symbol may
// hold. No spelling is a prefix of another, so they may be run together.
func (t *Type) Mangle() string {
	var b strings.Builder
	t.mangle(&b)
	return b.String()
}

// MangleParams runs together the spellings of a function's parameters.
func (s *Signature) MangleParams() string {
	var b strings.Builder
	for _, p := range s.Params {
		p.Type.Unqualified().mangle(&b)
	}
	return b.String()
}

var kindLetters = [numKinds]byte{
	Invalid: 'z', Void: 'n', Bool: 'b', Int8: 'c', Uint8: 'C', Int16: 's', Uint16: 'S', Int32: 'i', Uint32: 'I',
	Int64: 'l', Uint64: 'L', Float16: 'h', Float: 'f', Double: 'd', Enum: 'E', Pointer: 'P', Reference: 'R',
	Array: 'A', Vector: 'V', Struct: 'T', Function: 'F', Parameter: 'X',
}

func (t *Type) mangle(b *strings.Builder) {
	if !t.IsSequence() && t.Kind != Reference {
		t.mangleQualifiers(b)
	}
	b.WriteByte(kindLetters[t.Kind])
	switch t.Kind {
	case Struct, Enum:
		name := strings.Trim(strings.ReplaceAll(t.BaseName(), " ", "_"), "()")
		b.WriteString(strconv.Itoa(len(name)) + name)
	case Array, Vector, Parameter:
		b.WriteString(strconv.FormatUint(uint64(t.Len), 10) + "_")
	case Function:
		if !t.Sig.TakesMask() {
			b.WriteByte('U')
		}
		t.Sig.Result.Unqualified().mangle(b)
		b.WriteString(t.Sig.MangleParams() + "_")
	}
	if t.Elem != nil {
		t.Elem.mangle(b)
	}
}

func (t *Type) mangleQualifiers(b *strings.Builder) {
	if t.Const {
		b.WriteByte('K')
	}
	switch {
	case t.Rate == Uniform:
		b.WriteByte('u')
	case t.Rate == Varying:
		b.WriteByte('v')
	case t.Rate.IsSOA():
		b.WriteString("o" + strconv.Itoa(int(t.Rate)))
	}
}
