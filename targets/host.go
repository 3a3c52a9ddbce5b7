package targets

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// hostISA is the best row that this machine runs. It stops at avx512icl,
// because the cpu package cannot see the extensions above it.
func hostISA() *ISA {
	if runtime.GOARCH == "arm64" {
		return isaNamed("neon")
	}
	x86 := &cpu.X86
	hasAVX2 := x86.HasAVX2 && x86.HasFMA && x86.HasBMI1 && x86.HasBMI2
	hasSkylake := hasAVX2 && x86.HasAVX512F && x86.HasAVX512CD && x86.HasAVX512DQ && x86.HasAVX512BW && x86.HasAVX512VL
	switch {
	case hasSkylake && x86.HasAVX512VBMI && x86.HasAVX512VBMI2 && x86.HasAVX512VNNI && x86.HasAVX512BITALG &&
		x86.HasAVX512VPOPCNTDQ && x86.HasAVX512IFMA && x86.HasAVX512GFNI:
		return isaNamed("avx512icl")
	case hasSkylake:
		return isaNamed("avx512skx")
	case hasAVX2 && x86.HasAVXVNNI:
		return isaNamed("avx2vnni")
	case hasAVX2:
		return isaNamed("avx2")
	case x86.HasAVX:
		return isaNamed("avx1")
	case x86.HasSSE42 && x86.HasPOPCNT:
		return isaNamed("sse4.2")
	case x86.HasSSE41:
		return isaNamed("sse4.1")
	}
	return isaNamed("sse2")
}

func hostOS() OS {
	for o, system := range systems {
		if system.goos == runtime.GOOS {
			return OS(o)
		}
	}
	return Linux
}

// RunsOnHost reports whether this machine's processor has every extension that t uses.
func (t *Target) RunsOnHost() bool { return hostISA().includes(t.ISA) }
