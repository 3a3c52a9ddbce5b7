package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"spmdc/frontend"
	"spmdc/frontend/source"
	"spmdc/lower"
	"spmdc/spmdcfg/passes"
	"spmdc/targets"
	"spmdc/targets/dispatch"
	"spmdc/targets/llvm"
)

// units makes a unit for each target on the command line, or for the host.
func (j *job) units() ([]*unit, error) {
	names := j.targetNames
	if len(names) == 0 {
		names = []string{""}
	}
	var units []*unit
	var list []*targets.Target
	for _, name := range names {
		t, err := j.target(name)
		if err != nil {
			return nil, err
		}
		u := j.newUnit(t)
		isELF := !t.OS.IsApple() && t.OS != targets.Windows
		u.maySplit = isELF && u.codegen.Format == llvm.Object && !j.functionSections && !j.dumps("lower")
		if j.addressing == "32" {
			u.beforeTuning = passes.FoldStrayIndices
		}
		units, list = append(units, u), append(list, t)
	}
	if len(list) > 1 && j.spec.CPU != "" {
		return nil, fmt.Errorf("--cpu=%s would let every target use that processor's instructions; name one target with it", j.spec.CPU)
	}
	return units, dispatch.Check(list)
}

// target resolves a name, with the flags that qualify it.
func (j *job) target(name string) (*targets.Target, error) {
	spec := j.spec
	spec.Name = name
	t, err := spec.Resolve()
	if err != nil {
		return nil, err
	}
	t.Gather = t.Gather && !j.has("disable-gathers")
	t.Scatter = t.Scatter && !j.has("disable-scatters")
	if j.has("disable-zmm") {
		t.LimitVectorBits(256)
	}
	return t, nil
}

func (j *job) frontOptions(t *targets.Target) frontend.Options {
	opts := j.front
	opts.Target = t
	return opts
}

func (j *job) loweringOptions(t *targets.Target, files *source.Set) lower.Options {
	opts := lower.Options{Name: filepath.Base(j.input), DLLExport: j.dllExport && t.OS == targets.Windows}
	if guard := map[string]string{"on": "ssp", "strong": "sspstrong", "all": "sspreq"}[j.stackProtector]; guard != "" {
		opts.Attributes = append(opts.Attributes, guard)
	}
	if j.front.Debug {
		directory, _ := os.Getwd()               // without it, debuggers search their own
		dwarf, _ := strconv.Atoi(j.dwarfVersion) // 0 if not given
		opts.Debug = &lower.Debug{
			Sources: files, File: j.input, Directory: directory, Producer: "spmdc " + version, DWARF: dwarf, Optimised: j.level > 0,
		}
	}
	return opts
}

func (j *job) codegenOptions(t *targets.Target) llvm.Options {
	formats := map[string]llvm.Format{"asm": llvm.Assembly, "llvm": llvm.Bitcode, "llvm-text": llvm.Text}
	opts := llvm.Options{
		Target: t, Level: j.level, Format: formats[j.emit], Verify: j.verify,
		NoUnroll: j.has("disable-loop-unroll"), OSVersion: j.darwinVersion,
	}
	if t.OS.IsApple() {
		opts.OSVersion = cmp.Or(j.darwinVersion, map[targets.OS]string{targets.MacOS: "11.0", targets.IOS: "14.0"}[t.OS])
	}
	x86 := t.Arch == targets.X86_64
	if x86 && j.has("disable-gathers") {
		opts.Features = append(opts.Features, "+prefer-no-gather")
	}
	if x86 && j.has("disable-scatters") {
		opts.Features = append(opts.Features, "+prefer-no-scatter")
	}
	for _, flag := range []struct {
		wanted bool
		text   string
	}{
		{j.functionSections, "-function-sections"},
		{j.framePointer || t.OS.IsApple() && !x86, "-frame-pointer=all"}, // Apple's ABI demands one
		{x86 && (j.codeModel == "large" || j.largePIC && t.OS != targets.Windows), "-code-model=large"},
		{x86 && j.asmSyntax == "intel", "-x86-asm-syntax=intel"},
	} {
		if flag.wanted {
			opts.Flags = append(opts.Flags, flag.text)
		}
	}
	return opts
}
