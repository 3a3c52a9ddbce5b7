package cheader

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"spmdc/spmdcfg"
)

type language bool

const (
	c         language = false
	cPlusPlus language = true
)

// declare spells a declaration of name with type t, and defines the types that it needs.
func (w *writer) declare(t *spmdcfg.DataType, name string, lang language) string {
	switch t.Kind {
	case spmdcfg.DataPointer, spmdcfg.DataReference:
		return w.declarePointer(t, name, lang)
	case spmdcfg.DataArray, spmdcfg.DataVarying:
		length := ""
		if t.Len > 0 {
			length = fmt.Sprint(t.Len)
		}
		elem := *t.Elem
		elem.Const = elem.Const || t.Const
		return w.declare(&elem, name+"["+length+"]", lang)
	case spmdcfg.DataFunction:
		return w.declareFunction(t, name, lang)
	}
	w.define(t)
	return w.named(t, name)
}

// named spells a declaration whose type has a name.
func (w *writer) named(t *spmdcfg.DataType, name string) string {
	text := typeName(t)
	switch t.Kind {
	case spmdcfg.DataStruct, spmdcfg.DataVector:
		text = "struct " + text
	case spmdcfg.DataEnum:
		text = "enum " + text
	case spmdcfg.DataScalar:
		if t.Scalar == spmdcfg.F16 {
			w.usesFloat16, text = true, "__ISPC_FLOAT16__"
		}
	}
	if t.Const {
		text = "const " + text
	}
	return strings.TrimSpace(text + " " + name)
}

func (w *writer) declarePointer(t *spmdcfg.DataType, name string, lang language) string {
	mark, target := "*", t.Elem
	if t.Kind == spmdcfg.DataReference && lang == cPlusPlus {
		mark = "&"
	} else if t.Kind == spmdcfg.DataPointer && t.Const {
		mark = "*const "
	}
	switch target.Kind {
	case spmdcfg.DataStruct:
		w.postpone(target)
		return w.named(target, mark+name)
	case spmdcfg.DataArray, spmdcfg.DataVarying, spmdcfg.DataFunction:
		return w.declare(target, "("+mark+name+")", lang)
	}
	return w.declare(target, mark+name, lang)
}

func (w *writer) declareFunction(t *spmdcfg.DataType, name string, lang language) string {
	params := []string{"void"}
	if len(t.Fields) > 0 {
		params = nil
	}
	for _, p := range t.Fields {
		params = append(params, w.declare(w.passed(p.Type), identifier(p.Name), lang))
	}
	result := *w.passed(t.Elem)
	result.Const = false
	return w.declare(&result, name+"("+strings.Join(params, ", ")+")", lang)
}

// passed is the type that the header gives a parameter or result of type t.
func (w *writer) passed(t *spmdcfg.DataType) *spmdcfg.DataType {
	if t.Kind == spmdcfg.DataVarying {
		return t.Elem // C can hold a pointer to such a function, but neither spell nor call it
	}
	if t.Kind != spmdcfg.DataArray && t.Kind != spmdcfg.DataPointer && t.Kind != spmdcfg.DataReference {
		return t
	}
	if w.dispatch && t.Elem.HasVarying() {
		if t.Elem.Kind == spmdcfg.DataStruct && t.Elem.Lanes > 0 {
			w.postpone(t.Elem) // the caller picks one of the widths' layouts
		}
		return &spmdcfg.DataType{Kind: spmdcfg.DataPointer, Elem: &spmdcfg.DataType{Const: t.Elem.Const}}
	}
	if t.Kind == spmdcfg.DataArray {
		return &spmdcfg.DataType{Kind: spmdcfg.DataPointer, Elem: t.Elem}
	}
	return t
}

// postpone declares a struct now and defines it later, so that structs can point to each other.
func (w *writer) postpone(t *spmdcfg.DataType) {
	name := typeName(t)
	if _, known := w.defined[name]; !known {
		w.defined[name] = false
		w.forward = append(w.forward, name)
	}
	if len(t.Fields) > 0 && !w.defined[name] {
		w.pending = append(w.pending, t)
	}
}

// define writes the definition of a named type, after those that it needs.
func (w *writer) define(t *spmdcfg.DataType) {
	if t.Kind == spmdcfg.DataVoid || t.Kind == spmdcfg.DataScalar {
		return
	}
	if t.Kind == spmdcfg.DataStruct && t.Size == 0 {
		w.postpone(t) // it is incomplete
		return
	}
	name := typeName(t)
	if w.defined[name] {
		return
	}
	w.defined[name] = true
	var kind, body string
	switch t.Kind {
	case spmdcfg.DataEnum:
		kind, body = "ENUM", enumBody(t, name)
	case spmdcfg.DataVector:
		elements := &spmdcfg.DataType{Kind: spmdcfg.DataArray, Elem: mutable(t.Elem), Len: t.Len, Size: t.Len * t.Elem.Size}
		kind, body = "VECTOR", w.structBody(t, name, []spmdcfg.Field{{Name: "v", Type: elements}})
	default:
		kind, body = "STRUCT", w.structBody(t, name, t.Fields)
	}
	fmt.Fprintf(&w.definitions, "\n#ifndef __ISPC_%s_%s__\n#define __ISPC_%[1]s_%[2]s__\n%s%s#endif\n", kind, name, comment(t.Doc), body)
}

