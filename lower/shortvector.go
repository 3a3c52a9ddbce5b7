package lower

import (
	"slices"

	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
)

// passesShortVectors reports whether sig is that of an intrinsic which takes or
// gives a uniform short vector. The IR has its address, and LLVM wants its value.
func passesShortVectors(sig *spmdcfg.Signature) bool {
	return sig.Convention == spmdcfg.Intrinsic && slices.ContainsFunc(sig.Params, func(p spmdcfg.Param) bool { return p.ByValue != nil })
}

func shortVectorType(t *spmdcfg.DataType) llvmir.Type {
	return scalarTypes[t.Elem.Scalar].Vector(int(t.Len))
}

func (f *function) callShortVectorIntrinsic(v *spmdcfg.Value) lowered {
	sig := v.Signature()
	t := f.paramType(sig.Result, sig)
	var operands []llvmir.Value
	for i, p := range sig.Params {
		switch arg := f.passed(p, sig, v.Args[i+1]); {
		case p.Returned:
			t = shortVectorType(p.ByValue)
		case p.ByValue != nil:
			operands = append(operands, f.Load(shortVectorType(p.ByValue), arg, 1))
		default:
			operands = append(operands, arg)
		}
	}
	result := f.Emit(t, "call ", t.String(), " ", f.scalar(v.Args[0]).Text, "(", llvmir.List(operands), ")")
	if !sig.Params[0].Returned {
		return f.received(sig.Result, result)
	}
	f.Store(result, f.scalar(v.Args[1]), 1)
	return lowered{}
}
