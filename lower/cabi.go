package lower

import (
	"strings"

	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
)

// extension is the attribute that widens a narrow integer as C expects, followed by a space.
func extension(p spmdcfg.Param) string {
	switch {
	case p.Varying || p.Type > spmdcfg.I16 || p.Type == spmdcfg.Void:
		return ""
	case p.Unsigned || p.Type == spmdcfg.Bool:
		return "zeroext "
	}
	return "signext "
}

// cParams spells the parameters of a C function, each followed by its entry in names, if any.
func (m *module) cParams(sig *spmdcfg.Signature, names []llvmir.Value) []string {
	var params []string
	for i, p := range sig.Params {
		if p.ByValue != nil {
			m.failf("passing a struct by value to or from C is not implemented")
		}
		text := m.paramType(p, sig).String() + " " + extension(p)
		if names != nil {
			text += names[i].Text
		}
		params = append(params, text)
	}
	return params
}

func (m *module) cResult(sig *spmdcfg.Signature) string {
	return extension(sig.Result) + m.paramType(sig.Result, sig).String()
}

func (m *module) declareC(fn *spmdcfg.Func) {
	params := m.cParams(&fn.Sig, nil)
	if fn.Sig.Variadic {
		params = append(params, "...")
	}
	m.out.Linef("declare %s", prototype(m.cResult(&fn.Sig), llvmir.Symbol(fn.Name).Text, params))
}

func (f *function) enterC() (header string, leave func()) {
	sig := &f.fn.Sig
	var registers []llvmir.Value
	for i, p := range sig.Params {
		registers = append(registers, f.Register(f.paramType(p, sig)))
		f.values[f.fn.Params[i].ID] = f.received(p, registers[i])
	}
	return prototype(f.cResult(sig), llvmir.Symbol(f.fn.Name).Text, f.cParams(sig, registers)), f.returnResult
}

func (f *function) callC(v *spmdcfg.Value) lowered {
	sig := v.Signature()
	var args []llvmir.Value
	for i, p := range sig.Params {
		args = append(args, f.passed(p, sig, v.Args[i+1]))
	}
	params, result := f.cParams(sig, args), f.cResult(sig)
	for _, extra := range v.Args[1+len(args):] {
		params = append(params, f.scalar(extra).String())
	}
	if sig.Variadic {
		result += " (" + strings.TrimPrefix(llvmir.List(f.paramTypes(sig))+", ...", ", ") + ")"
	}
	return f.received(sig.Result, f.Emit(f.paramType(sig.Result, sig), "call ", prototype(result, f.scalar(v.Args[0]).Text, params)))
}
