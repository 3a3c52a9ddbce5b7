package lower

import (
	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
)

// function is the state of lowering one function.
type function struct {
	*module
	*llvmir.Builder
	fn      *spmdcfg.Func
	values  []lowered // by ID
	frames  map[*spmdcfg.Value]*frame
	keeping map[*spmdcfg.Value]*spmdcfg.Value // what a value's inactive lanes must hold; see freezeEarly

	following []*spmdcfg.Value // the rest of the region, after the value being lowered

	lanes     int // in each vector: the gang's, or a multiple inside a widened foreach
	maskBits  int // in each lane of a predicate's wide form
	partLanes int // in each part of a predicate
	mask      mask
}

// lowered is what a value has become. Its shape says which fields are set.
type lowered struct {
	scalar llvmir.Value   // uniform or affine: lane 0
	index  llvmir.Value   // affine i32: lane 0 in 64 bits, even where 32 would wrap
	vector llvmir.Value   // varying, but not Bool
	pred   *predicate     // varying Bool
	row    []llvmir.Value // OpLoadRow: a vector for each element
}

// define lowers a function with a body.
func (m *module) define(fn *spmdcfg.Func) {
	fn.Analyze()
	f := &function{
		module: m, Builder: llvmir.NewBuilder(m.out), fn: fn,
		values: make([]lowered, fn.NumValues()), frames: map[*spmdcfg.Value]*frame{}, keeping: map[*spmdcfg.Value]*spmdcfg.Value{},
	}
	f.setLanes(m.target.Width, fn.Body)
	scope := m.debug.enter(f)
	header, leave := f.enter()
	if f.run(fn.Body, nil) {
		leave()
	}
	header = visibility(fn.Hidden) + header
	if fn.Internal {
		header = "internal " + header
	} else if m.opts.DLLExport {
		header = "dllexport " + header
	} else if fn.Export != nil {
		header = "dso_local " + header // calls from this file reach this definition, whatever other libraries define
	}
	if fn.Inline == spmdcfg.InlineNever {
		header += " noinline"
	}
	f.Define(header + " #0" + f.frameAttribute() + scope)
}

// frameAttribute asks for a frame pointer in a function that may spill wide
// registers. Without one, LLVM leaves the spills unaligned, and those
// that straddle a cache line can halve a loop's speed.
func (f *function) frameAttribute() string {
	varying := 0
	f.fn.Body.Walk(func(v *spmdcfg.Value) {
		if v.Shape.Varying {
			varying++
		}
	})
	if f.target.VectorBits > 128 && varying > 2*f.target.Registers {
		return ` "frame-pointer"="all"`
	}
	return ""
}

// value lowers one value.
func (f *function) value(v *spmdcfg.Value) {
	f.debug.locate(f, v)
	out := &f.values[v.ID]
	if v.Has(spmdcfg.OneGang) && v.Op != spmdcfg.OpGang {
		defer f.narrowTo(v)()
	}
	switch {
	case v.Op.Is(spmdcfg.Construct):
		f.construct(v)
	case v.Op == spmdcfg.OpPtrAdd && v.Shape.Varying:
		// Accesses take the address apart; anything else gets it from vector.
	case v.Op.Is(spmdcfg.Elementwise):
		*out = f.elementwise(v)
	case v.Op == spmdcfg.OpCall:
		*out = f.call(v)
	case v.Op.Is(spmdcfg.SeesInactive | spmdcfg.SeesMask):
		*out = f.crossLane(v)
	default:
		*out = f.memory(v)
	}
}

// narrowTo sets the vector length to one gang's if v asks for that, until restore is called.
func (f *function) narrowTo(v *spmdcfg.Value) (restore func()) {
	lanes := f.lanes
	if v.Has(spmdcfg.OneGang) {
		f.lanes = f.target.Width
	}
	return func() { f.lanes = lanes }
}

// wrap files an LLVM scalar or vector under the right field.
func (f *function) wrap(x llvmir.Value) lowered {
	switch {
	case x.Type.Lanes == 0:
		return lowered{scalar: x}
	case x.Type.Elem() == llvmir.I1:
		return lowered{pred: f.fromBits(x)}
	}
	return lowered{vector: x}
}

