package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"spmdc/frontend"
	"spmdc/frontend/preprocess"
	"spmdc/frontend/source"
	"spmdc/spmdcfg/passes"
	"spmdc/targets"
)

// options is the command line.
type options struct {
	input, output, header string
	emit                  string // the last of the --emit flags, without "emit-"
	noPragmaOnce          bool

	emitGo      string // "", "asm" or "cgo"
	goPackage   string
	goUnchecked bool

	targetNames  []string
	spec         targets.Spec // all but the name
	singleObject bool
	taskRuntime  string

	front                     frontend.Options // all but the target
	preprocessOnly            bool
	listing                   preprocess.Listing
	makeRule                  bool
	ruleFile, ruleTarget      string
	includeList               string
	level                     int
	opt                       []string
	dwarfVersion, codeModel   string
	stackProtector, asmSyntax string
	darwinVersion, addressing string
	largePIC, dllExport       bool
	functionSections          bool
	instrument                bool
	framePointer              bool

	policy       source.Policy
	quiet, color bool
	errorLimit   int
	diagnostics  string
	explain      string

	dumpAfter, disabledPasses []string
	verify, timePasses, debug bool

	help, showVersion, supportMatrix bool
	completion                       string
}

// section is a heading in --help, with its flags.
type section struct {
	title string
	*pflag.FlagSet
}

// flags declares every flag, bound to o.
func (o *options) flags() []section {
	var sections []section
	for _, s := range []struct {
		title   string
		declare func(section)
	}{
		{"Output", o.outputFlags}, {"Target", o.targetFlags}, {"Language", o.languageFlags}, {"Code", o.codeFlags},
		{"Messages", o.messageFlags}, {"Looking inside", o.developerFlags}, {"", compatibilityFlags},
	} {
		declared := section{s.title, pflag.NewFlagSet("spmdc", pflag.ContinueOnError)}
		declared.SortFlags = false
		s.declare(declared)
		sections = append(sections, declared)
	}
	return sections
}

func (o *options) outputFlags(s section) {
	s.StringVarP(&o.output, "outfile", "o", "", "write the output to `file`; - is standard output")
	s.StringVarP(&o.header, "header-outfile", "h", "", "write a header for C and C++ to `file`")
	s.BoolVar(&o.noPragmaOnce, "no-pragma-once", false, "guard the header with a macro")
	for _, emit := range [][2]string{
		{"obj", "an object file (the default)"}, {"asm", "assembly"}, {"llvm", "LLVM bitcode"},
		{"llvm-text", "LLVM IR as text"}, {"spmd", "the optimised SPMD IR"},
	} {
		s.action("emit-"+emit[0], "write "+emit[1], func() { o.emit = emit[0] })
	}
	s.choice(&o.emitGo, "emit-go", "write a Go package into the folder that -o names", "asm", "cgo").NoOptDefVal = "asm"
	s.StringVar(&o.goPackage, "go-package", "", "the Go package's `name`")
	s.BoolVar(&o.goUnchecked, "go-unchecked", false, "leave out the Go package's bounds checks")
	s.BoolVarP(&o.preprocessOnly, "preprocess", "E", false, "write the preprocessed source")
	s.action("dM", "like -E, with only the macros' definitions", func() { o.listing = preprocess.Macros })
	s.action("dD", "like -E, with the macros' definitions too", func() { o.listing = preprocess.TextAndMacros })
	s.BoolVarP(&o.makeRule, "make-rule", "M", false, "also write a make rule naming the files read")
	s.StringVar(&o.ruleFile, "MF", "", "write that rule to `file`, not to standard output")
	s.StringVar(&o.ruleTarget, "MT", "", "make `name` the rule's target")
	s.StringVar(&o.includeList, "MMM", "", "list the files read in `file`, one on each line")
}

func (o *options) targetFlags(s section) {
	s.StringSliceVar(&o.targetNames, "target", nil, "compile for these `targets`, such as avx2, avx512, neon or\navx2-i32x16; the default is this machine's best")
	s.IntVar(&o.spec.Width, "width", 0, "run gangs of `N` lanes: 4, 8, 16, 32 or 64")
	s.StringVar(&o.spec.Arch, "arch", "", "compile for one of `{x86-64, aarch64}`")
	s.StringVar(&o.spec.CPU, "cpu", "", "schedule for this `processor`")
	s.StringVar(&o.spec.CPU, "device", "", "another way to name the `processor`")
	s.StringVar(&o.spec.OS, "target-os", "", "the `system`: "+strings.Join(targets.SystemNames(), ", "))
	s.BoolVar(&o.singleObject, "single-object", false, "put all targets and their dispatcher in one file")
	s.choice(&o.taskRuntime, "task-runtime", "who runs launched tasks: your ISPCLaunch, or a thread pool", "external", "builtin")
	s.BoolVar(&o.supportMatrix, "support-matrix", false, "list the targets and processors")
}

