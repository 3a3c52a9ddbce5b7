package guard

import (
	"slices"

	"spmdc/spmdcfg"
)

// flow is what the control flow of one function says about its integers.
type flow struct {
	position map[*spmdcfg.Value]int               // in textual order
	exits    map[*spmdcfg.Value]int               // how many exits leave or cross each construct
	filters  map[*spmdcfg.Region][]*spmdcfg.Value // each region's ifs with an arm that exits
	counters map[*spmdcfg.Value]*counter          // for the loops that have one
}

func newFlow(fn *spmdcfg.Func) *flow {
	f := &flow{
		position: map[*spmdcfg.Value]int{},
		exits:    map[*spmdcfg.Value]int{},
		filters:  map[*spmdcfg.Region][]*spmdcfg.Value{},
		counters: map[*spmdcfg.Value]*counter{},
	}
	fn.Body.WalkRegions(func(r *spmdcfg.Region) {
		if r.Exit == nil {
			return
		}
		for k := r.Owner; k != r.Exit; k = k.Parent.Owner {
			f.exits[k]++
		}
		f.exits[r.Exit]++
		if r.Owner.Op == spmdcfg.OpIf {
			f.filters[r.Outer()] = append(f.filters[r.Outer()], r.Owner)
		}
	})
	fn.Body.Walk(func(v *spmdcfg.Value) {
		f.position[v] = len(f.position)
		if v.Op == spmdcfg.OpLoop {
			f.counters[v] = f.findCounter(v)
		}
	})
	return f
}

func isLoop(v *spmdcfg.Value) bool { return v.Op == spmdcfg.OpLoop || v.Op == spmdcfg.OpForeach }

// loopsAround lists the loops that hold v, outermost first.
func loopsAround(v *spmdcfg.Value) []*spmdcfg.Value {
	var loops []*spmdcfg.Value
	for k := v.Parent.Owner; k != nil; k = k.Parent.Owner {
		if isLoop(k) {
			loops = append(loops, k)
		}
	}
	slices.Reverse(loops)
	return loops
}

// visibleAt reports whether v, which something in construct depends on, can be used just before it.
func visibleAt(v, construct *spmdcfg.Value) bool {
	return v.Op.IsLeaf() || v.Parent.Contains(construct.Parent)
}

// steady reports whether v is the same in every iteration of loop.
func steady(v, loop *spmdcfg.Value) bool { return steadyWithin(v, loop, 5) }

func steadyWithin(v, loop *spmdcfg.Value, depth int) bool {
	if visibleAt(v, loop) {
		return true
	}
	changes := func(arg *spmdcfg.Value) bool { return !steadyWithin(arg, loop, depth-1) }
	return depth > 0 && v.Op.Is(spmdcfg.Elementwise) && !slices.ContainsFunc(v.Args, changes)
}

// fact says that less + gap <= greater.
type fact struct {
	less, greater *spmdcfg.Value
	gap           int64
	unsigned      bool
}

// implied lists facts that follow from cond being as given, and reports whether they say all of it.
func implied(cond *spmdcfg.Value, holds bool, depth int) (facts []fact, whole bool) {
	both := func(x, y *spmdcfg.Value) ([]fact, bool) {
		first, _ := implied(x, holds, depth+1)
		second, _ := implied(y, holds, depth+1)
		return append(first, second...), false
	}
	if depth > 6 {
		return nil, false
	}
	switch op := cond.Op; {
	case op == spmdcfg.OpVary:
		return implied(cond.Args[0], holds, depth+1)
	case op == spmdcfg.OpXor && is(cond.Args[1], 1):
		return implied(cond.Args[0], !holds, depth+1)
	case op == spmdcfg.OpAnd && holds, op == spmdcfg.OpOr && !holds:
		return both(cond.Args[0], cond.Args[1])
	case op == spmdcfg.OpSelect && holds && is(cond.Args[2], 0):
		return both(cond.Args[0], cond.Args[1])
	case op == spmdcfg.OpSelect && !holds && is(cond.Args[1], 1):
		return both(cond.Args[0], cond.Args[2])
	case spmdcfg.OpSLt <= op && op <= spmdcfg.OpULe && cond.Args[0].Type.IsInt():
		f := fact{less: cond.Args[0], greater: cond.Args[1], unsigned: op >= spmdcfg.OpULt}
		if op == spmdcfg.OpSLt || op == spmdcfg.OpULt {
			f.gap = 1
		}
		if !holds {
			f.less, f.greater, f.gap = f.greater, f.less, 1-f.gap
		}
		return []fact{f}, true
	}
	return nil, false
}

