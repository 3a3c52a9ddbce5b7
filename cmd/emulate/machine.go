package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// machine is an emulated computer. It has no network card.
type machine struct {
	cpu     string
	timeout time.Duration
	linux   string // the kernel to boot; if empty, it boots straight into the guest's ROM
}

// configuration is what every machine has.
const configuration = `
vgaromimage: file=/usr/share/bochs/VGABIOS-lgpl-latest
cpu: model=%s, reset_on_triple_fault=0
clock: sync=none
ata1: enabled=0
plugin_ctrl: speaker=0, parallel=0, gameport=0, iodebug=0, extfpuirq=0, biosdev=0
sound: driver=dummy
vga: extension=none, update_freq=1
display_library: term
info: action=ignore
panic: action=fatal
`

// guestDevices leave out all but the disk. Bochs takes time to start that grows as the square of its memory.
const guestDevices = `
romimage: file=rom
memory: guest=384, host=384
cpu: ips=1000000
ata0-master: type=disk, path=disk, mode=flat, cylinders=2048, heads=16, spt=63
pci: enabled=0
plugin_ctrl: serial=0
`

// run boots the machine on one command.
func (m machine) run(ctx context.Context, command []string) (_ *result, err error) {
	dir, err := os.MkdirTemp("", "emulate")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if m.linux != "" {
		return m.runLinux(ctx, dir, command)
	}
	return m.runGuest(ctx, dir, command)
}

// runGuest boots the guest's ROM on one command, with the files of the machine in dir.
func (m machine) runGuest(ctx context.Context, dir string, command []string) (*result, error) {
	content, err := layOut(command)
	if err != nil {
		return nil, err
	}
	rom, err := guestROM(ctx, dir)
	if err != nil {
		return nil, err
	}
	diskPath := filepath.Join(dir, "disk")
	err = errors.Join(
		os.WriteFile(filepath.Join(dir, "rom"), rom, 0o666),
		os.WriteFile(diskPath, content, 0o666),
		os.Truncate(diskPath, diskSize))
	if err != nil {
		return nil, err
	}
	if err := m.boot(ctx, dir, guestDevices, "shutdown requested"); err != nil {
		return nil, err
	}
	disk, err := os.Open(diskPath)
	if err != nil {
		return nil, err
	}
	defer disk.Close() //nolint:errcheck // only read
	return readRecords(io.NewSectionReader(disk, int64(len(content)), diskSize))
}

// boot runs Bochs until the guest asks it to stop, which Bochs counts as a failure and logs as farewell.
func (m machine) boot(ctx context.Context, dir, devices, farewell string) error {
	err := errors.Join(
		os.WriteFile(filepath.Join(dir, "bochsrc"), fmt.Appendf(nil, configuration+devices, m.cpu), 0o666),
		os.WriteFile(filepath.Join(dir, "commands"), []byte("continue\nquit\n"), 0o666)) // Debian's Bochs starts in its debugger
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, m.timeout, fmt.Errorf("the program did not end within %v", m.timeout))
	defer cancel()
	bochs := exec.CommandContext(ctx, "bochs", "-q", "-f", "bochsrc", "-rc", "commands")
	bochs.Dir, bochs.Env = dir, append(os.Environ(), "TERM=dumb")
	log, err := bochs.CombinedOutput()
	switch {
	case bytes.Contains(log, []byte(farewell)):
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("there is no Bochs; install it with 'sudo apt-get install bochs bochs-term'")
	}
	return fmt.Errorf("the machine stopped before the program ended:\n%s", log)
}
