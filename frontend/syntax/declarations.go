package syntax

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"spmdc/frontend/preprocess"
)

type declaratorsRule struct {
	Items []*initDeclaratorRule `parser:"@@ (',' @@)*"`
}

type initDeclaratorRule struct {
	extent
	Declarator namedDecl   `parser:"@@"`
	Init       initializer `parser:"('=' @@)?"`
}

// declaratorRule also matches nothing, as an unnamed parameter needs.
type declaratorRule struct {
	Pointers   []*pointerRule   `parser:"@@*"`
	Name       declaredName     `parser:"( @@"`
	Inner      innerDecl        `parser:"| @@ )?"`
	Suffixes   []*suffixRule    `parser:"@@*"`
	Attributes []attributeGroup `parser:"@@*"`
}

type pointerRule struct {
	extent
	Reference  bool          `parser:"('*' | @'&')"`
	Qualifiers []lexer.Token `parser:"@(Qualifier+)?"`
}

type suffixRule struct {
	extent
	Array  bool        `parser:"  @'['"`
	Len    assignment  `parser:"  @@? ']'"`
	Params []parameter `parser:"| '(' (')' | @@ (',' @@)* ')')"`
}

type templateRule struct {
	Angles bool            `parser:"'template' ( @'<'"`
	Params []templateParam `parser:"  ('>' | @@ (',' @@)* '>') )?"`
}

// declaration reads a *Declaration or, where bodies are allowed, maybe a
// *FuncDef. Unless it is a typedef, its names get the given meaning.
func (p *parser) declaration(m meaning, allowBody bool) Decl {
	start := p.index()
	d := &Declaration{Doc: p.unit.Doc(start), Specs: p.specifiers()}
	if p.linkageBlocks > 0 && allowBody && !d.Specs.Qualifiers.Has(Typedef|Static|Export) && !p.at(";") {
		d.Specs.Qualifiers = d.Specs.Qualifiers&^Extern | ExternC
	}
	if d.Specs.Qualifiers.Has(Typedef) {
		m = typeAlias
	}
	if !p.at(";") {
		d.Declarators = p.declarators(d.Specs, m)
	}
	if len(d.Declarators) == 1 && d.Declarators[0].Func() != nil && p.at("{") {
		if !allowBody {
			p.misplacedBody(m)
		}
		f := &FuncDef{Doc: d.Doc, Specs: d.Specs, Declarator: d.Declarators[0]}
		f.Body = p.body(f.Declarator.Func())
		f.Range, f.Broken = p.since(start), p.broken
		return f
	}
	if m == field && p.at(":") {
		p.failf(p.index(), "ISPC has no bit-fields")
	}
	p.expect(";")
	d.Range = p.since(start)
	return d
}

func (p *parser) misplacedBody(m meaning) {
	if m == field {
		p.failf(p.index(), "a struct cannot have member functions")
	}
	p.failf(p.index(), "a function cannot be defined inside another; is a '}' missing above?")
}

func (p *parser) declarators(specs *Specifiers, m meaning) []*Declarator {
	hasBody := specs.Struct != nil && specs.Struct.Defined || specs.Enum != nil && specs.Enum.Defined
	if hasBody && m != typeAlias && (p.peek().EOF() || p.at("template") || p.startsType(0) && p.ahead(1).Value != ";") {
		p.expected("';'")
	}
	outer := p.declaring
	p.declaring = m
	var list []*Declarator
	for _, item := range match[declaratorsRule](p).Items {
		d := item.Declarator.(*Declarator)
		d.Range, d.Init = p.rangeOf(item.extent), item.Init
		list = append(list, d)
	}
	p.declaring = outer
	return list
}

// body reads a function's body, with its parameters in scope.
func (p *parser) body(f *Function) *Block {
	mark := p.scopes.open()
	for _, param := range f.Params {
		if name := param.Declarator.Name; name != nil {
			p.scopes.declare(name.Name, variable)
		}
	}
	body := p.block()
	p.scopes.close(mark)
	// The rest of the function would only cause more errors at file scope.
	if p.linkageBlocks == 0 && p.piece.depth < 0 && !p.peek().EOF() {
		p.closedEarly(body)
	}
	return body
}

