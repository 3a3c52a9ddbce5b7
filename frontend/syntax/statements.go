package syntax

import (
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"spmdc/frontend/source"
)

// statementRule is the rule for a statement that starts with a keyword.
type statementRule interface {
	// node returns the statement, which covers r.
	node(p *parser, r source.Range) Stmt
}

// keywordStatement returns the rule that matches the next statement, or nil if no keyword starts it.
func (p *parser) keywordStatement() statementRule {
	switch p.peek().Value {
	case "if", "cif":
		return match[ifRule](p)
	case "switch":
		return match[switchRule](p)
	case "case", "default":
		return match[caseRule](p)
	case "for", "cfor":
		return match[forRule](p)
	case "while", "cwhile":
		return match[whileRule](p)
	case "do", "cdo":
		return match[doRule](p)
	case "foreach", "foreach_tiled":
		return match[foreachRule](p)
	case "foreach_active", "foreach_unique":
		return match[laneLoopRule](p)
	case "return":
		return match[returnRule](p)
	case "break", "continue", "sync", "goto":
		return match[jumpRule](p)
	case "launch":
		return match[launchRule](p)
	case "delete":
		return match[deleteRule](p)
	case "print", "__assert":
		return match[printRule](p)
	}
	return nil
}

type ifRule struct {
	Coherent bool         `parser:"('if' | @'cif')"`
	Cond     expression   `parser:"'(' @@ ')'"`
	Then     subStatement `parser:"@@"`
	Else     subStatement `parser:"('else' @@)?"`
}

func (s *ifRule) node(_ *parser, r source.Range) Stmt {
	return &IfStmt{r, s.Coherent, s.Cond, s.Then, s.Else}
}

type switchRule struct {
	Tag  expression   `parser:"'switch' '(' @@ ')'"`
	Body subStatement `parser:"@@"`
}

func (s *switchRule) node(_ *parser, r source.Range) Stmt {
	body, ok := s.Body.(*Block)
	if !ok {
		body = &Block{s.Body.Span(), []Stmt{s.Body}}
	}
	return &SwitchStmt{r, s.Tag, body}
}

type caseRule struct {
	Value assignment `parser:"('case' @@ | 'default') ':'"`
}

func (s *caseRule) node(_ *parser, r source.Range) Stmt { return &CaseStmt{r, s.Value} }

type forRule struct {
	Coherent bool         `parser:"('for' | @'cfor') '('"`
	Init     forInit      `parser:"(';' | @@)"`
	Cond     expression   `parser:"@@? ';'"`
	Post     expression   `parser:"@@? ')'"`
	Body     subStatement `parser:"@@"`
}

func (s *forRule) node(_ *parser, r source.Range) Stmt {
	return &ForStmt{r, s.Coherent, nil, s.Init, s.Cond, s.Post, s.Body}
}

type whileRule struct {
	Coherent bool         `parser:"('while' | @'cwhile')"`
	Cond     expression   `parser:"'(' @@ ')'"`
	Body     subStatement `parser:"@@"`
}

func (s *whileRule) node(_ *parser, r source.Range) Stmt {
	return &WhileStmt{r, s.Coherent, nil, s.Cond, s.Body}
}

type doRule struct {
	Coherent bool         `parser:"('do' | @'cdo')"`
	Body     subStatement `parser:"@@"`
	Cond     expression   `parser:"'while' '(' @@ ')' ';'"`
}

func (s *doRule) node(_ *parser, r source.Range) Stmt {
	return &DoStmt{r, s.Coherent, nil, s.Body, s.Cond}
}

type foreachRule struct {
	Tiled bool             `parser:"('foreach' | @'foreach_tiled')"`
	Dims  []*dimensionRule `parser:"'(' @@ (',' @@)* ')'"`
	Body  subStatement     `parser:"@@"`
}

type dimensionRule struct {
	extent
	Name valueName  `parser:"@@"`
	From assignment `parser:"'=' @@"`
	To   assignment `parser:"'...' @@"`
}

func (s *foreachRule) node(p *parser, r source.Range) Stmt {
	if len(s.Dims) > MaxDimensions {
		p.failf(s.Dims[MaxDimensions].Pos.Offset, "a foreach cannot have more than %d dimensions", MaxDimensions)
	}
	loop := &ForeachStmt{Range: r, Tiled: s.Tiled, Body: s.Body}
	for _, d := range s.Dims {
		loop.Dims = append(loop.Dims, &Dimension{p.rangeOf(d.extent), d.Name.(*Ident), d.From, d.To})
	}
	return loop
}

