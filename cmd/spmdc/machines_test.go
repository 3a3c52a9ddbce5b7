package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"spmdc/targets"
	"spmdc/targets/llvm"
)

// machine builds and runs programs for one architecture.
type machine struct {
	cc       string
	emulator []string // the command that runs a program, unless this machine can
	static   bool     // the emulator has no dynamic loader
}

// avx512Emulator names the variable that may hold a command, such as
// cmd/emulate, to run the x86-64 programs that nothing else here can.
const avx512Emulator = "SPMDC_X86_EMULATOR"

func machineFor(t *targets.Target) machine {
	arch, goarch := "x86_64", "amd64"
	if t.Arch == targets.AArch64 {
		arch, goarch = "aarch64", "arm64"
	}
	m := machine{cc: "cc"}
	if runtime.GOARCH != goarch {
		m = machine{cc: arch + "-linux-gnu-gcc", emulator: []string{"qemu-" + arch, "-cpu", "max", "-L", "/usr/" + arch + "-linux-gnu"}}
	}
	if emulator := os.Getenv(avx512Emulator); emulator != "" && t.MaskRegisters && !t.RunsOnHost() {
		m.emulator, m.static = strings.Fields(emulator), true
	}
	return m
}

// canRun reports whether code for t runs here, natively or emulated; qemu has no AVX-512.
func canRun(t *targets.Target) bool {
	m := machineFor(t)
	return t.RunsOnHost() || m.static || m.emulator != nil && !t.MaskRegisters
}

// link makes a program with the machine's plain C compiler.
func (m machine) link(t *testing.T, inputs ...string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "program")
	if m.static {
		inputs = append(inputs, "-static")
	}
	command(t, append(append([]string{m.cc, "-o", program}, inputs...), "-lm", "-pthread")...)
	return program
}

func (m machine) run(t *testing.T, program string) string {
	t.Helper()
	return command(t, append(m.emulator[:len(m.emulator):len(m.emulator)], program)...)
}

// command runs a program that must succeed, and returns its standard output.
func command(t *testing.T, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		t.Fatalf("%s: %v\n%s%s", strings.Join(args, " "), err, &stdout, &stderr)
	}
	return stdout.String()
}

// spmdc runs the compiler in this process, and it must succeed. With nil tools it finds LLVM itself.
func spmdc(t *testing.T, tools *llvm.Tools, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	j := &job{ctx: t.Context(), stdout: &stdout, stderr: &stderr, llvm: tools}
	if status := j.reportFailure(guarded("", func() error { return j.run(append([]string{"--verify"}, args...)) })); status != 0 {
		t.Fatalf("spmdc --verify %s: status %d\n%s", strings.Join(args, " "), status, &stderr)
	}
	return stdout.String()
}

func mustLookup(t *testing.T, name string) *targets.Target {
	t.Helper()
	target, err := targets.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return target
}

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// objectCache compiles each C file once for each machine.
type objectCache struct {
	dir string

	mutex   sync.Mutex
	objects map[[2]string]string
}

func (c *objectCache) object(t *testing.T, m machine, source string) string {
	t.Helper()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	key := [2]string{m.cc, source}
	if c.objects[key] == "" {
		object := filepath.Join(c.dir, fmt.Sprint(len(c.objects), ".o"))
		command(t, m.cc, "-O1", "-ffp-contract=off", "-c", source, "-o", object)
		c.objects[key] = object
	}
	return c.objects[key]
}
