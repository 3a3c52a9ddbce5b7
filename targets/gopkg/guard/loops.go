package guard

import "spmdc/spmdcfg"

// iterations is what a bounder knows of how often a loop repeats.
type iterations struct {
	last  interval       // from 0 to the number of the last one that reaches the bounder's value
	some  *spmdcfg.Value // there is at least one
	known bool
}

// parameter bounds a foreach index, or a loop's parameter that moves by a steady step.
func (b *bounder) parameter(v *spmdcfg.Value) interval {
	loop := v.Owner
	if loop == nil || b.wakesLanesWithin(loop) && !v.Shape.Uniform() {
		return b.unknown(v.Type)
	}
	var x interval
	if loop.Op == spmdcfg.OpLoop {
		x = b.induction(v)
	} else if x = b.unknown(v.Type); v == loop.Params[0] {
		x = b.indices(loop)
	}
	depth := loop.Body().Depth
	x.exact = x.exact && depth < 64 && (b.scope == nil || depth > b.scope.Parent.Depth)
	x.loops |= 1 << min(depth, 63)
	return x
}

// wakesLanesWithin reports whether the bounder's value may run in lanes that loop has switched off.
func (b *bounder) wakesLanesWithin(loop *spmdcfg.Value) bool {
	for k := b.at.Parent.Owner; k != nil && k != loop; k = k.Parent.Owner {
		if wakesLanes(k) {
			return true
		}
	}
	return false
}

// indices bounds the index of a foreach that runs at all.
func (b *bounder) indices(loop *spmdcfg.Value) interval {
	start, end := b.of(loop.Args[0]), b.of(loop.Args[1])
	x := b.derive(start.lo, end.hi.plus(-1), start, end)
	x.exact = start.isPoint() && end.isPoint()
	if x.hi.base != nil {
		x.hi.Min = min(max(x.hi.Min, x.lo.Min), x.hi.Max)
	}
	return x
}

// induction bounds a parameter of a counted loop.
func (b *bounder) induction(v *spmdcfg.Value) interval {
	loop, c := v.Owner, b.flow.counters[v.Owner]
	if c == nil || loop.Body().Exit != nil {
		return b.unknown(v.Type)
	}
	next := loop.Body().Out[v.Position()]
	if next.Op != spmdcfg.OpAdd || next.Args[0] != v || !steady(next.Args[1], loop) {
		return b.unknown(v.Type)
	}
	count := b.iterations(loop)
	if !count.known {
		return b.unknown(v.Type)
	}
	initial, step := b.of(loop.Args[v.Position()]), b.of(next.Args[1])
	x := b.sum(initial, b.product(count.last, step))
	if v == c.param && b.flow.position[c.test] < b.flow.position[b.at] {
		// The count fits the lane that starts furthest back, so it overshoots for the others.
		if limit := b.of(c.limit); c.step > 0 {
			x.hi = b.tighter(b.min, x.hi, limit.hi.plus(-c.margin), c.stride() == 1, initial)
		} else {
			x.lo = b.tighter(b.max, x.lo, limit.lo.plus(c.margin), c.stride() == 1, initial)
		}
	}
	return b.wrapping(next, x, initial, step)
}

// tighter picks between the bound that a count gives a counter and the one that its test does.
func (b *bounder) tighter(pick func(x, y number) number, counted, tested number, unit bool, initial interval) number {
	switch {
	case unit:
		return tested
	case initial.isPoint():
		return counted
	}
	return pick(counted, tested)
}

// iterations counts the iterations of a loop or foreach.
func (b *bounder) iterations(loop *spmdcfg.Value) iterations {
	if loop.Op == spmdcfg.OpForeach {
		start, end := b.of(loop.Args[0]), b.of(loop.Args[1])
		return b.steps(start, end, b.sub(end.hi, start.lo).plus(-1), 1)
	}
	c := b.flow.counters[loop]
	if c == nil {
		return iterations{}
	}
	start, limit := b.of(loop.Args[c.param.Position()]), b.of(c.limit)
	if c.unsigned {
		start, limit = b.natural(start), b.natural(limit)
	}
	// A counter that wrapped on its way past the limit would go on.
	distance, beyond := b.sub(limit.hi, start.lo), limit
	overshoot := c.stride() - c.margin + c.lead
	if c.step > 0 {
		beyond.hi = b.max(limit.hi.plus(overshoot), start.hi.plus(c.lead))
	} else {
		distance = b.sub(start.hi, limit.lo)
		beyond.lo = b.min(limit.lo.plus(-overshoot), start.lo.plus(-c.lead))
	}
	beyond = b.confine(beyond, limits(c.param.Type), c.next.Has(spmdcfg.NoWrap) && c.param.Type != spmdcfg.I64)
	if c.unsigned {
		beyond = b.natural(beyond)
	}
	limit.ok, limit.exact = beyond.ok, beyond.exact
	distance = distance.plus(-c.margin)
	if b.flow.position[b.at] <= b.flow.position[c.test] {
		distance = b.max(distance.plus(c.stride()), constant(0))
	}
	return b.steps(start, limit, distance, c.stride())
}

// steps counts the iterations of a loop whose counter may move by distance in all.
func (b *bounder) steps(start, limit interval, distance number, stride int64) iterations {
	last := b.max(distance, constant(0))
	if stride > 1 {
		last = b.monotone(spmdcfg.OpSDiv, last, stride)
	}
	count := iterations{last: b.derive(constant(0), last, start, limit), some: b.atMost(constant(0), distance)}
	count.last.exact = start.isPoint() && limit.isPoint()
	count.known = !count.last.isOpen() && !start.isOpen() && !limit.isOpen() && !is(count.last.ok, 0)
	return count
}

// runs returns the condition under which the bounder's value runs, and reports
// whether it then does so in every iteration of the loops in scope.
func (b *bounder) runs() (cond *spmdcfg.Value, always bool) {
	cond = b.truth(true)
	for v := b.at; v != b.scope; v = v.Parent.Owner {
		owner, exits := v.Parent.Owner, b.flow.exits[v.Parent.Owner]
		switch {
		case isLoop(owner):
			if c := b.flow.counters[owner]; c != nil && c.whole {
				exits--
			}
			count := b.iterations(owner)
			if exits > 0 || !count.known || !count.last.exact {
				return nil, false
			}
			cond = b.and(cond, b.or(count.some, b.not(count.last.ok)))
		case owner.Op == spmdcfg.OpIf && b.flow.isLoopTest(owner):
			if v.Parent.Exit != nil {
				return nil, false
			}
		case exits > 0:
			return nil, false
		case owner.Op == spmdcfg.OpIf:
			taken := b.invariant(owner.Args[0])
			if taken == nil {
				return nil, false
			}
			if v.Parent != owner.Regions[0] {
				taken = b.not(taken)
			}
			cond = b.and(cond, taken)
		}
	}
	return cond, true
}
