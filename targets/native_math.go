package targets

import (
	"fmt"
	"slices"

	"spmdc/spmdcfg"
)

// mathNatives are the instructions that the maths library uses. All the forms of
// an estimate that one machine offers must be the same instruction, so that
// uniform and varying results agree: AVX-512's come first, at every width.
var mathNatives = slices.Concat(
	avx512Math("rcpest", "rcp14", spmdcfg.F32, "$0"),
	avx512Math("rsqrtest", "rsqrt14", spmdcfg.F32, "$0"),
	sseEstimates("rcpest", "rcp"),
	sseEstimates("rsqrtest", "rsqrt"),
	exponentNatives(spmdcfg.F32),
	exponentNatives(spmdcfg.F64),
)

func sseEstimates(name, instruction string) []nativeRow {
	return []nativeRow{
		{"sse2", Native{name, spmdcfg.F32, 4, "llvm.x86.sse." + instruction + ".ps", []string{"$0"}}},
		{"avx", Native{name, spmdcfg.F32, 8, "llvm.x86.avx." + instruction + ".ps.256", []string{"$0"}}},
	}
}

// exponentNatives multiply by a power of two, and take a number apart. The constant
// asks getmant for a significand in [1, 2), and for a NaN if the number is negative.
func exponentNatives(t spmdcfg.Type) []nativeRow {
	rows := slices.Concat(
		avx512Math("scalef", "mask.scalef", t, "$0", "$1"),
		avx512Math("getexp", "mask.getexp", t, "$0"),
		avx512Math("getmant", "mask.getmant", t, "$0", "i32 12"),
	)
	for i := range rows {
		if row := &rows[i]; row.Lanes*t.Bits() == 512 {
			row.Operands = append(row.Operands, "i32 4") // in the current rounding mode
		}
	}
	return rows
}

// avx512Math gives every width of an instruction, with no lane masked off.
func avx512Math(name, instruction string, t spmdcfg.Type, operands ...string) []nativeRow {
	element, suffix := "float", "ps"
	if t == spmdcfg.F64 {
		element, suffix = "double", "pd"
	}
	var rows []nativeRow
	for _, bits := range []int{128, 256, 512} {
		lanes := bits / t.Bits()
		unmasked := []string{fmt.Sprintf("<%d x %s> zeroinitializer", lanes, element), fmt.Sprintf("i%d -1", max(lanes, 8))}
		intrinsic := fmt.Sprintf("llvm.x86.avx512.%s.%s.%d", instruction, suffix, bits)
		rows = append(rows, nativeRow{"avx512vl", Native{name, t, lanes, intrinsic, slices.Concat(operands, unmasked)}})
	}
	return rows
}
