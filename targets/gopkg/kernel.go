package gopkg

import (
	"slices"

	"spmdc/spmdcfg"
	"spmdc/targets/gopkg/guard"
)

// kernel is an export function, and the layout of its call record.
type kernel struct {
	fn, entry *spmdcfg.Func
	source    *spmdcfg.DataType // its type in the source
	arguments []argument
	result    *argument // nil if it has none
	spans     int
	size      int64 // of the record
}

// argument is a parameter or result, at its offset in the record.
type argument struct {
	spmdcfg.Field
	param int // its place among the function's parameters; -1 for a result that is returned
	span  int // its place among the spans; -1 for one passed by value
}

// The statuses that an entry function returns. A failed check returns another.
const (
	statusDone = 0
	statusLong = 2 // nothing was done: call again, detached from the scheduler
)

func isSpan(t *spmdcfg.DataType) bool {
	return t.Kind == spmdcfg.DataArray || t.Kind == spmdcfg.DataPointer || t.Kind == spmdcfg.DataReference
}

func (v *Variant) newKernel(fn *spmdcfg.Func) *kernel {
	k := &kernel{fn: fn, source: fn.Export}
	first := len(fn.Sig.Params) - len(k.source.Fields)
	for i, field := range k.source.Fields {
		a := argument{Field: field, param: first + i, span: -1}
		if isSpan(field.Type) {
			a.span, a.Offset = k.spans, guard.SpansOffset+int64(k.spans)*guard.SpanSize
			k.spans++
		}
		k.arguments = append(k.arguments, a)
	}
	k.size = guard.SpansOffset + int64(k.spans)*guard.SpanSize
	place := func(a *argument) {
		align := min(max(a.Type.Align, 1), 8)
		a.Offset = roundUp(k.size, align)
		k.size = a.Offset + a.Type.Size
	}
	for i := range k.arguments {
		if k.arguments[i].span < 0 {
			place(&k.arguments[i])
		}
	}
	if t := k.source.Elem; t != nil && t.Kind != spmdcfg.DataVoid {
		k.result = &argument{Field: spmdcfg.Field{Type: t}, param: first - 1, span: -1}
		place(k.result)
	}
	k.size = roundUp(k.size, 8)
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

// memory describes what the kernel's pointer parameters point to.
func (k *kernel) memory() (spans []guard.Span, copies map[*spmdcfg.Value]int64) {
	copies = map[*spmdcfg.Value]int64{}
	for _, a := range k.passed() {
		if param := k.fn.Params[a.param]; a.span >= 0 {
			spans = append(spans, guard.Span{Param: param, Name: a.Name, ReadOnly: isConst(a.Type.Elem)})
		} else if param.Type == spmdcfg.Ptr {
			copies[param] = a.Type.Size
		}
	}
	return spans, copies
}

func isConst(t *spmdcfg.DataType) bool {
	return t.Const || t.Kind == spmdcfg.DataArray && isConst(t.Elem)
}

// defineEntry writes entry(record, detached), which calls the kernel unless
// the call may be long and the goroutine still holds up the scheduler.
func (v *Variant) defineEntry(k *kernel, estimator *guard.Estimator) {
	status := spmdcfg.Param{Type: spmdcfg.I32}
	sig := spmdcfg.Signature{Convention: spmdcfg.C, Params: []spmdcfg.Param{{Type: spmdcfg.Ptr}, status}, Result: status}
	k.entry = spmdcfg.NewFunc(v.entryName(k), sig)
	k.entry.Pos = k.fn.Pos
	c := k.entry.Define()
	record, detached := k.entry.Params[0], k.entry.Params[1]
	var args []*spmdcfg.Value
	for _, a := range k.passed() {
		arg := c.Offset(record, a.Offset)
		if p := k.fn.Sig.Params[a.param]; p.ByValue == nil {
			arg = c.Load(p.Type, arg, 0)
		}
		args = append(args, arg)
	}
	deferred := c.Const(spmdcfg.Bool, 0)
	if !v.opts.Cgo {
		attached := c.Binary(spmdcfg.OpEq, detached, c.Const(spmdcfg.I32, 0))
		deferred = c.Binary(spmdcfg.OpAnd, estimator.MayBeLong(c, k.fn, args), attached)
	}
	choice := c.If(deferred, func() {
		c.Region.Out = []*spmdcfg.Value{c.Const(spmdcfg.I32, statusLong)}
	}, func() {
		c.Store(c.Offset(record, guard.CountOffset), c.Const(spmdcfg.I64, int64(k.spans)), 0)
		if result := c.Call(k.fn, append(args, record)...); result.Type != spmdcfg.Void {
			c.Store(c.Offset(record, k.result.Offset), result, 0)
		}
		c.Region.Out = []*spmdcfg.Value{c.Const(spmdcfg.I32, statusDone)}
	})
	choice.Flags |= spmdcfg.Unlikely
	c.Region.Out = []*spmdcfg.Value{k.entry.AddResult(choice, spmdcfg.I32)}
}

func (v *Variant) entryName(k *kernel) string {
	return v.prefix + v.Target.ISA.Suffix + "_" + k.fn.Name
}

// hide makes the kernel a private function that takes aggregates by address,
// which LLVM then inlines into the entry.
func (k *kernel) hide() {
	k.fn.Export, k.fn.Internal, k.fn.Inline = nil, true, spmdcfg.InlineAlways
	k.fn.Sig.Convention = spmdcfg.Unmasked
	k.fn.Sig.Params = slices.Clone(k.fn.Sig.Params)
	for i, p := range k.fn.Sig.Params {
		k.fn.Sig.Params[i] = spmdcfg.Param{Type: p.Type}
	}
	k.fn.Sig.Result = spmdcfg.Param{Type: k.fn.Sig.Result.Type}
}
