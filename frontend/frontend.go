// Package frontend takes ISPC source to the unoptimised IR: it preprocesses,
// parses, checks and builds one file for one target. It imports the packages
// below it, spmdcfg and targets.
package frontend

import (
	"time"

	"spmdc/frontend/check"
	"spmdc/frontend/preprocess"
	"spmdc/frontend/source"
	"spmdc/frontend/stdlib"
	"spmdc/frontend/syntax"
	"spmdc/spmdcfg"
	"spmdc/spmdcfg/build"
	"spmdc/targets"
)

// Options are the settings that the front end obeys.
type Options struct {
	Target       *targets.Target
	Defines      []string // NAME or NAME=VALUE, as after -D
	IncludePaths []string
	Now          time.Time // for __DATE__ and __TIME__
	MathLib      string    // "fast" or "system"; anything else is the default

	NoAssertions   bool
	WrapSignedInt  bool
	NoFMA          bool
	FastMath       bool
	LLVMIntrinsics bool
	Debug          bool  // describe every variable for debuggers
	ExternalOnly   bool  // export functions can be called from other files only through C
	NoStdlib       bool  // leave the standard library out
	ForceAlignment int64 // the least alignment of what new gives
	WholeLibrary   bool  // also build every library function that is no template, for tests
}

// Result is a compiled file.
type Result struct {
	Module *spmdcfg.Module // nil after an error
	Files  []string        // the source and the headers that were read from disk
}

// Compile compiles the file called name, whose bytes are text. It adds the files
// that it reads to diags' Set.
func Compile(name string, text []byte, opts Options, diags *source.Diagnostics) Result {
	unit := Preprocess(name, text, opts, diags)
	cfg := check.Config{
		Width: opts.Target.Width, WrapSignedInt: opts.WrapSignedInt, NoFMA: opts.NoFMA, NoAssertions: opts.NoAssertions,
		LLVMIntrinsics: opts.LLVMIntrinsics, ExternalOnly: opts.ExternalOnly, NewAlignment: opts.ForceAlignment,
		WholeLibrary: opts.WholeLibrary, FastMath: opts.FastMath,
		X86: opts.Target.Arch == targets.X86_64, Windows: opts.Target.OS == targets.Windows,
	}
	isType := check.IsPredeclaredType
	if !opts.NoStdlib {
		lib := newLibrary(opts, diags)
		cfg.Library, isType = lib, lib.isType
	}
	program := check.Check(syntax.Parse(unit, syntax.Config{IsType: isType}, diags), cfg, diags)
	if diags.HasErrors() {
		return Result{Files: unit.Files}
	}
	module := build.Module(program, build.Config{Target: opts.Target.Name, Windows: cfg.Windows, Debug: opts.Debug})
	return Result{module, unit.Files}
}

// Preprocess runs only the preprocessor.
func Preprocess(name string, text []byte, opts Options, diags *source.Diagnostics) *preprocess.Unit {
	cfg := preprocess.Config{
		Defines: append(targetDefines(opts), opts.Defines...), IncludeDirs: opts.IncludePaths,
		ReadFile: preprocess.ReadFile, Embedded: stdlib.Include, Now: opts.Now,
	}
	return preprocess.Run(name, text, cfg, diags)
}

// targetDefines are the macros that the program and the library share.
func targetDefines(opts Options) []string {
	var defines []string
	for _, macro := range opts.Target.Macros() {
		defines = append(defines, macro.Name+"="+macro.Value)
	}
	if opts.LLVMIntrinsics {
		defines = append(defines, "ISPC_LLVM_INTRINSICS_ENABLED")
	}
	switch opts.MathLib {
	case "fast":
		defines = append(defines, "__SPMDC_MATH_FAST")
	case "system":
		defines = append(defines, "__SPMDC_MATH_SYSTEM")
	}
	return defines
}
