// Package cabi says how each platform's C compilers pass structs and short
// vectors by value, in the terms that LLVM expects of a front end. It treats
// them as the generated header declares them. It imports spmdcfg, targets and
// lower/llvmir.
package cabi

import (
	"fmt"

	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
	"spmdc/targets"
)

// Passing is how one parameter travels.
type Passing struct {
	// Pieces are the values that stand for an aggregate in registers. Without
	// any, the parameter travels as the IR has it: an aggregate as a pointer.
	Pieces []Piece

	// Attribute qualifies the pointer, or each piece, at both ends of a call.
	Attribute string
}

// Piece is a run of an aggregate's bytes, read as one value. It may reach past
// the aggregate's end, but not past MaxInRegisters.
type Piece struct {
	Type   llvmir.Type
	Offset int64
}

// MaxInRegisters is the most bytes that the pieces of one aggregate cover.
const MaxInRegisters = 32

// Classify gives the Passing of each of a C function's parameters. The pieces
// of a Returned parameter are the function's result.
func Classify(t *targets.Target, params []spmdcfg.Param) []Passing {
	var registers func(p spmdcfg.Param) Passing
	switch {
	case t.Arch == targets.AArch64:
		registers = func(p spmdcfg.Param) Passing { return aarch64(p, t.OS) }
	case t.OS == targets.Windows:
		registers = win64
	default:
		registers = (&sysV{target: t, integers: 6, vectors: 8}).pass
	}
	passings := make([]Passing, len(params))
	for i, p := range params {
		passings[i] = registers(p)
		if p.Returned && passings[i].Pieces == nil {
			passings[i].Attribute = inMemory("sret", p.ByValue.Size, p.ByValue.Align)
		}
	}
	return passings
}

func inMemory(attribute string, size, align int64) string {
	return fmt.Sprintf("%s(%s) align %d", attribute, llvmir.Bytes(size), align)
}

// Extension is the attribute that widens a narrow integer which we hand to C,
// or "". Some ABIs demand that and none forbids it. We never count on it ourselves.
func Extension(p spmdcfg.Param) string {
	switch {
	case p.Varying || p.Type != spmdcfg.Bool && p.Type != spmdcfg.I8 && p.Type != spmdcfg.I16:
		return ""
	case p.Unsigned || p.Type == spmdcfg.Bool:
		return "zeroext"
	}
	return "signext"
}

// scalars visits the scalars within t, a small aggregate at the given offset.
func scalars(t *spmdcfg.DataType, offset int64, visit func(scalar spmdcfg.Type, offset int64)) {
	switch t.Kind {
	case spmdcfg.DataScalar, spmdcfg.DataEnum:
		visit(t.Scalar, offset)
	case spmdcfg.DataStruct:
		for _, f := range t.Fields {
			scalars(f.Type, offset+f.Offset, visit)
		}
	case spmdcfg.DataArray, spmdcfg.DataVector, spmdcfg.DataVarying:
		for i := range t.Len {
			scalars(t.Elem, offset+i*t.Elem.Size, visit)
		}
	default:
		visit(spmdcfg.Ptr, offset)
	}
}

// win64 passes an aggregate the size of an integer as one, and any other by address.
func win64(p spmdcfg.Param) Passing {
	if t := p.ByValue; t != nil && (t.Size == 1 || t.Size == 2 || t.Size == 4 || t.Size == 8) {
		return Passing{Pieces: []Piece{{Type: llvmir.Int(8 * int(t.Size))}}}
	}
	return Passing{}
}
