package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// What an arm may cost and still run when no lane wants it. A test for an
// active lane is cheap only while it is predicted.
const (
	predicateCost         = 28
	coherentPredicateCost = 8 // the source says that the test is predictable
	uniformPredicateCost  = 2
)

// predicate removes the test for an active lane from the arms of a varying if
// that are cheap, and harmless with no lane on. If both arms are only arithmetic,
// the if goes altogether.
//
//	r = if c { yield f(x) } else { yield g(x) }   ⇒   r = select c, f(x), g(x)
func (o *optimiser) predicate(fn *spmdcfg.Func) {
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if v.Op != spmdcfg.OpIf {
			return v
		}
		cheap := [2]bool{o.isCheap(v, 0), o.isCheap(v, 1)}
		if cheap[0] && cheap[1] && onlyComputes(v.Regions[0]) && onlyComputes(v.Regions[1]) {
			if v.Divergent {
				o.remarkf(fn, v, "predicated: both arms run, and a select picks the result")
			}
			flatten(e, v)
			return nil
		}
		for i, arm := range v.Regions {
			if v.Divergent && cheap[i] && len(arm.Values) > 0 {
				v.Flags |= spmdcfg.PredicateThen << i
				o.remarkf(fn, v, "predicated: the %s arm runs without a test for active lanes", [2]string{"first", "second"}[i])
			}
		}
		return v
	})
}

// isCheap reports whether an arm of v can and should run even if no lane takes it.
func (o *optimiser) isCheap(v *spmdcfg.Value, i int) bool {
	limit := predicateCost
	switch {
	case i == 0 && v.Has(spmdcfg.Unlikely|spmdcfg.Taken):
		limit = 0
	case !v.Divergent:
		limit = uniformPredicateCost
	case v.Has(spmdcfg.Coherent):
		limit = coherentPredicateCost
	}
	arm := v.Regions[i]
	return !isLarger(arm, 4*predicateCost) && !arm.Any(func(v *spmdcfg.Value) bool { return !o.isHarmless(v) }) &&
		o.regionCost(arm)+dividerPenalty*len(collect(arm, usesDivider)) <= limit
}

// dividerPenalty is what a division or square root counts for beyond its cost, since nothing else can use the divider meanwhile.
const dividerPenalty = 16

func usesDivider(v *spmdcfg.Value) bool {
	return (v.Op == spmdcfg.OpFDiv || v.Op == spmdcfg.OpSqrt) && v.Shape.Varying
}

// isHarmless reports whether v has no effect, and cannot fault, when no lane is active.
func (o *optimiser) isHarmless(v *spmdcfg.Value) bool {
	switch v.Op {
	case spmdcfg.OpIf:
		return v.Divergent && !v.Has(spmdcfg.Taken)
	case spmdcfg.OpLoad:
		return o.isInBounds(v) || o.masksWell(v)
	case spmdcfg.OpStore:
		return !v.Has(spmdcfg.Whole) && (o.isInBounds(v) && v.Has(spmdcfg.Lanewise) && v.Args[0].Root().Op == spmdcfg.OpSlot ||
			o.masksWell(v) && o.Target.MaskRegisters)
	}
	return v.Speculable()
}

// isInBounds reports whether an access is at a fixed place inside a slot or global.
func (o *optimiser) isInBounds(v *spmdcfg.Value) bool {
	offset, ok := constantOffset(v.Args[0])
	return ok && offset >= 0 && offset+o.accessSize(v) <= v.Args[0].Root().ObjectSize()
}

// masksWell reports whether an access is contiguous, and can be masked by one instruction.
func (o *optimiser) masksWell(v *spmdcfg.Value) bool {
	t := accessType(v)
	return !v.Has(spmdcfg.Lanewise) && v.Args[0].Shape.Stride == t.Size() && o.Target.CanMask(int(t.Size())*8)
}

func onlyComputes(arm *spmdcfg.Region) bool {
	return arm.Exit == nil && !slices.ContainsFunc(arm.Values, func(v *spmdcfg.Value) bool { return !v.Speculable() })
}

// flatten puts both arms of v in its place, and selects its results.
func flatten(e *editor, v *spmdcfg.Value) {
	for _, arm := range v.Regions {
		for _, x := range arm.Values {
			if x.Shape.Uniform() { // it may now overflow unasked
				x.Flags &^= spmdcfg.NoWrap
			}
			e.Append(x)
		}
	}
	for i, result := range v.Results {
		result.ReplaceWith(e.op(spmdcfg.OpSelect, result.Type, v.Args[0], v.Regions[0].Out[i], v.Regions[1].Out[i]))
	}
}
