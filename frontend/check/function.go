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

// function is a declared function and what only the checker needs of it.
type function struct {
	*typed.Func
	attributes attributeSet
	defaults   []*typed.Expr // for each parameter, or nil

	definition *syntax.FuncDef
	scope      *scope // where the definition stands

	template     *template // of an instance
	args         []templateArg
	explicit     bool // an instance that the source specialises
	instantiated bool // an instance that the source asks for by name

	inlineLater bool // its first declaration is not inline, so other files see it though a later one is

	used     bool
	firstUse source.Pos
	user     *function // the instance or library function that first used it
	depth    int       // of that chain
}

// title names f in a message.
func (f *function) title() string {
	if f.template == nil {
		return f.Name
	}
	args := make([]string, len(f.args))
	for i, arg := range f.args {
		args[i] = arg.String()
	}
	return f.Name + "<" + strings.Join(args, ", ") + ">"
}

// declaration spells f with its parameters.
func (f *function) declaration() string { return types.FunctionOf(f.Sig).Declare(f.title()) }

// overloads are the functions and templates that share a name in one file.
type overloads struct {
	pos       source.Pos
	funcs     []*function
	index     candidateIndex // of funcs
	byParams  map[string][]*function
	templates []*template
	broken    bool // the declaration of one had an error
}

// overloadsOf gives the set that a declaration of name adds to.
func (c *checker) overloadsOf(name *syntax.Ident) *overloads {
	file := c.fileScope()
	set := file.funcs[name.Name]
	if set == nil {
		set = &overloads{pos: name.Pos}
		put(&file.funcs, name.Name, set)
		for _, d := range c.missing[name.Name] {
			d.Notef(name.Pos, "it is declared further on; move it up, or declare it before this use")
		}
		if old := file.values[name.Name]; old != nil && !old.isBroken() {
			c.redeclared(name, old.pos)
		}
	}
	return set
}

// declareFunction declares a function, or finds its earlier declaration. It gives nil after an error.
func (c *checker) declareFunction(specs *syntax.Specifiers, d *syntax.Declarator, t *types.Type, doc string) *function {
	set := c.overloadsOf(d.Name)
	if t.IsInvalid() {
		set.broken = true
		return nil
	}
	f := c.newFunction(specs, d, t)
	f.Doc = doc
	key := f.Sig.MangleParams()
	for _, old := range set.byParams[key] {
		if old.Sig.SameParams(f.Sig) {
			c.mergeFunction(d, old, f)
			return old
		}
	}
	if f.hasPlainName() {
		if i := slices.IndexFunc(set.funcs, (*function).hasPlainName); i >= 0 {
			c.errorf(d.Name, "'%s' cannot be overloaded, because C knows it by its name alone", f.Name).
				Notef(set.funcs[i].Pos, "it is also declared here")
		}
	}
	set.index.add(f, len(set.funcs))
	set.funcs = append(set.funcs, f)
	put(&set.byParams, key, append(set.byParams[key], f))
	c.functions = append(c.functions, f)
	return f
}

func (f *function) hasPlainName() bool { return f.Export || f.Unmangled }

// newFunction makes the function that one declaration describes.
func (c *checker) newFunction(specs *syntax.Specifiers, d *syntax.Declarator, t *types.Type) *function {
	q := specs.Qualifiers
	c.atMostOne(specs, q&(syntax.Inline|syntax.NoInline))
	c.atMostOne(specs, q&(syntax.Export|syntax.Static))
	c.atMostOne(specs, q&(syntax.Export|syntax.ExternC))
	c.atMostOne(specs, q&(syntax.Task|syntax.ExternC))
	sig := *t.Sig
	sig.ExternC = q.Has(syntax.ExternC)
	c.callingConvention(specs, &sig)
	f := &function{attributes: c.attributes(onFunction, t, specs.Attributes, d.Attributes)}
	f.Func = &typed.Func{
		Name: d.Name.Name, Pos: d.Name.Pos, Sig: &sig, Inline: inlineHint(q), Library: c.inLibrary,
		Internal: q.Has(syntax.Static), Export: q.Has(syntax.Export),
		ExternalOnly: f.attributes.externalOnly || c.cfg.ExternalOnly, Unmangled: sig.ExternC || f.attributes.unmangled,
	}
	switch {
	case f.attributes.externalOnly && !f.Export:
		c.errorf(d.Name, "the attribute 'external_only' applies only to an export function")
	case f.hasPlainName() && !isIdentifier(f.Name):
		c.errorf(d.Name, "C cannot call '%s', so it cannot be exported", f.Name)
	case f.Export:
		c.checkExport(d, f)
	}
	f.defaults = c.defaultArguments(d, f.Sig)
	return f
}

