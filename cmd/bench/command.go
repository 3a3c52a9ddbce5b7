package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"spmdc/cmd/internal/toolchain"
)

// produce runs a command that writes output, unless the command, its program
// and its inputs are what they were the last time.
func produce(output string, inputs []string, command ...string) error {
	key, err := fingerprint(inputs, command)
	if err != nil {
		return err
	}
	keyFile := filepath.Join(filepath.Dir(output), "."+filepath.Base(output)+".key")
	if old, err := os.ReadFile(keyFile); err == nil && bytes.Equal(old, key) && exists(output) {
		return nil
	}
	if err := writeFile(keyFile, ""); err != nil {
		return err
	}
	if _, err := toolchain.Execute(command...); err != nil {
		return err
	}
	return writeFile(keyFile, string(key))
}

func fingerprint(inputs, command []string) ([]byte, error) {
	program, err := exec.LookPath(command[0])
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(program)
	if err != nil {
		return nil, err
	}
	key := fmt.Appendf(nil, "%q %d %d\n", command, info.Size(), info.ModTime().UnixNano())
	for _, input := range inputs {
		content, err := os.ReadFile(input)
		if err != nil {
			return nil, err
		}
		key = fmt.Appendf(key, "%x\n", sha256.Sum256(content))
	}
	return key, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// writeFile writes a file and the folders above it.
func writeFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o666)
}
