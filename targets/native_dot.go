package targets

import (
	"fmt"
	"slices"

	"spmdc/spmdcfg"
)

// dotNatives multiply the bytes or 16-bit halves packed in two i32 operands and
// add up the products. All but mulpairs take an accumulator first.
var dotNatives = slices.Concat(
	[]nativeRow{
		packedDot("sse2", "mulpairs", 4, "llvm.x86.sse2.pmadd.wd", "$0 as <8 x i16>", "$1 as <8 x i16>"),
		packedDot("avx2", "mulpairs", 8, "llvm.x86.avx2.pmadd.wd", "$0 as <16 x i16>", "$1 as <16 x i16>"),
		packedDot("avx512bw", "mulpairs", 16, "llvm.x86.avx512.pmaddw.d.512", "$0 as <32 x i16>", "$1 as <32 x i16>"),
		armDot("dotprod", "dot4uu", "udot"),
		armDot("dotprod", "dot4ss", "sdot"),
		armDot("i8mm", "dot4us", "usdot"),
	},
	vnniDots("dot4us", "vpdpbusd"),
	vnniDots("dot4ussat", "vpdpbusds"),
	vnniDots("dot2ss", "vpdpwssd"),
	vnniDots("dot2sssat", "vpdpwssds"),
)

func packedDot(needs, name string, lanes int, intrinsic string, operands ...string) nativeRow {
	return nativeRow{needs, Native{name, spmdcfg.I32, lanes, intrinsic, operands}}
}

func armDot(needs, name, instruction string) nativeRow {
	intrinsic := "llvm.aarch64.neon." + instruction + ".v4i32.v16i8"
	return packedDot(needs, name, 4, intrinsic, "$0", "$1 as <16 x i8>", "$2 as <16 x i8>")
}

// vnniDots gives every width of a VNNI instruction. Its operands are all vectors
// of i32, as LLVM 19 has them; later versions upgrade that form.
func vnniDots(name, instruction string) []nativeRow {
	form := func(needs string, lanes int) nativeRow {
		intrinsic := fmt.Sprintf("llvm.x86.avx512.%s.%d", instruction, lanes*32)
		return packedDot(needs, name, lanes, intrinsic, "$0", "$1", "$2")
	}
	return []nativeRow{form("avxvnni", 4), form("avxvnni", 8), form("avx512vnni", 4), form("avx512vnni", 8), form("avx512vnni", 16)}
}
