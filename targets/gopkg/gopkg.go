// Package gopkg turns the export functions of a module into a Go package. It
// imports spmdcfg, targets and its own subpackages.
//
// A Variant follows the compilation for one target, and rewrites the module at
// three points: Prepare before the passes, Guard before those that tune, and
// Finish after them. Files joins the variants' objects into the package.
//
// Each kernel ends up as an entry function that takes the address of its
// arguments as Go has laid them out in memory, so neither side needs the
// other's calling convention, and a call record, through which a check that
// fails leaves the kernel and says why.
package gopkg

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"

	"spmdc/frontend/source"
	"spmdc/spmdcfg"
	"spmdc/targets"
	"spmdc/targets/gopkg/guard"
	"spmdc/targets/llvm"
)

// DefaultTargets names the variants of a package, unless its author chooses others.
func DefaultTargets() []string { return []string{"sse2", "avx2", "avx512skx", "neon"} }

// Options say what package to write.
type Options struct {
	Package   string // its name
	Source    string // the path of the input
	Text      []byte // its contents
	Cgo       bool   // call through cgo, and allow the whole language
	Unchecked bool   // leave out the checks
}

// symbolPrefix keeps the symbols of a cgo package apart from those of others in the program.
func (o Options) symbolPrefix() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %v %s", o.Package, o.Unchecked, o.Text))
	return fmt.Sprintf("spmdc_%x_", sum[:6])
}

// Variant is the package's code for one target.
type Variant struct {
	Target *targets.Target
	Object []byte // what LLVM makes of the finished module; set by the caller

	opts        Options
	prefix      string
	diagnostics *source.Diagnostics
	kernels     []*kernel
	blame       map[any]site
	listSpans   bool // some check looks for a pointer among the call record's spans
}

// NewVariant starts the variant for a target. What a Go package cannot do is reported to diagnostics.
func NewVariant(t *targets.Target, diagnostics *source.Diagnostics, opts Options) *Variant {
	return &Variant{Target: t, opts: opts, prefix: opts.symbolPrefix(), diagnostics: diagnostics}
}

// Configure adds what the package needs of LLVM to o.
func (v *Variant) Configure(o *llvm.Options) {
	o.Format = llvm.Object
	if v.opts.Cgo {
		return
	}
	o.Flags = append(o.Flags, "-function-sections", "-data-sections", "-stack-size-section")
	if v.Target.Arch == targets.AArch64 {
		// These belong to the operating system, to Go's assembler and to the goroutine.
		o.Features = append(o.Features, "+reserve-x18", "+reserve-x27", "+reserve-x28")
	} else {
		// Arguments that are pushed would be missing from the stack sizes.
		o.Flags = append(o.Flags, "-no-x86-call-frame-opt")
	}
}

// Prepare finds the kernels of a module that no pass has seen, and hides all else in it.
func (v *Variant) Prepare(m *spmdcfg.Module) {
	for _, fn := range m.Funcs {
		if fn.Export != nil && fn.Body != nil {
			v.kernels = append(v.kernels, v.newKernel(fn))
			// The C entry point is one call, and the checks need to see its parameters in use.
			for _, call := range fn.Body.Values {
				if callee := calleeOf(call); callee != nil {
					callee.Inline = spmdcfg.InlineAlways
				}
			}
		} else if fn.Body != nil {
			fn.Internal = true
		}
	}
	for _, g := range m.Globals {
		g.Internal = !g.Extern && !g.Weak
	}
	if v.opts.Cgo {
		v.divertTasks(m)
	} else {
		v.blame = blameLibraryUses(m)
	}
	if !v.opts.Unchecked {
		inlinePointerUsers(m)
	}
}

// Guard adds the checks to a module that is inlined but not yet tuned.
func (v *Variant) Guard(m *spmdcfg.Module) error {
	records := v.passRecords(m)
	v.divertAssertions(m, records)
	if !v.opts.Cgo {
		v.requireFreestanding(m)
	}
	if v.diagnostics.HasErrors() {
		return nil
	}
	estimator := guard.NewEstimator(m)
	for _, k := range v.kernels {
		k.estimate(estimator)
	}
	for _, fn := range m.Funcs {
		if records[fn] == nil {
			continue
		}
		guarded := guard.Func{Func: fn, Width: m.Width, Record: records[fn], Where: v.where}
		if i := slices.IndexFunc(v.kernels, func(k *kernel) bool { return k.fn == fn }); i >= 0 {
			guarded.Spans, guarded.Copies = v.kernels[i].memory()
		}
		if !v.opts.Unchecked && !isTrusted(fn) {
			v.listSpans = guard.Insert(guarded) || v.listSpans
		}
	}
	dropUnusedRecords(m, records)
	return nil
}

// Finish gives the kernels the form that Go calls, and spells out their checks.
func (v *Variant) Finish(m *spmdcfg.Module) {
	if v.diagnostics.HasErrors() {
		return
	}
	for _, k := range v.kernels {
		k.becomeEntry(v.prefix+v.name()+"_"+k.fn.Name, v.listSpans)
	}
	guard.Expand(m)
}

// where spells a place without its folder, so that the output is the same from anywhere.
func (v *Variant) where(pos source.Pos) string {
	at := v.diagnostics.Set.Position(pos)
	if at.File == "" {
		return filepath.Base(v.opts.Source)
	}
	return fmt.Sprintf("%s:%d", filepath.Base(at.File), at.Line)
}
