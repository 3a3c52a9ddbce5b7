package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// hoistInvariant moves work that is the same in every iteration out of its loop.
//
// Arithmetic that cannot trap moves from anywhere but a rarely taken arm. A load
// moves out of a loop if no store conflicts and it comes before any test; a costly
// one may follow the first test, which is then made beforehand too. A
// uniform load moves out of a foreach if every iteration starts by running it and
// no store in the loop conflicts; the foreach is then wrapped in a test for an
// empty range. The language leaves the order of iterations open, so a varying
// store through another pointer is no conflict for a load that comes before it.
func (o *optimiser) hoistInvariant(fn *spmdcfg.Func) {
	a := o.aliasesIn(fn)
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if !repeats(v) {
			return v
		}
		moved := hoistArithmetic(e, v, v.Body())
		if v.Op == spmdcfg.OpForeach {
			moved += a.hoistLoads(e, v)
		} else {
			moved += a.hoistLeadingLoads(e, v)
			moved += a.hoistTestedLoads(e, v)
			e.Append(v)
		}
		if moved > 0 {
			o.remarkf(fn, v, "moved loop-invariant work out of the loop")
		}
		return nil
	})
}

func isInvariant(v, loop *spmdcfg.Value) bool {
	return !slices.ContainsFunc(v.Args, func(arg *spmdcfg.Value) bool { return definedIn(arg, loop.Body()) })
}

func hoistArithmetic(e *editor, loop *spmdcfg.Value, r *spmdcfg.Region) (moved int) {
	r.Values = slices.DeleteFunc(r.Values, func(v *spmdcfg.Value) bool {
		for i, inner := range v.Regions {
			if !repeats(v) && (i > 0 || !v.Has(spmdcfg.Unlikely)) {
				moved += hoistArithmetic(e, loop, inner)
			}
		}
		if !v.Speculable() || !isInvariant(v, loop) {
			return false
		}
		e.Append(v)
		moved++
		return true
	})
	return moved
}

// hoistLeadingLoads moves the loads that come before a loop's first test, such as those in its condition.
func (a *aliases) hoistLeadingLoads(e *editor, loop *spmdcfg.Value) (moved int) {
	body := loop.Body()
	writes, leading := collect(body, a.writesMemory), true
	body.Values = slices.DeleteFunc(body.Values, func(v *spmdcfg.Value) bool {
		leading = leading && !v.Op.Is(spmdcfg.Construct|spmdcfg.Effect)
		if !isInvariant(v, loop) || !v.Speculable() && (!leading || v.Op != spmdcfg.OpLoad || a.worst(v, writes) != disjoint) {
			return false
		}
		e.Append(v)
		moved++
		return true
	})
	return moved
}

// hoistTestedLoads moves the gathers and strided loads that follow a loop's first test, under a copy of that test.
func (a *aliases) hoistTestedLoads(e *editor, loop *spmdcfg.Value) (moved int) {
	body := loop.Body()
	at := slices.IndexFunc(body.Values, func(v *spmdcfg.Value) bool { return !v.Speculable() })
	if at < 0 || !isTest(body.Values[at]) {
		return 0
	}
	var loads []*spmdcfg.Value
	for _, v := range body.Values[at+1:] {
		if mayLeave(v) || a.stops(v) || slices.ContainsFunc(v.Regions, a.mayStop) || len(loads) == maxCompared {
			break
		}
		if v.Op == spmdcfg.OpLoad && isRowCandidate(v) && isInvariant(v, loop) && a.worst(v, collect(body, a.writesMemory)) == disjoint {
			loads = append(loads, v)
		}
	}
	if loads == nil {
		return 0
	}
	c := newCloner(e.Func)
	for i, p := range loop.Params {
		c.copies[p] = loop.Args[i]
	}
	for _, v := range body.Values[:at] {
		e.Append(c.value(v))
	}
	guard := e.If(c.copyOf(body.Values[at].Args[0]), func() {
		e.Region.Out = mapped(loads, func(v *spmdcfg.Value) *spmdcfg.Value { return e.Const(v.Type, 0) })
	}, func() {
		e.Region.Out = mapped(loads, func(v *spmdcfg.Value) *spmdcfg.Value { return e.Append(c.value(v)) })
	})
	body.Values = slices.DeleteFunc(body.Values, func(v *spmdcfg.Value) bool { return slices.Contains(loads, v) })
	for _, v := range loads {
		e.replaceByResult(v, guard)
	}
	return len(loads)
}

// hoistLoads adds the foreach, after any uniform loads and divisions that can leave it.
func (a *aliases) hoistLoads(e *editor, loop *spmdcfg.Value) (moved int) {
	body := loop.Body()
	writes := collect(body, a.writesMemory)
	before := &editor{spmdcfg.Cursor{Func: e.Func, Region: &spmdcfg.Region{Depth: body.Depth}, Pos: loop.Pos}}
	reached, written := true, false
	body.Values = slices.DeleteFunc(body.Values, func(v *spmdcfg.Value) bool {
		invariant := v.Op.Is(spmdcfg.Elementwise) || v.Op == spmdcfg.OpLoad && !v.Has(spmdcfg.Lanewise) && a.isUnchanged(v, writes, written)
		if invariant && isInvariant(v, loop) && (v.Speculable() || reached && v.Shape.Uniform()) {
			before.Append(v)
			return true
		}
		reached = reached && v.Op != spmdcfg.OpCheck && v.Op != spmdcfg.OpCall && !slices.ContainsFunc(v.Regions, a.mayStop)
		written = written || a.writesMemory(v) || slices.ContainsFunc(v.Regions, func(r *spmdcfg.Region) bool { return r.Any(a.writesMemory) })
		return false
	})
	if len(before.Region.Values) == 0 {
		e.Append(loop)
		return 0
	}
	moved = len(before.Region.Values) + hoistArithmetic(before, loop, body)
	before.Append(loop)
	guard := e.If(e.binary(spmdcfg.OpSLt, loop.Args[0], loop.Args[1]), nil, nil)
	guard.Regions[0], before.Region.Owner = before.Region, guard
	guard.Regions[1].Out = slices.Clone(loop.Args[2:])
	before.Region.Out = passResults(e.Func, loop, guard)
	return moved
}

// mayStop reports whether a region may end the program, so that what follows it never runs.
func (o *optimiser) mayStop(r *spmdcfg.Region) bool { return r.Any(o.stops) }

func (o *optimiser) stops(v *spmdcfg.Value) bool {
	return v.Op == spmdcfg.OpCheck || v.Op == spmdcfg.OpCall && o.callSummary(v).effect
}

// isUnchanged reports whether a uniform load in a foreach gives the same in every iteration.
func (a *aliases) isUnchanged(load *spmdcfg.Value, writes []*spmdcfg.Value, afterWrite bool) bool {
	return len(writes) <= maxCompared && !slices.ContainsFunc(writes, func(write *spmdcfg.Value) bool {
		relation := a.relate(load, write)
		if relation == disjoint {
			return false
		}
		elsewhere := isAccess(write) && write.Args[0].Shape.Affine() && write.Args[0].Root() != load.Args[0].Root()
		return !elsewhere || relation == mayOverlap && afterWrite
	})
}
