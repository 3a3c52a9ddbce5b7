package syntax

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
)

type specifiersRule struct {
	Before    []*modifierRule `parser:"@@*"`
	Basic     string          `parser:"( @Basic"`
	Named     typeName        `parser:"| @@"`
	Struct    *structRule     `parser:"| @@"`
	Enum      *enumRule       `parser:"| @@ )?"`
	VectorLen angleArgument   `parser:"@@?"`
	After     []*modifierRule `parser:"@@*"`
}

type modifierRule struct {
	Words      []lexer.Token  `parser:"  @(Qualifier (Qualifier | String)*)"`
	SOAWidth   angleArgument  `parser:"| 'soa' @@"`
	Attributes attributeGroup `parser:"| @@"`
}

type structRule struct {
	extent
	Before  []attributeGroup `parser:"'struct' @@*"`
	Name    tagName          `parser:"@@?"`
	Defined bool             `parser:"( @'{'"`
	Fields  []memberDecl     `parser:"  @@* '}'"`
	After   []attributeGroup `parser:"  @@* )?"`
}

type enumRule struct {
	extent
	Name        tagName           `parser:"'enum' @@?"`
	Defined     bool              `parser:"( @'{'"`
	Enumerators []*enumeratorRule `parser:"  (@@ (',' @@?)*)? '}' )?"`
}

type enumeratorRule struct {
	extent
	Name  valueName  `parser:"@@"`
	Value assignment `parser:"('=' @@)?"`
}

type attributesRule struct {
	Items []*attributeRule `parser:"'__attribute__' '(' '(' (@@ (',' @@)*)? ')' ')' | '__declspec' '(' (@@ ','?)* ')'"`
}

type attributeRule struct {
	extent
	Name lexer.Token  `parser:"@(Ident | Qualifier)"`
	Args []assignment `parser:"('(' (@@ (',' @@)*)? ')')?"`
}

type attributeList []*Attribute

func (l attributeList) attributes() []*Attribute { return l }

func flatten(groups ...attributeGroup) []*Attribute {
	var all []*Attribute
	for _, group := range groups {
		if group != nil {
			all = append(all, group.attributes()...)
		}
	}
	return all
}

func (p *parser) atAttributes() bool { return p.at("__attribute__") || p.at("__declspec") }

func (p *parser) attributeGroup() attributeList {
	var list attributeList
	for _, item := range match[attributesRule](p).Items {
		list = append(list, &Attribute{p.rangeOf(item.extent), p.identAt(item.Name), expressions(item.Args)})
	}
	return list
}

// expressions converts what a rule captured with one of the expression hooks.
func expressions[E Expr](captured []E) []Expr {
	var list []Expr
	for _, x := range captured {
		list = append(list, x)
	}
	return list
}

func (p *parser) specifiers() *Specifiers {
	p.nest()
	start := p.index()
	r := p.plainSpecifiers()
	if r == nil {
		r = match[specifiersRule](p)
	}
	s := &Specifiers{Range: p.since(start), Basic: r.Basic, VectorLen: r.VectorLen}
	for _, m := range append(r.Before, r.After...) {
		s.Qualifiers |= p.qualifiers(m.Words)
		s.Attributes = append(s.Attributes, flatten(m.Attributes)...)
		if m.SOAWidth != nil {
			s.SOAWidth = m.SOAWidth
		}
	}
	switch {
	case r.Basic == "int" || r.Basic == "uint":
		s.Basic += "32"
	case r.Named != nil:
		s.Named = r.Named.(*Ident)
	case r.Struct != nil:
		s.Struct = p.structSpec(r.Struct)
	case r.Enum != nil:
		s.Enum = p.enumSpec(r.Enum)
	case r.Basic == "" && s.Qualifiers.Has(Signed|Unsigned):
		s.Basic = "int32"
	case r.Basic == "" && s.Qualifiers != 0 && p.atIdent():
		name := p.identAt(*p.peek())
		p.diags.Warnf(name.Pos, "'%s' is declared without a type, so it is an int", name.Name).Underline(name.Range)
		s.Basic = "int32"
	case r.Basic == "":
		p.expected("a type")
	}
	p.depth--
	return s
}

