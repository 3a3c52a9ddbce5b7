package gopkg

import (
	"fmt"
	"strings"

	"spmdc/spmdcfg"
	"spmdc/targets/gopkg/guard"
)

// api is what the package shows, as its templates need it. It is the same for every variant.
type api struct {
	Types     []string // declarations
	Asserts   bool     // some of them assert a layout
	Functions []function
	MaxSpans  int
}

// function is the Go function for a kernel.
type function struct {
	Name, Doc string
	Params    string // as declared
	Args      string // as passed on
	Result    string // the type, or empty
	Spans     string // what a message needs to know of each span
	Long      bool   // every call may take long

	ArgumentSize, RecordSize int64
	Struct                   string   // declares a type laid out as the arguments are, for cgo
	Fields                   []string // its fields for the parameters, named as they are
}

func describe(kernels []*kernel) api {
	names := newScope("Variant", "Variants", "UseVariant", "C")
	var a api
	for _, k := range kernels {
		a.Functions = append(a.Functions, function{Name: names.claim(exported(k.fn.SourceName))})
	}
	w := &typeWriter{names: names, spelled: map[string]string{}}
	for i, k := range kernels {
		a.Functions[i].describe(k, w)
		a.MaxSpans = max(a.MaxSpans, k.spans)
	}
	a.Types, a.Asserts = w.declarations, w.asserts
	return a
}

func (f *function) describe(k *kernel, w *typeWriter) {
	f.Doc = doc(k.source.Doc, f.Name, "kernel", k.fn.SourceName)
	names := newScope("arguments", "result", "unsafe")
	var members []member
	var params, spans []string
	for i, a := range k.arguments {
		name, spelled := names.claim(local(a.Name)), w.parameter(a.Type)
		if i+1 < len(k.arguments) && spelled == w.parameter(k.arguments[i+1].Type) {
			params = append(params, name)
		} else {
			params = append(params, name+" "+spelled)
		}
		members, f.Fields = append(members, member{name, spelled, a.Offset, a.size, a.align}), append(f.Fields, name)
		if a.Type.Kind == spmdcfg.DataReference {
			spans = append(spans, fmt.Sprintf("{%q, 0}", name))
		} else if a.span >= 0 {
			spans = append(spans, fmt.Sprintf("{%q, %d}", name, a.elementSize()))
		}
	}
	if k.result != nil {
		f.Result = w.spell(k.result.Type)
		members = append(members, member{"result", f.Result, k.result.Offset, k.result.size, k.result.align})
	}
	f.Params, f.Args, f.Spans = strings.Join(params, ", "), strings.Join(f.Fields, ", "), strings.Join(spans, ", ")
	f.ArgumentSize, f.RecordSize = k.size, guard.SpansOffset+int64(k.spans)*guard.SpanSize
	f.Struct = declareStruct("spmdArguments"+f.Name, members, roundUp(k.size, word))
}
