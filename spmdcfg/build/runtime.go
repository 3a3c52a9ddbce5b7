package build

import (
	"strings"

	"spmdc/frontend/typed"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

// heapAlignment suits the widest vector register and a cache line.
const heapAlignment = 64

// allocate builds new. A varying one allocates for each active lane.
func (f *function) allocate(x *typed.Expr) *value {
	size := f.scalar(x.Args[0])
	f.at(x)
	align := f.Const(spmdcfg.I64, max(x.Int, heapAlignment))
	one := func(size *value) *value {
		if f.cfg.Windows {
			return f.callC("_aligned_malloc", spmdcfg.Ptr, size, align)
		}
		block := f.cell(spmdcfg.Ptr, f.Const(spmdcfg.Ptr, 0))
		f.callC("posix_memalign", spmdcfg.I32, block, align, size)
		return f.Load(spmdcfg.Ptr, block, 0)
	}
	if !x.Type.IsVarying() {
		return one(size)
	}
	blocks := f.temporary(x.Type)
	f.clear(blocks, 0)
	f.eachLane(func(lane *value) { f.store(blocks, f.vary(one(f.extract(size, lane)))) })
	return f.load(blocks)
}

// release builds delete.
func (f *function) release(x *typed.Expr) {
	free := "free"
	if f.cfg.Windows {
		free = "_aligned_free"
	}
	pointer := f.scalar(x)
	if !x.Type.IsVarying() {
		f.callC(free, spmdcfg.Void, pointer)
		return
	}
	f.eachLane(func(lane *value) { f.callC(free, spmdcfg.Void, f.extract(pointer, lane)) })
}

// printer gathers one call of printf, so that the lines of tasks do not mingle.
type printer struct {
	*function
	format strings.Builder
	args   []*value
}

func (f *function) print(s *typed.Stmt) {
	operands := make([]operand, len(s.Exprs))
	for i, x := range s.Exprs {
		operands[i] = f.eval(x)
	}
	f.Pos = s.Pos
	p := printer{function: f}
	for i, text := range strings.Split(s.Text, "%") {
		p.format.WriteString(text)
		if i == len(operands) {
			break
		}
		if t := s.Exprs[i].Type; t.Kind == types.Vector {
			p.bracketed("<", ">", int(t.Len), func(k int) { p.scalar(operands[i].elements[k], t.Elem) })
		} else {
			p.scalar(operands[i].scalar, t)
		}
	}
	f.printf(p.format.String(), p.args...)
}

func (f *function) printf(format string, args ...*value) {
	f.callC("printf", spmdcfg.I32, append([]*value{f.textAddr(format)}, args...)...)
	f.callC("fflush", spmdcfg.I32, f.Const(spmdcfg.Ptr, 0))
}

func (f *function) textAddr(s string) *value { return f.Func.GlobalAddr(f.text(s)) }

func (p *printer) bracketed(open, closing string, n int, item func(i int)) {
	p.format.WriteString(open)
	for i := range n {
		if i > 0 {
			p.format.WriteByte(',')
		}
		item(i)
	}
	p.format.WriteString(closing)
}

func (p *printer) put(verb string, arg *value) {
	p.format.WriteString(verb)
	p.args = append(p.args, arg)
}

// scalar shows a varying as a list, with its inactive lanes marked.
func (p *printer) scalar(v *value, t *types.Type) {
	if !t.IsVarying() {
		p.put(p.verb(v, t))
		return
	}
	active := p.Emit(spmdcfg.OpActive, spmdcfg.Bool)
	p.bracketed("[", "]", p.layout.Width, func(i int) {
		lane := p.int32(int64(i))
		on := p.extract(active, lane)
		verb, arg := p.verb(p.extract(v, lane), t)
		if t.Kind == types.Bool {
			p.put(verb, p.Select(on, arg, p.textAddr("_________")))
			return
		}
		p.put("%s", p.Select(on, p.textAddr(""), p.textAddr("((")))
		p.put(verb, arg)
		p.put("%s", p.Select(on, p.textAddr(""), p.textAddr("))")))
	})
}

// verb gives printf's conversion for one lane of a t, and the argument that goes with it.
func (p *printer) verb(v *value, t *types.Type) (string, *value) {
	widen := func(op spmdcfg.Op, to spmdcfg.Type) *value {
		if v.Type == to {
			return v
		}
		return p.Emit(op, to, v)
	}
	switch {
	case t.Kind == types.Bool:
		return "%s", p.Select(v, p.textAddr("true"), p.textAddr("false"))
	case t.Kind == types.Pointer:
		return "%p", v
	case t.IsFloat():
		return "%f", widen(spmdcfg.OpFConv, spmdcfg.F64)
	case t.IsUnsigned():
		return "%llu", widen(spmdcfg.OpZExt, spmdcfg.I64)
	}
	return "%lld", widen(spmdcfg.OpSExt, spmdcfg.I64)
}

func (f *function) assert(s *typed.Stmt) {
	failed := f.Not(f.scalar(s.X))
	f.Pos = s.Pos
	f.If(failed, func() {
		f.printf(strings.ReplaceAll(s.Text, "%", "%%"))
		f.callC("abort", spmdcfg.Void)
	}, nil).Flags = spmdcfg.Unlikely
}
