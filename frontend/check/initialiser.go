package check

import (
	"spmdc/frontend/syntax"
	"spmdc/frontend/typed"
	"spmdc/frontend/types"
)

// sizeFromInitialiser gives an array the sizes that it lacks from the shape of its initialiser.
func sizeFromInitialiser(t *types.Type, init syntax.Expr) *types.Type {
	list, ok := init.(*syntax.InitList)
	if !ok || t.Kind != types.Array || t.IsComplete() || len(list.Elems) == 0 {
		return t
	}
	elem := sizeFromInitialiser(t.Elem, list.Elems[0])
	if t.Len != 0 {
		return types.ArrayOf(elem, t.Len)
	}
	return types.ArrayOf(elem, int64(len(list.Elems)))
}

// initialiser checks an expression, or a list in braces, as a value of type t.
func (c *checker) initialiser(init syntax.Expr, t *types.Type, why purpose) *typed.Expr {
	list, ok := init.(*syntax.InitList)
	if !ok {
		return c.convert(c.expr(init), t, why)
	}
	var x *typed.Expr
	switch t = t.Spread(); {
	case t.IsInvalid():
		return invalid()
	case t.IsAggregate():
		x = c.aggregateList(list, t, why)
	case len(list.Elems) == 0 && t.Kind != types.Reference:
		x = constant(t, 0)
	case len(list.Elems) == 1:
		return c.initialiser(list.Elems[0], t, why)
	case t.IsVarying():
		x = c.laneList(list, t, why)
	default:
		return c.fail(list, "'%s' takes one value, not a list of %d", t, len(list.Elems))
	}
	x.Range = list.Range
	return x
}

func (c *checker) aggregateList(list *syntax.InitList, t *types.Type, why purpose) *typed.Expr {
	if n := t.NumMembers(); len(list.Elems) > n {
		return c.fail(list.Elems[n], "too many values: '%s' takes %d, and the list has %d", t, n, len(list.Elems))
	}
	members := make([]*typed.Expr, len(list.Elems))
	for i, elem := range list.Elems {
		members[i] = c.memberInitialiser(elem, t.Member(i), len(list.Elems) == 1, why)
	}
	return node(typed.List, t, members...)
}

// memberInitialiser is initialiser, except that a lone zero clears a member of any type, as in C's {0}.
func (c *checker) memberInitialiser(init syntax.Expr, t *types.Type, alone bool, why purpose) *typed.Expr {
	if number, ok := init.(*syntax.IntLit); ok && number.Value == 0 && alone && t.Kind != types.Reference {
		return zero(t.Spread())
	}
	return c.initialiser(init, t, why)
}

func (c *checker) laneList(list *syntax.InitList, t *types.Type, why purpose) *typed.Expr {
	if len(list.Elems) != c.cfg.Width {
		c.errorf(list, "a list for '%s' needs one value, or one for each of the %d lanes, not %d", t, c.cfg.Width, len(list.Elems)).
			Notef(0, "test TARGET_WIDTH to give each gang width its own list")
		return invalid()
	}
	lanes := make([]*typed.Expr, len(list.Elems))
	for i, elem := range list.Elems {
		lanes[i] = c.initialiser(elem, t.WithRate(types.Uniform), why)
	}
	return node(typed.Lanes, t, lanes...)
}

// zero is the value of type t whose bits are all clear.
func zero(t *types.Type) *typed.Expr {
	if t.IsAggregate() {
		return node(typed.List, t)
	}
	return constant(t, 0)
}
