package gopkg

import (
	"cmp"
	"fmt"
	"strings"

	"spmdc/spmdcfg"
)

// requireGoTypes reports each type in a kernel's signature that Go cannot pass safely.
func (v *Variant) requireGoTypes(k *kernel) {
	for _, a := range k.arguments {
		t := a.Type
		if a.span >= 0 {
			t = t.Elem
		}
		if why, advice := v.objection(t, map[string]bool{}); why != "" {
			v.diagnostics.Errorf(k.fn.Pos, "cannot call '%s' from Go: its parameter '%s' holds %s", k.fn.SourceName, a.Name, why).Notef(0, "%s", advice)
		}
	}
	if k.result == nil {
		return
	}
	strict := Variant{}
	if why, _ := strict.objection(k.result.Type, map[string]bool{}); why != "" {
		v.diagnostics.Errorf(k.fn.Pos, "cannot call '%s' from Go: its result holds %s", k.fn.SourceName, why).
			Notef(0, "return numbers or structs of them; an index can stand for a pointer")
	}
}

// objection names what in t cannot cross to Go, if anything, and the way out.
func (v *Variant) objection(t *spmdcfg.DataType, seen map[string]bool) (why, advice string) {
	switch t.Kind {
	case spmdcfg.DataVarying:
		return "a varying, whose size depends on the target", "pass an array of uniform values"
	case spmdcfg.DataFunction:
		return "a function pointer", "pass an enum, and choose the function in the kernel"
	case spmdcfg.DataPointer, spmdcfg.DataReference:
		if !v.opts.Unchecked {
			return "a pointer, which has no length to check against", "pass the array as a parameter of its own, or use --go-unchecked"
		}
		return v.objection(t.Elem, seen)
	case spmdcfg.DataArray:
		return v.objection(t.Elem, seen)
	case spmdcfg.DataStruct:
		if t.Size == 0 {
			return "a struct that is not defined", "define it, or pass its bytes"
		}
		if seen[typeKey(t)] {
			break
		}
		seen[typeKey(t)] = true
		for _, field := range t.Fields {
			if why, advice = v.objection(field.Type, seen); why != "" {
				return why, advice
			}
		}
	}
	return "", ""
}

// typeKey is the same for two structs or enums that are one type in Go.
func typeKey(t *spmdcfg.DataType) string {
	var key strings.Builder
	fmt.Fprint(&key, t.Kind, t.Name, " ", t.SOA, t.Lanes, t.Size)
	for _, field := range t.Fields {
		fmt.Fprint(&key, " ", field.Name, field.Offset, field.Type.Kind, field.Type.Scalar, field.Type.Unsigned, field.Type.Name)
	}
	for _, enumerator := range t.Enumerators {
		fmt.Fprint(&key, " ", enumerator.Name)
	}
	return key.String()
}

// typeWriter spells types in Go, and declares the named ones as it meets them.
type typeWriter struct {
	names        scope
	spelled      map[string]string
	declarations []string
	asserts      bool // some declaration asserts a layout
}

func (w *typeWriter) spell(t *spmdcfg.DataType) string {
	switch t.Kind {
	case spmdcfg.DataScalar:
		return w.scalar(t)
	case spmdcfg.DataEnum:
		return w.named(typeKey(t), exported(cmp.Or(t.Name, "enum")), func(name string) string { return w.enum(name, t) })
	case spmdcfg.DataStruct:
		name := exported(cmp.Or(t.Name, "struct"))
		if t.SOA > 0 {
			name += fmt.Sprint("SOA", t.SOA)
		}
		return w.named(typeKey(t), name, func(name string) string { return w.structure(name, t) })
	case spmdcfg.DataArray:
		return fmt.Sprintf("[%d]%s", t.Len, w.spell(t.Elem))
	case spmdcfg.DataVector:
		return fmt.Sprintf("[%d]%s", t.Size/t.Elem.Size, w.spell(t.Elem))
	case spmdcfg.DataPointer, spmdcfg.DataReference:
		return "*" + w.spell(t.Elem)
	}
	return "byte"
}

// parameter spells the type of a parameter, where arrays and pointers are slices.
func (w *typeWriter) parameter(t *spmdcfg.DataType) string {
	if isSpan(t) && t.Kind != spmdcfg.DataReference {
		return "[]" + w.spell(t.Elem)
	}
	return w.spell(t)
}