func (p *parser) closedEarly(body *Block) {
	if p.at("}") {
		p.errorAt(p.index(), p.unit.Tokens[p.index()].Range, "this '}' has no '{' to close")
	} else if !p.broken {
		p.errorAt(p.index(), p.unit.Tokens[p.index()].Range, "this code is outside any function").
			Notef(body.End-1, "the function ends here; is a '{' missing above?")
	}
	p.broken = true
	p.skipTo(p.piece.to)
}

// namedDeclarator reads a declarator and declares its name at once, as C does.
func (p *parser) namedDeclarator() *Declarator {
	d := p.declarator()
	if d.Name == nil {
		p.expected("a name")
	}
	overloadsTemplate := d.Func() != nil && p.scopes.meanings[d.Name.Name] == template
	if p.declaring != field && !overloadsTemplate {
		p.scopes.declare(d.Name.Name, p.declaring)
	}
	return d
}

func (p *parser) declarator() *Declarator {
	// Most declarators are a bare name, for which the rule is needlessly slow.
	if next := p.ahead(1).Value; p.atIdent() && !p.at("operator") && (next == "," || next == ")" || next == ";" || next == "=") {
		name := p.ident()
		return &Declarator{Range: name.Range, Name: name}
	}
	p.nest()
	start := p.index()
	r := match[declaratorRule](p)
	d := &Declarator{Range: p.since(start), Attributes: flatten(r.Attributes...)}
	for _, pointer := range r.Pointers {
		if q := p.qualifiers(pointer.Qualifiers); pointer.Reference {
			d.Derived = append(d.Derived, &Reference{p.rangeOf(pointer.extent), q})
		} else {
			d.Derived = append(d.Derived, &Pointer{p.rangeOf(pointer.extent), q})
		}
	}
	for _, suffix := range slices.Backward(r.Suffixes) {
		d.Derived = append(d.Derived, p.derivation(suffix))
	}
	switch name := r.Name.(type) {
	case *Ident:
		d.Name = name
	case *TemplateExpr:
		d.Name, d.TemplateArgs = name.Name, name.Args
	}
	if inner, ok := r.Inner.(*Declarator); ok {
		d.Name, d.TemplateArgs, d.Derived = inner.Name, inner.TemplateArgs, append(d.Derived, inner.Derived...)
	}
	if len(d.Derived) > MaxNesting {
		p.giveUpf("this type is made of more than %d pointers, arrays and functions", MaxNesting)
	}
	p.depth--
	return d
}

func (p *parser) derivation(r *suffixRule) Derivation {
	if r.Array {
		return &Array{p.rangeOf(r.extent), r.Len}
	}
	f := &Function{Range: p.rangeOf(r.extent)}
	isVoid := r.EndPos.Offset-r.Pos.Offset == 3 && p.token(r.Pos.Offset+1).Value == "void"
	for _, param := range r.Params {
		if !isVoid {
			f.Params = append(f.Params, param.(*Param))
		}
	}
	return f
}

// atDeclaredName reports whether a declarator's name comes next.
func (p *parser) atDeclaredName() bool {
	t, next := p.peek(), p.ahead(1)
	switch {
	case t.Value == "in" && t.Type == keywordToken:
		// So common a name deserves one error, rather than one for each use.
		p.errorAt(p.index(), p.unit.Tokens[p.index()].Range, "'in' is a reserved word, so it cannot be a name")
		for i := p.index(); i < p.piece.to; i++ {
			if p.token(i).Value == "in" {
				p.token(i).Type = identToken
			}
		}
	case t.Type == keywordToken && !p.atAttributes() && len(next.Value) == 1 && strings.Contains("[,)", next.Value):
		p.expected("a name")
	case strings.Trim(t.Value, "_") == "restrict" && (next.Type == identToken || next.Type == qualifierToken):
		p.failf(p.index(), "ISPC has no '%s'; its pointer parameters are taken not to overlap anyway", t.Value)
	}
	return p.atIdent()
}

