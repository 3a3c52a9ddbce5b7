package split

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
)

// section is the sections of one name, end to end.
type section struct {
	elf.SectionHeader
	index  elf.SectionIndex
	data   []byte
	relocs []reloc
	symbol *symbol // stands for its start
}

type symbol struct {
	elf.Symbol
	index uint32
}

type reloc struct {
	elf.Rela64
	symbol *symbol
}

// placement is where a section of one part went.
type placement struct {
	*section
	offset uint64
}

// object is a relocatable ELF file for a 64-bit, little-endian machine.
type object struct {
	header       elf.Header64
	sections     []*section
	symbols      []*symbol
	sectionNamed map[string]*section
	globalNamed  map[string]*symbol
}

// Join makes one object of those that LLVM gave for the parts of a module, as
// a linker's -r would, and makes their hidden symbols local.
func Join(parts [][]byte) ([]byte, error) {
	if len(parts) == 1 {
		return parts[0], nil
	}
	o := &object{sectionNamed: map[string]*section{}, globalNamed: map[string]*symbol{}}
	for _, part := range parts {
		if err := o.add(part); err != nil {
			return nil, err
		}
	}
	for _, s := range o.symbols {
		if elf.ST_VISIBILITY(s.Other) == elf.STV_HIDDEN && s.Section != elf.SHN_UNDEF && s.Section != elf.SHN_COMMON {
			s.Info, s.Other = elf.ST_INFO(elf.STB_LOCAL, elf.ST_TYPE(s.Info)), 0
		}
	}
	return o.bytes()
}

func (o *object) add(part []byte) error {
	file, err := elf.NewFile(bytes.NewReader(part))
	if err != nil {
		return err
	}
	if _, err := binary.Decode(part, binary.LittleEndian, &o.header); err != nil {
		return err
	}
	placed := make([]placement, len(file.Sections))
	for i, s := range file.Sections {
		switch s.Type {
		case elf.SHT_NULL, elf.SHT_SYMTAB, elf.SHT_STRTAB, elf.SHT_RELA:
		case elf.SHT_NOBITS:
			placed[i] = o.place(s.SectionHeader, nil)
		case elf.SHT_GROUP, elf.SHT_REL, elf.SHT_SYMTAB_SHNDX:
			return fmt.Errorf("cannot join section %s of type %s", s.Name, s.Type)
		default:
			placed[i] = o.place(s.SectionHeader, part[s.Offset:][:s.Size])
		}
	}
	symbols, err := file.Symbols()
	if err != nil {
		return err
	}
	// A reference to a symbol becomes one to target, plus bias.
	target, bias := make([]*symbol, len(symbols)+1), make([]int64, len(symbols)+1)
	for i, s := range symbols {
		if s.Section == elf.SHN_UNDEF || s.Section >= elf.SHN_LORESERVE {
			target[i+1] = o.addSymbol(s)
		} else if at := placed[s.Section]; elf.ST_TYPE(s.Info) == elf.STT_SECTION {
			target[i+1], bias[i+1] = at.symbol, int64(at.offset)
		} else {
			s.Section, s.Value = at.index, s.Value+at.offset
			target[i+1] = o.addSymbol(s)
		}
	}
	for _, s := range file.Sections {
		if s.Type != elf.SHT_RELA {
			continue
		}
		relocs, at := make([]elf.Rela64, s.Size/s.Entsize), placed[s.Info]
		if _, err := binary.Decode(part[s.Offset:], binary.LittleEndian, relocs); err != nil {
			return err
		}
		for _, r := range relocs {
			old := elf.R_SYM64(r.Info)
			r.Off, r.Addend = r.Off+at.offset, r.Addend+bias[old]
			at.relocs = append(at.relocs, reloc{r, target[old]})
		}
	}
	return nil
}

func roundUp(n, align uint64) uint64 { return (n + align - 1) / align * align }

// padded is data with zeros up to a length.
func padded(data []byte, length uint64) []byte {
	return append(data, make([]byte, length-uint64(len(data)))...)
}

func (o *object) place(header elf.SectionHeader, data []byte) placement {
	s := o.sectionNamed[header.Name]
	if s == nil {
		s = &section{SectionHeader: header, index: elf.SectionIndex(len(o.sections) + 1)}
		s.Size = 0
		s.symbol = o.addSymbol(elf.Symbol{Info: elf.ST_INFO(elf.STB_LOCAL, elf.STT_SECTION), Section: s.index})
		o.sections, o.sectionNamed[header.Name] = append(o.sections, s), s
	}
	offset := roundUp(s.Size, max(header.Addralign, 1))
	s.Size, s.Addralign = offset+header.Size, max(s.Addralign, header.Addralign)
	if header.Type != elf.SHT_NOBITS {
		s.data = append(padded(s.data, offset), data...)
	}
	return placement{s, offset}
}

// addSymbol lets a definition take the place of the references to its name.
func (o *object) addSymbol(s elf.Symbol) *symbol {
	global := elf.ST_BIND(s.Info) != elf.STB_LOCAL
	if known := o.globalNamed[s.Name]; known != nil && global {
		if s.Section != elf.SHN_UNDEF {
			known.Symbol = s
		}
		return known
	}
	added := &symbol{Symbol: s}
	o.symbols = append(o.symbols, added)
	if global {
		o.globalNamed[s.Name] = added
	}
	return added
}
