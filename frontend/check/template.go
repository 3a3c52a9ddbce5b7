package check

import (
	"slices"
	"strconv"
	"strings"

	"spmdc/frontend/source"
	"spmdc/frontend/syntax"
	"spmdc/frontend/typed"
	"spmdc/frontend/types"
)

const (
	maxTemplateDepth = 256   // instances that each need the next
	maxInstances     = 20000 // in one file
)

// template is a function template.
type template struct {
	decl    *syntax.TemplateDecl // its definition, once there is one
	first   *syntax.TemplateDecl // its first declaration, which has the default arguments
	scope   *scope
	library bool

	// valueTypes has the type of each value parameter, and nil for each type parameter.
	valueTypes []*types.Type
	// pattern is the signature, with types.Parameter for each type parameter.
	pattern   *types.Signature
	instances map[string][]*function
}

// templateArg is a type, or a constant of that type.
type templateArg struct {
	typ     *types.Type
	isValue bool
	value   int64
}

func (a templateArg) String() string {
	if a.isValue {
		return strconv.FormatInt(a.value, 10)
	}
	return a.typ.String()
}

func (a templateArg) equal(b templateArg) bool {
	return a.value == b.value && types.Identical(a.typ, b.typ)
}

func mangleArgs(args []templateArg) string {
	var b strings.Builder
	for _, arg := range args {
		if arg.isValue {
			b.WriteString("N" + strconv.FormatUint(uint64(arg.value), 10) + "_")
		} else {
			b.WriteString(arg.typ.Mangle())
		}
	}
	return b.String()
}

func (t *template) name() *syntax.Ident { return t.decl.Func.Declarator.Name }

// bind makes the scope in which t's parameters stand for args.
func (t *template) bind(args []templateArg) *scope { return bindParams(t.scope, t.decl, args) }

func bindParams(outer *scope, decl *syntax.TemplateDecl, args []templateArg) *scope {
	s := &scope{outer: outer}
	for i, p := range decl.Params {
		if arg := args[i]; arg.isValue {
			put(&s.values, p.Name.Name, &entity{pos: p.Name.Pos, value: constant(arg.typ, arg.value)})
		} else {
			put(&s.types, p.Name.Name, &namedType{p.Name.Pos, arg.typ})
		}
	}
	return s
}

func (c *checker) templateDeclaration(decl *syntax.TemplateDecl) {
	specs := decl.Func.Specs
	c.forbid(specs, specs.Qualifiers&(syntax.Export|syntax.Task|syntax.Typedef|syntax.ExternC), "a template")
	if decl.Kind == syntax.Primary {
		c.primaryTemplate(decl)
	} else if f := c.namedInstance(decl); f != nil {
		c.explicitInstance(decl, f)
	}
}

func (c *checker) primaryTemplate(decl *syntax.TemplateDecl) {
	d := decl.Func.Declarator
	set := c.overloadsOf(d.Name)
	t := &template{decl: decl, first: decl, scope: c.scope, library: c.inLibrary}
	before := c.diags.ErrorCount()
	if d.TemplateArgs != nil {
		c.errorf(d.Name, "a function template cannot be partly specialised; overload it instead")
	}
	c.nested(func() {
		for i, p := range decl.Params {
			t.valueTypes = append(t.valueTypes, c.templateParameter(p, i))
		}
		t.pattern = c.derive(c.specifiedType(decl.Func.Specs, ""), decl.Func.Specs, d.Derived).Sig
	})
	if t.pattern == nil || c.diags.ErrorCount() > before {
		set.broken = true
		return
	}
	i := slices.IndexFunc(set.templates, t.redeclares)
	switch {
	case i < 0:
		set.templates = append(set.templates, t)
	case decl.Func.Body == nil:
	case set.templates[i].decl.Func.Body != nil:
		c.errorf(d.Name, "the template '%s' is already defined", d.Name.Name).
			Notef(set.templates[i].name().Pos, "the earlier definition is here")
	default:
		set.templates[i].decl = decl
	}
}

// redeclares reports whether t and other are the same template.
func (t *template) redeclares(other *template) bool {
	sameKind := func(a, b *types.Type) bool { return a == b || a != nil && b != nil && types.Identical(a, b) }
	return slices.EqualFunc(t.valueTypes, other.valueTypes, sameKind) &&
		t.pattern.SameParams(other.pattern) && types.Similar(t.pattern.Result, other.pattern.Result)
}

// templateParameter declares the stand-in for a template's i'th parameter, and
// gives its type if it is a value.
func (c *checker) templateParameter(p *syntax.TemplateParam, i int) *types.Type {
	if p.Type == nil {
		c.declareType(p.Name, &types.Type{Kind: types.Parameter, Rate: types.Deduced, Len: int64(i), Name: p.Name.Name})
		return nil
	}
	t := c.typeName(p.Type).Bind(types.Uniform).Unqualified()
	if !t.IsInvalid() && (t.Rate != types.Uniform || !t.IsInteger() && t.Kind != types.Bool) {
		t = c.failType(p.Type, "a template's value parameter must be a uniform integer, bool or enum, not '%s'", t)
	}
	c.declareValue(p.Name, &entity{value: standIn(t, parameterLength(i))})
	return t
}

