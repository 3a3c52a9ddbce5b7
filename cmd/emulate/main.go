// Emulate runs a statically linked x86-64 Linux program under Bochs, whose
// processor has AVX-512, as qemu-user would run it for another architecture:
//
//	emulate [flags] program [argument...]
//
// It passes on the program's output and exit status, which is 128 plus the
// signal after a fault and 125 if the emulation itself fails. The program gets
// one thread, 384 MiB of memory, and no input, files or network.
//
// With --linux it runs under that kernel, and has the threads, signals and timers
// that a Go program needs. Under Bochs 2.7, Linux enables AVX only with
// --cpu=corei7_skylake_x, since the default model misreports its XSAVE area.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/pflag"
)

const statusEmulationFailed = 125

func main() {
	var m machine
	pflag.StringVar(&m.cpu, "cpu", "corei7_icelake_u", "Bochs's processor `model`; corei7_skylake_x has only avx512skx")
	pflag.DurationVar(&m.timeout, "timeout", 5*time.Minute, "give up after this long")
	pflag.StringVar(&m.linux, "linux", "", "boot this `vmlinuz`; needs Debian's busybox-static, cpio, genisoimage, isolinux and syslinux-common")
	steps := pflag.String("steps", "", "write to this `file` the address of each instruction that the program reaches with the trap flag set")
	pflag.SetInterspersed(false)
	pflag.Usage = func() {
		fmt.Fprint(os.Stderr, "usage: emulate [flags] program [argument...]\n\n")
		pflag.PrintDefaults()
	}
	pflag.Parse()
	if pflag.NArg() == 0 {
		pflag.Usage()
		os.Exit(statusEmulationFailed)
	}
	status, err := run(m, pflag.Args(), *steps)
	if err != nil {
		fmt.Fprintln(os.Stderr, "emulate:", err)
		status = statusEmulationFailed
	}
	os.Exit(status)
}

func run(m machine, command []string, stepsFile string) (int, error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	r, err := m.run(ctx, command)
	if err != nil {
		return 0, err
	}
	if _, err := os.Stdout.Write(r.stdout); err != nil {
		return 0, err
	}
	if _, err := os.Stderr.Write(r.stderr); err != nil {
		return 0, err
	}
	if stepsFile != "" {
		if err := os.WriteFile(stepsFile, r.steps, 0o666); err != nil {
			return 0, err
		}
	}
	if r.Signal != 0 {
		fmt.Fprintf(os.Stderr, "emulate: %s: %v at instruction %#x, address %#x\n",
			filepath.Base(command[0]), syscall.Signal(r.Signal), r.Instruction, r.Address)
		return 128 + int(r.Signal), nil
	}
	return int(r.Status), nil
}
