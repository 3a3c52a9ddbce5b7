// Package interp is the reference interpreter for spmdcfg, at any gang width up
// to 64. It imports only spmdcfg.
//
// It stops at whatever the IR leaves undefined: an active lane that accesses
// memory out of bounds, divides by zero, or branches on or addresses through an
// unspecified value, such as an overflow under NoWrap. It also stops where the active lanes
// of a value contradict its inferred Shape.
//
// It runs the IR as the builder makes it and as passes leave it before tuning,
// but for OpNative and calls of intrinsics.
package interp

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"

	"spmdc/spmdcfg"
)

// Machine is a module with its memory.
type Machine struct {
	// Externs stand in for the functions that the module only declares, by symbol.
	Externs map[string]func(args []int64) int64
	// Steps is how many more values and regions may run.
	Steps int

	module   *spmdcfg.Module
	everyone lanes
	memory   []*allocation // by the upper half of an address
	symbols  map[any]int64 // the address of each *Func and *Global
	depth    int           // of calls
}

const (
	defaultSteps = 1 << 26
	maxDepth     = 1 << 14
)

// New verifies m and lays out its globals.
func New(m *spmdcfg.Module) (*Machine, error) {
	if err := spmdcfg.Verify(m); err != nil {
		return nil, err
	}
	if m.Width > 64 {
		return nil, fmt.Errorf("a gang of %d is too wide", m.Width)
	}
	machine := &Machine{Steps: defaultSteps, module: m, everyone: ^lanes(0) >> (64 - m.Width)}
	machine.layOut()
	return machine, nil
}

// Trap is the error for a program that does something undefined, or that the interpreter cannot run.
type Trap struct {
	Func    *spmdcfg.Func
	At      *spmdcfg.Value // nil outside any value
	Problem string
}

func (t *Trap) Error() string {
	if t.At == nil {
		return t.Problem
	}
	return fmt.Sprintf("%s in %s: %s", t.At.Op, t.Func.Name, t.Problem)
}

// Call runs the function with the given symbol, with every lane active. The
// arguments and the result, if any, are uniform and have the form of Type.Wrap.
func (m *Machine) Call(symbol string, args ...int64) (result int64, err error) {
	i := slices.IndexFunc(m.module.Funcs, func(fn *spmdcfg.Func) bool { return fn.Name == symbol })
	if i < 0 || len(args) != len(m.module.Funcs[i].Sig.Params) {
		return 0, fmt.Errorf("no function %s takes %d arguments", symbol, len(args))
	}
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *Trap:
			err = failure
		default:
			panic(failure)
		}
	}()
	m.depth = 0
	outside := frame{Machine: m}
	gangs := make([]*gang, len(args))
	for i, arg := range args {
		gangs[i] = m.broadcast(arg)
	}
	if out := outside.call(m.module.Funcs[i], gangs, m.everyone); out != nil {
		result = outside.lane(out, 0)
	}
	return result, nil
}

// lanes has a bit for each lane in a set.
type lanes uint64

func (s lanes) has(lane int) bool { return s>>lane&1 != 0 }
func (s lanes) first() int        { return bits.TrailingZeros64(uint64(s)) }

// each goes through the lanes from the lowest.
func (s lanes) each() iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; s != 0 && yield(s.first()); s &= s - 1 {
		}
	}
}

// gang is a value in every lane. The zero bits of known mark unspecified lanes.
type gang struct {
	bits  []int64
	known lanes
}

func (g *gang) get(lane int) (bits int64, known bool) { return g.bits[lane], g.known.has(lane) }

func (g *gang) set(lane int, bits int64, known bool) {
	g.bits[lane] = bits
	if g.known &^= 1 << lane; known {
		g.known |= 1 << lane
	}
}

func (g *gang) fill(bits int64, known bool) {
	for lane := range g.bits {
		g.set(lane, bits, known)
	}
}

