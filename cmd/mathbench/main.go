// Mathbench times each maths function under spmdc, ispc, SLEEF and glibc's libmvec,
// and prints a Markdown table. It runs from the root of the repository and keeps
// what it builds in build/mathbench. docs/maths.md gives the method.
package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"spmdc/cmd/internal/mathfn"
	"spmdc/cmd/internal/toolchain"
	"spmdc/targets"
)

const buildDir = "build/mathbench"

//go:embed c/race.c
var raceSource []byte

// options are the command line.
type options struct {
	functions []string
	types     []string
	target    string
	spmdc     string
	mathLib   string
	millis    float64
}

func main() {
	var o options
	pflag.StringSliceVar(&o.types, "type", []string{"float", "double"}, "float, double or both")
	pflag.StringVarP(&o.target, "target", "t", "host", "the target for both compilers")
	pflag.StringVar(&o.spmdc, "spmdc", "", "the compiler to measure (default: build cmd/spmdc)")
	pflag.StringVar(&o.mathLib, "math-lib", "default", "the --math-lib of both compilers")
	pflag.Float64Var(&o.millis, "time", 200, "`milliseconds` of timing for each function and type")
	pflag.Usage = func() {
		fmt.Fprint(os.Stderr, "usage: mathbench [flags] [function...]\n\nThe variable ISPC names the ispc to compare with.\n\n")
		pflag.PrintDefaults()
	}
	pflag.Parse()
	o.functions = pflag.Args()
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "mathbench:", err)
		os.Exit(1)
	}
}

// bench is one run of the program.
type bench struct {
	options
	abi vectorABI
}

func run(o options) error {
	functions, err := timed(o.functions)
	if err != nil {
		return err
	}
	target, err := targets.Lookup(o.target)
	if err != nil {
		return err
	}
	b := bench{options: o}
	b.target = target.Name
	if b.abi, err = abiOf(target); err != nil {
		return err
	}
	if err := b.build(functions); err != nil {
		return err
	}
	for _, typ := range b.types {
		if err := b.report(functions, typ); err != nil {
			return err
		}
	}
	return nil
}

func built(name string) string { return filepath.Join(buildDir, name) }

// build compiles the same kernels with both compilers, and the timing program.
func (b bench) build(functions []mathfn.Function) error {
	source := mathfn.Prelude
	for _, f := range functions {
		for _, typ := range b.types {
			source += f.Kernel(f.Name+"_"+typ, typ, mathfn.Varying)
		}
	}
	ispc, err := toolchain.FindISPC()
	if err != nil {
		return err
	}
	if b.spmdc == "" {
		if b.spmdc, err = toolchain.BuildSPMDC(buildDir); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(buildDir, 0o777); err != nil {
		return err
	}
	for _, compiler := range []struct{ name, path string }{{"spmdc", b.spmdc}, {"ispc", ispc}} {
		object := built(compiler.name + ".o")
		if _, err := toolchain.Pipe([]byte(source), compiler.path, "--target="+b.target, "--math-lib="+b.mathLib,
			"-O2", "--pic", "--woff", "-", "-o", object); err != nil {
			return err
		}
		if _, err := toolchain.Execute("cc", "-shared", object, "-lm", "-o", built(compiler.name+".so")); err != nil {
			return err
		}
	}
	_, err = toolchain.Pipe(raceSource, "cc", "-O2", "-march=native", fmt.Sprint("-DVECTOR_BYTES=", b.abi.bytes),
		"-x", "c", "-", "-o", built("race"))
	return err
}

// race gives each runner's best nanoseconds per element, or 0 for one that is nil.
// It takes several processes, because an unlucky address layout can slow one down.
func (b bench) race(f mathfn.Function, typ string, runners ...runner) ([]float64, error) {
	const processes = 4
	command := strings.Fields(fmt.Sprintln(built("race"), typ, b.millis/processes, f.X.Low, f.X.High, f.Y.Low, f.Y.High))
	best := make([]float64, len(runners))
	for range processes {
		output, err := toolchain.Pipe(nil, append(command, slices.Concat(runners...)...)...)
		if err != nil {
			return nil, err
		}
		lines := bytes.NewReader(output)
		for i := range runners {
			if runners[i] == nil {
				continue
			}
			var time float64
			if _, err := fmt.Fscanln(lines, &time); err != nil {
				return nil, err
			}
			if best[i] == 0 || time < best[i] {
				best[i] = time
			}
		}
	}
	return best, nil
}

// report prints how many times as fast as each peer spmdc is.
func (b bench) report(functions []mathfn.Function, typ string) error {
	fmt.Printf("| %s on %s | ns | × ispc | × SLEEF | × libmvec |\n|---|--:|--:|--:|--:|\n", typ, b.target)
	var all, transcendental means
	for _, f := range functions {
		kernel := func(library string) runner { return runner{"kernel", built(library), f.Name + "_" + typ} }
		times, err := b.race(f, typ, kernel("spmdc.so"), kernel("ispc.so"), b.abi.sleefRunner(f, typ), b.abi.libmvecRunner(f, typ))
		if err != nil {
			return err
		}
		ratios := ratios{times[1] / times[0], times[2] / times[0], times[3] / times[0]}
		fmt.Printf("| %s | %.3f |%s\n", f.Name, times[0], ratios)
		all = append(all, ratios)
		if isTranscendental(f) {
			transcendental = append(transcendental, ratios)
		}
	}
	fmt.Printf("| **geometric mean** | |%s\n", all.geometric())
	fmt.Printf("| **without rcp, rsqrt and the exact functions** | |%s\n\n", transcendental.geometric())
	return nil
}

// ratios holds a speed-up over each peer, or 0 for none.
type ratios [3]float64

func (r ratios) String() string {
	cells := ""
	for _, ratio := range r {
		if ratio > 0 {
			cells += fmt.Sprintf(" %.2f", ratio)
		}
		cells += " |"
	}
	return cells
}

// means collects rows to average.
type means []ratios

func (rows means) geometric() ratios {
	var mean ratios
	for peer := range mean {
		sum, count := 0.0, 0.0
		for _, row := range rows {
			if row[peer] > 0 {
				sum += math.Log(row[peer])
				count++
			}
		}
		mean[peer] = math.Exp(sum / count)
	}
	return mean
}
