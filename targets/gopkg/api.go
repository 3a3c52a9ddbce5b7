package gopkg

import (
	"cmp"
	"fmt"
	"strings"

	"spmdc/spmdcfg"
	"spmdc/targets/gopkg/guard"
)

// api is what the package shows, as its templates need it. It is the same for every variant.
type api struct {
	Types     []string // declarations
	Functions []function
}

// function is the Go function for a kernel.
type function struct {
	Name, Doc string
	Params    string
	Result    string   // the type, or empty
	Record    string   // the declaration of the call record's type
	Fill      []string // statements that fill the record
	Spans     string   // what a message needs to know of each span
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
	}
	a.Types = w.declarations
	return a
}

func (f *function) describe(k *kernel, w *typeWriter) {
	f.Doc = doc(k.source.Doc, f.Name, "kernel", k.fn.SourceName)
	members := []member{
		{"call", "spmdCall", 0, guard.SpansOffset, 8},
		{"spans", fmt.Sprintf("[%d]spmdSpan", k.spans), guard.SpansOffset, int64(k.spans) * guard.SpanSize, 8},
	}
	if k.spans == 0 {
		members = members[:1]
	}
	names := newScope("call", "spans", "result", "record")
	var params, spans []string
	for i, a := range k.arguments {
		name, spelled := names.claim(local(a.Name)), w.parameter(a.Type)
		if i+1 < len(k.arguments) && spelled == w.parameter(k.arguments[i+1].Type) {
			params = append(params, name)
		} else {
			params = append(params, name+" "+spelled)
		}
		if a.span < 0 {
			members = append(members, w.member(name, a.Type, a.Offset))
			f.Fill = append(f.Fill, fmt.Sprintf("record.%[1]s = %[1]s", name))
			continue
		}
		measure, size := "spmdSlice", cmp.Or(a.Type.Elem.Size, 1)
		if a.Type.Kind == spmdcfg.DataReference {
			measure, size = "spmdPointer", 0
		}
		f.Fill = append(f.Fill, fmt.Sprintf("record.spans[%d] = %s(%s)", a.span, measure, name))
		spans = append(spans, fmt.Sprintf("{%q, %d}", name, size))
	}
	if k.result != nil {
		f.Result = w.spell(k.result.Type)
		members = append(members, w.member("result", k.result.Type, k.result.Offset))
	}
	f.Params, f.Spans = strings.Join(params, ", "), strings.Join(spans, ", ")
	f.Record = declareStruct("spmdRecord"+f.Name, members, k.size)
}
