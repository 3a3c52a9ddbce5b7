package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"strings"
	"syscall"

	"golang.org/x/term"

	"spmdc/frontend/source"
	"spmdc/targets/llvm"
)

// errReported is a failure whose diagnostics have been shown already.
var errReported = errors.New("the program has errors")

// bug is a fault of the compiler's own.
type bug struct {
	stage   string // such as "optimising for avx2-i32x8"; may be empty
	details string // for whoever fixes it
}

func (b *bug) Error() string {
	if b.stage == "" {
		return "internal error"
	}
	return "internal error while " + b.stage
}

// guarded runs one stage of the compiler, and turns a panic into a bug.
func guarded(stage string, run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &bug{stage, fmt.Sprintf("%v\n%s", cause, debug.Stack())}
		}
	}()
	return run()
}

// blameLLVM explains a failure of LLVM's programs. They are given only what we
// wrote, so unless something ended them, or the user's own intrinsics may be
// at fault, it is our bug.
func (j *job) blameLLVM(stage string, err error) error {
	var failure *llvm.Error
	var exit *exec.ExitError
	switch {
	case !errors.As(err, &failure):
		return err
	case !errors.As(failure.Err, &exit):
		return fmt.Errorf("cannot run LLVM: %w", failure.Err)
	case failure.Killed():
		return fmt.Errorf("LLVM's %s was killed while %s; the machine may be out of memory", failure.Tool, stage)
	}
	details := failure.Error()
	if !j.debug {
		details, _, _ = strings.Cut(details, "PLEASE submit a bug report") // a stack dump follows
	}
	if !j.front.LLVMIntrinsics {
		return &bug{stage, details}
	}
	if !j.debug {
		details = "--debug shows what LLVM said"
	}
	return fmt.Errorf("LLVM failed while %s; check that the target has each @llvm intrinsic that the program calls\n%s", stage, details)
}

// reportFailure shows err, if there is one, and returns the exit status. The
// lines of its text after the first become notes.
func (j *job) reportFailure(err error) int {
	if err == nil {
		return 0
	}
	if errors.Is(err, errReported) {
		return statusFailed
	}
	message, status := err.Error(), statusFailed
	if fault, ok := errors.AsType[*bug](err); ok {
		status = statusOurBug
		if j.debug || j.verify {
			message += "\nthis is a bug in spmdc " + version + ": " + fault.details
		} else {
			message += "\nthis is a bug in spmdc, not in your program; -O0 may get around it" +
				"\nto report it, send this command line, what it prints with --debug added, and what it writes with -E added"
		}
	}
	lines := strings.Split(strings.TrimSpace(message), "\n")
	report := source.Report{Severity: source.Error, Message: lines[0]}
	for _, line := range lines[1:] {
		report.Notes = append(report.Notes, source.Report{Severity: source.Note, Message: strings.ReplaceAll(line, "\t", "    ")})
	}
	_ = j.show(source.Reports{report}) // there is nowhere left to complain
	return status
}

// show prints diagnostics in the form that the options ask for.
func (j *job) show(reports source.Reports) error {
	if j.quiet {
		return nil
	}
	for i, errorsSeen := 0, 0; i < len(reports) && j.errorLimit > 0; i++ {
		if reports[i].Severity == source.Error {
			if errorsSeen++; errorsSeen == j.errorLimit {
				reports = reports[:i+1]
			}
		}
	}
	if j.diagnostics == "json" {
		return reports.PrintJSON(j.stderr)
	}
	file, isFile := j.stderr.(*os.File)
	onTerminal := isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return reports.Print(j.stderr, j.color || onTerminal)
}

// fileError words a failure to read or write the file that the user named.
func fileError(verb, path string, err error) error {
	if err == nil {
		return nil
	}
	if errno := syscall.Errno(0); errors.As(err, &errno) {
		err = errno
	}
	return fmt.Errorf("cannot %s %s: %w", verb, path, err)
}