// staying gives the facts about the lanes that get past an if with an arm that exits.
func staying(filter *spmdcfg.Value) (facts []fact, whole bool) {
	return implied(filter.Args[0], filter.Regions[0].Exit == nil, 0)
}

// maxFilters bounds the earlier exits of one region that are consulted for a value.
const maxFilters = 16

// factsAt lists what the conditions on the way to v say about its active lanes,
// looking no further out than scope.
func (f *flow) factsAt(v, scope *spmdcfg.Value) []fact {
	var all []fact
	for ; v != scope && v != nil; v = v.Parent.Owner {
		r := v.Parent
		for _, filter := range f.filters[r][:min(len(f.filters[r]), maxFilters)] {
			if f.position[filter] < f.position[v] && !f.isLoopTest(filter) {
				facts, _ := staying(filter)
				all = append(all, facts...)
			}
		}
		if r.Owner == nil || wakesLanes(r.Owner) {
			break
		}
		if r.Owner.Op == spmdcfg.OpIf && !f.isLoopTest(r.Owner) {
			facts, _ := implied(r.Owner.Args[0], r == r.Owner.Regions[0], 0)
			all = append(all, facts...)
		}
	}
	return all
}

// wakesLanes reports whether lanes that were inactive run in a construct.
func wakesLanes(v *spmdcfg.Value) bool {
	return v.Op == spmdcfg.OpForeach || v.Op == spmdcfg.OpUnmasked
}

// counter is a parameter that each iteration of a loop moves by a constant,
// and the test that ends the loop when it passes a limit.
type counter struct {
	param, limit *spmdcfg.Value
	next         *spmdcfg.Value // param + step
	test         *spmdcfg.Value // an if in the loop's body
	step         int64
	margin       int64 // the loop goes on while param is at least this far from the limit
	lead         int64 // the part of the margin that comes from testing next rather than param
	unsigned     bool
	whole        bool // the test says nothing else
}

func (f *flow) isLoopTest(v *spmdcfg.Value) bool {
	c := f.counters[v.Parent.Owner]
	return c != nil && c.test == v && c.whole
}

func (f *flow) findCounter(loop *spmdcfg.Value) *counter {
	for _, filter := range f.filters[loop.Body()] {
		facts, whole := staying(filter)
		for _, fact := range facts {
			if c := counterIn(fact, loop); c != nil {
				c.test, c.whole = filter, whole
				return c
			}
		}
	}
	return nil
}

// maxStep keeps arithmetic on steps far from overflow.
const maxStep = 1 << 30

// counterIn finds the counter of loop that a fact keeps from passing a limit.
func counterIn(f fact, loop *spmdcfg.Value) *counter {
	for _, param := range loop.Params {
		_, next, ok := param.Counter()
		if !ok {
			continue
		}
		c := &counter{param: param, next: next, step: next.Args[1].Int, margin: f.gap, unsigned: f.unsigned, limit: f.greater}
		tested := f.less
		if c.step < 0 {
			tested, c.limit = f.greater, f.less
		}
		if tested == next {
			c.lead = c.stride()
			c.margin += c.lead
		}
		if (tested == param || tested == next) && 0 < c.stride() && c.stride() < maxStep && steady(c.limit, loop) {
			return c
		}
	}
	return nil
}

func (c *counter) stride() int64 { return max(c.step, -c.step) }
