package gopkg

import (
	"slices"
	"strings"

	"spmdc/spmdcfg"
	"spmdc/targets/gopkg/guard"
)

// eachValue calls visit on every value of every function that m defines.
func eachValue(m *spmdcfg.Module, visit func(*spmdcfg.Func, *spmdcfg.Value)) {
	for _, fn := range m.Funcs {
		if fn.Body != nil {
			fn.Body.Walk(func(v *spmdcfg.Value) { visit(fn, v) })
		}
	}
}

// calleeOf is the function that v calls by name, or nil.
func calleeOf(v *spmdcfg.Value) *spmdcfg.Func {
	if v.Op != spmdcfg.OpCall {
		return nil
	}
	return v.Callee()
}

// maxInlined bounds, in values, a function that is inlined for the sake of its checks.
const maxInlined = 20000

// inlinePointerUsers asks for the functions that take or return pointers to be
// inlined, so that their checks know which object each pointer belongs to.
func inlinePointerUsers(m *spmdcfg.Module) {
	sizes := map[*spmdcfg.Func]int{}
	var size func(fn *spmdcfg.Func) int
	size = func(fn *spmdcfg.Func) int {
		if _, known := sizes[fn]; !known && fn.Body != nil {
			sizes[fn] = maxInlined // what recursion sees
			total := 0
			fn.Body.Walk(func(v *spmdcfg.Value) {
				if total++; calleeOf(v) != nil && usesPointers(v.Callee()) {
					total += size(v.Callee())
				}
			})
			sizes[fn] = min(total, maxInlined)
		}
		return sizes[fn]
	}
	for _, fn := range m.Funcs {
		if fn.Internal && usesPointers(fn) && size(fn) < maxInlined {
			fn.Inline = spmdcfg.InlineAlways
		}
	}
}

func usesPointers(fn *spmdcfg.Func) bool {
	isPointer := func(p spmdcfg.Param) bool { return p.Type == spmdcfg.Ptr }
	return fn.Inline != spmdcfg.InlineNever && (isPointer(fn.Sig.Result) || slices.ContainsFunc(fn.Sig.Params, isPointer))
}

// isTrusted reports whether fn is one of the maths library's slow paths, which touch only their own tables.
// A check in one would keep every loop that calls it from running several gangs at once.
func isTrusted(fn *spmdcfg.Func) bool { return fn.Library && fn.Inline == spmdcfg.InlineNever }

func addParam(fn *spmdcfg.Func, t spmdcfg.Type) *spmdcfg.Value {
	param := fn.NewValue(spmdcfg.OpParam, t)
	fn.Params, fn.Sig.Params = append(fn.Params, param), append(slices.Clip(fn.Sig.Params), spmdcfg.Param{Type: t})
	return param
}

// passRecords gives each of the user's functions the call record, and returns their values for it.
// A kernel takes it as a last parameter, after the sizes of its spans. So do the
// others where all calls are by name; under cgo, they ask for their thread's.
func (v *Variant) passRecords(m *spmdcfg.Module) map[*spmdcfg.Func]*spmdcfg.Value {
	for _, k := range v.kernels {
		for range k.spans {
			addParam(k.fn, spmdcfg.I64)
		}
	}
	records := map[*spmdcfg.Func]*spmdcfg.Value{}
	var current *spmdcfg.Func
	if v.opts.Cgo {
		current = spmdcfg.NewFunc(v.prefix+"record", spmdcfg.Signature{Convention: spmdcfg.C, Result: spmdcfg.Param{Type: spmdcfg.Ptr}})
		m.Funcs = append(m.Funcs, current)
	}
	for _, fn := range m.Funcs {
		switch {
		case fn.Body == nil, v.opts.Cgo && fn.Library:
		case fn.Export != nil || !v.opts.Cgo:
			records[fn] = addParam(fn, spmdcfg.Ptr)
		default:
			rest := fn.Body.Values
			fn.Body.Values = nil
			records[fn] = (&spmdcfg.Cursor{Func: fn, Region: fn.Body, Pos: fn.Pos}).Call(current)
			fn.Body.Values = append(fn.Body.Values, rest...)
		}
	}
	eachValue(m, func(fn *spmdcfg.Func, call *spmdcfg.Value) {
		if callee := calleeOf(call); isParam(records[callee]) {
			call.Args, call.Aux = append(slices.Clip(call.Args), records[fn]), &callee.Sig
		}
	})
	return records
}

