package lower

import (
	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
)

// drawsEntropy reports whether a call is the library's stand-in for x86's
// rdrand intrinsic, whose two results the IR cannot express.
func drawsEntropy(call *spmdcfg.Value) bool {
	callee, direct := call.Args[0].Aux.(*spmdcfg.Func)
	return direct && callee.Name == "spmdc.rdrand"
}

// drawEntropy stores 64 random bits at addr, and gives 1 if the processor had them to give.
func (f *function) drawEntropy(addr llvmir.Value) llvmir.Value {
	drawn := f.Intrinsic(llvmir.Type{Scalar: "{i64, i32}"}, "llvm.x86.rdrand.64")
	f.Store(f.Emit(llvmir.I64, "extractvalue ", drawn.String(), ", 0"), addr, 0)
	return f.Emit(llvmir.I32, "extractvalue ", drawn.String(), ", 1")
}