type laneLoopRule struct {
	Lane  valueName    `parser:"( 'foreach_active' '(' @@"`
	Value valueName    `parser:"| 'foreach_unique' '(' @@"`
	X     expression   `parser:"  'in' @@ ) ')'"`
	Body  subStatement `parser:"@@"`
}

func (s *laneLoopRule) node(_ *parser, r source.Range) Stmt {
	if s.Lane != nil {
		return &ForeachActiveStmt{r, nil, s.Lane.(*Ident), s.Body}
	}
	return &ForeachUniqueStmt{r, nil, s.Value.(*Ident), s.X, s.Body}
}

type returnRule struct {
	X expression `parser:"'return' (';' | @@ ';')"`
}

func (s *returnRule) node(_ *parser, r source.Range) Stmt { return &ReturnStmt{r, s.X} }

type jumpRule struct {
	Word  string      `parser:"( @('break' | 'continue' | 'sync')"`
	Label lexer.Token `parser:"| 'goto' @Ident ) ';'"`
}

func (s *jumpRule) node(p *parser, r source.Range) Stmt {
	switch s.Word {
	case "break":
		return &BreakStmt{r}
	case "continue":
		return &ContinueStmt{r}
	case "sync":
		return &SyncStmt{r}
	}
	return &GotoStmt{r, p.identAt(s.Label)}
}

type launchRule struct {
	extent
	Listed    []assignment `parser:"'launch' ( '[' @@ (',' @@)* ']'"`
	Bracketed []assignment `parser:"           ('[' @@ ']')* )?"`
	Call      taskCall     `parser:"@@ ';'"`
}

func (s *launchRule) node(p *parser, r source.Range) Stmt {
	counts := expressions(append(s.Listed, s.Bracketed...))
	if len(counts) > 3 || len(s.Listed) > 1 && len(s.Bracketed) > 0 {
		p.failf(s.Pos.Offset, "launch takes up to three counts, as [n0, n1, n2] or [n2][n1][n0]")
	}
	if len(s.Bracketed) > 0 {
		slices.Reverse(counts)
	}
	return &LaunchStmt{r, counts, s.Call.(*CallExpr)}
}

func (p *parser) taskCall() *CallExpr {
	start := p.index()
	call, ok := p.fullExpression(p.unary).(*CallExpr)
	if !ok {
		p.failf(start, "launch needs a call of a task, such as 'launch[n] f(x)'")
	}
	return call
}

type deleteRule struct {
	X expression `parser:"'delete' ('[' ']')? @@ ';'"`
}

func (s *deleteRule) node(_ *parser, r source.Range) Stmt { return &DeleteStmt{r, s.X} }

type printRule struct {
	Format stringLiteral `parser:"( 'print' '(' @@"`
	Args   []assignment  `parser:"  (',' @@)*"`
	Text   stringLiteral `parser:"| '__assert' '(' @@"`
	Cond   expression    `parser:"  ',' @@ ) ')' ';'"`
}

func (s *printRule) node(_ *parser, r source.Range) Stmt {
	if s.Format == nil {
		return &AssertStmt{r, s.Text.(*StringLit), s.Cond}
	}
	return &PrintStmt{r, s.Format.(*StringLit), expressions(s.Args)}
}

type unrollRule struct {
	Disable bool       `parser:"( @'nounroll':Pragma"`
	Count   assignment `parser:"| 'unroll':Pragma @@? ) PragmaEnd"`
}

// unrolledLoop reads a loop with a pragma before it.
func (p *parser) unrolledLoop() Stmt {
	start := p.index()
	r := match[unrollRule](p)
	unroll := &Unroll{p.since(start), r.Disable, r.Count}
	if p.peek().Type == pragmaToken {
		p.failf(p.index(), "a loop can have only one unroll pragma")
	}
	loop := p.statement()
	switch loop := loop.(type) {
	case *ForStmt:
		loop.Unroll = unroll
	case *WhileStmt:
		loop.Unroll = unroll
	case *DoStmt:
		loop.Unroll = unroll
	case *ForeachStmt:
		loop.Unroll = unroll
	case *ForeachActiveStmt:
		loop.Unroll = unroll
	case *ForeachUniqueStmt:
		loop.Unroll = unroll
	default:
		p.errorAt(start, unroll.Range, "'#pragma %s' must come just before a loop", p.token(start).Value)
	}
	return loop
}

