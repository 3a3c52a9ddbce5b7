package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// Limits on the tests of bounds that are joined: the values under one, and those from the first to the last.
const (
	maxGuarded       = 24
	maxBoundsStretch = 240
)

// joinBounds makes one test of the bounds that guard a run of loads, as in a
// filter that skips the pixels outside its image. Away from the borders, the
// loads then need no masks of their own, and later passes can join them.
//
//	x = if a { load p } else { 0 }; y = if b { load q } else { 0 }   ⇒   x, y = if any(!a || !b) { as before } else { load p; load q }
func (o *optimiser) joinBounds(fn *spmdcfg.Func) {
	changed := o.rebuildStretches(fn, func(r *spmdcfg.Region) (found []stretch) {
		for rest := r.Values; len(rest) > 0; {
			b := findBounds(rest)
			if b.pays() {
				o.remarkf(fn, rest[0], "one test of %d bounds lets the loads that they guard run unmasked", len(b.tests))
				found = append(found, stretch{b.values, b.rebuild})
			}
			rest = rest[max(len(b.values), 1):]
		}
		return found
	})
	if changed {
		o.run("simplify", fn) // the loads' addresses can now share their arithmetic, which shows them to be neighbours
	}
}

// bounds is a run of values that only compute and load, from one test of bounds to another.
type bounds struct {
	values, tests []*spmdcfg.Value
	late          map[*spmdcfg.Value]bool // the tests, their results and what follows from those
}

// findBounds gives the longest such run at the start of some values.
func findBounds(values []*spmdcfg.Value) (b bounds) {
	if guardedArm(values[0]) < 0 {
		return b
	}
	b.late = map[*spmdcfg.Value]bool{}
	isLate := func(v *spmdcfg.Value) bool { return b.late[v] }
	size := 0
	for i, v := range values {
		arm := guardedArm(v)
		switch size++; {
		case size > maxBoundsStretch:
			return b
		case arm >= 0 && !b.late[v.Args[0]]:
			b.values, b.tests, b.late[v] = values[:i+1], append(b.tests, v), true
			size += len(v.Regions[arm].Values)
			for _, result := range v.Results {
				b.late[result] = true
			}
		case onlyReads(v):
			b.late[v] = slices.ContainsFunc(v.Args, isLate)
		default:
			return b
		}
	}
	return b
}

func onlyReads(v *spmdcfg.Value) bool {
	return v.Op.Is(spmdcfg.Elementwise) || v.Op == spmdcfg.OpLoad && v.Flags == 0
}

// guardedArm is the arm of v that loads, if v is a varying test of bounds and does nothing else; otherwise -1.
func guardedArm(v *spmdcfg.Value) int {
	if v.Op != spmdcfg.OpIf || !v.Divergent || v.Regions[0].Exit != nil || v.Regions[1].Exit != nil || !testsBounds(v.Args[0], boundsDepth) {
		return -1
	}
	for i, arm := range v.Regions {
		if len(v.Regions[1-i].Values) == 0 && len(arm.Values) <= maxGuarded && slices.ContainsFunc(arm.Values, needsMask) &&
			!slices.ContainsFunc(arm.Values, func(v *spmdcfg.Value) bool { return !onlyReads(v) }) {
			return i
		}
	}
	return -1
}

// boundsDepth bounds how far testsBounds looks.
const boundsDepth = 8

// testsBounds reports whether the varying parts of a condition all compare integers with uniform limits.
func testsBounds(cond *spmdcfg.Value, depth int) bool {
	switch {
	case cond.Shape.Uniform():
		return true
	case cond.Op == spmdcfg.OpAnd || cond.Op == spmdcfg.OpOr || cond.Op == spmdcfg.OpXor:
		return depth > 0 && testsBounds(cond.Args[0], depth-1) && testsBounds(cond.Args[1], depth-1)
	}
	return spmdcfg.OpSLt <= cond.Op && cond.Op <= spmdcfg.OpULe && (cond.Args[0].Shape.Uniform() || cond.Args[1].Shape.Uniform())
}

func (b bounds) pays() bool {
	return len(b.tests) > 1 || len(b.tests) == 1 && slices.ContainsFunc(b.tests[0].Regions[guardedArm(b.tests[0])].Values, isGather)
}

func (b bounds) rebuild(e *editor) {
	var late, outputs []*spmdcfg.Value
	for _, v := range b.values {
		switch {
		case !b.late[v]:
			e.Append(v)
		case v.Op == spmdcfg.OpIf:
			late, outputs = append(late, v), append(outputs, v.Results...)
		default:
			late, outputs = append(late, v), append(outputs, v)
		}
	}
	f := failure{editor: e, scalar: e.Const(spmdcfg.Bool, 0), lanes: e.Const(spmdcfg.Bool, 0)}
	for _, test := range b.tests {
		f.include(test.Args[0], guardedArm(test) == 0)
	}
	arm := func(unguarded bool) {
		c := newCloner(e.Func)
		for _, test := range b.tests {
			if !unguarded {
				copyCondition(e, c, test.Args[0])
			}
		}
		for _, v := range late {
			if v.Op != spmdcfg.OpIf || !unguarded {
				e.Append(c.value(v))
				continue
			}
			taken := c.region(v.Regions[guardedArm(v)])
			e.Region.Values = append(e.Region.Values, taken.Values...)
			for i, result := range v.Results {
				c.copies[result] = taken.Out[i]
			}
		}
		e.Region.Out = mapped(outputs, c.copyOf)
	}
	choice := e.If(f.happens(), func() { arm(false) }, func() { arm(true) })
	choice.Flags |= spmdcfg.Unlikely
	for _, v := range outputs {
		e.replaceByResult(v, choice)
	}
}

// copyCondition computes a test of bounds again, so that only the arm that needs it pays.
func copyCondition(e *editor, c *cloner, cond *spmdcfg.Value) {
	e.recompute(c, cond, func(v *spmdcfg.Value) bool {
		return v.Type == spmdcfg.Bool && v.Shape.Varying && v.Op.Is(spmdcfg.Elementwise)
	})
}
