// Spmdfuzz checks spmdc on generated programs. It compares the interpreter, on
// unoptimised IR, with machine code at -O0 and -O2, and with scalar C where no
// result depends on the gang. It shrinks a failure and names the passes to blame.
//
// It runs on Linux; docs/testing.md describes it.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"

	"spmdc/cmd/spmdfuzz/program"
)

type options struct {
	seed          uint64
	count         int
	targetNames   []string
	stages        []stage
	compiler      string
	compilerFlags []string
	jobs, shrinks int
	show          bool
}

// defaultTargets takes turns among the instruction sets, so that a short run meets each.
const defaultTargets = "avx2-i32x8 avx512skx-x16 neon-i32x4 avx2-i32x16 avx512icl-x16 neon-i32x8 sse4.2-i32x4 " +
	"avx2-i32x8 avx512icl-x32 neon-i32x4 avx2-i32x4 avx512skx-x8 neon-i8x16 sse2-i32x4 avx2-i8x32 avx1-i32x8"

func parseOptions(args []string) (options, error) {
	var o options
	flags := pflag.NewFlagSet("spmdfuzz", pflag.ContinueOnError)
	flags.Uint64Var(&o.seed, "seed", 1, "the first program's seed")
	flags.IntVar(&o.count, "count", 1000, "how many programs to check")
	flags.StringSliceVar(&o.targetNames, "target", strings.Fields(defaultTargets), "the targets, which take turns")
	flags.StringSliceVar(&o.stages, "against", []stage{simplified, scalarC, unoptimised, optimised}, "what to compare the interpreter with")
	flags.StringVar(&o.compiler, "spmdc", "", "the compiler to check, instead of building it")
	flags.StringArrayVar(&o.compilerFlags, "flag", nil, "a further flag for the compiler")
	flags.IntVar(&o.jobs, "jobs", runtime.NumCPU(), "how many batches to check at once")
	flags.IntVar(&o.shrinks, "shrink", 2, "how many failures of each kind to shrink")
	flags.BoolVar(&o.show, "show", false, "only print the programs")
	err := flags.Parse(args)
	if err == nil && (flags.NArg() > 0 || o.jobs < 1) {
		err = errors.New("only flags are expected, and --jobs must be at least 1")
	}
	return o, err
}

func main() {
	debug.SetGCPercent(800) // the heap is small, and nearly all garbage
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil && !errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "spmdfuzz:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) (err error) {
	o, err := parseOptions(args)
	if err != nil {
		return err
	}
	if o.show {
		for i := 0; i < o.count && err == nil; i++ {
			_, err = fmt.Fprintln(out, program.Generate(o.seed+uint64(i)).ISPC())
		}
		return err
	}
	scratch, err := os.MkdirTemp("", "spmdfuzz")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	s, err := newSuite(ctx, o, out, scratch)
	if err != nil {
		return err
	}
	err = s.run(ctx)
	_, printErr := io.WriteString(out, s.summary())
	if err == nil && len(s.failures) > 0 {
		err = errors.New("some programs failed")
	}
	return errors.Join(err, printErr)
}
