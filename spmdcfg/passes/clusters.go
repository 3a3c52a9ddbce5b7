package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// cluster is a run of gathers in one region that can all be made at the place
// of the first, because nothing between them writes memory or changes the mask.
// A run-time test can then choose a cheaper way to make them all.
type cluster struct {
	region  *spmdcfg.Region
	gathers []*spmdcfg.Value
	span    []*spmdcfg.Value // the region's values from the first gather to the last

	// indexing holds the gathers and the arithmetic that leads to their
	// addresses, operands first. inputs are the varying values it starts from.
	indexing, inputs []*spmdcfg.Value
}

// Limits on a cluster, which is copied for each test.
const (
	maxClusterGathers = 64
	maxIndexing       = 400
)

func isGather(v *spmdcfg.Value) bool {
	return v.Op == spmdcfg.OpLoad && v.Flags == 0 && v.Args[0].Shape.Varying && v.Args[0].Root().Shape.Uniform()
}

// computesIndex reports whether v is varying arithmetic from integers to an integer or address.
func computesIndex(v *spmdcfg.Value) bool {
	return v.Shape.Varying && v.Op.Is(spmdcfg.Elementwise) && v.Op != spmdcfg.OpVary && v.Op != spmdcfg.OpNative && !v.Type.IsFloat() &&
		!slices.ContainsFunc(v.Args, func(arg *spmdcfg.Value) bool { return arg.Type.IsFloat() })
}

// findClusters lists a region's clusters of two gathers or more, in order.
func findClusters(r *spmdcfg.Region) (found []*cluster) {
	var gathers []*spmdcfg.Value
	var first, last int
	indirect := map[*spmdcfg.Value]bool{} // what follows from a gather: true if not by index arithmetic alone
	finish := func() {
		if len(gathers) > 1 {
			c := &cluster{region: r, gathers: gathers, span: r.Values[first : last+1]}
			if c.traceIndexing() {
				found = append(found, c)
			}
		}
		if gathers != nil {
			gathers, indirect = nil, map[*spmdcfg.Value]bool{}
		}
	}
	for i, v := range r.Values {
		switch {
		case v.Op.Is(spmdcfg.Construct | spmdcfg.Effect):
			finish()
		case isGather(v):
			if indirect[v.Args[0]] || len(gathers) == maxClusterGathers {
				finish()
			}
			if gathers == nil {
				first = i
			}
			gathers, last, indirect[v] = append(gathers, v), i, false
		default:
			for _, arg := range v.Args {
				if through, follows := indirect[arg]; follows {
					indirect[v] = indirect[v] || through || !computesIndex(v)
				}
			}
		}
	}
	finish()
	return found
}

// traceIndexing fills in the indexing and its inputs, unless there is too much of it.
func (c *cluster) traceIndexing() bool {
	seen := map[*spmdcfg.Value]bool{}
	var visit func(v *spmdcfg.Value)
	visit = func(v *spmdcfg.Value) {
		if seen[v] || v.Shape.Uniform() || len(seen) > maxIndexing {
			return
		}
		seen[v] = true
		if !slices.Contains(c.gathers, v) && (!computesIndex(v) || v.Parent != c.region && v.Type != spmdcfg.Ptr) {
			c.inputs = append(c.inputs, v)
			return
		}
		for _, arg := range v.Args {
			visit(arg)
		}
		c.indexing = append(c.indexing, v)
	}
	for _, g := range c.gathers {
		visit(g)
	}
	return len(seen) <= maxIndexing
}

// shortcut is a cheaper way to make a cluster's gathers. It adds a condition that
// must hold in every active lane, and gives what to use for some values if it does.
type shortcut func(e *editor) (cond *spmdcfg.Value, instead substitution)

// substitution gives what stands for a value, or nil if nothing does.
type substitution func(*spmdcfg.Value) *spmdcfg.Value

// guardClusters puts each cluster that choose has a shortcut for behind a run-time test.
func (o *optimiser) guardClusters(fn *spmdcfg.Func, choose func(*cluster) shortcut) {
	o.rebuildStretches(fn, func(r *spmdcfg.Region) (found []stretch) {
		for _, c := range findClusters(r) {
			if s := choose(c); s != nil {
				found = append(found, stretch{c.span, func(e *editor) { c.guard(e, s) }})
			}
		}
		return found
	})
}

// guard adds the cluster's span again, with the gathers in the two arms of a test.
func (c *cluster) guard(e *editor, s shortcut) {
	early := c.needed()
	for _, v := range c.span {
		if early[v] {
			e.Append(v)
		}
	}
	cond, instead := s(e)
	choice := e.If(e.advisory(spmdcfg.OpAll, spmdcfg.Bool, cond), func() { c.copyIndexing(e, instead) }, func() { c.copyIndexing(e, nil) })
	for _, v := range c.span {
		switch {
		case slices.Contains(c.gathers, v):
			e.replaceByResult(v, choice)
		case !early[v]:
			e.Append(v)
		}
	}
}

// needed is the set of values in the span that lead to an address, and follow from no gather.
func (c *cluster) needed() map[*spmdcfg.Value]bool {
	needed := map[*spmdcfg.Value]bool{}
	for _, g := range c.gathers {
		needed[g] = true
	}
	for _, v := range slices.Backward(c.span) {
		for _, arg := range v.Args {
			needed[arg] = needed[arg] || needed[v]
		}
	}
	for v := range c.dependents() {
		delete(needed, v)
	}
	return needed
}

// dependents is the set of the gathers and what follows from them in the span.
func (c *cluster) dependents() map[*spmdcfg.Value]bool {
	set := map[*spmdcfg.Value]bool{}
	for _, v := range c.span {
		if slices.Contains(c.gathers, v) || slices.ContainsFunc(v.Args, func(arg *spmdcfg.Value) bool { return set[arg] }) {
			set[v] = true
		}
	}
	return set
}

// copyIndexing fills the current region with a copy of the indexing that yields the gathers' values.
func (c *cluster) copyIndexing(e *editor, instead substitution) {
	copier := newCloner(e.Func)
	for _, v := range slices.Concat(c.inputs, c.indexing) {
		var substitute *spmdcfg.Value
		if instead != nil {
			substitute = instead(v)
		}
		switch {
		case substitute != nil:
			copier.copies[v.Current()] = substitute
		case !slices.Contains(c.inputs, v):
			copied := e.Append(copier.value(v))
			copied.Shape = copied.InferShape()
		}
	}
	e.Region.Out = mapped(c.gathers, copier.copyOf)
}
