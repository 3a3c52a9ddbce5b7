package spmdcfg

import (
	"math"
	"math/bits"
	"slices"
)

// Range is the closed interval that a signed integer lies in, in every active lane.
type Range struct{ Min, Max int64 }

// FullRange is every value of an integer type or Bool.
func FullRange(t Type) Range {
	if t == Bool {
		return Range{0, 1}
	}
	return Range{math.MinInt64 >> (64 - t.Bits()), math.MaxInt64 >> (64 - t.Bits())}
}

// Within reports whether r lies between lo and hi, both included.
func (r Range) Within(lo, hi int64) bool { return lo <= r.Min && r.Max <= hi }

func (r Range) union(s Range) Range { return Range{min(r.Min, s.Min), max(r.Max, s.Max)} }

// Ranges finds the ranges of one function's integers on demand, from data flow alone.
type Ranges struct{ known map[*Value]Range }

// NewRanges starts an analysis. It stays valid while values keep their meaning.
func NewRanges() *Ranges { return &Ranges{known: map[*Value]Range{}} }

// Of returns the range of an integer value.
func (rs *Ranges) Of(v *Value) Range {
	if v.Op == OpConst {
		return Range{v.Int, v.Int}
	}
	r, ok := rs.known[v]
	if !ok {
		full := FullRange(v.Type)
		rs.known[v] = full // what a cycle through a loop sees
		if r, ok = rs.Exact(v); !ok || !r.Within(full.Min, full.Max) && !v.Has(NoWrap) {
			r = full
		}
		r = Range{max(r.Min, full.Min), min(r.Max, full.Max)}
		if r.Min > r.Max {
			r = full
		}
		rs.known[v] = r
	}
	return r
}

// Exact returns the range of v's result before it wraps to its type, if known.
func (rs *Ranges) Exact(v *Value) (Range, bool) {
	switch v.Op {
	case OpLane:
		return Range{0, 64*v.Gangs() - 1}, true
	case OpParam:
		return rs.param(v)
	case OpResult:
		return rs.result(v)
	case OpSelect:
		return rs.Of(v.Args[1]).union(rs.Of(v.Args[2])), true
	case OpPopcnt, OpClz, OpCtz:
		return Range{0, int64(v.Type.Bits())}, true
	}
	if !v.Op.Is(Elementwise) || len(v.Args) == 0 || v.Op == OpNative || v.Op == OpElement || v.Op == OpPartialSum || v.Op.IsComparison() {
		return Range{}, false
	}
	if t := v.Args[0].Type; !t.IsInt() && t != Bool {
		return Range{}, false
	}
	x := rs.Of(v.Args[0])
	if len(v.Args) == 1 {
		return unaryRange(v, x)
	}
	return binaryRange(v, x, rs.Of(v.Args[1]))
}

func unaryRange(v *Value, x Range) (Range, bool) {
	from := v.Args[0].Type
	switch {
	case v.Op == OpSExt && from == Bool:
		return Range{-1, 0}, true
	case v.Op == OpZExt && x.Min < 0:
		return Range{0, int64(from.Unsigned(-1))}, true
	case v.Op == OpAbs:
		return Range{0, max(x.Max, -x.Min)}, x.Min > math.MinInt64
	}
	return x, v.Op == OpSExt || v.Op == OpZExt || v.Op == OpTrunc || v.Op == OpVary
}

