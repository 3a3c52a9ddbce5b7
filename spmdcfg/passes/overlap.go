package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// canRepeat reports whether running an iteration of an independent foreach a
// second time, in another lane, is harmless. The loop can then finish with one
// unmasked step that overlaps the one before, instead of a masked tail.
//
// That holds if it carries nothing and reads nothing that it writes. The pairs
// of pointers returned must also point at different arrays; see differentArrays.
func (in *independence) canRepeat() (pairs [][2]*spmdcfg.Value, ok bool) {
	body := in.loop.Body()
	ok = len(in.loop.Results) == 0 && len(in.apart) == 0
	forEachUse(body, func(used, _ *spmdcfg.Value) { ok = ok && (used.Shape.Uniform() || definedIn(used, body)) })
	shared := collect(body, func(v *spmdcfg.Value) bool { return isAccess(v) && !isLocal(v.Args[0].Root(), body) })
	for _, load := range slices.DeleteFunc(slices.Clone(shared), in.writesMemory) {
		ok = ok && !load.Has(spmdcfg.Lanewise) && !(&window{lanes: maxLanes, ranges: spmdcfg.NewRanges()}).matches(load)
		for _, store := range shared {
			if !in.writesMemory(store) || in.isHidden(load.Args[0].Root()) && load.Args[0].Root() != store.Args[0].Root() {
				continue
			}
			pair := [2]*spmdcfg.Value{store.Args[0].Root(), load.Args[0].Root()}
			ok = ok && pair[0] != pair[1] && isNamedArray(pair[0]) && isNamedArray(pair[1])
			if !slices.Contains(pairs, pair) {
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs, ok && len(pairs) <= maxRunTimeTests
}

func isNamedArray(root *spmdcfg.Value) bool { return isPointerParam(root) || root.ObjectSize() > 0 }

// differentArrays adds the run-time test that no pair is one array, used in
// place. It asks for more than unequal pointers, so that an array and a small
// offset into it also count as one.
func (in *independence) differentArrays(e *editor, pairs [][2]*spmdcfg.Value, count *spmdcfg.Value) *spmdcfg.Value {
	different := e.Const(spmdcfg.Bool, 1)
	for _, pair := range pairs {
		x, y := e.op(spmdcfg.OpBitcast, spmdcfg.I64, pair[0]), e.op(spmdcfg.OpBitcast, spmdcfg.I64, pair[1])
		var stride int64 = 1
		for _, store := range collect(in.loop.Body(), in.writesMemory) {
			if s := store.Args[0].Shape.Stride; store.Args[0].Root() == pair[0] {
				stride = max(stride, s, -s)
			}
		}
		reach := e.immediate(spmdcfg.OpMul, e.op(spmdcfg.OpZExt, spmdcfg.I64, count), stride)
		far := e.binary(spmdcfg.OpULe, reach, e.op(spmdcfg.OpAbs, spmdcfg.I64, e.binary(spmdcfg.OpSub, x, y)))
		different = e.binary(spmdcfg.OpAnd, different, far)
	}
	return different
}

// applyOverlapping adds a wide and a narrow unmasked loop before the original,
// which is left with only a range shorter than a gang, or the tail of one used in place.
func (plan *interleaving) applyOverlapping(e *editor, pairs [][2]*spmdcfg.Value) {
	loop, width := plan.loop, int64(plan.module.Width)
	lanes, end, count := plan.gangs*width, loop.Args[1], rangeLength(e, loop)
	atLeast := func(x *spmdcfg.Value, n int64) *spmdcfg.Value {
		return e.binary(spmdcfg.OpULe, e.Const(spmdcfg.I32, n), x)
	}
	// stop is where steps of some lanes end: at the end of the range if overlapping is wanted and safe.
	stop := func(lanes int64, wanted *spmdcfg.Value) *spmdcfg.Value {
		overlap := e.binary(spmdcfg.OpAnd, wanted, plan.differentArrays(e, pairs, count))
		return e.op(spmdcfg.OpSelect, spmdcfg.I32, overlap, end, wholeSteps(e, loop, lanes))
	}
	wideEnd := e.when(atLeast(count, lanes), loop.Args[0], func() *spmdcfg.Value {
		return stop(lanes, atLeast(e.immediate(spmdcfg.OpAnd, count, lanes-1), max(width, lanes/4)+1))
	})
	var narrowEnd *spmdcfg.Value
	if sizeOf(loop.Body()) <= 2*smallBody {
		narrowEnd = e.when(atLeast(e.immediate(spmdcfg.OpAnd, count, width-1), 1), end, func() *spmdcfg.Value { return stop(width, atLeast(count, width)) })
	}
	plan.peelWide(e, wideEnd, spmdcfg.Full|spmdcfg.Overlap)
	if narrowEnd == nil {
		loop.Flags |= spmdcfg.Ragged
		return
	}
	narrow := peel(e, newCloner(e.Func), loop, narrowEnd)
	narrow.Flags |= spmdcfg.Full | spmdcfg.Overlap
	loop.Flags |= spmdcfg.Once
}
