package llvmir

// Extract is one lane of a vector.
func (b *Builder) Extract(v, lane Value) Value {
	return b.Emit(v.Type.Elem(), "extractelement ", v.String(), ", ", lane.String())
}

// Lane is a fixed lane of a vector.
func (b *Builder) Lane(v Value, lane int) Value { return b.Extract(v, Const(I32, int64(lane))) }

// Insert is v with one lane replaced.
func (b *Builder) Insert(v, elem, lane Value) Value {
	return b.Emit(v.Type, "insertelement ", v.String(), ", ", elem.String(), ", ", lane.String())
}

// Build makes a vector of type t from its lanes.
func (b *Builder) Build(t Type, at func(lane int) Value) Value {
	v := Value{t, "poison"}
	for lane := range t.Lanes {
		v = b.Insert(v, at(lane), Const(I32, int64(lane)))
	}
	return v
}

// Splat copies a scalar to every lane.
func (b *Builder) Splat(v Value, lanes int) Value {
	if v.IsConstant() {
		return splatConstant(v, lanes)
	}
	t := v.Type.Vector(lanes)
	one := b.Insert(Value{t, "poison"}, v, Const(I32, 0))
	return b.Emit(t, "shufflevector ", one.String(), ", ", t.String(), " poison, ", Zero(I32.Vector(lanes)).String())
}

// Shuffle2 picks n lanes from x followed by y.
func (b *Builder) Shuffle2(x, y Value, n int, from func(lane int) int) Value {
	picks := Series(I32.Vector(n), func(lane int) int64 { return int64(from(lane)) })
	return b.Emit(x.Type.Vector(n), "shufflevector ", x.String(), ", ", y.String(), ", ", picks.String())
}

// Shuffle picks n lanes from x.
func (b *Builder) Shuffle(x Value, n int, from func(lane int) int) Value {
	return b.Shuffle2(x, Undef(x.Type), n, from)
}

// Slice is n consecutive lanes of x.
func (b *Builder) Slice(x Value, first, n int) Value {
	if n == x.Type.Lanes {
		return x
	}
	return b.Shuffle(x, n, func(lane int) int { return first + lane })
}

// Repeat gives x n lanes, by cutting it short or starting over.
func (b *Builder) Repeat(x Value, n int) Value {
	if n == x.Type.Lanes {
		return x
	}
	return b.Shuffle(x, n, func(lane int) int { return lane % x.Type.Lanes })
}

// Pad gives x n lanes; the added ones do not matter.
func (b *Builder) Pad(x Value, n int) Value {
	if n == x.Type.Lanes {
		return x
	}
	return b.Shuffle(x, n, func(lane int) int { return min(lane, x.Type.Lanes) })
}

// Split cuts x into pieces of n lanes, or leaves it whole if it has no more than that.
func (b *Builder) Split(x Value, n int) []Value {
	n = min(n, x.Type.Lanes)
	pieces := make([]Value, x.Type.Lanes/n)
	for i := range pieces {
		pieces[i] = b.Slice(x, i*n, n)
	}
	return pieces
}

// Concat joins vectors end to end. None may be longer than those before it.
func (b *Builder) Concat(pieces []Value) Value {
	if len(pieces) == 1 {
		return pieces[0]
	}
	half := (len(pieces) + 1) / 2
	x, y := b.Concat(pieces[:half]), b.Concat(pieces[half:])
	return b.Shuffle2(x, b.Pad(y, x.Type.Lanes), x.Type.Lanes+y.Type.Lanes, func(lane int) int { return lane })
}

// InPieces applies f, which takes and gives vectors of exactly n lanes, to operands of any one length.
func (b *Builder) InPieces(n int, operands []Value, f func(piece []Value) Value) Value {
	lanes := operands[0].Type.Lanes
	var results []Value
	for first := 0; first < lanes; first += n {
		piece := make([]Value, len(operands))
		for i, operand := range operands {
			piece[i] = b.Repeat(b.Slice(operand, first, min(n, lanes)), n)
		}
		results = append(results, b.Slice(f(piece), 0, min(n, lanes)))
	}
	return b.Concat(results)
}

// Fold combines the upper half of x with the lower half until n lanes are left.
func (b *Builder) Fold(x Value, n int, combine func(low, high Value) Value) Value {
	for x.Type.Lanes > n {
		half := x.Type.Lanes / 2
		x = combine(b.Slice(x, 0, half), b.Slice(x, half, half))
	}
	return x
}
