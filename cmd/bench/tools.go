package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"spmdc/targets"
	"spmdc/targets/llvm"
)

// findISPC returns $ISPC, or else conda-forge's ispc, which it installs once.
func findISPC() (string, error) {
	if path := os.Getenv("ISPC"); path != "" {
		return exec.LookPath(path)
	}
	const prefix = "./" + buildDir + "/conda"
	const path = prefix + "/bin/ispc"
	if exists(path) {
		return path, nil
	}
	for _, conda := range []string{"micromamba", "mamba", "conda"} {
		if _, err := exec.LookPath(conda); err == nil {
			fmt.Fprintf(os.Stderr, "bench: ISPC is not set, so installing conda-forge's ispc in %s\n", prefix)
			_, err := execute(conda, "create", "-y", "-p", prefix, "-c", "conda-forge", "ispc")
			return path, err
		}
	}
	return "", errors.New("set ISPC to the ispc to compare with, or install micromamba to use conda-forge's")
}

var versionPattern = regexp.MustCompile(`\d+\.\d+\.\w+`)

// chooseTarget resolves a name. With none it takes the host's best target, or
// the nearest below that an older ispc has.
func chooseTarget(name, ispc string) (*targets.Target, error) {
	target, err := targets.Lookup(name)
	if err != nil || name != "" {
		return target, err
	}
	help, err := execute(ispc, "--help")
	switch {
	case err != nil || strings.Contains(help, target.ISA.Name+"-"):
		return target, err
	case target.Has("avx512f"):
		return targets.Lookup("avx512skx")
	case target.Has("avx2"):
		return targets.Lookup("avx2")
	}
	return target, nil
}

// llvmCommand is a command line for a program of the LLVM that spmdc uses.
func llvmCommand(name string, arguments []string) ([]string, error) {
	tools, err := llvm.Find(context.Background())
	if err != nil {
		return nil, err
	}
	return append([]string{tools.Tool(name)}, arguments...), nil
}

// runLLVM is execute for one of LLVM's programs.
func runLLVM(name string, arguments ...string) (string, error) {
	command, err := llvmCommand(name, arguments)
	if err != nil {
		return "", err
	}
	return execute(command...)
}

// produceWithLLVM is produce for one of LLVM's programs.
func produceWithLLVM(output string, inputs []string, name string, arguments ...string) error {
	command, err := llvmCommand(name, arguments)
	if err != nil {
		return err
	}
	return produce(output, inputs, command...)
}