func binaryRange(v *Value, x, y Range) (Range, bool) {
	const limit = 1 << 31 // keeps the arithmetic below inside int64
	small := x.Within(-limit, limit) && y.Within(-limit, limit)
	natural := x.Min >= 0 && y.Min >= 0
	count := y.Within(0, int64(v.Type.Bits())-1)
	switch v.Op {
	case OpAdd:
		return Range{x.Min + y.Min, x.Max + y.Max}, small
	case OpSub:
		return Range{x.Min - y.Max, x.Max - y.Min}, small
	case OpMul:
		return corners(x, y, func(a, b int64) int64 { return a * b }), small
	case OpSMin, OpUMin:
		if v.Op == OpUMin && !natural {
			return boundedByNatural(x, y)
		}
		return Range{min(x.Min, y.Min), min(x.Max, y.Max)}, true
	case OpSMax, OpUMax:
		return Range{max(x.Min, y.Min), max(x.Max, y.Max)}, v.Op == OpSMax || natural
	case OpAnd:
		return boundedByNatural(x, y)
	case OpOr, OpXor:
		return Range{0, 1<<bits.Len64(uint64(x.Max|y.Max)) - 1}, natural
	case OpShl:
		if count && small && y.Max < 32 {
			return corners(x, y, func(a, b int64) int64 { return a << b }), true
		}
	case OpAShr, OpLShr:
		switch {
		case count && (v.Op == OpAShr || x.Min >= 0):
			return corners(x, y, func(a, b int64) int64 { return a >> b }), true
		case count && y.Min > 0:
			return Range{0, int64(v.Type.Unsigned(-1) >> y.Min)}, true
		}
	case OpSDiv, OpUDiv:
		if y.Min > 0 && (v.Op == OpSDiv || x.Min >= 0) {
			return corners(x, y, func(a, b int64) int64 { return a / b }), true
		}
	case OpSRem, OpURem:
		if x.Min < 0 && v.Op == OpSRem {
			return Range{1 - y.Max, y.Max - 1}, y.Min > 0
		}
		return Range{0, y.Max - 1}, y.Min >= 0 && y.Max > 0
	}
	return Range{}, false
}

// boundedByNatural is the range of a result that, read as unsigned, exceeds neither operand.
func boundedByNatural(x, y Range) (Range, bool) {
	top := int64(math.MaxInt64)
	for _, r := range [...]Range{x, y} {
		if r.Min >= 0 {
			top = min(top, r.Max)
		}
	}
	return Range{0, top}, x.Min >= 0 || y.Min >= 0
}

func corners(x, y Range, f func(a, b int64) int64) Range {
	a, b, c, d := f(x.Min, y.Min), f(x.Min, y.Max), f(x.Max, y.Min), f(x.Max, y.Max)
	return Range{min(a, b, c, d), max(a, b, c, d)}
}

// param bounds a foreach index, and one side of a counter that only moves one way.
func (rs *Ranges) param(v *Value) (Range, bool) {
	loop := v.Owner
	if loop == nil {
		return Range{}, false
	}
	if loop.Op == OpForeach && loop.Params[0] == v {
		last := rs.Of(loop.Args[1]).Max - 1
		if loop.Exposed {
			last = min(last+63, math.MaxInt32) // the lanes past the end can be seen
		}
		first := rs.Of(loop.Args[0]).Min
		if loop.Has(Overlap) { // its last step may begin before its range does
			first = max(first-64*max(loop.Int, 1), math.MinInt32)
		}
		return Range{first, last}, true
	}
	initial, step, ok := v.Counter()
	if !ok || !step.Has(NoWrap) {
		return Range{}, false
	}
	if step.Args[1].Int >= 0 {
		return Range{rs.Of(initial).Min, math.MaxInt64}, true
	}
	return Range{math.MinInt64, rs.Of(initial).Max}, true
}

// result joins what the arms of an if yield.
func (rs *Ranges) result(v *Value) (Range, bool) {
	if v.Owner.Op != OpIf {
		return Range{}, false
	}
	joined := Range{math.MaxInt64, math.MinInt64}
	for _, arm := range v.Owner.Regions {
		if arm.Exit == nil {
			joined = joined.union(rs.Of(arm.Out[v.Position()]))
		}
	}
	return joined, true
}

// Position is the index of a result among its construct's, or of a carried parameter among Carried's.
func (v *Value) Position() int {
	list := v.Owner.Results
	if v.Op == OpParam {
		list, _ = v.Owner.Carried()
	}
	// They are nearly always in the order in which they were made.
	if i, found := slices.BinarySearchFunc(list, v.ID, func(other *Value, id int) int { return other.ID - id }); found {
		return i
	}
	return slices.Index(list, v)
}

// Counter reports whether v is a loop parameter that each iteration adds a
// constant to, and returns its initial value and that addition.
func (v *Value) Counter() (initial, step *Value, ok bool) {
	if v.Op != OpParam || v.Owner == nil || v.Owner.Op != OpLoop || v.Owner.Body().Exit != nil {
		return nil, nil, false
	}
	i := v.Position()
	step = v.Owner.Body().Out[i]
	return v.Owner.Args[i], step, step.Op == OpAdd && step.Args[0] == v && step.Args[1].Op == OpConst
}
