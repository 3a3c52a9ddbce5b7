package split

import (
	"debug/elf"
	"encoding/binary"
)

// writer lays out an ELF file, with one table for the names of both sections and symbols.
type writer struct {
	file, names []byte
	headers     []elf.Section64
	err         error
}

func (w *writer) name(text string) uint32 {
	if text == "" {
		return 0
	}
	w.names = append(append(w.names, text...), 0)
	return uint32(len(w.names) - len(text) - 1)
}

// section adds a section that holds a slice of bytes or of ELF's records.
func (w *writer) section(header elf.Section64, contents any) {
	header.Off = roundUp(uint64(len(w.file)), max(header.Addralign, 1))
	w.append(header.Off, contents)
	if header.Type != uint32(elf.SHT_NOBITS) {
		header.Size = uint64(len(w.file)) - header.Off
	}
	w.headers = append(w.headers, header)
}

func (w *writer) append(offset uint64, contents any) {
	if w.err == nil {
		w.file, w.err = binary.Append(padded(w.file, offset), binary.LittleEndian, contents)
	}
}

// symbolTable numbers the symbols, the local ones first as ELF demands.
func (o *object) symbolTable(w *writer) (table []elf.Sym64, firstGlobal uint32) {
	table = []elf.Sym64{{}}
	for _, local := range []bool{true, false} {
		firstGlobal = uint32(len(table))
		for _, s := range o.symbols {
			if local == (elf.ST_BIND(s.Info) == elf.STB_LOCAL) {
				s.index = uint32(len(table))
				table = append(table, elf.Sym64{
					Name: w.name(s.Name), Info: s.Info, Other: s.Other, Shndx: uint16(s.Section), Value: s.Value, Size: s.Size,
				})
			}
		}
	}
	return table, firstGlobal
}

func (o *object) bytes() ([]byte, error) {
	const recordSize = 24 // of a symbol, and of a relocation
	w := &writer{file: make([]byte, o.header.Ehsize), names: []byte{0}, headers: []elf.Section64{{}}}
	for _, s := range o.sections {
		w.section(elf.Section64{
			Name: w.name(s.Name), Type: uint32(s.Type), Flags: uint64(s.Flags), Size: s.Size, Addralign: s.Addralign, Entsize: s.Entsize,
		}, s.data)
	}
	table, firstGlobal := o.symbolTable(w)
	symtab := len(w.headers)
	w.section(elf.Section64{Name: w.name(".symtab"), Type: uint32(elf.SHT_SYMTAB), Info: firstGlobal, Addralign: 8, Entsize: recordSize}, table)
	for _, s := range o.sections {
		var relocs []elf.Rela64
		for _, r := range s.relocs {
			r.Info = elf.R_INFO(r.symbol.index, elf.R_TYPE64(r.Info))
			relocs = append(relocs, r.Rela64)
		}
		if relocs != nil {
			w.section(elf.Section64{
				Name: w.name(".rela" + s.Name), Type: uint32(elf.SHT_RELA), Flags: uint64(elf.SHF_INFO_LINK),
				Link: uint32(symtab), Info: uint32(s.index), Addralign: 8, Entsize: recordSize,
			}, relocs)
		}
	}
	strtab := elf.Section64{Name: w.name(".strtab"), Type: uint32(elf.SHT_STRTAB), Addralign: 1}
	w.headers[symtab].Link, o.header.Shstrndx = uint32(len(w.headers)), uint16(len(w.headers))
	w.section(strtab, w.names)

	o.header.Shoff, o.header.Shnum = roundUp(uint64(len(w.file)), 8), uint16(len(w.headers))
	if w.append(o.header.Shoff, w.headers); w.err != nil {
		return nil, w.err
	}
	_, err := binary.Encode(w.file, binary.LittleEndian, o.header)
	return w.file, err
}
