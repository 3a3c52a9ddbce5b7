//go:build linux && amd64

package main

import (
	"os"
	"strings"
	"testing"

	"spmdc/cmd/internal/toolchain"
)

// scratchOptions moves to a copy of the kernels, and lets spmdc stand in for ispc.
func scratchOptions(t *testing.T) options {
	t.Helper()
	dir := t.TempDir()
	spmdc, err := toolchain.BuildSPMDC(dir)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(dir+"/"+kernelDir, os.DirFS("../../"+kernelDir)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	t.Setenv("ISPC", spmdc)
	return options{spmdc: spmdc, sizes: []string{"cache"}}
}

func TestKernelsAgreeWithScalarC(t *testing.T) {
	s, err := newSuite(scratchOptions(t))
	if err != nil {
		t.Fatal(err)
	}
	elements := []int{1, 33, 100, 4096}
	for _, k := range s.kernels {
		t.Run(k.name, func(t *testing.T) {
			object, err := scalarC{}.object(k)
			if err != nil {
				t.Fatal(err)
			}
			table, err := s.race(k, []string{object}, elements)
			if err != nil {
				t.Fatal(err)
			}
			for i, row := range table {
				if err := row[0].check(k, elements[i]); err != nil {
					t.Error(err)
				}
			}
			if table[len(table)-1][0].written == 0 {
				t.Error("the kernel writes nothing")
			}
		})
	}
}

func TestWrongOutputFailsTheRun(t *testing.T) {
	o := scratchOptions(t)
	err := writeFile(kernelDir+"/extra/faulty.ispc", `// call: fill(ints, n)
#ifndef FAULT
#define FAULT -1
#endif
export void fill(uniform int a[], uniform int n) {
    foreach (i = 0 ... n)
        a[i] = i == FAULT ? 2 : 1;
}`)
	if err != nil {
		t.Fatal(err)
	}
	o.filters, o.peers = []string{"faulty"}, []string{"ispc"}
	for report, target := range map[string]string{"speed": "", "agree": "neon"} {
		o.reports, o.target, o.flags = []string{report}, target, ""
		if err := run(o); err != nil {
			t.Errorf("%s: %v", report, err)
		}
		o.flags = "-DFAULT=50"
		if err := run(o); err == nil || !strings.Contains(err.Error(), "ints[50] is 2, not 1") {
			t.Errorf("%s: got %v, want the differing element", report, err)
		}
	}
}