func (p *parser) statement() Stmt {
	start := p.index()
	switch t := p.peek(); {
	case t.Value == "{":
		return p.block()
	case p.accept(";"):
		return &EmptyStmt{p.since(start)}
	case t.Type == pragmaToken:
		return p.unrolledLoop()
	case t.Type == identToken && p.ahead(1).Value == ":":
		label := p.ident()
		p.expect(":")
		return &LabelStmt{p.since(start), label}
	case t.Value == "unmasked" && p.ahead(1).Value == "{":
		p.lex.Next()
		body := p.block()
		return &UnmaskedStmt{p.since(start), body}
	case t.Value == "else":
		p.failf(start, "this 'else' has no 'if' before it")
	case t.Value == "template":
		p.failf(start, "a template cannot be declared inside a function")
	case t.Type == keywordToken:
		mark := p.scopes.open()
		if rule := p.keywordStatement(); rule != nil {
			p.scopes.close(mark)
			return rule.node(p, p.since(start))
		}
	}
	return p.simpleStatement()
}

// simpleStatement reads a declaration or an expression, and its semicolon.
func (p *parser) simpleStatement() Stmt {
	if p.startsType(0) || p.looksLikeType(0) {
		return p.declaration(variable, false).(*Declaration)
	}
	start := p.index()
	x := p.fullExpression(p.expression)
	p.expect(";")
	return &ExprStmt{p.since(start), x}
}

// subStatement reads the body of an if, switch or loop.
func (p *parser) subStatement() Stmt {
	if p.token(p.index()-1).Value == "else" && (p.at("if") || p.at("cif")) {
		if p.elseIfs++; p.elseIfs > MaxElseIfs {
			p.giveUpf("this chain has more than %d 'else if's; use a switch or a table", MaxElseIfs)
		}
		s := p.statement()
		p.elseIfs--
		return s
	}
	if p.at("{") {
		return p.block()
	}
	p.nest()
	start, mark := p.index(), p.scopes.open()
	stmts := []Stmt{p.statement()}
	for isLabel(stmts[len(stmts)-1]) {
		stmts = append(stmts, p.statement())
	}
	p.scopes.close(mark)
	p.depth--
	if len(stmts) == 1 {
		return stmts[0]
	}
	return &Block{p.since(start), stmts}
}

func isLabel(s Stmt) bool {
	switch s.(type) {
	case *CaseStmt, *LabelStmt:
		return true
	}
	return false
}

// block reads statements in braces, and goes on after a faulty one.
func (p *parser) block() *Block {
	p.nest()
	start, mark := p.index(), p.scopes.open()
	p.expect("{")
	b := &Block{}
	for !p.at("}") && !p.peek().EOF() {
		first := p.index()
		if f := p.try(func() { b.Stmts = append(b.Stmts, p.statement()) }); f != nil {
			if f.whole || p.diags.ErrorCount() >= maxErrors {
				panic(&failure{whole: true})
			}
			p.skipStatement(first)
			b.Stmts = append(b.Stmts, p.badDecl(first))
		}
	}
	if !p.accept("}") {
		p.unclosedBlock(start)
	}
	p.scopes.close(mark)
	p.depth--
	b.Range = p.since(start)
	return b
}

// unclosedBlock reports the missing end of the block at start, unless an earlier error may be the cause.
func (p *parser) unclosedBlock(start int) {
	if !p.broken {
		last := p.unit.Tokens[p.index()-1]
		d := p.errorAt(p.index(), source.Range{Pos: last.End, End: last.End}, "expected '}' after %s", describe(last))
		d.Notef(p.likelyUnclosed(start), "this '{' may be the one left open")
	}
	p.broken = true
}

// likelyUnclosed returns the first "{" from start on whose "}" is indented less than
// the line that opens it, and so was meant for an outer block; or else the one at start.
func (p *parser) likelyUnclosed(start int) source.Pos {
	type opener struct {
		pos    source.Pos
		indent int
	}
	var open []opener
	indent := 1
	for _, t := range p.unit.Tokens[start:p.index()] {
		if t.StartsLine() {
			indent = p.diags.Set.Position(t.Pos).Column
		}
		if t.Text == "{" {
			open = append(open, opener{t.Pos, indent})
		} else if last := len(open) - 1; t.Text == "}" && last >= 0 {
			if indent < open[last].indent && t.StartsLine() {
				return open[last].pos
			}
			open = open[:last]
		}
	}
	return p.unit.Tokens[start].Pos
}
