package check

import (
	"maps"
	"slices"

	"spmdc/frontend/syntax"
	"spmdc/frontend/typed"
	"spmdc/frontend/types"
)

// label is a label and where it stands.
type label struct {
	*openStmt
	gotosBefore int
}

// pendingGoto is a goto whose label may be yet to come.
type pendingGoto struct {
	*openStmt
	name *syntax.Ident
}

// jumpStatement checks the statements that send lanes elsewhere, and the labels that they go to.
func (c *checker) jumpStatement(s syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.SwitchStmt:
		c.switchStatement(s)
	case *syntax.CaseStmt:
		c.caseLabel(s)
	case *syntax.BreakStmt:
		c.leave(s, typed.Break, "break")
	case *syntax.ContinueStmt:
		c.leave(s, typed.Continue, "continue")
	case *syntax.ReturnStmt:
		c.returnStatement(s)
	case *syntax.GotoStmt:
		c.gotoStatement(s)
	case *syntax.LabelStmt:
		if old := c.body.labels[s.Name.Name]; old != nil {
			c.errorf(s.Name, "the label '%s' is already defined", s.Name.Name).Notef(old.Pos, "the earlier one is here")
			return
		}
		put(&c.body.labels, s.Name.Name, &label{c.leaf(&typed.Stmt{Kind: typed.Label, Pos: s.Pos}), len(c.body.gotos)})
	}
}

// leaf adds s to the innermost block, and gives its place in the chain of open statements.
func (c *checker) leaf(s *typed.Stmt) *openStmt {
	block := c.body.open
	return &openStmt{Stmt: c.add(s), outer: block, depth: block.depth + 1}
}

// leave checks break and continue.
func (c *checker) leave(s syntax.Stmt, kind typed.StmtKind, keyword string) {
	from := c.body.open
	target := from
	for target != nil && target.Kind != typed.Loop && target != from.gang && (target.Kind != typed.Switch || kind == typed.Continue) {
		target = target.outer
	}
	switch {
	case target == nil && kind == typed.Break:
		c.errorf(s, "'break' is outside any loop or switch")
	case target == nil:
		c.errorf(s, "'continue' is outside any loop")
	case target == from.gang && kind == typed.Break:
		c.leavesGang(s, keyword)
	default:
		target.Continued = target.Continued || kind == typed.Continue
		c.body.Diverges = c.body.Diverges || from.control != target.outer.control
		escape(from, target)
		c.add(&typed.Stmt{Kind: kind, Pos: s.Span().Pos, Target: target.Stmt})
	}
}

func (c *checker) leavesGang(s syntax.Stmt, keyword string) {
	gang := c.body.open.gang
	c.errorf(s, "'%s' cannot leave a %s", keyword, loopKeyword(gang.Stmt)).
		Notef(gang.Pos, "its iterations have no order; use 'continue' to skip the rest of one")
}

// escape marks the statements that a jump leaves on its way out to target.
func escape(from, target *openStmt) {
	for ; from != target; from = from.outer {
		from.Escaped = true
	}
}

func (c *checker) returnStatement(s *syntax.ReturnStmt) {
	ret, result := &typed.Stmt{Kind: typed.Return, Pos: s.Pos}, c.body.Sig.Result
	switch {
	case s.X == nil && result.Kind != types.Void:
		c.errorf(s, "'%s' must return a value of type '%s'", c.body.Name, result)
	case s.X == nil:
	case result.Kind == types.Void:
		if ret.X = c.value(s.X); !ret.X.IsInvalid() && ret.X.Type.Kind != types.Void {
			c.errorf(ret.X, "'%s' returns void, so it cannot return a value", c.body.Name)
		}
	default:
		ret.X = c.initialiser(s.X, result, purpose{"cannot return '%[1]s' from '%[3]s', whose result is '%[2]s'", c.body.Name})
		if result.Kind == types.Reference && !ret.X.IsInvalid() && onStack(ret.X.Args[0]) {
			c.warnf(s.X, "this returns a reference to storage that ends with the function")
		}
	}
	if c.body.open.gang != nil {
		c.leavesGang(s, "return")
	}
	escape(c.body.open, nil)
	c.body.Returns++
	c.add(ret)
}

// onStack reports whether a place is within a local variable or a temporary.
func onStack(x *typed.Expr) bool {
	for x.Kind == typed.Member || x.Kind == typed.Element {
		x = x.Args[0]
	}
	return x.Kind == typed.Temporary || x.Kind == typed.Variable && !x.Var.IsStatic()
}