// callingConvention gives sig the convention that its declaration names, if any.
func (c *checker) callingConvention(specs *syntax.Specifiers, sig *types.Signature) {
	named := specs.Qualifiers & conventionQualifiers
	if named == 0 {
		return
	}
	c.atMostOne(specs, named)
	switch name := spellQualifiers(named)[0]; {
	case !sig.ExternC:
		c.errorf(specs, `only an extern "C" function can be '%s'`, name)
	case !c.cfg.X86:
		c.errorf(specs, "'%s' exists only on x86-64", name)
	case named.Has(syntax.VectorCall) && !c.cfg.Windows:
		c.errorf(specs, "'%s' exists only on Windows", name)
	case sig.PassesAggregates():
		c.errorf(specs, "a '%s' function cannot take or return a struct or a short vector by value; pass a pointer", name)
	default:
		sig.RegCall, sig.VectorCall = named.Has(syntax.RegCall), named.Has(syntax.VectorCall)
	}
}

func isIdentifier(name string) bool { return !strings.ContainsAny(name, "+-*/%<>=!&|^~") }

func inlineHint(q syntax.Qualifiers) spmdcfg.InlineHint {
	switch {
	case q.Has(syntax.Inline):
		return spmdcfg.InlineAlways
	case q.Has(syntax.NoInline):
		return spmdcfg.InlineNever
	}
	return spmdcfg.InlineAuto
}

// checkExport requires that C can pass f's arguments and take its result.
func (c *checker) checkExport(d *syntax.Declarator, f *function) {
	holdsVarying := func(t *types.Type) bool { return t.IsVarying() || c.layout.HoldsVarying(t) }
	if f.Sig.Task {
		c.errorf(d.Name, "a task cannot be exported; export a function that launches it")
	}
	if holdsVarying(f.Sig.Result) {
		c.errorf(d.Name, "the export function '%s' cannot return '%s', which is varying", f.Name, f.Sig.Result).
			Notef(0, "C has no gang to give the lanes to; return a uniform value")
	}
	for i, p := range f.Sig.Params {
		var at syntax.Node = d.Name
		varyingByDefault := false
		if list := d.Func(); list != nil {
			specs := list.Params[i].Specs
			at, varyingByDefault = list.Params[i], specs.Basic != "" && !specs.Qualifiers.Has(syntax.Varying)
		}
		if p.Written != nil && p.Written.IsVarying() && p.Written.Elem.IsArithmetic() && varyingByDefault {
			c.warnf(at, "each element of '%s' is varying, so C must pass %d values for each", p.Name, c.cfg.Width).
				Notef(0, "an ordinary array is '%s'; write 'varying' to keep this one", p.Written.WithRate(types.Uniform).Declare(p.Name))
		}
		if holdsVarying(p.Type) {
			c.errorf(at, "a parameter of the export function '%s' cannot be varying", f.Name).
				Notef(0, "C passes one value for the whole gang: declare it as '%s'", p.Type.WithRate(types.Uniform).Declare(p.Name))
		}
	}
}

func (c *checker) defaultArguments(d *syntax.Declarator, sig *types.Signature) []*typed.Expr {
	defaults := make([]*typed.Expr, len(sig.Params))
	if d.Func() == nil {
		return defaults
	}
	for i, p := range d.Func().Params {
		if p.Declarator.Init == nil {
			continue
		}
		t := sig.Params[i].Type
		x := c.initialiser(p.Declarator.Init, t, usedAs("a default argument"))
		if !x.IsInvalid() && t.Kind != types.Reference && c.fold(x) == nil || c.body != nil {
			x = c.fail(x, "a default argument must be a compile-time constant, given outside any function")
		}
		defaults[i] = x
	}
	return defaults
}

