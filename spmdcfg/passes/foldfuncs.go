package passes

import (
	"encoding/binary"
	"fmt"
	"slices"

	"spmdc/spmdcfg"
)

// foldIdentical keeps one of each set of functions that are the same but for
// their names, as specialisations and template instances often are.
//
//	func f(a) { s = slot; ... }  func g(b) { t = slot; ... }  call g
//	⇒ func f(a) { s = slot; ... }  call f
//
// Values are matched by position, so two locals of one type never stand for
// each other. A twin that other objects can see, or whose address is taken,
// keeps its own address; if it is long, its body becomes a call of the other.
// Callees go first, so callers that differ only in which twin they call fold too.
func (o *optimiser) foldIdentical() {
	m := o.module
	f := folder{
		report: o.Remarks, pinned: pinnedFuncs(m),
		standIn: map[*spmdcfg.Func]*spmdcfg.Func{}, byPrint: map[string]*spmdcfg.Func{},
	}
	for _, fn := range m.Funcs {
		f.visit(fn)
	}
	for _, fn := range m.Funcs { // calls within a cycle came before their callee's turn
		f.redirectCalls(fn)
	}
	m.Funcs = slices.DeleteFunc(m.Funcs, func(fn *spmdcfg.Func) bool { return f.standIn[fn] != fn && !f.pinned[fn] })
	clear(o.summaries)
}

// shortestForwarded is the fewest values in a body that is worth replacing by a call.
const shortestForwarded = 32

type folder struct {
	report  *Remarks
	pinned  map[*spmdcfg.Func]bool
	standIn map[*spmdcfg.Func]*spmdcfg.Func // what to call instead of each visited function
	byPrint map[string]*spmdcfg.Func
}

// pinnedFuncs finds the functions that must keep an address of their own.
func pinnedFuncs(m *spmdcfg.Module) map[*spmdcfg.Func]bool {
	pinned := map[*spmdcfg.Func]bool{}
	pin := func(operands []*spmdcfg.Value) {
		for _, v := range operands {
			if v.Op == spmdcfg.OpFunc {
				pinned[v.Aux.(*spmdcfg.Func)] = true
			}
		}
	}
	for _, g := range m.Globals {
		for _, r := range g.Relocs {
			pinned[r.Func] = true
		}
	}
	for _, fn := range m.Funcs {
		if pinned[fn] = pinned[fn] || !fn.Internal; fn.Body == nil {
			continue
		}
		fn.Body.WalkRegions(func(r *spmdcfg.Region) {
			pin(r.Out)
			for _, v := range r.Values {
				if v.Op == spmdcfg.OpCall {
					pin(v.Args[1:])
				} else {
					pin(v.Args)
				}
			}
		})
	}
	return pinned
}

func (f *folder) visit(fn *spmdcfg.Func) {
	if f.standIn[fn] != nil {
		return
	}
	f.standIn[fn] = fn
	if f.redirectCalls(fn); fn.Body == nil || fn.Export != nil {
		return
	}
	key, size := fingerprint(fn)
	twin := f.byPrint[key]
	if twin == nil {
		f.byPrint[key] = fn
		return
	}
	f.standIn[fn] = twin
	if f.pinned[fn] {
		if size < shortestForwarded {
			return
		}
		c := fn.Define()
		if call := c.Call(twin, fn.Params...); call.Type != spmdcfg.Void {
			fn.Body.Out = []*spmdcfg.Value{call}
		}
	}
	if !fn.Library {
		f.report.Addf(fn.Pos, "'%s' shares the code of '%s', which is identical", fn.SourceName, twin.SourceName)
	}
}

func (f *folder) redirectCalls(fn *spmdcfg.Func) {
	if fn.Body == nil {
		return
	}
	fn.Body.Walk(func(v *spmdcfg.Value) {
		if v.Op != spmdcfg.OpCall || v.Callee() == nil {
			return
		}
		callee := v.Callee()
		if f.visit(callee); f.standIn[callee] != callee {
			if v.Signature() == &callee.Sig {
				v.Aux = &f.standIn[callee].Sig
			}
			v.Args[0] = fn.FuncAddr(f.standIn[callee])
		}
	})
}

// fingerprint encodes all that decides what fn does, and counts its values.
func fingerprint(fn *spmdcfg.Func) (key string, size int) {
	e := funcEncoder{fn: fn, position: make([]int, fn.NumValues())}
	e.bytes = fmt.Appendf(nil, "%#v %v %v", fn.Sig, fn.Inline, fn.Library)
	e.define(fn.Params...)
	e.region(fn.Body)
	return string(e.bytes), e.defined
}

type funcEncoder struct {
	fn       *spmdcfg.Func
	bytes    []byte
	position []int // of each definition, by ID
	defined  int
}

func (e *funcEncoder) numbers(numbers ...int64) {
	for _, n := range numbers {
		e.bytes = binary.AppendVarint(e.bytes, n)
	}
}

// describe encodes v but for its operands.
func (e *funcEncoder) describe(v *spmdcfg.Value) {
	e.numbers(int64(v.Op), int64(v.Type), int64(v.Flags), v.Int)
	var aux string
	switch x := v.Aux.(type) {
	case nil:
	case *spmdcfg.Slot:
		e.numbers(x.Size, x.Align)
	case *spmdcfg.Func:
		aux = x.Name
	case *spmdcfg.Global:
		aux = x.Name
	default:
		aux = fmt.Sprintf("%#v", x)
	}
	e.numbers(int64(len(aux)))
	e.bytes = append(e.bytes, aux...)
}

func (e *funcEncoder) define(values ...*spmdcfg.Value) {
	e.numbers(int64(len(values)))
	for _, v := range values {
		e.defined++
		e.position[v.ID] = e.defined
		e.describe(v)
	}
}

func (e *funcEncoder) use(operands ...*spmdcfg.Value) {
	e.numbers(int64(len(operands)))
	for _, v := range operands {
		if e.numbers(int64(e.position[v.ID])); v.Op.IsLeaf() {
			e.describe(v)
		}
	}
}

func (e *funcEncoder) region(r *spmdcfg.Region) {
	e.numbers(int64(len(r.Values)))
	for _, v := range r.Values {
		e.define(v)
		if v.Op == spmdcfg.OpCall && v.Callee() == e.fn {
			e.use() // a call of itself, whatever its name
			e.use(v.Args[1:]...)
		} else {
			e.use(v.Args...)
		}
		e.define(v.Params...)
		e.define(v.Results...)
		for _, inner := range v.Regions {
			e.region(inner)
		}
	}
	if r.Exit != nil {
		e.use(r.Exit)
	} else {
		e.use()
	}
	e.use(r.Out...)
}
