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
		// x - y lies outside -reach+1 ... reach-1 if, moved up by reach-1, it is too large as an unsigned number.
		slack := e.immediate(spmdcfg.OpAdd, reach, -1)
		far := e.binary(spmdcfg.OpULt, e.immediate(spmdcfg.OpShl, slack, 1), e.binary(spmdcfg.OpAdd, e.binary(spmdcfg.OpSub, x, y), slack))
		different = e.binary(spmdcfg.OpAnd, different, far)
	}
	return different
}

// applyOverlapping adds a wide and a narrow unmasked loop before the original,
// which is left with only a range shorter than a gang, or the tail of one used in place.
func (plan *interleaving) applyOverlapping(e *editor, pairs [][2]*spmdcfg.Value) {
	loop, width := plan.loop, int64(plan.module.Width)
	lanes, start, end := plan.gangs*width, loop.Args[0], loop.Args[1]
	small := sizeOf(loop.Body()) <= 2*smallBody
	ifAtLeast(e, loop, width, func(count *spmdcfg.Value) {
		// stop is where steps of some lanes end: at the end of the range, if that is safe and they would leave more than a few.
		stop := func(lanes, few int64) *spmdcfg.Value {
			left, whole := e.immediate(spmdcfg.OpAnd, count, lanes-1), afterSteps(e, start, count, lanes)
			return e.when(e.binary(spmdcfg.OpULt, e.Const(spmdcfg.I32, few), left), whole, func() *spmdcfg.Value {
				return e.op(spmdcfg.OpSelect, spmdcfg.I32, plan.differentArrays(e, pairs, count), end, whole)
			})
		}
		ifAtLeast(e, loop, lanes, func(*spmdcfg.Value) {
			plan.peelWide(e, stop(lanes, max(width, lanes/4)), spmdcfg.Full|spmdcfg.Overlap|spmdcfg.Taken)
		})
		if small {
			peel(e, newCloner(e.Func), loop, stop(width, 0)).Flags |= spmdcfg.Full | spmdcfg.Overlap
		}
	})
	if small {
		loop.Flags |= spmdcfg.Once
	} else {
		loop.Flags |= spmdcfg.Ragged
	}
}
