package passes

import (
	"maps"
	"slices"

	"spmdc/spmdcfg"
)

// maxVoteSize is the size, in values, of the largest region that a vote is shown to skip in vain.
const maxVoteSize = 400

// relaxVotes finds each any or all that only saves work, so that it does not keep gangs from running side by side.
//
//	if (any(c)) { x = c ? f(x) : x; }          for (...) { if (!any(c)) break; if (c) ... }
//
// What such a vote skips must change nothing in a lane where c is false, and
// must not fault there. In a loop, c must also stay false once it is.
func (o *optimiser) relaxVotes(fn *spmdcfg.Func) {
	uses, arriving := countUses(fn), arrivals(fn)
	fn.Body.Walk(func(v *spmdcfg.Value) {
		if v.Op != spmdcfg.OpIf {
			return
		}
		vote, inverted := exitCondition(v)
		if vote.Op != spmdcfg.OpAny && vote.Op != spmdcfg.OpAll || vote.Has(spmdcfg.Advisory) || uses[vote.ID]+uses[v.Args[0].ID] > 2 || vote.Parent != v.Parent {
			return
		}
		// A gang is idle if every lane votes no to any, or yes to all. It then takes this arm.
		now, idleArm := assumption{v.Parent, map[*spmdcfg.Value]bool{}}, 0
		now.assume(vote.Args[0], vote.Op == spmdcfg.OpAll)
		if (vote.Op == spmdcfg.OpAll) == inverted {
			idleArm = 1
		}
		loop := v.Parent.Owner
		if now.skipsNothing(v, idleArm) || idleArm == 0 && isTest(v) && v.Regions[0].Exit == loop && now.staysIdle(v, vote.Args[0], arriving[loop]) {
			vote.Flags |= spmdcfg.Advisory
			o.remarkf(fn, vote, "'%s' only saves work here, so several gangs can share it", vote.Op)
		}
	})
}

// assumption is what some Bool values hold in a lane.
type assumption struct {
	region *spmdcfg.Region // the vote's
	holds  map[*spmdcfg.Value]bool
}

func (a assumption) assume(v *spmdcfg.Value, holds bool) {
	a.holds[v] = holds
	if inverse, ok := negated(v); ok {
		a.assume(inverse, !holds)
	}
}

// assumptionDepth bounds how far truth and equal look.
const assumptionDepth = 6

// truth gives a Bool's value, if the assumption settles it.
func (a assumption) truth(v *spmdcfg.Value, depth int) (holds, known bool) {
	v = a.equal(v, depth)
	if holds, known = a.holds[v]; known || depth == 0 {
		return holds, known
	}
	if inverse, ok := negated(v); ok {
		holds, known = a.truth(inverse, depth-1)
		return !holds, known
	}
	if v.Op == spmdcfg.OpAnd || v.Op == spmdcfg.OpOr {
		deciding := v.Op == spmdcfg.OpOr
		return deciding, slices.ContainsFunc(v.Args, func(arg *spmdcfg.Value) bool {
			holds, known := a.truth(arg, depth-1)
			return known && holds == deciding
		})
	}
	return v.Int != 0, v.Op == spmdcfg.OpConst
}

// equal is what v comes to, if it is a choice that the assumption settles.
func (a assumption) equal(v *spmdcfg.Value, depth int) *spmdcfg.Value {
	if _, assumed := a.holds[v]; assumed || depth == 0 {
		return v
	}
	var cond, yes, no *spmdcfg.Value
	switch choice := v.Owner; {
	case v.Op == spmdcfg.OpSelect:
		cond, yes, no = v.Args[0], v.Args[1], v.Args[2]
	case v.Op == spmdcfg.OpResult && choice.Op == spmdcfg.OpIf && !mayLeave(choice):
		cond, yes, no = choice.Args[0], choice.Regions[0].Out[v.Position()], choice.Regions[1].Out[v.Position()]
	default:
		return v
	}
	switch holds, known := a.truth(cond, depth-1); {
	case !known:
		return v
	case holds:
		return a.equal(yes, depth-1)
	}
	return a.equal(no, depth-1)
}

func (a assumption) same(x, y *spmdcfg.Value) bool {
	return a.equal(x, assumptionDepth) == a.equal(y, assumptionDepth)
}

// harmless reports whether an idle gang can run some values beside a busy one, with no effect and no fault.
func (a assumption) harmless(values []*spmdcfg.Value) bool {
	return !slices.ContainsFunc(values, func(v *spmdcfg.Value) bool {
		switch v.Op {
		case spmdcfg.OpIf:
			holds, known := a.truth(v.Args[0], assumptionDepth)
			return (!known || holds) && !a.harmless(v.Regions[0].Values) || (!known || !holds) && !a.harmless(v.Regions[1].Values)
		case spmdcfg.OpLoad: // the busy gang makes it too
			return !v.Shape.Uniform() || underDivergence(v, a.region)
		case spmdcfg.OpAny, spmdcfg.OpAll:
			return false
		}
		return !v.Speculable()
	})
}

// skipsNothing reports whether the other arm of an if would give an idle gang what its own does.
func (a assumption) skipsNothing(v *spmdcfg.Value, idleArm int) bool {
	idle, busy := v.Regions[idleArm], v.Regions[1-idleArm]
	return len(idle.Values) == 0 && !isLarger(busy, maxVoteSize) && !mayLeave(v) && a.harmless(busy.Values) && slices.EqualFunc(idle.Out, busy.Out, a.same)
}

// staysIdle reports whether a gang that would leave a loop by test gets the same results from going on.
func (a assumption) staysIdle(test, cond *spmdcfg.Value, exits []*spmdcfg.Region) bool {
	body := test.Parent
	loop := body.Owner
	if loop.Op != spmdcfg.OpLoop || loop.Divergent || body.Exit != nil || isLarger(body, maxVoteSize) || mayLeave(loop) {
		return false
	}
	// Later iterations also know the flags that this one settles.
	later := assumption{body, map[*spmdcfg.Value]bool{}}
	for i, p := range loop.Params {
		if holds, known := a.truth(body.Out[i], assumptionDepth); known && p.Type == spmdcfg.Bool {
			later.holds[p] = holds
		}
	}
	if holds, known := later.truth(cond, assumptionDepth); (!known || holds != a.holds[cond]) && !a.isSettled(cond, loop, assumptionDepth) {
		return false
	}
	maps.Copy(later.holds, a.holds)
	at := slices.Index(body.Values, test)
	for i, leaving := range test.Regions[0].Out {
		p := later.equal(leaving, assumptionDepth)
		if definedIn(p, body) && (p.Owner != loop || !later.same(body.Out[p.Position()], p) || !a.same(body.Out[p.Position()], leaving)) ||
			!definedIn(p, body) && !a.same(p, leaving) || slices.ContainsFunc(exits, func(exit *spmdcfg.Region) bool {
			return !later.same(exit.Out[i], p) || !slices.Contains(body.Values[:at], exit.Owner) && !a.same(exit.Out[i], leaving)
		}) {
			return false
		}
	}
	return later.harmless(body.Values[:at]) && a.harmless(body.Values[at:])
}

// isSettled reports whether v follows from nothing that an idle lane changes in a loop.
func (a assumption) isSettled(v, loop *spmdcfg.Value, depth int) bool {
	switch body := loop.Body(); {
	case !definedIn(v, body):
		return true
	case v.Owner == loop:
		return a.same(body.Out[v.Position()], v)
	}
	return depth > 0 && v.Speculable() && !slices.ContainsFunc(v.Args, func(arg *spmdcfg.Value) bool { return !a.isSettled(arg, loop, depth-1) })
}
