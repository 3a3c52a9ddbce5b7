package build

import (
	"spmdc/frontend/typed"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

// call builds a call. An aggregate result goes to result, if that is a place.
func (f *function) call(x *typed.Expr, result place) operand {
	pointer := x.Args[0]
	sig := pointer.Type.Elem.Sig
	callee, args := f.scalar(pointer), f.arguments(x.Args[1:])
	f.at(x)
	irSig := f.callSignature(pointer, sig)
	if !pointer.Type.IsVarying() {
		return f.invoke(callee, irSig, sig.Result, args, result)
	}
	if result.addr == nil && sig.Result.Kind != types.Void {
		result = f.temporary(sig.Result)
	}
	f.eachValue(callee, func(one *value) {
		// Each callee gets its own copies, and may write to every lane of them.
		v := f.invoke(one, irSig, sig.Result, f.recopy(args, sig), place{})
		if result.addr != nil {
			f.write(result, v)
		}
	})
	if result.addr == nil {
		return operand{}
	}
	return f.read(result)
}

// callSignature is the signature with which a call goes through pointer.
func (f *function) callSignature(pointer *typed.Expr, sig *types.Signature) *spmdcfg.Signature {
	if callee := pointer.Func; callee != nil && callee.Body != nil {
		return &f.function(callee).Sig
	}
	s := f.signature(sig)
	return &s
}

// arguments evaluates each scalar to a value, and each aggregate to the address of a copy.
func (f *function) arguments(list []*typed.Expr) []*value {
	args := make([]*value, len(list))
	for i, x := range list {
		if x.Type.IsAggregate() {
			args[i] = f.copyOf(x).addr
		} else {
			args[i] = f.scalar(x)
		}
	}
	return args
}

// recopy copies the aggregates among a call's arguments once more.
func (f *function) recopy(args []*value, sig *types.Signature) []*value {
	copies := append([]*value(nil), args...)
	for i, p := range sig.Params {
		if p.Type.IsAggregate() {
			again := f.temporary(p.Type)
			f.copy(again, place{addr: args[i], t: p.Type})
			copies[i] = again.addr
		}
	}
	return copies
}

// invoke calls through a uniform pointer to a function that returns a t.
func (f *function) invoke(callee *value, sig *spmdcfg.Signature, t *types.Type, args []*value, result place) operand {
	switch {
	case t.IsScalar():
		return operand{scalar: f.CallThrough(callee, sig, args...)}
	case t.Kind == types.Void:
		f.CallThrough(callee, sig, args...)
		return operand{}
	case result.addr != nil:
		f.CallThrough(callee, sig, append([]*value{result.addr}, args...)...)
		return operand{}
	}
	result = f.temporary(t)
	f.invoke(callee, sig, t, args, result)
	return f.read(result)
}

// callC calls a function of the C library or the task system, declared to fit its arguments.
func (f *function) callC(name string, result spmdcfg.Type, args ...*value) *value {
	sig := &spmdcfg.Signature{Convention: spmdcfg.C, Result: spmdcfg.Param{Type: result}}
	for _, arg := range args {
		sig.Params = append(sig.Params, spmdcfg.Param{Type: arg.Type})
	}
	if name == "printf" {
		sig.Params, sig.Variadic = sig.Params[:1], true
	}
	return f.CallThrough(f.Func.FuncAddr(f.external(name, *sig)), sig, args...)
}
