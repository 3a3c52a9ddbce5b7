package guard

import (
	"slices"

	"spmdc/spmdcfg"
)

// checkOverlaps refuses a call in which a span that the kernel writes overlaps
// another that it uses, unless the two start together and the kernel works in place.
func (g *guarder) checkOverlaps(accesses []*access) {
	uses := map[*Span][]*access{}
	for _, a := range accesses {
		if span := a.object.passed; span != nil {
			a.writes = a.writes || a.escapes() && !span.ReadOnly
			uses[span] = append(uses[span], a)
		}
	}
	writes := func(a *access) bool { return a.writes }
	for i := range g.Spans {
		for j := range i {
			first, second := uses[&g.Spans[j]], uses[&g.Spans[i]]
			if first != nil && second != nil && (slices.ContainsFunc(first, writes) || slices.ContainsFunc(second, writes)) {
				g.checkOverlap(first[0].object, second[0].object, g.worksInPlace(first, second) && g.worksInPlace(second, first))
			}
		}
	}
}

func (g *guarder) checkOverlap(x, y *object, inPlace bool) {
	k := g.after(g.Record)
	xStart, yStart := k.widen(x.base), k.widen(y.base)
	xEnd := k.binary(spmdcfg.OpAdd, xStart, x.size)
	before := func(a, b *spmdcfg.Value) *spmdcfg.Value { return k.binary(spmdcfg.OpULt, a, b) }
	// The first test settles most calls: it holds if yStart < xEnd and xStart < yEnd, or yStart == xEnd.
	near := before(k.binary(spmdcfg.OpSub, xEnd, yStart), k.binary(spmdcfg.OpAdd, x.size, y.size))
	overlap := []*spmdcfg.Value{near, before(yStart, xEnd), k.binary(spmdcfg.OpNe, x.size, k.long(0)), k.binary(spmdcfg.OpNe, y.size, k.long(0))}
	if inPlace {
		apart := k.binary(spmdcfg.OpNe, xStart, yStart)
		g.complain(k, g.Pos, x.name+" and "+y.name+" overlap, but do not start together", append(overlap, apart)...)
	} else {
		g.complain(k, g.Pos, x.name+" and "+y.name+" overlap, and the kernel cannot work in place", overlap...)
	}
}

// maxPairs bounds the pairs of accesses that worksInPlace compares.
const maxPairs = 1 << 14

// worksInPlace reports whether no write among the first accesses could change
// what one of the others sees or leaves, were they to one array.
func (g *guarder) worksInPlace(first, others []*access) bool {
	if len(first)*len(others) > maxPairs {
		return false
	}
	for _, write := range first {
		if write.writes && slices.ContainsFunc(others, func(other *access) bool { return g.disturbs(write, other) }) {
			return false
		}
	}
	return true
}

// disturbs reports whether write may reach the bytes of other before other does.
func (g *guarder) disturbs(write, other *access) bool {
	if write.escapes() || other.escapes() {
		return true
	}
	writeLoops, otherLoops := loopsAround(write.at), loopsAround(other.at)
	comesLater := g.flow.position[write.at] >= g.flow.position[other.at]
	if len(writeLoops) == 0 || len(otherLoops) == 0 || writeLoops[0] != otherLoops[0] {
		return !comesLater
	}
	w, o := spmdcfg.Linearize(write.address), spmdcfg.Linearize(other.address)
	if !write.isPlain() || !other.isPlain() || w.Root != write.object.base || o.Root != other.object.base ||
		!slices.Equal(w.Terms, o.Terms) {
		return true
	}
	if !comesLater && w.Const < o.Const+other.size && o.Const < w.Const+write.size {
		return true
	}
	// Each lane of each iteration must have a window of its own.
	window := max(w.Const+write.size, o.Const+other.size) - min(w.Const, o.Const)
	shared := slices.DeleteFunc(writeLoops, func(loop *spmdcfg.Value) bool { return !slices.Contains(otherLoops, loop) })
	var laneStep int64
	for _, t := range w.Terms {
		shape := unextended(t.Value).Shape
		if laneStep += shape.Stride * t.Coef; shape.Varying {
			return true
		}
	}
	step := advance(w.Terms, shared[len(shared)-1])
	return max(step, -step) < window || laneStep != 0 && max(laneStep, -laneStep) < window
}

func unextended(v *spmdcfg.Value) *spmdcfg.Value {
	if v.Op == spmdcfg.OpZExt {
		return v.Args[0]
	}
	return v
}

// advance is how far the sum of terms moves from one index of loop to the next, or 0 if unknown.
func advance(terms []spmdcfg.Term, loop *spmdcfg.Value) (bytes int64) {
	for _, t := range terms {
		v := unextended(t.Value)
		_, next, counts := v.Counter()
		switch {
		case loop.Op == spmdcfg.OpForeach && v == loop.Params[0]:
			bytes += t.Coef
		case counts && v.Owner == loop:
			bytes += t.Coef * next.Args[1].Int
		case !steady(v, loop):
			return 0
		}
	}
	return bytes
}
