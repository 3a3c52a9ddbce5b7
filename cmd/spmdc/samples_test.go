package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var sample = regexp.MustCompile("(?ms)^ *```ispc\n(.*?)^ *```")

// TestSamplesInTheManualCompile compiles each block that is fenced as ispc.
func TestSamplesInTheManualCompile(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	readmes, err := filepath.Glob("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	count := 0
	for _, page := range append(pages, readmes...) {
		text := readFile(t, page)
		for _, at := range sample.FindAllStringSubmatchIndex(text, -1) {
			count++
			line := strings.Count(text[:at[2]], "\n")
			t.Run(fmt.Sprint(filepath.Base(page), ":", line), func(t *testing.T) {
				t.Parallel()
				path := filepath.Join(t.TempDir(), "sample.ispc")
				writeFile(t, path, strings.Repeat("\n", line)+text[at[2]:at[3]])
				spmdc(t, nil, "--target=avx2", path, "-o", path+".o")
			})
		}
	}
	if count == 0 {
		t.Error("the manual has no samples")
	}
}