func (o *options) languageFlags(s section) {
	s.StringArrayVarP(&o.front.Defines, "define", "D", nil, "define a macro: `name[=value]`")
	s.StringArrayVarP(&o.front.IncludePaths, "include-dir", "I", nil, "search `folder` for #include files")
	s.choice(&o.front.MathLib, "math-lib", "the maths functions to use", "default", "fast", "system", "svml")
	s.toggle(&o.front.WrapSignedInt, "wrap-signed-int", "no-wrap-signed-int", "make signed overflow wrap around")
	s.toggle(&o.front.ExternalOnly, "no-internal-export-functions", "internal-export-functions", "let only C call export functions")
	s.BoolVar(&o.front.LLVMIntrinsics, "enable-llvm-intrinsics", false, "allow calls of @llvm.* intrinsics")
	s.Int64Var(&o.front.ForceAlignment, "force-alignment", 0, "align what new returns to `N` bytes")
	s.BoolVar(&o.front.NoStdlib, "nostdlib", false, "leave out the standard library")
}

func (o *options) codeFlags(s section) {
	s.IntVarP(&o.level, "optimize", "O", 2, "optimise at `level` 0 (none), 1 (for size), 2 or 3 (for speed)")
	s.StringArrayVar(&o.opt, "opt", nil, "set an `option`: disable-assertions, disable-fma, disable-gathers,\ndisable-scatters, disable-loop-unroll, disable-zmm, fast-math,\nreset-ftz-daz")
	s.BoolVarP(&o.front.Debug, "debug-info", "g", false, "describe lines and variables to debuggers")
	s.choice(&o.dwarfVersion, "dwarf-version", "like -g, in this version of DWARF", "2", "3", "4", "5")
	s.BoolVar(&o.instrument, "instrument", false, "call ISPCInstrument with the active lanes at each branch")
	s.choice(&o.addressing, "addressing", "with 32, an index made from a NaN is 0, as under ispc", "32", "64")
	s.BoolVar(&o.largePIC, "PIC", false, "put no limit on the global offset table")
	s.choice(&o.codeModel, "mcmodel", "the code model", "small", "large")
	s.toggle(&o.functionSections, "ffunction-sections", "fno-function-sections", "give each function a section")
	s.BoolVar(&o.framePointer, "no-omit-frame-pointer", false, "keep frame pointers, for profilers")
	s.choice(&o.stackProtector, "stack-protector", "guard stack frames", "none", "on", "strong", "all").NoOptDefVal = "on"
	s.BoolVar(&o.dllExport, "dllexport", false, "export non-static functions from a Windows DLL")
	s.StringVar(&o.darwinVersion, "darwin-version-min", "", "the oldest `release` of macOS or iOS to run on")
	s.choice(&o.asmSyntax, "x86-asm-syntax", "the style of --emit-asm", "att", "intel")
}

func (o *options) messageFlags(s section) {
	s.BoolVar(&o.policy.NoWarnings, "woff", false, "show no warnings")
	s.BoolVar(&o.policy.NoPerfWarnings, "wno-perf", false, "show no performance warnings")
	s.BoolVar(&o.policy.WarningsAsErrors, "werror", false, "treat warnings as errors")
	s.BoolVar(&o.quiet, "quiet", false, "show no diagnostics at all")
	s.IntVar(&o.errorLimit, "error-limit", 0, "stop showing errors after `N`")
	s.BoolVar(&o.color, "colored-output", false, "use colour even when not on a terminal")
	s.choice(&o.diagnostics, "diagnostics", "the form of diagnostics", "text", "json")
	s.choice(&o.explain, "explain", "say what the optimiser did, and where", "text", "json").NoOptDefVal = "text"
	s.BoolVar(&o.help, "help", false, "show this text")
	s.BoolVar(&o.showVersion, "version", false, "show the version")
	s.choice(&o.completion, "completion", "write a completion script for a shell", "bash", "zsh", "fish")
}

func (o *options) developerFlags(s section) {
	s.StringSliceVar(&o.dumpAfter, "dump-after", nil, "print the IR after these `passes`; also build, lower and all")
	s.StringSliceVar(&o.disabledPasses, "disable-pass", nil, "skip these `passes`")
	s.BoolVar(&o.verify, "verify", false, "check the IR after every pass, and LLVM's too")
	s.BoolVar(&o.timePasses, "time-passes", false, "show how long each stage took")
	s.BoolVar(&o.debug, "debug", false, "show the details of an internal error")
	s.BoolVar(&o.help, "help-dev", false, "")
	s.Lookup("help-dev").Hidden = true
}

// compatibilityFlags are those of ispc's that change no result here, and those that we refuse.
func compatibilityFlags(s section) {
	for _, name := range strings.Fields(`pic nocpp no-vectorcall include-float16-conversions discard-value-names
		no-discard-value-names sample-profiling-debug-info time-trace`) {
		s.Bool(name, false, "")
	}
	s.String("profile-sample-use", "", "")
	s.Int("time-trace-granularity", 0, "")
	const gpu = "spmdc compiles for CPUs only"
	for _, refused := range [][2]string{
		{"emit-spirv", gpu}, {"emit-zebin", gpu}, {"dev-stub", gpu}, {"host-stub", gpu},
		{"nanobind-wrapper", "call the functions in the header that -h writes"},
		{"vectorcall", "spmdc uses the standard calling convention of Windows"},
		{"ignore-preprocessor-errors", "a program with errors is never compiled"},
	} {
		s.BoolFunc(refused[0], "", func(string) error { return fmt.Errorf("--%s is not supported: %s", refused[0], refused[1]) })
	}
}

