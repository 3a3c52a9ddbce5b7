package program

import "slices"

// Shrink makes p as small as it can while fails holds. A smaller program need
// not compile or be well defined; fails must reject those.
func (p *Program) Shrink(fails func() bool) {
	s := shrinker{program: p, fails: fails, tried: map[string]bool{}}
	for size := 0; size != len(p.ISPC()); {
		size = len(p.ISPC())
		for _, step := range []func(*node){s.dropStatements, s.simplify} {
			p.body.walk(step)
			p.globals.walk(step)
		}
	}
}

type shrinker struct {
	program *Program
	fails   func() bool
	tried   map[string]bool
}

// walk visits n, and then what visit has left within it.
func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, part := range n.parts {
		if child, ok := part.(*node); ok {
			child.walk(visit)
		}
	}
}

// try turns n into smaller, if the program then still fails.
func (s *shrinker) try(n *node, smaller node) bool {
	if len(smaller.text(false)) >= len(n.text(false)) {
		return false
	}
	old := *n
	*n = smaller
	if source := s.program.ISPC(); !s.tried[source] {
		if s.tried[source] = true; s.fails() {
			return true
		}
	}
	*n = old
	return false
}

// nearest returns the outermost nodes within n that match.
func (n *node) nearest(match func(*node) bool) (found []*node) {
	for _, part := range n.parts {
		if child, ok := part.(*node); ok && match(child) {
			found = append(found, child)
		} else if ok {
			found = append(found, child.nearest(match)...)
		}
	}
	return found
}

func (s *shrinker) dropStatements(n *node) {
	if n.role == compound {
		_ = slices.ContainsFunc(n.nearest(func(c *node) bool { return c.role == list }), func(body *node) bool { return s.try(n, *body) })
	}
	if n.role == list {
		for i := len(n.parts) - 1; i >= 0; i-- {
			s.try(n, node{role: list, parts: slices.Delete(slices.Clone(n.parts), i, i+1)})
		}
	}
}

func (s *shrinker) simplify(n *node) {
	for n.role == expression {
		candidates := append([]*node{literal(n.t, 1), literal(n.t, 0)},
			n.nearest(func(c *node) bool { return c.role == expression && c.t == n.t })...)
		if !slices.ContainsFunc(candidates, func(c *node) bool { return s.try(n, *c) }) {
			return
		}
	}
}
