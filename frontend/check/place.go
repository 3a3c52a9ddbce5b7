package check

import (
	"strings"

	"spmdc/frontend/syntax"
	"spmdc/frontend/typed"
	"spmdc/frontend/types"
)

// asPlace makes x a place with memory of type stored.
func asPlace(x *typed.Expr, stored *types.Type, scattered bool) *typed.Expr {
	if x.IsInvalid() || stored.IsInvalid() {
		return invalid()
	}
	x.Type, x.Stored, x.Scattered = stored, stored, scattered
	switch {
	case scattered:
		x.Type = stored.WithRate(types.Varying)
	case stored.Rate.IsSOA():
		x.Type = stored.WithRate(types.Uniform)
	}
	return x
}

// deref is the place that a pointer or reference leads to.
func deref(pointer *typed.Expr) *typed.Expr {
	if pointer.IsInvalid() {
		return pointer
	}
	return asPlace(node(typed.Deref, pointer.Type, pointer), pointer.Type.Elem, pointer.Type.IsVarying() || pointer.Scattered)
}

// throughReference follows x if it is a reference.
func throughReference(x *typed.Expr) *typed.Expr {
	if x.Type.Kind == types.Reference {
		return deref(x)
	}
	return x
}

// inMemory gives x a place if it has none.
func inMemory(x *typed.Expr) *typed.Expr {
	if x.IsPlace() {
		return x
	}
	return temporary(x)
}

func temporary(x *typed.Expr) *typed.Expr {
	return asPlace(node(typed.Temporary, x.Type, x), x.Type.Unqualified(), false)
}

// part makes a Member or Element of a place.
func part(kind typed.Kind, stored *types.Type, args ...*typed.Expr) *typed.Expr {
	whole := args[0]
	scattered := whole.Scattered || kind == typed.Element && args[1].Type.IsVarying()
	x := asPlace(node(kind, whole.Type, args...), stored, scattered)
	x.InSOA = whole.InSOA || kind == typed.Member && whole.Stored.Rate.IsSOA()
	return x
}

// addressOf is a pointer to a place, typed as a pointer to target.
func addressOf(x *typed.Expr, target *types.Type) *typed.Expr {
	rate := types.Uniform
	if x.Scattered {
		rate = types.Varying
	}
	return node(typed.Address, types.PointerTo(target, rate), x)
}

func (c *checker) decay(array *typed.Expr) *typed.Expr {
	if array.InSOA {
		return c.fail(array, "an array inside soa data can only be indexed, because its elements are not next to each other")
	}
	array = inMemory(array)
	return addressOf(array, array.Stored.Elem)
}

// address checks &x.
func (c *checker) address(e *syntax.UnaryExpr) *typed.Expr {
	c.operandOfAddress = syntax.Unparen(e.X)
	x := c.expr(e.X)
	switch {
	case x.IsInvalid() || x.Kind == typed.Overloaded:
		return x
	case !x.IsPlace() && (x.Kind == typed.Variable || isGangConstant(e.X)):
		x = temporary(x)
		return addressOf(x, x.Stored.WithConst(true))
	case !x.IsPlace() || isTemporary(x):
		return c.fail(e, "cannot take the address of a value that is not in a variable")
	case x.InSOA && x.Stored.IsScalar():
		return addressOf(x, x.Stored.WithRate(types.Uniform))
	case x.InSOA && x.Stored.Kind != types.Struct:
		return c.decay(x)
	}
	return addressOf(x, x.Stored)
}

// isGangConstant reports whether e names programIndex or programCount.
func isGangConstant(e syntax.Expr) bool {
	name, ok := syntax.Unparen(e).(*syntax.Ident)
	return ok && (name.Name == "programIndex" || name.Name == "programCount")
}

// isTemporary reports whether a place is all or part of a Temporary.
func isTemporary(x *typed.Expr) bool {
	for x.Kind == typed.Member || x.Kind == typed.Element {
		x = x.Args[0]
	}
	return x.Kind == typed.Temporary
}

// indirect checks that the pointer x can be followed, and follows it.
func (c *checker) indirect(at syntax.Node, x *typed.Expr) *typed.Expr {
	switch {
	case x.IsInvalid() || x.Type.PointsTo(types.Function):
		return x
	case x.Type.Kind != types.Pointer:
		return c.fail(at, "cannot dereference '%s', which is not a pointer", x.Type)
	case x.Type.PointsTo(types.Void):
		return c.fail(at, "cannot dereference '%s'; cast it to the type of its target first", x.Type)
	}
	return deref(x)
}

