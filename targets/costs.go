package targets

import (
	mathbits "math/bits"

	"spmdc/spmdcfg"
)

// CanMask reports whether loads and stores of elements of a width can be masked.
func (m *Machine) CanMask(bits int) bool { return m.MaskRegisters || m.MaskedMoves && bits >= 32 }

// ShufflesStride reports whether elements a fixed step apart are best reached
// by wide accesses and shuffles, rather than lane by lane.
func (m *Machine) ShufflesStride(step, bits int) bool {
	if bits < 32 && !m.ByteShuffle {
		return step <= 2
	}
	return step <= 4 || step*bits <= 128 || m.MaskRegisters && step <= 8
}

// PrefersGather reports whether the gather instruction beats a load for each
// lane, for rows of a width. Where it is slow, it gains only if lanes must be masked.
func (m *Machine) PrefersGather(rowBits int, masked bool) bool {
	return m.Gather && (masked || m.FastGather) && (rowBits == 32 || rowBits == 64 && m.MaskRegisters)
}

// PrefersScatter reports whether the scatter instruction beats a store for each lane.
func (m *Machine) PrefersScatter(bits int, masked bool) bool {
	return m.Scatter && bits >= 32 && masked
}

// Throughput estimates what one vector operation costs, in simple instructions.
// For integer division, safe means by a constant.
func (m *Machine) Throughput(op spmdcfg.Op, t spmdcfg.Type, safe bool) int {
	switch op {
	case spmdcfg.OpFDiv, spmdcfg.OpSqrt:
		return t.Bits() / 4
	case spmdcfg.OpSDiv, spmdcfg.OpUDiv, spmdcfg.OpSRem, spmdcfg.OpURem:
		if safe {
			return 8
		}
		return 40
	case spmdcfg.OpSMulHi, spmdcfg.OpUMulHi, spmdcfg.OpPopcnt, spmdcfg.OpClz, spmdcfg.OpCtz, spmdcfg.OpReduce:
		return 6
	}
	return 1
}

// GatherCost estimates a gather or scatter for a gang, in simple instructions.
func (m *Machine) GatherCost(lanes int) int { return 3*lanes + 6 }

// PrefersPermute reports whether a table of entries elements is better looked up
// in registers, once for each of some neighbouring elements, than gathered as one row.
func (t *Target) PrefersPermute(bits, entries, neighbours, lanes int) bool {
	_, cost, ok := t.BestPermute(bits, 1<<mathbits.Len(uint(entries-1)))
	if lanes*bits < t.VectorBits { // interleaving will probably fill more of the register
		lanes *= 2
	}
	return ok && neighbours*cost*max(lanes*bits/t.VectorBits, 1) < t.GatherCost(lanes)
}

// Latency estimates the cycles from a vector operation's operands to its result.
func (m *Machine) Latency(op spmdcfg.Op, t spmdcfg.Type, safe bool) int {
	if cost := m.Throughput(op, t, safe); cost > 1 {
		return cost + 4
	}
	if t.IsFloat() && op != spmdcfg.OpSelect || op == spmdcfg.OpMul {
		return 4
	}
	return 1
}

// LoadLatency estimates the cycles from an address to its data.
func (m *Machine) LoadLatency(gather bool) int {
	if gather {
		return 30
	}
	return 7
}

// IssueWidth is how many simple vector instructions run in a cycle.
const IssueWidth = 3

// MultipliesHalves reports whether the upper half of a 64-bit product is best
// made in vectors, from products of 32-bit halves, rather than lane by lane.
func (m *Machine) MultipliesHalves() bool { return m.VectorBits >= 256 }

// MultipliesEvenLanes reports whether the widening multiplication of words, signed or not, takes every other lane.
func (m *Machine) MultipliesEvenLanes() bool { return m.Arch == X86_64 && m.WordPermute }

// PacksSaturating reports whether narrowing integers costs less with saturation than without.
func (m *Machine) PacksSaturating() bool { return m.Arch == X86_64 && !m.MaskRegisters }
