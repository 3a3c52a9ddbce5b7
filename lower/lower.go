// Package lower turns an spmdcfg module into LLVM IR text. It is the only
// place where control flow becomes masks, and where an access's shape becomes
// a choice of instructions. It imports spmdcfg, targets, targets/cabi,
// frontend/source and lower/llvmir.
//
// Values that meet at the end of a construct go through stack variables, which
// LLVM turns back into registers. Uniform and affine values stay scalars, the
// latter holding lane 0, until something needs their lanes.
package lower

import (
	"fmt"
	"strings"

	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
	"spmdc/targets"
)

// Options are the choices that the command line leaves to lowering.
type Options struct {
	// Name is what linkers call the source file in their messages.
	Name string
	// Freestanding code calls no C library and leaves the area below the stack pointer alone.
	Freestanding bool
	// DLLExport makes a Windows library export every function that is not internal.
	DLLExport bool
	// Debug, if set, adds line tables and variables.
	Debug *Debug
	// Attributes are further LLVM attributes for every function defined.
	Attributes []string
}

// module is the state shared by the functions of one module.
type module struct {
	out    *llvmir.Module
	target *targets.Target
	opts   Options
	debug  *debugInfo
	err    error // the first thing that could not be lowered
}

// Module lowers m for a target of the same width.
func Module(m *spmdcfg.Module, target *targets.Target, opts Options) ([]byte, error) {
	mod := &module{out: llvmir.NewModule(), target: target, opts: opts}
	mod.out.Linef("source_filename = %s", llvmir.Quote(opts.Name))
	mod.debug = newDebugInfo(mod)
	for _, fn := range m.Funcs {
		mod.out.Claim(fn.Name)
	}
	for _, g := range m.Globals {
		mod.global(g)
	}
	for _, fn := range m.Funcs {
		if fn.Body == nil {
			mod.declare(fn)
		} else {
			mod.define(fn)
		}
	}
	mod.out.Linef("\nattributes #0 = { %s }", strings.Join(mod.attributes(), " "))
	mod.debug.finish()
	return mod.out.Bytes(), mod.err
}

func (m *module) failf(format string, args ...any) {
	if m.err == nil {
		m.err = fmt.Errorf(format, args...)
	}
}

func (m *module) attributes() []string {
	attrs := []string{
		"nounwind",
		fmt.Sprintf(`"min-legal-vector-width"="%d"`, m.target.VectorBits),
		fmt.Sprintf(`"prefer-vector-width"="%d"`, m.target.VectorBits),
	}
	if m.opts.Freestanding {
		attrs = append(attrs, "noredzone", `"no-jump-tables"="true"`, `"no-builtins"`, `"no-stack-arg-probe"`)
	} else {
		attrs = append(attrs, "uwtable")
	}
	return append(attrs, m.opts.Attributes...)
}

var scalarTypes = [spmdcfg.NumTypes]llvmir.Type{
	spmdcfg.Void: llvmir.Void, spmdcfg.Bool: llvmir.I1,
	spmdcfg.I8: llvmir.I8, spmdcfg.I16: llvmir.Int(16), spmdcfg.I32: llvmir.I32, spmdcfg.I64: llvmir.I64,
	spmdcfg.F16: llvmir.Half, spmdcfg.F32: llvmir.Float, spmdcfg.F64: llvmir.Double, spmdcfg.Ptr: llvmir.Ptr,
}

// memoryType is the type that stands for t in memory.
func memoryType(t spmdcfg.Type) llvmir.Type {
	if t == spmdcfg.Bool {
		return llvmir.I8
	}
	return scalarTypes[t]
}

// constant spells the scalar of type t with the given bits.
func constant(t spmdcfg.Type, bits int64) llvmir.Value {
	switch {
	case t.IsFloat():
		return llvmir.FloatConst(scalarTypes[t], uint64(bits))
	case t != spmdcfg.Ptr:
		return llvmir.Const(scalarTypes[t], bits)
	case bits == 0:
		return llvmir.Zero(llvmir.Ptr)
	}
	return llvmir.Value{Type: llvmir.Ptr, Text: fmt.Sprintf("inttoptr (i64 %d to ptr)", bits)}
}

func i32(n int) llvmir.Value   { return llvmir.Const(llvmir.I32, int64(n)) }
func i64(n int64) llvmir.Value { return llvmir.Const(llvmir.I64, n) }
