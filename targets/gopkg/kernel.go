package gopkg

import (
	"spmdc/spmdcfg"
	"spmdc/targets/gopkg/guard"
)

// kernel is an export function, and the layout of its arguments. That is how
// Go's ABI0 lays out a call: in order, as in a struct, and the result on a new word.
type kernel struct {
	fn        *spmdcfg.Func
	source    *spmdcfg.DataType // its type in the source
	arguments []argument
	result    *argument // nil if it has none
	spans     int
	size      int64 // of the arguments and result

	prologue *spmdcfg.Region // computes long from the parameters
	long     *spmdcfg.Value  // the call may take long
}

// argument is a parameter or result, at its offset.
type argument struct {
	spmdcfg.Field
	size, align int64 // in Go
	param       int   // its place among the function's parameters; -1 for a result that is returned
	span        int   // its place among the spans; -1 for one passed by value
}

const word = 8

func isSpan(t *spmdcfg.DataType) bool {
	return t.Kind == spmdcfg.DataArray || t.Kind == spmdcfg.DataPointer || t.Kind == spmdcfg.DataReference
}

func (v *Variant) newKernel(fn *spmdcfg.Func) *kernel {
	k := &kernel{fn: fn, source: fn.Export}
	first := len(fn.Sig.Params) - len(k.source.Fields)
	place := func(field spmdcfg.Field, param int) argument {
		a := argument{Field: field, size: field.Type.Size, align: goAlignment(field.Type), param: param, span: -1}
		if isSpan(field.Type) {
			if a.size, a.align, a.span = 3*word, word, k.spans; field.Type.Kind == spmdcfg.DataReference {
				a.size = word
			}
			k.spans++
		}
		a.Offset = roundUp(k.size, max(a.align, 1))
		k.size = a.Offset + a.size
		return a
	}
	for i, field := range k.source.Fields {
		k.arguments = append(k.arguments, place(field, first+i))
	}
	if t := k.source.Elem; t != nil && t.Kind != spmdcfg.DataVoid {
		k.size = roundUp(k.size, word)
		k.result = new(place(spmdcfg.Field{Type: t}, first-1))
	}
	v.requireGoTypes(k)
	return k
}

func roundUp(n, unit int64) int64 { return (n + unit - 1) / unit * unit }

// passed lists the arguments, and the result if it is passed as one.
func (k *kernel) passed() []argument {
	if k.result == nil || k.result.param < 0 {
		return k.arguments
	}
	return append([]argument{*k.result}, k.arguments...)
}

// sizeParam is the parameter that gives a span's bytes. They come last but for the record.
func (k *kernel) sizeParam(params []*spmdcfg.Value, span int) *spmdcfg.Value {
	return params[len(params)-1-k.spans+span]
}

// memory describes what the kernel's pointer parameters point to.
func (k *kernel) memory() (spans []guard.Span, copies map[*spmdcfg.Value]int64) {
	copies = map[*spmdcfg.Value]int64{}
	for _, a := range k.passed() {
		if param := k.fn.Params[a.param]; a.span >= 0 {
			spans = append(spans, guard.Span{Param: param, Size: k.sizeParam(k.fn.Params, a.span), Name: a.Name, ReadOnly: isConst(a.Type.Elem)})
		} else if param.Type == spmdcfg.Ptr {
			copies[param] = a.Type.Size
		}
	}
	return spans, copies
}

func isConst(t *spmdcfg.DataType) bool {
	return t.Const || t.Kind == spmdcfg.DataArray && isConst(t.Elem)
}

// estimate bounds the work of a call, while the kernel's loops are still plain to see.
func (k *kernel) estimate(estimator *guard.Estimator) {
	k.prologue = &spmdcfg.Region{}
	k.long = estimator.MayBeLong(&spmdcfg.Cursor{Func: k.fn, Region: k.prologue, Pos: k.fn.Pos})
}

func (k *kernel) alwaysLong() bool { return k.long.Op == spmdcfg.OpConst && k.long.Int != 0 }

// becomeEntry turns the kernel into name(record, arguments, detached), which
// aborts at once if it may take long and detached is 0.
func (k *kernel) becomeEntry(name string, listSpans bool) {
	fn := k.fn
	body, params, passing := fn.Body, fn.Params, fn.Sig.Params
	fn.Name, fn.Export = name, nil
	pointer := spmdcfg.Param{Type: spmdcfg.Ptr}
	fn.Sig = spmdcfg.Signature{Convention: spmdcfg.C, Params: []spmdcfg.Param{pointer, pointer, {Type: spmdcfg.I32}}}
	c := fn.Define()
	record, arguments, detached := fn.Params[0], fn.Params[1], fn.Params[2]
	params[len(params)-1].ReplaceWith(record)
	if listSpans {
		c.Store(c.Offset(record, guard.CountOffset), c.Const(spmdcfg.I64, int64(k.spans)), 0)
	}
	for _, a := range k.passed() {
		address := c.Offset(arguments, a.Offset)
		arg := address
		if p := passing[a.param]; p.ByValue == nil {
			arg = c.Load(p.Type, address, 0)
		}
		if params[a.param].ReplaceWith(arg); a.span < 0 {
			continue
		}
		size := a.bytes(c, address, arg)
		if k.sizeParam(params, a.span).ReplaceWith(size); listSpans {
			entry := c.Offset(record, guard.SpansOffset+int64(a.span)*guard.SpanSize)
			c.Store(entry, arg, 0)
			c.Store(c.Offset(entry, word), size, 0)
		}
	}
	c.Region.Values = append(c.Region.Values, k.prologue.Values...)
	guard.Postpone(c, record, k.long, c.Binary(spmdcfg.OpEq, detached, c.Const(spmdcfg.I32, 0)))
	c.Region.Values = append(c.Region.Values, body.Values...)
	for _, result := range body.Out {
		c.Store(c.Offset(arguments, k.result.Offset), result, 0)
	}
	fn.ApplyReplacements()
}

// elementSize is that of what a span holds, taking void as bytes.
func (a argument) elementSize() int64 { return max(a.Type.Elem.Size, 1) }

// bytes computes the size of the span that starts at start, from the Go slice or pointer at address.
func (a argument) bytes(c *spmdcfg.Cursor, address, start *spmdcfg.Value) *spmdcfg.Value {
	element := c.Const(spmdcfg.I64, a.elementSize())
	if a.Type.Kind == spmdcfg.DataReference {
		return c.Select(c.Binary(spmdcfg.OpEq, start, c.Const(spmdcfg.Ptr, 0)), c.Const(spmdcfg.I64, 0), element)
	}
	return c.Binary(spmdcfg.OpMul, c.Load(spmdcfg.I64, c.Offset(address, word), 0), element)
}
