package main

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"spmdc/cmd/internal/toolchain"
)

// A builder turns a kernel into an object file.
type builder interface {
	object(k kernel) (path string, err error)
}

// compiler is spmdc or ispc, with its settings.
type compiler struct {
	name   string // of its folder under the target's
	path   string
	target string
	flags  []string
}

var unsafeInName = regexp.MustCompile(`[^\w.=-]+`)

// with returns the compiler with further flags and a folder of its own.
func (c compiler) with(flags ...string) compiler {
	c.name += unsafeInName.ReplaceAllString(strings.Join(flags, ""), "_")
	c.flags = slices.Concat(c.flags, flags)
	return c
}

// stem is the path of the kernel's outputs, less their extension.
func (c compiler) stem(k kernel) string {
	return filepath.Join(buildDir, c.target, c.name, k.name)
}

// portableNames spells targets in the way that both old and new ispc accept.
var portableNames = strings.NewReplacer("skx-x4", "skx-i32x4", "skx-x8", "skx-i32x8", "skx-x16", "skx-i32x16",
	"skx-x32", "skx-i16x32", "skx-x64", "skx-i8x64")

func (c compiler) command(k kernel) []string {
	command := []string{c.path, "--target=" + portableNames.Replace(c.target), "-O2", "--pic", "--woff"}
	if strings.HasPrefix(c.target, "neon") {
		command = append(command, "--arch=aarch64")
	}
	return slices.Concat(command, c.flags, []string{k.path, "-o", c.stem(k) + ".o", "-h", c.stem(k) + ".h"})
}

func (c compiler) object(k kernel) (string, error) {
	path := c.stem(k) + ".o"
	return path, produce(path, []string{k.path}, c.command(k)...)
}

// twinOf builds a kernel's twin in its place.
type twinOf struct{ compiler }

func (t twinOf) object(k kernel) (string, error) {
	k.name, k.path = k.name+".uniform", k.twin
	return t.compiler.object(k)
}

// scalarC builds a kernel as scalar code, which clang is free to vectorise.
type scalarC struct{}

func (scalarC) object(k kernel) (string, error) {
	stem := filepath.Join(buildDir, "c", k.name)
	if err := writeFile(stem+".cpp", k.scalarSource()); err != nil {
		return "", err
	}
	return stem + ".o", produceWithLLVM(stem+".o", []string{stem + ".cpp", kernelDir + "/scalar.h"},
		"clang", "-O3", "-march=native", "-fno-math-errno", "-fPIC", "-w", "-Wno-narrowing",
		"-I", kernelDir, "-c", stem+".cpp", "-o", stem+".o")
}

// entryObject compiles the kernel's call line with cc, against the header that
// the reference compiler wrote.
func entryObject(cc string, reference compiler, k kernel) (string, error) {
	if _, err := reference.object(k); err != nil {
		return "", err
	}
	stem := reference.stem(k)
	source, object := stem+".entry.c", stem+".entry.o"
	if err := writeFile(source, k.entrySource()); err != nil {
		return "", err
	}
	return object, produce(object, []string{source, stem + ".h", kernelDir + "/buffers.h"},
		cc, "-O2", "-fPIC", "-w", "-Wno-incompatible-pointer-types", "-I", kernelDir, "-c", source, "-o", object)
}

// sharedObject links a kernel's object with its entry. The kernel comes first,
// so that its code starts at the same alignment in every build.
func sharedObject(object, entry string) (string, error) {
	path := strings.TrimSuffix(object, ".o") + ".so"
	return path, produce(path, []string{object, entry},
		"cc", "-shared", "-nostartfiles", "-Wl,-Bsymbolic", object, entry, "-lm", "-o", path)
}

// disassemble leaves a listing beside an object, for whoever is tuning.
func disassemble(object string) error {
	listing, err := toolchain.Execute("objdump", "-dr", "--no-show-raw-insn", object)
	if err != nil {
		return err
	}
	return writeFile(strings.TrimSuffix(object, ".o")+".s", listing)
}
