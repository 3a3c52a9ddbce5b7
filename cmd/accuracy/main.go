// Accuracy measures the error of the maths library and prints a Markdown table.
// It fails if a function exceeds its bound, misses a special value of C's Annex F,
// or gives different bits when varying, uniform and folded from constants.
// docs/maths.md gives the method.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"spmdc/cmd/internal/mathfn"
)

// options are the command line.
type options struct {
	functions []string
	targets   []string
	mathLib   string
	spmdc     string
	samples   int
	stride    int
	seed      uint64
}

func main() {
	var o options
	pflag.StringSliceVarP(&o.targets, "target", "t", []string{"host", "sse2"}, "the targets to measure")
	pflag.StringVar(&o.mathLib, "math-lib", "default", "default or fast")
	pflag.StringVar(&o.spmdc, "spmdc", "", "the compiler to measure (default: build cmd/spmdc)")
	pflag.IntVarP(&o.samples, "samples", "n", 2_000_000, "arguments drawn for each function, type and target")
	pflag.IntVar(&o.stride, "stride", 1, "sweep one in every `n` blocks of floats; 0 for no sweep")
	pflag.Uint64Var(&o.seed, "seed", 1, "chooses the samples")
	pflag.Usage = func() {
		fmt.Fprint(os.Stderr, "usage: accuracy [flags] [function...]\n\n")
		pflag.PrintDefaults()
	}
	pflag.Parse()
	o.functions = pflag.Args()
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(1)
	}
}

// survey is one run of the program.
type survey struct {
	options
	subjects []subject
	sweeper  string
	faults   []error
}

func run(o options) (err error) {
	functions, err := measured(o.functions)
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "accuracy")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	s := survey{options: o}
	if err := s.prepare(folder, functions); err != nil {
		return err
	}

	heading := []string{"function"}
	for _, t := range formats() {
		for _, subject := range s.subjects {
			heading = append(heading, t.name+" "+subject.target.ISA.Name)
		}
	}
	printRow(heading)
	printRow(slices.Repeat([]string{"---"}, len(heading)))
	for _, f := range functions {
		row := []string{f.Name}
		for _, t := range formats() {
			row = append(row, s.measure(f, t)...)
		}
		printRow(row)
	}
	return errors.Join(s.faults...)
}

// measured gives the named functions, or all for no names, less those only timed.
func measured(names []string) ([]mathfn.Function, error) {
	functions, err := mathfn.Select(names)
	return slices.DeleteFunc(functions, func(f mathfn.Function) bool { return f.TimedOnly }), err
}

func printRow(cells []string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }

func (s *survey) prepare(folder string, functions []mathfn.Function) error {
	w, err := newWorkshop(folder, s.spmdc)
	if err != nil {
		return err
	}
	for _, target := range s.targets {
		subject, err := w.build(target, s.mathLib, functions)
		if err != nil {
			return err
		}
		if s.stride > 0 && !subject.target.RunsOnHost() {
			return fmt.Errorf("%s is emulated, so it can only be sampled: pass --stride=0", target)
		}
		s.subjects = append(s.subjects, subject)
	}
	if s.stride > 0 {
		s.sweeper, err = w.buildSweeper()
	}
	return err
}

// measure gives the largest error of a function on each subject.
func (s *survey) measure(f mathfn.Function, t format) []string {
	cells := make([]string, len(s.subjects))
	if !f.Takes(t.name) {
		return cells
	}
	swept := make([]worst, len(s.subjects))
	if s.stride > 0 && t.name == "float" && !f.Binary() {
		var err error
		if swept, err = sweep(s.sweeper, f, s.stride, s.subjects); err != nil {
			s.faults = append(s.faults, err)
			return cells
		}
	}
	for i, subject := range s.subjects {
		sampled, err := subject.sample(f, t, s.samples, s.seed)
		w := sampled.or(swept[i])
		s.faults = append(s.faults, err, subject.judge(f, t, w))
		cells[i] = fmt.Sprintf("%.2f", w.ulps)
	}
	return cells
}
