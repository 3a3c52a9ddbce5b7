package syntax

import (
	"strings"

	"spmdc/frontend/preprocess"
	"spmdc/frontend/source"
)

func isAssignment(op string) bool {
	switch op {
	case "=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^=":
		return true
	}
	return false
}

func isPrefix(op string) bool {
	switch op {
	case "+", "-", "!", "~", "*", "&", "++", "--":
		return true
	}
	return false
}

// startsExpression reports whether the next token can only be meant as an expression's first.
func (p *parser) startsExpression() bool {
	t := p.peek()
	return !t.EOF() && t.Type != pragmaEndToken && (t.Type != punctToken || t.Value == "(" || isPrefix(t.Value))
}

// fullExpression runs parse for an expression with an allowance of operators of its own.
func (p *parser) fullExpression(parse func() Expr) Expr {
	if p.expressions == 0 {
		p.operators = 0
	}
	p.expressions++
	x := parse()
	p.expressions--
	return x
}

// operator consumes an operator. Counting them bounds the depth of a chain's tree.
func (p *parser) operator() (string, source.Range) {
	if p.operators++; p.operators > MaxOperators {
		p.giveUpf("this expression has more than %d operators; split it into several statements", MaxOperators)
	}
	return p.take()
}

func (p *parser) initializer() Expr {
	if !p.at("{") {
		return p.fullExpression(p.assignment)
	}
	p.nest()
	start := p.index()
	p.lex.Next()
	list := &InitList{}
	for !p.at("}") {
		if p.at(".") || p.at("[") {
			p.failf(p.index(), "ISPC has no designated initialisers; list the values in order")
		}
		if list.Elems = append(list.Elems, p.initializer()); !p.accept(",") {
			break
		}
	}
	p.expect("}")
	p.depth--
	list.Range = p.since(start)
	return list
}

func (p *parser) expression() Expr {
	start := p.index()
	x := p.assignment()
	for p.at(",") {
		op, at := p.operator()
		y := p.assignment()
		x = &BinaryExpr{p.since(start), op, at.Pos, x, y}
	}
	return x
}

// assignment reads the operators that group from the right: "?:" and the assignments.
func (p *parser) assignment() Expr {
	start := p.index()
	x := p.binary(1)
	if p.at("?") {
		p.operator()
		then := p.nested(p.expression)
		p.expect(":")
		if p.elseIfs++; p.elseIfs > MaxElseIfs {
			p.giveUpf("this chain has more than %d conditions; use a switch or a table", MaxElseIfs)
		}
		otherwise := p.assignment()
		p.elseIfs--
		return &CondExpr{p.since(start), x, then, otherwise}
	}
	if isAssignment(p.peek().Value) {
		op, at := p.operator()
		y := p.nested(p.assignment)
		return &AssignExpr{p.since(start), op, at.Pos, x, y}
	}
	return x
}

// nested runs parse one level deeper.
func (p *parser) nested(parse func() Expr) Expr {
	p.nest()
	x := parse()
	p.depth--
	return x
}

// binary reads operators of at least the given precedence.
func (p *parser) binary(lowest int) Expr {
	start := p.index()
	x := p.unary()
	for preprocess.Precedence(p.peek().Value) >= lowest {
		op, at := p.operator()
		y := p.binary(preprocess.Precedence(op) + 1)
		x = &BinaryExpr{p.since(start), op, at.Pos, x, y}
	}
	return x
}

func (p *parser) unary() Expr {
	start := p.index()
	switch t := p.peek(); {
	case isPrefix(t.Value):
		op, _ := p.take()
		x := p.nested(p.unary)
		return &UnaryExpr{p.since(start), op, x}
	case p.accept("sizeof"):
		var x Expr
		if p.atCast() {
			x = p.typeInParentheses()
		} else {
			x = p.nested(p.unary)
		}
		return &SizeofExpr{p.since(start), x}
	case p.atCast():
		to := p.typeInParentheses()
		x := p.nested(p.unary)
		return &CastExpr{p.since(start), to, x}
	case t.Value == "new" || (t.Value == "uniform" || t.Value == "varying") && p.ahead(1).Value == "new":
		return p.nested(p.newExpr)
	}
	return p.postfix()
}

// atCast reports whether a type in parentheses comes next.
func (p *parser) atCast() bool {
	if !p.at("(") {
		return false
	}
	if p.startsType(1) || p.looksLikeType(1) && p.ahead(2).Type != identToken && p.ahead(3).Type != identToken {
		return true
	}
	// "(name) x" can only be a cast, to a type that the checker will not know.
	name, operand := p.ahead(1), p.ahead(3)
	return name.Type == identToken && p.ahead(2).Value == ")" && p.scopes.meanings[name.Value] == undeclared &&
		(operand.Type == identToken || operand.Type == numberToken) && !p.unit.Tokens[operand.Pos.Offset].StartsLine()
}

func (p *parser) typeInParentheses() *TypeName {
	p.expect("(")
	t := p.typeName()
	p.expect(")")
	return t
}

