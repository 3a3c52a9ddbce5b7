//go:build linux && amd64

package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func buildProgram(t *testing.T) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "program")
	if log, err := exec.Command("cc", "-O1", "-mavx512f", "-static", "testdata/program.c", "-o", program).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	return program
}

func TestPrograms(t *testing.T) {
	program := buildProgram(t)
	m := machine{cpu: "corei7_skylake_x", timeout: time.Minute}
	for _, test := range []struct {
		mode, stdout, stderr string
		status               uint64
		signal               syscall.Signal
	}{
		{mode: "sum", stdout: "32\n", stderr: "sum\n", status: 3},
		{mode: "masked load at a guard page", stdout: "7\n"},
		{mode: "whole load at a guard page", signal: syscall.SIGSEGV},
		{mode: "store to a read-only page", signal: syscall.SIGSEGV},
		{mode: "sparse and recycled memory", stdout: "0\n"},
		{mode: "gather by a high register", stdout: "112 48\n"},
		{mode: "abort", signal: syscall.SIGABRT},
		{mode: "divide", signal: syscall.SIGFPE},
		{mode: "newer instruction", signal: syscall.SIGILL},
	} {
		t.Run(test.mode, func(t *testing.T) {
			r, err := m.run(t.Context(), []string{program, test.mode})
			if err != nil {
				t.Fatal(err)
			}
			if string(r.stdout) != test.stdout || string(r.stderr) != test.stderr || r.Status != test.status || r.Signal != uint64(test.signal) {
				t.Errorf("got %q, %q and %+v, want %+v", r.stdout, r.stderr, r.ending, test)
			}
		})
	}
}

func TestTimeout(t *testing.T) {
	m := machine{cpu: "corei7_skylake_x", timeout: time.Second}
	_, err := m.run(t.Context(), []string{buildProgram(t), "spin"})
	if err == nil || !strings.Contains(err.Error(), "did not end") {
		t.Errorf("got %v, want a timeout", err)
	}
}

func TestDynamicProgramIsRefused(t *testing.T) {
	if _, err := layOut([]string{"/bin/sh"}); err == nil || !strings.Contains(err.Error(), "-static") {
		t.Errorf("got %v, want advice to link with -static", err)
	}
}
