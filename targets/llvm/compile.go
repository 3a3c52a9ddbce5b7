package llvm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"spmdc/targets"
)

// Format is a kind of output.
type Format uint8

// The formats. The last two are optimised, but not yet machine code.
const (
	Object Format = iota
	Assembly
	Bitcode
	Text
)

// Options say what to make of a module.
type Options struct {
	Target    *targets.Target
	Level     int // 0 to 3
	Format    Format
	Verify    bool     // check the optimised module too; the input is always checked
	NoUnroll  bool     // leave loops rolled
	OSVersion string   // the oldest release of an Apple system to run on
	Features  []string // more of LLVM's target features, such as +reserve-x18
	Flags     []string // more arguments for llc
}

// Error is the failure of one of LLVM's programs.
type Error struct {
	Tool   string
	Output string // what it wrote to standard error
	Err    error
}

func (e *Error) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%s: %v\n%s", e.Tool, e.Err, e.Output))
}

// Killed reports whether the program was ended from outside, as when memory runs out.
func (e *Error) Killed() bool {
	exit, ok := errors.AsType[*exec.ExitError](e.Err)
	if !ok {
		return false
	}
	status, ok := exit.Sys().(syscall.WaitStatus)
	return ok && status.Signaled() && slices.Contains([]syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP}, status.Signal())
}

// Compile optimises a module, given as text, and gives it in the chosen format.
func (t *Tools) Compile(ctx context.Context, ir []byte, o Options) ([]byte, error) {
	var stages [][]string
	if o.Level > 0 || o.Format >= Bitcode {
		stages = append(stages, o.opt())
	}
	if o.Format < Bitcode {
		stages = append(stages, append(o.llc(len(stages) > 0), o.machine()...))
	}
	return t.pipe(ctx, withConversions(ir, o.Target), stages...)
}

func (o Options) triple() string {
	triple := o.Target.Triple()
	if o.Target.OS.IsApple() {
		triple += o.OSVersion
	}
	return "-mtriple=" + triple
}

func (o Options) machine() []string {
	var features []string
	for _, name := range o.Target.Features {
		features = append(features, "+"+name)
	}
	features = slices.Concat(features, featureTuning(o.Target), o.Features)
	return []string{"-mcpu=" + o.Target.CPU, "-mattr=" + strings.Join(features, ",")}
}

func (o Options) opt() []string {
	args := slices.Concat([]string{"opt", o.triple()}, o.machine())
	if o.Level > 0 {
		args = append(args, "-passes="+passes)
	}
	if o.NoUnroll {
		args = append(args, "-disable-loop-unrolling")
	}
	if o.Format == Text {
		args = append(args, "-S")
	}
	return args
}

// llc gives the command, short of the machine, for a module that opt has checked or not.
func (o Options) llc(checked bool) []string {
	args := append([]string{"llc", o.triple(), "-relocation-model=pic"}, llcTuning(o.Level)...)
	if o.Format == Object {
		args = append(args, "-filetype=obj")
	}
	if checked && !o.Verify {
		args = append(args, "-disable-verify")
	}
	return append(args, o.Flags...)
}

// pipe runs the commands at once, each reading what the one before it writes.
func (t *Tools) pipe(ctx context.Context, input []byte, stages ...[]string) ([]byte, error) {
	var output bytes.Buffer
	commands := make([]*exec.Cmd, len(stages))
	messages := make([]strings.Builder, len(stages))
	for i, stage := range stages {
		commands[i] = exec.CommandContext(ctx, t.Tool(stage[0]), stage[1:]...)
		commands[i].Stderr = &messages[i]
	}
	commands[0].Stdin, commands[len(stages)-1].Stdout = bytes.NewReader(input), &output
	var ends []*os.File
	for i := 1; i < len(commands); i++ {
		r, w, err := os.Pipe()
		if err != nil {
			return nil, errors.Join(err, closeAll(ends))
		}
		commands[i-1].Stdout, commands[i].Stdin, ends = w, r, append(ends, r, w)
	}
	failures := make([]error, len(commands))
	for i, command := range commands {
		failures[i] = command.Start()
	}
	closing := closeAll(ends)
	for i, command := range commands {
		if failures[i] == nil {
			failures[i] = command.Wait()
		}
	}
	var all []*Error
	for i, err := range failures {
		if err != nil {
			all = append(all, &Error{stages[i][0], messages[i].String(), err})
		}
	}
	if len(all) > 0 {
		return nil, cause(all)
	}
	return output.Bytes(), closing
}

// cause picks the failure that made the others in a pipe fail: a program that
// was killed, or else the first that had something to say.
func cause(failures []*Error) *Error {
	i := slices.IndexFunc(failures, (*Error).Killed)
	if i < 0 {
		i = slices.IndexFunc(failures, func(e *Error) bool { return e.Output != "" })
	}
	return failures[max(i, 0)]
}

func closeAll(files []*os.File) (err error) {
	for _, f := range files {
		err = errors.Join(err, f.Close())
	}
	return err
}
