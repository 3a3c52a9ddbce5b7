package cabi

import (
	"fmt"

	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
	"spmdc/targets"
)

// aarch64 follows section 6.8 of Arm's procedure call standard. LLVM keeps an
// array in consecutive registers or moves it to the stack whole, so there is
// nothing to count.
func aarch64(p spmdcfg.Param, system targets.OS) Passing {
	t := p.ByValue
	if t == nil || t.Size > MaxInRegisters {
		return Passing{}
	}
	// The standard ignores an alignment given to the aggregate itself; Apple and Microsoft do not.
	standard := !system.IsApple() && system != targets.Windows
	align := t.Align
	if standard {
		align = memberAlign(t)
	}
	if float, count := homogeneous(t); count > 0 {
		passing := onePiece(array(count, float))
		if standard && !p.Returned {
			passing.Attribute = fmt.Sprintf("alignstack(%d)", min(max(align, 8), 16))
		}
		return passing
	}
	switch {
	case t.Size > 16:
		return Passing{}
	case t.Size <= 8:
		return onePiece(llvmir.I64)
	case align >= 16:
		return onePiece(llvmir.Int(128))
	}
	return onePiece(array(2, llvmir.I64))
}

func onePiece(t llvmir.Type) Passing { return Passing{Pieces: []Piece{{Type: t}}} }

func array(n int, elem llvmir.Type) llvmir.Type {
	return llvmir.Type{Scalar: fmt.Sprintf("[%d x %s]", n, elem)}
}

func memberAlign(t *spmdcfg.DataType) int64 {
	align := int64(1)
	if t.Kind != spmdcfg.DataStruct {
		return t.Elem.Align
	}
	for _, f := range t.Fields {
		align = max(align, f.Type.Align)
	}
	return align
}

// homogeneous gives the type and number of t's members if they are up to four
// floats of one type, with no padding. Otherwise the number is 0.
func homogeneous(t *spmdcfg.DataType) (llvmir.Type, int) {
	first, count, mixed := spmdcfg.Void, 0, false
	scalars(t, 0, func(scalar spmdcfg.Type, _ int64) {
		if count++; count == 1 {
			first = scalar
		}
		mixed = mixed || scalar != first
	})
	if mixed || !first.IsFloat() || count > 4 || int64(count)*first.Size() != t.Size {
		return llvmir.Void, 0
	}
	return [...]llvmir.Type{llvmir.Half, llvmir.Float, llvmir.Double}[first-spmdcfg.F16], count
}
