// Package targets describes the machines that spmdc compiles for: their
// instruction sets, gang widths and costs. It imports only spmdcfg.
package targets

// Target is one instruction set at one gang width, on one operating system.
type Target struct {
	Name     string // as ispc spells it, such as avx2-i32x8
	Width    int    // lanes in a gang
	MaskBits int    // bits in each lane of a mask passed between functions; 1 with mask registers
	Machine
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
