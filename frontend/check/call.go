package check

import (
	"fmt"
	"slices"
	"strings"

	"spmdc/frontend/syntax"
	"spmdc/frontend/typed"
	"spmdc/frontend/types"
)

// call checks a call. launched says that it follows the word launch.
func (c *checker) call(e *syntax.CallExpr, launched bool) *typed.Expr {
	if x := c.builtinCall(e); x != nil {
		return x
	}
	callee, list := c.callee(e.Fun), e.Args
	if callee.IsInvalid() {
		// Strings belong to the mistake, as in a call of printf.
		list = slices.DeleteFunc(slices.Clone(list), func(arg syntax.Expr) bool {
			_, isString := arg.(*syntax.StringLit)
			return isString
		})
	}
	args := c.arguments(list)
	if callee.IsInvalid() || anyInvalid(args...) {
		return invalid()
	}
	if callee.Kind == typed.Overloaded {
		return c.callOverloaded(e.Fun, callee.Aux.(*overloadedName), args, launched)
	}
	switch callee = c.read(callee); {
	case callee.IsInvalid():
		return callee
	case !callee.Type.PointsTo(types.Function):
		return c.fail(e.Fun, "cannot call '%s', which is not a function", describe(callee))
	}
	sig := callee.Type.Elem.Sig
	switch result := sig.Result; {
	case len(args) != len(sig.Params):
		return c.fail(e.Fun, "this function takes %s, not %d", plural(len(sig.Params), "argument"), len(args))
	case callee.Type.IsVarying() && launched:
		return c.fail(e.Fun, "cannot launch through a varying function pointer")
	case callee.Type.IsVarying() && result.Rate == types.Uniform:
		c.explainVarying(c.errorf(e, "a call through a varying function pointer cannot return '%s', which is uniform", result), callee)
		return invalid()
	}
	return c.callThrough(e.Fun, callee, "the function", args, nil, launched)
}

// callee checks what is called. A variable that cannot be called does not hide functions of its name.
func (c *checker) callee(fun syntax.Expr) *typed.Expr {
	if name, ok := fun.(*syntax.Ident); ok {
		e := c.findValue(name.Name)
		if e != nil && e.variable != nil && !e.variable.Type.Referent().PointsTo(types.Function) && c.findFunctions(name.Name) != nil {
			return c.functionName(name, nil)
		}
	}
	return c.expr(fun)
}

func (c *checker) arguments(list []syntax.Expr) []*typed.Expr {
	args := make([]*typed.Expr, len(list))
	for i, e := range list {
		args[i] = c.expr(e)
	}
	return args
}

func (c *checker) callOverloaded(at syntax.Node, n *overloadedName, args []*typed.Expr, launched bool) *typed.Expr {
	f := c.resolve(at, n, args)
	if f == nil {
		return invalid()
	}
	return c.callThrough(at, c.functionAddress(f, at.Span()), "'"+f.Name+"'", args, f.defaults[len(args):], launched)
}

// callThrough converts the arguments of a call, which are as many as it needs, and makes it.
func (c *checker) callThrough(at syntax.Node, pointer *typed.Expr, name string, args, defaults []*typed.Expr, launched bool) *typed.Expr {
	sig := pointer.Type.Elem.Sig
	switch {
	case sig.Task && !launched:
		return c.fail(at, "%s is a task; start it with launch", name)
	case launched && !sig.Task:
		return c.fail(at, "cannot launch %s, which is not declared as a task", name)
	case sig.Result.Kind != types.Void && !c.requireSize(at, sig.Result, "the result of a call"):
		return invalid()
	}
	operands := append(make([]*typed.Expr, 0, 1+len(sig.Params)), pointer)
	for i, x := range args {
		t := sig.Params[i].Type
		var why purpose
		if c.conversionCost(x, t) == impossible {
			why = usedAs(fmt.Sprintf("argument %d of %s", i+1, name))
		}
		operands = append(operands, c.convert(x, t, why))
	}
	return throughReference(node(typed.Call, sig.Result, append(operands, defaults...)...))
}

// builtinCall checks a call of something that only the compiler can provide, and otherwise gives nil.
func (c *checker) builtinCall(e *syntax.CallExpr) *typed.Expr {
	switch fun := e.Fun.(type) {
	case *syntax.TemplateExpr:
		if fun.Name.Name == "__ir" && c.inLibrary {
			return c.primitive(e, fun)
		}
	case *syntax.Ident:
		if strings.HasPrefix(fun.Name, "@") {
			return c.intrinsicCall(e, fun)
		}
		if arity := builtinArity[fun.Name]; arity != 0 && c.findValue(fun.Name) == nil && c.findFunctions(fun.Name) == nil {
			if len(e.Args) != arity {
				return c.fail(fun, "'%s' takes %s, not %d", fun.Name, plural(arity, "argument"), len(e.Args))
			}
			return c.builtin(fun.Name, e.Args[0])
		}
	}
	return nil
}
