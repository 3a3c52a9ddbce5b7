package main

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"spmdc/targets"
	"spmdc/targets/llvm"
)

var update = flag.Bool("update", false, "rewrite the expected output in scripts")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"spmdc": main}) }

// TestCommandLine runs the scripts in testdata/command. In them, $LLVM is the
// folder of LLVM's programs, and a target's name is a condition that holds if
// this machine runs it.
func TestCommandLine(t *testing.T) {
	tools, err := llvm.Find(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/command", UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("LLVM", tools.Dir)
			env.Setenv("ROOT", root)
			env.Setenv("SPMDC_LLVM", os.Getenv("SPMDC_LLVM"))
			return nil
		},
		Condition: func(name string) (bool, error) {
			target, err := targets.Lookup(name)
			return err == nil && target.RunsOnHost(), err
		},
	})
}
