package targets

import "spmdc/spmdcfg"

// mathNatives estimate 1/x and 1/sqrt(x). All the forms that one machine uses
// must be the same instruction, so that uniform and varying results agree: the
// 14-bit ones of AVX-512 come first, at every width.
var mathNatives = append(estimates("rcpest", "rcp"), estimates("rsqrtest", "rsqrt")...)

func estimates(name, instruction string) []nativeRow {
	form := func(needs string, lanes int, intrinsic string, operands ...string) nativeRow {
		return nativeRow{needs, Native{name, spmdcfg.F32, lanes, "llvm.x86." + intrinsic, operands}}
	}
	return []nativeRow{
		form("avx512vl", 4, "avx512."+instruction+"14.ps.128", "$0", "<4 x float> zeroinitializer", "i8 -1"),
		form("avx512vl", 8, "avx512."+instruction+"14.ps.256", "$0", "<8 x float> zeroinitializer", "i8 -1"),
		form("avx512f", 16, "avx512."+instruction+"14.ps.512", "$0", "<16 x float> zeroinitializer", "i16 -1"),
		form("sse2", 4, "sse."+instruction+".ps", "$0"),
		form("avx", 8, "avx."+instruction+".ps.256", "$0"),
	}
}
