package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"spmdc/frontend/source"
	"spmdc/frontend/syntax"
	"spmdc/frontend/typed"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

const maxCandidates = 5 // listed under one error

// overloadedName is everything that a function's name may mean.
type overloadedName struct {
	name      string
	sets      []*overloads // whose functions it may mean, the library's first
	templates []*template
	explicit  []templateArg
	broken    bool
}

// funcs lists the functions that are no templates.
func (n *overloadedName) funcs() (all []*function) {
	for _, set := range n.sets {
		all = append(all, set.funcs...)
	}
	return all
}

// sole gives the function that the name means, if it has no other meaning.
func (n *overloadedName) sole() *function {
	if len(n.sets) != 1 || len(n.sets[0].funcs) != 1 || len(n.templates) > 0 || n.broken {
		return nil
	}
	return n.sets[0].funcs[0]
}

// only gives the one function that the name can mean without arguments to go by, or nil.
func (n *overloadedName) only() *function {
	if last := len(n.sets) - 1; last >= 0 && len(n.sets[last].funcs) == 1 {
		return n.sets[last].funcs[0] // the user's own hides the library's
	}
	return nil
}

// findFunctions gathers the file's and the library's functions of a name, or gives nil.
func (c *checker) findFunctions(name string) *overloadedName {
	c.load(name)
	n := &overloadedName{name: name}
	sets := []*overloads{c.libraryScope.funcs[name]}
	if !c.inLibrary {
		if !c.provided[name] {
			sets = nil
		}
		sets = append(sets, c.file.funcs[name])
	}
	for _, set := range sets {
		if set == nil {
			continue
		}
		if len(set.funcs) > 0 {
			n.sets = append(n.sets, set)
		}
		n.templates, n.broken = append(n.templates, set.templates...), n.broken || set.broken
	}
	if len(n.sets)+len(n.templates) == 0 && !n.broken {
		return nil
	}
	return n
}

// functionName checks the name of a function, with the template arguments in instance unless that is nil.
func (c *checker) functionName(name *syntax.Ident, instance *syntax.TemplateExpr) *typed.Expr {
	n := c.findFunctions(name.Name)
	if n == nil {
		if e := c.findValue(name.Name); e != nil && e.isBroken() {
			return invalid()
		}
		return c.undeclared(name)
	}
	if instance != nil {
		args, ok := c.templateArguments(instance.Args)
		switch {
		case !ok || n.broken && len(n.templates) == 0:
			return invalid()
		case len(n.templates) == 0:
			return c.fail(name, "'%s' is not a template", name.Name)
		}
		n.sets, n.explicit = nil, args
	}
	return &typed.Expr{Range: name.Range, Kind: typed.Overloaded, Type: voidType(), Aux: n}
}

// functionAddress is a pointer to f.
func (c *checker) functionAddress(f *function, at source.Range) *typed.Expr {
	c.use(f, at)
	return &typed.Expr{Range: at, Kind: typed.FuncAddress, Type: types.PointerTo(types.FunctionOf(f.Sig), types.Uniform), Func: f.Func}
}

// onlyFunction gives the address of the function that x names, where nothing helps to choose it.
func (c *checker) onlyFunction(x *typed.Expr) *typed.Expr {
	n := x.Aux.(*overloadedName)
	f := n.only()
	if len(n.sets) == 0 && len(n.templates) == 1 {
		f, _ = c.deduce(n.templates[0], n.explicit, nil)
	}
	switch {
	case f != nil:
		return c.functionAddress(f, x.Range)
	case n.broken:
		return invalid()
	}
	return c.fail(x, "'%s' names more than one function; call it, or cast it to the pointer type of the one you mean", n.name)
}