// merge takes the given lanes from other.
func (g *gang) merge(other *gang, which lanes) {
	for lane := range which.each() {
		g.set(lane, other.bits[lane], other.known.has(lane))
	}
}

func (m *Machine) broadcast(bits int64) *gang {
	return &gang{slices.Repeat([]int64{bits}, m.module.Width), m.everyone}
}

// frame is one call of a function.
type frame struct {
	*Machine
	fn     *spmdcfg.Func
	at     *spmdcfg.Value
	gangs  []*gang // by value ID
	exited []lanes // by the ID of a running block or loop
	stack  []int64 // slots, innermost last
	heap   []int64 // what OpAlloca gave
}

func (f *frame) trap(format string, args ...any) {
	panic(&Trap{f.fn, f.at, fmt.Sprintf(format, args...)})
}

// of returns the storage for v.
func (f *frame) of(v *spmdcfg.Value) *gang {
	if f.gangs[v.ID] == nil {
		bits := v.Int
		if v.Op == spmdcfg.OpGlobal || v.Op == spmdcfg.OpFunc {
			bits = f.symbols[v.Aux]
		}
		f.gangs[v.ID] = f.broadcast(bits)
	}
	return f.gangs[v.ID]
}

// lane returns a lane that the program depends on.
func (f *frame) lane(g *gang, lane int) int64 {
	if !g.known.has(lane) {
		f.trap("lane %d depends on an unspecified value", lane)
	}
	return g.bits[lane]
}

// uniform returns an operand of the current value that Verify found to be uniform.
func (f *frame) uniform(operand int) int64 { return f.lane(f.of(f.at.Args[operand]), 0) }

// holding returns the active lanes in which a Bool is true.
func (f *frame) holding(cond *spmdcfg.Value, active lanes) (holds lanes) {
	for lane := range active.each() {
		holds |= lanes(f.lane(f.of(cond), lane)) << lane
	}
	return holds
}

// settle checks v's active lanes against its shape, and spreads a uniform value to all lanes.
func (f *frame) settle(v *spmdcfg.Value, active lanes) {
	if v.Shape.Varying || v.Type == spmdcfg.Void || active == 0 {
		return
	}
	g := f.of(v)
	first := (active & g.known).first()
	for lane := range (active & g.known).each() {
		if g.bits[lane] != v.Type.Wrap(g.bits[first]+int64(lane-first)*v.Shape.Stride) {
			f.trap("lanes %d and %d contradict the inferred stride of %d", first, lane, v.Shape.Stride)
		}
	}
	if v.Shape.Uniform() {
		g.fill(g.get(active.first()))
	}
}

// call runs fn and returns its result, or nil.
func (f *frame) call(fn *spmdcfg.Func, args []*gang, active lanes) *gang {
	if fn.Body == nil {
		return f.callExtern(fn, args)
	}
	if f.depth++; f.depth > maxDepth {
		f.trap("calls nest too deeply")
	}
	if fn.Sig.Convention != spmdcfg.Masked {
		active = f.everyone
	}
	callee := frame{Machine: f.Machine, fn: fn, gangs: make([]*gang, fn.NumValues()), exited: make([]lanes, fn.NumValues())}
	for i, p := range fn.Params {
		callee.gangs[p.ID] = args[i]
	}
	callee.region(fn.Body, active)
	f.free(callee.heap)
	f.depth--
	if len(fn.Body.Out) == 0 {
		return nil
	}
	return callee.of(fn.Body.Out[0])
}

func (f *frame) callExtern(fn *spmdcfg.Func, args []*gang) *gang {
	extern := f.Externs[fn.Name]
	if extern == nil {
		f.trap("%s has no definition", fn.Name)
	}
	scalars := make([]int64, len(args))
	for i, arg := range args {
		scalars[i] = f.lane(arg, 0)
	}
	return f.broadcast(fn.Sig.Result.Type.Wrap(extern(scalars)))
}
