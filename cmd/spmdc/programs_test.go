package main

import (
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"spmdc/targets/llvm"
)

// The program tests. Each .ispc file under testdata/run has a function
//
//	export uniform int check()
//
// that must return 0. A .c file of the same name is linked in, a .out file holds
// what the program must print, a "// flags: ..." line adds flags, and a
// "// targets: ..." line replaces the usual targets. A "// emulator fault: ..."
// line says why the AVX-512 emulator cannot run the program. To run a few:
//
//	go test ./cmd/spmdc -run 'Programs/cases/nan/avx2'
const programsDir = "../../testdata/run"

var (
	// Every program runs on these at -O0 and -O2.
	mainTargets = []string{"avx2-i32x8", "avx512skx-x16", "neon-i32x4"}

	// Each also runs on one of these at -O2, unless its output may depend on the width.
	otherTargets = []string{
		"sse2-i32x4", "sse4.2-i8x16", "avx1-i32x8", "avx2-i32x4", "avx2-i32x16", "avx2-i64x4",
		"avx2-i16x16", "avx2-i8x32", "avx2-i32x64", "neon-i16x8", "neon-i8x32", "avx512skx-x32",
	}
)

type program struct {
	path     string
	flags    []string
	helper   string  // a C file, or ""
	expected *string // the output, if it matters
	builds   []build

	emulatorFault bool
}

type build struct{ target, level string }

func directive(text, name string) []string {
	if match := regexp.MustCompile(`(?m)^// ` + name + `:(.*)$`).FindStringSubmatch(text); match != nil {
		return strings.Fields(match[1])
	}
	return nil
}

func loadProgram(t *testing.T, path string) program {
	text, stem := readFile(t, path), strings.TrimSuffix(path, ".ispc")
	p := program{path: path, flags: directive(text, "flags"), emulatorFault: directive(text, "emulator fault") != nil}
	if _, err := os.Stat(stem + ".c"); err == nil {
		p.helper = stem + ".c"
	}
	if _, err := os.Stat(stem + ".out"); err == nil {
		p.expected = new(readFile(t, stem+".out"))
	}
	names := directive(text, "targets")
	if names == nil {
		names = mainTargets
		if p.expected == nil {
			p.builds = []build{{otherTargets[int(crc32.ChecksumIEEE([]byte(filepath.Base(path))))%len(otherTargets)], "-O2"}}
		}
	}
	for _, name := range names {
		p.builds = append(p.builds, build{name, "-O0"}, build{name, "-O2"})
	}
	return p
}

// suite is what the program tests share.
type suite struct {
	tools   *llvm.Tools
	objects objectCache
	headers sync.Map // the texts that have been checked
	notRun  atomic.Int32
}

func newSuite(t *testing.T) *suite {
	tools, err := llvm.Find(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	s := &suite{tools: tools, objects: objectCache{dir: t.TempDir(), objects: map[[2]string]string{}}}
	t.Cleanup(func() {
		if n := s.notRun.Load(); n > 0 {
			fmt.Printf("NOT RUN: %d builds were compiled and verified only, because this processor lacks their instructions (AVX-512)\n", n)
		}
	})
	return s
}

// eachProgram runs test, in parallel, for the programs under dir.
func eachProgram(t *testing.T, dir string, test func(*testing.T, program)) {
	found := false
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if name, ok := strings.CutSuffix(strings.TrimPrefix(filepath.ToSlash(path), dir+"/"), ".ispc"); ok {
			found = true
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t, loadProgram(t, path))
			})
		}
		return err
	})
	if err != nil || !found {
		t.Fatalf("no programs in %s: %v", dir, err)
	}
}

func TestPrograms(t *testing.T) {
	s := newSuite(t)
	eachProgram(t, programsDir, func(t *testing.T, p program) {
		for _, b := range p.builds {
			t.Run(b.target+b.level, func(t *testing.T) { s.check(t, p, b) })
		}
	})
}

func TestOldestLLVM(t *testing.T) {
	t.Setenv("SPMDC_LLVM", fmt.Sprint(llvm.Oldest))
	s := newSuite(t)
	eachProgram(t, programsDir+"/cases", func(t *testing.T, p program) {
		turn := int(crc32.ChecksumIEEE([]byte(p.path)))
		s.check(t, p, build{mainTargets[turn%len(mainTargets)], "-O2"})
	})
}

func (s *suite) check(t *testing.T, p program, b build) {
	dir, target := t.TempDir(), mustLookup(t, b.target)
	object, header := filepath.Join(dir, "program.o"), filepath.Join(dir, "program.h")
	spmdc(t, s.tools, slices.Concat([]string{"--target=" + b.target, b.level, p.path, "-o", object, "-h", header}, p.flags)...)
	if _, checked := s.headers.LoadOrStore(readFile(t, header), true); !checked {
		checkHeader(t, header)
	}
	m := machineFor(target)
	if !canRun(target) || m.static && p.emulatorFault {
		s.notRun.Add(1)
		t.Skip("compiled and verified, but NOT RUN: this processor lacks " + target.ISA.Name)
	}
	inputs := []string{object, s.objects.object(t, m, programsDir+"/main.c")}
	if p.helper != "" {
		inputs = append(inputs, s.objects.object(t, m, p.helper))
	}
	if output := m.run(t, m.link(t, inputs...)); p.expected != nil && output != *p.expected {
		t.Errorf("the program printed\n%s\ninstead of\n%s", output, *p.expected)
	}
}

// checkHeader compiles a header as C and as C++, without a warning.
func checkHeader(t *testing.T, header string) {
	t.Helper()
	user := writeFile(t, header+".user", fmt.Sprintf("#include %q\n#include %[1]q\n", header))
	command(t, "cc", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-x", "c", user, "-x", "c++", user)
}
