// Package build turns a checked program into the structured IR. It makes no
// attempt at SSA: every variable is a slot, and passes do the rest. It imports
// spmdcfg and the front end's typed tree, types and positions.
package build

import (
	"strconv"
	"strings"

	"spmdc/frontend/typed"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

// Config is what building depends on besides the program.
type Config struct {
	Target  string // its name, which ends mangled symbols so that targets can be linked together
	Windows bool   // the C library is Microsoft's
	Debug   bool   // describe every variable for debuggers
}

// libmPrefix lets the library declare a C function that has the name of one of its own.
const libmPrefix = "__libm_"

type builder struct {
	cfg    Config
	layout *types.Layout
	module *spmdcfg.Module

	funcs   map[*typed.Func]*spmdcfg.Func
	linked  map[string]*spmdcfg.Func // by symbol, those that other objects see or define
	thunks  map[*typed.Func]*spmdcfg.Func
	globals map[*typed.Var]*spmdcfg.Global
	tables  map[*typed.Var]*typed.Var // see uniformTable
	texts   map[string]*spmdcfg.Global
	data    map[dataKey]*spmdcfg.DataType

	pending []func() // definitions that are needed and not yet built
}

// Module builds what other objects can see of a program without errors, and whatever that needs.
func Module(program *typed.Program, cfg Config) *spmdcfg.Module {
	b := &builder{
		cfg: cfg, layout: program.Layout, module: &spmdcfg.Module{Width: program.Layout.Width},
		funcs: map[*typed.Func]*spmdcfg.Func{}, linked: map[string]*spmdcfg.Func{}, thunks: map[*typed.Func]*spmdcfg.Func{},
		globals: map[*typed.Var]*spmdcfg.Global{}, tables: map[*typed.Var]*typed.Var{},
		texts: map[string]*spmdcfg.Global{}, data: map[dataKey]*spmdcfg.DataType{},
	}
	for _, v := range program.Globals {
		b.global(v)
	}
	for _, f := range program.Funcs {
		b.function(f)
		if f.Export {
			b.entryPoint(f)
		}
	}
	for _, sig := range program.ExternC {
		b.module.ExternC = append(b.module.ExternC, b.dataType(types.FunctionOf(sig)))
	}
	for _, f := range program.Elsewhere {
		b.module.Elsewhere = append(b.module.Elsewhere, b.exportType(f))
	}
	for i := 0; i < len(b.pending); i++ {
		b.pending[i]()
	}
	b.nameInternals()
	return b.module
}

// function gives the IR function for f, and has its body built if it has one.
func (b *builder) function(f *typed.Func) *spmdcfg.Func {
	if fn := b.funcs[f]; fn != nil {
		return fn
	}
	sig := b.signature(f.Sig)
	if f.Body == nil {
		b.funcs[f] = b.external(b.symbol(f), sig)
		b.funcs[f].SourceName, b.funcs[f].Pos = f.Name, f.Pos
		return b.funcs[f]
	}
	fn := b.define(b.symbol(f), sig, f, f.Internal || f.Export && f.ExternalOnly)
	fn.Inline, fn.Library = f.Inline, f.Library
	b.funcs[f] = fn
	b.pending = append(b.pending, func() { b.body(fn, f) })
	return fn
}

// define adds a function that stands for f in the source, and is yet to get its body.
func (b *builder) define(symbol string, sig spmdcfg.Signature, f *typed.Func, internal bool) *spmdcfg.Func {
	fn := spmdcfg.NewFunc(symbol, sig)
	fn.SourceName, fn.Pos, fn.Internal = f.Name, f.Pos, internal
	b.module.Funcs = append(b.module.Funcs, fn)
	if !internal {
		b.linked[symbol] = fn
	}
	return fn
}

// external gives the function that has a symbol, declaring it if need be. The
// program, the library and the compiler may each declare a C function their own
// way, so a call brings its own signature.
func (b *builder) external(symbol string, sig spmdcfg.Signature) *spmdcfg.Func {
	if b.linked[symbol] == nil {
		b.linked[symbol] = spmdcfg.NewFunc(symbol, sig)
		b.module.Funcs = append(b.module.Funcs, b.linked[symbol])
	}
	return b.linked[symbol]
}

// symbol names f for the linker: name___parameters_target.
func (b *builder) symbol(f *typed.Func) string {
	switch {
	case f.Sig.RegCall:
		return "__regcall3__" + f.Name
	case f.Unmangled && f.Library:
		return strings.TrimPrefix(f.Name, libmPrefix)
	case f.Unmangled && !f.Export:
		return f.Name
	}
	params := f.Sig.MangleParams()
	if f.Instance != "" {
		params = f.Instance + "___" + f.Sig.Result.Unqualified().Mangle() + params
	}
	if !f.Sig.TakesMask() {
		params += "_unmasked"
	}
	return symbolText.Replace(f.Name + "___" + params + "_" + b.cfg.Target)
}

// symbolText spells out what an operator's or a target's name holds and a symbol may not.
var symbolText = strings.NewReplacer(
	"operator-", "operator_minus", "-", "_", ".", "_", "+", "_plus", "*", "_times", "/", "_over", "%", "_rem",
	"<", "_less", ">", "_more", "=", "_is", "!", "_not", "&", "_and", "|", "_or", "^", "_xor", "~", "_flip",
)

// nameInternals renames the internal symbols whose names are taken.
func (b *builder) nameInternals() {
	uses := map[string]int{}
	var internal []*string
	note := func(name *string, isInternal bool) {
		if isInternal {
			internal = append(internal, name)
		} else {
			uses[*name] = 1
		}
	}
	for _, g := range b.module.Globals {
		note(&g.Name, g.Internal)
	}
	for _, fn := range b.module.Funcs {
		note(&fn.Name, fn.Internal)
	}
	for _, name := range internal {
		if uses[*name]++; uses[*name] > 1 {
			*name += "." + strconv.Itoa(uses[*name])
		}
	}
}

// signature says how the IR calls a function of the source.
func (b *builder) signature(sig *types.Signature) spmdcfg.Signature {
	s := spmdcfg.Signature{Convention: spmdcfg.Masked}
	switch {
	case sig.Intrinsic:
		s.Convention = spmdcfg.Intrinsic
	case sig.RegCall:
		s.Convention = spmdcfg.RegCall
	case sig.VectorCall:
		s.Convention = spmdcfg.VectorCall
	case sig.ExternC:
		s.Convention = spmdcfg.C
	case sig.Unmasked:
		s.Convention = spmdcfg.Unmasked
	}
	if result := b.param(sig.Result, sig.ExternC); sig.Result.IsAggregate() {
		result.Returned = sig.ExternC
		s.Params = append(s.Params, result)
	} else {
		s.Result = result
	}
	for _, p := range sig.Params {
		s.Params = append(s.Params, b.param(p.Type, sig.ExternC))
	}
	if sig.Task {
		s.Params = append(s.Params, taskParams()...)
	}
	return s
}

func (b *builder) param(t *types.Type, forC bool) spmdcfg.Param {
	switch {
	case !t.IsAggregate():
		isNarrow := t.IsInteger() && t.IR().Bits() < 32 // any function pointer may lead to C, which wants these extended
		return spmdcfg.Param{Type: t.IR(), Varying: t.IsVarying(), Unsigned: isNarrow && t.IsUnsigned()}
	case forC:
		return spmdcfg.Param{Type: spmdcfg.Ptr, ByValue: b.dataType(t)}
	}
	return spmdcfg.Param{Type: spmdcfg.Ptr}
}

// exportType describes an export function for the header.
func (b *builder) exportType(f *typed.Func) *spmdcfg.DataType {
	t := *b.dataType(types.FunctionOf(f.Sig))
	t.Name, t.Doc = f.Name, f.Doc
	return &t
}

// entryPoint adds the function through which C calls an export function.
func (b *builder) entryPoint(f *typed.Func) {
	sig := *f.Sig
	sig.ExternC = true
	entry := b.define(f.Name, b.signature(&sig), f, false)
	entry.Export = b.exportType(f)
	cursor := entry.Define()
	if call := cursor.Call(b.function(f), entry.Params...); call.Type != spmdcfg.Void {
		entry.Body.Out = []*spmdcfg.Value{call}
	}
	b.pending = append(b.pending, func() { // after the body, which names its parameters
		for i, param := range b.function(f).Params {
			entry.Params[i].Aux = param.Aux
		}
	})
}
