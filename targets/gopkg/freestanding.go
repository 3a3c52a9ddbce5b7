package gopkg

import (
	"strings"

	"spmdc/frontend/source"
	"spmdc/spmdcfg"
)

// site is where the user's code uses a library function.
type site struct {
	pos  source.Pos
	name string
}

// named lists the functions and globals that v names.
func named(v *spmdcfg.Value) []any {
	var symbols []any
	add := func(operands []*spmdcfg.Value) {
		for _, operand := range operands {
			if operand.Op == spmdcfg.OpFunc || operand.Op == spmdcfg.OpGlobal {
				symbols = append(symbols, operand.Aux)
			}
		}
	}
	add(v.Args)
	for _, r := range v.Regions {
		add(r.Out)
	}
	return symbols
}

// blameLibraryUses maps what library functions name to the first of the
// user's calls that leads there. After inlining, that can no longer be seen.
func blameLibraryUses(m *spmdcfg.Module) map[any]site {
	blame := map[any]site{}
	var follow func(symbol any, use site)
	follow = func(symbol any, use site) {
		if _, seen := blame[symbol]; seen {
			return
		}
		blame[symbol] = use
		if fn, ok := symbol.(*spmdcfg.Func); ok && fn.Body != nil {
			fn.Body.Walk(func(v *spmdcfg.Value) {
				for _, inner := range named(v) {
					follow(inner, use)
				}
			})
		}
	}
	eachValue(m, func(fn *spmdcfg.Func, v *spmdcfg.Value) {
		if callee := calleeOf(v); callee != nil && callee.Library && callee.Body != nil && !fn.Library {
			follow(callee, site{v.Pos, callee.SourceName})
		}
	})
	return blame
}

// keywords gives the construct that a function serves.
var keywords = map[string]string{
	"ISPCAlloc": "launch", "ISPCLaunch": "launch", "ISPCSync": "launch",
	"printf": "print", "fflush": "print", "posix_memalign": "new", "free": "delete",
}

// inspector looks for what cannot run as a block of Go assembly.
type inspector struct {
	*Variant
	written  map[*spmdcfg.Global]bool
	active   map[*spmdcfg.Func]bool // false once a function is done
	reported map[string]bool
}

// requireFreestanding reports each construct that the kernels reach and that needs cgo.
func (v *Variant) requireFreestanding(m *spmdcfg.Module) {
	in := &inspector{Variant: v, written: writtenGlobals(m), active: map[*spmdcfg.Func]bool{}, reported: map[string]bool{}}
	for _, k := range v.kernels {
		in.function(k.fn)
	}
	for _, g := range m.Globals {
		g.Const = g.Const || !g.Extern && !in.written[g]
	}
}

// writtenGlobals finds the globals that are used for more than reading.
func writtenGlobals(m *spmdcfg.Module) map[*spmdcfg.Global]bool {
	written := map[*spmdcfg.Global]bool{}
	mark := func(operands []*spmdcfg.Value) {
		for _, operand := range operands {
			if g, ok := operand.Root().Aux.(*spmdcfg.Global); ok {
				written[g] = true
			}
		}
	}
	for _, fn := range m.Funcs {
		if fn.Body == nil {
			continue
		}
		fn.Body.WalkRegions(func(r *spmdcfg.Region) {
			mark(r.Out)
			for _, v := range r.Values {
				switch {
				case v.Op == spmdcfg.OpMemCopy || v.Op == spmdcfg.OpMemMove:
					mark(v.Args[:1])
				case v.Op != spmdcfg.OpPtrAdd && v.Op != spmdcfg.OpLoad && v.Op != spmdcfg.OpPackLoad && v.Op != spmdcfg.OpPrefetch:
					mark(v.Args)
				}
			}
		})
	}
	return written
}

func (in *inspector) refuse(pos source.Pos, construct string) {
	if !in.reported[construct] {
		in.reported[construct] = true
		in.diagnostics.Errorf(pos, "%s needs --emit-go=cgo", construct).
			Notef(0, "without cgo, a kernel is a block of read-only code with a stack of fixed size")
	}
}

func (in *inspector) function(fn *spmdcfg.Func) {
	if _, seen := in.active[fn]; seen {
		return
	}
	in.active[fn] = true
	fn.Body.Walk(func(v *spmdcfg.Value) {
		switch {
		case v.Op == spmdcfg.OpAlloca:
			in.refuse(v.Pos, "'alloca'")
		case v.Op == spmdcfg.OpCall && v.Callee() == nil:
			in.refuse(v.Pos, "a call through a function pointer")
		case v.Op == spmdcfg.OpCall:
			in.call(v, v.Callee())
		}
		for _, symbol := range named(v) {
			if g, ok := symbol.(*spmdcfg.Global); ok {
				in.global(v.Pos, g)
			}
		}
	})
	in.active[fn] = false
}

func (in *inspector) call(v *spmdcfg.Value, callee *spmdcfg.Func) {
	use, fromLibrary := in.blame[callee]
	switch {
	case in.active[callee]:
		in.refuse(v.Pos, "the recursive call of '"+callee.SourceName+"'")
	case callee.Body != nil:
		in.function(callee)
	case strings.HasPrefix(callee.Name, "llvm."), strings.HasPrefix(callee.Name, "spmdc."): // LLVM or lowering defines these
	case keywords[callee.Name] != "":
		in.refuse(v.Pos, "'"+keywords[callee.Name]+"'")
	case fromLibrary:
		in.refuse(use.pos, "'"+use.name+"'")
	default:
		in.refuse(v.Pos, "the call of the external function '"+callee.SourceName+"'")
	}
}

func (in *inspector) global(pos source.Pos, g *spmdcfg.Global) {
	var kind string
	switch {
	case g.Extern:
		kind = "the external variable"
	case !g.Const && in.written[g]:
		kind = "the writable global"
	case len(g.Relocs) > 0:
		kind = "the table of pointers"
	default:
		return
	}
	if use, fromLibrary := in.blame[g]; fromLibrary {
		in.refuse(use.pos, "'"+use.name+"'")
	} else {
		in.refuse(pos, kind+" '"+g.Name+"'")
	}
}
