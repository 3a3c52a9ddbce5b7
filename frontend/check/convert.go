package check

import (
	"fmt"

	"spmdc/frontend/syntax"
	"spmdc/frontend/typed"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

// cost ranks an implicit conversion, for choosing among overloads.
type cost int64

// The costs. A call's cost is the sum of its arguments', each with a weight.
const (
	exact        cost = 0
	referenced   cost = 1 // a reference is bound, or read through
	addsConst    cost = 2
	widens       cost = 8 // no value is lost
	broadcasts   cost = 16
	converts     cost = 32
	widensToAll  cost = 64 // widens and broadcasts
	convertToAll cost = 128
	lastResort   cost = 1024
	impossible   cost = -1
)

// purpose says what a conversion is for. Its format takes the two types and then name.
type purpose struct {
	format, name string
}

func initialising(name string) purpose {
	return purpose{"cannot initialise '%[3]s' of type '%[2]s' with '%[1]s'", name}
}

func usedAs(what string) purpose {
	return purpose{"cannot use '%[1]s' as %[3]s, which needs '%[2]s'", what}
}

// convert gives x as a value of type to, or reports why it cannot.
func (c *checker) convert(x *typed.Expr, to *types.Type, why purpose) *typed.Expr {
	if x.IsInvalid() || to.IsInvalid() {
		return invalid()
	}
	if c.conversionCost(x, to) == impossible {
		d := c.errorf(x, why.format, describe(x), to.Unqualified(), why.name)
		if reason := c.obstacle(x, to); reason != "" {
			d.Notef(0, "%s", reason)
		}
		if x.Type.IsVarying() && c.conversionCost(x, to.WithRate(types.Varying)) != impossible {
			c.explainVarying(d, x)
		}
		return invalid()
	}
	switch {
	case to.Kind == types.Reference:
		return c.bind(x, to, why)
	case x.Kind == typed.Overloaded && to.PointsTo(types.Function):
		x = c.functionAddress(c.functionOfType(x, to.Elem), x.Range)
	case to.Kind != types.Array:
		x = c.read(x)
	}
	if x.Type.Kind == types.Pointer && to.Kind == types.Pointer && x.Type.Elem.Const && !to.Elem.Const {
		c.warnf(x, "converting '%s' to '%s' discards const", x.Type.Unqualified(), to.Unqualified())
	}
	return changeType(x, to)
}

// describe names the type of an operand, for a message.
func describe(x *typed.Expr) string {
	switch {
	case x.Kind == typed.Overloaded:
		return "function " + x.Aux.(*overloadedName).name
	case x.Type.Kind == types.Array && x.IsPlace():
		return x.Stored.String()
	}
	return x.Type.Unqualified().String()
}

// obstacle gives advice on a conversion that is impossible, or nothing.
func (c *checker) obstacle(x *typed.Expr, to *types.Type) string {
	from := x.Type
	if from.Kind == types.Array && x.IsPlace() {
		from = addressOf(x, x.Stored.Elem).Type
	}
	switch {
	case x.Kind == typed.Overloaded:
		return "no function of that name has this type"
	case to.Kind == types.Reference && x.Scattered:
		return "a reference cannot be bound to a different address in each lane; use a varying pointer"
	case to.Kind == types.Reference && (from.Const || x.Kind == typed.Const) && !to.Elem.Const:
		return "a constant needs a const reference"
	case to.Kind == types.Reference:
		return "a reference that is not const needs a variable of exactly its type"
	case from.IsVarying() && !to.IsVarying() && c.conversionCost(x, to.WithRate(types.Varying)) != impossible:
		return "a varying value cannot become uniform; pick one with extract() or a reduction such as reduce_add()"
	case from.Kind == types.Pointer && to.Kind == types.Pointer && types.SameShape(from.Elem, to.Elem):
		return fmt.Sprintf("one points to %s data and the other to %s data, which lie differently in memory", from.Elem.Rate, to.Elem.Rate)
	case from.Kind == types.Vector && to.Kind == types.Vector && from.Len != to.Len:
		return "the two short vectors differ in length"
	case canCast(from, to):
		return "this conversion needs an explicit cast"
	}
	return ""
}

// conversionCost ranks the implicit conversion of x to a type.
func (c *checker) conversionCost(x *typed.Expr, to *types.Type) cost {
	from := x.Type
	switch {
	case to.Kind == types.Reference:
		return c.bindingCost(x, to.Elem)
	case x.Kind == typed.Overloaded && to.PointsTo(types.Function):
		if c.functionOfType(x, to.Elem) == nil {
			return impossible
		}
		from = to.WithRate(types.Uniform)
	case x.Kind == typed.Overloaded:
		f := x.Aux.(*overloadedName).only()
		if f == nil {
			return impossible
		}
		from = types.PointerTo(types.FunctionOf(f.Sig), types.Uniform)
	case from.Kind == types.Array && to.Kind != types.Array:
		array := inMemory(x)
		from = addressOf(array, array.Stored.Elem).Type
	case to.Kind == types.Pointer && isNull(x):
		if from.Kind != types.Pointer {
			return withRate(converts, from, to)
		}
		from = to.WithRate(from.Rate)
	}
	total := withRate(shapeCost(from, to), from, to)
	if total == exact && isReference(x) {
		return referenced
	}
	return total
}

// isReference reports whether x is what a reference leads to, and so suits a reference parameter best.
func isReference(x *typed.Expr) bool {
	return x.Kind == typed.Deref && x.Args[0].Type.Kind == types.Reference
}

// isNull reports whether x is NULL or the integer zero.
func isNull(x *typed.Expr) bool {
	x = knownValue(x)
	return x.Kind == typed.Const && x.Int == 0 && (x.Type.IsInteger() || x.Type.PointsTo(types.Void))
}

// withRate adds the change of rate to the cost of the rest of a conversion.
func withRate(shape cost, from, to *types.Type) cost {
	switch {
	case shape == impossible || from.Rate == to.Rate:
		return shape
	case from.Rate != types.Uniform || !to.IsVarying():
		return impossible
	case shape == widens:
		return widensToAll
	case shape == converts:
		return convertToAll
	}
	return shape + broadcasts
}

// shapeCost ranks a conversion apart from its change of rate.
func shapeCost(from, to *types.Type) cost {
	switch {
	case from.Kind == types.Void:
		return impossible
	case types.SameShape(from, to):
		return exact
	case from.Kind == types.Pointer && to.Kind == types.Pointer:
		return pointerCost(from.Elem, to.Elem)
	case from.Kind == types.Pointer && to.Kind == types.Bool:
		return lastResort
	case from.Kind == types.Vector && to.Kind == types.Vector && from.Len == to.Len:
		return shapeCost(from.Elem, to.Elem)
	case from.IsArithmetic() && to.Kind == types.Vector:
		if elem := shapeCost(from, to.Elem); elem != impossible {
			return lastResort + elem
		}
	case !from.IsArithmetic() || !to.IsArithmetic() || to.Kind == types.Enum:
	case isWidening(from, to):
		return widens
	default:
		return converts
	}
	return impossible
}

// isWidening reports whether to has room for every value of from, signs aside.
func isWidening(from, to *types.Type) bool {
	a, b := from.IR(), to.IR()
	switch {
	case from.Kind == types.Enum:
		return false
	case a.IsFloat() == b.IsFloat():
		return a.Bits() <= b.Bits()
	}
	return b.IsFloat() && a.Bits() <= 16
}

func pointerCost(from, to *types.Type) cost {
	similar := types.Similar(from, to) ||
		from.Kind == types.Pointer && to.Kind == types.Pointer && from.Rate == to.Rate && types.Similar(from.Elem, to.Elem)
	switch {
	case similar && (to.Const || !from.Const):
		return addsConst
	case to.Kind == types.Void && !from.Rate.IsSOA():
		return converts
	case similar || from.Kind == types.Void:
		return lastResort
	}
	return impossible
}

// bindsDirectly reports whether a reference to target can lead to x itself.
func bindsDirectly(x *typed.Expr, target *types.Type) bool {
	if !x.IsPlace() || x.Scattered || x.InSOA {
		return false
	}
	stored := x.Stored
	if stored.Kind == types.Array && target.Kind == types.Array && target.Len == 0 {
		stored, target = stored.Elem, target.Elem
	}
	return types.Similar(stored, target) && (target.Const || !stored.Const)
}

func (c *checker) bindingCost(x *typed.Expr, target *types.Type) cost {
	switch direct := bindsDirectly(x, target); {
	case direct && x.Stored.Const == target.Const && isReference(x):
		return exact
	case direct && x.Stored.Const == target.Const:
		return referenced
	case direct:
		return referenced + addsConst
	case target.Const:
		switch value := c.conversionCost(x, target); {
		case value > referenced:
			return lastResort + value
		case value != impossible:
			return referenced + addsConst
		}
	case !x.IsPlace() && x.Kind != typed.Const && !x.Type.Const && types.Similar(x.Type, target):
		return referenced + 2*addsConst
	}
	return impossible
}

// bind makes a reference to x, or to a converted copy of it.
func (c *checker) bind(x *typed.Expr, to *types.Type, why purpose) *typed.Expr {
	if !bindsDirectly(x, to.Elem) {
		x = temporary(c.convert(x, to.Elem, why))
	}
	return node(typed.Address, to, x)
}

// changeType converts a value by a conversion that is known to be legal.
func changeType(x *typed.Expr, to *types.Type) *typed.Expr {
	switch {
	case x.IsInvalid() || types.Similar(x.Type, to):
		return x
	case to.Kind == types.Vector && x.Type.Kind != types.Vector:
		return node(typed.Splat, to, changeType(x, to.Elem))
	case to.Component().IsScalar():
		x = changeKind(x, to.WithRate(x.Type.Rate))
	}
	return reinterpret(x, to)
}

// reinterpret gives the bits of x as type to.
func reinterpret(x *typed.Expr, to *types.Type) *typed.Expr {
	switch {
	case types.Similar(x.Type, to):
		return x
	case x.Kind == typed.Const:
		return retyped(x, to)
	}
	return node(typed.Convert, to, x)
}

// changeKind converts between scalars, or short vectors, of one rate.
func changeKind(x *typed.Expr, to *types.Type) *typed.Expr {
	from := x.Type.Component()
	a, b := from.IR(), to.Component().IR()
	var op spmdcfg.Op
	switch {
	case a == b:
		return reinterpret(x, to)
	case b == spmdcfg.Bool:
		op = pick(from, spmdcfg.OpNe, spmdcfg.OpNe, spmdcfg.OpFNe)
		return operation(op, to, x, zero(x.Type))
	case a == spmdcfg.Ptr && b != spmdcfg.I64 || b == spmdcfg.Ptr && a != spmdcfg.I64:
		return changeKind(changeKind(x, types.Basic(types.Int64, from.Rate)), to)
	case a == spmdcfg.Ptr || b == spmdcfg.Ptr:
		op = spmdcfg.OpBitcast
	case a == spmdcfg.Bool && b.IsFloat():
		return changeKind(changeKind(x, to.WithComponent(types.Basic(types.Int32, from.Rate))), to)
	case b.IsFloat():
		op = pick(from, spmdcfg.OpSIToF, spmdcfg.OpUIToF, spmdcfg.OpFConv)
	case a.IsFloat():
		op = pick(to.Component(), spmdcfg.OpFToSI, spmdcfg.OpFToUI, spmdcfg.OpInvalid)
	case a.Bits() > b.Bits():
		op = spmdcfg.OpTrunc
	default:
		op = pick(from, spmdcfg.OpSExt, spmdcfg.OpZExt, spmdcfg.OpInvalid)
	}
	return operation(op, to, x)
}

// pick chooses an operation by the kind of number that t is.
func pick(t *types.Type, signed, unsigned, float spmdcfg.Op) spmdcfg.Op {
	switch {
	case t.IsFloat():
		return float
	case t.IsUnsigned():
		return unsigned
	}
	return signed
}

// condition converts x to a bool of its own rate.
func (c *checker) condition(x *typed.Expr) *typed.Expr {
	if x = c.read(x); x.IsInvalid() {
		return x
	}
	if !x.Type.IsScalar() {
		return c.fail(x, "a condition must be a bool, a number or a pointer, not '%s'", x.Type.Unqualified())
	}
	return changeKind(x, types.Basic(types.Bool, x.Type.Rate))
}

// canCast reports whether a cast converts between two types, rates aside.
func canCast(from, to *types.Type) bool {
	switch {
	case to.Kind == types.Vector && from.Kind == types.Vector:
		return from.Len == to.Len
	case from.Kind == types.Pointer:
		return to.Kind == types.Pointer || to.IsInteger() || to.Kind == types.Bool
	case to.Kind == types.Pointer:
		return from.IsInteger() || from.Kind == types.Bool
	}
	return from.IsArithmetic() && to.Component().IsArithmetic() || from.Kind == types.Struct && types.SameShape(from, to)
}

func (c *checker) cast(e *syntax.CastExpr) *typed.Expr {
	to, x := c.typeName(e.Type), c.expr(e.X)
	switch {
	case to.IsInvalid() || x.IsInvalid():
		return invalid()
	case to.Kind == types.Void:
		return node(typed.Convert, to, c.read(x))
	case to.Kind == types.Reference && x.IsPlace() && !x.Scattered && !x.InSOA:
		return deref(node(typed.Address, to, x))
	case to.Kind == types.Reference:
		return throughReference(c.convert(x, to, purpose{"cannot cast '%s' to '%s'%s", ""}))
	case x.Kind == typed.Overloaded && to.PointsTo(types.Function):
		if f := c.functionOfType(x, to.Elem); f != nil {
			x = c.functionAddress(f, x.Range)
		}
	}
	if x = c.read(x); x.IsInvalid() {
		return x
	}
	// A cast that names no rate keeps its operand's.
	to = to.Bind(x.Type.Rate)
	switch {
	case !canCast(x.Type, to) || to.Rate.IsSOA():
		return c.fail(e, "cannot cast '%s' to '%s'", x.Type.Unqualified(), to)
	case x.Type.IsVarying() && !to.IsVarying():
		c.explainVarying(c.errorf(e.Type, "cannot cast '%s' to '%s'", x.Type.Unqualified(), to), x).
			Notef(0, "a varying value cannot become uniform; pick one with extract() or a reduction such as reduce_add()")
		return invalid()
	}
	return asValue(changeType(x, to))
}

// asValue is x, no longer a place or a literal.
func asValue(x *typed.Expr) *typed.Expr {
	switch {
	case x.IsPlace():
		return node(typed.Convert, x.Type, x)
	case x.Literal:
		return retyped(x, x.Type)
	}
	return x
}
