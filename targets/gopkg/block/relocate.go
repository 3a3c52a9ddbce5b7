package block

import (
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
)

var errTooFar = errors.New("the code and its constants span more than an instruction can reach")

// relocate makes the word at the start of code, which is at the given offset
// in its block, refer to another offset there.
func relocate(machine elf.Machine, kind uint32, code []byte, at, target int64) error {
	word := binary.LittleEndian.Uint32(code)
	var err error
	if machine == elf.EM_AARCH64 {
		word, err = relocateARM64(elf.R_AARCH64(kind), word, at, target)
	} else if k := elf.R_X86_64(kind); k == elf.R_X86_64_PC32 || k == elf.R_X86_64_PLT32 {
		word, err = signedField(0, target-at, 0, 32)
	} else {
		err = fmt.Errorf("the code needs a relocation of kind %v", k)
	}
	binary.LittleEndian.PutUint32(code, word)
	return err
}

// lowBitsScale gives, for each relocation that takes an offset in a page, the
// number of low bits that the instruction drops.
var lowBitsScale = map[elf.R_AARCH64]int{
	elf.R_AARCH64_ADD_ABS_LO12_NC: 0, elf.R_AARCH64_LDST8_ABS_LO12_NC: 0, elf.R_AARCH64_LDST16_ABS_LO12_NC: 1,
	elf.R_AARCH64_LDST32_ABS_LO12_NC: 2, elf.R_AARCH64_LDST64_ABS_LO12_NC: 3, elf.R_AARCH64_LDST128_ABS_LO12_NC: 4,
}

func relocateARM64(kind elf.R_AARCH64, word uint32, at, target int64) (uint32, error) {
	const pageMask = 0xfff
	if scale, ok := lowBitsScale[kind]; ok {
		return word&^(pageMask<<10) | uint32(target&pageMask)>>scale<<10, nil
	}
	switch kind {
	case elf.R_AARCH64_CALL26, elf.R_AARCH64_JUMP26:
		return signedField(word, (target-at)>>2, 0, 26)
	case elf.R_AARCH64_ADR_PREL_PG_HI21:
		// ADRP would need the block to start a page. ADR, one bit away, can
		// count the pages from wherever the block starts.
		const adrp, lowBits = 1 << 31, 3 << 29
		return signedField(word&^(adrp|lowBits), (target&^pageMask-at)>>2, 5, 19)
	case elf.R_AARCH64_PREL32:
		return signedField(0, target-at, 0, 32)
	}
	return 0, fmt.Errorf("the code needs a relocation of kind %v", kind)
}

// signedField replaces the bits of word from shift up with n.
func signedField(word uint32, n int64, shift, bits int) (uint32, error) {
	if n < -1<<(bits-1) || n >= 1<<(bits-1) {
		return 0, errTooFar
	}
	mask := uint32(1<<bits-1) << shift
	return word&^mask | uint32(n)<<shift&mask, nil
}
