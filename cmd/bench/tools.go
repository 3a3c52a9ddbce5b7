package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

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

// findLLVMTool returns a program, such as clang, of the LLVM that spmdc uses.
func findLLVMTool(name string) (string, error) {
	tools, err := llvm.Find(context.Background())
	if err != nil {
		return "", err
	}
	return exec.LookPath(tools.Tool(name))
}