func (p *parser) newExpr() Expr {
	start := p.index()
	n := &NewExpr{}
	if !p.at("new") {
		n.Qualifiers = qualifierNamed(p.lex.Next().Value)
	}
	p.expect("new")
	if p.at("(") {
		n.Type = p.typeInParentheses()
	} else {
		n.Type = p.allocatedType()
	}
	if p.accept("[") {
		n.Count = p.expression()
		p.expect("]")
	} else if open := p.index(); p.accept("(") {
		values := p.arguments(p.initializer)
		n.Init = &InitList{p.since(open), values}
	}
	n.Range = p.since(start)
	return n
}

// allocatedType reads the type after new, where "[" and "(" mean something else.
func (p *parser) allocatedType() *TypeName {
	start := p.index()
	t := &TypeName{Specs: p.specifiers()}
	for p.at("*") && len(t.Derived) < MaxNesting {
		r := match[pointerRule](p)
		t.Derived = append(t.Derived, &Pointer{p.rangeOf(r.extent), p.qualifiers(r.Qualifiers)})
	}
	t.Range = p.since(start)
	return t
}

func (p *parser) postfix() Expr {
	start := p.index()
	x := p.primary()
	for {
		switch p.peek().Value {
		case "[":
			p.operator()
			index := p.nested(p.expression)
			p.expect("]")
			x = &IndexExpr{p.since(start), x, index}
		case "(":
			p.operator()
			argument := p.assignment
			if name, ok := x.(*Ident); ok && strings.HasPrefix(name.Name, "__is_") {
				argument = p.typeOr(p.assignment)
			}
			args := p.arguments(argument)
			x = &CallExpr{p.since(start), x, args}
		case ".", "->":
			op, _ := p.operator()
			name := p.ident()
			x = &MemberExpr{p.since(start), x, op == "->", name}
		case "++", "--":
			op, _ := p.operator()
			x = &PostfixExpr{p.since(start), op, x}
		default:
			return x
		}
	}
}

// arguments reads a list that may be empty, and its closing parenthesis.
func (p *parser) arguments(argument func() Expr) []Expr {
	var args []Expr
	for more := !p.at(")"); more; more = p.accept(",") {
		args = append(args, p.nested(argument))
	}
	p.expect(")")
	return args
}

// typeOr returns a function that reads a type if one comes next, and otherwise runs parse.
func (p *parser) typeOr(parse func() Expr) func() Expr {
	return func() Expr {
		if p.startsType(0) {
			return p.typeName()
		}
		return parse()
	}
}

func (p *parser) primary() Expr {
	start := p.index()
	switch t := p.peek(); {
	case t.Type == identToken:
		name := p.functionName()
		if !p.atTemplateArguments(name.Name) {
			return name
		}
		args := p.templateArguments()
		return &TemplateExpr{p.since(start), name, args}
	case t.Type == numberToken:
		return p.number()
	case t.Type == stringToken:
		return p.stringLit()
	case p.accept("("):
		x := p.nested(p.expression)
		p.expect(")")
		return &ParenExpr{p.since(start), x}
	case p.accept("true") || p.accept("false"):
		return &BoolLit{p.since(start), t.Value == "true"}
	case p.accept("NULL"):
		return &NullLit{p.since(start)}
	case t.Value == "invoke_sycl":
		p.failf(start, "invoke_sycl is for GPU targets, which spmdc does not support")
	}
	p.expected("an expression")
	return nil
}

// atTemplateArguments tells the "<" after a template's name from a comparison.
// The library's templates are undeclared here, and known by the look of their use.
func (p *parser) atTemplateArguments(name string) bool {
	if !p.at("<") {
		return false
	}
	m := p.scopes.meanings[name]
	if m == template || m != variable && p.startsType(1) {
		return true
	}
	n := 1
	for ; m == undeclared && n < 16; n += 2 {
		if t := p.ahead(n); t.Type != identToken && t.Type != numberToken && t.Value != "true" && t.Value != "false" {
			return p.startsType(n)
		}
		if p.ahead(n+1).Value != "," {
			return p.ahead(n+1).Value == ">" && p.ahead(n+2).Value == "("
		}
	}
	return false
}

func (p *parser) templateArguments() []Expr {
	p.expect("<")
	var args []Expr
	for more := !p.at(">"); more; more = p.accept(",") {
		args = append(args, p.nested(p.typeOr(p.angleOperand)))
	}
	p.closeAngle()
	return args
}

// angleArgument reads the "<N>" of a short vector or of soa.
func (p *parser) angleArgument() Expr {
	p.expect("<")
	x := p.fullExpression(p.angleOperand)
	p.closeAngle()
	return x
}

// angleOperand reads an expression with no operator that could be taken for an angle bracket.
func (p *parser) angleOperand() Expr { return p.binary(preprocess.Precedence("+")) }

// closeAngle consumes a ">", which may be the first half of the ">>" in f<float<3>>.
func (p *parser) closeAngle() {
	if p.at(">>") {
		p.peek().Value = ">"
		return
	}
	p.expect(">")
}
