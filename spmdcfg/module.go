package spmdcfg

import "spmdc/frontend/source"

// Module is one source file, compiled for one gang width.
type Module struct {
	Width   int
	Globals []*Global
	Funcs   []*Func

	// ExternC are the source types of the extern "C" functions, whose structs belong in the header.
	ExternC []*DataType
	// Elsewhere are the source types, with their Names, of the export functions that are declared and not defined.
	Elsewhere []*DataType
}

// Global is a variable with static storage.
type Global struct {
	Name        string // the symbol
	Size, Align int64
	Internal    bool // invisible to other objects
	Hidden      bool // visible only to the other parts of a module that was split
	Extern      bool // defined in another object
	Weak        bool // zero-filled, and one with those of its name in other objects
	Const       bool
	Init        []byte  // its first bytes; the rest are zero
	Relocs      []Reloc // addresses within it, by increasing offset
	Data        *DataType
	Pos         source.Pos
}

// Reloc puts the address of a function or global, plus Addend, at Offset.
type Reloc struct {
	Offset, Addend int64
	Func           *Func
	Global         *Global
}

// Func is a function or, without a Body, the declaration of one.
type Func struct {
	Name       string // the symbol
	SourceName string
	Sig        Signature
	Internal   bool // invisible to other objects
	Hidden     bool // visible only to the other parts of a module that was split
	Library    bool // part of the standard library
	Inline     InlineHint
	Pos        source.Pos

	// Export is the source type (a DataFunction) of the C entry point of an
	// export function, and nil for every other function.
	Export *DataType

	Params []*Value // OpParam values, one for each of Sig.Params
	Body   *Region  // yields the result, if there is one

	numValues   int
	spareValues []Value
	spareArgs   []*Value
	leaves      map[leafKey]*Value
}

// InlineHint is what the source says about inlining a function.
type InlineHint uint8

// The hints.
const (
	InlineAuto InlineHint = iota
	InlineAlways
	InlineNever
)

// Signature says how a function is called.
type Signature struct {
	Convention Convention
	Params     []Param
	Result     Param // of Type Void if there is none
	Variadic   bool  // further uniform arguments may follow; C declarations only
}

// Convention is a calling convention.
type Convention uint8

// The conventions. Under all but Masked, the body starts with every lane active.
const (
	Masked     Convention = iota // the callee runs with the caller's active lanes
	Unmasked                     // an SPMD function that takes no mask
	C                            // the platform's C ABI
	Intrinsic                    // an LLVM intrinsic, declared by name
	RegCall                      // Intel's for x86-64; only for calls, and with no aggregates
	VectorCall                   // Microsoft's; likewise
)

// Param is a parameter or result.
//
// Aggregates travel as a uniform pointer to storage that the caller owns: a
// private copy for an argument; for a result, an extra first parameter. Under
// the C convention such a parameter has ByValue set, so that lowering can pass
// what the ABI demands instead.
type Param struct {
	Type     Type
	Varying  bool
	Unsigned bool      // C convention: how a narrow integer is extended
	ByValue  *DataType // C convention: the aggregate that the pointer stands for
	Returned bool      // with ByValue: the aggregate is the function's result
}

// NewFunc makes a declaration. Define gives it a body.
func NewFunc(name string, sig Signature) *Func {
	return &Func{Name: name, SourceName: name, Sig: sig}
}

// Define gives fn its parameters and an empty body, and returns a cursor there.
func (fn *Func) Define() *Cursor {
	fn.Body = &Region{}
	fn.Params = nil
	for _, p := range fn.Sig.Params {
		fn.Params = append(fn.Params, fn.NewValue(OpParam, p.Type))
	}
	return &Cursor{Func: fn, Region: fn.Body, Pos: fn.Pos}
}

// NewValue makes a value that is in no region yet.
func (fn *Func) NewValue(op Op, t Type, args ...*Value) *Value {
	fn.numValues++
	v := &take(&fn.spareValues, 1, fn.numValues/32)[0]
	v.ID, v.Op, v.Type = fn.numValues-1, op, t
	if len(args) > 0 {
		v.Args = take(&fn.spareArgs, len(args), fn.numValues/32)
		copy(v.Args, args)
	}
	return v
}

// take cuts n elements from spare, which it first refills with about as many as
// are wanted if it has too few. Values made in turn then lie side by side, so that a
// walk over a function too large for the caches reads memory in order.
func take[T any](spare *[]T, n, wanted int) []T {
	const most = 2048
	if len(*spare) < n {
		*spare = make([]T, max(n, min(wanted, most)))
	}
	taken := (*spare)[:n:n]
	*spare = (*spare)[n:]
	return taken
}

// NumValues is above every value's ID, for sizing tables.
func (fn *Func) NumValues() int { return fn.numValues }

type leafKey struct {
	op   Op
	t    Type
	bits int64
	aux  any
}

// leaf returns the function's one copy of a value that belongs to no region.
func (fn *Func) leaf(key leafKey) *Value {
	v := fn.leaves[key]
	if v == nil {
		v = fn.NewValue(key.op, key.t)
		v.Int, v.Aux = key.bits, key.aux
		if fn.leaves == nil {
			fn.leaves = map[leafKey]*Value{}
		}
		fn.leaves[key] = v
	}
	return v
}

// Const returns the constant of type t with the given bits.
func (fn *Func) Const(t Type, bits int64) *Value {
	return fn.leaf(leafKey{op: OpConst, t: t, bits: t.Wrap(bits)})
}

// GlobalAddr returns the address of g.
func (fn *Func) GlobalAddr(g *Global) *Value {
	return fn.leaf(leafKey{op: OpGlobal, t: Ptr, aux: g})
}

// FuncAddr returns the address of callee.
func (fn *Func) FuncAddr(callee *Func) *Value {
	return fn.leaf(leafKey{op: OpFunc, t: Ptr, aux: callee})
}

// Callee is the function that a call names, or nil if it goes through a pointer.
func (v *Value) Callee() *Func {
	if target := v.Args[0]; target.Op == OpFunc {
		return target.Aux.(*Func)
	}
	return nil
}

// Signature is the signature that a call uses.
func (v *Value) Signature() *Signature { return v.Aux.(*Signature) }
