package passes

import (
	"math"
	"slices"

	"spmdc/spmdcfg"
)

// leastIndex is the lowest int index that FoldStrayIndices leaves alone.
const leastIndex = math.MinInt32 / 2

// FoldStrayIndices clears the sign of each varying int index that is below leastIndex.
// It is a BeforeTuning hook, for programs that ask for 32-bit addressing.
//
//	a[i]   ⇒   a[i & (i << 1 | 0x7fffffff)]
//
// On x86, (int) of a NaN or an infinity is the least int. Scaled in 32 bits, as ispc scales it,
// that index is 0, and working programs count on it. No such program can use the indices that change.
func FoldStrayIndices(m *spmdcfg.Module) error {
	for _, fn := range m.Funcs {
		if fn.Body == nil {
			continue
		}
		fn.Analyze()
		s := strays{spmdcfg.NewRanges(), map[*spmdcfg.Value]bool{}}
		rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
			if v.Op == spmdcfg.OpPtrAdd && v.Args[1].Type == spmdcfg.I32 && s.mayStray(v.Args[1]) {
				v.Args[1] = foldIndex(e, v.Args[1])
			}
			return v
		})
	}
	return nil
}

// foldIndex keeps a small constant term outside, so that neighbouring accesses stay related.
func foldIndex(e *editor, index *spmdcfg.Value) *spmdcfg.Value {
	if index.Op == spmdcfg.OpAdd && index.Args[1].Op == spmdcfg.OpConst && index.Args[1].Int == int64(int16(index.Args[1].Int)) {
		sum := e.binary(spmdcfg.OpAdd, foldIndex(e, index.Args[0]), index.Args[1])
		sum.Flags = index.Flags
		return sum
	}
	return e.binary(spmdcfg.OpAnd, index, e.immediate(spmdcfg.OpOr, e.immediate(spmdcfg.OpShl, index, 1), math.MaxInt32))
}

type strays struct {
	ranges *spmdcfg.Ranges
	known  map[*spmdcfg.Value]bool
}

// mayStray reports whether an integer may have come from a float, with no lower bound put on it since.
func (s strays) mayStray(v *spmdcfg.Value) bool {
	stray, ok := s.known[v]
	switch {
	case ok:
		return stray
	case !v.Shape.Varying || !v.Type.IsInt() || s.ranges.Of(v).Min >= leastIndex:
	case v.Op == spmdcfg.OpSMax:
		stray = s.mayStray(v.Args[0]) && s.mayStray(v.Args[1])
	case spmdcfg.OpAdd <= v.Op && v.Op <= spmdcfg.OpCtz, v.Op == spmdcfg.OpSelect, v.Op == spmdcfg.OpVary:
		stray = slices.ContainsFunc(v.Args, s.mayStray)
	default:
		stray = true
	}
	s.known[v] = stray
	return stray
}