func (w *typeWriter) scalar(t *spmdcfg.DataType) string {
	switch {
	case t.Scalar == spmdcfg.Bool:
		return "bool"
	case t.Scalar == spmdcfg.F16:
		return w.named("float16", "Float16", func(name string) string {
			return fmt.Sprintf("// %[1]s holds the bits of an IEEE 754 half-precision number.\ntype %[1]s uint16\n", name)
		})
	case t.Scalar.IsFloat():
		return fmt.Sprint("float", t.Scalar.Bits())
	case t.Unsigned:
		return fmt.Sprint("uint", t.Scalar.Bits())
	}
	return fmt.Sprint("int", t.Scalar.Bits())
}

// named returns the name of a type, declaring it the first time.
func (w *typeWriter) named(key, name string, declare func(name string) string) string {
	if w.spelled[key] == "" {
		w.spelled[key] = w.names.claim(name)
		declaration := declare(w.spelled[key])
		w.declarations = append(w.declarations, declaration)
	}
	return w.spelled[key]
}

// doc is the source's comment on a declaration, or else one that names it.
func doc(text, name, kind, sourceName string) string {
	if strings.TrimSpace(text) == "" {
		return comment(strings.TrimSpace(fmt.Sprintf("%s is the %s %s", name, kind, sourceName)) + ".")
	}
	if rest, ok := strings.CutPrefix(strings.TrimSpace(text), sourceName+" "); ok {
		text = name + " " + rest
	}
	return comment(text)
}

func (w *typeWriter) enum(name string, t *spmdcfg.DataType) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%stype %s %s\n\n// The values of %[2]s.\nconst (\n", doc(t.Doc, name, "kernels' enum", t.Name), name, w.scalar(t))
	for _, e := range t.Enumerators {
		var value any = t.Scalar.Wrap(e.Value)
		if t.Unsigned {
			value = t.Scalar.Unsigned(e.Value)
		}
		fmt.Fprintf(&b, "%s %s = %d\n", w.names.claim(exported(e.Name)), name, value)
	}
	return b.String() + ")\n"
}

// member is a field of a Go struct, with the layout that the kernels expect.
type member struct {
	name, spelled       string
	offset, size, align int64
}

func (w *typeWriter) structure(name string, t *spmdcfg.DataType) string {
	w.asserts = true
	var members []member
	names := newScope()
	for _, field := range t.Fields {
		members = append(members, member{names.claim(exported(field.Name)), w.spell(field.Type), field.Offset, field.Type.Size, goAlignment(field.Type)})
	}
	return doc(t.Doc, name, "kernels' struct", t.Name) + declareStruct(name, members, t.Size)
}

// goAlignment is that of the widest scalar in t.
func goAlignment(t *spmdcfg.DataType) int64 {
	switch t.Kind {
	case spmdcfg.DataArray, spmdcfg.DataVector:
		return goAlignment(t.Elem)
	case spmdcfg.DataStruct:
		widest := int64(1)
		for _, field := range t.Fields {
			widest = max(widest, goAlignment(field.Type))
		}
		return widest
	}
	return t.Size
}

// declareStruct declares a struct, padded where Go would not, with assertions of its layout.
func declareStruct(name string, members []member, size int64) string {
	var fields, assertions strings.Builder
	end, widest := int64(0), int64(1)
	padTo := func(offset, align int64) {
		if roundUp(end, align) != offset {
			fmt.Fprintf(&fields, "_ [%d]byte\n", offset-end)
		}
	}
	for _, m := range members {
		padTo(m.offset, m.align)
		fmt.Fprintf(&fields, "%s %s\n", m.name, m.spelled)
		fmt.Fprintf(&assertions, "_ [%d]byte = [unsafe.Offsetof(%s{}.%s)]byte{}\n", m.offset, name, m.name)
		end, widest = m.offset+m.size, max(widest, m.align)
	}
	padTo(size, widest)
	return fmt.Sprintf("type %[1]s struct {\n%[2]s}\n\n// This compiles only if Go lays %[1]s out as the kernels do.\n"+
		"func _() {\nvar (\n%[3]s_ [%[4]d]byte = [unsafe.Sizeof(%[1]s{})]byte{}\n)\n}\n", name, &fields, &assertions, size)
}
