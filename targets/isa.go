package targets

import (
	"slices"
	"strings"
)

// ISA is a row of the target table: an instruction set, at any gang width.
type ISA struct {
	Name     string // the first part of a target's name
	Suffix   string // ends the file and symbol names of a multi-target build
	Arch     Arch
	Features []string // every extension that code may use, by LLVM's names

	macro string   // follows ISPC_TARGET_
	cpu   string   // what LLVM schedules for unless told otherwise
	forms []string // the rest of each name that ispc has for it, the default first
}

func extend(base []string, more string) []string {
	return slices.Concat(base, strings.Fields(more))
}

// The extensions of each level. The levels above avx512spr add matrix and
// integer-register extensions, which spmdc does not use.
var (
	sse2      = extend(nil, "sse2")
	sse41     = extend(sse2, "sse3 ssse3 sse4.1")
	sse42     = extend(sse41, "sse4.2 popcnt")
	avx1      = extend(sse42, "avx")
	avx2      = extend(avx1, "avx2 fma f16c bmi bmi2 lzcnt movbe rdrnd")
	avx2vnni  = extend(avx2, "avxvnni")
	avx512skx = extend(avx2, "avx512f avx512cd avx512dq avx512bw avx512vl prfchw")
	avx512icl = extend(avx512skx, "avx512vbmi avx512vbmi2 avx512vnni avx512bitalg avx512vpopcntdq avx512ifma gfni")
	avx512spr = extend(avx512icl, "avxvnni avx512bf16 avx512fp16")

	sse4Forms   = strings.Fields("i32x4 i32x8 i16x8 i8x16")
	avx512Forms = strings.Fields("x16 x4 x8 x32 x64")
)

// isas is in order of preference within each architecture, the best last.
var isas = []*ISA{
	{"sse2", "sse2", X86_64, sse2, "SSE2", "x86-64", strings.Fields("i32x4 i32x8")},
	{"sse4.1", "sse4", X86_64, sse41, "SSE4", "penryn", sse4Forms},
	{"sse4.2", "sse4", X86_64, sse42, "SSE4", "x86-64-v2", sse4Forms},
	{"avx1", "avx", X86_64, avx1, "AVX", "sandybridge", strings.Fields("i32x8 i32x4 i32x16 i64x4")},
	{"avx2", "avx2", X86_64, avx2, "AVX2", "x86-64-v3", strings.Fields("i32x8 i32x4 i32x16 i64x4 i16x16 i8x32")},
	{"avx2vnni", "avx2vnni", X86_64, avx2vnni, "AVX2VNNI", "x86-64-v3", strings.Fields("i32x8 i32x4 i32x16")},
	{"avx512skx", "avx512skx", X86_64, avx512skx, "AVX512SKX", "skylake-avx512", avx512Forms},
	{"avx512icl", "avx512icl", X86_64, avx512icl, "AVX512ICL", "icelake-client", avx512Forms},
	{"avx512spr", "avx512spr", X86_64, avx512spr, "AVX512SPR", "sapphirerapids", avx512Forms},
	{"avx512gnr", "avx512gnr", X86_64, avx512spr, "AVX512GNR", "sapphirerapids", avx512Forms},
	{"avx10.2nvl", "avx10_2nvl", X86_64, avx512spr, "AVX10_2NVL", "icelake-client", avx512Forms},
	{"avx10.2dmr", "avx10_2dmr", X86_64, avx512spr, "AVX10_2DMR", "sapphirerapids", avx512Forms},
	{"neon", "neon", AArch64, extend(nil, "neon"), "NEON", "generic", strings.Fields("i32x4 i32x8 i16x8 i16x16 i8x16 i8x32")},
}

// isaAliases are the other names of a row.
var isaAliases = map[string]string{"sse4": "sse4.2", "avx": "avx1", "avx1.1": "avx1", "avx512": "avx512skx"}