// scalar is lane 0 of a uniform or affine value.
func (f *function) scalar(v *spmdcfg.Value) llvmir.Value {
	switch aux := v.Aux; v.Op {
	case spmdcfg.OpConst:
		return constant(v.Type, v.Int)
	case spmdcfg.OpGlobal:
		return llvmir.Symbol(aux.(*spmdcfg.Global).Name)
	case spmdcfg.OpFunc:
		return llvmir.Symbol(aux.(*spmdcfg.Func).Name)
	}
	return f.values[v.ID].scalar
}

// index is lane 0 of a uniform or affine integer, sign-extended to 64 bits.
func (f *function) index(v *spmdcfg.Value) llvmir.Value {
	if v.Op == spmdcfg.OpConst {
		return i64(v.Int)
	}
	if exact := f.values[v.ID].index; exact.Valid() {
		return exact
	}
	return f.Resize(f.scalar(v), llvmir.I64, true)
}

// vector is every lane of v. A value from outside a widened foreach repeats for each gang.
func (f *function) vector(v *spmdcfg.Value) llvmir.Value {
	switch {
	case v.Shape.Uniform():
		return f.Splat(f.scalar(v), f.lanes)
	case v.Type == spmdcfg.Bool:
		return f.bits(f.values[v.ID].pred)
	case v.Shape.Affine() && v.Type == spmdcfg.Ptr:
		return f.Index(f.scalar(v), f.series(llvmir.I64, v.Shape.Stride), 1)
	case v.Op == spmdcfg.OpLane:
		return f.series(llvmir.I32, 1)
	case v.Shape.Affine():
		steps := llvmir.Series(scalarTypes[v.Type].Vector(f.lanes), func(lane int) int64 {
			return v.Type.Wrap(int64(lane) * v.Shape.Stride)
		})
		return f.Binary("add", f.Splat(f.scalar(v), f.lanes), steps)
	case v.Op == spmdcfg.OpPtrAdd:
		return f.Index(f.operand(v.Args[0]), f.operand(v.Args[1]), v.Int)
	}
	return f.Repeat(f.values[v.ID].vector, f.lanes)
}

// operand is v as a scalar if it is uniform, and otherwise as a vector.
func (f *function) operand(v *spmdcfg.Value) llvmir.Value {
	if v.Shape.Uniform() {
		return f.scalar(v)
	}
	return f.vector(v)
}

// series is the vector whose lane l holds l*step.
func (f *function) series(elem llvmir.Type, step int64) llvmir.Value {
	return llvmir.Series(elem.Vector(f.lanes), func(lane int) int64 { return int64(lane) * step })
}

// registerLanes is how many elements of a type fill one register.
func (f *function) registerLanes(elem llvmir.Type) int { return f.target.VectorBits / elem.ElemBits() }

// choose runs one of two pieces of code and gives its value.
func (f *function) choose(cond llvmir.Value, odds llvmir.Odds, t llvmir.Type, yes, no func() llvmir.Value) llvmir.Value {
	result := f.Alloca(t, 0)
	f.Either(cond, odds, func() { f.Store(yes(), result, 0) }, func() { f.Store(no(), result, 0) })
	return f.Load(t, result, 0)
}

// repeat runs body for as long as it returns true, at least once. Body takes
// the state of this iteration and returns that of the next.
func (f *function) repeat(state llvmir.Value, body func(llvmir.Value) (next, again llvmir.Value)) {
	cell, head := f.Alloca(state.Type, 0), f.NewBlock("repeat")
	f.Store(state, cell, 0)
	f.Jump(head)
	f.Enter(head)
	next, again := body(f.Load(state.Type, cell, 0))
	if f.Block != nil {
		f.Store(next, cell, 0)
		done := f.NewBlock("done")
		f.Branch(again, head, done, llvmir.Even)
		f.Enter(done)
	}
}

// when runs body if cond holds.
func (f *function) when(cond llvmir.Value, odds llvmir.Odds, body func()) {
	skip := f.NewBlock("skip")
	f.Guard(cond, skip, odds)
	body()
	f.Join(skip)
}
