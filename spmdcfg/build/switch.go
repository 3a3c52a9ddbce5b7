package build

import (
	"slices"

	"spmdc/frontend/typed"
	"spmdc/spmdcfg"
)

// clause is some case labels in a row, and the statements up to the next one.
type clause struct {
	values    []int64
	isDefault bool
	list      []*typed.Stmt
}

func (f *function) switchStatement(s *typed.Stmt) {
	f.Block(func(block *value) {
		end := f.target(block)
		f.targets[targetKey{s, past}] = end
		if clauses, ok := clausesOf(s); ok {
			f.hoist(s.Body.List, true)
			f.clauses(s, clauses)
		} else {
			f.sequence(s.Body, func() { f.dispatch(s, end) })
		}
	})
}

// clausesOf splits the body of a switch, unless a label is nested in it or a goto leads into it.
func clausesOf(s *typed.Stmt) (clauses []clause, ok bool) {
	values := map[*typed.Stmt]int64{}
	for _, c := range s.Cases {
		values[c.Jump.Label] = c.Value
	}
	for _, stmt := range s.Body.List {
		n, isCase := values[stmt]
		isDefault := s.Jump != nil && s.Jump.Label == stmt
		last := len(clauses) - 1
		switch {
		case len(stmt.Entries) > 0 || stmt.Landing && !isCase && !isDefault:
			return nil, false
		case !isCase && !isDefault:
			if last >= 0 {
				clauses[last].list = append(clauses[last].list, stmt)
			}
			continue
		case last < 0 || len(clauses[last].list) > 0:
			clauses, last = append(clauses, clause{}), last+1
		}
		if isCase {
			clauses[last].values = append(clauses[last].values, n)
		}
		clauses[last].isDefault = clauses[last].isDefault || isDefault
	}
	return clauses, true
}

// clauses builds a switch as one if after another, so that it nests no deeper
// however long it is. A lane takes a clause if it matches or took the one before.
//
// Under a varying tag, a break that ends a clause is left out: its lanes match
// no later clause, and passes do more with an if that has no exit.
func (f *function) clauses(s *typed.Stmt, clauses []clause) {
	tag := f.scalar(s.X)
	var taken *value
	lingering := 0 // lanes of the clauses before this one may still be active
	for i, c := range clauses {
		body := func() {
			for _, stmt := range c.list {
				f.statement(stmt)
			}
		}
		last := lastOf(c.list)
		breaks := last != nil && last.Kind == typed.Break
		f.implied[last] = breaks && s.X.Type.IsVarying()
		if f.Pos = s.Pos; i == len(clauses)-1 && s.Jump != nil && lingering == 0 {
			body() // every lane that is left belongs here
			return
		}
		if c.isDefault {
			taken = f.either(taken, f.matchesNone(tag, slices.Concat(clauses[:lingering], clauses[i+1:])))
		} else {
			taken = f.matches(taken, tag, c.values)
		}
		f.If(taken, body, nil)
		if f.implied[last] {
			lingering = i + 1
		}
		if breaks || last != nil && (last.Kind == typed.Return || last.Kind == typed.Continue) {
			taken = nil
		}
	}
}

// lastOf is the statement that ends a list, looking into blocks, or nil.
func lastOf(list []*typed.Stmt) *typed.Stmt {
	if len(list) == 0 {
		return nil
	}
	if last := list[len(list)-1]; last.Kind != typed.Block {
		return last
	}
	return lastOf(list[len(list)-1].List)
}

// either is a or b, where nil stands for a false a.
func (f *function) either(a, b *value) *value {
	if a == nil {
		return b
	}
	return f.Binary(spmdcfg.OpOr, a, b)
}

// matches is whether already holds, or tag has one of the values.
func (f *function) matches(already, tag *value, values []int64) *value {
	for _, n := range values {
		already = f.either(already, f.Binary(spmdcfg.OpEq, tag, f.Const(tag.Type, n)))
	}
	return already
}

func (f *function) matchesNone(tag *value, clauses []clause) *value {
	some := f.Const(spmdcfg.Bool, 0)
	for _, c := range clauses {
		some = f.matches(some, tag, c.values)
	}
	return f.Not(some)
}

// dispatch jumps to the label that the tag picks.
func (f *function) dispatch(s *typed.Stmt, end target) {
	tag := f.scalar(s.X)
	for _, c := range s.Cases {
		f.Pos = c.Jump.Label.Pos
		f.If(f.matches(nil, tag, []int64{c.Value}), func() { f.jump(c.Jump) }, nil)
	}
	if f.Pos = s.Pos; s.Jump != nil {
		f.jump(s.Jump)
	} else {
		f.exit(end)
	}
}