// cpus gives the best row that each processor runs, and its further extensions.
var cpus = []struct{ isa, extras, names string }{
	{"sse2", "", "x86-64 atom bonnell core2"},
	{"sse4.1", "", "penryn"},
	{"sse4.2", "", "x86-64-v2 corei7 nehalem slm silvermont"},
	{"avx1", "", "btver2 corei7-avx sandybridge core-avx-i ivybridge"},
	{"avx2", "", "x86-64-v3 core-avx2 haswell broadwell skylake znver1 znver2 znver3"},
	{"avx2vnni", "", "alderlake meteorlake arrowlake lunarlake"},
	{"avx512skx", "", "x86-64-v4 skx skylake-avx512 cascadelake"},
	{"avx512icl", "", "icelake-client icelake-server tigerlake znver4 znver5"},
	{"avx512spr", "", "sapphirerapids"},
	{"avx512gnr", "", "graniterapids"},
	{"avx10.2nvl", "", "novalake"},
	{"avx10.2dmr", "", "diamondrapids"},
	{"neon", "", "cortex-a35 cortex-a53 cortex-a57 cortex-a72 apple-a7 apple-a10 apple-a11 apple-a12"},
	{"neon", "dotprod", "cortex-a55 cortex-a76 cortex-a78 neoverse-n1 apple-a13 apple-a14 apple-m1"},
	{"neon", "dotprod i8mm", "cortex-a510 cortex-a520 neoverse-n2 neoverse-v1 neoverse-v2 " +
		"apple-a15 apple-a16 apple-a17 apple-m2 apple-m3 apple-m4"},
}

// cpuAliases are ispc's short names for processors.
var cpuAliases = map[string]string{
	"ps4": "btver2", "ps5": "znver2", "icl": "icelake-client", "icx": "icelake-server", "tgl": "tigerlake",
	"adl": "alderlake", "mtl": "meteorlake", "arl": "arrowlake", "lnl": "lunarlake", "spr": "sapphirerapids",
	"gnr": "graniterapids", "nvl": "novalake", "dmr": "diamondrapids",
}

func isaNamed(name string) *ISA {
	for _, isa := range isas {
		if isa.Name == name || isa.Name == isaAliases[name] {
			return isa
		}
	}
	return nil
}

// Rank orders the rows of one architecture: a dispatcher prefers the higher.
func (isa *ISA) Rank() int { return slices.Index(isas, isa) }

// includes reports whether a processor with isa also runs code for other.
func (isa *ISA) includes(other *ISA) bool {
	return !slices.ContainsFunc(other.Features, func(f string) bool { return !slices.Contains(isa.Features, f) })
}

// Names lists the targets that ispc has too. Lookup also accepts every other
// pairing of an instruction set with a mask size and a width.
func Names() []string {
	var names []string
	for _, isa := range isas {
		for _, form := range isa.forms {
			names = append(names, isa.Name+"-"+form)
		}
	}
	return names
}

// CPUNames lists the processors that Spec.CPU can name.
func CPUNames() []string {
	var names []string
	for _, row := range cpus {
		names = extend(names, row.names)
	}
	return names
}

// machine derives what passes may ask from the target's extensions.
func (t *Target) machine() Machine {
	if t.ISA.Arch == AArch64 {
		return Machine{
			Arch: AArch64, VectorBits: 128, Registers: 32,
			FMA: true, Rounding: true, Half: true, WordPermute: true, ByteShuffle: true, BytePermute: true,
		}
	}
	m := Machine{
		Arch: X86_64, VectorBits: 128, Registers: 16,
		MaskRegisters: t.Has("avx512f"), FMA: t.Has("fma"), Rounding: t.Has("sse4.1"), Half: t.Has("f16c"),
		MaskedMoves: t.Has("avx"), Gather: t.Has("avx2"), FastGather: t.Has("avx512fp16"), Scatter: t.Has("avx512f"),
		WordPermute: t.Has("avx2"), ByteShuffle: t.Has("ssse3"), BytePermute: t.Has("avx512vbmi"),
	}
	if t.Has("avx") {
		m.VectorBits = 256
	}
	if m.MaskRegisters {
		m.Registers = 32
		// People choose the narrow AVX-512 targets to stay out of the 512-bit registers.
		if t.Width >= 16 {
			m.VectorBits = 512
		}
	}
	return m
}

// LimitVectorBits keeps passes and lowering from choosing registers wider than bits.
func (t *Target) LimitVectorBits(bits int) {
	t.VectorBits = min(t.VectorBits, bits)
	t.Natives = nativesFor(t.Has, t.VectorBits)
}
