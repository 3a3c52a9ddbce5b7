package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"spmdc/cmd/spmdfuzz/program"
	"spmdc/targets"
)

//go:embed runner/runner.c
var runnerSource string

// toolTimeout is far beyond what any batch needs.
const toolTimeout = 10 * time.Minute

// execute runs a command on the given input. The error of one that fails holds its standard error.
func execute(ctx context.Context, input io.Reader, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, toolTimeout)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Stdin, cmd.Stderr = input, &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s%s: %w", &stderr, filepath.Base(args[0]), err)
	}
	return out, nil
}

// machine links and runs code for a target.
type machine struct {
	cc       string
	emulator []string // the command that runs a program, unless this processor can
}

func host() *machine { return &machine{cc: "cc"} }

// machineFor returns nil if code for t cannot run here. Qemu has no AVX-512.
func machineFor(t *targets.Target) *machine {
	arch, goarch := "x86_64", "amd64"
	if t.Arch == targets.AArch64 {
		arch, goarch = "aarch64", "arm64"
	}
	m := host()
	if runtime.GOARCH != goarch {
		m.cc = arch + "-linux-gnu-gcc"
	}
	switch emulator := strings.Fields(os.Getenv("SPMDC_X86_EMULATOR")); {
	case t.RunsOnHost():
	case t.Arch == targets.X86_64 && len(emulator) > 0:
		m.emulator = emulator
	case t.MaskRegisters:
		return nil
	default:
		m.emulator = []string{"qemu-" + arch, "-cpu", "max"}
	}
	return m
}

// runner is the object file that buildRunner makes in dir.
func (m *machine) runner(dir string) string { return filepath.Join(dir, "runner-"+m.cc+".o") }

func (m *machine) buildRunner(ctx context.Context, dir string) error {
	if _, err := os.Stat(m.runner(dir)); err == nil {
		return nil
	}
	_, err := execute(ctx, strings.NewReader(runnerSource), m.cc, "-O1", "-xc", "-", "-c", "-o", m.runner(dir))
	return err
}

// call is one program on one input, and what the interpreter left in its buffers.
type call struct {
	program *program.Program
	buffers []*program.Buffer
	program.Input
	want [][]byte
}

// memory is the index of the buffer whose memory buffer i uses.
func (c *call) memory(i int) int {
	if same := slices.Index(c.buffers, c.buffers[i].Same); same >= 0 {
		return same
	}
	return i
}

// encode gives c as the runner reads it.
func (c *call) encode(w *bytes.Buffer) error {
	header := struct {
		N, K, Count  int32
		Size, Memory [program.MaxBuffers]int32
	}{N: int32(c.N), K: int32(c.K), Count: int32(len(c.Data))}
	for i, data := range c.Data {
		header.Size[i], header.Memory[i] = int32(len(data)), int32(c.memory(i))
	}
	err := binary.Write(w, binary.LittleEndian, header)
	w.Write(slices.Concat(c.Data...))
	return err
}

// link makes an executable in dir that makes the calls into the objects.
func (m *machine) link(ctx context.Context, dir string, calls []*call, objects ...string) (string, error) {
	var data, table bytes.Buffer
	for _, c := range calls {
		if err := c.encode(&data); err != nil {
			return "", err
		}
		table.WriteString(c.program.Name + ", ")
	}
	if err := os.WriteFile(filepath.Join(dir, "calls"), data.Bytes(), 0o666); err != nil {
		return "", err
	}
	assembly := fmt.Sprintf(".data\n.balign 8\n.globl programs, calls\nprograms: .quad %s0\ncalls: .incbin \"calls\"\n", &table)
	executable := filepath.Join(dir, "fuzz")
	_, err := execute(ctx, strings.NewReader(assembly),
		slices.Concat([]string{m.cc, "-static", "-o", executable, "-I", dir, "-Wa,--noexecstack"}, objects, []string{"-xassembler", "-", "-lm"})...)
	return executable, err
}

// run makes the calls that executable was linked for.
func (m *machine) run(ctx context.Context, executable string, calls []*call) ([]*failure, error) {
	out, err := execute(ctx, nil, append(slices.Clone(m.emulator), executable)...)
	if err != nil {
		return nil, err
	}
	var failures []*failure
	output := bytes.NewBuffer(out)
	for _, c := range calls {
		for _, placement := range []string{"ending at", "starting after"} {
			signal := syscall.Signal(binary.LittleEndian.Uint32(output.Next(4)))
			var results [][]byte
			for _, data := range c.Data {
				results = append(results, output.Next(len(data)))
			}
			if signal != 0 {
				failures = append(failures, c.fail("crashes", "%v, with buffers %s a guard page", signal, placement))
			} else if f := c.judge(results); f != nil {
				failures = append(failures, f)
			}
		}
	}
	return failures, nil
}
