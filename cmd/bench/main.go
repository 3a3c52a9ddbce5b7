// Bench times the kernels in testdata/bench under spmdc and its peers, checks
// that their outputs agree, and prints Markdown tables. It runs from the root
// of the repository and keeps what it builds in build/bench.
// docs/benchmarks.md gives the method.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"spmdc/cmd/internal/toolchain"
	"spmdc/spmdcfg/passes"
	"spmdc/targets"
)

const (
	kernelDir = "testdata/bench"
	buildDir  = "build/bench"
)

// options are the command line.
type options struct {
	filters []string
	reports []string
	sizes   []string
	peers   []string
	against []string
	passes  []string
	target  string
	spmdc   string
	flags   string
	chart   string
	model   string
	millis  float64
}

func parseOptions() options {
	var o options
	pflag.StringSliceVarP(&o.reports, "report", "r", []string{"speed"}, "any of speed, twins, ablation, compile, and under emulation agree, estimate")
	pflag.StringSliceVarP(&o.sizes, "size", "n", []string{"cache"}, "any of cache, memory, tiny, or numbers of elements")
	pflag.StringSliceVarP(&o.peers, "peer", "p", []string{"ispc"}, "any of ispc, best (ispc at its best width), c")
	pflag.StringArrayVarP(&o.against, "against", "a", nil, "add as a peer spmdc with these further `flags`")
	pflag.StringSliceVar(&o.passes, "pass", passes.Names(), "the passes that the ablation report switches off")
	pflag.StringVarP(&o.target, "target", "t", "", "the target for both compilers (default: the best here that both know)")
	pflag.StringVar(&o.spmdc, "spmdc", "", "the compiler to measure (default: build ./cmd/spmdc)")
	pflag.StringVarP(&o.flags, "flags", "f", "", "further flags for spmdc")
	pflag.StringVar(&o.chart, "chart", "", "draw the speed report in this SVG `file`")
	pflag.StringVar(&o.model, "model", "", "the `processor` that estimates are for (default icelake-server or neoverse-n1)")
	pflag.Float64Var(&o.millis, "time", 20, "`milliseconds` of timing for each build at each size")
	pflag.Usage = func() {
		fmt.Fprint(os.Stderr, "usage: bench [flags] [kernel or batch...]\n\n",
			"Names may hold * and ?. The variable ISPC names the ispc to compare with.\n\n")
		pflag.PrintDefaults()
	}
	pflag.Parse()
	o.filters = pflag.Args()
	return o
}

func main() {
	if err := run(parseOptions()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// suite is one run of the benchmark.
type suite struct {
	options
	machine     *targets.Target
	kernels     []kernel
	ours        compiler
	ispc        compiler
	ispcVersion string
	failures    []error
}

func run(o options) error {
	s, err := newSuite(o)
	if err != nil {
		return err
	}
	reports := map[string]struct {
		print func() error
		timed bool
	}{
		"speed":    {s.reportSpeed, true},
		"twins":    {s.reportTwins, true},
		"ablation": {s.reportAblation, true},
		"compile":  {s.reportCompileTime, false},
		"agree":    {s.reportAgreement, false},
		"estimate": {s.reportEstimates, false},
	}
	for _, name := range o.reports {
		if report, ok := reports[name]; !ok {
			return fmt.Errorf("there is no report %q", name)
		} else if report.timed && !s.machine.RunsOnHost() {
			return fmt.Errorf("this processor cannot run %s; try --report=agree,estimate", s.target)
		}
	}
	fmt.Printf("Compared with ispc %s.\n", s.ispcVersion)
	for _, name := range o.reports {
		if err := reports[name].print(); err != nil {
			return err
		}
	}
	if len(s.failures) > 0 {
		return fmt.Errorf("%d failed:\n%w", len(s.failures), errors.Join(s.failures...))
	}
	return nil
}

func newSuite(o options) (*suite, error) {
	kernels, err := loadKernels(kernelDir, o.filters)
	if err != nil {
		return nil, err
	}
	if o.spmdc == "" {
		if o.spmdc, err = toolchain.BuildSPMDC(buildDir); err != nil {
			return nil, err
		}
	}
	ispc, err := toolchain.FindISPC()
	if err != nil {
		return nil, err
	}
	target, err := chooseTarget(o.target, ispc)
	if err != nil {
		return nil, err
	}
	o.target = target.Name
	banner, err := toolchain.Execute(ispc, "--version")
	if err != nil {
		return nil, err
	}
	return &suite{
		options:     o,
		machine:     target,
		ispcVersion: versionPattern.FindString(banner),
		kernels:     kernels,
		ours:        compiler{name: "spmdc", path: o.spmdc, target: o.target, flags: strings.Fields(o.flags)},
		ispc:        compiler{name: "ispc", path: ispc, target: o.target},
	}, nil
}

// fail records that a kernel did not build, crashed or gave wrong outputs. The
// other kernels still run.
func (s *suite) fail(k kernel, err error) {
	s.failures = append(s.failures, fmt.Errorf("%s: %w", k.name, err))
}
