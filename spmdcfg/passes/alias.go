package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// overlap is how the memory of two operations can be related.
type overlap uint8

const (
	disjoint overlap = iota
	// sameLaneOnly: a lane may touch the same bytes in both, but no other lane's.
	// That covers two pointer parameters, which the language says are distinct,
	// but which users do make the input and output of an element-wise kernel.
	sameLaneOnly
	mayOverlap
)

// aliases answers questions about one function's memory.
type aliases struct {
	*optimiser
	slots map[*spmdcfg.Value]*slotUses
	forms map[*spmdcfg.Value]spmdcfg.Linear
}

func (o *optimiser) aliasesIn(fn *spmdcfg.Func) *aliases {
	_, slots := findSlots(fn)
	return &aliases{optimiser: o, slots: slots, forms: map[*spmdcfg.Value]spmdcfg.Linear{}}
}

// form is an access's address as a linear form.
func (a *aliases) form(access *spmdcfg.Value) spmdcfg.Linear {
	form, ok := a.forms[access.Args[0]]
	if !ok {
		form = spmdcfg.Linearize(access.Args[0])
		a.forms[access.Args[0]] = form
	}
	return form
}

// isHidden reports whether only accesses that name root can change what they see there.
func (a *aliases) isHidden(root *spmdcfg.Value) bool {
	return a.slots[root] != nil && !a.slots[root].escapes || isConstantData(root)
}

func isPointerParam(root *spmdcfg.Value) bool {
	return root.Op == spmdcfg.OpParam && root.Owner == nil && root.Shape.Uniform()
}

// relate compares an access with any operation on memory, one of the two being a write.
func (a *aliases) relate(access, other *spmdcfg.Value) overlap {
	x := access.Args[0].Root()
	if !isAccess(other) {
		if a.isHidden(x) {
			return disjoint
		}
		return mayOverlap
	}
	y := other.Args[0].Root()
	named := func(root *spmdcfg.Value) bool { return root.Op == spmdcfg.OpSlot || root.Op == spmdcfg.OpGlobal }
	switch {
	case x == y:
		return a.relateOffsets(access, other)
	case a.isHidden(x) || a.isHidden(y) || named(x) && named(y),
		x.Op == spmdcfg.OpSlot && isPointerParam(y), y.Op == spmdcfg.OpSlot && isPointerParam(x):
		return disjoint
	case isPointerParam(x) && isPointerParam(y):
		return min(a.relateOffsets(access, other), sameLaneOnly)
	}
	return mayOverlap
}

// relateOffsets compares two accesses as if they had one root.
func (a *aliases) relateOffsets(v, w *spmdcfg.Value) overlap {
	distance, ok := a.form(w).Const-a.form(v).Const, slices.Equal(a.form(w).Terms, a.form(v).Terms)
	shape, lanewise := v.Args[0].Shape, v.Has(spmdcfg.Lanewise)
	switch {
	case lanewise && w.Has(spmdcfg.Lanewise) && accessType(v).Size() == accessType(w).Size() && (!ok || distance == 0):
		return sameLaneOnly
	case !ok || v.Op == spmdcfg.OpLookup || w.Op == spmdcfg.OpLookup:
		return mayOverlap
	}
	// Lanes' addresses differ by multiples of period.
	var period int64
	for _, t := range a.form(v).Terms {
		if !t.Value.Shape.Uniform() {
			period = gcd(period, t.Coef)
		}
	}
	if !a.form(v).Root.Shape.Uniform() {
		period = 1
	}
	if shape.Affine() {
		period = max(shape.Stride, -shape.Stride)
	}
	sizeV, sizeW := a.accessSize(v), a.accessSize(w)
	if period == 0 && (distance >= sizeV || -distance >= sizeW) {
		return disjoint
	}
	if period > 0 {
		if rest := (distance%period + period) % period; rest >= sizeV && period-rest >= sizeW {
			return disjoint
		}
	}
	if shape.Affine() && !lanewise && distance == 0 && max(sizeV, sizeW) <= period {
		return sameLaneOnly
	}
	return mayOverlap
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// maxCompared bounds how many operations an access is compared with, to keep the passes linear.
const maxCompared = 64

// worst is the closest relation between an access and any of some operations.
func (a *aliases) worst(access *spmdcfg.Value, others []*spmdcfg.Value) overlap {
	if len(others) > maxCompared && !isConstantData(access.Args[0].Root()) {
		return mayOverlap
	}
	worst := disjoint
	for _, other := range others[:min(len(others), maxCompared)] {
		worst = max(worst, a.relate(access, other))
	}
	return worst
}

// collect lists the values in a region, and those nested in it, that satisfy test.
func collect(r *spmdcfg.Region, test func(*spmdcfg.Value) bool) []*spmdcfg.Value {
	var found []*spmdcfg.Value
	r.Walk(func(v *spmdcfg.Value) {
		if test(v) {
			found = append(found, v)
		}
	})
	return found
}
