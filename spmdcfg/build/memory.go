package build

import (
	"spmdc/frontend/typed"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

// maxUnrolled is the most scalars that are copied or cleared without a loop.
const maxUnrolled = 64

// place is memory that holds a t.
type place struct {
	addr      *value
	t         *types.Type
	scattered bool   // the address varies
	lane      *value // of soa data: which element of the block at addr; nil for the first
}

// varies reports whether each lane has its own copy of a scalar place.
func (p place) varies() bool { return p.scattered || p.t.IsVarying() }

// temporary declares storage for a t in the current region.
func (f *function) temporary(t *types.Type) place {
	return place{addr: f.Slot(&spmdcfg.Slot{Size: f.layout.Size(t), Align: f.layout.Align(t)}), t: t}
}

// cell declares a uniform variable of the builder's own.
func (f *function) cell(t spmdcfg.Type, initial *value) *value {
	addr := f.Slot(&spmdcfg.Slot{Size: t.Size(), Align: t.Size()})
	f.Store(addr, initial, 0)
	return addr
}

// place finds the memory that x names.
func (f *function) place(x *typed.Expr) place {
	var p place
	switch x.Kind {
	case typed.Variable:
		if p = f.vars[x.Var].place; x.Var.IsStatic() {
			p.addr = f.Func.GlobalAddr(f.global(x.Var))
		}
	case typed.Bound:
		p = f.bound[x.Args[0]].place
	case typed.Temporary:
		p = f.copyOf(x.Args[0])
	case typed.Deref:
		p = f.pointee(x.Args[0])
	case typed.Member:
		whole := f.place(x.Args[0])
		f.at(x)
		p = f.member(whole, int(x.Int))
	case typed.Element:
		whole, index := f.place(x.Args[0]), f.scalar(x.Args[1])
		f.at(x)
		p = f.element(whole, index)
	}
	p.t, p.scattered = x.Stored, x.Scattered
	return p
}

// table finds x in the uniform copy of a constant array, if it has one.
func (f *function) table(x *typed.Expr) (place, bool) {
	switch {
	case x.Kind == typed.Variable && x.Var.IsStatic():
		if v := f.uniformTable(x.Var); v != nil {
			return place{addr: f.Func.GlobalAddr(f.global(v)), t: v.Type}, true
		}
	case x.Kind == typed.Element && x.Args[0].Type.Kind == types.Array:
		if whole, ok := f.table(x.Args[0]); ok {
			index := f.scalar(x.Args[1])
			f.at(x)
			return f.element(whole, index), true
		}
	}
	return place{}, false
}

// member is the i'th member or element of an aggregate.
func (f *function) member(p place, i int) place {
	p.addr, p.t = f.Offset(p.addr, f.layout.Offset(p.t, i)), p.t.Member(i)
	return p
}

func (f *function) element(p place, index *value) place {
	p.t = p.t.Elem
	p.addr = f.PtrAdd(p.addr, index, f.layout.Size(p.t))
	return p
}

// access gives the address of a scalar place, and the flags to load or store it with.
func (f *function) access(p place) (*value, spmdcfg.Flags) {
	switch {
	case p.t.IsVarying():
		return p.addr, spmdcfg.Lanewise
	case p.lane != nil:
		return f.PtrAdd(p.addr, p.lane, p.t.IR().Size()), 0
	}
	return p.addr, 0
}

func (f *function) load(p place) *value {
	addr, flags := f.access(p)
	return f.Load(p.t.IR(), addr, flags)
}

func (f *function) store(p place, v *value) {
	addr, flags := f.access(p)
	f.Store(addr, v, flags)
}

// read gives what a place holds. A struct or array stays where it is.
func (f *function) read(p place) operand {
	switch {
	case p.t.IsScalar():
		return operand{scalar: f.load(p)}
	case p.t.Kind != types.Vector:
		return operand{place: p}
	}
	elements := make([]*value, p.t.Len)
	for i := range elements {
		elements[i] = f.load(f.member(p, i))
	}
	return operand{elements: elements}
}

// write stores an operand of the place's type.
func (f *function) write(to place, x operand) {
	switch {
	case x.scalar != nil:
		f.store(to, x.scalar)
	case x.elements != nil:
		for i, v := range x.elements {
			f.store(f.member(to, i), v)
		}
	default:
		f.copy(to, x.place)
	}
}

// copy moves an object scalar by scalar, broadcasting where the rates differ.
func (f *function) copy(to, from place) {
	switch t := to.t; {
	case f.layout.Leaves(t) <= maxUnrolled:
		// All the loads come first, so that no store stands between two that could be combined.
		sources, targets := f.leaves(nil, from), f.leaves(nil, to)
		loaded := make([]*value, len(sources))
		for i, p := range sources {
			switch loaded[i] = f.load(p); {
			case targets[i].varies() && !p.varies():
				loaded[i] = f.vary(loaded[i])
			case p.varies() && !targets[i].varies():
				loaded[i] = f.extract(loaded[i], f.lowestLane(f.activeBits()))
			}
		}
		for i, p := range targets {
			f.store(p, loaded[i])
		}
	case f.isPlainBytes(to) && f.isPlainBytes(from):
		f.Emit(spmdcfg.OpMemCopy, spmdcfg.Void, to.addr, from.addr, f.Const(spmdcfg.I64, f.layout.Size(t)))
	case t.Kind == types.Struct:
		for i := range t.NumMembers() {
			f.copy(f.member(to, i), f.member(from, i))
		}
	default:
		f.count(f.int32(0), f.int32(t.Len), func(i *value) { f.copy(f.element(to, i), f.element(from, i)) })
	}
}

// clear zeroes an object, from its first'th member on.
func (f *function) clear(p place, first int) {
	p.t = p.t.Spread()
	t, n := p.t, p.t.NumMembers()
	switch {
	case t.IsScalar():
		f.store(p, f.constant(t.IR(), 0, p.varies()))
	case first == n:
	case t.Kind == types.Struct || f.layout.Leaves(t) <= maxUnrolled:
		for i := first; i < n && f.layout.Leaves(t) > 0; i++ {
			f.clear(f.member(p, i), 0)
		}
	case f.isPlainBytes(p):
		size := f.layout.Size(t) - f.layout.Offset(t, first)
		f.Emit(spmdcfg.OpMemSet, spmdcfg.Void, f.member(p, first).addr, f.Const(spmdcfg.I8, 0), f.Const(spmdcfg.I64, size))
	default:
		f.count(f.int32(int64(first)), f.int32(t.Len), func(i *value) { f.clear(f.element(p, i), 0) })
	}
}

// isPlainBytes reports whether the whole gang shares all of p, in one piece.
func (f *function) isPlainBytes(p place) bool {
	return !p.scattered && !p.t.Rate.IsSOA() && !f.layout.HoldsVarying(p.t)
}

// leaves appends the scalars in p to a list.
func (f *function) leaves(list []place, p place) []place {
	if p.t.IsScalar() {
		return append(list, p)
	}
	for i := 0; i < p.t.NumMembers() && f.layout.Leaves(p.t) > 0; i++ {
		list = f.leaves(list, f.member(p, i))
	}
	return list
}

// count runs body for each uniform int from start up to end.
func (f *function) count(start, end *value, body func(i *value)) {
	counter := f.cell(spmdcfg.I32, start)
	f.Loop(func(loop *value) {
		pos, i := f.Pos, f.Load(spmdcfg.I32, counter, 0)
		f.ExitIf(f.Binary(spmdcfg.OpSLe, end, i), loop)
		body(i)
		f.Pos = pos
		next := f.Binary(spmdcfg.OpAdd, i, f.int32(1))
		next.Flags = spmdcfg.NoWrap
		f.Store(counter, next, 0)
	})
}

// copyOf evaluates x into memory of its own.
func (f *function) copyOf(x *typed.Expr) place {
	f.at(x)
	p := f.temporary(x.Type)
	f.initialise(p, x)
	return p
}

// initialise evaluates x into memory that holds nothing yet and that x cannot read.
func (f *function) initialise(to place, x *typed.Expr) {
	switch {
	case x.Kind == typed.List:
		to.t = to.t.Spread()
		for i, member := range x.Args {
			f.initialise(f.member(to, i), member)
		}
		f.clear(to, len(x.Args))
	case x.Kind == typed.Call && x.Type.IsAggregate() && !to.scattered && types.Similar(to.t, x.Type):
		f.call(x, to)
	default:
		pos := f.Pos
		v := f.eval(x)
		f.Pos = pos
		f.write(to, v)
	}
}
