package targets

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
// lane, for rows of count elements. It gains most where lanes must be masked.
func (m *Machine) PrefersGather(bits, count int, masked bool) bool {
	return m.Gather && bits >= 32 && count == 1 && (masked || m.MaskRegisters)
}

// PrefersScatter reports whether the scatter instruction beats a store for each lane.
func (m *Machine) PrefersScatter(bits int, masked bool) bool {
	return m.Scatter && bits >= 32 && masked
}
