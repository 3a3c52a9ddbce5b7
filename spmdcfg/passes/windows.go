package passes

import (
	"math/bits"
	"slices"

	"spmdc/spmdcfg"
)

// loadWindows replaces a gather whose lanes fall in a fixed pattern, such as
// a[i/2] or a[i^1], with one load of the elements they span and a fixed shuffle.
//
// The pattern must repeat within the lanes of a foreach whose start is
// known modulo that period. The pass runs once each loop's lanes are fixed.
func (o *optimiser) loadWindows(fn *spmdcfg.Func) {
	allOn, ranges := allOnValues(fn), spmdcfg.NewRanges()
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if v.Op != spmdcfg.OpLoad || v.Flags != 0 || v.Type == spmdcfg.Bool || v.Args[0].Shape.Uniform() {
			return v
		}
		w := window{lanes: o.lanesAt(v), ranges: ranges}
		if lookup := w.load(e, v); lookup != nil {
			if allOn[v] {
				lookup.Flags = spmdcfg.Private
			}
			o.remarkf(fn, v, "the lanes read a fixed pattern, so one load and a shuffle replace the gather")
			return lookup
		}
		return v
	})
}

type window struct {
	lanes   int64
	ranges  *spmdcfg.Ranges
	index   *spmdcfg.Value // of the foreach
	aligned bool           // the pattern holds only if no step crosses zero
}

// varyingTerms are the terms of a form that are not uniform.
func varyingTerms(form spmdcfg.Linear) []spmdcfg.Term {
	return slices.DeleteFunc(slices.Clone(form.Terms), func(t spmdcfg.Term) bool { return t.Value.Shape.Uniform() })
}

// matches reports whether v is a gather whose lanes fall in a pattern.
func (w *window) matches(v *spmdcfg.Value) bool {
	form := spmdcfg.Linearize(v.Args[0])
	irregular := func(t spmdcfg.Term) bool { return t.Coef%v.Type.Size() != 0 || !w.repeats(t.Value) }
	return v.Args[0].Shape.Varying && form.Root.Shape.Uniform() && !slices.ContainsFunc(varyingTerms(form), irregular) && w.index != nil
}

func (w *window) load(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
	if !w.matches(v) || w.index.Owner.Has(spmdcfg.Overlap) {
		return nil
	}
	form, size := spmdcfg.Linearize(v.Args[0]), v.Type.Size()
	pattern := varyingTerms(form)
	phase, ok := residue(w.index.Owner.Args[0], w.lanes, residueDepth)
	offsets := make([]int64, w.lanes)
	for lane := range offsets {
		for _, t := range pattern {
			n, known := t.Value.Evaluate(w.index, phase+int64(lane))
			offsets[lane], ok = offsets[lane]+n*t.Coef/size, ok && known
		}
	}
	lowest := slices.Min(offsets)
	entries := slices.Max(offsets) - lowest + 1
	if !ok || entries > 4*w.lanes || w.aligned && phase != 0 {
		return nil
	}
	for i, t := range form.Terms {
		form.Terms[i].Value = inLane(e, t.Value, int64(slices.Index(offsets, lowest)))
	}
	lane := e.immediate(spmdcfg.OpAdd, e.op(spmdcfg.OpLane, spmdcfg.I32), phase)
	for i, t := range pattern {
		pattern[i] = spmdcfg.Term{Value: substitute(e, t.Value, w.index, lane), Coef: t.Coef / size}
	}
	lookup := e.op(spmdcfg.OpLookup, v.Type, e.address(form), e.linear(spmdcfg.Linear{Terms: pattern, Const: -lowest}, spmdcfg.I32))
	lookup.Int = entries
	return lookup
}

// repeats reports whether v is a function of a foreach's index that gains the same from each step of the loop to the next.
func (w *window) repeats(v *spmdcfg.Value) bool {
	if v.Op == spmdcfg.OpParam && v.Owner != nil && v.Owner.Op == spmdcfg.OpForeach && v.Owner.Params[0] == v {
		w.index = v
		return true
	}
	if len(v.Args) != 2 || v.Args[1].Op != spmdcfg.OpConst || v.Args[0].Shape.Stride != 1 && v.Op != spmdcfg.OpAdd {
		return false
	}
	x, n := v.Args[0], v.Args[1].Int
	switch v.Op {
	case spmdcfg.OpAdd:
		return w.repeats(x)
	case spmdcfg.OpAShr, spmdcfg.OpLShr:
		mayJump := v.Op == spmdcfg.OpLShr && w.ranges.Of(x).Min < 0
		w.aligned = w.aligned || mayJump
		return w.repeats(x) && uint64(n) < uint64(bits.Len64(uint64(w.lanes))) && (!mayJump || x == w.index)
	case spmdcfg.OpAnd, spmdcfg.OpOr, spmdcfg.OpXor:
		return w.repeats(x) && max(n, ^n) < w.lanes
	}
	return false
}

// residueDepth bounds how far residue looks.
const residueDepth = 8

// residue is v modulo a power of two, if that is known.
func residue(v *spmdcfg.Value, modulus int64, depth int) (int64, bool) {
	if _, n, ok := withConst(v, spmdcfg.OpAnd); ok && n%modulus == 0 {
		return 0, true
	}
	if v.Op == spmdcfg.OpResult && v.Owner.Op == spmdcfg.OpIf && v.Owner.Regions[0].Exit == nil && v.Owner.Regions[1].Exit == nil && depth > 0 {
		a, okA := residue(v.Owner.Regions[0].Out[v.Position()], modulus, depth-1)
		b, okB := residue(v.Owner.Regions[1].Out[v.Position()], modulus, depth-1)
		return a, okA && okB && a == b
	}
	if v.Op == spmdcfg.OpAdd && depth > 0 {
		a, okA := residue(v.Args[0], modulus, depth-1)
		b, okB := residue(v.Args[1], modulus, depth-1)
		return (a + b) % modulus, okA && okB
	}
	return v.Int & (modulus - 1), v.Op == spmdcfg.OpConst
}

// substitute recomputes arithmetic on one variable and constants, with another value for the variable.
func substitute(e *editor, v, variable, value *spmdcfg.Value) *spmdcfg.Value {
	switch {
	case v == variable:
		return value
	case v.Op == spmdcfg.OpConst:
		return v
	}
	return e.op(v.Op, v.Type, mapped(v.Args, func(arg *spmdcfg.Value) *spmdcfg.Value { return substitute(e, arg, variable, value) })...)
}
