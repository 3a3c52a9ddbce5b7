package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"spmdc/cmd/internal/toolchain"
	"spmdc/targets"
)

// emulator builds and runs programs for a target that this machine may lack.
type emulator struct {
	arch    targets.Arch
	cc      string
	command []string
}

func (s *suite) newEmulator() (emulator, error) {
	if s.machine.Arch == targets.AArch64 {
		return emulator{targets.AArch64, "aarch64-linux-gnu-gcc", []string{"qemu-aarch64"}}, nil
	}
	const path = buildDir + "/emulate"
	_, err := toolchain.Execute("go", "build", "-o", path, "./cmd/emulate")
	return emulator{targets.X86_64, "cc", []string{path}}, err
}

// pair links once.c with ispc's build of a kernel and then spmdc's.
func (s *suite) pair(e emulator, k kernel) (string, error) {
	harness := filepath.Join(buildDir, s.target, "once.o")
	sources := []string{kernelDir + "/once.c", kernelDir + "/workload.h", kernelDir + "/buffers.h"}
	if err := produce(harness, sources, e.cc, "-O3", "-c", sources[0], "-o", harness); err != nil {
		return "", err
	}
	entry, err := entryObject(e.cc, s.ispc, k)
	if err != nil {
		return "", err
	}
	reference, err := sealedObject(s.ispc, k, entry, "reference")
	if err != nil {
		return "", err
	}
	candidate, err := sealedObject(s.ours, k, entry, "candidate")
	if err != nil {
		return "", err
	}
	program := s.ours.stem(k) + ".once"
	return program, produce(program, []string{harness, reference, candidate},
		e.cc, "-static", harness, reference, candidate, "-lm", "-o", program)
}

// sealedObject joins a kernel with its entry, which comes first and, under a new
// name, is the only symbol left visible.
func sealedObject(c compiler, k kernel, entry, name string) (string, error) {
	object, err := c.object(k)
	if err != nil {
		return "", err
	}
	joined, sealed := c.stem(k)+".joined.o", c.stem(k)+".sealed.o"
	if err := produceWithLLVM(joined, []string{entry, object}, "ld.lld", "-r", entry, object, "-o", joined); err != nil {
		return "", err
	}
	return sealed, produceWithLLVM(sealed, []string{joined},
		"llvm-objcopy", "--redefine-sym=entry="+name, "--keep-global-symbol=entry", "--keep-global-symbol="+name, joined, sealed)
}

// reportAgreement compares spmdc's outputs with ispc's under an emulator.
func (s *suite) reportAgreement() error {
	e, err := s.newEmulator()
	if err != nil {
		return err
	}
	elements := append(slices.Clone(tinySizes), cacheSize)
	t := newTable("Outputs compared with ispc's on "+s.target+", emulated:", "kernel", "outputs", "differing")
	for _, k := range s.kernels {
		outcomes, err := s.emulate(e, k, elements)
		written, wrong := 0, 0
		for i, o := range outcomes {
			written, wrong = written+o.written, wrong+o.wrong
			if err == nil {
				err = o.check(k, elements[i])
			}
		}
		if err != nil {
			s.fail(k, err)
		}
		t.printCells(k.name, []string{strconv.Itoa(written), strconv.Itoa(wrong)})
	}
	return nil
}

func (s *suite) emulate(e emulator, k kernel, elements []int) ([]outcome, error) {
	program, err := s.pair(e, k)
	if err != nil {
		return nil, err
	}
	output, err := toolchain.Execute(slices.Concat(e.command, []string{program, k.bufferList(), fmt.Sprint(k.tolerance)}, decimals(elements))...)
	if err != nil {
		return nil, err
	}
	return parseOutcomes(output, len(elements))
}
