package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The order of the targets gives AVX-512 programs that meet none of the faults of Bochs 2.7 in docs/benchmarks.md.
func TestGeneratedProgramsAgree(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), []string{"--count=160", "--target=avx2-i32x8,avx512skx-x16,neon-i32x4,avx2-i32x16"}, &out); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	t.Log("\n", &out)
}

// A compiler that takes max for min must be caught, and the evidence must be short.
func TestWrongCompilerIsCaught(t *testing.T) {
	dir := t.TempDir()
	compiler, wrong := filepath.Join(dir, "spmdc"), filepath.Join(dir, "wrong")
	if _, err := execute(t.Context(), nil, "go", "build", "-o", compiler, "spmdc/cmd/spmdc"); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(wrong, []byte("#!/bin/sh\nexec \"$(dirname \"$0\")/spmdc\" -Dmin=max \"$@\"\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err := run(t.Context(), []string{"--count=10", "--target=host", "--shrink=1", "--spmdc", wrong}, &out)
	_, shrunk, _ := strings.Cut(out.String(), "export void")
	shrunk, _, _ = strings.Cut(shrunk, "\n}\n")
	if err == nil || !strings.Contains(shrunk, "min(") || strings.Count(shrunk, "\n") > 10 {
		t.Errorf("got %v and\n%s", err, &out)
	}
}
