package types

import "math/bits"

// MaxSize is the largest size of a type, in bytes. Size gives more than
// MaxSize, and does not overflow, for any type that is larger.
const MaxSize = 1 << 40

// Layout places types in memory, for one gang width.
type Layout struct {
	Width   int
	structs map[structKey]*structLayout
}

type structKey struct {
	record *Record
	rate   Rate
}

type structLayout struct {
	offsets []int64
	extent
}

// extent is what is known of a type's storage as a whole.
type extent struct {
	size, align int64
	leaves      int64 // the scalars in it
	varying     bool  // some scalar is varying
	uniform     bool  // some scalar is uniform
}

// NewLayout returns the layout for gangs of width lanes.
func NewLayout(width int) *Layout {
	return &Layout{Width: width, structs: map[structKey]*structLayout{}}
}

// Size is the number of bytes from one element of an array of t to the next.
func (l *Layout) Size(t *Type) int64 { return l.extent(t).size }

// Align is the alignment of t.
func (l *Layout) Align(t *Type) int64 { return l.extent(t).align }

// Leaves counts the scalars in t, a varying one as one.
func (l *Layout) Leaves(t *Type) int64 { return l.extent(t).leaves }

// HoldsVarying reports whether some scalar in t is varying.
func (l *Layout) HoldsVarying(t *Type) bool { return l.extent(t).varying }

// HoldsUniform reports whether some scalar in t is uniform.
func (l *Layout) HoldsUniform(t *Type) bool { return l.extent(t).uniform }

// Offset is where the i'th member or element of an aggregate begins.
func (l *Layout) Offset(t *Type, i int) int64 {
	if t.Kind == Struct {
		return l.ofStruct(t).offsets[i]
	}
	return int64(i) * l.Size(t.Elem)
}

func (l *Layout) extent(t *Type) extent {
	switch {
	case t.Kind == Struct && t.Record.Complete:
		return l.ofStruct(t).extent
	case t.IsSequence():
		return l.ofSequence(t)
	case t.IsScalar():
		return l.ofScalar(t)
	}
	return extent{align: 1}
}

func (l *Layout) ofScalar(t *Type) extent {
	size := t.IR().Size()
	switch {
	case t.Rate.IsSOA():
		return extent{size: size * int64(t.Rate), align: size, leaves: 1}
	case t.IsVarying():
		size *= int64(l.Width)
	}
	return extent{size: size, align: size, leaves: 1, varying: t.IsVarying(), uniform: !t.IsVarying()}
}

func (l *Layout) ofSequence(t *Type) extent {
	e := l.extent(t.Elem)
	e.size, e.leaves = product(e.size, t.Len), product(e.leaves, t.Len)
	if t.Kind == Vector && t.Rate == Uniform && e.size > 0 {
		// A uniform short vector has room for a power of two of elements, four at least.
		e.size = l.Size(t.Elem) << max(2, bits.Len64(uint64(t.Len-1)))
		e.align = e.size
	}
	return e
}

func (l *Layout) ofStruct(t *Type) *structLayout {
	key := structKey{t.Record, t.Rate}
	if s := l.structs[key]; s != nil {
		return s
	}
	s := &structLayout{extent: extent{align: max(1, t.Record.Align)}}
	for i := range t.Record.Fields {
		member := l.extent(t.Member(i))
		s.size = RoundUp(s.size, member.align)
		s.offsets = append(s.offsets, s.size)
		s.size = min(s.size+member.size, MaxSize+1)
		s.leaves = min(s.leaves+member.leaves, MaxSize+1)
		s.align = max(s.align, member.align)
		s.varying, s.uniform = s.varying || member.varying, s.uniform || member.uniform
	}
	s.size = RoundUp(max(s.size, 1), s.align)
	l.structs[key] = s
	return s
}

// product multiplies, stopping just above MaxSize.
func product(a, n int64) int64 {
	if n > 0 && a > MaxSize/n {
		return MaxSize + 1
	}
	return a * max(n, 0)
}

// RoundUp gives the first multiple of align that is at least n.
func RoundUp(n, align int64) int64 { return (n + align - 1) / align * align }
