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

// machine is an emulated computer that boots straight into the guest's ROM.
type machine struct {
	cpu     string
	timeout time.Duration
}

// configuration leaves out every device but the disk. There is no network card.
// Bochs takes time to start that grows as the square of its memory.
const configuration = `
romimage: file=rom
vgaromimage: file=/usr/share/bochs/VGABIOS-lgpl-latest
memory: guest=384, host=384
cpu: model=%s, ips=1000000, reset_on_triple_fault=0
clock: sync=none
ata0-master: type=disk, path=disk, mode=flat, cylinders=2048, heads=16, spt=63
ata1: enabled=0
pci: enabled=0
plugin_ctrl: speaker=0, parallel=0, serial=0, gameport=0, iodebug=0, extfpuirq=0, biosdev=0
sound: driver=dummy
vga: extension=none, update_freq=1
display_library: term
info: action=ignore
panic: action=fatal
`

// run boots the machine on one command.
func (m machine) run(ctx context.Context, command []string) (_ *result, err error) {
	content, err := layOut(command)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "emulate")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	rom, err := guestROM(ctx, dir)
	if err != nil {
		return nil, err
	}
	diskPath := filepath.Join(dir, "disk")
	err = errors.Join(
		os.WriteFile(filepath.Join(dir, "rom"), rom, 0o666),
		os.WriteFile(filepath.Join(dir, "bochsrc"), fmt.Appendf(nil, configuration, m.cpu), 0o666),
		os.WriteFile(filepath.Join(dir, "commands"), []byte("continue\nquit\n"), 0o666), // Debian's Bochs starts in its debugger
		os.WriteFile(diskPath, content, 0o666),
		os.Truncate(diskPath, diskSize))
	if err != nil {
		return nil, err
	}
	if err := m.boot(ctx, dir); err != nil {
		return nil, err
	}
	disk, err := os.Open(diskPath)
	if err != nil {
		return nil, err
	}
	defer disk.Close() //nolint:errcheck // only read
	return readRecords(io.NewSectionReader(disk, int64(len(content)), diskSize))
}

// boot runs Bochs until the guest asks it to stop, which Bochs counts as a failure.
func (m machine) boot(ctx context.Context, dir string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, m.timeout, fmt.Errorf("the program did not end within %v", m.timeout))
	defer cancel()
	bochs := exec.CommandContext(ctx, "bochs", "-q", "-f", "bochsrc", "-rc", "commands")
	bochs.Dir, bochs.Env = dir, append(os.Environ(), "TERM=dumb")
	log, err := bochs.CombinedOutput()
	switch {
	case bytes.Contains(log, []byte("shutdown requested")):
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("there is no Bochs; install it with 'sudo apt-get install bochs bochs-term'")
	}
	return fmt.Errorf("the machine stopped before the program ended:\n%s", log)
}