// action declares a flag without a value.
func (s section) action(name, usage string, act func()) {
	s.BoolFunc(name, usage, func(value string) error {
		if value != "true" {
			return fmt.Errorf("--%s takes no value", name)
		}
		act()
		return nil
	})
}

// toggle declares a flag and, unlisted, its opposite. The later one wins.
func (s section) toggle(value *bool, on, off, usage string) {
	s.action(on, usage, func() { *value = true })
	s.action(off, "", func() { *value = false })
	s.Lookup(off).Hidden = true
}

const choicesKey = "choices"

// choice declares a flag that takes one of a few words.
func (s section) choice(value *string, name, usage string, choices ...string) *pflag.Flag {
	s.Func(name, usage, func(word string) error {
		if !slices.Contains(choices, word) {
			return fmt.Errorf("--%s takes %s, not %q", name, strings.Join(choices, " or "), word)
		}
		*value = word
		return nil
	})
	flag := s.Lookup(name)
	flag.Annotations = map[string][]string{choicesKey: choices}
	return flag
}

// parse fills o from the arguments.
func (o *options) parse(args []string) error {
	all := pflag.NewFlagSet("spmdc", pflag.ContinueOnError)
	all.SetOutput(io.Discard)
	for _, s := range o.flags() {
		all.AddFlagSet(s.FlagSet)
	}
	if err := all.Parse(addDashes(args)); err != nil {
		return rewordFlagError(err)
	}
	if all.NArg() > 1 {
		return fmt.Errorf("spmdc compiles one file at a time, and was given %q and %q", all.Arg(0), all.Arg(1))
	}
	o.input = all.Arg(0)
	o.front.Debug = o.front.Debug || o.dwarfVersion != ""
	o.front.NoAssertions, o.front.NoFMA = o.has("disable-assertions"), o.has("disable-fma")
	o.front.FastMath = slices.ContainsFunc(o.opt, func(opt string) bool { return strings.HasPrefix(opt, "fast-math") })
	if o.has("disable-loop-unroll") {
		o.disabledPasses = append(o.disabledPasses, "unroll")
	}
	o.front.Now = time.Now()
	if seconds, err := strconv.ParseInt(os.Getenv("SOURCE_DATE_EPOCH"), 10, 64); err == nil {
		o.front.Now = time.Unix(seconds, 0).UTC()
	}
	return o.validate()
}

// has reports whether --opt=name was given.
func (o *options) has(name string) bool { return slices.Contains(o.opt, name) }

var (
	honouredOpts = strings.Fields(`disable-assertions disable-fma disable-gathers disable-scatters disable-loop-unroll disable-zmm
		fast-math fast-math:legacy fast-math:balanced fast-math:aggressive reset-ftz-daz`)

	// These permit liberties, or switch parts of ispc's optimiser.
	ignoredOpts = strings.Fields(`fast-masked-vload force-aligned-memory disable-apx enable-ldst-vectorizer enable-slp-vectorizer disable-all-on-optimizations
		disable-blended-masked-stores disable-blending-removal disable-coalescing disable-coherent-control-flow
		disable-gather-scatter-flattening disable-gather-scatter-optimizations disable-uniform-control-flow
		disable-uniform-memory-optimizations disable-handle-pseudo-memory-ops`)
)

func (o *options) validate() error {
	if o.level < 0 || o.level > 3 {
		return fmt.Errorf("-O takes a level from 0 to 3, not %d", o.level)
	}
	if n := o.front.ForceAlignment; n < 0 || n&(n-1) != 0 || n > 1<<30 {
		return fmt.Errorf("--force-alignment takes a power of two, not %d", n)
	}
	for _, opt := range o.opt {
		if !slices.Contains(honouredOpts, opt) && !slices.Contains(ignoredOpts, opt) && !strings.HasPrefix(opt, "disable-apx=") {
			return fmt.Errorf("unknown option --opt=%s; the options are %s", opt, strings.Join(honouredOpts, ", "))
		}
	}
	for part := range strings.FieldsFuncSeq(o.darwinVersion, func(r rune) bool { return r == '.' }) {
		if _, err := strconv.ParseUint(part, 10, 8); err != nil {
			return fmt.Errorf("--darwin-version-min takes a release such as 12.0, not %q", o.darwinVersion)
		}
	}
	if err := knownPasses(o.disabledPasses, passes.Names()); err != nil {
		return err
	}
	return knownPasses(o.dumpAfter, dumpPoints())
}

// dumpPoints are the values of --dump-after.
func dumpPoints() []string {
	return slices.Concat([]string{"build"}, passes.Names(), []string{"lower", "all"})
}

func knownPasses(names, known []string) error {
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("unknown pass %q; the passes are %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}
