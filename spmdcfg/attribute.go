package spmdcfg

import (
	"encoding/hex"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// The text form spells a struct's fields as attributes: "internal", "size=4",
// "fields=[(name=x type=#1)]". Reflection finds them, so a new field needs no
// work here.

// attributeName is how the text form spells a field of owner, or "" if the
// field has syntax of its own or is left out.
func attributeName(owner reflect.Type, field reflect.StructField) string {
	switch owner.Name() + "." + field.Name {
	case "Func.Name", "Func.Sig", "Func.Params", "Func.Body", "Func.Pos", "Global.Name", "Global.Pos",
		"Signature.Params", "Signature.Result", "Param.Type":
		return ""
	}
	if !field.IsExported() {
		return ""
	}
	return strings.ToLower(field.Name)
}

// enumNames spells the values of an enumerated type; nil for any other.
func enumNames(field reflect.Value) []string {
	switch field.Interface().(type) {
	case DataKind:
		return []string{"void", "scalar", "enum", "pointer", "reference", "array", "vector", "varying", "struct", "function"}
	case Convention:
		return []string{"masked", "unmasked", "c", "intrinsic", "regcall", "vectorcall"}
	case InlineHint:
		return []string{"auto", "always", "never"}
	case Type:
		names := make([]string, NumTypes)
		for t := range NumTypes {
			names[t] = t.String()
		}
		return names
	}
	return nil
}

// attributes spells the fields that are set in the struct that record points to.
func (p *printer) attributes(record any) string {
	var parts []string
	owner := reflect.ValueOf(record).Elem()
	for info, field := range owner.Fields() {
		name := attributeName(owner.Type(), info)
		switch {
		case name == "" || field.IsZero() || field.Kind() == reflect.Slice && field.Len() == 0:
		case field.Kind() == reflect.Bool:
			parts = append(parts, name)
		default:
			parts = append(parts, name+"="+p.attribute(field))
		}
	}
	return words(parts...)
}

func (p *printer) attribute(field reflect.Value) string {
	switch x := field.Interface().(type) {
	case string:
		return wordText(x)
	case []byte:
		return hex.EncodeToString(x)
	case *Func:
		return symbolText(x.Name)
	case *Global:
		return symbolText(x.Name)
	case *DataType:
		if p.typeIndex == nil {
			p.typeIndex = map[*DataType]int{}
		}
		if number(p.typeIndex, x) == len(p.types) {
			p.types = append(p.types, x)
		}
		return fmt.Sprint("#", p.typeIndex[x])
	}
	if names := enumNames(field); names != nil {
		return names[field.Uint()]
	}
	switch field.Kind() {
	case reflect.Slice:
		elements := make([]string, field.Len())
		for i := range elements {
			elements[i] = p.attribute(field.Index(i))
		}
		return "[" + strings.Join(elements, " ") + "]"
	case reflect.Struct:
		return "(" + p.attributes(field.Addr().Interface()) + ")"
	}
	return fmt.Sprint(field.Interface())
}

// attributes reads as many attributes as follow, into the structs that records point to.
func (p *parser) attributes(records ...any) {
	for p.peek().isWord() {
		name := p.word()
		field := findAttribute(name, records)
		switch {
		case !field.IsValid():
			p.fail("unknown attribute %q", name)
		case field.Kind() == reflect.Bool:
			field.SetBool(true)
		default:
			p.expect("=")
			p.attribute(field)
		}
	}
}

func findAttribute(name string, records []any) reflect.Value {
	for _, record := range records {
		owner := reflect.ValueOf(record).Elem()
		for info, field := range owner.Fields() {
			if name != "" && attributeName(owner.Type(), info) == name {
				return field
			}
		}
	}
	return reflect.Value{}
}

func (p *parser) attribute(field reflect.Value) {
	switch target := field.Addr().Interface().(type) {
	case *string:
		*target = p.word()
	case *[]byte:
		bytes, err := hex.DecodeString(p.word())
		p.check(err)
		*target = bytes
	case **Func:
		*target = lookup(p, "@", p.funcs)
	case **Global:
		*target = lookup(p, "@", p.globals)
	case **DataType:
		*target = lookup(p, "#", p.types)
	default:
		p.plainAttribute(field)
	}
}

func (p *parser) plainAttribute(field reflect.Value) {
	switch names := enumNames(field); {
	case names != nil:
		name := p.word()
		index := slices.Index(names, name)
		if index < 0 {
			p.fail("%q is none of %s", name, strings.Join(names, ", "))
		}
		field.SetUint(uint64(index))
	case field.Kind() == reflect.Slice:
		for p.expect("["); !p.accept("]"); {
			element := reflect.New(field.Type().Elem()).Elem()
			p.attribute(element)
			field.Set(reflect.Append(field, element))
		}
	case field.Kind() == reflect.Struct:
		p.expect("(")
		p.attributes(field.Addr().Interface())
		p.expect(")")
	case field.CanUint():
		n, err := strconv.ParseUint(p.word(), 0, field.Type().Bits())
		p.check(err)
		field.SetUint(n)
	default:
		n, err := strconv.ParseInt(p.word(), 0, field.Type().Bits())
		p.check(err)
		field.SetInt(n)
	}
}
