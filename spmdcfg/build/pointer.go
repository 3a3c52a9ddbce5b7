package build

import (
	"math/bits"

	"spmdc/frontend/typed"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

// A pointer to one element of soa data holds the address of its block, with the
// element's number above the 48 bits that addresses use. So a pointer from C is
// a pointer to the first element of a block.
const soaLaneShift = 48

func isSOA(t *types.Type) bool { return t.Kind == types.Struct && t.Rate.IsSOA() }

// pointee is the place that a pointer leads to.
func (f *function) pointee(x *typed.Expr) place {
	t := x.Type.Elem
	switch {
	case x.Kind == typed.Step:
		p, count := f.pointee(x.Args[0]), f.scalar(x.Args[1])
		f.at(x)
		return f.advance(p, count)
	case !isSOA(t):
		return place{addr: f.scalar(x), t: t}
	case x.Kind == typed.Address:
		p := f.place(x.Args[0])
		p.t = t
		return p
	}
	pointer := f.scalar(x)
	shift := f.Const(spmdcfg.I64, soaLaneShift)
	lane := f.Binary(spmdcfg.OpLShr, f.Emit(spmdcfg.OpBitcast, spmdcfg.I64, pointer), shift)
	return place{addr: f.PtrAdd(pointer, lane, -1<<soaLaneShift), t: t, lane: f.Emit(spmdcfg.OpTrunc, spmdcfg.I32, lane)}
}

// advance moves a place on by count elements.
func (f *function) advance(p place, count *value) place {
	if isSOA(p.t) {
		if p.lane != nil {
			count = f.Binary(spmdcfg.OpAdd, count, f.resize(p.lane, count.Type))
		}
		p.lane = f.resize(f.Binary(spmdcfg.OpAnd, count, f.Const(count.Type, int64(p.t.Rate)-1)), spmdcfg.I32)
		count = f.Binary(spmdcfg.OpAShr, count, f.Const(count.Type, log2(int(p.t.Rate))))
	}
	p.addr = f.PtrAdd(p.addr, count, f.layout.Size(p.t))
	return p
}

// pointerTo is the value of a pointer to p.
func (f *function) pointerTo(p place) *value {
	switch {
	case p.lane == nil:
		return p.addr
	case p.t.IsScalar():
		addr, _ := f.access(p)
		return addr
	}
	return f.PtrAdd(p.addr, f.resize(p.lane, spmdcfg.I64), 1<<soaLaneShift)
}

// distance is the difference of two pointers, in elements.
func (f *function) distance(x *typed.Expr) *value {
	a, b := f.pointee(x.Args[0]), f.pointee(x.Args[1])
	f.at(x)
	bytes := f.Binary(spmdcfg.OpSub, f.Emit(spmdcfg.OpBitcast, spmdcfg.I64, a.addr), f.Emit(spmdcfg.OpBitcast, spmdcfg.I64, b.addr))
	n := f.Binary(spmdcfg.OpSDiv, bytes, f.Const(spmdcfg.I64, max(1, f.layout.Size(a.t))))
	if !isSOA(a.t) {
		return n
	}
	n = f.Binary(spmdcfg.OpMul, n, f.Const(spmdcfg.I64, int64(a.t.Rate)))
	if a.lane != nil {
		n = f.Binary(spmdcfg.OpAdd, n, f.resize(a.lane, spmdcfg.I64))
	}
	if b.lane != nil {
		n = f.Binary(spmdcfg.OpSub, n, f.resize(b.lane, spmdcfg.I64))
	}
	return n
}

// resize converts an integer that is not negative.
func (f *function) resize(v *value, to spmdcfg.Type) *value {
	switch {
	case v.Type.Bits() < to.Bits():
		return f.Emit(spmdcfg.OpZExt, to, v)
	case v.Type.Bits() > to.Bits():
		return f.Emit(spmdcfg.OpTrunc, to, v)
	}
	return v
}

func log2(n int) int64 { return int64(bits.TrailingZeros(uint(n))) }
