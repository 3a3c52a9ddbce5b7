package build

import (
	"slices"

	"spmdc/frontend/typed"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

// operand is the value of an expression, in one of three forms; void has none.
type operand struct {
	scalar   *value
	elements []*value // of a short vector
	place    place    // of a struct or array, which may be at another rate than the expression
}

// at gives x's position to the values that follow.
func (f *function) at(x *typed.Expr) {
	if x.Pos != 0 {
		f.Pos = x.Pos
	}
}

func (f *function) int32(n int64) *value { return f.Const(spmdcfg.I32, n) }

func (f *function) vary(v *value) *value { return f.Emit(spmdcfg.OpVary, v.Type, v) }

func (f *function) constant(t spmdcfg.Type, bits int64, varying bool) *value {
	if varying {
		return f.vary(f.Const(t, bits))
	}
	return f.Const(t, bits)
}

func (f *function) scalar(x *typed.Expr) *value { return f.eval(x).scalar }

// effect evaluates x and drops its value.
func (f *function) effect(x *typed.Expr) {
	if x.IsPlace() {
		f.place(x)
	} else {
		f.eval(x)
	}
}

func (f *function) eval(x *typed.Expr) operand {
	if x.IsPlace() {
		return f.contents(x)
	}
	switch x.Kind {
	case typed.Variable:
		return f.vars[x.Var]
	case typed.Bound:
		return f.bound[x.Args[0]]
	case typed.LetPlace, typed.LetValue:
		f.let(x)
		return f.eval(x.Args[1])
	case typed.Comma:
		f.effect(x.Args[0])
		return f.eval(x.Args[1])
	case typed.Operation:
		return f.operation(x)
	case typed.Convert:
		return f.convert(x)
	case typed.Splat:
		return operand{elements: slices.Repeat([]*value{f.scalar(x.Args[0])}, int(x.Type.Len))}
	case typed.List:
		return f.list(x)
	case typed.Cond:
		return f.conditional(x)
	case typed.Assign:
		to, v := f.assignmentOperands(x)
		f.at(x)
		f.write(to, v)
		return v
	case typed.Call:
		return f.call(x, place{})
	}
	return operand{scalar: f.alwaysScalar(x)}
}

// alwaysScalar evaluates the kinds of expression that are never aggregates.
func (f *function) alwaysScalar(x *typed.Expr) *value {
	switch x.Kind {
	case typed.Const:
		f.at(x)
		return f.constant(x.Type.IR(), x.Int, x.Type.IsVarying())
	case typed.FuncAddress:
		return f.Func.FuncAddr(f.function(x.Func))
	case typed.Address:
		return f.pointerTo(f.place(x.Args[0]))
	case typed.Step:
		return f.pointerTo(f.pointee(x))
	case typed.Distance:
		return f.distance(x)
	case typed.Lanes:
		return f.lanes(x)
	case typed.New:
		return f.allocate(x)
	}
	panic("build: unexpected kind of expression")
}

// contents reads a place.
func (f *function) contents(x *typed.Expr) operand {
	if x.Kind == typed.Element && x.Type.IsScalar() {
		if p, ok := f.table(x); ok {
			v := f.load(p)
			if !x.Scattered {
				v = f.vary(v)
			}
			return operand{scalar: v}
		}
	}
	p := f.place(x)
	f.at(x)
	return f.read(p)
}

func (f *function) let(x *typed.Expr) {
	if first := x.Args[0]; x.Kind == typed.LetPlace {
		f.bound[first] = operand{place: f.place(first)}
	} else {
		f.bound[first] = f.eval(first)
	}
}

// assignmentOperands finds the place before the value, as ispc does. Where the order
// cannot matter it finds it last, so that the address is live for less time.
func (f *function) assignmentOperands(x *typed.Expr) (place, operand) {
	target, source := x.Args[0], x.Args[1]
	if mayWrite(target) || mayWrite(source) {
		to := f.place(target)
		return to, f.eval(source)
	}
	v := f.eval(source)
	return f.place(target), v
}

// mayWrite reports whether evaluating x may change memory.
func mayWrite(x *typed.Expr) bool {
	switch x.Kind {
	case typed.Assign:
		return true
	case typed.Bound:
		return false
	case typed.Call:
		// The library changes only what it is given the address of.
		isAddress := func(arg *typed.Expr) bool { return arg.Type.Kind == types.Pointer || arg.Type.Kind == types.Reference }
		if callee := x.Args[0].Func; callee == nil || !callee.Library || slices.ContainsFunc(x.Args[1:], isAddress) {
			return true
		}
	}
	return slices.ContainsFunc(x.Args, mayWrite)
}

func (f *function) operation(x *typed.Expr) operand {
	operands := make([]operand, len(x.Args))
	for i, arg := range x.Args {
		operands[i] = f.eval(arg)
	}
	if x.Swapped {
		slices.Reverse(operands)
	}
	f.at(x)
	emit := func(element int) *value {
		args := make([]*value, len(operands))
		for i, o := range operands {
			if args[i] = o.scalar; o.elements != nil {
				args[i] = o.elements[element]
			}
		}
		v := f.Emit(x.Op, x.Type.Component().IR(), args...)
		v.Flags, v.Int, v.Aux = x.Flags, x.Int, x.Aux
		if x.Type.IsVarying() && staysUniform(x) {
			return f.vary(v)
		}
		return v
	}
	if x.Type.Kind != types.Vector {
		return operand{scalar: emit(0)}
	}
	elements := make([]*value, x.Type.Len)
	for i := range elements {
		elements[i] = emit(i)
	}
	return operand{elements: elements}
}

// staysUniform reports whether the IR gives one value for the gang, as when the
// library asks for a varying result of uniform operands.
func staysUniform(x *typed.Expr) bool {
	if x.Op.Is(spmdcfg.Elementwise) || x.Op == spmdcfg.OpLoad {
		return x.Op != spmdcfg.OpLane && x.Op != spmdcfg.OpVary && x.Flags&spmdcfg.Lanewise == 0 &&
			!slices.ContainsFunc(x.Args, func(arg *typed.Expr) bool { return arg.Type.IsVarying() })
	}
	return (&value{Op: x.Op}).InferShape().Uniform()
}

func (f *function) convert(x *typed.Expr) operand {
	v := f.eval(x.Args[0])
	switch f.at(x); {
	case x.Type.Kind == types.Void:
		return operand{}
	case x.Type.Rate == x.Args[0].Type.Rate:
	case v.scalar != nil:
		v.scalar = f.vary(v.scalar)
	case v.elements != nil:
		v.elements = slices.Clone(v.elements)
		for i, element := range v.elements {
			v.elements[i] = f.vary(element)
		}
	}
	return v
}

func (f *function) list(x *typed.Expr) operand {
	if x.Type.Kind != types.Vector {
		return operand{place: f.copyOf(x)}
	}
	elements := make([]*value, x.Type.Len)
	for i := range elements {
		if i < len(x.Args) {
			elements[i] = f.scalar(x.Args[i])
		} else {
			elements[i] = f.constant(x.Type.Elem.IR(), 0, x.Type.IsVarying())
		}
	}
	return operand{elements: elements}
}

// lanes builds a varying from a value for each lane.
func (f *function) lanes(x *typed.Expr) *value {
	if !slices.ContainsFunc(x.Args, func(lane *typed.Expr) bool { return lane.Kind != typed.Const }) {
		g := f.global(&typed.Var{Name: "lanes", Type: x.Type.WithConst(true), Storage: typed.Static, Value: x})
		return f.load(place{addr: f.Func.GlobalAddr(g), t: x.Type})
	}
	v := f.vary(f.scalar(x.Args[0]))
	for i, lane := range x.Args[1:] {
		v = f.Emit(spmdcfg.OpInsert, v.Type, v, f.int32(int64(i)+1), f.scalar(lane))
	}
	return v
}

func (f *function) conditional(x *typed.Expr) operand {
	cond := f.scalar(x.Args[0])
	f.at(x)
	if x.Type.Kind == types.Void {
		f.If(cond, func() { f.effect(x.Args[1]) }, func() { f.effect(x.Args[2]) })
		return operand{}
	}
	result := f.temporary(x.Type)
	first := result
	if x.Args[0].Type.IsVarying() && f.layout.HoldsUniform(x.Type) {
		first = f.temporary(x.Type) // copied last, so that its uniform members win
	}
	f.If(cond, func() { f.write(first, f.eval(x.Args[1])) }, func() { f.write(result, f.eval(x.Args[2])) })
	f.at(x)
	if first.addr != result.addr {
		f.If(cond, func() { f.copy(result, first) }, nil)
	}
	return f.read(result)
}
