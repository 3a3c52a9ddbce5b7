package llvm

import (
	"bytes"
	_ "embed"
	"slices"

	"spmdc/targets"
)

var (
	//go:embed float16_double.ll
	doubleToHalf string
	//go:embed float16_single.ll
	singleToHalfAndBack string
)

// withConversions adds private copies of the float16 conversions that llc
// calls where the target has no instruction. Of the C libraries for x86-64,
// only Apple's is sure to have them.
func withConversions(ir []byte, t *targets.Target) []byte {
	if t.Arch != targets.X86_64 || t.OS.IsApple() || t.Has("avx512fp16") || !bytes.Contains(ir, []byte("half")) {
		return ir
	}
	const keep = "\n@llvm.compiler.used = appending global "
	if t.Half {
		return slices.Concat(ir, []byte(keep+"[1 x ptr] [ptr @__truncdfhf2], section \"llvm.metadata\"\n"+doubleToHalf))
	}
	return slices.Concat(ir, []byte(keep+"[3 x ptr] [ptr @__truncdfhf2, ptr @__truncsfhf2, ptr @__extendhfsf2], section \"llvm.metadata\"\n"+
		doubleToHalf+singleToHalfAndBack))
}