func (c *checker) switchStatement(s *syntax.SwitchStmt) {
	tag := c.value(s.Tag)
	switch t := tag.Type; {
	case tag.IsInvalid():
	case !t.IsArithmetic():
		tag = c.fail(tag, "a switch needs an integer or an enum, not '%s'", describe(tag))
	case t.IR().Bits() < 32 || t.IsFloat():
		tag = changeKind(tag, types.Basic(types.Int32, t.Rate))
	}
	choice := c.add(&typed.Stmt{Kind: typed.Switch, Pos: s.Pos, X: tag})
	c.inside(choice, tag, func() {
		c.body.open.cases = map[int64]*typed.Stmt{}
		choice.Body = c.substatement(s.Body)
	})
}

func (c *checker) caseLabel(s *syntax.CaseStmt) {
	choice := c.body.open
	for choice != nil && choice.Kind != typed.Switch {
		choice = choice.outer
	}
	if choice == nil {
		c.errorf(s, "this label is outside any switch")
		return
	}
	target := c.leaf(&typed.Stmt{Kind: typed.Label, Pos: s.Pos})
	jump := c.route(s, target, choice.depth+1, true)
	if jump.Landing != jump.Label && choice.X.Type.IsVarying() {
		c.body.Diverges = true
	}
	if s.Value == nil {
		if choice.Jump != nil {
			c.errorf(s, "this switch already has a default").Notef(choice.Jump.Label.Pos, "the earlier one is here")
		}
		choice.Jump = jump
		return
	}
	n, ok := c.integerConstant(c.value(s.Value), "the value of a case")
	if !ok || choice.X.IsInvalid() {
		return
	}
	value := choice.X.Type.IR().Wrap(n)
	if old := choice.cases[value]; old != nil {
		c.errorf(s.Value, "this switch already has a case for %d", n).Notef(old.Pos, "the earlier one is here")
	}
	choice.cases[value] = target.Stmt
	choice.Cases = append(choice.Cases, typed.Case{Value: value, Jump: jump})
}

func (c *checker) gotoStatement(s *syntax.GotoStmt) {
	switch open := c.body.open; {
	case open.gang != nil:
		c.leavesGang(s, "goto")
	case open.control != nil:
		d := c.errorf(s, "'goto' cannot be used under a varying condition, because the whole gang must take it")
		c.explainVarying(d, open.control)
	default:
		c.body.HasGoto = true
		c.body.gotos = append(c.body.gotos, pendingGoto{c.leaf(&typed.Stmt{Kind: typed.Goto, Pos: s.Pos}), s.Label})
	}
}

func (c *checker) resolveGotos() {
	for i, g := range c.body.gotos {
		target := c.body.labels[g.name.Name]
		if target == nil {
			c.suggest(c.errorf(g.name, "there is no label '%s' in this function", g.name.Name), g.name.Name,
				func() []string { return slices.Collect(maps.Keys(c.body.labels)) })
			continue
		}
		shared := sharedStatement(g.openStmt, target.openStmt)
		forward := shared.Kind == typed.Block && i < target.gotosBefore
		for shared.Kind != typed.Block {
			shared = shared.outer
		}
		escape(g.openStmt, shared)
		g.Jump = c.route(g.name, target.openStmt, shared.depth, forward)
	}
}

// sharedStatement is the innermost statement around both a and b.
func sharedStatement(a, b *openStmt) *openStmt {
	for a != b {
		if a.depth > b.depth {
			a = a.outer
		} else {
			b = b.outer
		}
	}
	return a
}

// route finds the way to a label from within the block around it at a depth.
func (c *checker) route(at syntax.Node, target *openStmt, depth int, forward bool) *typed.Jump {
	jump := &typed.Jump{Label: target.Stmt}
	seeks := !forward || target.depth > depth+1
	c.body.Seeks = c.body.Seeks || seeks
	landing := target
	for s := target; s.depth > depth; s = s.outer {
		if s.Kind == typed.Unmasked || s == s.gang {
			c.errorf(at, "cannot jump into a foreach or an unmasked block").Notef(s.Pos, "it starts here")
			break
		}
		if seeks && !slices.Contains(s.Entries, target.Stmt) {
			s.Entries = append(s.Entries, target.Stmt)
		}
		landing = s
	}
	if forward {
		jump.Landing, landing.Landing = landing.Stmt, true
	} else {
		jump.Restart, landing.outer.Restarts = landing.outer.Stmt, true
	}
	return jump
}