// plainSpecifiers reads specifiers that are just qualifiers and a type's name,
// or returns nil. Nearly all are, and the full rule is slow.
func (p *parser) plainSpecifiers() *specifiersRule {
	n := 0
	for p.ahead(n).Type == qualifierToken {
		n++
	}
	name, next := p.ahead(n), p.ahead(n+1)
	isNamed := name.Type == identToken && next.Type == identToken && p.isType(name.Value)
	if !isNamed && (name.Type != basicToken || next.Type != identToken && next.Type != punctToken || next.Value == "<") {
		return nil
	}
	first := p.lex.RawCursor()
	r := &specifiersRule{Before: []*modifierRule{{Words: p.lex.Range(first, first+lexer.RawCursor(n))}}}
	p.skipTo(name.Pos.Offset)
	if isNamed {
		r.Named = p.ident()
	} else {
		r.Basic, _ = p.take()
	}
	return r
}

// qualifiers reads a run of qualifiers, in which a linkage may follow "extern".
func (p *parser) qualifiers(words []lexer.Token) Qualifiers {
	var q Qualifiers
	for i, word := range words {
		switch {
		case word.Type == qualifierToken:
			q |= qualifierNamed(word.Value)
		case words[i-1].Value != "extern":
			p.failf(word.Pos.Offset, "expected a type, found a string")
		case word.Value == `"C"`:
			q = q&^Extern | ExternC
		case word.Value == `"SYCL"`:
			p.failf(word.Pos.Offset, `extern "SYCL" is for GPU targets, which spmdc does not support`)
		default:
			p.failf(word.Pos.Offset, `unknown linkage %s; only extern "C" is supported`, word.Value)
		}
	}
	return q
}

// atTypeName reports whether a name comes next that is, or is meant as, a specifiers' type.
func (p *parser) atTypeName() bool {
	if !p.atIdent() {
		return false
	}
	name, next := p.peek().Value, p.ahead(1)
	isType := p.isType(name)
	if message := foreignWord(name); message != "" && !isType {
		p.failf(p.index(), "%s", message)
	}
	if next.Type == identToken || next.Type == qualifierToken || next.Value == "*" || next.Value == "&" {
		return true
	}
	// In "unsigned size = 0" the name is the variable's, whatever else it means.
	for i := p.index() - 1; i >= p.piece.from && p.token(i).Type == qualifierToken; i-- {
		if strings.HasSuffix(p.token(i).Value, "signed") {
			return isType && (next.Value == ")" || next.Value == "<")
		}
	}
	return isType || p.declaring == nothing
}

func (p *parser) atIdent() bool { return p.peek().Type == identToken }

func (p *parser) ident() *Ident {
	if !p.atIdent() {
		p.expected("a name")
	}
	return p.identAt(*p.lex.Next())
}

func (p *parser) tagName() *Ident {
	name := p.ident()
	if p.at("{") || p.scopes.meanings[name.Name] == undeclared {
		p.scopes.declare(name.Name, typeAlias)
	}
	return name
}

func (p *parser) valueName() *Ident {
	name := p.ident()
	p.scopes.declare(name.Name, variable)
	return name
}

// tag returns the name of a struct or enum, which needs one if it has no body.
func (p *parser) tag(name tagName, defined bool, e extent) *Ident {
	if name == nil && !defined {
		keyword := p.token(e.Pos.Offset).Value
		p.failf(e.EndPos.Offset, "expected a name or '{' after '%s'", keyword)
	}
	ident, _ := name.(*Ident)
	return ident
}

func (p *parser) structSpec(r *structRule) *StructSpec {
	s := &StructSpec{Range: p.rangeOf(r.extent), Name: p.tag(r.Name, r.Defined, r.extent), Defined: r.Defined}
	s.Attributes = flatten(append(r.Before, r.After...)...)
	for _, member := range r.Fields {
		if d, ok := member.(*Declaration); ok {
			s.Fields = append(s.Fields, d)
		}
	}
	return s
}

func (p *parser) member() Stmt {
	if start := p.index(); p.accept(";") {
		return &EmptyStmt{p.since(start)}
	}
	return p.declaration(field, false).(*Declaration)
}

func (p *parser) enumSpec(r *enumRule) *EnumSpec {
	e := &EnumSpec{Range: p.rangeOf(r.extent), Name: p.tag(r.Name, r.Defined, r.extent), Defined: r.Defined}
	for _, item := range r.Enumerators {
		e.Enumerators = append(e.Enumerators, &Enumerator{p.rangeOf(item.extent), item.Name.(*Ident), item.Value})
	}
	return e
}
