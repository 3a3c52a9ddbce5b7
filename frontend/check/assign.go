package check

import (
	"strings"

	"spmdc/frontend/syntax"
	"spmdc/frontend/typed"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

func (c *checker) assignment(e *syntax.AssignExpr) *typed.Expr {
	op, target := operator(e.Op, e.OpPos), c.expr(e.X)
	x := c.expr(e.Y)
	if anyInvalid(target, x) {
		return invalid()
	}
	if target.Type.Kind == types.Struct || x.Type.Kind == types.Struct {
		if e.Op != "=" || c.hasOperator(op, target, x) {
			return c.overloadedOperator(op, target, x)
		}
	}
	if !c.assignable(target) || !c.keepsRate(e, target, x) {
		return invalid()
	}
	if e.Op == "=" {
		return node(typed.Assign, target.Type, target, c.convert(x, target.Type, assigning))
	}
	op.symbol = strings.TrimSuffix(e.Op, "=")
	return let(target, true, func(target *typed.Expr) *typed.Expr {
		return let(c.read(x), false, func(x *typed.Expr) *typed.Expr { return c.update(op, target, x) })
	})
}

var assigning = purpose{"cannot assign '%s' to '%s'%s", ""}

// keepsRate reports the assignment of a varying number to a uniform one, the
// commonest mistake in the language.
func (c *checker) keepsRate(e *syntax.AssignExpr, target, x *typed.Expr) bool {
	if target.Type.IsVarying() || !x.Type.IsVarying() || !x.Type.IsArithmetic() || !target.Type.IsArithmetic() {
		return true
	}
	name := c.diags.Set.Text(target.Range)
	if target.Kind == typed.Variable {
		name = target.Var.Name
	}
	if name == "" || len(name) > 40 || strings.Contains(name, "\n") {
		name = target.Type.BaseName()
	}
	d := c.explainVarying(c.errorf(target, "cannot assign a varying %s to uniform '%s'", x.Type.BaseName(), name), x)
	if e.Op == "+=" || e.Op == "-=" {
		d.Notef(0, "accumulate in a varying %s and call reduce_add() after the loop", target.Type.BaseName())
	} else {
		d.Notef(0, "make the target varying, or pick one value with extract() or a reduction such as reduce_max()")
	}
	return false
}

// update is target = target op x.
func (c *checker) update(op operatorAt, target, x *typed.Expr) *typed.Expr {
	t, o := target.Type.Unqualified(), binaryOperators[op.symbol]
	elem, operand := t.Component(), x.Type.Component()
	fits := c.conversionCost(x, t) != impossible
	var result *typed.Expr
	switch modular := o.takesBool() || o.signed <= spmdcfg.OpMul; {
	case fits && elem.IsFloat() && operand.IsInteger() && o.float != spmdcfg.OpInvalid:
		// An int64 outranks a float, but must not truncate the one that it is added to.
		result = c.apply(op, t, target, x)
	case fits && elem.IsInteger() && operand.IsInteger() && modular && elem.Kind < operand.Kind:
		// The low bits of the result follow from the low bits of the operands.
		result = c.apply(op, t, target, x)
		result.Flags = 0
	default:
		result = c.arithmetic(op, target, x)
	}
	if t.Kind == types.Enum && result.Type.IsInteger() && result.Type.Rate == t.Rate {
		result = changeKind(result, t)
	}
	result.Range = x.Range
	return node(typed.Assign, t, target, c.convert(result, t, assigning))
}

// assignable reports whether x is a place that may be changed, and if not, why.
func (c *checker) assignable(x *typed.Expr) bool {
	switch {
	case x.Kind == typed.Variable && c.origins[x.Var] != "":
		c.errorf(x, "cannot change '%s', which is %s", x.Var.Name, c.origins[x.Var])
	case x.Type.Kind == types.Vector && !x.IsPlace():
		c.errorf(x, "cannot assign to this short vector; a swizzle of several elements can only be read")
	case !x.IsPlace() || isTemporary(x):
		c.errorf(x, "cannot assign to a value that is not in a variable")
	case x.Type.Kind == types.Array:
		c.errorf(x, "cannot assign to an array; copy its elements")
	case x.Type.Const && x.Kind == typed.Variable:
		c.errorf(x, "cannot change '%s', which is const", x.Var.Name).Notef(x.Var.Pos, "it is declared here")
	case x.Type.Const:
		c.errorf(x, "cannot change a '%s'", x.Stored)
	case !x.Type.IsComplete():
		c.errorf(x, "cannot assign to '%s'%s", x.Type, whyIncomplete(x.Type))
	case x.Type.Kind == types.Struct && x.Type.Record.HasConst:
		c.errorf(x, "cannot assign to a whole '%s', because it has a const member", x.Type.BaseName())
	default:
		return true
	}
	return false
}

// increment checks ++ and --, before or after their operand.
func (c *checker) increment(e syntax.Expr, symbol string, target *typed.Expr, postfix bool) *typed.Expr {
	op, one := operatorAt{e.Span(), symbol}, constant(uniform(types.Int32), 1)
	t := target.Type.Unqualified()
	switch {
	case target.IsInvalid():
		return target
	case t.Kind == types.Struct && postfix:
		return c.overloadedOperator(op, target, one)
	case t.Kind == types.Struct:
		return c.overloadedOperator(op, target)
	case !c.assignable(target):
		return invalid()
	case t.Component().Kind == types.Bool:
		c.mismatch(op, target)
		return invalid()
	}
	op.symbol = symbol[:1]
	stepped := func(old *typed.Expr) *typed.Expr {
		if t.Kind == types.Pointer {
			return c.pointerArithmetic(op, old, one)
		}
		return c.apply(op, t, old, one)
	}
	return let(target, true, func(target *typed.Expr) *typed.Expr {
		if !postfix {
			return node(typed.Assign, t, target, stepped(target))
		}
		return let(asValue(target), false, func(old *typed.Expr) *typed.Expr {
			return node(typed.Comma, t, node(typed.Assign, t, target, stepped(old)), old)
		})
	})
}
