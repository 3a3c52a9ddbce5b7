package check

import (
	"spmdc/frontend/source"
	"spmdc/frontend/syntax"
	"spmdc/frontend/typed"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

// binaryOperator gives an operator's IR operation for each kind of number.
type binaryOperator struct {
	signed, unsigned, float spmdcfg.Op
	swapped                 bool
}

var binaryOperators = map[string]binaryOperator{
	"+":  {spmdcfg.OpAdd, spmdcfg.OpAdd, spmdcfg.OpFAdd, false},
	"-":  {spmdcfg.OpSub, spmdcfg.OpSub, spmdcfg.OpFSub, false},
	"*":  {spmdcfg.OpMul, spmdcfg.OpMul, spmdcfg.OpFMul, false},
	"/":  {spmdcfg.OpSDiv, spmdcfg.OpUDiv, spmdcfg.OpFDiv, false},
	"%":  {spmdcfg.OpSRem, spmdcfg.OpURem, spmdcfg.OpInvalid, false},
	"&":  {spmdcfg.OpAnd, spmdcfg.OpAnd, spmdcfg.OpInvalid, false},
	"|":  {spmdcfg.OpOr, spmdcfg.OpOr, spmdcfg.OpInvalid, false},
	"^":  {spmdcfg.OpXor, spmdcfg.OpXor, spmdcfg.OpInvalid, false},
	"<<": {spmdcfg.OpShl, spmdcfg.OpShl, spmdcfg.OpInvalid, false},
	">>": {spmdcfg.OpAShr, spmdcfg.OpLShr, spmdcfg.OpInvalid, false},
	"==": {spmdcfg.OpEq, spmdcfg.OpEq, spmdcfg.OpFEq, false},
	"!=": {spmdcfg.OpNe, spmdcfg.OpNe, spmdcfg.OpFNe, false},
	"<":  {spmdcfg.OpSLt, spmdcfg.OpULt, spmdcfg.OpFLt, false},
	"<=": {spmdcfg.OpSLe, spmdcfg.OpULe, spmdcfg.OpFLe, false},
	">":  {spmdcfg.OpSLt, spmdcfg.OpULt, spmdcfg.OpFLt, true},
	">=": {spmdcfg.OpSLe, spmdcfg.OpULe, spmdcfg.OpFLe, true},
}

func (o binaryOperator) isShift() bool {
	return o.signed == spmdcfg.OpShl || o.signed == spmdcfg.OpAShr
}

// takesBool reports whether the operator works on two bools without making them ints.
func (o binaryOperator) takesBool() bool {
	return spmdcfg.OpAnd <= o.signed && o.signed <= spmdcfg.OpXor || o.signed == spmdcfg.OpEq || o.signed == spmdcfg.OpNe
}

// operatorAt is an operator as the source has it.
type operatorAt struct {
	source.Range
	symbol string
}

func operator(symbol string, pos source.Pos) operatorAt {
	return operatorAt{source.Range{Pos: pos, End: pos + source.Pos(len(symbol))}, symbol}
}

func (c *checker) binary(e *syntax.BinaryExpr) *typed.Expr {
	op, x := operator(e.Op, e.OpPos), c.expr(e.X)
	y := c.expr(e.Y)
	switch {
	case anyInvalid(x, y):
		return invalid()
	case e.Op == ",":
		y = c.read(y)
		return node(typed.Comma, y.Type, c.discard(x), y)
	case x.Type.Kind == types.Struct || y.Type.Kind == types.Struct:
		return c.overloadedOperator(op, x, y)
	case e.Op == "&&" || e.Op == "||":
		return c.logical(op, c.read(x), c.read(y))
	}
	return c.arithmetic(op, c.read(x), c.read(y))
}

// discard checks an expression whose value is not used.
func (c *checker) discard(x *typed.Expr) *typed.Expr {
	if x.IsPlace() {
		return x
	}
	return c.read(x)
}

func (c *checker) mismatch(op operatorAt, operands ...*typed.Expr) *source.Diagnostic {
	if len(operands) == 1 {
		return c.errorf(op, "'%s' cannot be applied to '%s'", op.symbol, describe(operands[0])).Underline(operands[0].Range)
	}
	x, y := operands[0], operands[1]
	return c.errorf(op, "'%s' cannot be applied to '%s' and '%s'", op.symbol, describe(x), describe(y)).
		Underline(x.Range).Underline(y.Range)
}

// arithmetic applies a binary operator other than && and || to values.
func (c *checker) arithmetic(op operatorAt, x, y *typed.Expr) *typed.Expr {
	if anyInvalid(x, y) {
		return invalid()
	}
	o := binaryOperators[op.symbol]
	if !o.signed.IsComparison() && (x.Type.Kind == types.Pointer || y.Type.Kind == types.Pointer) {
		return c.pointerArithmetic(op, x, y)
	}
	t := commonType(x, y)
	if t == nil || t.Kind == types.Struct || t.Kind == types.Void {
		c.mismatch(op, x, y)
		return invalid()
	}
	if o.float == spmdcfg.OpInvalid && (x.Type.Component().IsFloat() || y.Type.Component().IsFloat()) {
		c.mismatch(op, x, y).Notef(0, "'%s' needs integers", op.symbol)
		return invalid()
	}
	if o.signed.IsComparison() && t.PointsTo(types.Struct) && t.Elem.Rate.IsSOA() && !o.takesBool() {
		// The bits of pointers into soa data are not in the order of the elements.
		gap := node(typed.Distance, types.Basic(types.Int64, t.Rate), changeType(x, t), changeType(y, t))
		return c.apply(op, gap.Type, gap, zero(gap.Type))
	}
	if o.isShift() {
		t = t.WithComponent(x.Type.Component().WithRate(t.Rate))
	}
	if !o.takesBool() {
		t = boolAsInt(t)
	}
	return c.apply(op, t, x, y)
}

func boolAsInt(t *types.Type) *types.Type {
	if t.Component().Kind == types.Bool {
		return t.WithComponent(types.Basic(types.Int32, t.Rate))
	}
	return t
}

// apply converts x and y to t and applies a binary operator there.
func (c *checker) apply(op operatorAt, t *types.Type, x, y *typed.Expr) *typed.Expr {
	o, elem := binaryOperators[op.symbol], t.Component()
	result := t
	if o.signed.IsComparison() {
		result = t.WithComponent(types.Basic(types.Bool, t.Rate))
	}
	if y.Kind == typed.Const && elem.IsInteger() {
		c.checkRightOperand(o, elem, y)
	}
	if c.multipliesInstead(op, t, x, y) {
		once := y.Type.WithComponent(elem.WithRate(types.Uniform))
		one := changeType(constant(uniform(types.Int32), 1), once)
		op.symbol, y = "*", operation(spmdcfg.OpFDiv, once, one, changeType(y, once))
		return c.apply(op, t, x, y)
	}
	z := node(typed.Operation, result, changeType(x, t), changeType(y, t))
	z.Op, z.Swapped = pick(elem, o.signed, o.unsigned, o.float), o.swapped
	switch {
	case c.inLibrary:
	case spmdcfg.OpAdd <= z.Op && z.Op <= spmdcfg.OpMul && !elem.IsUnsigned() && elem.IR().Bits() >= 32 && !c.cfg.WrapSignedInt:
		z.Flags = spmdcfg.NoWrap
	case spmdcfg.OpFAdd <= z.Op && z.Op <= spmdcfg.OpFMul && !c.cfg.NoFMA:
		z.Flags = spmdcfg.Contract
	}
	return folded(z)
}

// multipliesInstead reports whether fast maths turns x op y, of type t, into a product with the
// reciprocal of y. That pays if the reciprocal is a constant, or serves the whole gang.
func (c *checker) multipliesInstead(op operatorAt, t *types.Type, x, y *typed.Expr) bool {
	kind := t.Component().Kind
	return c.cfg.FastMath && !c.inLibrary && op.symbol == "/" && (kind == types.Float || kind == types.Double) &&
		!y.Type.IsVarying() && x.Kind != typed.Const && (t.IsVarying() || y.Kind == typed.Const)
}

func (c *checker) checkRightOperand(o binaryOperator, t *types.Type, y *typed.Expr) {
	switch n := integerValue(y); {
	case n == 0 && (o.signed == spmdcfg.OpSDiv || o.signed == spmdcfg.OpSRem):
		c.warnf(y, "division by zero is undefined")
	case o.isShift() && (n < 0 || n >= int64(t.IR().Bits())):
		c.warnf(y, "shifting '%s' by %d gives an unspecified value", t.BaseName(), n)
	}
}

// commonType is the type to which two operands convert, or nil if there is none.
func commonType(x, y *typed.Expr) *types.Type {
	a, b, rate := x.Type.Unqualified(), y.Type.Unqualified(), jointRate(x, y)
	switch {
	case types.SameShape(a, b) || a.Kind == types.Pointer && isNull(y):
		return a.WithRate(rate)
	case b.Kind == types.Pointer && isNull(x):
		return b.WithRate(rate)
	case a.Kind == types.Pointer && b.Kind == types.Pointer:
		if b.Elem.Kind == types.Void {
			a, b = b, a
		}
		if a.Elem.Kind != types.Void && !types.Similar(a.Elem, b.Elem) {
			return nil
		}
		return types.PointerTo(a.Elem.WithConst(a.Elem.Const || b.Elem.Const), rate)
	case !a.Component().IsArithmetic() || !b.Component().IsArithmetic():
		return nil
	case a.Kind == types.Vector && b.Kind == types.Vector && a.Len != b.Len:
		return nil
	}
	elem := promote(a.Component(), b.Component()).WithRate(rate)
	if b.Kind == types.Vector {
		return b.WithComponent(elem)
	}
	return a.WithComponent(elem)
}

// promote gives the more general of two arithmetic types. An enum yields to any number.
func promote(a, b *types.Type) *types.Type {
	if a.Kind < b.Kind {
		a, b = b, a
	}
	switch {
	case a.Kind != types.Enum || a.Enum == b.Enum:
		return a
	case b.Kind == types.Enum || b.Kind == types.Bool:
		return uniform(types.Uint32)
	}
	return b
}

func (c *checker) pointerArithmetic(op operatorAt, x, y *typed.Expr) *typed.Expr {
	switch {
	case op.symbol == "+" && y.Type.IsArithmetic():
		return c.step(op, x, c.subscript(y))
	case op.symbol == "+" && x.Type.IsArithmetic():
		return let(c.subscript(x), false, func(count *typed.Expr) *typed.Expr { return c.step(op, y, count) })
	case op.symbol == "-" && y.Type.IsArithmetic():
		count := c.subscript(y)
		return c.step(op, x, operation(spmdcfg.OpSub, count.Type, zero(count.Type), count))
	case op.symbol == "-" && x.Type.Kind == y.Type.Kind && types.Similar(x.Type.Elem, y.Type.Elem):
		if !c.hasStride(op, x.Type) {
			return invalid()
		}
		return node(typed.Distance, types.Basic(types.Int64, jointRate(x, y)), x, y)
	}
	c.mismatch(op, x, y)
	return invalid()
}

// logical checks && and ||. On short vectors they evaluate both sides.
func (c *checker) logical(op operatorAt, x, y *typed.Expr) *typed.Expr {
	if x.Type.Kind == types.Vector || y.Type.Kind == types.Vector {
		t := commonType(x, y)
		if t == nil {
			c.mismatch(op, x, y)
			return invalid()
		}
		return c.apply(operatorAt{op.Range, op.symbol[:1]}, t.WithComponent(types.Basic(types.Bool, t.Rate)), x, y)
	}
	x, y = c.condition(x), c.condition(y)
	t := types.Basic(types.Bool, jointRate(x, y))
	if op.symbol == "&&" {
		return choose(x, changeType(y, t), constant(t, 0))
	}
	return choose(x, constant(t, 1), changeType(y, t))
}

// choose is cond ? a : b, for operands of one type.
func choose(cond, a, b *typed.Expr) *typed.Expr {
	if cond.Kind != typed.Const || anyInvalid(a, b) {
		return node(typed.Cond, a.Type, cond, a, b)
	}
	if cond.Int == 0 {
		return asValue(b)
	}
	return asValue(a)
}

func (c *checker) conditional(e *syntax.CondExpr) *typed.Expr {
	cond := c.value(e.Cond)
	if cond.Type.Kind != types.Vector {
		cond = c.condition(cond)
	}
	a, b := c.value(e.Then), c.value(e.Else)
	if anyInvalid(cond, a, b) {
		return invalid()
	}
	t := commonType(a, b)
	if t == nil {
		c.errorf(e, "the two results of '?:', '%s' and '%s', have no type in common", describe(a), describe(b))
		return invalid()
	}
	t = t.WithRate(jointRate(cond, a, b))
	if cond.Type.Kind == types.Vector {
		if !t.Component().IsArithmetic() || t.Kind == types.Vector && t.Len != cond.Type.Len {
			return c.fail(e, "a condition of type '%s' cannot choose between values of type '%s'", describe(cond), t)
		}
		t = cond.Type.WithComponent(t.Component())
		cond = changeType(cond, t.WithComponent(types.Basic(types.Bool, cond.Type.Rate)))
		return operation(spmdcfg.OpSelect, t, cond, changeType(a, t), changeType(b, t))
	}
	return choose(cond, changeType(a, t), changeType(b, t))
}

func (c *checker) unary(e *syntax.UnaryExpr) *typed.Expr {
	switch e.Op {
	case "&":
		return c.address(e)
	case "*":
		return c.indirect(e, c.value(e.X))
	case "++", "--":
		return c.increment(e, e.Op, c.expr(e.X), false)
	}
	op, x := operator(e.Op, e.Pos), c.expr(e.X)
	if x.Type.Kind == types.Struct && (e.Op != "+" || c.hasOperator(op, x)) {
		return c.overloadedOperator(op, x)
	}
	x = c.read(x)
	t := boolAsInt(x.Type.Unqualified())
	switch elem := t.Component(); {
	case x.IsInvalid():
		return x
	case e.Op == "!" && elem.IsScalar():
		t = t.WithComponent(types.Basic(types.Bool, t.Rate))
		return operation(spmdcfg.OpXor, t, changeType(x, t), changeType(boolConstant(true), t))
	case e.Op == "~" && elem.IsInteger():
		return operation(spmdcfg.OpXor, t, changeType(x, t), changeType(constant(elem, -1), t))
	case e.Op == "-" && elem.IsFloat():
		return operation(spmdcfg.OpFNeg, t, x)
	case e.Op == "-" && elem.IsInteger():
		return operation(spmdcfg.OpSub, t, zero(t), changeType(x, t))
	case e.Op == "+" && t.Kind != types.Void:
		return asValue(changeType(x, t))
	}
	c.mismatch(op, x)
	return invalid()
}
