// Package block links one function of an ELF object, with all the code and
// constants that it reaches, into bytes that run at any suitably aligned
// address. It imports nothing else from spmdc.
//
// The object must be compiled with a section for each function and each
// variable, and with LLVM's .stack_sizes sections.
package block

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
)

// Block is position-independent code, entered at its first byte.
type Block struct {
	Code  []byte
	Align uint64
	Stack uint64 // the most bytes that it uses below the stack pointer
}

// Object is an ELF object, ready to have blocks cut from it.
type Object struct {
	file        *elf.File
	symbols     []elf.Symbol
	entries     map[string]elf.Symbol
	contents    map[int][]byte
	relocations map[int][]elf.Rela64 // by the section that they patch
	frames      map[int]uint64       // by the section of the function
}

// Open reads an object.
func Open(data []byte) (*Object, error) {
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	o := &Object{
		file: file, entries: map[string]elf.Symbol{}, contents: map[int][]byte{},
		relocations: map[int][]elf.Rela64{}, frames: map[int]uint64{},
	}
	if o.symbols, err = file.Symbols(); err != nil {
		return nil, err
	}
	for _, symbol := range o.symbols {
		o.entries[symbol.Name] = symbol
	}
	for i, section := range file.Sections {
		if section.Type == elf.SHT_NOBITS {
			continue
		}
		if o.contents[i], err = section.Data(); err != nil {
			return nil, err
		}
		switch content := o.contents[i]; {
		case section.Type == elf.SHT_RELA:
			list := make([]elf.Rela64, len(content)/binary.Size(elf.Rela64{}))
			if _, err := binary.Decode(content, file.ByteOrder, list); err != nil {
				return nil, err
			}
			o.relocations[int(section.Info)] = list
		case section.Name == ".stack_sizes":
			size, _ := binary.Uvarint(content[8:])
			o.frames[int(section.Link)] = paddedFrame(size)
		}
	}
	return o, nil
}

// paddedFrame adds what LLVM's size of a frame leaves out: a return address, and
// the rounding of both the size and the pointer when the frame is realigned.
// The alignment divides the size, with that address on x86-64 and without it on arm64.
func paddedFrame(size uint64) uint64 {
	whole := size + 8
	return whole + 2*max(size&-size, whole&-whole)
}

// atom is the least that can be linked: a section, or one constant of a pool.
type atom struct {
	section     int
	start, size uint64
}

// reference is a relocation, resolved to a place in an atom.
type reference struct {
	at     uint64
	kind   uint32
	target atom
	offset int64
}

func (o *Object) isCode(a atom) bool { return o.file.Sections[a.section].Flags&elf.SHF_EXECINSTR != 0 }

// resolve finds the atom of a symbol, and the offset in it of the symbol plus addend.
func (o *Object) resolve(symbol elf.Symbol, addend int64) (atom, int64, error) {
	if symbol.Section == elf.SHN_UNDEF || int(symbol.Section) >= len(o.file.Sections) {
		return atom{}, 0, fmt.Errorf("the code needs %s from outside", symbol.Name)
	}
	section := o.file.Sections[symbol.Section]
	if section.Flags&elf.SHF_WRITE != 0 {
		return atom{}, 0, fmt.Errorf("the code needs the writable section %s", section.Name)
	}
	a := atom{section: int(symbol.Section), size: section.Size}
	if section.Flags&(elf.SHF_MERGE|elf.SHF_STRINGS) == elf.SHF_MERGE {
		at := symbol.Value
		if elf.ST_TYPE(symbol.Info) == elf.STT_SECTION {
			at += uint64(addend)
		}
		a.start, a.size = at-at%section.Entsize, section.Entsize
	}
	return a, int64(symbol.Value-a.start) + addend, nil
}

// linker gathers the atoms of one block.
type linker struct {
	*Object
	atoms      []atom
	references map[atom][]reference
	stacks     map[atom]uint64
}

// visit adds a and all that it reaches, and measures the stack that it needs.
func (l *linker) visit(a atom) error {
	if _, seen := l.references[a]; seen {
		if _, done := l.stacks[a]; !done {
			return fmt.Errorf("%s is recursive", l.file.Sections[a.section].Name)
		}
		return nil
	}
	l.atoms, l.references[a] = append(l.atoms, a), nil
	var deepest uint64
	for _, r := range l.relocations[a.section] {
		target, offset, err := l.resolve(l.symbols[elf.R_SYM64(r.Info)-1], r.Addend)
		if err == nil && target != a {
			err = l.visit(target)
		}
		if err != nil {
			return err
		}
		l.references[a] = append(l.references[a], reference{r.Off, elf.R_TYPE64(r.Info), target, offset})
		deepest = max(deepest, l.stacks[target])
	}
	frame, measured := l.frames[a.section]
	if l.isCode(a) && !measured {
		return fmt.Errorf("%s has no fixed stack size", l.file.Sections[a.section].Name)
	}
	l.stacks[a] = frame + deepest
	return nil
}

// cacheLine is the least alignment of a block, so that its speed does not depend on where it lands.
const cacheLine = 64

// Link makes the block for a function.
func (o *Object) Link(function string) (*Block, error) {
	symbol, ok := o.entries[function]
	if !ok {
		return nil, fmt.Errorf("the object has no function %s", function)
	}
	entry, _, err := o.resolve(symbol, 0)
	if err != nil {
		return nil, err
	}
	l := &linker{Object: o, references: map[atom][]reference{}, stacks: map[atom]uint64{}}
	if err := l.visit(entry); err != nil {
		return nil, err
	}
	// Code comes first and big tables last, within reach of short displacements.
	rank := func(a atom) uint64 {
		if o.isCode(a) {
			return 0
		}
		return a.size
	}
	slices.SortStableFunc(l.atoms, func(a, b atom) int { return cmp.Compare(rank(a), rank(b)) })
	b := &Block{Align: cacheLine, Stack: l.stacks[entry]}
	addresses := map[atom]int64{}
	for _, a := range l.atoms {
		align := max(o.file.Sections[a.section].Addralign, 1)
		b.pad(align)
		b.Align, addresses[a] = max(b.Align, align), int64(len(b.Code))
		b.Code = append(b.Code, o.contents[a.section][a.start:a.start+a.size]...)
	}
	b.pad(8)
	for _, a := range l.atoms {
		for _, r := range l.references[a] {
			at := addresses[a] + int64(r.at)
			if err := relocate(o.file.Machine, r.kind, b.Code[at:], at, addresses[r.target]+r.offset); err != nil {
				return nil, err
			}
		}
	}
	return b, nil
}

func (b *Block) pad(align uint64) {
	b.Code = append(b.Code, make([]byte, -uint64(len(b.Code))%align)...)
}
