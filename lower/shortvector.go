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

// intrinsicTypes are the types of such an intrinsic's result and operands.
func (m *module) intrinsicTypes(sig *spmdcfg.Signature) (result llvmir.Type, operands []llvmir.Type) {
	result = m.paramType(sig.Result, sig)
	for _, p := range sig.Params {
		t := m.paramType(p, sig)
		if p.ByValue != nil {
			t = scalarTypes[p.ByValue.Elem.Scalar].Vector(int(p.ByValue.Len))
		}
		if p.Returned {
			result = t
		} else {
			operands = append(operands, t)
		}
	}
	return result, operands
}

func (m *module) declareShortVectorIntrinsic(fn *spmdcfg.Func) {
	result, operands := m.intrinsicTypes(&fn.Sig)
	m.out.Linef("declare %s %s(%s)", result, llvmir.Symbol(fn.Name).Text, llvmir.List(operands))
}

func (f *function) callShortVectorIntrinsic(v *spmdcfg.Value) lowered {
	sig := v.Signature()
	t, types := f.intrinsicTypes(sig)
	var operands []llvmir.Value
	for i, p := range sig.Params {
		switch arg := f.passed(p, sig, v.Args[i+1]); {
		case p.Returned:
		case p.ByValue != nil:
			operands = append(operands, f.Load(types[len(operands)], arg, 1))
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
