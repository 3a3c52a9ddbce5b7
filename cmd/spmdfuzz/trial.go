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
	"spmdc/spmdcfg/interp"
	"spmdc/targets"
)

// stage is one way to run a program. The interpreter's results are the reference for the others.
type stage = string

const (
	interpreter stage = "interpreter"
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

func refusal(p *program.Program, s stage, err error) *failure {
	return &failure{p, s, particulars.ReplaceAllString(err.Error(), "_"), err.Error()}
}

// trial compiles and runs programs for one target, in a folder of its own.
type trial struct {
	*session
	ctx    context.Context
	target *targets.Target
	dir    string
	flags  []string       // for spmdc
	fired  map[string]int // for each pass, the programs on which it had a remark; may be nil
}

// check runs a batch of programs in the interpreter and then at the given stages.
// An error is a fault of the tools, not of a program.
func (t *trial) check(batch []*program.Program, stages ...stage) ([]*failure, error) {
	calls, failures := t.reference(batch)
	for _, s := range stages {
		relevant := slices.DeleteFunc(slices.Clone(calls), func(c *call) bool { return s == scalarC && !c.program.Scalar })
		more, err := t.native(s, relevant)
		if err != nil {
			return nil, err
		}
		failures = append(failures, more...)
	}
	return failures, nil
}

func sources(batch []*program.Program, text func(*program.Program) string) (all string, starts []int) {
	lines := 1
	for _, p := range batch {
		source := text(p)
		all, starts = all+source, append(starts, lines)
		lines += strings.Count(source, "\n")
	}
	return all, starts
}

// reference interprets a batch. If that does not compile, it tries each half.
func (t *trial) reference(batch []*program.Program) (calls []*call, failures []*failure) {
	text, _ := sources(batch, (*program.Program).ISPC)
	var m *interp.Machine
	module, err := translate(text, t.target)
	if err == nil {
		m, err = interp.New(module)
	}
	if err != nil && len(batch) == 1 {
		return nil, []*failure{refusal(batch[0], interpreter, err)}
	}
	if err != nil {
		calls, failures = t.reference(batch[:len(batch)/2])
		moreCalls, moreFailures := t.reference(batch[len(batch)/2:])
		return append(calls, moreCalls...), append(failures, moreFailures...)
	}
	for _, p := range batch {
		more, err := interpret(m, p, t.target.Width)
		if calls = append(calls, more...); err != nil {
			failures = append(failures, refusal(p, interpreter, err))
		}
	}
	return calls, failures
}

// native builds the calls' programs into one executable and runs it. If a tool
// refuses that or dies, it tries each half.
func (t *trial) native(s stage, calls []*call) ([]*failure, error) {
	var batch []*program.Program
	for _, c := range calls {
		batch = append(batch, c.program)
	}
	if batch = slices.Compact(batch); len(batch) == 0 {
		return nil, nil
	}
	failures, err := t.buildAndRun(s, batch, calls)
	if _, refused := errors.AsType[*exec.ExitError](err); !refused || t.ctx.Err() != nil {
		return failures, err
	}
	if len(batch) == 1 {
		return []*failure{refusal(batch[0], s, err)}, nil
	}
	half := slices.IndexFunc(calls, func(c *call) bool { return c.program == batch[len(batch)/2] })
	failures, err = t.native(s, calls[:half])
	more, otherErr := t.native(s, calls[half:])
	return append(failures, more...), errors.Join(err, otherErr)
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
	failures, err := m.run(t.ctx, executable, calls)
	for _, f := range failures {
		f.stage = s
	}
	return failures, err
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
	remarks, err := execute(t.ctx, nil, append([]string{t.compiler, path, "-o", object, "-" + s, "--target=" + t.target.Name,
		"--pic", "--woff", "--opt=disable-fma", "--verify", "--explain=json"}, t.flags...)...)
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
