// Gobench times kernels that Go calls through spmdc's packages, against plain
// Go, simd/archsimd and ispc through cgo. Run it from the repository's root, on
// x86-64 with AVX2:
//
//	go run ./cmd/gobench [flags] [kernel...]
//
// It fills a module in build/gobench with the program in testdata/race and both
// compilers' code, and runs that. A scalar loop's time can change severalfold
// with its address, so the program is linked and run in several random layouts.
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/spf13/pflag"

	"spmdc/cmd/internal/toolchain"
)

const (
	kernelDir = "testdata/bench/batch0"
	raceDir   = "cmd/gobench/testdata/race"
	moduleDir = "build/gobench"
)

// options are the flags.
type options struct {
	target, flags, time, size string
	spmdc, ispc               string
	layouts                   int
}

func main() {
	var o options
	pflag.StringVar(&o.target, "target", "avx2-i32x8", "the target for both compilers")
	pflag.StringVar(&o.flags, "flags", "", "more flags for spmdc, such as --go-unchecked")
	pflag.StringVar(&o.time, "time", "50ms", "how long to run each version of each kernel in each layout")
	pflag.StringVar(&o.size, "size", "16384", "elements in a call; a multiple of 256")
	pflag.IntVar(&o.layouts, "layouts", 12, "how many layouts to average over; with 0, it only builds "+moduleDir+"/race")
	pflag.Parse()
	log.SetFlags(0)
	if err := o.run(pflag.Args()); err != nil {
		log.Fatal("gobench: ", err)
	}
}

func (o *options) run(filters []string) (err error) {
	if err := cmp.Or(os.RemoveAll(moduleDir), os.CopyFS(moduleDir, os.DirFS(raceDir)), copyFile("go.sum")); err != nil {
		return err
	}
	if o.ispc, err = toolchain.FindISPC(); err != nil {
		return err
	}
	if o.spmdc, err = toolchain.BuildSPMDC("build"); err != nil {
		return err
	}
	if err := o.compileAll(); err != nil {
		return err
	}
	if o.layouts <= 0 {
		return link(0)
	}
	runs := make([]timings, o.layouts)
	for i := range runs {
		if err := link(i + 1); err != nil {
			return err
		}
		output, err := inModule(append([]string{"./race", "-time", o.time, "-size", o.size}, filters...)...)
		if err := cmp.Or(err, json.Unmarshal(output, &runs[i])); err != nil {
			return err
		}
	}
	fmt.Printf("%s, n = %s, over %d layouts. Times over spmdc's:\n\n", o.target, o.size, o.layouts)
	return report(runs)
}

// link builds the program with its functions in the order that a seed gives.
func link(seed int) error {
	_, err := inModule("go", "build", "-trimpath", fmt.Sprint("-ldflags=-randlayout=", seed), "-o", "race", ".")
	return err
}

func copyFile(name string) error {
	data, err := os.ReadFile(name)
	return cmp.Or(err, os.WriteFile(filepath.Join(moduleDir, name), data, 0o666))
}

// inModule runs a command with Go at its best for a processor with AVX2.
func inModule(args ...string) ([]byte, error) {
	command := exec.Command(args[0], args[1:]...)
	command.Dir, command.Stderr = moduleDir, os.Stderr
	command.Env = append(os.Environ(), "GOEXPERIMENT=simd", "GOAMD64=v3", "CGO_ENABLED=1", "GOWORK=off")
	return command.Output()
}

// compileAll makes a package and an object of each kernel, and the Go file that lists them.
func (o *options) compileAll() error {
	paths, err := filepath.Glob(filepath.Join(kernelDir, "*.ispc"))
	if err != nil || len(paths) == 0 {
		return errors.Join(err, errors.New("no kernels in "+kernelDir))
	}
	var names []string
	for _, path := range paths {
		// A name with a dot is another way to write the kernel before it.
		if name := strings.TrimSuffix(filepath.Base(path), ".ispc"); !strings.Contains(name, ".") {
			if err := o.compile(path, name, "run"); err != nil {
				return err
			}
			names = append(names, name)
		}
	}
	small := filepath.Join(raceDir, "soft_scale.ispc")
	if err := cmp.Or(o.compile(small, "soft_scale", "soft_scale"), o.emit("--emit-go=cgo", small, "withcgo")); err != nil {
		return err
	}
	list, err := template.ParseFiles(filepath.Join(raceDir, "kernels.go.tmpl"))
	if err != nil {
		return err
	}
	var text bytes.Buffer
	return cmp.Or(list.Execute(&text, names), os.WriteFile(filepath.Join(moduleDir, "kernels.go"), text.Bytes(), 0o666))
}

// emit has spmdc write a package.
func (o *options) emit(mode, path, name string) error {
	command := []string{o.spmdc, mode, "--target=" + o.target, path, "-o", filepath.Join(moduleDir, name)}
	_, err := toolchain.Execute(append(command, strings.Fields(o.flags)...)...)
	return err
}

// compile makes spmdc's package of a file, and ispc's object, in which function is called ispc_<name>.
func (o *options) compile(path, name, function string) error {
	rename, object := fmt.Sprintf("-D%s=ispc_%s", function, name), filepath.Join(moduleDir, name+".syso")
	_, err := toolchain.Execute(o.ispc, "-O2", "--pic", "--target="+o.target, rename, path, "-o", object)
	return errors.Join(err, o.emit("--emit-go", path, name))
}