// mutable is t without the const of the object that it was first met in.
func mutable(t *spmdcfg.DataType) *spmdcfg.DataType {
	result := *t
	result.Const = false
	if t.Kind == spmdcfg.DataArray || t.Kind == spmdcfg.DataVarying {
		result.Elem = mutable(t.Elem)
	}
	return &result
}

func enumBody(t *spmdcfg.DataType, name string) string {
	var lines []string
	for _, e := range t.Enumerators {
		lines = append(lines, fmt.Sprintf("    %s = %d", identifier(e.Name), e.Value))
	}
	return fmt.Sprintf("enum %s {\n%s\n};\n", name, strings.Join(lines, ",\n"))
}

// structBody spells a struct with the alignments and padding that give it t's layout.
func (w *writer) structBody(t *spmdcfg.DataType, name string, fields []spmdcfg.Field) string {
	var members strings.Builder
	end, widest := int64(0), int64(1)
	padTo := func(offset, align int64) {
		if (end+align-1)/align*align < offset {
			fmt.Fprintf(&members, "    char padding_at_%d[%d];\n", end, offset-end)
		}
	}
	for _, f := range fields {
		prefix, align := "    ", alignInC(f.Type)
		if f.Type.Align > align && f.Offset%f.Type.Align == 0 {
			w.usesAlign, align = true, f.Type.Align
			prefix += fmt.Sprintf("__ISPC_ALIGN__(%d) ", align)
		}
		padTo(f.Offset, align)
		members.WriteString(inBothLanguages(func(lang language) string {
			return prefix + w.declare(mutable(f.Type), identifier(f.Name), lang) + ";\n"
		}))
		end, widest = f.Offset+f.Type.Size, max(widest, align)
	}
	padTo(t.Size, max(t.Align, 1))
	keyword := "struct"
	if t.Align > widest {
		w.usesAlign, keyword = true, fmt.Sprintf("__ISPC_ALIGNED_STRUCT__(%d)", t.Align)
	}
	return fmt.Sprintf("%s %s {\n%s};\n", keyword, name, members.String())
}

// alignInC is the alignment that C gives our spelling of t.
func alignInC(t *spmdcfg.DataType) int64 {
	if t.Kind == spmdcfg.DataArray || t.Kind == spmdcfg.DataVarying {
		return alignInC(t.Elem)
	}
	return max(t.Align, 1)
}

// typeName is the name or tag of a type that has one. It follows ispc's scheme.
func typeName(t *spmdcfg.DataType) string {
	switch t.Kind {
	case spmdcfg.DataVoid:
		return "void"
	case spmdcfg.DataScalar:
		return t.ScalarName()
	case spmdcfg.DataVarying:
		return fmt.Sprintf("v%d_varying_%s", t.Len, typeName(t.Elem))
	case spmdcfg.DataVector:
		return fmt.Sprint(typeName(t.Elem), t.Len)
	}
	name := identifier(t.Name)
	if name == "" {
		name = anonymousName(t)
	}
	return t.InstanceName(name)
}

// anonymousName depends on the type's contents alone, so that headers agree on it.
func anonymousName(t *spmdcfg.DataType) string {
	text := fmt.Append(nil, t.Size, t.Enumerators)
	for _, f := range t.Fields {
		text = fmt.Append(text, f.Name, f.Offset, f.Type.Kind, f.Type.Scalar, f.Type.Unsigned, f.Type.Name)
	}
	hash := fnv.New32a()
	hash.Write(text)
	return fmt.Sprintf("anonymous_%08x", hash.Sum32())
}

// reserved are the words of C and C++ that ISPC allows as names.
var reserved = strings.Fields(`alignas alignof and and_eq asm auto bitand bitor catch char char8_t char16_t char32_t
	class compl concept consteval constexpr constinit const_cast co_await co_return co_yield decltype dynamic_cast
	explicit friend long mutable namespace noexcept not not_eq nullptr or or_eq private protected public register
	reinterpret_cast requires restrict short static_assert static_cast this thread_local throw try typeid typeof union
	using virtual volatile wchar_t xor xor_eq linux unix`)

func identifier(name string) string {
	if slices.Contains(reserved, name) {
		return name + "_"
	}
	return name
}
