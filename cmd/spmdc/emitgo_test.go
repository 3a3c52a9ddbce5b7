package main

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"spmdc/targets"
)

// goModule is a user's module, outside the checkout.
type goModule struct{ dir string }

// newGoModule copies a module. Its one dependency is spmdc's too, and so is in the module cache.
func newGoModule(t *testing.T, folder string) goModule {
	m := goModule{t.TempDir()}
	if err := os.CopyFS(m.dir, os.DirFS(folder)); err != nil {
		t.Fatal(err)
	}
	sys := regexp.MustCompile(`golang.org/x/sys v\S+`)
	writeFile(t, m.path("go.mod"), sys.ReplaceAllString(readFile(t, m.path("go.mod")), sys.FindString(readFile(t, "../../go.mod"))))
	writeFile(t, m.path("go.sum"), readFile(t, "../../go.sum"))
	return m
}

func (m goModule) path(name string) string { return filepath.Join(m.dir, name) }

// try runs a command in the module, offline and without cgo unless env says otherwise.
func (m goModule) try(t *testing.T, env string, args ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir = m.dir
	cmd.Env = slices.Concat(os.Environ(), strings.Fields("GOPROXY=off GOWORK=off CGO_ENABLED=0 ISPC_ARGS=--verify "+env))
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (m goModule) run(t *testing.T, env string, args ...string) string {
	t.Helper()
	out, err := m.try(t, env, args...)
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", env, strings.Join(args, " "), err, out)
	}
	return out
}

// test runs the module's own tests, without the checks that vet has made already.
func (m goModule) test(t *testing.T, env string, flags ...string) {
	t.Helper()
	if out := m.run(t, env, append([]string{"go", "test", "-vet=off", "-trimpath", "-count=1", "-timeout=5m"}, flags...)...); strings.Contains(out, "no tests to run") {
		t.Fatal(out)
	}
}

// generateGoModule generates the packages of testdata/go, with random loop nests for some targets.
func generateGoModule(t *testing.T, nestTargets string) goModule {
	m := newGoModule(t, "../../testdata/go")
	kernels, models := generateNests(*nestSeed, *nestCount)
	writeFile(t, m.path("indices.ispc"), kernels)
	writeFile(t, m.path("nests_test.go"), models)
	m.run(t, "NEST_TARGETS="+nestTargets, "go", "generate")
	return m
}

var goEmulator = flag.String("go-emulator", "", "a `command` that runs static Go programs on a processor with AVX-512")

// TestGoOnAVX512 runs the tests of testdata/go in the variant that TestGoPackages reaches only on some processors.
func TestGoOnAVX512(t *testing.T) {
	if *goEmulator == "" {
		t.Skip("this boots Linux under Bochs; see 'make test-go-avx512'")
	}
	m := generateGoModule(t, "avx512skx")
	m.test(t, "CGO_ENABLED=1", "-exec="+*goEmulator, "-ldflags=-extldflags=-static", "-timeout=25m", "-variant=avx512skx")
}

