package build

import (
	"spmdc/frontend/typed"
	"spmdc/spmdcfg"
)

func (f *function) statement(s *typed.Stmt) {
	f.Pos = s.Pos
	if s.Kind != typed.Block && s.Kind != typed.Label && len(s.Entries) == 0 && !f.source.Library {
		f.Emit(spmdcfg.OpStatement, spmdcfg.Void)
	}
	switch s.Kind {
	case typed.Block:
		f.sequence(s, nil)
	case typed.Evaluate:
		f.effect(s.X)
	case typed.Declare:
		f.declaration(s)
	case typed.If:
		f.ifStatement(s)
	case typed.Loop:
		f.loop(s)
	case typed.Switch:
		f.switchStatement(s)
	case typed.Foreach:
		f.foreach(s)
	case typed.ForeachActive:
		f.eachLane(func(lane *value) { f.iteration(s, f.resize(lane, spmdcfg.I64)) })
	case typed.ForeachUnique:
		x := f.scalar(s.X)
		f.Pos = s.Pos
		f.eachValue(x, func(one *value) { f.iteration(s, one) })
	case typed.Unmasked:
		f.unmasked(s)
	case typed.Label:
		f.arrive(s)
	case typed.Goto:
		f.jump(s.Jump)
	case typed.Break:
		if !f.implied[s] {
			f.exit(f.targets[targetKey{s.Target, past}])
		}
	case typed.Continue:
		f.exit(f.targets[targetKey{s.Target, again}])
	case typed.Return:
		f.returnStatement(s)
	case typed.Launch:
		f.launch(s)
	case typed.Sync:
		f.sync()
	case typed.Delete:
		f.release(s.X)
	case typed.Print:
		f.print(s)
	case typed.Assert:
		f.assert(s)
	}
}

func (f *function) declaration(s *typed.Stmt) {
	v := s.Vars[0]
	at := f.vars[v].place
	if at.addr == nil {
		at = f.declare(v)
	}
	if s.X != nil {
		f.initialise(at, s.X)
	}
}

// arm builds s, unless it is nil, when called.
func (f *function) arm(s *typed.Stmt) func() {
	return func() {
		if s != nil {
			f.statement(s)
		}
	}
}

func (f *function) ifStatement(s *typed.Stmt) {
	var cond *value
	if len(s.Entries) == 0 {
		cond = f.scalar(s.X)
	} else {
		cond = f.conditionOrSeek(s)
	}
	f.Pos = s.Pos
	branch := f.If(cond, f.arm(s.Body), f.arm(s.Else))
	if s.Coherent {
		branch.Flags |= spmdcfg.Coherent
	}
	if s.Unlikely {
		branch.Flags |= spmdcfg.Unlikely
	}
}

func (f *function) loop(s *typed.Stmt) {
	loop := f.Loop(func(loop *value) {
		f.targets[targetKey{s, past}] = f.target(loop)
		test := func() {
			if s.X != nil {
				f.ExitIf(f.Not(f.scalar(s.X)), loop)
			}
		}
		switch {
		case s.TestLast:
		case len(s.Entries) == 0:
			test()
		default:
			f.If(f.seeking(s.Entries), nil, test)
		}
		f.iteration(s)
		if s.Post != nil {
			f.effect(s.Post)
		}
		if s.TestLast {
			test()
		}
	})
	if s.Coherent {
		loop.Flags |= spmdcfg.Coherent
	}
	if s.Unrolling != (spmdcfg.Unrolling{}) {
		loop.Aux = s.Unrolling
	}
}

// iteration builds the body of a loop of any kind, given the values of its indices.
func (f *function) iteration(s *typed.Stmt, indices ...*value) {
	for i, index := range indices {
		v := s.Vars[i]
		f.vars[v] = operand{scalar: index}
		if f.cfg.Debug {
			f.store(f.declare(v), index)
			f.vars[v] = operand{scalar: index}
		}
	}
	if !s.Continued {
		f.statement(s.Body)
		return
	}
	f.Block(func(block *value) {
		f.targets[targetKey{s, again}] = f.target(block)
		f.statement(s.Body)
	})
}
