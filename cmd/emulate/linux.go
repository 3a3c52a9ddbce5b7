package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// linuxDevices boot from a CD. The serial ports carry Linux's console and the
// program's two streams and exit status. Time passes by the instruction.
const linuxDevices = `
romimage: file=/usr/share/bochs/BIOS-bochs-latest
memory: guest=512, host=512
cpu: ips=400000000
ata0-master: type=cdrom, path=cd.iso, status=inserted
boot: cdrom
pci: enabled=1, chipset=i440fx
com1: enabled=1, mode=file, dev=console
com2: enabled=1, mode=file, dev=stdout
com3: enabled=1, mode=file, dev=stderr
com4: enabled=1, mode=file, dev=status
`

// bootMenu starts Linux, and tells it the rate of the processor's clock. Bochs 2.7
// gives a wrong size for the compact form of XSAVE, over which Linux would turn off AVX.
const bootMenu = `default linux
label linux
kernel linux
append initrd=initrd console=ttyS0,115200 quiet panic=-1 reboot=triple mitigations=off nokaslr cryptomgr.notests tsc_early_khz=400000 clearcpuid=xsaves,xsavec
`

// initScript runs a command. Closing a port waits for what was written to it.
const initScript = `#!/busybox sh
/busybox mkdir -p /dev /proc /tmp
/busybox mount -t devtmpfs dev /dev
/busybox mount -t proc proc /proc
for port in 1 2 3; do /busybox stty -F /dev/ttyS$port raw 115200; done
(exec /program %s >/dev/ttyS1 2>/dev/ttyS2)
echo $? >/dev/ttyS3
/busybox poweroff -f
`

// runLinux boots Linux on one command, with the files of the machine in dir.
func (m machine) runLinux(ctx context.Context, dir string, command []string) (*result, error) {
	if err := m.makeCD(ctx, dir, command); err != nil {
		return nil, err
	}
	bootErr := m.boot(ctx, dir, linuxDevices, "soft power off")
	// Bochs makes a port's file at the first byte.
	port := func(name string) []byte {
		data, _ := os.ReadFile(filepath.Join(dir, name))
		return data
	}
	r := &result{stdout: port("stdout"), stderr: port("stderr")}
	status, err := strconv.ParseUint(strings.TrimSpace(string(port("status"))), 10, 8)
	if err = errors.Join(bootErr, err); err != nil {
		return nil, fmt.Errorf("%w\n%s%s%s", err, port("console"), r.stdout, r.stderr)
	}
	r.Status = status
	return r, nil
}

// makeCD writes cd.iso, with Linux and a file system that holds the program and a shell.
func (m machine) makeCD(ctx context.Context, dir string, command []string) error {
	var args []string
	for _, arg := range command[1:] {
		args = append(args, "'"+strings.ReplaceAll(arg, "'", `'\''`)+"'")
	}
	root, cd := filepath.Join(dir, "root"), filepath.Join(dir, "cd")
	err := errors.Join(
		os.Mkdir(root, 0o777), os.Mkdir(cd, 0o777),
		os.WriteFile(filepath.Join(root, "init"), fmt.Appendf(nil, initScript, strings.Join(args, " ")), 0o777),
		copyFile(command[0], root, "program"),
		copyFile("/bin/busybox", root, "busybox"),
		os.WriteFile(filepath.Join(cd, "isolinux.cfg"), []byte(bootMenu), 0o666),
		copyFile(m.linux, cd, "linux"),
		copyFile("/usr/lib/ISOLINUX/isolinux.bin", cd, "isolinux.bin"),
		copyFile("/usr/lib/syslinux/modules/bios/ldlinux.c32", cd, "ldlinux.c32"))
	if err != nil {
		return err
	}
	archive := exec.CommandContext(ctx, "cpio", "--create", "--format=newc", "--file=../cd/initrd")
	archive.Dir, archive.Stdin = root, strings.NewReader("init\nprogram\nbusybox\n")
	image := exec.CommandContext(ctx, "genisoimage", "-o", "cd.iso", "-b", "isolinux.bin", "-no-emul-boot", "-boot-load-size", "4", "-boot-info-table", "cd")
	image.Dir = dir
	for _, tool := range []*exec.Cmd{archive, image} {
		if log, err := tool.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", tool.Args[0], err, log)
		}
	}
	return nil
}

func copyFile(from, dir, name string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, name), data, 0o777)
}