// name reads a declarator's *Ident or, in a template declaration, maybe a *TemplateExpr.
func (p *parser) name() Expr {
	start := p.index()
	name := p.functionName()
	if p.declaring == template && p.at("<") {
		args := p.templateArguments()
		return &TemplateExpr{p.since(start), name, args}
	}
	return name
}

// functionName reads a name, which may be an operator's.
func (p *parser) functionName() *Ident {
	start := p.index()
	name := p.ident()
	op, after := p.peek().Value, p.ahead(1).Value
	overloadable := preprocess.Precedence(op) > 0 || isAssignment(op) || op == "++" || op == "--" || op == "!" || op == "~"
	switch {
	case name.Name != "operator":
	case overloadable && (after == "(" || after == "<"):
		p.lex.Next()
		return &Ident{p.since(start), "operator" + op}
	case op == "[" && after == "]" || op == "(" && after == ")" && p.ahead(2).Value == "(":
		p.failf(start, "operator%s%s cannot be overloaded", op, after)
	}
	return name
}

// atInnerDeclarator tells the "(" of "(*f)(int)" from that of a parameter list.
func (p *parser) atInnerDeclarator() bool {
	next := p.ahead(1)
	return p.at("(") && (next.Value == "*" || next.Value == "&" || next.Value == "(" || next.Type == identToken && !p.isType(next.Value))
}

func (p *parser) innerDeclarator() *Declarator {
	p.expect("(")
	d := p.declarator()
	p.expect(")")
	return d
}

func (p *parser) parameter() *Param {
	start := p.index()
	if p.at("...") {
		p.failf(start, "an ISPC function cannot take a variable number of arguments")
	}
	param := &Param{Specs: p.specifiers(), Declarator: p.declarator()}
	if p.accept("=") {
		param.Declarator.Init = p.initializer()
	}
	param.Range = p.since(start)
	return param
}

func (p *parser) typeName() *TypeName {
	start := p.index()
	outer := p.declaring
	p.declaring = nothing
	t := &TypeName{Specs: p.specifiers()}
	if p.at("*") || p.at("&") || p.at("[") || p.at("(") {
		d := p.declarator()
		if d.Name != nil {
			p.failf(start, "only a type belongs here, but this also names '%s'", d.Name.Name)
		}
		t.Derived = d.Derived
	}
	t.Range, p.declaring = p.since(start), outer
	return t
}

func (p *parser) template() *TemplateDecl {
	start, mark := p.index(), p.scopes.open()
	r := match[templateRule](p)
	t := &TemplateDecl{}
	for _, param := range r.Params {
		t.Params = append(t.Params, param.(*TemplateParam))
	}
	switch {
	case !r.Angles:
		t.Kind = Instantiation
	case t.Params == nil:
		t.Kind = Specialization
	}
	head := p.index()
	switch d := p.declaration(template, true).(type) {
	case *FuncDef:
		t.Func = d
	case *Declaration:
		if len(d.Declarators) != 1 || d.Declarators[0].Func() == nil {
			p.failf(head, "only a function can be a template")
		}
		t.Func = &FuncDef{Range: d.Range, Specs: d.Specs, Declarator: d.Declarators[0]}
	}
	if t.Kind == Instantiation && t.Func.Body != nil {
		p.failf(start, "an explicit instantiation has no body; a specialisation starts with 'template <>'")
	}
	p.scopes.close(mark)
	p.scopes.declare(t.Func.Declarator.Name.Name, template)
	t.Range, t.Func.Doc = p.since(start), p.unit.Doc(start)
	return t
}

func (p *parser) templateParam() *TemplateParam {
	start := p.index()
	param := &TemplateParam{}
	if p.at("class") && p.ahead(1).Type == identToken && !p.isType("class") {
		p.failf(start, "ISPC has no 'class'; write 'typename'")
	}
	if p.accept("typename") {
		param.Name = p.ident()
		p.scopes.declare(param.Name.Name, typeAlias)
	} else {
		specs := p.specifiers()
		param.Type, param.Name = &TypeName{Range: specs.Range, Specs: specs}, p.valueName()
	}
	if p.at("=") {
		p.failf(p.index(), "a template parameter cannot have a default")
	}
	param.Range = p.since(start)
	return param
}
