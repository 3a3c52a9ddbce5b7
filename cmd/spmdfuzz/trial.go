package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"spmdc/cmd/spmdfuzz/program"
	"spmdc/targets"
)

// stage is one way to run a program. The interpreter's results are the reference for the others.
type stage = string

const (
	interpreter stage = "interpreter"
	simplified  stage = "passes" // the interpreter again, after the passes that do not tune
	scalarC     stage = "C"
	unoptimised stage = "O0"
	optimised   stage = "O2"
)

// failure is a program that goes wrong at one stage.
type failure struct {
	program *program.Program
	stage   stage
	symptom string // the same for failures of a kind
	detail  string
}

// particulars are the parts of a message that change as a program shrinks.
var particulars = regexp.MustCompile("(?s)`[^`]*`|'[^']*'|[^ :]*[0-9][^ :]*|\n.*")

func symptom(err error) string { return particulars.ReplaceAllString(err.Error(), "_") }

// trial compiles and runs programs for one target, in a folder of its own.
type trial struct {
	*suite
	ctx     context.Context
	target  *targets.Target
	dir     string
	without string         // a pass to switch off, if any
	fired   map[string]int // for each pass, the programs on which it had a remark; may be nil
}

// check runs a batch of programs in the interpreter and then at the given stages,
// and returns each program's first failure. An error is a fault of the tools.
func (t *trial) check(batch []*program.Program, stages ...stage) (all []*failure, err error) {
	var calls []*call
	for _, p := range batch {
		buffers := p.Buffers()
		for _, input := range p.Inputs(t.target.Width) {
			calls = append(calls, &call{program: p, buffers: buffers, Input: input})
		}
	}
	failed := map[*program.Program]bool{}
	for _, s := range append([]stage{interpreter}, stages...) {
		failures, err := t.bisect(s, slices.DeleteFunc(slices.Clone(calls), func(c *call) bool {
			return failed[c.program] || s == scalarC && !c.program.Scalar
		}))
		if err != nil {
			return nil, err
		}
		for _, f := range failures {
			if !failed[f.program] {
				f.stage, failed[f.program] = s, true
				all = append(all, f)
			}
		}
	}
	return all, nil
}

// sources joins the programs' texts, and gives the line on which each starts.
func sources(batch []*program.Program, text func(*program.Program) string) (all string, starts []int) {
	lines := 1
	for _, p := range batch {
		source := text(p)
		all, starts = all+source, append(starts, lines)
		lines += strings.Count(source, "\n")
	}
	return all, starts
}

// bisect makes the calls at one stage, all at once. If that is refused, it tries each half.
func (t *trial) bisect(s stage, calls []*call) ([]*failure, error) {
	var batch []*program.Program
	for _, c := range calls {
		batch = append(batch, c.program)
	}
	if batch = slices.Compact(batch); len(batch) == 0 {
		return nil, nil
	}
	run := t.buildAndRun
	if s == interpreter || s == simplified {
		run = t.interpret
	}
	failures, err := run(s, batch, calls)
	if _, missing := errors.AsType[*exec.Error](err); err == nil || missing || t.ctx.Err() != nil {
		return failures, err
	}
	if len(batch) == 1 {
		return []*failure{{program: batch[0], symptom: symptom(err), detail: err.Error()}}, nil
	}
	half := slices.IndexFunc(calls, func(c *call) bool { return c.program == batch[len(batch)/2] })
	failures, err = t.bisect(s, calls[:half])
	more, otherErr := t.bisect(s, calls[half:])
	return append(failures, more...), errors.Join(err, otherErr)
}

func (t *trial) interpret(s stage, batch []*program.Program, calls []*call) (failures []*failure, err error) {
	m, err := t.load(s, batch)
	if err != nil {
		return nil, err
	}
	for _, c := range calls {
		if results, err := c.interpret(m); err != nil {
			failures = append(failures, c.fail(symptom(err), "%v", err))
		} else if s == interpreter {
			c.want = results
		} else if f := c.judge(results); f != nil {
			failures = append(failures, f)
		}
	}
	return failures, nil
}

func (t *trial) buildAndRun(s stage, batch []*program.Program, calls []*call) ([]*failure, error) {
	object := filepath.Join(t.dir, "fuzz.o")
	compile, m := t.compileISPC, machineFor(t.target)
	if s == scalarC {
		compile, m = t.compileC, host()
	}
	if err := compile(s, batch, object); err != nil {
		return nil, err
	}
	executable, err := m.link(t.ctx, t.dir, calls, m.runner(t.scratch), object)
	if err != nil {
		return nil, err
	}
	return m.run(t.ctx, executable, calls)
}

func (t *trial) compileC(_ stage, batch []*program.Program, object string) error {
	text, _ := sources(batch, (*program.Program).C)
	_, err := execute(t.ctx, strings.NewReader(program.Prelude+text),
		t.llvm.Tool("clang"), "-xc", "-", "-c", "-w", "-fPIC", "-fwrapv", "-ffp-contract=off", "-o", object)
	return err
}

func (t *trial) compileISPC(s stage, batch []*program.Program, object string) error {
	text, starts := sources(batch, (*program.Program).ISPC)
	path := filepath.Join(t.dir, "fuzz.ispc")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		return err
	}
	command := []string{t.compiler, path, "-o", object, "-" + s, "--target=" + t.target.Name,
		"--pic", "--woff", "--opt=disable-fma", "--verify", "--explain=json", "--no-internal-export-functions"}
	if t.without != "" {
		command = append(command, "--disable-pass="+t.without)
	}
	remarks, err := execute(t.ctx, nil, append(command, t.compilerFlags...)...)
	if err != nil || s != optimised || t.fired == nil {
		return err
	}
	return t.countRemarks(remarks, path, starts)
}

// countRemarks adds to t.fired. starts has the first line of each program in the file at path.
func (t *trial) countRemarks(remarks []byte, path string, starts []int) error {
	type remark struct {
		File, Pass string
		Line       int
	}
	seen := map[remark]bool{}
	for decoder := json.NewDecoder(bytes.NewReader(remarks)); decoder.More(); {
		var r remark
		if err := decoder.Decode(&r); err != nil {
			return err
		}
		if r.Line, _ = slices.BinarySearch(starts, r.Line+1); r.File == path && !seen[r] {
			seen[r] = true
			t.fired[r.Pass]++
		}
	}
	return nil
}
