package cabi

import (
	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
	"spmdc/targets"
)

// sysV counts the argument registers that a call has left, as section 3.2.3 of
// the x86-64 System V ABI assigns them.
type sysV struct {
	target            *targets.Target
	integers, vectors int
}

func (s *sysV) pass(p spmdcfg.Param) Passing {
	if p.ByValue == nil {
		switch {
		case p.Varying:
			s.vectors -= max(1, s.target.Width*p.Type.Bits()/s.target.VectorBits)
		case p.Type.IsFloat():
			s.vectors--
		default:
			s.integers--
		}
		return Passing{}
	}
	pieces := eightbytes(p.ByValue)
	if p.Returned {
		if pieces == nil {
			s.integers-- // for the result's address
		}
		return Passing{Pieces: pieces}
	}
	if pieces == nil || !s.take(pieces) {
		return Passing{Attribute: inMemory("byval", p.ByValue.Size, max(8, p.ByValue.Align))}
	}
	return Passing{Pieces: pieces}
}

// take assigns registers to all the pieces or to none.
func (s *sysV) take(pieces []Piece) bool {
	integers := 0
	for _, piece := range pieces {
		if piece.Type == llvmir.I64 {
			integers++
		}
	}
	vectors := len(pieces) - integers
	if integers > max(0, s.integers) || vectors > max(0, s.vectors) {
		return false
	}
	s.integers, s.vectors = s.integers-integers, s.vectors-vectors
	return true
}

// eightbytes splits an aggregate of up to 16 bytes. Each half goes in a vector
// register if it holds only floats, and nowhere if it holds only padding.
func eightbytes(t *spmdcfg.DataType) []Piece {
	if t.Size > 16 {
		return nil
	}
	var halves [2]llvmir.Type
	scalars(t, 0, func(scalar spmdcfg.Type, offset int64) {
		if half := &halves[offset/8]; scalar.IsFloat() && *half != llvmir.I64 {
			*half = llvmir.Double
		} else {
			*half = llvmir.I64
		}
	})
	var pieces []Piece
	for i, half := range halves {
		if half != (llvmir.Type{}) {
			pieces = append(pieces, Piece{half, 8 * int64(i)})
		}
	}
	return pieces
}