// TestGoPackages runs the tests of testdata/go.
func TestGoPackages(t *testing.T) {
	m := generateGoModule(t, "sse2,avx2")
	foreign := map[string]string{"amd64": "arm64", "arm64": "amd64"}[runtime.GOARCH]
	emulated := machineFor(mustLookup(t, map[string]string{"amd64": "sse2", "arm64": "neon"}[foreign]))
	emulator := "-exec=" + strings.Join(emulated.emulator, " ")
	for name, test := range map[string]func(*testing.T){
		"format": func(t *testing.T) {
			if out := m.run(t, "", "gofmt", "-l", "kernels", "indices", "un-checked", "whole"); out != "" {
				t.Errorf("gofmt would change %s", out)
			}
		},
		"vet": func(t *testing.T) {
			out := m.run(t, "CGO_ENABLED=1", "go", "vet", "-trimpath", "./kernels", "./whole") + m.run(t, "GOARCH="+foreign, "go", "vet", "-trimpath", "./kernels")
			if out != "" {
				t.Error(out)
			}
		},
		"native":      func(t *testing.T) { m.test(t, "") },
		"cooperative": func(t *testing.T) { m.test(t, "GODEBUG=asyncpreemptoff=1", "-run=Collector") },
		"race":        func(t *testing.T) { m.test(t, "CGO_ENABLED=1", "-race", "-skip=Generated|Collector") },
		"emulated":    func(t *testing.T) { m.test(t, "GOARCH="+foreign, emulator) },
		"emulated cgo": func(t *testing.T) {
			m.test(t, "CGO_ENABLED=1 GOARCH="+foreign+" CC="+emulated.cc, emulator, "-run=Whole|Short")
		},
		"other systems": func(t *testing.T) {
			for _, env := range []string{"GOOS=darwin GOARCH=arm64", "GOOS=windows GOARCH=amd64"} {
				m.run(t, env, "go", "build", "-trimpath", "-o", filepath.Join(t.TempDir(), "program"), "./program")
			}
		},
		"other architecture": func(t *testing.T) {
			const want = "these kernels need GOARCH=amd64 or arm64"
			if out, err := m.try(t, "GOARCH=riscv64", "go", "build", "./kernels"); err == nil || !strings.Contains(out, want) {
				t.Errorf("got %v, %s; want %q", err, out, want)
			}
		},
		"reproducible": func(t *testing.T) {
			again := filepath.Join(t.TempDir(), "un-checked")
			spmdc(t, nil, "--emit-go", "--go-unchecked", "--go-package=raw", m.path("unchecked.ispc"), "-o", again)
			sameFiles(t, again, m.path("un-checked"))
		},
		"no variant runs": func(t *testing.T) { testWithoutVariant(t, m) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

// testWithoutVariant hides from the cpu package what every variant of a package needs.
func testWithoutVariant(t *testing.T, m goModule) {
	program := filepath.Join(t.TempDir(), "program")
	m.run(t, "GOARCH=amd64", "go", "build", "-trimpath", "-o", program, "./program")
	run := append(machineFor(mustLookup(t, "sse2")).emulator, program)
	const want = "narrow.Fill: the package has no code for this processor"
	if out, err := m.try(t, "GODEBUG=cpu.avx2=off", run...); err == nil || !strings.HasPrefix(out, "sse2 [1.5]\n") || !strings.Contains(out, want) {
		t.Errorf("got %v, %s; want %q", err, out, want)
	}
}

func sameFiles(t *testing.T, dir, other string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil || len(entries) == 0 {
		t.Fatalf("%s: %v, with %d files", dir, err, len(entries))
	}
	for _, entry := range entries {
		if readFile(t, filepath.Join(dir, entry.Name())) != readFile(t, filepath.Join(other, entry.Name())) {
			t.Errorf("%s differs between %s and %s", entry.Name(), dir, other)
		}
	}
}

// TestGoExample builds the manual's image filter, and has it sharpen a picture.
func TestGoExample(t *testing.T) {
	t.Parallel()
	m := newGoModule(t, "../../docs/examples/sharpen")
	m.run(t, "", "go", "generate")
	m.test(t, "")
}

// TestGoChecksLeaveLoops holds that extents are checked before the loops that they are derived from.
func TestGoChecksLeaveLoops(t *testing.T) {
	for _, body := range []string{
		"foreach (i = 0 ... n) out[i] = x[3 * i + 2];",
		"foreach (row = 1 ... n - 1, column = 0 ... w) out[row * w + column] = x[(row - 1) * w + column];",
		"foreach (i = 0 ... n) for (int d = -w; d <= w; d++) out[i] += x[clamp(i + d, 0, n - 1)];",
		"for (uniform int i = n - 1, at = 0; i >= 0; i -= 2, at += w) out[i] = x[at];",
		"foreach (i = 0 ... n) { if (w > 0) out[i] = x[i / 2]; }",
	} {
		dir := t.TempDir()
		source := writeFile(t, filepath.Join(dir, "k.ispc"), "export void k(uniform int out[], uniform int x[], uniform int n, uniform int w) {"+body+"}")
		dumps := spmdc(t, nil, "--emit-go", "--target="+targets.Names()[0], "--dump-after=all", source, "-o", filepath.Join(dir, "k"))
		if !strings.Contains(dumps, "\n  check[") || regexp.MustCompile(`\n   +check\[`).MatchString(dumps) {
			t.Errorf("%s has checks in its loops, or none at all", body)
		}
	}
}

// TestGoKeepsInterleaving holds that the checks leave a loop to run several gangs at once, as it does for C.
func TestGoKeepsInterleaving(t *testing.T) {
	for _, body := range []string{
		"foreach (i = 0 ... n) out[i] = sin(x[i]);",
		"foreach (i = 0 ... n) out[i] = pow(x[i], 2.2f);",
		"float sum = 0; foreach (i = 0 ... n) { if (i > 0) sum += x[i - 1]; } *out = reduce_add(sum);",
		"float sum = 0; for (int i = programIndex; i < n; i += programCount) sum += x[i]; *out = reduce_add(sum);",
	} {
		dir := t.TempDir()
		source := writeFile(t, filepath.Join(dir, "k.ispc"), "export void k(uniform float out[], uniform float x[], uniform int n) {"+body+"}")
		var remarks bytes.Buffer
		j := &job{ctx: t.Context(), stdout: &remarks, stderr: &remarks}
		err := j.run([]string{"--emit-go", "--target=avx2", "--explain", source, "-o", filepath.Join(dir, "k")})
		if err != nil || !strings.Contains(remarks.String(), "gangs side by side") {
			t.Errorf("%s: got %v, %s", body, err, &remarks)
		}
	}
}

// TestGoRefusals holds that what a package cannot do is named, with its line and the way out.
func TestGoRefusals(t *testing.T) {
	const needsCgo = " needs --emit-go=cgo"
	for _, test := range []struct{ line1, line2, want string }{
		{"task void t() {}", "export void k() { launch t(); }", "'launch'" + needsCgo},
		{"", `export void k() { print("x"); }`, "'print'" + needsCgo},
		{"", "export uniform int k(uniform int n) { uniform int *uniform p = uniform new uniform int[n]; return *p; }", "'new'" + needsCgo},
		{"uniform int total;", "export void k() { total++; }", "the writable global 'total'" + needsCgo},
		{"", "uniform int f(uniform int n) { return n < 2 ? n : f(n - 1) + f(n - 2); } export uniform int k(uniform int n) { return f(n); }", "the recursive call of 'f'" + needsCgo},
		{`extern "C" uniform int rand();`, "export uniform int k() { return rand(); }", "the call of the external function 'rand'" + needsCgo},
		{"", "export uniform int k() { return num_cores(); }", "'num_cores'" + needsCgo},
		{"", "export void k(uniform int n) { *(uniform int *uniform)alloca(n) = 1; }", "'alloca'" + needsCgo},
		{"struct V { uniform float *data; };", "export void k(uniform V &v) {}", "its parameter 'v' holds a pointer"},
		{"", "export void k(varying float v[]) {}", "its parameter 'v' holds a varying"},
		{"", "export uniform int *uniform k(uniform int a[]) { return a; }", "its result holds a pointer"},
	} {
		dir := t.TempDir()
		source := writeFile(t, filepath.Join(dir, "k.ispc"), fmt.Sprintln(test.line1+"\n"+test.line2))
		var stderr bytes.Buffer
		j := &job{ctx: t.Context(), stdout: &stderr, stderr: &stderr}
		err := j.run([]string{"--emit-go", "--target=sse2,neon", source, "-o", filepath.Join(dir, "k")})
		if got := regexp.MustCompile(`k.ispc:2:\d+: error: .*`).FindString(stderr.String()); err == nil || !strings.Contains(got, test.want) {
			t.Errorf("%s: got %v, %s; want %q on line 2", test.line2, err, &stderr, test.want)
		}
		if _, err := os.Stat(filepath.Join(dir, "k")); err == nil {
			t.Errorf("%s left a package behind", test.line2)
		}
	}
}