// mergeFunction adds what a later declaration says to the first one.
func (c *checker) mergeFunction(d *syntax.Declarator, old, f *function) {
	conflict := ""
	switch {
	case !types.Similar(old.Sig.Result, f.Sig.Result):
		conflict = fmt.Sprintf("returns '%s', and earlier '%s'", f.Sig.Result, old.Sig.Result)
	case old.Sig.Task != f.Sig.Task:
		conflict = "is a task in only one of its declarations"
	case old.Sig.Unmasked != f.Sig.Unmasked && !old.Sig.ExternC:
		conflict = "is unmasked in only one of its declarations"
	case f.Sig.ExternC && !old.Sig.ExternC || f.Export && old.Sig.ExternC:
		conflict = `is extern "C" in only one of its declarations`
	case f.Sig.RegCall != old.Sig.RegCall || f.Sig.VectorCall != old.Sig.VectorCall:
		conflict = "has different calling conventions in its declarations"
	case f.Internal && old.hasPlainName() || f.Export && old.Internal:
		conflict = "is static in one declaration and visible to C in another"
	}
	if conflict != "" {
		c.errorf(d.Name, "'%s' %s", f.Name, conflict).Notef(old.Pos, "the earlier declaration is here")
		return
	}
	old.Sig.Params = f.Sig.Params
	old.inlineLater = old.inlineLater || old.Inline != spmdcfg.InlineAlways && f.Inline == spmdcfg.InlineAlways
	old.Doc, old.Inline = cmp.Or(f.Doc, old.Doc), cmp.Or(f.Inline, old.Inline)
	old.Internal, old.Export = old.Internal || f.Internal, old.Export || f.Export
	old.Unmangled, old.ExternalOnly = old.Unmangled || f.Unmangled, old.ExternalOnly || f.ExternalOnly
	if f.attributes.deprecated {
		old.attributes = f.attributes
	}
	for i, x := range f.defaults {
		old.defaults[i] = cmp.Or(x, old.defaults[i])
	}
}

func (c *checker) functionDefinition(def *syntax.FuncDef) {
	specs, d := def.Specs, def.Declarator
	c.forbid(specs, specs.Qualifiers&syntax.Typedef, "a function definition")
	c.atMostOne(specs, specs.Qualifiers&storageQualifiers&^syntax.Typedef)
	before := c.diags.ErrorCount()
	t := c.derive(c.specifiedType(specs, ""), specs, d.Derived)
	f := c.declareFunction(specs, d, t, def.Doc)
	if f == nil || !c.define(f, def) || c.inLibrary {
		return
	}
	if c.diags.ErrorCount() > before {
		// The declarations may disagree: hold the body to its own.
		f = &function{Func: &typed.Func{Name: f.Name, Sig: t.Sig}, definition: def, scope: c.scope}
	}
	c.functionBody(f)
}

// define gives f its definition, unless it has one.
func (c *checker) define(f *function, def *syntax.FuncDef) bool {
	name := def.Declarator.Name
	if f.definition != nil {
		c.errorf(name, "'%s' is already defined", f.title()).Notef(f.Pos, "the earlier definition is here")
		return false
	}
	if f.Sig.RegCall || f.Sig.VectorCall {
		c.errorf(name, "'%s' can be called but not defined here, because of its calling convention", f.Name).
			Notef(0, "an export function uses the platform's")
	}
	f.definition, f.scope, f.Pos = def, c.scope, name.Pos
	return true
}

// use records that the program needs f.
func (c *checker) use(f *function, at source.Range) {
	if f.attributes.deprecated {
		d := c.warnf(at, "'%s' is deprecated", f.Name)
		if f.attributes.advice != "" {
			d.Notef(0, "%s", f.attributes.advice)
		}
	}
	if f.used {
		return
	}
	f.used, f.firstUse = true, at.Pos
	if (f.Library || f.template != nil) && !f.explicit && c.admit(f, at) {
		c.pending = append(c.pending, f)
	}
}

// checkPending checks the body of a template's instance or a library function.
func (c *checker) checkPending(f *function) {
	if t := f.template; t != nil && t.decl.Func.Body != nil {
		f.definition, f.scope = t.decl.Func, t.bind(f.args)
		f.Pos = t.decl.Func.Declarator.Name.Pos
	}
	if f.definition != nil {
		before := len(c.diags.List())
		c.in(context{scope: f.scope, within: f, inLibrary: f.Library}, func() { c.functionBody(f) })
		backtrace(f, c.diags.List()[before:])
	}
}

// finishFunctions settles which functions other objects see.
func (c *checker) finishFunctions() {
	for _, f := range c.functions {
		if f.Sig.ExternC && !f.Library {
			c.program.ExternC = append(c.program.ExternC, f.Sig)
		}
		if f.definition == nil {
			if f.Export {
				c.program.Elsewhere = append(c.program.Elsewhere, f.Func)
			}
			if f.used && f.Internal {
				c.diags.Warnf(f.firstUse, "the static function '%s' is used but never defined", f.title()).Notef(f.Pos, "it is declared here")
			}
			continue
		}
		inline := f.Inline == spmdcfg.InlineAlways && !f.inlineLater && !f.hasPlainName()
		private := f.Library || inline || f.template != nil && !f.explicit && !f.instantiated
		if f.Internal = f.Internal || private; !f.Internal {
			c.program.Funcs = append(c.program.Funcs, f.Func)
		}
	}
}
