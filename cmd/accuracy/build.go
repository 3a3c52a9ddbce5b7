package main

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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
	w := workshop{folder, spmdc}
	if err == nil {
		_, err = toolchain.Execute("cc", "-O2", w.source("judge.c"), "-lm", "-o", w.judgePath())
	}
	return w, err
}

func (w workshop) source(name string) string { return filepath.Join(w.folder, "c", name) }
func (w workshop) judgePath() string {
	return filepath.Join(w.folder, "judge")
}

// subject is the library as compiled for one target.
type subject struct {
	workshop
	target   *targets.Target
	mathLib  string
	stem     string   // the start of its files' paths
	cc       string   // the C compiler for its architecture
	emulator []string // the command that runs its programs, if this processor cannot
}

// library is the shared object that holds the kernels.
func (s subject) library() string { return s.stem + ".so" }

func (s subject) emulatedX86() bool { return s.emulator != nil && s.target.Arch == targets.X86_64 }

func (w workshop) newSubject(targetName, mathLib string) (subject, error) {
	target, err := targets.Lookup(targetName)
	if err != nil {
		return subject{}, err
	}
	s := subject{workshop: w, target: target, mathLib: mathLib, stem: filepath.Join(w.folder, target.Name+"-"+mathLib), cc: "cc"}
	switch {
	case target.RunsOnHost():
	case target.Arch == targets.AArch64:
		s.cc, s.emulator = "aarch64-linux-gnu-gcc", []string{"qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"}
	default:
		if s.emulator = strings.Fields(os.Getenv("SPMDC_X86_EMULATOR")); len(s.emulator) == 0 {
			return s, fmt.Errorf("%w %s, and SPMDC_X86_EMULATOR is not set", errCannotRun, target.Name)
		}
	}
	return s, nil
}

// build compiles the kernels of some functions, and c/run.c to run them.
func (w workshop) build(targetName, mathLib string, functions []mathfn.Function) (subject, error) {
	s, err := w.newSubject(targetName, mathLib)
	if err != nil {
		return s, err
	}
	if err := os.WriteFile(s.stem+".ispc", []byte(kernelSource(functions)), 0o666); err != nil {
		return s, err
	}
	for _, command := range [][]string{
		{w.spmdc, "--target=" + s.target.Name, "--math-lib=" + mathLib, "-O2", "--pic", "--woff", s.stem + ".ispc", "-o", s.stem + ".o"},
		// Linking with no libraries shows that the kernels are freestanding.
		{s.cc, "-shared", "-nostdlib", "-Wl,-z,defs", s.stem + ".o", "-o", s.library()},
		{s.cc, "-O1", "-c", s.source("run.c"), "-o", s.stem + "-run.o"},
		{s.cc, s.stem + "-run.o", "-o", s.stem},
	} {
		if _, err := toolchain.Execute(command...); err != nil {
			return s, err
		}
	}
	return s, nil
}

// run runs c/run.c on a request for the kernels whose names start with prefix.
func (s subject) run(prefix string, request []byte, arguments ...string) ([]byte, error) {
	if s.emulatedX86() {
		if err := os.WriteFile(s.stem+".request", request, 0o666); err != nil {
			return nil, err
		}
		if _, err := toolchain.Execute(s.cc, "-static", "-Wl,--wrap=dlopen,--wrap=dlsym", "-DPREFIX="+prefix,
			fmt.Sprintf("-DREQUEST=%q", s.stem+".request"), s.source("standalone.c"),
			s.stem+"-run.o", s.stem+".o", "-o", s.stem); err != nil {
			return nil, err
		}
	}
	return toolchain.Pipe(request, slices.Concat(s.emulator, []string{s.stem, s.library()}, arguments)...)
}

// buildSweeper compiles c/sweep.c, which needs SLEEF and AVX2.
func (w workshop) buildSweeper() (string, error) {
	path := filepath.Join(w.folder, "sweep")
	_, err := toolchain.Execute("cc", "-O3", "-march=x86-64-v3", "-fno-math-errno", "-fno-trapping-math",
		w.source("sweep.c"), "-lsleef", "-lm", "-o", path)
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
