package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// Limits on sinking an arm.
const (
	minSunkCost   = 8  // of the arm, beyond carriedCost for each value that has to be kept for it
	carriedCost   = 2  // a blend at each exit
	maxRecomputed = 64 // operations of the loop that are repeated after it, so that fewer values are kept
)

// sinkExits moves the work that lanes do on their way out of a loop to after
// the loop, where it runs once instead of in each iteration that some lane leaves.
//
//	r = loop { if c { y = f(x); exit y }; ... }   ⇒   r, hit, x = loop { if c { exit _, true, x }; ... }; if hit { f(x) } else { r }
//
// The arm must only compute and load, from memory that no other lane changes in the loop.
func (o *optimiser) sinkExits(fn *spmdcfg.Func) {
	a, arriving := o.aliasesIn(fn), arrivals(fn)
	plans := map[*spmdcfg.Value]*sinking{}
	fn.Body.Walk(func(test *spmdcfg.Value) {
		if s := a.planSinking(test); s != nil && (plans[s.loop] == nil || plans[s.loop].gain < s.gain) {
			plans[s.loop] = s
		}
	})
	if len(plans) == 0 {
		return
	}
	done := map[*spmdcfg.Value]bool{} // the loops around one that has changed, whose plans are stale
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		s := plans[v]
		if s == nil || done[v] {
			return v
		}
		for outer := enclosingLoop(v); outer != nil; outer = enclosingLoop(outer) {
			done[outer] = true
		}
		o.remarkf(fn, s.arm.Owner, "what lanes compute as they leave the loop is computed once, after it")
		s.apply(e, arriving[v])
		return nil
	})
}

func enclosingLoop(v *spmdcfg.Value) *spmdcfg.Value {
	for r := v.Parent; r.Owner != nil; r = r.Outer() {
		if r.Owner.Op == spmdcfg.OpLoop {
			return r.Owner
		}
	}
	return nil
}

// sinking is an arm that leaves a loop, and what it needs from there.
type sinking struct {
	loop       *spmdcfg.Value
	arm        *spmdcfg.Region
	kept       []*spmdcfg.Value
	recomputed []*spmdcfg.Value // from those, operands first
	gain       int
}

func (a *aliases) planSinking(test *spmdcfg.Value) *sinking {
	if test.Op != spmdcfg.OpIf || !test.Divergent || test.Has(spmdcfg.Unlikely) || test.Regions[0].Exit == nil || len(test.Regions[0].Values) == 0 {
		return nil
	}
	s := &sinking{loop: enclosingLoop(test), arm: test.Regions[0]}
	if s.loop == nil || inside(s.arm.Exit, s.loop) || !a.canRunLater(s.arm, s.loop) {
		return nil
	}
	s.kept, _ = s.trace(0)
	if kept, recomputed := s.trace(maxRecomputed); len(kept) < len(s.kept) {
		s.kept, s.recomputed = kept, recomputed
	}
	// What is uniform in the loop is varying after it, which would make gathers of loads.
	usesMemory := s.arm.Any(func(v *spmdcfg.Value) bool { return v.Op.Is(spmdcfg.ReadsMemory) })
	if slices.ContainsFunc(s.kept, func(v *spmdcfg.Value) bool { return v.Type == spmdcfg.Ptr || usesMemory && !v.Shape.Varying }) {
		return nil
	}
	if s.gain = a.varyingCost(s.arm) - carriedCost*len(s.kept); s.gain < minSunkCost {
		return nil
	}
	return s
}

// canRunLater reports whether an arm gives each lane the same after the loop as when the lane left.
func (a *aliases) canRunLater(arm *spmdcfg.Region, loop *spmdcfg.Value) bool {
	return !slices.ContainsFunc(arm.Values, mayLeave) && !arm.Any(func(v *spmdcfg.Value) bool {
		switch v.Op {
		case spmdcfg.OpCall:
			return a.callSummary(v) != summary{} || v.Shape.Uniform()
		case spmdcfg.OpLoad:
			return isLarger(loop.Body(), maxDuplicated) || a.worst(v, collect(loop.Body(), a.writesMemory)) == mayOverlap
		}
		return !v.Op.Is(spmdcfg.Elementwise|spmdcfg.Construct) || resetsMask(v)
	})
}

// trace finds the values from the loop that the arm needs, looking through up to budget operations.
func (s *sinking) trace(budget int) (kept, recomputed []*spmdcfg.Value) {
	seen := map[*spmdcfg.Value]bool{}
	var visit func(v, _ *spmdcfg.Value)
	visit = func(v, _ *spmdcfg.Value) {
		if seen[v] || !definedIn(v, s.loop.Body()) || definedIn(v, s.arm) {
			return
		}
		seen[v] = true
		if budget--; budget < 0 || !v.Speculable() {
			kept = append(kept, v)
			return
		}
		for _, arg := range v.Args {
			visit(arg, v)
		}
		recomputed = append(recomputed, v)
	}
	forEachUse(s.arm, visit)
	return kept, recomputed
}

// apply adds the loop, whose exits are given, and the arm after it.
func (s *sinking) apply(e *editor, exits []*spmdcfg.Region) {
	loop, arm, c := e.Append(s.loop), s.arm, newCloner(e.Func)
	exits = slices.DeleteFunc(slices.Clone(exits), func(r *spmdcfg.Region) bool { return r == arm })
	// Where an exit has nothing to say, it repeats what the others do if it can: that needs no blend.
	anything := func(like *spmdcfg.Value) *spmdcfg.Value {
		if like = like.Current(); like.Owner == loop && like.Op == spmdcfg.OpParam || !definedIn(like, loop.Body()) && like.Owner != loop {
			return like
		}
		return e.Const(like.Type, 0)
	}
	unused := mapped(loop.Results, anything)
	if len(exits) > 0 {
		unused = mapped(exits[0].Out, anything)
	}
	after := e.If(e.Const(spmdcfg.Bool, 0), nil, nil)
	if arm.Exit == loop {
		after.Regions[1].Out = passResults(e.Func, loop, after)
	}
	after.Args[0] = e.Func.AddResult(loop, spmdcfg.Bool)
	for _, v := range s.kept {
		c.copies[v.Current()] = e.Func.AddResult(loop, v.Type)
	}
	before := mapped(s.recomputed, c.value)
	moved := c.region(arm)
	moved.Values = append(before, moved.Values...)
	if after.Regions[0] = moved; moved.Exit == loop {
		moved.Exit = nil
	}
	for _, r := range exits {
		r.Out = slices.Concat(r.Out, []*spmdcfg.Value{e.Const(spmdcfg.Bool, 0)}, mapped(s.kept, anything))
	}
	arm.Values, arm.Exit, arm.Out = nil, loop, slices.Concat(unused, []*spmdcfg.Value{e.Const(spmdcfg.Bool, 1)}, s.kept)
}
