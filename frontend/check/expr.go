package check

import (
	"math"
	"slices"
	"strings"

	"spmdc/frontend/syntax"
	"spmdc/frontend/typed"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

func invalid() *typed.Expr { return &typed.Expr{Type: invalidType()} }

func anyInvalid(xs ...*typed.Expr) bool { return slices.ContainsFunc(xs, (*typed.Expr).IsInvalid) }

// node makes an expression that stands where its first argument does. It is
// invalid if any of its arguments is.
func node(kind typed.Kind, t *types.Type, args ...*typed.Expr) *typed.Expr {
	if anyInvalid(args...) {
		return invalid()
	}
	x := &typed.Expr{Kind: kind, Type: t.Unqualified(), Args: args}
	if len(args) > 0 {
		x.Range = args[0].Range
	}
	return x
}

// operation makes an IR operation, or its result if its arguments are constants.
func operation(op spmdcfg.Op, t *types.Type, args ...*typed.Expr) *typed.Expr {
	x := node(typed.Operation, t, args...)
	x.Op = op
	return folded(x)
}

func folded(x *typed.Expr) *typed.Expr {
	if result := evaluate(x, x.Args); result != nil {
		result.Range = x.Range
		return result
	}
	return x
}

// let evaluates x once for body, which may use it many times. A place is found
// once if asPlace is set, and read once otherwise.
func let(x *typed.Expr, asPlace bool, body func(x *typed.Expr) *typed.Expr) *typed.Expr {
	if x.IsInvalid() {
		return x
	}
	if x.Kind == typed.Const || asPlace && x.Kind == typed.Variable {
		return body(x)
	}
	kind, bound := typed.LetValue, node(typed.Bound, x.Type, x)
	if asPlace {
		kind, bound.Type = typed.LetPlace, x.Type
		bound.Stored, bound.Scattered, bound.InSOA = x.Stored, x.Scattered, x.InSOA
	}
	result := body(bound)
	return node(kind, result.Type, x, result)
}

// expr checks an expression. The result may be a place, an array or an overloaded name.
func (c *checker) expr(e syntax.Expr) *typed.Expr {
	x := c.exprOfForm(e)
	x.Range = e.Span()
	return x
}

// value checks an expression whose value is wanted.
func (c *checker) value(e syntax.Expr) *typed.Expr { return c.read(c.expr(e)) }

func (c *checker) exprOfForm(e syntax.Expr) *typed.Expr {
	switch e := e.(type) {
	case *syntax.Ident:
		return c.identifier(e)
	case *syntax.IntLit:
		return literal(integerLiteral(e))
	case *syntax.FloatLit:
		return literal(floatLiteral(e))
	case *syntax.BoolLit:
		return boolConstant(e.Value)
	case *syntax.NullLit:
		return constant(types.PointerTo(voidType(), types.Uniform), 0)
	case *syntax.StringLit:
		return c.fail(e, "a string can only be the format of a print statement")
	case *syntax.ParenExpr:
		return c.expr(e.X)
	case *syntax.UnaryExpr:
		return c.unary(e)
	case *syntax.PostfixExpr:
		return c.increment(e, e.Op, c.expr(e.X), true)
	case *syntax.BinaryExpr:
		return c.binary(e)
	case *syntax.AssignExpr:
		return c.assignment(e)
	case *syntax.CondExpr:
		return c.conditional(e)
	case *syntax.CastExpr:
		return c.cast(e)
	case *syntax.SizeofExpr:
		return c.sizeof(e)
	case *syntax.IndexExpr:
		return c.index(e)
	case *syntax.MemberExpr:
		return c.member(e)
	case *syntax.CallExpr:
		return c.call(e, false)
	case *syntax.TemplateExpr:
		return c.functionName(e.Name, e)
	case *syntax.NewExpr:
		return c.allocation(e)
	}
	return c.fail(e, "expected a value, not a type")
}

func literal(x *typed.Expr) *typed.Expr {
	x.Literal = true
	return x
}

func integerLiteral(e *syntax.IntLit) *typed.Expr {
	kind := types.Int32
	if e.Bits == 64 {
		kind = types.Int64
	}
	if e.Unsigned {
		kind++
	}
	return constant(uniform(kind), int64(e.Value))
}

func floatLiteral(e *syntax.FloatLit) *typed.Expr {
	x := constant(uniform(types.Double), int64(math.Float64bits(e.Value)))
	switch e.Bits {
	case 16:
		return changeKind(x, uniform(types.Float16))
	case 32:
		return changeKind(x, uniform(types.Float))
	}
	return x
}

func (c *checker) identifier(name *syntax.Ident) *typed.Expr {
	e := c.findValue(name.Name)
	switch {
	case e == nil:
		return c.functionName(name, nil)
	case e.value != nil:
		x := *e.value
		return &x
	}
	v := e.variable
	if e.hiding != nil && e.hiding == c.declaring {
		c.warnf(name, "this is the '%s' of the same declaration, as in C; ispc takes the outer one", v.Name).
			Notef(v.Pos, "give this one another name, or a declaration of its own")
	}
	v.OutlivesBlock = v.OutlivesBlock || e.lent
	x := &typed.Expr{Range: name.Range, Kind: typed.Variable, Type: v.Type, Var: v}
	if v.Storage != typed.Index {
		x = asPlace(x, v.Type, false)
	}
	return throughReference(x)
}

// undeclared reports a name that means nothing here, once in each function.
func (c *checker) undeclared(name *syntax.Ident) *typed.Expr {
	switch {
	case strings.HasPrefix(name.Name, "@"):
		return c.fail(name, "an LLVM intrinsic can only be called")
	case slices.Contains(typed.TaskVariables(), name.Name):
		c.errorf(name, "'%s' exists only in a task function", name.Name)
	default:
		d := c.errorf(name, "'%s' is not declared", name.Name)
		c.suggest(d, name.Name, c.valueNames)
		put(&c.missing, name.Name, append(c.missing[name.Name], d))
	}
	if c.body != nil && c.trial == nil {
		put(&c.body.scope.values, name.Name, &entity{pos: name.Pos, value: invalid()})
	}
	return invalid()
}

// read prepares x for use as a value: an array becomes a pointer to its first
// element, a function's name its address and a constant its value.
func (c *checker) read(x *typed.Expr) *typed.Expr {
	switch {
	case x.Kind == typed.Overloaded:
		return c.onlyFunction(x)
	case x.Type.Kind == types.Array:
		return c.decay(x)
	case x.Type.Kind != types.Struct:
		return knownValue(x)
	case !x.Type.IsComplete():
		return c.fail(x, "cannot use a value of type '%s'%s", x.Type, whyIncomplete(x.Type))
	case !x.Scattered || !c.layout.HoldsUniform(x.Type):
	case x.Kind == typed.Deref && x.Args[0].Kind != typed.Step:
		c.warnf(x, "the uniform members of '%s' are read through the pointer of the first active lane only", x.Type.BaseName())
	default:
		d := c.errorf(x, "cannot read a whole '%s' from a different address in each lane, because it has a uniform member",
			x.Type.BaseName())
		c.explainVarying(d, x).Notef(x.Type.Record.Pos, "read the members one by one, or leave 'uniform' off them here")
		return invalid()
	}
	return x
}

func (c *checker) sizeof(e *syntax.SizeofExpr) *typed.Expr {
	t := c.typeOf(e.X).Referent()
	if t.Rate == types.Deduced {
		return standIn(uniform(types.Uint32), unknownLength)
	}
	if !c.requireSize(e.X, t, "the operand of sizeof") {
		return invalid()
	}
	size := c.layout.Size(t)
	if size > math.MaxUint32 {
		return constant(uniform(types.Uint64), size)
	}
	return constant(uniform(types.Uint32), size)
}

// typeOf gives a type that is written out, or the type of an expression.
func (c *checker) typeOf(e syntax.Expr) *types.Type {
	if name, ok := e.(*syntax.TypeName); ok {
		return c.typeName(name).Bind(types.Varying)
	}
	x := c.expr(e)
	if x.Type.Kind == types.Array && x.IsPlace() {
		return x.Stored
	}
	return x.Type
}

// allocation checks a new expression.
func (c *checker) allocation(e *syntax.NewExpr) *typed.Expr {
	t, rate := c.typeName(e.Type).Bind(types.Uniform), types.Varying
	if e.Qualifiers.Has(syntax.Uniform) {
		rate = types.Uniform
	}
	if !c.requireSize(e.Type, t, "what new allocates") {
		return invalid()
	}
	if t.Kind == types.Reference {
		return c.fail(e.Type, "new cannot allocate a reference")
	}
	c.needC(e, "new")
	sizeType := types.Basic(types.Uint64, rate)
	size := constant(sizeType, c.layout.Size(t))
	if e.Count != nil {
		count := c.convert(c.expr(e.Count), sizeType, usedAs("the count of a "+rate.String()+" new"))
		size = operation(spmdcfg.OpMul, sizeType, count, size)
	}
	pointer := node(typed.New, types.PointerTo(t, rate), size)
	pointer.Range, pointer.Int = e.Range, max(c.layout.Align(t), c.cfg.NewAlignment)
	if e.Init == nil {
		return pointer
	}
	return let(pointer, false, func(p *typed.Expr) *typed.Expr {
		object := deref(p)
		store := node(typed.Assign, object.Type, object, c.initialiser(e.Init, object.Type, usedAs("the initial value of new")))
		return node(typed.Comma, p.Type, store, p)
	})
}
