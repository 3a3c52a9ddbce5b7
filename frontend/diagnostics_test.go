package frontend_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"spmdc/frontend"
	"spmdc/frontend/source"
	"spmdc/spmdcfg"
	"spmdc/targets"
)

var update = flag.Bool("update", false, "rewrite the .out files in testdata/diagnostics")

// compile runs the front end for avx2-i32x8, and verifies the IR if there is any.
func compile(t testing.TB, name, text string, opts frontend.Options) (*spmdcfg.Module, source.Reports) {
	t.Helper()
	if opts.Target == nil {
		opts.Target = lookup(t, "avx2-i32x8")
	}
	diags := source.NewDiagnostics(source.NewSet())
	module := frontend.Compile(name, []byte(text), opts, diags).Module
	if module != nil {
		if err := spmdcfg.Verify(module); err != nil {
			t.Fatalf("the IR is invalid: %v", err)
		}
	}
	return module, source.Collect(source.Policy{}, diags)
}

func lookup(t testing.TB, name string) *targets.Target {
	t.Helper()
	target, err := targets.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return target
}

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func glob(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files match %s: %v", pattern, err)
	}
	return paths
}

// expectation is a comment of the form ERROR "regexp" or WARNING "regexp".
type expectation struct {
	line     int
	severity source.Severity
	message  *regexp.Regexp
}

var expectationComment = regexp.MustCompile(`(ERROR|WARNING) ("(?:[^"\\]|\\.)*")`)

func expectations(text string) (list []expectation) {
	for i, line := range strings.Split(text, "\n") {
		for _, match := range expectationComment.FindAllStringSubmatch(line, -1) {
			e := expectation{i + 1, source.Error, regexp.MustCompile(match[2][1 : len(match[2])-1])}
			if match[1] == "WARNING" {
				e.severity = source.Warning
			}
			list = append(list, e)
		}
	}
	return list
}

// metBy matches the message, followed by its labels and notes on the same line.
func (e expectation) metBy(r source.Report) bool {
	parts := []string{r.Message}
	for _, quote := range r.Quotes {
		for _, mark := range quote.Marks {
			parts = append(parts, mark.Label)
		}
	}
	for _, note := range r.Notes {
		parts = append(parts, note.Message)
	}
	return e.line == r.Position.Line && e.severity == r.Severity && e.message.MatchString(strings.Join(parts, " | "))
}

// TestDiagnostics requires each file to give exactly the messages that its
// comments expect. A file that has a .out beside it must print just that instead.
func TestDiagnostics(t *testing.T) {
	for _, path := range glob(t, "../testdata/diagnostics/*/*.ispc") {
		name := strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(path), "../testdata/diagnostics/"), ".ispc")
		t.Run(name, func(t *testing.T) {
			text := read(t, path)
			opts := frontend.Options{
				IncludePaths:   []string{filepath.Dir(path)},
				LLVMIntrinsics: strings.Contains(text, "// flags: --enable-llvm-intrinsics"),
			}
			_, reports := compile(t, filepath.Base(path), text, opts)
			if golden := strings.TrimSuffix(path, ".ispc") + ".out"; exists(golden) {
				compareWithFile(t, golden, reports.String())
			} else {
				compareWithComments(t, path, expectations(text), reports)
			}
		})
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func compareWithFile(t *testing.T, path, got string) {
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want := read(t, path); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func compareWithComments(t *testing.T, path string, expected []expectation, reports source.Reports) {
	if len(expected) == 0 {
		t.Error("the file expects no message")
	}
	for _, r := range reports {
		if i := slices.IndexFunc(expected, func(e expectation) bool { return e.metBy(r) }); i >= 0 {
			expected = slices.Delete(expected, i, i+1)
		} else {
			t.Errorf("unexpected:\n%s", source.Reports{r})
		}
	}
	for _, e := range expected {
		t.Errorf("%s:%d: no %s matches %s", path, e.line, e.severity, strconv.Quote(e.message.String()))
	}
}