func (c *checker) index(e *syntax.IndexExpr) *typed.Expr {
	x, i := c.expr(e.X), c.subscript(c.value(e.Index))
	if anyInvalid(x, i) {
		return invalid()
	}
	if x.Type.IsSequence() {
		x = inMemory(x)
		if elem := x.Stored.Elem; x.InSOA || !elem.Rate.IsSOA() || elem.Kind == types.Array {
			if n := x.Type.Len; i.Kind == typed.Const && n > 0 && (i.Int < 0 || i.Int >= n) && !c.addressed(e) {
				c.warnf(e.Index, "the index %d is outside '%s'", i.Int, x.Stored)
			}
			return part(typed.Element, elem, x, i)
		}
	}
	if x = c.read(x); !x.IsInvalid() && x.Type.Kind != types.Pointer {
		return c.fail(e.X, "cannot index '%s', which is not an array, a pointer or a short vector", x.Type)
	}
	return deref(c.step(e, x, i))
}

// addressed reports whether e is the operand of &, where an index may be one past the end.
func (c *checker) addressed(e syntax.Expr) bool { return c.operandOfAddress == e }

// subscript converts an index to the narrower of int and int64 that holds it.
func (c *checker) subscript(i *typed.Expr) *typed.Expr {
	kind := types.Int32
	switch {
	case i.IsInvalid():
		return i
	case !i.Type.IsArithmetic():
		return c.fail(i, "an index must be an integer, not '%s'", i.Type)
	case i.Type.Kind == types.Uint32 || i.Type.IR().Bits() == 64:
		kind = types.Int64
	}
	return changeKind(i, types.Basic(kind, i.Type.Rate))
}

// step moves a pointer by a count that subscript has given.
func (c *checker) step(at syntax.Node, pointer, count *typed.Expr) *typed.Expr {
	if anyInvalid(pointer, count) || !c.hasStride(at, pointer.Type) {
		return invalid()
	}
	return node(typed.Step, pointer.Type.WithRate(jointRate(pointer, count)), pointer, count)
}

func (c *checker) hasStride(at syntax.Node, pointer *types.Type) bool {
	if !pointer.Elem.IsComplete() {
		c.errorf(at, "cannot do arithmetic on a pointer to '%s'%s", pointer.Elem, whyIncomplete(pointer.Elem))
	}
	return pointer.Elem.IsComplete()
}

// jointRate is varying if any of xs is.
func jointRate(xs ...*typed.Expr) types.Rate {
	for _, x := range xs {
		if x.Type.IsVarying() {
			return types.Varying
		}
	}
	return types.Uniform
}

func (c *checker) member(e *syntax.MemberExpr) *typed.Expr {
	x := c.expr(e.X)
	if e.Arrow {
		if x = c.read(x); !x.IsInvalid() && x.Type.Kind != types.Pointer {
			return c.fail(e, "'->' needs a pointer, and this is '%s'; use '.'", x.Type)
		}
		x = c.indirect(e.X, x)
	}
	switch t := x.Type; {
	case x.IsInvalid():
		return x
	case t.Kind == types.Vector:
		return c.swizzle(inMemory(x), e.Name)
	case !e.Arrow && (t.PointsTo(types.Struct) || t.PointsTo(types.Vector)):
		return c.fail(e, "'%s' is a pointer; use '->' to reach '%s'", t, e.Name.Name)
	case t.Kind != types.Struct:
		return c.fail(e.Name, "'%s' has no members", t)
	case !t.IsComplete():
		return c.fail(e.Name, "cannot reach a member of '%s'%s", t.BaseName(), whyIncomplete(t))
	}
	record := x.Type.Record
	i, ok := record.Find(e.Name.Name)
	if !ok {
		c.suggest(c.errorf(e.Name, "'%s' has no member '%s'", x.Type.BaseName(), e.Name.Name), e.Name.Name, func() (names []string) {
			for _, f := range record.Fields {
				names = append(names, f.Name)
			}
			return names
		})
		return invalid()
	}
	x = inMemory(x)
	field := part(typed.Member, x.Stored.Member(i), x)
	field.Int = int64(i)
	return throughReference(field)
}

// swizzle checks v.x, which is a place, and v.zyx, which is not.
func (c *checker) swizzle(v *typed.Expr, name *syntax.Ident) *typed.Expr {
	var picks []int64
	for _, letter := range name.Name {
		i := int64(max(strings.IndexRune("xyzw", letter), strings.IndexRune("rgba", letter), strings.IndexRune("uv", letter)))
		if i < 0 || i >= v.Type.Len {
			return c.fail(name, "'%s' has no element '%c'", v.Type.BaseName(), letter)
		}
		picks = append(picks, i)
	}
	element := func(v *typed.Expr, i int64) *typed.Expr {
		return part(typed.Element, v.Stored.Elem, v, constant(uniform(types.Int32), i))
	}
	if len(picks) == 1 {
		return element(v, picks[0])
	}
	return let(v, true, func(v *typed.Expr) *typed.Expr {
		elements := make([]*typed.Expr, len(picks))
		for k, i := range picks {
			elements[k] = element(v, i)
		}
		return node(typed.List, types.VectorOf(v.Type.Elem, int64(len(picks))), elements...)
	})
}
