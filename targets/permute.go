package targets

// Permute is an instruction that looks up run-time indices in a table held in registers.
type Permute struct {
	Bits         int // in an element, and in an index
	Lanes        int // indices looked up at once, and elements in each source register
	Entries      int // in the table; repeated if a source register has room for more
	Intrinsic    string
	IndexOperand int  // where the indices come among the source registers
	Wraps        bool // it ignores an index's upper bits

	feature string
	cost    int
}

func permutes(arch Arch) []Permute {
	if arch == AArch64 {
		return []Permute{
			{8, 16, 16, "llvm.aarch64.neon.tbl1.v16i8", 1, false, "", 1},
			{8, 16, 32, "llvm.aarch64.neon.tbl2.v16i8", 2, false, "", 1},
			{8, 16, 64, "llvm.aarch64.neon.tbl4.v16i8", 4, false, "", 3},
		}
	}
	return []Permute{
		{8, 16, 16, "llvm.x86.ssse3.pshuf.b.128", 1, true, "ssse3", 1},
		{8, 32, 16, "llvm.x86.avx2.pshuf.b", 1, true, "avx2", 1},
		{32, 8, 8, "llvm.x86.avx2.permd", 1, true, "avx2", 3},
		{8, 64, 16, "llvm.x86.avx512.pshuf.b.512", 1, true, "avx512bw", 1},
		{8, 64, 64, "llvm.x86.avx512.permvar.qi.512", 1, true, "avx512vbmi", 1},
		{8, 64, 128, "llvm.x86.avx512.vpermi2var.qi.512", 1, true, "avx512vbmi", 2},
		{16, 32, 32, "llvm.x86.avx512.permvar.hi.512", 1, true, "avx512bw", 1},
		{16, 32, 64, "llvm.x86.avx512.vpermi2var.hi.512", 1, true, "avx512bw", 2},
		{32, 16, 16, "llvm.x86.avx512.permvar.si.512", 1, true, "avx512f", 1},
		{32, 16, 32, "llvm.x86.avx512.vpermi2var.d.512", 1, true, "avx512f", 1},
		{64, 8, 8, "llvm.x86.avx512.permvar.di.512", 1, true, "avx512f", 1},
		{64, 8, 16, "llvm.x86.avx512.vpermi2var.q.512", 1, true, "avx512f", 1},
	}
}

// maxPermuteParts bounds the instructions that one lookup is spread over, if they
// have to move its elements in pieces. Twice as many are allowed otherwise.
const maxPermuteParts = 8

// BestPermute picks the instruction for a table of entries elements of the
// given width. The cost is in instructions for each register of results.
func (t *Target) BestPermute(bits, entries int) (best Permute, cost int, ok bool) {
	for _, p := range permutes(t.Arch) {
		if p.Bits > bits || p.Bits*p.Lanes > t.VectorBits || p.feature != "" && !t.Has(p.feature) {
			continue
		}
		units := entries * bits / p.Bits
		parts := (units + p.Entries - 1) / p.Entries
		if parts > maxPermuteParts && p.Bits < bits || parts > 2*maxPermuteParts || p.Bits == 8 && units > 256 {
			continue
		}
		c := (parts*p.cost + parts - 1) * t.VectorBits / (p.Bits * p.Lanes)
		if p.Bits < bits {
			c += 3
		}
		if !ok || c < cost {
			best, cost, ok = p, c, true
		}
	}
	return best, cost, ok
}

// PairPermute finds the instruction that picks elements of a width from two whole registers, if there is one.
func (t *Target) PairPermute(bits int) (Permute, bool) {
	for _, p := range permutes(t.Arch) {
		if p.Bits == bits && p.Bits*p.Lanes == t.VectorBits && p.Entries == 2*p.Lanes && t.Has(p.feature) {
			return p, true
		}
	}
	return Permute{}, false
}

// CompressIntrinsic names the instruction that packs a register's selected
// 32- or 64-bit lanes, or is empty if there is none.
func (t *Target) CompressIntrinsic() string {
	if t.Has("avx512vl") {
		return "llvm.x86.avx512.mask.compress"
	}
	return ""
}

// HasPartialSums reports whether there are instructions that add up neighbouring bytes, and products of shorts.
func (t *Target) HasPartialSums() bool { return t.Arch == X86_64 }

// IntegerVectorBits is the widest register that integer instructions take.
func (t *Target) IntegerVectorBits() int {
	if !t.Has("avx2") {
		return 128
	}
	return t.VectorBits
}

// PartialSumIntrinsic names the instruction for elements of 8 or 16 bits in a register of a width.
func (t *Target) PartialSumIntrinsic(elemBits, registerBits int) string {
	return map[[2]int]string{
		{8, 128}: "llvm.x86.sse2.psad.bw", {8, 256}: "llvm.x86.avx2.psad.bw", {8, 512}: "llvm.x86.avx512.psad.bw.512",
		{16, 128}: "llvm.x86.sse2.pmadd.wd", {16, 256}: "llvm.x86.avx2.pmadd.wd", {16, 512}: "llvm.x86.avx512.pmaddw.d.512",
	}[[2]int{elemBits, registerBits}]
}
