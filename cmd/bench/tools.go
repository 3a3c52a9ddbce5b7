package main

import (
	"context"
	"regexp"
	"strings"

	"spmdc/cmd/internal/toolchain"
	"spmdc/targets"
	"spmdc/targets/llvm"
)

var versionPattern = regexp.MustCompile(`\d+\.\d+\.\w+`)

// chooseTarget resolves a name. With none it takes the host's best target, or
// the nearest below that an older ispc has.
func chooseTarget(name, ispc string) (*targets.Target, error) {
	target, err := targets.Lookup(name)
	if err != nil || name != "" {
		return target, err
	}
	help, err := toolchain.Execute(ispc, "--help")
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

// runLLVM is toolchain.Execute for one of LLVM's programs.
func runLLVM(name string, arguments ...string) (string, error) {
	command, err := llvmCommand(name, arguments)
	if err != nil {
		return "", err
	}
	return toolchain.Execute(command...)
}

// produceWithLLVM is produce for one of LLVM's programs.
func produceWithLLVM(output string, inputs []string, name string, arguments ...string) error {
	command, err := llvmCommand(name, arguments)
	if err != nil {
		return err
	}
	return produce(output, inputs, command...)
}
