package check

import (
	"slices"

	"spmdc/frontend/typed"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

func constant(t *types.Type, bits int64) *typed.Expr {
	if t.IsInvalid() {
		return invalid()
	}
	return &typed.Expr{Kind: typed.Const, Type: t.Unqualified(), Int: t.IR().Wrap(bits)}
}

func boolConstant(holds bool) *typed.Expr {
	if holds {
		return constant(uniform(types.Bool), 1)
	}
	return constant(uniform(types.Bool), 0)
}

// integerValue is the number that an integer constant stands for.
func integerValue(x *typed.Expr) int64 {
	if x.Type.IsUnsigned() {
		return int64(x.Type.IR().Unsigned(x.Int))
	}
	return x.Int
}

// knownValue is the Const that x holds if x names a constant, and otherwise x.
// It is invalid if the constant's initialiser was.
func knownValue(x *typed.Expr) *typed.Expr {
	if x.Kind != typed.Variable || !x.Type.Const || x.Var.Value == nil || x.Var.Value.Kind != typed.Const && !x.Var.Value.IsInvalid() {
		return x
	}
	known := retyped(x.Var.Value, x.Var.Value.Type)
	known.Range = x.Range
	return known
}

// evaluate computes an Operation on constant operands, or gives nil.
func evaluate(x *typed.Expr, operands []*typed.Expr) *typed.Expr {
	var bits [3]int64
	if len(operands) == 0 || len(operands) > len(bits) || !x.Op.Is(spmdcfg.Elementwise) || x.Op == spmdcfg.OpVary {
		return nil
	}
	for i, operand := range operands {
		if operand.Kind != typed.Const {
			return nil
		}
		bits[i] = operand.Int
	}
	if x.Swapped {
		bits[0], bits[1] = bits[1], bits[0]
	}
	result, ok := spmdcfg.Eval(x.Op, x.Type.IR(), operands[0].Type.IR(), bits[:len(operands)]...)
	if !ok {
		return nil
	}
	return constant(x.Type, result)
}

// fold gives x's value in the form of typed.Var.Value, or nil if it is not
// known at compile time.
func (c *checker) fold(x *typed.Expr) *typed.Expr {
	switch {
	case x.Kind == typed.Const:
		return x
	case x.Type.IsAggregate():
		return c.foldAggregate(x)
	case !x.Type.IsVarying():
		return c.foldLane(x, 0)
	}
	lanes := make([]*typed.Expr, c.cfg.Width)
	for i := range lanes {
		if lanes[i] = c.foldLane(x, i); lanes[i] == nil {
			return nil
		}
	}
	first := *lanes[0]
	differs := func(l *typed.Expr) bool {
		return l.Kind != first.Kind || l.Int != first.Int || l.Var != first.Var || l.Func != first.Func
	}
	if slices.ContainsFunc(lanes, differs) {
		return node(typed.Lanes, x.Type, lanes...)
	}
	first.Type = x.Type.Unqualified()
	return &first
}

func (c *checker) foldAggregate(x *typed.Expr) *typed.Expr {
	t := x.Type
	for x.Kind == typed.Convert && !x.Type.IsScalar() {
		x = x.Args[0]
	}
	if x.IsPlace() {
		// The builder lays a value out by its variable's type, so one serves at any rate.
		return c.constantAt(x)
	}
	count := t.NumMembers()
	switch x.Kind {
	case typed.List:
		count = len(x.Args)
	case typed.Splat, typed.Operation:
	default:
		return nil
	}
	operands := x.Args
	if x.Kind == typed.Operation {
		if operands = c.foldAll(operands); operands == nil {
			return nil
		}
	}
	members := make([]*typed.Expr, count)
	for i := range members {
		members[i] = memberOf(x, operands, i)
	}
	if members = c.foldAll(members); members == nil {
		return nil
	}
	return node(typed.List, t, members...)
}

// foldAll folds each of xs, and gives nil if it cannot.
func (c *checker) foldAll(xs []*typed.Expr) []*typed.Expr {
	folded := make([]*typed.Expr, len(xs))
	for i, x := range xs {
		if folded[i] = c.fold(x); folded[i] == nil {
			return nil
		}
	}
	return folded
}

// memberOf is the i'th member of a List or Splat, or of an Operation on folded short vectors.
func memberOf(x *typed.Expr, args []*typed.Expr, i int) *typed.Expr {
	switch {
	case x.Kind == typed.Splat:
		return args[0]
	case x.Kind == typed.List && i < len(args):
		return args[i]
	case x.Kind == typed.List:
		return zero(x.Type.Member(i))
	}
	part := *x
	part.Type, part.Args = x.Type.Elem, nil
	for _, arg := range args {
		part.Args = append(part.Args, memberOf(arg, arg.Args, i))
	}
	return &part
}

// constantAt gives the folded value of a place within a constant, or nil.
func (c *checker) constantAt(x *typed.Expr) *typed.Expr {
	i := x.Int
	switch x.Kind {
	case typed.Variable:
		if !x.Var.Type.Const || x.Var.Value == nil || x.Var.Value.IsInvalid() {
			return nil
		}
		return x.Var.Value
	case typed.Element:
		index := c.fold(x.Args[1])
		if index == nil || index.Kind != typed.Const {
			return nil
		}
		i = index.Int
	case typed.Member:
	default:
		return nil
	}
	whole := c.constantAt(x.Args[0])
	if whole == nil || i < 0 || i >= int64(whole.Type.NumMembers()) {
		return nil
	}
	return memberOf(whole, whole.Args, int(i))
}

// foldLane gives one lane of a scalar as a Const, FuncAddress or StaticAddress, or nil.
func (c *checker) foldLane(x *typed.Expr, lane int) *typed.Expr {
	if x.IsPlace() {
		if x = c.constantAt(x); x == nil {
			return nil
		}
	}
	switch x.Kind {
	case typed.Const, typed.FuncAddress, typed.StaticAddress:
		return x
	case typed.Lanes:
		return c.foldLane(x.Args[lane], 0)
	case typed.Convert:
		return retyped(c.foldLane(x.Args[0], lane), x.Type)
	case typed.Cond:
		if cond := c.foldLane(x.Args[0], lane); cond != nil && cond.Kind == typed.Const {
			return c.foldLane(x.Args[2-cond.Int], lane)
		}
	case typed.Address:
		return retyped(c.foldAddress(x.Args[0], lane), x.Type)
	case typed.Step:
		return c.foldStep(c.foldLane(x.Args[0], lane), x.Args[1], x.Type.Elem, lane)
	case typed.Operation:
		if x.Op == spmdcfg.OpLane {
			return constant(x.Type, int64(lane))
		}
		operands := make([]*typed.Expr, len(x.Args))
		for i, arg := range x.Args {
			if operands[i] = c.foldLane(arg, lane); operands[i] == nil {
				return nil
			}
		}
		return evaluate(x, operands)
	}
	return nil
}

// retyped is a copy of x, which may be nil, with another type.
func retyped(x *typed.Expr, t *types.Type) *typed.Expr {
	if x == nil {
		return nil
	}
	changed := *x
	changed.Type, changed.Literal = t.Unqualified(), false
	return &changed
}

// foldAddress gives the address of a place as a StaticAddress or a Const, or nil.
func (c *checker) foldAddress(x *typed.Expr, lane int) *typed.Expr {
	switch {
	case x.InSOA:
	case x.Kind == typed.Variable && x.Var.IsStatic():
		return &typed.Expr{Kind: typed.StaticAddress, Type: types.PointerTo(x.Stored, types.Uniform), Var: x.Var}
	case x.Kind == typed.Deref:
		return c.foldLane(x.Args[0], lane)
	case x.Kind == typed.Element:
		return c.foldStep(c.foldAddress(x.Args[0], lane), x.Args[1], x.Stored, lane)
	case x.Kind == typed.Member:
		return displaced(c.foldAddress(x.Args[0], lane), c.layout.Offset(x.Args[0].Stored, int(x.Int)))
	}
	return nil
}

func (c *checker) foldStep(base, count *typed.Expr, elem *types.Type, lane int) *typed.Expr {
	n := c.foldLane(count, lane)
	if n == nil || n.Kind != typed.Const || elem.Rate.IsSOA() && n.Int != 0 {
		return nil
	}
	return displaced(base, n.Int*c.layout.Size(elem))
}

func displaced(address *typed.Expr, bytes int64) *typed.Expr {
	if address == nil {
		return nil
	}
	moved := *address
	moved.Int += bytes
	return &moved
}
