// Package toolchain finds and runs the programs that the developer tools measure.
package toolchain

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Execute runs a command and returns its standard output.
func Execute(command ...string) (string, error) {
	output, err := Pipe(nil, command...)
	return string(output), err
}

// Pipe runs a command on some input and returns its standard output.
func Pipe(input []byte, command ...string) ([]byte, error) {
	process := exec.Command(command[0], command[1:]...)
	process.Stdin = bytes.NewReader(input)
	output, err := process.Output()
	if exit, ok := err.(*exec.ExitError); ok {
		err = fmt.Errorf("%w\n%s", err, bytes.TrimSpace(exit.Stderr))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(command, " "), err)
	}
	return output, nil
}

// BuildSPMDC builds the compiler into a folder and returns its path.
func BuildSPMDC(folder string) (string, error) {
	path := filepath.Join(folder, "spmdc")
	_, err := Execute("go", "build", "-o", path, "spmdc/cmd/spmdc")
	return path, err
}

// FindISPC returns $ISPC, or else conda-forge's ispc, which it installs once.
func FindISPC() (string, error) {
	if path := os.Getenv("ISPC"); path != "" {
		return exec.LookPath(path)
	}
	const prefix = "./build/bench/conda"
	const path = prefix + "/bin/ispc"
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	for _, conda := range []string{"micromamba", "mamba", "conda"} {
		if _, err := exec.LookPath(conda); err == nil {
			fmt.Fprintf(os.Stderr, "ISPC is not set, so installing conda-forge's ispc in %s\n", prefix)
			_, err := Execute(conda, "create", "-y", "-p", prefix, "-c", "conda-forge", "ispc")
			return path, err
		}
	}
	return "", errors.New("set ISPC to the ispc to compare with, or install micromamba to use conda-forge's")
}
