// Package instrument makes a program report its active lanes as it runs, by
// calling the application's
//
//	void ISPCInstrument(const char *file, const char *note, int line, uint64_t mask);
//
// It imports spmdcfg and frontend/source.
package instrument

import (
	"cmp"
	"fmt"
	"slices"

	"spmdc/frontend/source"
	"spmdc/spmdcfg"
)

const callbackName = "ISPCInstrument"

type instrumenter struct {
	module   *spmdcfg.Module
	sources  *source.Set
	callback *spmdcfg.Func
	texts    map[string]*spmdcfg.Global
}

// Module adds a report at the start of each of the user's functions, of each arm
// of an if and of each iteration. It must come before the passes, which merge those.
func Module(m *spmdcfg.Module, sources *source.Set) {
	in := &instrumenter{module: m, sources: sources, texts: map[string]*spmdcfg.Global{}}
	sig := spmdcfg.Signature{
		Convention: spmdcfg.C,
		Params:     []spmdcfg.Param{{Type: spmdcfg.Ptr}, {Type: spmdcfg.Ptr}, {Type: spmdcfg.I32}, {Type: spmdcfg.I64}},
	}
	if i := slices.IndexFunc(m.Funcs, func(fn *spmdcfg.Func) bool { return fn.Name == callbackName }); i >= 0 {
		in.callback = m.Funcs[i]
	} else {
		in.callback = spmdcfg.NewFunc(callbackName, sig)
		m.Funcs = append(m.Funcs, in.callback)
	}
	for _, fn := range m.Funcs {
		// An export function's entry point only calls its body.
		if fn.Body != nil && !fn.Library && fn.Export == nil && fn != in.callback {
			in.function(fn)
		}
	}
}

var notes = map[spmdcfg.Op][]string{
	spmdcfg.OpIf:      {"if: true", "if: false"},
	spmdcfg.OpLoop:    {"loop iteration"},
	spmdcfg.OpForeach: {"foreach body"},
}

func (in *instrumenter) function(fn *spmdcfg.Func) {
	fn.Body.Walk(func(v *spmdcfg.Value) {
		for i, note := range notes[v.Op] {
			if r := v.Regions[i]; len(r.Values) > 0 {
				in.report(fn, r, cmp.Or(v.Pos, fn.Pos), note)
			}
		}
	})
	in.report(fn, fn.Body, fn.Pos, "function entry")
}

func (in *instrumenter) report(fn *spmdcfg.Func, r *spmdcfg.Region, pos source.Pos, note string) {
	at, rest := in.sources.Position(pos), r.Values
	r.Values = nil
	c := &spmdcfg.Cursor{Func: fn, Region: r, Pos: pos}
	mask := c.Emit(spmdcfg.OpBallot, spmdcfg.I64, c.Emit(spmdcfg.OpActive, spmdcfg.Bool))
	c.Call(in.callback, fn.GlobalAddr(in.text(at.File)), fn.GlobalAddr(in.text(note)), c.Const(spmdcfg.I32, int64(at.Line)), mask)
	r.Values = append(r.Values, rest...)
}

func (in *instrumenter) text(s string) *spmdcfg.Global {
	if in.texts[s] == nil {
		in.texts[s] = &spmdcfg.Global{
			Name: fmt.Sprint("instrument.", len(in.texts)), Size: int64(len(s)) + 1, Align: 1, Internal: true, Const: true, Init: []byte(s),
		}
		in.module.Globals = append(in.module.Globals, in.texts[s])
	}
	return in.texts[s]
}
