package main

import (
	"bytes"
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"spmdc/frontend"
	"spmdc/frontend/preprocess"
	"spmdc/frontend/source"
	"spmdc/lower"
	"spmdc/spmdcfg"
	"spmdc/spmdcfg/instrument"
	"spmdc/spmdcfg/passes"
	"spmdc/targets"
	"spmdc/targets/cheader"
	"spmdc/targets/dispatch"
	"spmdc/targets/llvm"
	"spmdc/targets/split"
	"spmdc/targets/tasks"
)

// build is the pipeline: source, SPMD IR, LLVM IR, machine code.
func (j *job) build() error {
	units, err := j.units()
	if err != nil {
		return err
	}
	if j.preprocessOnly || j.listing != preprocess.Text {
		return j.preprocess(units)
	}
	if err := j.inParallel(units, "optimising", j.optimiseUnit); err != nil {
		return err
	}
	j.addHeaders(units)
	var entries []dispatch.Entry
	if len(units) > 1 {
		entries = dispatch.Join(variants(units))
	}
	if err := j.report(units); err != nil {
		return err
	}
	if err := j.addDependencies(units); err != nil {
		return err
	}
	if err := j.addCode(units, entries); err != nil {
		return err
	}
	return j.showTimes(units)
}

// unit is the compilation of the input for one target.
type unit struct {
	target       *targets.Target
	beforePasses func(*spmdcfg.Module)
	beforeTuning func(*spmdcfg.Module) error
	afterPasses  func(*spmdcfg.Module)
	lowering     lower.Options
	codegen      llvm.Options
	maySplit     bool // a large module may go through LLVM in parts

	files       *source.Set
	diagnostics *source.Diagnostics
	read        []string        // the files that the front end opened
	module      *spmdcfg.Module // after optimise
	ir          [][]byte        // after generate, for each part of the module
	code        []byte

	remarks passes.Remarks
	dumps   strings.Builder
	times   []timing
}

func (j *job) newUnit(t *targets.Target) *unit {
	files := source.NewSet()
	return &unit{
		target: t, files: files, diagnostics: source.NewDiagnostics(files),
		remarks:  passes.Remarks{Sources: files},
		lowering: j.loweringOptions(t, files), codegen: j.codegenOptions(t),
	}
}

// optimise runs the front end and the passes for each unit, and shows what they report.
func (j *job) optimise(units ...*unit) error {
	if err := j.inParallel(units, "optimising", j.optimiseUnit); err != nil {
		return err
	}
	return j.report(units)
}

// optimiseUnit leaves u.module nil if the program has errors.
func (j *job) optimiseUnit(u *unit) error {
	start := time.Now()
	m, err := j.translate(u)
	if m == nil {
		return err
	}
	j.afterPass(u, "build", m, time.Since(start))
	if j.verify {
		if err := spmdcfg.Verify(m); err != nil {
			return &bug{"building the IR for " + u.target.Name, err.Error()}
		}
	}
	var refusal error
	cfg := passes.Config{
		Target: u.target, Level: j.level, Disabled: map[string]bool{}, Verify: j.verify,
		Diagnostics: u.diagnostics,
		After:       func(pass string, m *spmdcfg.Module, took time.Duration) { j.afterPass(u, pass, m, took) },
	}
	if j.explain != "" {
		cfg.Remarks = &u.remarks
	}
	if u.beforeTuning != nil {
		cfg.BeforeTuning = func(m *spmdcfg.Module) error { refusal = u.beforeTuning(m); return refusal }
	}
	for _, name := range j.disabledPasses {
		cfg.Disabled[name] = true
	}
	if u.beforePasses != nil {
		u.beforePasses(m)
	}
	if err := passes.Run(m, cfg); err != nil {
		return cmp.Or[error](refusal, &bug{"optimising for " + u.target.Name, err.Error()})
	}
	if u.afterPasses != nil {
		u.afterPasses(m)
	}
	u.module = m
	return nil
}

// translate gives the input's unoptimised IR, or nil if it has errors.
func (j *job) translate(u *unit) (*spmdcfg.Module, error) {
	if filepath.Ext(j.input) == ".spmd" {
		u.read = []string{j.input}
		return j.readIR(u.target)
	}
	result := frontend.Compile(j.input, j.text, j.frontOptions(u.target), u.diagnostics)
	u.read = result.Files
	m := result.Module
	if m == nil {
		return nil, nil
	}
	if j.instrument {
		instrument.Module(m, u.files)
	}
	if j.has("reset-ftz-daz") {
		u.target.FlushSubnormals(m)
	}
	if j.taskRuntime == "builtin" && tasks.Needed(m) {
		pool := frontend.Compile("<task runtime>", []byte(tasks.Source), frontend.Options{Target: u.target}, u.diagnostics)
		if pool.Module == nil {
			return nil, nil
		}
		tasks.Add(m, pool.Module)
	}
	return m, nil
}

