package program

import (
	"slices"
)

// function is one that the export function calls. Besides its own parameters it
// takes n, k, the domain's index and the buffers that it uses.
type function struct {
	name      string
	result    scalar // of Type Void for a procedure
	effects   bool   // it may store to buffers and through its reference
	params    []*variable
	reference *variable // passed by address; may be nil
	hasStruct bool
	buffers   []*Buffer
	domain    *domain // of its callers
	gang      bool
	twin      string // the name of an identical function, or its own
}

const maxFunctions = 3

// capture makes b a parameter of f, unless that is the export function.
func (f *function) capture(b *Buffer) {
	if f != nil && !slices.Contains(f.buffers, b) {
		f.buffers = append(f.buffers, b)
	}
}

// callee returns an old or new function that suits this place, or nil.
func (g *generator) callee(effects bool, result scalar) *function {
	old := recent(g, g.functions, func(f *function) bool {
		return f.name != "" && f.effects == effects && f.domain == g.domain && (g.gang || !f.gang)
	})
	if old != nil && g.chance(70) || len(g.functions) >= maxFunctions {
		return old
	}
	f := &function{result: result, effects: effects, domain: g.domain, gang: g.gang}
	g.functions = append(g.functions, f)
	if v := g.addressable(g.anyType()); effects && v != nil {
		f.reference = &variable{t: v.t, span: v.span, reach: varying}
	}
	f.hasStruct = len(g.structs) > 0 && g.domain != nil && g.chance(60)
	budget := g.budget
	g.budget = g.between(1, 4)
	g.nested(func() *node { return g.define(f) })
	g.budget = budget
	return f
}

func (g *generator) define(f *function) *node {
	g.scope = scope{variables: parameters(), function: f, gang: f.gang, canReturn: true, inSection: true, nesting: 1}
	params := g.declareParameters(f)
	body := g.statements(g.budget)
	if f.effects {
		body.add(g.observe(len(parameters()), 1))
	}
	last := g.returnStatement()
	for _, b := range f.buffers {
		params = append(params, text(b.parameter()))
	}
	qualifiers := pick[any](g, "static", "static inline", "static noinline", "static noinline", dialects{"noinline", "static"})
	var result any = f.result
	if f.effects {
		result = "void"
	}
	for copies := pick(g, 1, 1, 1, 2); copies > 0; copies-- {
		f.twin, f.name = f.name, g.globalName("f")
		g.program.globals.add(text("$ $ $($) {\n$$}\n", qualifiers, result, f.name, joined(", ", params), body, last))
	}
	if f.twin == "" {
		f.twin = f.name
	}
	return body
}

func (g *generator) declareParameters(f *function) []*node {
	params := []*node{text("uniform int n, uniform int k")}
	if f.domain != nil {
		g.domain = &domain{"i", f.domain.limit, f.domain.limitText}
		params = append(params, text("int i"))
	}
	for range g.between(1, 3) {
		v := g.declare(&variable{name: g.name("x"), t: g.anyType(), reach: pick(g, uniform, steady, steady, varying, varying)})
		if v.span = v.t.span(); v.t.IsInt() && g.chance(40) {
			v.span = upTo(7)
		}
		v.whole = f.gang && v.reach == varying && v.span == v.t.span() && g.chance(30)
		f.params = append(f.params, v)
		params = append(params, text("$$ $", v.reach.qualifier(), v.t, v.name))
	}
	if v := f.reference; v != nil {
		v.name = dialects{"r", "(*r)"}
		g.declare(v)
		params = append(params, text("$ $r", v.t, dialects{"&", "*"}))
	}
	if f.hasStruct {
		g.declareStruct("s")
		params = append(params, text("$ s", g.record))
	}
	return params
}

func (g *generator) returnStatement() *node {
	if g.function.effects {
		return statement("return;")
	}
	t := g.function.result
	value := g.expr(t, 1, varying)
	if v := recent(g, g.variables, func(v *variable) bool { return !v.readOnly }); v != nil {
		value = arithmetic(g.convert(t, v.value()), "+", value)
	}
	return statement("return $;", value)
}

// call spells a call of f, or gives nil if nothing here suits its reference.
func (g *generator) call(f *function, depth int) *node {
	args := []*node{text("n, k")}
	if f.domain != nil {
		args = append(args, text(g.domain.index))
	}
	for _, p := range f.params {
		if p.whole {
			args = append(args, g.wholeValue(p.t))
		} else {
			args = append(args, g.confine(g.expr(p.t, min(depth, 1), pick(g, p.reach, p.reach, p.reach.widest())), p.span))
		}
	}
	if f.reference != nil {
		v := g.addressable(f.reference.t)
		if v == nil {
			return nil
		}
		args = append(args, text("$$", dialects{"", "&"}, v.name))
	}
	if f.hasStruct {
		args = append(args, g.structValue())
	}
	for _, b := range f.buffers {
		g.function.capture(b)
		args = append(args, text(b.Name))
	}
	if f.name != f.twin && g.chance(30) {
		return text("($ ? $ : $)($)", g.condition(0, varying), f.name, f.twin, joined(", ", args))
	}
	return text("$($)", pick(g, f.name, f.twin), joined(", ", args))
}

func (g *generator) callValue(t scalar, depth int) *node {
	f := g.callee(false, t)
	if f == nil {
		return nil
	}
	return g.convert(t, expr(f.result, f.result.span(), "$", g.call(f, depth)).typed(true))
}

func (g *generator) callProcedure() *node {
	if f := g.callee(true, scalar{}); f != nil {
		if call := g.call(f, 1); call != nil {
			return statement("$;", call)
		}
	}
	return nil
}
