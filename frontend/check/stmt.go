package check

import (
	"fmt"
	"strings"

	"spmdc/frontend/syntax"
	"spmdc/frontend/typed"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

// body is the state of the function whose statements are being checked.
type body struct {
	*typed.Func
	scope  *scope
	open   *openStmt // the innermost statement that is not yet finished
	labels map[string]*label
	gotos  []pendingGoto
}

// openStmt is a statement with others in it, and the chain of those around it.
type openStmt struct {
	*typed.Stmt
	outer   *openStmt
	depth   int
	control *typed.Expr // the innermost varying condition, here or further out
	gang    *openStmt   // the innermost foreach of any kind, here or further out
	cases   map[int64]*typed.Stmt
}

// functionBody checks the definition of f, in the scope around it.
func (c *checker) functionBody(f *function) {
	def := f.definition
	if def.Broken {
		return
	}
	// A task's variables, and names found to be undeclared, go in a scope around the parameters'.
	inner := c.context
	inner.body = &body{Func: f.Func, scope: &scope{outer: c.scope}}
	inner.scope = &scope{outer: inner.body.scope}
	c.in(inner, func() {
		c.parameters(f)
		f.Body, f.End = c.substatement(def.Body), def.Body.End-1
		c.resolveGotos()
	})
}

func (c *checker) parameters(f *function) {
	d := f.definition.Declarator
	if result := f.Sig.Result; result.Kind != types.Void {
		c.requireSize(d.Name, result, "the result of a function")
	}
	for i, p := range d.Func().Params {
		v := &typed.Var{Pos: p.Pos, Type: f.Sig.Params[i].Type}
		f.Params = append(f.Params, v)
		e := &entity{variable: v}
		if !c.requireSize(p, v.Type, "a parameter") {
			e = &entity{value: invalid()}
		}
		if name := p.Declarator.Name; name != nil {
			v.Name, v.Pos = name.Name, name.Pos
			c.declareValue(name, e)
		}
	}
	if f.Sig.Task {
		for _, name := range typed.TaskVariables() {
			v := &typed.Var{Name: name, Pos: f.Pos, Type: uniform(types.Uint32).WithConst(true)}
			f.Params = append(f.Params, v)
			put(&c.body.scope.values, name, &entity{pos: f.Pos, variable: v})
		}
	}
}

// inside runs work with s open. cond is s's own condition, if it has one.
func (c *checker) inside(s *typed.Stmt, cond *typed.Expr, work func()) {
	open := &openStmt{Stmt: s, outer: c.body.open}
	if outer := open.outer; outer != nil {
		open.depth, open.control, open.gang = outer.depth+1, outer.control, outer.gang
	}
	if cond != nil && cond.Type.IsVarying() {
		open.control = cond
	}
	if typed.Foreach <= s.Kind && s.Kind <= typed.ForeachUnique {
		open.gang = open
	}
	c.body.open = open
	work()
	c.body.open = open.outer
}

// add appends s to the innermost block.
func (c *checker) add(s *typed.Stmt) *typed.Stmt {
	block := c.body.open
	block.List = append(block.List, s)
	return s
}

// block makes a block, with a scope of its own, of the statements that work adds.
func (c *checker) block(at syntax.Node, work func()) *typed.Stmt {
	block := &typed.Stmt{Kind: typed.Block, Pos: at.Span().Pos}
	c.nested(func() { c.inside(block, nil, work) })
	return block
}

// substatement checks the body of a control statement.
func (c *checker) substatement(s syntax.Stmt) *typed.Stmt {
	return c.block(s, func() {
		if block, ok := s.(*syntax.Block); ok {
			c.statements(block.Stmts)
		} else {
			c.statement(s)
		}
	})
}

func (c *checker) statements(list []syntax.Stmt) {
	for _, s := range list {
		c.statement(s)
	}
}

func (c *checker) statement(s syntax.Stmt) {
	pos := s.Span().Pos
	switch s := s.(type) {
	case *syntax.Declaration:
		c.declaration(s)
	case *syntax.BadDecl:
		c.badDeclaration(s)
	case *syntax.Block:
		c.add(c.substatement(s))
	case *syntax.ExprStmt:
		c.add(&typed.Stmt{Kind: typed.Evaluate, Pos: pos, X: c.discard(c.expr(s.X))})
	case *syntax.IfStmt:
		c.ifStatement(s)
	case *syntax.ForStmt:
		c.add(c.block(s, func() {
			if s.Init != nil {
				c.statement(s.Init)
			}
			c.loop(&typed.Stmt{Pos: pos, Coherent: s.Coherent}, s.Unroll, s.Cond, s.Post, s.Body)
		}))
	case *syntax.WhileStmt:
		c.loop(&typed.Stmt{Pos: pos, Coherent: s.Coherent}, s.Unroll, s.Cond, nil, s.Body)
	case *syntax.DoStmt:
		c.loop(&typed.Stmt{Pos: pos, Coherent: s.Coherent, TestLast: true}, s.Unroll, s.Cond, nil, s.Body)
	case *syntax.ForeachStmt:
		c.foreach(s)
	case *syntax.ForeachActiveStmt:
		c.gangLoop(&typed.Stmt{Kind: typed.ForeachActive, Pos: pos}, uniform(types.Int64), s.Body, s.Name)
	case *syntax.ForeachUniqueStmt:
		c.foreachUnique(s)
	case *syntax.UnmaskedStmt:
		c.unmasked(s)
	case *syntax.LaunchStmt:
		c.launch(s)
	case *syntax.SyncStmt:
		c.add(&typed.Stmt{Kind: typed.Sync, Pos: pos})
	case *syntax.DeleteStmt:
		c.deleteStatement(s)
	case *syntax.PrintStmt:
		c.print(s)
	case *syntax.AssertStmt:
		c.assert(s)
	default:
		c.jumpStatement(s)
	}
}

// unmasked checks an unmasked block. As in ispc, and as Embree's headers
// expect, the variables that it declares can still be named after it.
func (c *checker) unmasked(s *syntax.UnmaskedStmt) {
	region := c.add(&typed.Stmt{Kind: typed.Unmasked, Pos: s.Pos})
	var inner *scope
	c.inside(region, nil, func() {
		region.Body = c.block(s.Body, func() {
			inner = c.scope
			c.statements(s.Body.Stmts)
		})
	})
	for name, e := range inner.values {
		if old := c.scope.values[name]; (old == nil || old.lent) && !c.inLibrary {
			put(&c.scope.values, name, &entity{pos: e.pos, variable: e.variable, value: e.value, lent: true})
		}
	}
}

func (c *checker) ifStatement(s *syntax.IfStmt) {
	cond := c.condition(c.expr(s.Cond))
	if c.inLibrary && cond.Kind == typed.Const {
		// The library's templates rely on the dead arm going unchecked.
		if cond.Int != 0 {
			c.add(c.substatement(s.Then))
		} else if s.Else != nil {
			c.add(c.substatement(s.Else))
		}
		return
	}
	branch := c.add(&typed.Stmt{Kind: typed.If, Pos: s.Pos, X: cond, Coherent: s.Coherent, Unlikely: isUnlikely(s.Cond)})
	c.inside(branch, cond, func() {
		branch.Body = c.substatement(s.Then)
		if s.Else != nil {
			branch.Else = c.substatement(s.Else)
		}
	})
}

func (c *checker) loop(loop *typed.Stmt, unroll *syntax.Unroll, cond, post syntax.Expr, body syntax.Stmt) {
	loop.Kind, loop.Unrolling = typed.Loop, c.unrolling(unroll)
	if cond != nil {
		loop.X = c.condition(c.expr(cond))
	}
	if post != nil {
		loop.Post = c.discard(c.expr(post))
	}
	c.inside(c.add(loop), loop.X, func() { loop.Body = c.substatement(body) })
}

// unrolling checks the pragma before a loop, if it has one.
func (c *checker) unrolling(pragma *syntax.Unroll) spmdcfg.Unrolling {
	switch {
	case pragma == nil:
		return spmdcfg.Unrolling{}
	case pragma.Disable:
		return spmdcfg.Unrolling{Times: 1}
	case pragma.Count == nil:
		return spmdcfg.Unrolling{Fully: true}
	}
	times, _ := c.length(pragma.Count, "the count of #pragma unroll", 1<<31)
	return spmdcfg.Unrolling{Times: times}
}

func (c *checker) foreach(s *syntax.ForeachStmt) {
	c.unrolling(s.Unroll) // the optimiser chooses how many gangs run at once
	for open := c.body.open; open != nil && open.Kind != typed.Unmasked; open = open.outer {
		if open.Kind == typed.Foreach {
			c.errorf(s.Dims[0], "a foreach cannot be nested in another").Notef(open.Pos, "the outer foreach is here").
				Notef(0, "give the outer one another dimension, or use a for loop")
			break
		}
	}
	loop := &typed.Stmt{Kind: typed.Foreach, Pos: s.Pos, Tiled: s.Tiled}
	var names []*syntax.Ident
	for _, dim := range s.Dims {
		names = append(names, dim.Name)
		loop.Exprs = append(loop.Exprs,
			c.convert(c.expr(dim.From), uniform(types.Int32), usedAs("the start of a foreach")),
			c.convert(c.expr(dim.To), uniform(types.Int32), usedAs("the end of a foreach")))
	}
	c.gangLoop(loop, varying(types.Int32), s.Body, names...)
}

func (c *checker) foreachUnique(s *syntax.ForeachUniqueStmt) {
	x := c.value(s.X)
	if !x.IsInvalid() && !x.Type.IsScalar() {
		x = c.fail(x, "foreach_unique needs a number, an enum or a pointer, not '%s'", describe(x))
	}
	loop := &typed.Stmt{Kind: typed.ForeachUnique, Pos: s.Pos, X: changeType(x, x.Type.WithRate(types.Varying))}
	c.gangLoop(loop, x.Type.WithRate(types.Uniform), s.Body, s.Name)
}

// gangLoop checks the body of a foreach of any kind, with its variables of type t.
func (c *checker) gangLoop(loop *typed.Stmt, t *types.Type, body syntax.Stmt, names ...*syntax.Ident) {
	c.add(loop)
	c.nested(func() {
		for _, name := range names {
			v := &typed.Var{Name: name.Name, Pos: name.Pos, Type: t.WithConst(true), Storage: typed.Index}
			c.origins[v] = "a " + loopKeyword(loop) + " index"
			loop.Vars = append(loop.Vars, v)
			c.declareValue(name, &entity{variable: v})
		}
		c.inside(loop, nil, func() { loop.Body = c.substatement(body) })
	})
}

func loopKeyword(loop *typed.Stmt) string {
	switch loop.Kind {
	case typed.ForeachActive:
		return "foreach_active"
	case typed.ForeachUnique:
		return "foreach_unique"
	}
	return "foreach"
}

func (c *checker) launch(s *syntax.LaunchStmt) {
	launch := &typed.Stmt{Kind: typed.Launch, Pos: s.Pos}
	for i := range 3 {
		count := constant(uniform(types.Int32), 1)
		if i < len(s.Counts) {
			count = c.convert(c.expr(s.Counts[i]), count.Type, usedAs("a count of tasks"))
		}
		launch.Exprs = append(launch.Exprs, count)
	}
	launch.X = c.call(s.Call, true)
	if x := launch.X; !x.IsInvalid() && (x.Kind != typed.Call || !x.Args[0].Type.Elem.Sig.Task) {
		c.errorf(s.Call, "only a task can be launched")
	}
	c.body.Launches = true
	c.add(launch)
}

func (c *checker) deleteStatement(s *syntax.DeleteStmt) {
	c.needC(s, "delete")
	x := c.expr(s.X)
	if !x.IsInvalid() && x.Type.Kind != types.Pointer {
		c.errorf(x, "delete needs a pointer, not '%s'", describe(x))
	}
	c.add(&typed.Stmt{Kind: typed.Delete, Pos: s.Pos, X: x})
}

func (c *checker) print(s *syntax.PrintStmt) {
	c.needC(s, "print")
	args := c.values(s.Args)
	for _, x := range args {
		if !x.IsInvalid() && !x.Type.Component().IsScalar() {
			c.errorf(x, "print cannot show '%s'; print its members", describe(x))
		}
	}
	switch places := strings.Count(s.Format.Value, "%"); {
	case places > len(args):
		c.errorf(s.Format, "the format has %s, and print has %s after it", plural(places, "'%' sign"), plural(len(args), "value")).
			Notef(0, "each '%%' stands for one value of any type; nothing follows it")
	case places < len(args):
		c.errorf(args[places], "the format has no '%%' for this value")
	}
	c.add(&typed.Stmt{Kind: typed.Print, Pos: s.Pos, Text: s.Format.Value, Exprs: args})
}

func (c *checker) assert(s *syntax.AssertStmt) {
	cond := c.condition(c.expr(s.Cond))
	if !c.cfg.NoAssertions {
		c.needC(s, "assert")
		message := fmt.Sprintf("%s: Assertion failed: %s\n", c.diags.Set.Position(s.Pos), s.Text.Value)
		c.add(&typed.Stmt{Kind: typed.Assert, Pos: s.Pos, X: cond, Text: message})
	}
}
