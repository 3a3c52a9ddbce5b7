// Spmdc compiles ISPC programs to object files, C headers and Go packages.
// docs/command-line.md is its manual. The pipeline is in compile.go.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"
	"time"

	"spmdc/frontend/preprocess"
	"spmdc/targets/llvm"
)

// job is one run of the compiler.
type job struct {
	options
	ctx            context.Context
	stdin          io.Reader
	stdout, stderr io.Writer

	text    []byte      // of the input file
	llvm    *llvm.Tools // nil until findLLVM
	outputs outputs
}

// Exit statuses.
const (
	statusFailed      = 1
	statusOurBug      = 70 // EX_SOFTWARE
	statusInterrupted = 130
)

func main() {
	// Never touched, this costs no memory, and puts off collecting until a heap is worth it.
	ballast := make([]byte, 32<<20)
	defer runtime.KeepAlive(ballast)

	// What nohup or a shell has set to be ignored stays so.
	signals := append(slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGHUP}, signal.Ignored), syscall.SIGTERM)
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	j := &job{ctx: ctx, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	done := make(chan error, 1)
	go func() { done <- guarded("", func() error { return j.run(os.Args[1:]) }) }()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		j.outputs.abandon()
		select { // let the context end LLVM's processes
		case <-done:
		case <-time.After(200 * time.Millisecond):
		}
	}
	if ctx.Err() != nil {
		os.Exit(statusInterrupted)
	}
	stop()
	os.Exit(j.reportFailure(err))
}

func (j *job) run(args []string) error {
	args, err := j.expandArguments(args, os.Getenv("ISPC_ARGS"))
	if err != nil {
		return err
	}
	if err := j.parse(args); err != nil {
		return err
	}
	if text := j.information(); text != "" {
		_, err := io.WriteString(j.stdout, text)
		return err
	}
	if err := j.readInput(); err != nil {
		return err
	}
	if j.emitGo != "" {
		err = j.writeGoPackage()
	} else {
		err = j.build()
	}
	if err != nil {
		return err
	}
	return j.outputs.commit(j.stdout)
}

// readInput stops just past the largest source, which the front end then refuses.
func (j *job) readInput() (err error) {
	switch j.input {
	case "":
		return errors.New("no input file; try 'spmdc kernel.ispc -o kernel.o -h kernel.h', or --help")
	case "-":
		j.input = "<stdin>"
		j.text, err = io.ReadAll(io.LimitReader(j.stdin, preprocess.MaxSourceBytes+1))
	default:
		j.outputs.protect(j.input)
		j.text, err = preprocess.ReadFile(j.input)
	}
	return fileError("read", j.input, err)
}
