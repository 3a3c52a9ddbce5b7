package targets

import (
	"slices"

	"spmdc/spmdcfg"
)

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

// nativeRow offers a Native to machines that have an extension.
type nativeRow struct {
	needs string // by LLVM's name, such as avx2
	Native
}

// nativesFor lists the instructions of a machine that fit its widest register.
// Of two rows for one name, type and number of lanes, the first that applies wins.
func nativesFor(has func(extension string) bool, vectorBits int) []Native {
	var natives []Native
	for _, row := range slices.Concat(dotNatives, mathNatives) {
		listed := slices.ContainsFunc(natives, func(n Native) bool {
			return n.Name == row.Name && n.Result == row.Result && n.Lanes == row.Lanes
		})
		if has(row.needs) && row.Lanes*row.Result.Bits() <= vectorBits && !listed {
			natives = append(natives, row.Native)
		}
	}
	return natives
}
