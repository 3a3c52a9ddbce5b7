package main

import (
	"bufio"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// The disk is the only channel between host and guest. It holds a header page,
// the pages of the program and of its stack, and room for the records that the
// guest writes. guest/kernel.c has the same layouts.
const (
	pageSize     = 4096
	diskSize     = 2048 * 16 * 63 * 512 // whole cylinders; the file is sparse
	guestAddress = 1 << 30
	stackTop     = 1 << 46
	stackSize    = 64 << 20
)

type header struct {
	Entry, Stack, OutputPage, OutputEnd, RegionCount uint64
}

type region struct {
	Start, End, Protection uint64
	DiskPage, DiskPages    uint64
}

const readable, writable = 1, 2

// layout is the start of a disk, under construction.
type layout struct {
	content []byte
	regions []region
}

// add maps size bytes at address, of which the first are data and the rest zero.
func (l *layout) add(address, size uint64, data []byte, protection uint64) {
	first := uint64(len(l.content)) / pageSize
	l.content = append(append(l.content, make([]byte, address%pageSize)...), data...)
	l.content = append(l.content, make([]byte, -uint64(len(l.content))%pageSize)...)
	end := (address + size + pageSize - 1) &^ (pageSize - 1)
	l.regions = append(l.regions, region{address &^ (pageSize - 1), end, protection, first, uint64(len(l.content))/pageSize - first})
}

// layOut returns the disk's content for a command, up to where the records go.
func layOut(command []string) ([]byte, error) {
	program, err := elf.Open(command[0])
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", command[0], err)
	}
	defer program.Close() //nolint:errcheck // only read
	isDynamic := slices.ContainsFunc(program.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP })
	if program.Machine != elf.EM_X86_64 || program.Type != elf.ET_EXEC || isDynamic {
		return nil, fmt.Errorf("%s is not an x86-64 program linked with -static", command[0])
	}
	l := layout{content: make([]byte, pageSize)}
	for _, segment := range program.Progs {
		if segment.Type != elf.PT_LOAD {
			continue
		}
		if segment.Vaddr+segment.Memsz > guestAddress {
			return nil, fmt.Errorf("%s does not fit in the first gigabyte", command[0])
		}
		data, err := io.ReadAll(segment.Open())
		if err != nil {
			return nil, err
		}
		l.add(segment.Vaddr, segment.Memsz, data, readable|uint64(segment.Flags&elf.PF_W))
	}
	l.add(stackTop-stackSize, stackSize, nil, readable|writable)
	stack := initialStack(command)
	l.add(stackTop, uint64(len(stack)), stack, readable|writable)

	n, err := binary.Encode(l.content, binary.LittleEndian,
		header{program.Entry, stackTop, uint64(len(l.content)) / pageSize, diskSize / pageSize, uint64(len(l.regions))})
	if err == nil {
		_, err = binary.Encode(l.content[n:pageSize], binary.LittleEndian, l.regions)
	}
	return l.content, err
}

// initialStack is what Linux leaves at the stack pointer: the arguments, an
// empty environment and the auxiliary vector.
func initialStack(command []string) []byte {
	const atPageSize, atRandom = 6, 25
	tail := []uint64{0, 0, atPageSize, pageSize, atRandom, stackTop, 0, 0}
	words := []uint64{uint64(len(command))}
	var text []byte
	for _, argument := range command {
		words = append(words, uint64(stackTop+8*(1+len(command)+len(tail))+len(text)))
		text = append(append(text, argument...), 0)
	}
	var stack []byte
	for _, word := range append(words, tail...) {
		stack = binary.LittleEndian.AppendUint64(stack, word)
	}
	return append(stack, text...)
}

// ending is the guest's last record.
type ending struct {
	Status, Signal       uint64
	Instruction, Address uint64 // of a fault
}

// result is all that the guest reported.
type result struct {
	ending
	stdout, stderr []byte
	steps          []byte // hexadecimal addresses, one a line
}

func readRecords(disk io.Reader) (*result, error) {
	const kindEnd, kindStdout, kindStderr, kindStep = 0, 1, 2, 3
	records := bufio.NewReader(disk)
	r := &result{}
	for {
		var head struct{ Kind, Length uint32 }
		err := binary.Read(records, binary.LittleEndian, &head)
		data := make([]byte, head.Length)
		if err == nil {
			_, err = io.ReadFull(records, data)
		}
		if err != nil {
			return nil, fmt.Errorf("reading the program's output: %w", err)
		}
		switch head.Kind {
		case kindStdout:
			r.stdout = append(r.stdout, data...)
		case kindStderr:
			r.stderr = append(r.stderr, data...)
		case kindStep:
			r.steps = fmt.Appendf(r.steps, "%x\n", binary.LittleEndian.Uint64(data))
		case kindEnd:
			if _, err := binary.Decode(data, binary.LittleEndian, &r.ending); err != nil {
				return nil, errors.New("the machine stopped before the program ended")
			}
			return r, nil
		}
	}
}