// functionOfType picks the function that x names and that has type t, or gives nil.
func (c *checker) functionOfType(x *typed.Expr, t *types.Type) *function {
	n := x.Aux.(*overloadedName)
	fits := func(f *function) bool { return f != nil && types.Similar(types.FunctionOf(f.Sig), t) }
	for _, f := range slices.Backward(n.funcs()) {
		if fits(f) {
			return f
		}
	}
	if f := c.instanceOfType(n.templates, n.explicit, t.Sig); fits(f) {
		return f
	}
	return nil
}

// candidate is a function that a call may mean.
type candidate struct {
	*function
	cost cost
}

// compare orders the candidates of a call, best first. At equal cost the
// user's function beats the library's, and a plain function beats a template.
func (a candidate) compare(b candidate) int {
	standing := func(f *function) (n int) {
		if f.Library {
			n += 1 << 20
		}
		if f.template != nil {
			n += 1<<16 - f.template.specificity()
		}
		return n
	}
	return cmp.Or(cmp.Compare(a.cost, b.cost), cmp.Compare(standing(a.function), standing(b.function)))
}

// best gives the cheapest of the functions that can take args.
func (c *checker) best(n *overloadedName, args []*typed.Expr) (best []candidate) {
	consider := func(f *function) {
		next := candidate{f, c.callCost(f, args)}
		switch {
		case next.cost == impossible:
		case len(best) == 0 || next.compare(best[0]) < 0:
			best = append(best[:0], next)
		case next.compare(best[0]) == 0:
			best = append(best, next)
		}
	}
	for _, set := range n.sets {
		for _, i := range set.index.find(args) {
			consider(set.funcs[i])
		}
	}
	for _, t := range n.templates {
		if f, _ := c.deduce(t, n.explicit, args); f != nil {
			consider(f)
		}
	}
	return best
}

// takes reports whether f can be called with so many arguments.
func (f *function) takes(count int) bool {
	return count <= len(f.defaults) && !slices.Contains(f.defaults[count:], nil)
}

func (c *checker) callCost(f *function, args []*typed.Expr) (total cost) {
	if !f.takes(len(args)) {
		return impossible
	}
	for i, x := range args {
		one := c.conversionCost(x, f.Sig.Params[i].Type)
		if one == impossible {
			return impossible
		}
		total += one * weight(x, f.Sig.Params[i].Type, args)
	}
	return total
}

// weight scales the cost of converting x to t. A literal gives way to all other
// arguments, so that max(x, 0) has the type of x. So does any integer constant
// that becomes a float beside another float, as in max(x, -1).
func weight(x *typed.Expr, t *types.Type, args []*typed.Expr) cost {
	isFloat := func(y *typed.Expr) bool { return y.Type.Component().IsFloat() }
	switch {
	case x.Literal:
		return 1
	case knownValue(x).Kind == typed.Const && x.Type.IsInteger() && t.Component().IsFloat() && slices.ContainsFunc(args, isFloat):
		return 1
	case x.Type.Const || x.Kind == typed.Const || x.Op == spmdcfg.OpLane:
		return 1 << 15
	}
	return 1 << 16
}

// resolve picks the function that a call means, or reports why it cannot and gives nil.
func (c *checker) resolve(at syntax.Node, n *overloadedName, args []*typed.Expr) *function {
	if f := n.sole(); f != nil && f.takes(len(args)) {
		return f // converting its arguments gives the sharper message
	}
	best := c.best(n, args)
	switch {
	case len(best) == 1:
		c.warnOfNarrowing(best[0].function, args)
		return best[0].function
	case n.broken:
	case len(best) == 0:
		c.explainCandidates(c.errorf(at, "no function '%s' takes %s", n.name, describeArguments(args)), n, args)
	default:
		d := c.errorf(at, "the call of '%s' with %s is ambiguous", n.name, describeArguments(args))
		for _, f := range best[:min(len(best), maxCandidates)] {
			d.Notef(f.notePos(), "it could mean '%s'", f.declaration())
		}
		d.Notef(0, "cast the arguments to the types that you mean")
	}
	return nil
}

