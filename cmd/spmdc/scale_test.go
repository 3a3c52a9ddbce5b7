//go:build linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/tools/cover"
)

const (
	shortLines, longLines = 5000, 50000
	maxStepRatio          = 12
)

// BenchmarkScaling grows each program in testdata/scale to two lengths, and
// compares the least CPU time and peak memory that they take, short of LLVM.
// It also counts the statements that the compiler runs. Neither the machine's
// load nor its caches change that, so a count that grows too fast is a failure.
func BenchmarkScaling(b *testing.B) {
	paths, err := filepath.Glob("../../testdata/scale/*.ispc")
	if err != nil || len(paths) == 0 {
		b.Fatal("no programs: ", err)
	}
	counting := filepath.Join(b.TempDir(), "spmdc")
	succeed(b, exec.Command("go", "build", "-covermode=count", "-coverpkg=spmdc/...,slices,maps", "-o", counting))
	for _, path := range paths {
		b.Run(strings.TrimSuffix(filepath.Base(path), ".ispc"), func(b *testing.B) {
			short, long := grow(b, path, shortLines), grow(b, path, longLines)
			for b.Loop() {
				short.compile(b)
				long.compile(b)
			}
			steps := long.steps(b, counting) / short.steps(b, counting)
			if steps > maxStepRatio {
				b.Errorf("ten times the lines take %.1f times the steps", steps)
			}
			b.ReportMetric(steps, "step-ratio")
			b.ReportMetric(0, "ns/op") // hides it
			b.ReportMetric(short.time.Seconds(), "short-s")
			b.ReportMetric(float64(short.peakKiB)/1024, "short-MiB")
			b.ReportMetric(float64(long.time)/float64(short.time), "time-ratio")
			b.ReportMetric(float64(long.peakKiB)/float64(short.peakKiB), "memory-ratio")
		})
	}
}

// grown is a generated program, with the least that compiling it has cost.
type grown struct {
	path    string
	time    time.Duration
	peakKiB int64
}

// repeated matches the lines that grow copies. In each copy, @ becomes its number.
var repeated = regexp.MustCompile(`(?s) *// repeat\n(.*?) *// end\n`)

func grow(b *testing.B, path string, lines int) *grown {
	pattern, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	linesPerCopy := 0
	for _, match := range repeated.FindAllStringSubmatch(string(pattern), -1) {
		linesPerCopy += strings.Count(match[1], "\n")
	}
	text := repeated.ReplaceAllStringFunc(string(pattern), func(part string) string {
		var copies strings.Builder
		body := repeated.FindStringSubmatch(part)[1]
		for i := range lines / linesPerCopy {
			copies.WriteString(strings.ReplaceAll(body, "@", strconv.Itoa(i)))
		}
		return copies.String()
	})
	g := &grown{path: filepath.Join(b.TempDir(), filepath.Base(path)), time: time.Hour, peakKiB: 1 << 40}
	if err := os.WriteFile(g.path, []byte(text), 0o666); err != nil {
		b.Fatal(err)
	}
	return g
}

// command takes the program as far as LLVM's input.
func (g *grown) command(compiler string) *exec.Cmd {
	return exec.Command(compiler, "--target=avx2-i32x8", "--dump-after=lower", g.path)
}

func (g *grown) compile(b *testing.B) {
	state := succeed(b, g.command("spmdc"))
	g.time = min(g.time, state.UserTime()+state.SystemTime())
	g.peakKiB = min(g.peakKiB, state.SysUsage().(*syscall.Rusage).Maxrss)
}

// steps counts the statements that a compiler built for coverage runs.
func (g *grown) steps(b *testing.B, compiler string) (total float64) {
	dir, command := b.TempDir(), g.command(compiler)
	command.Env = append(os.Environ(), "GOCOVERDIR="+dir)
	succeed(b, command)
	counts := filepath.Join(dir, "counts")
	succeed(b, exec.Command("go", "tool", "covdata", "textfmt", "-i", dir, "-o", counts))
	profiles, err := cover.ParseProfiles(counts)
	if err != nil || len(profiles) == 0 {
		b.Fatal("no counts: ", err)
	}
	for _, profile := range profiles {
		for _, block := range profile.Blocks {
			total += float64(block.Count * block.NumStmt)
		}
	}
	return total
}

func succeed(b *testing.B, command *exec.Cmd) *os.ProcessState {
	var messages strings.Builder
	command.Stderr = &messages
	if err := command.Run(); err != nil {
		b.Fatalf("%s: %v\n%s", command, err, &messages)
	}
	return command.ProcessState
}
