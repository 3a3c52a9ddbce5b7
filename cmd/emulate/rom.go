package main

import (
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"spmdc/targets/llvm"
)

//go:embed guest
var guest embed.FS

// guestROM returns the guest's code. The first call builds it in scratch and
// keeps it in the user's cache, under a hash of its source.
func guestROM(ctx context.Context, scratch string) ([]byte, error) {
	hash := sha256.New()
	for _, name := range []string{"boot.S", "kernel.c", "detour.c", "rom.ld"} {
		source, err := guest.ReadFile("guest/" + name)
		if err != nil {
			return nil, err
		}
		hash.Write(source)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(cache, "spmdc", fmt.Sprintf("emulate-%x.rom", hash.Sum(nil)[:8]))
	if rom, err := os.ReadFile(path); err == nil {
		return rom, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	if err := buildROM(ctx, scratch, path); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// buildROM relies on lld to put its output in place atomically.
func buildROM(ctx context.Context, scratch, output string) error {
	tools, err := llvm.Find(ctx)
	if err != nil {
		return err
	}
	if err := os.CopyFS(scratch, guest); err != nil {
		return err
	}
	clang := exec.CommandContext(ctx, tools.Tool("clang"), "--target=x86_64-linux-gnu", "-O2", "-ffreestanding",
		"-fno-pic", "-fno-stack-protector", "-mgeneral-regs-only", "-mno-red-zone", "-nostdlib", "-static",
		"-fuse-ld=lld", "-Wl,--oformat=binary,--build-id=none,-T,rom.ld", "boot.S", "kernel.c", "detour.c", "-o", output)
	clang.Dir = filepath.Join(scratch, "guest")
	if log, err := clang.CombinedOutput(); err != nil {
		return fmt.Errorf("building the guest with clang and lld: %w\n%s", err, log)
	}
	return nil
}
