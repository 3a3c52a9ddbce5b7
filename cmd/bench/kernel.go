package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// twinSuffix ends the name of a kernel's twin: the same code with `uniform`
// written wherever it can be.
const twinSuffix = ".uniform.ispc"

// kernel is one source file. Comments such as "// call: f(n, out)" set the last
// three fields.
type kernel struct {
	name, batch, path string
	source            string
	twin              string // its path, if there is one

	call      string  // C statements over the names in buffers.h
	tolerance float64 // the relative error allowed in a float
	outliers  float64 // the share of outputs that may differ, where rounding decides a branch
}

var (
	directivePattern  = regexp.MustCompile(`(?m)^// (call|tolerance|outliers): (.*)$`)
	identifierPattern = regexp.MustCompile(`\b[A-Za-z_]\w*`)
	bufferNames       = []string{"f", "k", "b", "s", "d", "sorted", "text", "out", "doubles", "ints", "bytes"}
)

// loadKernels reads the kernels whose name or batch matches a filter, or all of
// them if there are no filters.
func loadKernels(dir string, filters []string) ([]kernel, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*", "*.ispc"))
	if err != nil {
		return nil, err
	}
	var kernels []kernel
	for _, path := range paths {
		if strings.HasSuffix(path, twinSuffix) {
			continue
		}
		source, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		k, err := parseKernel(path, string(source))
		if err != nil {
			return nil, err
		}
		if twin := strings.TrimSuffix(path, ".ispc") + twinSuffix; slices.Contains(paths, twin) {
			k.twin = twin
		}
		if len(filters) == 0 || slices.ContainsFunc(filters, k.matches) {
			kernels = append(kernels, k)
		}
	}
	for _, filter := range filters {
		if !slices.ContainsFunc(kernels, func(k kernel) bool { return k.matches(filter) }) {
			return nil, fmt.Errorf("no kernel or batch in %s matches %q", dir, filter)
		}
	}
	if len(kernels) == 0 {
		return nil, fmt.Errorf("no kernels in %s: run from the root of the repository", dir)
	}
	return kernels, nil
}

func parseKernel(path, source string) (kernel, error) {
	k := kernel{
		name:      strings.TrimSuffix(filepath.Base(path), ".ispc"),
		batch:     filepath.Base(filepath.Dir(path)),
		path:      path,
		source:    source,
		call:      "run(n, f, k, b, out, bytes)",
		tolerance: 1e-3,
	}
	for _, match := range directivePattern.FindAllStringSubmatch(source, -1) {
		var err error
		switch value := match[2]; match[1] {
		case "call":
			k.call = value
		case "tolerance":
			k.tolerance, err = strconv.ParseFloat(value, 64)
		case "outliers":
			k.outliers, err = strconv.ParseFloat(value, 64)
		}
		if err != nil {
			return k, fmt.Errorf("%s: %s: %w", path, match[1], err)
		}
	}
	return k, nil
}

func (k kernel) matches(pattern string) bool {
	byName, _ := filepath.Match(pattern, k.name) // a malformed pattern matches nothing
	byBatch, _ := filepath.Match(pattern, k.batch)
	return byName || byBatch
}

// buffers lists the arrays that the call names.
func (k kernel) buffers() []string {
	named := identifierPattern.FindAllString(k.call, -1)
	return slices.DeleteFunc(slices.Clone(bufferNames), func(b string) bool { return !slices.Contains(named, b) })
}

// bufferList is buffers in the form that workload.h reads.
func (k kernel) bufferList() string {
	return "," + strings.Join(k.buffers(), ",") + ","
}

// entrySource is the C function that makes the call.
func (k kernel) entrySource() string {
	var c strings.Builder
	fmt.Fprintf(&c, "#include \"buffers.h\"\n#include \"%s.h\"\n\n", k.name)
	c.WriteString("void entry(int n, int w, int h, const Buffers *buffers) {\n")
	for _, name := range k.buffers() {
		fmt.Fprintf(&c, "    __auto_type %[1]s = buffers->%[1]s;\n", name)
	}
	fmt.Fprintf(&c, "    %s;\n}\n", k.call)
	return c.String()
}

var (
	foreachPattern = regexp.MustCompile(`(?m)\bforeach(?:_tiled)? \((.*\.\.\..*)\)( \{)?$`)
	rangePattern   = regexp.MustCompile(`(\w+) = (.+?) \.\.\. (.+?)(?:, |$)`)
	doublePattern  = regexp.MustCompile(`(\d\.\d+)d\b`)
)

// scalarSource rewrites the two things that scalar.h cannot define away:
// foreach, whose bounds must hold no commas, and the suffix of double literals.
func (k kernel) scalarSource() string {
	source := foreachPattern.ReplaceAllStringFunc(k.source, func(line string) string {
		parts := foreachPattern.FindStringSubmatch(line)
		loops := rangePattern.ReplaceAllString(parts[1], "for (int $1 = $2; $1 < $3; $1++) ")
		return strings.TrimSpace(loops) + parts[2]
	})
	return "#include \"scalar.h\"\n" + doublePattern.ReplaceAllString(source, "$1")
}
