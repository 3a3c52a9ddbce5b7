package lower

import (
	"slices"
	"strings"

	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
	"spmdc/targets/cabi"
)

// passedMask is the type in which a mask or a varying Bool goes between functions.
func (m *module) passedMask() llvmir.Type {
	return llvmir.Int(m.target.MaskBits).Vector(m.target.Width)
}

// paramType is the type in which a parameter or result is passed.
func (m *module) paramType(p spmdcfg.Param, sig *spmdcfg.Signature) llvmir.Type {
	switch {
	case !p.Varying:
		return scalarTypes[p.Type]
	case p.Type == spmdcfg.Bool && sig.Convention != spmdcfg.Intrinsic:
		return m.passedMask()
	}
	return scalarTypes[p.Type].Vector(m.target.Width)
}

// paramTypes are the types of the parameters, and of the mask if one follows them.
func (m *module) paramTypes(sig *spmdcfg.Signature) []llvmir.Type {
	var types []llvmir.Type
	for _, p := range sig.Params {
		types = append(types, m.paramType(p, sig))
	}
	if sig.Convention == spmdcfg.Masked {
		types = append(types, m.passedMask())
	}
	return types
}

// conventionKeywords name the conventions that are not LLVM's default.
var conventionKeywords = map[spmdcfg.Convention]string{spmdcfg.RegCall: "x86_regcallcc ", spmdcfg.VectorCall: "x86_vectorcallcc "}

// prototype spells a function's result, name and parameters.
func prototype(result, name string, params []string) string {
	return result + " " + name + "(" + strings.Join(params, ", ") + ")"
}

func (m *module) declare(fn *spmdcfg.Func) {
	if fn.Sig.Convention == spmdcfg.C {
		m.declareC(fn)
		return
	}
	if strings.HasPrefix(fn.Name, "llvm.") {
		return // LLVM declares it to fit each call, and completes its name
	}
	m.out.Linef("declare %s%s%s %s(%s) nounwind", visibility(fn.Hidden), conventionKeywords[fn.Sig.Convention],
		m.paramType(fn.Sig.Result, &fn.Sig), llvmir.Symbol(fn.Name).Text, llvmir.List(m.paramTypes(&fn.Sig)))
}

// enter binds the parameters. It returns the function's prototype, and what to do at the end of its body.
func (f *function) enter() (header string, leave func()) {
	defer f.debug.parameters(f)
	sig := &f.fn.Sig
	if sig.Convention == spmdcfg.C {
		return f.enterC()
	}
	var params []string
	for i, t := range f.paramTypes(sig) {
		register := f.Register(t)
		params = append(params, register.String())
		if i < len(sig.Params) {
			f.values[f.fn.Params[i].ID] = f.received(sig.Params[i], register)
		} else {
			f.mask.on = f.fromWide(register)
		}
	}
	result := f.paramType(sig.Result, sig).String()
	if sig.Convention == spmdcfg.Unmasked { // C may call it through a pointer
		result = words(cabi.Extension(sig.Result), result)
	}
	header = prototype(result, llvmir.Symbol(f.fn.Name).Text, params)
	return header, f.returnResult
}

func (f *function) returnResult() {
	if sig := &f.fn.Sig; sig.Result.Type == spmdcfg.Void {
		f.Terminate("ret void")
	} else {
		f.Terminate("ret " + f.passed(sig.Result, sig, f.fn.Body.Out[0]).String())
	}
}

// passed is v in the form of a parameter or result.
func (f *function) passed(p spmdcfg.Param, sig *spmdcfg.Signature, v *spmdcfg.Value) llvmir.Value {
	if !p.Varying {
		return f.scalar(v)
	}
	return f.Cast("sext", f.vector(v), f.paramType(p, sig).Elem())
}

// received is the inverse of passed.
func (f *function) received(p spmdcfg.Param, x llvmir.Value) lowered {
	if p.Varying && p.Type == spmdcfg.Bool {
		return lowered{pred: f.fromWide(x)}
	}
	return f.wrap(x)
}

// call lowers a call. In a widened foreach, each gang makes its own.
func (f *function) call(v *spmdcfg.Value) lowered {
	if drawsEntropy(v) {
		return f.wrap(f.drawEntropy(f.scalar(v.Args[1])))
	}
	sig := v.Signature()
	if sig.Convention == spmdcfg.C {
		return f.callC(v)
	}
	if passesShortVectors(sig) {
		return f.callShortVectorIntrinsic(v)
	}
	var args []llvmir.Value
	for i, p := range sig.Params {
		args = append(args, f.passed(p, sig, v.Args[i+1]))
	}
	t, gang := f.paramType(sig.Result, sig), f.target.Width
	if f.lanes > gang && t.Lanes == 0 && t != llvmir.Void {
		// Only a pure function of uniform values gets here, so one call serves every gang.
		defer func(lanes int, on mask) { f.lanes, f.mask = lanes, on }(f.lanes, f.mask)
		f.lanes, f.mask = gang, mask{}
	}
	if sig.Convention == spmdcfg.Masked {
		args = append(args, f.Cast("sext", f.bits(f.active()), f.passedMask().Elem()))
	}
	var results []llvmir.Value
	for first := 0; first < f.lanes; first += gang {
		results = append(results, f.callForGang(t, v, args, first))
	}
	if t.Lanes == 0 {
		return lowered{scalar: results[0]}
	}
	return f.received(sig.Result, f.Concat(results))
}

// callForGang makes the call v for the gang that starts at lane first, unless all its lanes are off.
func (f *function) callForGang(t llvmir.Type, v *spmdcfg.Value, args []llvmir.Value, first int) llvmir.Value {
	gang, target := f.target.Width, f.scalar(v.Args[0])
	convention := conventionKeywords[v.Signature().Convention]
	call := func() llvmir.Value {
		own := make([]string, len(args))
		for i, arg := range args {
			extension := ""
			if arg.Type.Lanes > 0 {
				arg = f.Slice(arg, first, gang)
			} else if mayReachC(v) {
				extension = cabi.Extension(v.Signature().Params[i])
			}
			own[i] = words(arg.Type.String(), extension, arg.Text)
		}
		return f.Emit(t, f.callKeyword(), convention, prototype(t.String(), target.Text, own))
	}
	if f.lanes == gang || f.mask.on == nil {
		return call()
	}
	on := f.ballot(f.Slice(f.bits(f.mask.on), first, gang))
	some := f.Compare("icmp ne", on, llvmir.Zero(on.Type))
	if t == llvmir.Void {
		f.when(some, llvmir.Even, func() { call() })
		return llvmir.Value{}
	}
	return f.choose(some, llvmir.Even, t, call, func() llvmir.Value { return llvmir.Zero(t) })
}

// mayReachC reports whether a call may lead to C code, as one through a function pointer can under any convention.
func mayReachC(call *spmdcfg.Value) bool {
	callee := call.Callee()
	return callee == nil || callee.Body == nil && callee.Sig.Convention != spmdcfg.Intrinsic
}

// callKeyword lets a function that does nothing but pass its arguments on jump to its callee.
func (f *function) callKeyword() string {
	if len(f.fn.Body.Values) == 1 && f.fn.Body.Values[0].Op == spmdcfg.OpCall && !f.opts.Freestanding &&
		!slices.ContainsFunc(f.fn.Sig.Params, func(p spmdcfg.Param) bool { return p.ByValue != nil }) {
		return "tail call "
	}
	return "call "
}
