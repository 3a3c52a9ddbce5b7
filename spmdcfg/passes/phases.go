package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// hoistPhases computes the low bits of a foreach's index before the loop, since
// every step gives each lane the same ones. What follows from them can then leave the loop too.
//
//	foreach x = a ... b { use(x & 3) }   ⇒   p = (a + programIndex) & 3; foreach x = a ... b { use(p) }
//
// A loop with a fixed pattern of addresses is left for loadWindows.
func (o *optimiser) hoistPhases(fn *spmdcfg.Func) {
	rewrite(fn, func(e *editor, loop *spmdcfg.Value) *spmdcfg.Value {
		if loop.Op != spmdcfg.OpForeach {
			return loop
		}
		phases := collect(loop.Body(), func(v *spmdcfg.Value) bool { return o.isPhase(v, loop) })
		if len(phases) == 0 || loop.Body().Any(func(v *spmdcfg.Value) bool {
			return v.Op == spmdcfg.OpLoad && (&window{lanes: maxLanes, ranges: spmdcfg.NewRanges()}).matches(v)
		}) {
			return loop
		}
		first := e.binary(spmdcfg.OpAdd, loop.Args[0], e.op(spmdcfg.OpLane, spmdcfg.I32))
		for _, v := range phases {
			x := first
			if sum := v.Args[0]; sum != loop.Params[0] {
				x = e.binary(spmdcfg.OpAdd, first, sum.Args[1-slices.Index(sum.Args, loop.Params[0])])
			}
			v.ReplaceWith(e.binary(spmdcfg.OpAnd, x, v.Args[1]))
			o.remarkf(fn, v, "the low bits of the index are the same in every step, and are computed once")
		}
		return loop
	})
}

// isPhase reports whether v is fewer bits than a lane's number has, of a foreach's index plus an invariant.
func (o *optimiser) isPhase(v, loop *spmdcfg.Value) bool {
	x, bits, ok := withConst(v, spmdcfg.OpAnd)
	if !ok || uint64(bits) >= uint64(o.module.Width) {
		return false
	}
	index := loop.Params[0]
	return x == index || x.Op == spmdcfg.OpAdd && slices.Contains(x.Args, index) &&
		slices.ContainsFunc(x.Args, func(arg *spmdcfg.Value) bool { return arg.Shape.Uniform() && !definedIn(arg, loop.Body()) })
}
