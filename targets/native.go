package targets

import "spmdc/spmdcfg"

// Native is one form of an instruction that works lane by lane and that the
// standard library reaches through OpNative. Lowering pads or splits a gang to
// the lanes of the nearest form.
type Native struct {
	Name      string       // as the library spells it
	Result    spmdcfg.Type // with Name, this picks the instruction
	Lanes     int
	Intrinsic string // LLVM's name, without the @

	// Operands are the intrinsic's. "$0" stands for OpNative's first operand,
	// "$1 as <32 x i8>" for its second, reinterpreted. Anything else is LLVM
	// text for a type and a constant, such as "i16 -1".
	Operands []string
}