// generate lowers each unit's module and runs LLVM on it.
func (j *job) generate(units ...*unit) error {
	if err := j.findLLVM(); err != nil {
		return err
	}
	return j.inParallel(units, generating, func(u *unit) error {
		if err := j.lowerUnit(u); err != nil {
			return err
		}
		return j.runLLVM(u)
	})
}

const generating = "generating code"

func (j *job) lowerUnit(u *unit) error {
	defer u.timed("lower")()
	parts := []*spmdcfg.Module{u.module}
	if u.maySplit {
		parts = split.Module(u.module)
	}
	for _, part := range parts {
		ir, err := lower.Module(part, u.target, u.lowering)
		if err != nil {
			return &bug{generating + " for " + u.target.Name, err.Error()}
		}
		if u.ir = append(u.ir, ir); j.dumps("lower") {
			u.dumps.Write(ir)
		}
	}
	return nil
}

func (j *job) runLLVM(u *unit) error {
	defer u.timed("LLVM")()
	var group errgroup.Group
	codes := make([][]byte, len(u.ir))
	for i, ir := range u.ir {
		group.Go(func() (err error) {
			codes[i], err = j.llvm.Compile(j.ctx, ir, u.codegen)
			return err
		})
	}
	stage := generating + " for " + u.target.Name
	err := j.blameLLVM(stage, group.Wait())
	if err != nil {
		return err
	}
	if u.code, err = split.Join(codes); err != nil {
		return &bug{stage, err.Error()}
	}
	return nil
}

func (j *job) findLLVM() (err error) {
	if j.llvm == nil {
		j.llvm, err = llvm.Find(j.ctx)
	}
	return err
}

// inParallel does one stage's work for every unit, and returns the first unit's failure.
func (j *job) inParallel(units []*unit, stage string, work func(*unit) error) error {
	var group errgroup.Group
	failures := make([]error, len(units))
	for i, u := range units {
		group.Go(func() error {
			failures[i] = guarded(stage+" for "+u.target.Name, func() error { return work(u) })
			return nil
		})
	}
	return cmp.Or(group.Wait(), j.showDumps(units), cmp.Or(failures...))
}

func (j *job) preprocess(units []*unit) error {
	err := j.inParallel(units, "preprocessing", func(u *unit) error {
		var text bytes.Buffer
		result := frontend.Preprocess(j.input, j.text, j.frontOptions(u.target), u.diagnostics)
		err := result.Print(&text, j.listing)
		u.code, u.read = text.Bytes(), result.Files
		return err
	})
	if err == nil {
		err = j.report(units)
	}
	if err != nil {
		return err
	}
	j.addEach(units, cmp.Or(j.output, "-"), func(u *unit) []byte { return u.code })
	return j.addDependencies(units)
}

func (j *job) addHeaders(units []*unit) {
	var modules []*spmdcfg.Module
	for _, u := range units {
		if j.header == "" || u.module == nil {
			return
		}
		modules = append(modules, u.module)
	}
	write := func(path string, modules ...*spmdcfg.Module) {
		opts := cheader.Options{Instrumented: j.instrument}
		if j.noPragmaOnce {
			opts.Guard = path
		}
		j.outputs.add(path, cheader.Write(opts, modules...))
	}
	write(j.header, modules...)
	if len(units) > 1 && !j.singleObject && j.header != "-" {
		for _, u := range units {
			write(withSuffix(j.header, u.target), u.module)
		}
	}
}

// addCode queues the main output: with several targets, a file for each and one for the dispatcher.
func (j *job) addCode(units []*unit, entries []dispatch.Entry) error {
	path := j.output
	if path == "" && (j.emit == "spmd" || j.emit == "asm" || j.emit == "llvm-text") {
		path = "-"
	}
	switch {
	case j.emit == "spmd":
		j.addEach(units, path, func(u *unit) []byte { return []byte(spmdcfg.Print(u.module)) })
		return nil
	case path == "" && (j.verify || j.dumps("lower")):
		return j.inParallel(units, generating, j.lowerUnit)
	case path == "":
		return nil
	case len(units) > 1:
		return j.addMultiTarget(units, entries, path)
	}
	if err := j.generate(units...); err != nil {
		return err
	}
	j.outputs.add(path, units[0].code)
	return nil
}

// readIR reads an input in the text form of the SPMD IR.
func (j *job) readIR(t *targets.Target) (*spmdcfg.Module, error) {
	m, err := spmdcfg.Parse(j.input, string(j.text))
	if err == nil {
		err = spmdcfg.Verify(m)
	}
	if err == nil && m.Width != t.Width {
		err = errors.New(j.input + " is for a gang of another width than " + t.Name + "'s; choose it with --width")
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}
