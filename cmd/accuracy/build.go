package main

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"spmdc/cmd/internal/mathfn"
	"spmdc/cmd/internal/toolchain"
	"spmdc/targets"
)

//go:embed c
var programs embed.FS

var errCannotRun = errors.New("this processor cannot run")

// workshop builds kernels and measuring programs in a folder.
type workshop struct {
	folder string
	spmdc  string
}

// newWorkshop sets one up in an empty folder. It builds spmdc unless given a path.
func newWorkshop(folder, spmdc string) (workshop, error) {
	err := os.CopyFS(folder, programs)
	if err == nil && spmdc == "" {
		spmdc, err = toolchain.BuildSPMDC(folder)
	}
	return workshop{folder, spmdc}, err
}

// subject is the library as compiled for one target.
type subject struct {
	target  *targets.Target
	mathLib string
	library string   // a shared object with the kernels
	sampler []string // the command that runs c/sample.c
}

// build compiles the kernels of some functions.
func (w workshop) build(targetName, mathLib string, functions []mathfn.Function) (subject, error) {
	target, err := targets.Lookup(targetName)
	if err != nil {
		return subject{}, err
	}
	cc, emulator := "cc", []string(nil)
	if target.Arch == targets.AArch64 && runtime.GOARCH != "arm64" {
		cc, emulator = "aarch64-linux-gnu-gcc", []string{"qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"}
	} else if !target.RunsOnHost() {
		return subject{}, fmt.Errorf("%w %s", errCannotRun, target.Name)
	}
	stem := filepath.Join(w.folder, target.Name+"-"+mathLib)
	if err := os.WriteFile(stem+".ispc", []byte(kernelSource(functions)), 0o666); err != nil {
		return subject{}, err
	}
	// Linking with no libraries shows that the kernels are freestanding.
	libraries := "-nostdlib"
	if mathLib == "system" {
		libraries = "-lm"
	}
	for _, command := range [][]string{
		{w.spmdc, "--target=" + target.Name, "--math-lib=" + mathLib, "-O2", "--pic", "--woff", stem + ".ispc", "-o", stem + ".o"},
		{cc, "-shared", "-Wl,-z,defs", stem + ".o", libraries, "-o", stem + ".so"},
		{cc, "-O1", filepath.Join(w.folder, "c", "sample.c"), "-lm", "-o", stem},
	} {
		if _, err := toolchain.Execute(command...); err != nil {
			return subject{}, err
		}
	}
	return subject{target, mathLib, stem + ".so", slices.Concat(emulator, []string{stem})}, nil
}

// buildSweeper compiles c/sweep.c, which needs SLEEF and AVX2.
func (w workshop) buildSweeper() (string, error) {
	path := filepath.Join(w.folder, "sweep")
	_, err := toolchain.Execute("cc", "-O3", "-march=x86-64-v3", "-fno-math-errno", "-fno-trapping-math",
		filepath.Join(w.folder, "c", "sweep.c"), "-lsleef", "-lm", "-o", path)
	return path, err
}

// kernelSource writes the varying, uniform and folded kernels of each function.
func kernelSource(functions []mathfn.Function) string {
	var source strings.Builder
	source.WriteString(mathfn.Prelude)
	for _, f := range functions {
		for _, t := range formats() {
			if !f.Takes(t.name) {
				continue
			}
			prefix := f.Name + "_" + t.name
			source.WriteString(f.Kernel(prefix+"_varying", t.name, mathfn.Varying))
			source.WriteString(f.Kernel(prefix+"_uniform", t.name, mathfn.Uniform))
			fmt.Fprintf(&source, "export void %s_folded(void *uniform, void *uniform, uniform %s out[], uniform int) {\n", prefix, t.name)
			for i, in := range inputs(f, t, 0, 0)[:len(foldedInputs(f, t))] {
				fmt.Fprintf(&source, "    out[%d] = %s;\n", i, f.Apply(t.literal(in.x), t.literal(in.y)))
			}
			source.WriteString("}\n")
		}
	}
	return source.String()
}

// literal writes a finite number of the type in ISPC.
func (t format) literal(x float64) string { return fmt.Sprintf("(uniform %s)%xd", t.name, x) }
