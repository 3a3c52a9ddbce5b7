package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"spmdc/targets"
	"spmdc/targets/dispatch"
	"spmdc/targets/gopkg"
)

// writeGoPackage is the pipeline for --emit-go.
func (j *job) writeGoPackage() error {
	opts, err := j.goOptions()
	if err != nil {
		return err
	}
	list, err := j.goTargets(opts)
	if err != nil {
		return err
	}
	var units []*unit
	var variants []*gopkg.Variant
	for _, t := range list {
		u := j.newUnit(t)
		v := gopkg.NewVariant(t, u.diagnostics, opts)
		u.beforePasses, u.beforeTuning, u.afterPasses = v.Prepare, v.Guard, v.Finish
		u.lowering.Freestanding = !opts.Cgo
		v.Configure(&u.codegen)
		units, variants = append(units, u), append(variants, v)
	}
	if err := j.optimise(units...); err != nil {
		return err
	}
	if err := j.generate(units...); err != nil {
		return err
	}
	for i, u := range units {
		variants[i].Object = u.code
	}
	files, err := gopkg.Files(variants)
	if err != nil {
		return err
	}
	if err := j.addGoFiles(files); err != nil {
		return err
	}
	return j.showTimes(units)
}

func (j *job) goOptions() (gopkg.Options, error) {
	opts := gopkg.Options{Source: j.input, Text: j.text, Cgo: j.emitGo == "cgo", Unchecked: j.goUnchecked}
	if j.output == "" || j.output == "-" {
		return opts, errors.New("--emit-go needs -o, naming the package's folder")
	}
	folder, err := filepath.Abs(j.output)
	if err != nil {
		return opts, err
	}
	if opts.Package = cmp.Or(j.goPackage, filepath.Base(folder)); !token.IsIdentifier(opts.Package) || opts.Package == "_" {
		return opts, fmt.Errorf("%q cannot be the name of a Go package; choose one with --go-package", opts.Package)
	}
	if j.has("reset-ftz-daz") {
		return opts, errors.New("--opt=reset-ftz-daz does not go with --emit-go: a panic would leave Go flushing subnormals")
	}
	// Until variables are in registers, the checks cannot tell which slice a pointer belongs to.
	j.level = max(j.level, 1)
	// A Go package has nobody to bring it a task runtime.
	if j.taskRuntime = "builtin"; !opts.Cgo {
		j.taskRuntime = "external"
	}
	return opts, nil
}

// goTargets resolves the targets of the package's variants.
func (j *job) goTargets(opts gopkg.Options) ([]*targets.Target, error) {
	if j.spec.CPU != "" {
		return nil, errors.New("--cpu does not go with --emit-go, whose packages choose by instruction set; use --target")
	}
	if !opts.Cgo {
		// A block of machine code is the same on every system, and is cut from an ELF object.
		j.spec.OS = targets.Linux.String()
	}
	names := j.targetNames
	if len(names) == 0 {
		names = gopkg.DefaultTargets()
	}
	var list []*targets.Target
	byArch := make([][]*targets.Target, targets.AArch64+1)
	for _, name := range names {
		t, err := j.target(name)
		if err != nil {
			return nil, err
		}
		list, byArch[t.Arch] = append(list, t), append(byArch[t.Arch], t)
	}
	return list, cmp.Or(dispatch.Check(byArch[targets.X86_64]), dispatch.Check(byArch[targets.AArch64]))
}

// addGoFiles queues the package's files, and removes those that a run with other flags left in its folder.
func (j *job) addGoFiles(files []gopkg.File) error {
	if err := os.MkdirAll(j.output, 0o777); err != nil {
		return fileError("create", j.output, err)
	}
	folder := os.DirFS(j.output)
	existing, err := fs.Glob(folder, "spmdc*.*")
	if err != nil {
		return err
	}
	for _, name := range existing {
		data, err := fs.ReadFile(folder, name)
		if err != nil {
			return fileError("read", filepath.Join(j.output, name), err)
		}
		generated := gopkg.IsGenerated(gopkg.File{Name: name, Data: data})
		switch replaced := slices.ContainsFunc(files, func(f gopkg.File) bool { return f.Name == name }); {
		case replaced && !generated:
			return fmt.Errorf("will not replace %s, which spmdc did not write", filepath.Join(j.output, name))
		case generated && !replaced:
			j.outputs.retire(filepath.Join(j.output, name))
		}
	}
	for _, f := range files {
		j.outputs.add(filepath.Join(j.output, f.Name), f.Data)
	}
	return nil
}
