package lower

import "spmdc/lower/llvmir"

// entropySymbol is what the library's rdrand calls. It stands in for an
// intrinsic with two results, which the IR cannot express.
const entropySymbol = "spmdc.rdrand"

// defineEntropy defines a function that stores 64 random bits through its
// argument, and returns 1 if the processor had them to give.
func (m *module) defineEntropy() {
	b := llvmir.NewBuilder(m.out)
	bits := b.Register(llvmir.Ptr)
	drawn := b.Intrinsic(llvmir.Type{Scalar: "{i64, i32}"}, "llvm.x86.rdrand.64")
	b.Store(b.Emit(llvmir.I64, "extractvalue ", drawn.String(), ", 0"), bits, 0)
	b.Terminate("ret " + b.Emit(llvmir.I32, "extractvalue ", drawn.String(), ", 1").String())
	b.Define("internal " + prototype("i32", llvmir.Symbol(entropySymbol).Text, []string{bits.String()}) + " #0")
}