// templateArguments checks the arguments between angle brackets. It gives false after an error.
func (c *checker) templateArguments(list []syntax.Expr) ([]templateArg, bool) {
	args, valid := make([]templateArg, len(list)), true
	for i, e := range list {
		if name, ok := e.(*syntax.TypeName); ok {
			args[i].typ = c.typeName(name).Bind(types.Varying)
			valid = valid && !args[i].typ.IsInvalid()
			continue
		}
		x := c.value(e)
		n, ok := c.integerConstant(x, "a template's argument")
		args[i], valid = templateArg{x.Type, true, n}, valid && ok
	}
	return args, valid
}

// instance declares t for a full list of arguments. If that makes no sense, it says why.
func (c *checker) instance(t *template, args []templateArg) (f *function, failure string) {
	key := mangleArgs(args)
	for _, old := range t.instances[key] {
		if slices.EqualFunc(old.args, args, templateArg.equal) {
			return old, ""
		}
	}
	var attempt trial
	c.in(context{scope: bindParams(t.scope, t.first, args), inLibrary: t.library, trial: &attempt}, func() {
		def := t.first.Func
		if ft := c.derive(c.specifiedType(def.Specs, ""), def.Specs, def.Declarator.Derived); !ft.IsInvalid() {
			f = c.newFunction(def.Specs, def.Declarator, ft)
		}
	})
	if f == nil || attempt.failure != "" {
		return nil, "with these arguments its declaration is invalid: " + attempt.failure
	}
	f.template, f.args, f.Instance = t, args, key
	put(&t.instances, key, append(t.instances[key], f))
	c.functions = append(c.functions, f)
	return f, ""
}

// admit checks that one more instance stays within the limits.
func (c *checker) admit(f *function, at source.Range) bool {
	f.user = c.within
	if f.user != nil {
		f.depth = f.user.depth + 1
	}
	if f.template == nil || c.instances > maxInstances {
		return f.template == nil
	}
	switch c.instances++; {
	case f.depth >= maxTemplateDepth:
		c.errorf(at, "templates are instantiated more than %d deep", maxTemplateDepth).
			Notef(0, "a recursive template needs a specialisation that ends the recursion")
	case c.instances > maxInstances:
		c.errorf(at, "this file needs more than %d template instances", maxInstances)
	default:
		return true
	}
	c.instances = maxInstances + 1
	return false
}

// namedInstance finds the instance that a specialisation or instantiation speaks of.
func (c *checker) namedInstance(decl *syntax.TemplateDecl) *function {
	specs, d := decl.Func.Specs, decl.Func.Declarator
	t := c.derive(c.specifiedType(specs, ""), specs, d.Derived)
	explicit, ok := c.templateArguments(d.TemplateArgs)
	set := c.fileScope().funcs[d.Name.Name]
	if !ok || t.IsInvalid() || set != nil && set.broken {
		return nil
	}
	if set == nil || len(set.templates) == 0 {
		c.errorf(d.Name, "there is no template named '%s'", d.Name.Name)
		return nil
	}
	if f := c.instanceOfType(set.templates, explicit, t.Sig); f != nil {
		f.Sig.Params = t.Sig.Params
		return f
	}
	diagnostic := c.errorf(d.Name, "no template named '%s' has an instance of type '%s'", d.Name.Name, t)
	for _, candidate := range set.templates[:min(len(set.templates), maxCandidates)] {
		diagnostic.Notef(candidate.name().Pos, "this template does not match")
	}
	return nil
}

// instanceOfType finds the instance, of the most specialised template, that has a signature.
func (c *checker) instanceOfType(templates []*template, explicit []templateArg, sig *types.Signature) (best *function) {
	args := make([]*typed.Expr, len(sig.Params))
	for i, p := range sig.Params {
		args[i] = throughReference(&typed.Expr{Kind: typed.Temporary, Type: p.Type})
	}
	for _, t := range templates {
		f, _ := c.deduce(t, explicit, args)
		if f != nil && f.Sig.SameParams(sig) && types.Similar(f.Sig.Result, sig.Result) &&
			(best == nil || t.specificity() > best.template.specificity()) {
			best = f
		}
	}
	return best
}

func (c *checker) explicitInstance(decl *syntax.TemplateDecl, f *function) {
	def := decl.Func
	q, name := def.Specs.Qualifiers, def.Declarator.Name
	c.atMostOne(def.Specs, q&(syntax.Inline|syntax.NoInline))
	if q.Has(syntax.Static) && !f.Internal || q.Has(syntax.Extern) && f.Internal || q.Has(syntax.Unmasked) && !f.Sig.Unmasked {
		c.errorf(name, "'%s' must be static, extern or unmasked only as its template is", f.title()).
			Notef(f.template.name().Pos, "the template is declared here")
	}
	if hint := inlineHint(q); hint != 0 || decl.Kind == syntax.Specialization {
		f.Inline = hint
	}
	switch {
	case decl.Kind == syntax.Instantiation:
		f.instantiated = true
		c.use(f, name.Range)
		return
	case f.used && !f.explicit:
		c.errorf(name, "'%s' is specialised after its first use", f.title()).Notef(f.firstUse, "it is used here")
		return
	}
	f.explicit = true
	if def.Body != nil && c.define(f, def) {
		c.functionBody(f)
	}
}
