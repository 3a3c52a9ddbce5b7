package main

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"spmdc/targets"
	"spmdc/targets/dispatch"
	"spmdc/targets/llvm"
)

func variants(units []*unit) []dispatch.Variant {
	var list []dispatch.Variant
	for _, u := range units {
		if u.module != nil {
			list = append(list, dispatch.Variant{Target: u.target, Module: u.module, Diagnostics: u.diagnostics})
		}
	}
	return list
}

// withSuffix names a target's file as ispc does: k.ispc.o becomes k.ispc_avx2.o.
func withSuffix(path string, t *targets.Target) string {
	extension := filepath.Ext(path)
	return strings.TrimSuffix(path, extension) + "_" + t.ISA.Suffix + extension
}

// addEach queues a file for each unit.
func (j *job) addEach(units []*unit, path string, data func(*unit) []byte) {
	for _, u := range units {
		if len(units) == 1 || path == "-" || path == "/dev/null" {
			j.outputs.add(path, data(u))
		} else {
			j.outputs.add(withSuffix(path, u.target), data(u))
		}
	}
}

// addMultiTarget queues the code of several targets and of their dispatcher.
func (j *job) addMultiTarget(units []*unit, entries []dispatch.Entry, path string) error {
	if path == "-" && !j.singleObject {
		return errors.New("several targets make several files; name them with -o, or add --single-object")
	}
	baseline, err := targets.Spec{Name: "generic", Arch: units[0].target.Arch.String(), OS: j.spec.OS}.Resolve()
	if err != nil {
		return err
	}
	dispatcher := j.newUnit(baseline)
	final := dispatcher.codegen
	ir, err := dispatch.Dispatcher(entries, dispatcher.lowering.DLLExport)
	if err != nil {
		return err
	}
	dispatcher.ir = [][]byte{ir}
	// Of private functions with one name, which llc's own calls reach, the link keeps the first.
	all := append([]*unit{dispatcher}, units...)
	slices.SortStableFunc(all, func(a, b *unit) int { return a.target.ISA.Rank() - b.target.ISA.Rank() })
	if j.singleObject {
		for _, u := range all {
			u.codegen.Format, u.maySplit = llvm.Bitcode, false
		}
	}
	if err := j.findLLVM(); err != nil {
		return err
	}
	dispatched := make(chan error, 1)
	go func() { dispatched <- j.runLLVM(dispatcher) }()
	if err := cmp.Or(j.generate(units...), <-dispatched); err != nil {
		return err
	}
	if !j.singleObject {
		j.outputs.add(path, dispatcher.code)
		j.addEach(units, path, func(u *unit) []byte { return u.code })
		return nil
	}
	var modules [][]byte
	for _, u := range all {
		modules = append(modules, u.code)
	}
	code, err := j.llvm.Link(j.ctx, modules, final)
	j.outputs.add(path, code)
	return j.blameLLVM("joining the targets", err)
}
