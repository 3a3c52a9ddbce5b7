package check

import (
	"slices"
	"strconv"
	"strings"

	"spmdc/frontend/syntax"
	"spmdc/frontend/typed"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

var builtinArity = map[string]int{
	"alloca": 1, "assume": 1, "__builtin_expect": 2,
	"__is_signed": 1, "__is_float": 1, "__is_uniform": 1, "__is_constant": 1,
}

// builtin checks a call of one of builtinArity's functions, given its first argument.
func (c *checker) builtin(name string, arg syntax.Expr) *typed.Expr {
	switch name {
	case "alloca":
		size := c.convert(c.expr(arg), uniform(types.Uint64), usedAs("the size for alloca"))
		return operation(spmdcfg.OpAlloca, types.PointerTo(voidType(), types.Uniform), size)
	case "assume":
		cond := c.condition(c.expr(arg))
		if cond.Type.IsVarying() {
			cond = operation(spmdcfg.OpAll, uniform(types.Bool), cond)
		}
		return operation(spmdcfg.OpAssume, voidType(), cond)
	case "__builtin_expect":
		return asValue(c.value(arg))
	case "__is_constant":
		return boolConstant(c.value(arg).Kind == typed.Const)
	}
	t := c.typeOf(arg).Component()
	switch {
	case t.IsInvalid():
		return invalid()
	case name == "__is_signed":
		return boolConstant(t.IsInteger() && !t.IsUnsigned())
	case name == "__is_float":
		return boolConstant(t.IsFloat())
	}
	return boolConstant(t.Rate == types.Uniform)
}

// isUnlikely reports whether cond is __builtin_expect(x, 0).
func isUnlikely(cond syntax.Expr) bool {
	call, ok := syntax.Unparen(cond).(*syntax.CallExpr)
	if !ok || len(call.Args) != 2 {
		return false
	}
	name, named := call.Fun.(*syntax.Ident)
	expected, literal := call.Args[1].(*syntax.IntLit)
	return named && literal && name.Name == "__builtin_expect" && expected.Value == 0
}

// primitive checks __ir<R>("operation words...", operands...), by which the library reaches the IR.
func (c *checker) primitive(e *syntax.CallExpr, fun *syntax.TemplateExpr) *typed.Expr {
	var words []string
	if len(e.Args) > 0 {
		if text, ok := e.Args[0].(*syntax.StringLit); ok {
			words = strings.Fields(text.Value)
		}
	}
	if len(fun.Args) != 1 || len(words) == 0 || spmdcfg.OpNamed(words[0]) == spmdcfg.OpInvalid {
		return c.fail(e, "__ir needs a result type and the name of an operation")
	}
	result, operands := c.typeOf(fun.Args[0]), c.values(e.Args[1:])
	x := node(typed.Operation, result, operands...)
	if x.IsInvalid() {
		return x
	}
	x.Op = spmdcfg.OpNamed(words[0])
	for _, word := range words[1:] {
		if flag := slices.Index(spmdcfg.FlagNames[:], word); flag >= 0 {
			x.Flags |= 1 << flag
		} else if n, err := strconv.ParseInt(word, 10, 64); err == nil {
			x.Int = n
		} else {
			x.Aux = word
		}
	}
	word, _ := x.Aux.(string)
	switch x.Op {
	case spmdcfg.OpCall:
		return c.intrinsic(e, word, result, operands)
	case spmdcfg.OpReduce:
		x.Aux = spmdcfg.OpNamed(word)
	}
	return folded(x)
}

func (c *checker) values(list []syntax.Expr) []*typed.Expr {
	values := make([]*typed.Expr, len(list))
	for i, e := range list {
		values[i] = c.value(e)
	}
	return values
}
