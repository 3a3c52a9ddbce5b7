// Package targets describes the machines that spmdc compiles for: their
// instruction sets, gang widths and costs. It imports only spmdcfg.
package targets

import "slices"

// Target is one instruction set at one gang width, on one operating system.
type Target struct {
	Name     string // as ispc spells it, such as avx2-i32x8
	Width    int    // lanes in a gang
	MaskBits int    // bits in each lane of a mask passed between functions; 1 with mask registers
	Machine

	ISA *ISA
	OS  OS
	CPU string // the processor that LLVM schedules for

	// Features are the extensions of the ISA, and any that the CPU adds for the library.
	Features []string

	elementBits int // the size of data that the name says the target is meant for
}

// Has reports whether the target has an extension, by LLVM's name for it, such
// as "ssse3", "avxvnni" or "avx512vbmi".
func (t *Target) Has(feature string) bool { return slices.Contains(t.Features, feature) }

// Triple is LLVM's name for the target's architecture and operating system.
func (t *Target) Triple() string {
	arch := "x86_64"
	if t.Arch == AArch64 {
		arch = "aarch64"
	}
	return arch + "-" + systems[t.OS].triple
}

// Machine is what passes and lowering may ask about an instruction set.
type Machine struct {
	Arch       Arch
	VectorBits int // the widest register in use
	Registers  int // how many of them there are

	MaskRegisters bool // comparisons give one bit per lane, and any access can be masked
	FMA           bool // fused multiply-add
	Rounding      bool // instructions for floor, ceil, trunc and round
	Half          bool // conversions between float16 and float
	MaskedMoves   bool // masked loads and stores of 32- and 64-bit elements
	Gather        bool
	FastGather    bool // it is neither microcoded, as on AMD's processors, nor slowed by Intel's fix for Downfall
	Scatter       bool
	WordPermute   bool // permutes 32-bit lanes of a register by run-time indices
	ByteShuffle   bool // looks up run-time byte indices in a 16-byte table
	BytePermute   bool // the same across whole registers

	// Natives are the instructions that OpNative can name here.
	Natives []Native
}

// Arch is a processor architecture.
type Arch uint8

// The architectures.
const (
	X86_64 Arch = iota
	AArch64
)

// String is the architecture's name on the command line.
func (a Arch) String() string { return [...]string{X86_64: "x86-64", AArch64: "aarch64"}[a] }

// OS is an operating system.
type OS uint8

// The operating systems.
const (
	Linux OS = iota
	MacOS
	Windows
	FreeBSD
	Android
	IOS
)

var systems = [...]struct{ name, goos, triple string }{
	Linux:   {"linux", "linux", "unknown-linux-gnu"},
	MacOS:   {"macos", "darwin", "apple-macosx"},
	Windows: {"windows", "windows", "pc-windows-msvc"},
	FreeBSD: {"freebsd", "freebsd", "unknown-freebsd"},
	Android: {"android", "android", "unknown-linux-android"},
	IOS:     {"ios", "ios", "apple-ios"},
}

// String is the system's name on the command line.
func (o OS) String() string { return systems[o].name }

// GOOS is Go's name for the system.
func (o OS) GOOS() string { return systems[o].goos }

// IsApple reports whether the system uses Mach-O objects and Apple's ABI.
func (o OS) IsApple() bool { return o == MacOS || o == IOS }

// SystemNames lists the operating systems as the command line spells them.
func SystemNames() []string {
	var names []string
	for _, system := range systems {
		names = append(names, system.name)
	}
	return names
}
