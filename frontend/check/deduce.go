package check

import (
	"fmt"
	"slices"

	"spmdc/frontend/typed"
	"spmdc/frontend/types"
)

// In a template's pattern, a length that depends on the parameters is negative:
// parameterLength(i) if it is the i'th parameter, and otherwise unknownLength.
const unknownLength = -1

func parameterLength(i int) int64 { return -2 - int64(i) }

// standIn is the value, in a pattern, of something that depends on the template's parameters.
func standIn(t *types.Type, length int64) *typed.Expr {
	return &typed.Expr{Kind: typed.Variable, Type: t, Var: &typed.Var{Type: t}, Int: length}
}

// patternLength reports whether x holds a stand-in, and gives the length for it.
func patternLength(x *typed.Expr) (length int64, dependent bool) {
	if x.Kind == typed.Variable {
		return x.Int, x.Int < 0
	}
	return unknownLength, x.Kind != typed.Bound && slices.ContainsFunc(x.Args, func(arg *typed.Expr) bool {
		_, dependent := patternLength(arg)
		return dependent
	})
}

// deduction works out a template's arguments from a call's.
type deduction struct {
	*template
	args     []templateArg
	explicit int    // so many were written out
	settled  []bool // a type's rate comes from an argument, and is no guess
	failure  string
}

// deduce gives the instance of t that a call asks for, or says why there is none.
func (c *checker) deduce(t *template, explicit []templateArg, operands []*typed.Expr) (*function, string) {
	n := len(t.valueTypes)
	if len(explicit) > n {
		return nil, fmt.Sprintf("it takes %s, not %d", plural(n, "template argument"), len(explicit))
	}
	d := deduction{template: t, args: make([]templateArg, n), explicit: len(explicit), settled: make([]bool, n)}
	for i, arg := range explicit {
		switch valueType := t.valueTypes[i]; {
		case arg.isValue != (valueType != nil):
			return nil, fmt.Sprintf("'%s' is the wrong kind of argument for '%s'", arg, d.parameterName(i))
		case arg.isValue:
			d.args[i] = templateArg{valueType, true, changeKind(constant(uniform(types.Int64), arg.value), valueType).Int}
		default:
			d.args[i] = arg
		}
	}
	for i, x := range operands[:min(len(operands), len(t.pattern.Params))] {
		d.argument(t.pattern.Params[i].Type, x)
	}
	if i := slices.IndexFunc(d.args, func(a templateArg) bool { return a.typ == nil }); d.failure == "" && i >= 0 {
		d.failure = fmt.Sprintf("nothing tells what '%s' is", d.parameterName(i))
	}
	if d.failure != "" {
		return nil, d.failure
	}
	return c.instance(t, d.args)
}

func (d *deduction) parameterName(i int) string { return d.decl.Params[i].Name.Name }

// argument matches one parameter's pattern against the operand that is passed for it.
func (d *deduction) argument(pattern *types.Type, x *typed.Expr) {
	t := x.Type
	switch {
	case x.Kind == typed.Overloaded:
		f := x.Aux.(*overloadedName).only()
		if f == nil {
			return
		}
		t = types.PointerTo(types.FunctionOf(f.Sig), types.Uniform)
	case pattern.Kind == types.Reference:
		d.match(pattern.Elem, t)
		return
	case t.Kind == types.Array:
		array := inMemory(x)
		t = addressOf(array, array.Stored.Elem).Type
	}
	d.match(pattern, t.Unqualified())
}

// match takes what it can from the parts that pattern and t share. Whether the
// two agree in the end is for the conversion of the argument to say.
func (d *deduction) match(pattern, t *types.Type) {
	switch {
	case pattern.Kind == types.Parameter:
		d.matchType(pattern, t)
	case pattern.Kind != t.Kind:
	case pattern.Kind == types.Function:
		d.match(pattern.Sig.Result, t.Sig.Result)
		for i, p := range pattern.Sig.Params[:min(len(pattern.Sig.Params), len(t.Sig.Params))] {
			d.match(p.Type, t.Sig.Params[i].Type)
		}
	case pattern.Elem != nil:
		if pattern.Len < unknownLength {
			i := int(-2 - pattern.Len)
			d.record(i, templateArg{d.valueTypes[i], true, t.Len})
		}
		d.match(pattern.Elem, t.Elem)
	}
}

// matchType deduces T from "T", "uniform T" or "varying T". The last two leave
// the rate open, and guess that it is the one that they override.
func (d *deduction) matchType(pattern, t *types.Type) {
	i := int(pattern.Len)
	if i < d.explicit {
		return
	}
	if pattern.Const {
		t = t.Unqualified()
	}
	settles := pattern.Rate == types.Deduced
	switch pattern.Rate {
	case types.Uniform:
		t = t.WithRate(types.Varying)
	case types.Varying:
		t = t.WithRate(types.Uniform)
	}
	if old := d.args[i].typ; old != nil && types.SameShape(old, t) {
		if settles == d.settled[i] && t.IsVarying() || settles && !d.settled[i] {
			old = old.WithRate(t.Rate)
		}
		t = old.WithConst(old.Const && t.Const)
		d.args[i].typ = t
	}
	d.settled[i] = d.settled[i] || settles
	d.record(i, templateArg{typ: t})
}

func (d *deduction) record(i int, arg templateArg) {
	switch old := d.args[i]; {
	case old.typ == nil:
		d.args[i] = arg
	case i >= d.explicit && !old.equal(arg) && d.failure == "":
		d.failure = fmt.Sprintf("'%s' would have to be both '%s' and '%s'", d.parameterName(i), old, arg)
	}
}

// specificity is higher for a template that fits fewer arguments.
func (t *template) specificity() int {
	total := -len(t.valueTypes)
	for _, p := range t.pattern.Params {
		part := p.Type.Referent()
		for ; part.Elem != nil; part = part.Elem {
			total += 8
		}
		if part.Kind != types.Parameter {
			total += 8
		}
		if part.Rate != types.Deduced {
			total += 4
		}
	}
	return total
}