// warnOfNarrowing points out a known trap: min(x, n), with a varying float and a
// uniform int, is cheapest as the minimum of two ints.
func (c *checker) warnOfNarrowing(f *function, args []*typed.Expr) {
	for i, x := range args {
		t := f.Sig.Params[i].Type
		if !x.Type.IsVarying() || !x.Type.IsFloat() || !t.IsInteger() {
			continue
		}
		if slices.ContainsFunc(args, func(y *typed.Expr) bool { return y.Type.Rate == types.Uniform && types.SameShape(y.Type, t) }) {
			c.warnf(x, "this '%s' is truncated to '%s', because the best match is '%s'", describe(x), t.BaseName(), f.declaration()).
				Notef(0, "cast the other arguments to '%s' to keep its fraction", x.Type.BaseName())
		}
	}
}

// notePos is where a note about f points. The library's source would not help.
func (f *function) notePos() source.Pos {
	if f.Library {
		return 0
	}
	return f.Pos
}

func describeArguments(args []*typed.Expr) string {
	names := make([]string, len(args))
	for i, x := range args {
		names[i] = describe(x)
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// rejection says why a call cannot mean one function or template.
type rejection struct {
	pos           source.Pos
	title, reason string
	faults        cost
}

// explainCandidates tells, for the nearest misses, why each cannot take args.
func (c *checker) explainCandidates(d *source.Diagnostic, n *overloadedName, args []*typed.Expr) {
	var all []rejection
	for _, f := range n.funcs() {
		all = append(all, c.reject(f, args))
	}
	for _, t := range n.templates {
		f, failure := c.deduce(t, n.explicit, args)
		if f != nil {
			all = append(all, c.reject(f, args))
			continue
		}
		r := rejection{title: types.FunctionOf(t.pattern).Declare(n.name), reason: failure, faults: lastResort * 4}
		if !t.library {
			r.pos = t.name().Pos
		}
		all = append(all, r)
	}
	slices.SortStableFunc(all, func(a, b rejection) int { return cmp.Compare(a.faults, b.faults) })
	for _, r := range all[:min(len(all), maxCandidates)] {
		d.Notef(r.pos, "not '%s': %s", r.title, r.reason)
	}
	if rest := len(all) - maxCandidates; rest > 0 {
		d.Notef(0, "and %s", plural(rest, "other candidate"))
	}
}

func (c *checker) reject(f *function, args []*typed.Expr) rejection {
	r := rejection{pos: f.notePos(), title: f.declaration()}
	if !f.takes(len(args)) {
		r.reason = fmt.Sprintf("it takes %s, not %d", plural(len(f.Sig.Params), "argument"), len(args))
		r.faults = 1 << 40
		return r
	}
	for i, x := range slices.Backward(args) {
		t := f.Sig.Params[i].Type
		one := c.conversionCost(x, t)
		if one == impossible {
			one = lastResort * 4
			r.reason = fmt.Sprintf("argument %d is '%s', which does not convert to '%s'", i+1, describe(x), t.Unqualified())
			if advice := c.obstacle(x, t); advice != "" {
				r.reason += " (" + strings.Split(advice, ";")[0] + ")"
				one--
			}
		}
		r.faults += one
	}
	return r
}

// hasOperator reports whether the program overloads an operator for these operands.
func (c *checker) hasOperator(op operatorAt, operands ...*typed.Expr) bool {
	n := c.findFunctions("operator" + op.symbol)
	return n != nil && len(c.best(n, operands)) > 0
}

// overloadedOperator calls the function that gives an operator its meaning for a struct.
func (c *checker) overloadedOperator(op operatorAt, operands ...*typed.Expr) *typed.Expr {
	name := "operator" + op.symbol
	n := c.findFunctions(name)
	if n == nil {
		shown := operands
		if op.symbol == "++" || op.symbol == "--" {
			shown = operands[:1]
		}
		c.mismatch(op, shown...).Notef(0, "a struct has this operator only if you define '%s' for it", name)
		return invalid()
	}
	return c.callOverloaded(op, n, operands, false)
}
