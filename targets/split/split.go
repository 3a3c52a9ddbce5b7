// Package split lets LLVM use several cores on one large file. It divides a
// module into parts that compile apart, and joins their ELF objects into the
// one that the whole would have given. It imports only spmdcfg.
package split

import (
	"slices"

	"spmdc/spmdcfg"
)

// Sizes are counted in values. The parts depend on the module alone, never on
// the machine, so that every machine writes the same bytes.
const (
	partSize = 4000 // the least that is worth starting LLVM for
	maxParts = 4

	// A private function up to this size is copied into each part that calls
	// it, where LLVM can see into it. A larger one repays the cost of any call.
	copiedSize = 400
)

// node is a function with a body.
type node struct {
	fn      *spmdcfg.Func
	size    int
	callees []*node
	globals []*spmdcfg.Global
	single  bool // the program must have just one copy of it
}

// part is a set of functions.
type part struct {
	holds map[*node]bool
	size  int
}

// Module divides m, or returns it alone if it is small. Private symbols that
// the parts share become Hidden, in m too, and Join makes them private again.
func Module(m *spmdcfg.Module) []*spmdcfg.Module {
	nodes := graph(m)
	total := 0
	for _, n := range nodes {
		total += n.size
	}
	parts := pack(nodes, min(maxParts, total/partSize))
	if len(parts) < 2 {
		return []*spmdcfg.Module{m}
	}
	owners := expose(m, nodes, parts)
	modules := make([]*spmdcfg.Module, len(parts))
	for i, p := range parts {
		modules[i] = p.module(m, nodes, owners)
	}
	return modules
}

// graph lists the functions with bodies, in m's order.
func graph(m *spmdcfg.Module) (nodes []*node) {
	nodeOf := map[*spmdcfg.Func]*node{}
	for _, fn := range m.Funcs {
		if fn.Body != nil {
			nodeOf[fn] = &node{fn: fn, single: !fn.Internal}
			nodes = append(nodes, nodeOf[fn])
		}
	}
	for _, g := range m.Globals {
		for _, r := range g.Relocs {
			if target := nodeOf[r.Func]; target != nil {
				target.single = true
			}
		}
	}
	for _, n := range nodes {
		n.fn.Body.WalkRegions(func(r *spmdcfg.Region) {
			n.size += len(r.Values)
			n.note(nodeOf, r.Out, false)
			for _, v := range r.Values {
				n.note(nodeOf, v.Args, v.Op == spmdcfg.OpCall)
			}
		})
		n.single = n.single || n.size > copiedSize
	}
	return nodes
}

// note records the symbols among some operands, of which the first may be a callee.
func (n *node) note(nodeOf map[*spmdcfg.Func]*node, operands []*spmdcfg.Value, call bool) {
	for i, v := range operands {
		switch symbol := v.Aux; v.Op {
		case spmdcfg.OpGlobal:
			n.globals = append(n.globals, symbol.(*spmdcfg.Global))
		case spmdcfg.OpFunc:
			if target := nodeOf[symbol.(*spmdcfg.Func)]; target != nil {
				n.callees = append(n.callees, target)
				target.single = target.single || !call || i > 0 // addresses can be compared
			}
		}
	}
}

// pack gives each single function, the largest first, to the emptiest of count parts.
func pack(nodes []*node, count int) []*part {
	if count < 2 {
		return nil
	}
	parts := make([]*part, count)
	for i := range parts {
		parts[i] = &part{holds: map[*node]bool{}}
	}
	for _, n := range slices.SortedStableFunc(slices.Values(nodes), func(a, b *node) int { return b.size - a.size }) {
		if n.single {
			slices.MinFunc(parts, func(a, b *part) int { return a.size - b.size }).add(n)
		}
	}
	return slices.DeleteFunc(parts, func(p *part) bool { return len(p.holds) == 0 })
}

// add puts n in the part, with copies of the small functions that it needs.
func (p *part) add(n *node) {
	p.holds[n] = true
	p.size += n.size
	for _, callee := range n.callees {
		if !callee.single && !p.holds[callee] {
			p.add(callee)
		}
	}
}

// expose picks the part that defines each global, and lets the parts reach each other's symbols.
func expose(m *spmdcfg.Module, nodes []*node, parts []*part) map[*spmdcfg.Global]*part {
	owners := map[*spmdcfg.Global]*part{}
	shareFunc := func(fn *spmdcfg.Func) { fn.Hidden, fn.Internal = fn.Hidden || fn.Internal, false }
	shareGlobal := func(g *spmdcfg.Global) { g.Hidden, g.Internal = g.Hidden || g.Internal, false }
	for _, p := range parts {
		for _, n := range nodes {
			if !p.holds[n] {
				continue
			}
			for _, callee := range n.callees {
				if !p.holds[callee] {
					shareFunc(callee.fn)
				}
			}
			for _, g := range n.globals {
				if owners[g] == nil {
					owners[g] = p
				} else if owners[g] != p {
					shareGlobal(g)
				}
			}
		}
	}
	for _, g := range m.Globals {
		if owners[g] == nil {
			owners[g] = parts[0]
		}
		for _, r := range g.Relocs {
			if r.Func != nil {
				shareFunc(r.Func)
			} else {
				shareGlobal(r.Global)
			}
		}
	}
	return owners
}

// module holds the part's own symbols, and declarations of the others that it can see.
func (p *part) module(whole *spmdcfg.Module, nodes []*node, owners map[*spmdcfg.Global]*part) *spmdcfg.Module {
	m := &spmdcfg.Module{Width: whole.Width}
	for _, g := range whole.Globals {
		if owners[g] == p {
			m.Globals = append(m.Globals, g)
		} else if !g.Internal {
			declaration := *g
			declaration.Extern = true
			m.Globals = append(m.Globals, &declaration)
		}
	}
	for _, fn := range whole.Funcs {
		if fn.Body == nil {
			m.Funcs = append(m.Funcs, fn)
		}
	}
	for _, n := range nodes {
		if p.holds[n] {
			m.Funcs = append(m.Funcs, n.fn)
		} else if !n.fn.Internal {
			declaration := spmdcfg.NewFunc(n.fn.Name, n.fn.Sig)
			declaration.Hidden = n.fn.Hidden
			m.Funcs = append(m.Funcs, declaration)
		}
	}
	return m
}