func isParam(record *spmdcfg.Value) bool { return record != nil && record.Op == spmdcfg.OpParam }

// dropUnusedRecords takes the record away from each function that has no check
// and calls none that has. The passes would assume the worst of a call with a pointer.
func dropUnusedRecords(m *spmdcfg.Module, records map[*spmdcfg.Func]*spmdcfg.Value) {
	kept := map[*spmdcfg.Func]bool{}
	var keeps func(fn *spmdcfg.Func) bool
	keeps = func(fn *spmdcfg.Func) bool {
		if known, seen := kept[fn]; seen {
			return known
		}
		record := records[fn]
		kept[fn] = fn.Export != nil
		fn.Body.Walk(func(v *spmdcfg.Value) {
			if callee := calleeOf(v); isParam(records[callee]) && !keeps(callee) {
				v.Args = v.Args[:len(v.Args)-1]
			}
			kept[fn] = kept[fn] || slices.Contains(v.Args, record)
		})
		switch last := len(fn.Params) - 1; {
		case kept[fn]:
		case isParam(record):
			fn.Params, fn.Sig.Params = fn.Params[:last], fn.Sig.Params[:last]
		default:
			fn.Body.Values = slices.DeleteFunc(fn.Body.Values, func(v *spmdcfg.Value) bool { return v == record })
		}
		return kept[fn]
	}
	for _, fn := range m.Funcs {
		if records[fn] != nil {
			keeps(fn)
		}
	}
}

// divertAssertions makes a failed assert panic, where it would print and abort.
func (v *Variant) divertAssertions(m *spmdcfg.Module, records map[*spmdcfg.Func]*spmdcfg.Value) {
	calls := func(v *spmdcfg.Value, name string) bool { return calleeOf(v) != nil && v.Callee().Name == name }
	for _, fn := range m.Funcs {
		if records[fn] == nil {
			continue
		}
		fn.Body.WalkRegions(func(r *spmdcfg.Region) {
			if len(r.Values) != 3 || !calls(r.Values[0], "printf") || !calls(r.Values[2], "abort") {
				return
			}
			if text, ok := r.Values[0].Args[1].Aux.(*spmdcfg.Global); ok {
				c := &spmdcfg.Cursor{Func: fn, Region: r, Pos: r.Values[0].Pos}
				_, condition, _ := strings.Cut(strings.Trim(string(text.Init), " \n\x00"), "Assertion failed: ")
				r.Values = nil
				guard.Fail(c, records[fn], v.where(c.Pos), "assertion failed: "+strings.ReplaceAll(condition, "%%", "%"))
			}
		})
	}
}

// divertTasks sends launch and sync through the package's C code, which hands
// the call record to other threads and catches their failed checks.
func (v *Variant) divertTasks(m *spmdcfg.Module) {
	var runtime []*spmdcfg.Func
	for _, name := range []string{"ISPCAlloc", "ISPCLaunch", "ISPCSync"} {
		i := slices.IndexFunc(m.Funcs, func(fn *spmdcfg.Func) bool { return fn.Library && fn.SourceName == name && fn.Body != nil })
		if i < 0 {
			return
		}
		runtime = append(runtime, m.Funcs[i])
	}
	diversions := map[*spmdcfg.Func]*spmdcfg.Func{}
	for _, fn := range runtime[1:] {
		sig := fn.Sig
		sig.Params = slices.Concat(sig.Params, slices.Repeat([]spmdcfg.Param{{Type: spmdcfg.Ptr}}, len(runtime)))
		diversions[fn] = spmdcfg.NewFunc(v.prefix+fn.SourceName, sig)
		m.Funcs = append(m.Funcs, diversions[fn])
	}
	eachValue(m, func(fn *spmdcfg.Func, call *spmdcfg.Value) {
		if diversion := diversions[calleeOf(call)]; diversion != nil {
			call.Args[0], call.Aux = fn.FuncAddr(diversion), &diversion.Sig
			for _, part := range runtime {
				call.Args = append(call.Args, fn.FuncAddr(part))
			}
		}
	})
}
