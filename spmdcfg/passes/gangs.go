package passes

import (
	"slices"

	"spmdc/spmdcfg"
	"spmdc/targets"
)

// Limits on interleaving.
const (
	maxGangs        = 16
	maxLanes        = 128
	maxWideSize     = 4000     // values in the body, times gangs
	functionBudget  = 6000     // values in all the loops of a function that get wide copies
	loopOverhead    = 30       // what each such loop counts for besides its body
	maxPrivateBytes = 16 << 10 // of the body's arrays, for all gangs: they should stay in the first cache
	spareRegisters  = 4        // left for temporaries when an inner loop's values are counted
	maxStreamed     = 48       // registers that a step loads: with so many, it waits only for the caches

	// The cost of an innermost loop, times gangs:
	maxWideCost     = 1400 // if it waits for its own results: more would not fit the cache of decoded instructions
	maxLoopCost     = 500  // if it does not
	maxStraightCost = 750  // if it is the foreach itself
)

// chooseGangs picks how many gangs of an independent foreach to run side by side.
//
// Four registers of the commonest type hide most latencies; two do for bytes and
// shorts, where more would leave long remainders. There are fewer if what a loop
// carries, or a row that it loads, would not stay in registers, since spilling that costs more than waiting.
func (o *optimiser) chooseGangs(loop *spmdcfg.Value) int64 {
	body, width := loop.Body(), int64(o.module.Width)
	registerLanes := int64(o.Target.VectorBits / commonestBits(body))
	gangs := max(4*min(registerLanes, int64(o.Target.VectorBits/32)), 2*registerLanes) / width
	inner := innermostLoops(body)
	var private int64              // bytes for a gang
	var longestRow, streamed int64 // bits for a lane
	body.Walk(func(v *spmdcfg.Value) {
		switch v.Op {
		case spmdcfg.OpSlot:
			private += v.ObjectSize()
		case spmdcfg.OpLoad:
			if v.Args[0].Shape.Affine() {
				streamed += int64(v.Type.Bits())
			}
		case spmdcfg.OpLoadRow:
			longestRow = max(longestRow, v.Int*int64(v.Type.Bits()))
		}
	})
	span := int64(maxLanes)
	if body.Any(func(v *spmdcfg.Value) bool { return v.Op == spmdcfg.OpBallot }) {
		span = maxBallotLanes
	}
	if length, ok := spmdcfg.Linearize(loop.Args[1]).Distance(spmdcfg.Linearize(loop.Args[0])); ok {
		span = min(span, length)
	}
	tooMany := func(gangs int64) bool {
		return gangs*width > span || gangs*int64(sizeOf(body)) > maxWideSize || gangs*private > maxPrivateBytes ||
			gangs > 2 && gangs*width*longestRow > int64((o.Target.Registers-spareRegisters)*o.Target.VectorBits) ||
			gangs > 2 && len(inner) == 0 && streamed*gangs*width > maxStreamed*int64(o.Target.VectorBits) ||
			slices.ContainsFunc(append(inner, loop), func(v *spmdcfg.Value) bool {
				innermost := v != loop || len(inner) == 0
				return innermost && gangs > 2 && o.isCrowded(v, gangs) ||
					o.carriedRegisters(v, gangs*width) > int64(o.Target.Registers-spareRegisters)
			})
	}
	for _, v := range inner {
		if v.Divergent && len(v.Params) <= o.Target.Registers {
			gangs = min(gangs, o.gangsToHide(v))
		}
	}
	for gangs = min(gangs, maxGangs); gangs > 1 && tooMany(gangs); {
		gangs /= 2
	}
	return gangs
}

// isCrowded reports whether an innermost loop has so much work for some gangs that it would only spill more.
func (o *optimiser) isCrowded(loop *spmdcfg.Value, gangs int64) bool {
	work := int64(o.varyingCost(loop.Body()))
	switch {
	case loop.Op == spmdcfg.OpForeach: // a wider step takes its rare arms more often
		return gangs*work > maxStraightCost || gangs*int64(o.regionCost(loop.Body())) > maxWideCost
	case work <= int64((targets.IssueWidth+1)*o.recurrence(loop)):
		return gangs*work > maxWideCost
	}
	return gangs*work > maxLoopCost
}

// gangsToHide is how many gangs keep the machine busy in a divergent loop. More
// would gain nothing, and each would wait for the slowest lane of them all.
func (o *optimiser) gangsToHide(loop *spmdcfg.Value) int64 {
	const margin = 4 // the estimates are rough, and too few gangs cost more than too many
	work, waiting := max(o.regionCost(loop.Body()), 1), margin*targets.IssueWidth*o.recurrence(loop)
	gangs := 1
	for gangs*work < waiting {
		gangs *= 2
	}
	return int64(gangs)
}

// mostlyWaits reports whether a small foreach spends its time in uniform loops that
// need no mask, and whose latency leaves room for the work of most of the gangs.
func (o *optimiser) mostlyWaits(loop *spmdcfg.Value, gangs int64) bool {
	inner := innermostLoops(loop.Body())
	return len(inner) > 0 && !isLarger(loop.Body(), 3*smallBody) && !slices.ContainsFunc(inner, func(v *spmdcfg.Value) bool {
		return v.Divergent || len(v.Params) > o.Target.Registers || v.Body().Any(needsMask) ||
			int(gangs)*o.varyingCost(v.Body()) > 2*targets.IssueWidth*o.recurrence(v)
	})
}

func innermostLoops(r *spmdcfg.Region) []*spmdcfg.Value {
	return collect(r, func(v *spmdcfg.Value) bool { return v.Op == spmdcfg.OpLoop && !v.Body().Any(repeats) })
}

// commonestBits is the width of the type that takes up the most registers in a region's varying arithmetic.
func commonestBits(r *spmdcfg.Region) int {
	var registers [65]int
	r.Walk(func(v *spmdcfg.Value) {
		if v.Shape.Varying && v.Type != spmdcfg.Ptr {
			registers[v.Type.Bits()] += v.Type.Bits()
		}
	})
	commonest := 32
	for _, bits := range []int{8, 16, 64} {
		if registers[bits] > registers[commonest] {
			commonest = bits
		}
	}
	return commonest
}

// carriedRegisters counts the vector registers that stay live from one iteration of a loop to the next.
func (o *optimiser) carriedRegisters(loop *spmdcfg.Value, lanes int64) (count int64) {
	add := func(t spmdcfg.Type) {
		if t == spmdcfg.Bool && o.Target.MaskRegisters {
			return
		}
		if t == spmdcfg.Bool {
			t = spmdcfg.I32
		}
		count += max(lanes*int64(t.Bits())/int64(o.Target.VectorBits), 1)
	}
	for _, p := range loop.Params {
		if p.Shape.Varying {
			add(p.Type)
		}
	}
	if !loop.Divergent {
		return count
	}
	add(spmdcfg.Bool)
	for i, result := range loop.Results {
		if loop.ExitParam(i) == nil {
			add(result.Type)
		}
	}
	return count
}
