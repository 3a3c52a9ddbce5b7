package syntax

import (
	"fmt"
	"reflect"
	"strings"

	"spmdc/frontend/preprocess"
	"spmdc/frontend/source"
)

func parse(text string) (*File, *source.Diagnostics) {
	diags := source.NewDiagnostics(source.NewSet())
	unit := preprocess.Run("a.ispc", []byte(text), preprocess.Config{}, diags)
	return Parse(unit, Config{IsType: func(name string) bool { return name == "size_t" }}, diags), diags
}

// show writes a tree as nested lists of its fields that are set, leaving ranges out.
func show(node any) string {
	switch n := node.(type) {
	case *Ident:
		return n.Name
	case *IntLit:
		return fmt.Sprint(n.Value)
	case source.Range, source.Pos:
		return ""
	case Qualifiers:
		return showQualifiers(n)
	}
	var parts []string
	switch v := reflect.ValueOf(node); v.Kind() {
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, show(v.Index(i).Interface()))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Pointer:
		parts = append(parts, strings.TrimSuffix(strings.TrimSuffix(v.Type().Elem().Name(), "Expr"), "Stmt"))
		for field, value := range v.Elem().Fields() {
			if value.Kind() == reflect.Bool && value.Bool() {
				parts = append(parts, field.Name)
			} else if !value.IsZero() {
				parts = append(parts, show(value.Interface()))
			}
		}
		return "(" + strings.Join(strings.Fields(strings.Join(parts, " ")), " ") + ")"
	}
	return fmt.Sprint(node)
}

func showQualifiers(q Qualifiers) string {
	var words []string
	for word := range strings.FieldsSeq("const uniform varying signed unsigned typedef static extern export inline noinline task unmasked __vectorcall __regcall") {
		if q.Has(qualifierNamed(word)) {
			words = append(words, word)
		}
	}
	if q.Has(ExternC) {
		words = append(words, "externC")
	}
	return strings.Join(words, "+")
}

// visit calls f for each node of a tree, parents first.
func visit(v reflect.Value, f func(Node)) {
	switch v.Kind() {
	case reflect.Slice:
		for i := range v.Len() {
			visit(v.Index(i), f)
		}
	case reflect.Interface:
		visit(v.Elem(), f)
	case reflect.Pointer:
		if !v.IsNil() {
			f(v.Interface().(Node))
			for _, field := range v.Elem().Fields() {
				visit(field, f)
			}
		}
	}
}
