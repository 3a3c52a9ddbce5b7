package syntax

import (
	"errors"
	"reflect"
	"regexp"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// parser is a set of compiled rules, whose hooks are bound to it, and the state of the Parse it serves.
type parser struct {
	state
	options []participle.Option
	rules   map[reflect.Type]any // a *participle.Parser for each rule used so far
}

// parsers saves compiling the rules again for each of a program's library files.
var parsers = sync.Pool{New: func() any { return newParser() }}

// The hooks that rules call, each an interface because participle knows them by type.
type (
	expression     interface{ Expr } // with commas
	assignment     interface{ Expr } // without
	initializer    interface{ Expr } // an assignment or an *InitList
	angleArgument  interface{ Expr } // the N of "<N>"
	stringLiteral  interface{ Expr }
	taskCall       interface{ Expr }
	subStatement   interface{ Stmt }
	forInit        interface{ Stmt }
	memberDecl     interface{ Stmt }
	typeName       interface{ Node } // an *Ident that names a type
	tagName        interface{ Node } // an *Ident after "struct" or "enum", declared as a type
	valueName      interface{ Node } // an *Ident, declared as a value
	declaredName   interface{ Node } // an *Ident in a declarator, maybe an operator's
	innerDecl      interface{ Node } // a *Declarator in parentheses
	namedDecl      interface{ Node } // a *Declarator, declared as p.declaring
	parameter      interface{ Node } // a *Param
	templateParam  interface{ Node } // a *TemplateParam, declared
	attributeGroup interface{ attributes() []*Attribute }
)

func newParser() *parser {
	p := &parser{rules: map[reflect.Type]any{}}
	p.options = []participle.Option{
		participle.Lexer(symbols{}),
		// The first token decides every choice, so no hook runs twice.
		participle.UseLookahead(0),
		hook(p, p.startsExpression, func() expression { return p.fullExpression(p.expression) }),
		hook(p, p.startsExpression, func() assignment { return p.fullExpression(p.assignment) }),
		hook(p, nil, func() initializer { return p.initializer() }),
		hook(p, p.isAt("<"), func() angleArgument { return p.angleArgument() }),
		hook(p, nil, func() stringLiteral { return p.stringLit() }),
		hook(p, nil, func() taskCall { return p.taskCall() }),
		hook(p, nil, func() subStatement { return p.subStatement() }),
		hook(p, nil, func() forInit { return p.simpleStatement() }),
		hook(p, func() bool { return !p.at("}") && !p.peek().EOF() }, func() memberDecl { return p.member() }),
		hook(p, p.atTypeName, func() typeName { return p.ident() }),
		hook(p, p.atIdent, func() tagName { return p.tagName() }),
		hook(p, p.atIdent, func() valueName { return p.valueName() }),
		hook(p, p.atDeclaredName, func() declaredName { return p.name() }),
		hook(p, p.atInnerDeclarator, func() innerDecl { return p.innerDeclarator() }),
		hook(p, nil, func() namedDecl { return p.namedDeclarator() }),
		hook(p, nil, func() parameter { return p.parameter() }),
		hook(p, nil, func() templateParam { return p.templateParam() }),
		hook(p, p.atAttributes, func() attributeGroup { return p.attributeGroup() }),
	}
	return p
}

// hook lets rules call parse for a T. If starts is given and reports false, there is no T here.
func hook[T any](p *parser, starts func() bool, parse func() T) participle.Option {
	return participle.ParseTypeWith(func(lex *lexer.PeekingLexer) (result T, err error) {
		*p.lex = *lex
		if starts != nil && !starts() {
			return result, participle.NextMatch
		}
		result = parse()
		*lex = *p.lex
		return result, nil
	})
}

func (p *parser) isAt(text string) func() bool { return func() bool { return p.at(text) } }

// match reads the rule R, or fails with a syntax error.
func match[R any](p *parser) *R {
	compiled, ok := p.rules[reflect.TypeFor[R]()].(*participle.Parser[R])
	if !ok {
		compiled = participle.MustBuild[R](p.options...)
		p.rules[reflect.TypeFor[R]()] = compiled
	}
	result, err := compiled.ParseFromLexer(p.lex, participle.AllowTrailing(true))
	if err != nil {
		p.reword(err)
	}
	return result
}

// reword fails with participle's error in the user's terms.
func (p *parser) reword(err error) {
	var unexpected *participle.UnexpectedTokenError
	if !errors.As(err, &unexpected) {
		p.giveUpf("this list has more than %d items", participle.MaxIterations)
	}
	// participle tells what it wanted only in its message, as EBNF.
	wanted := regexp.MustCompile(` \(expected \(*(?:"([^"]+)"|<?(\w+))`)
	unexpected.Unexpected.Value = ""
	p.skipTo(unexpected.Unexpected.Pos.Offset)
	parts := wanted.FindStringSubmatch(unexpected.Message())
	switch {
	case parts == nil:
		p.expected("something else")
	case parts[1] != "":
		p.expected("'" + parts[1] + "'")
	case parts[2] == "Expression" || parts[2] == "Assignment":
		p.expected("an expression")
	case parts[2] == "AngleArgument":
		p.expected("'<'")
	case parts[2] == "pragmaend":
		p.expected("the end of the pragma")
	}
	p.expected("a name")
}
