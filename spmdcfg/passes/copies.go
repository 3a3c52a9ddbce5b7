package passes

import (
	"fmt"

	"spmdc/spmdcfg"
)

// canCopyCallee reports whether a call could go to a copy of its callee with another signature.
func canCopyCallee(call *spmdcfg.Value) bool {
	callee := call.Callee()
	return callee != nil && callee.Body != nil && callee.Sig.Convention <= spmdcfg.Unmasked && matches(call, callee)
}

// namer holds the names of a module's functions.
type namer map[string]bool

func (o *optimiser) newNamer() namer {
	names := namer{}
	for _, fn := range o.module.Funcs {
		names[fn.Name] = true
	}
	return names
}

// fresh takes an unused name. A dot cannot occur in one from the source.
func (names namer) fresh(base string) string {
	for n := 1; ; n++ {
		if name := fmt.Sprint(base, ".", n); !names[name] {
			names[name] = true
			return name
		}
	}
}

// newCopy adds an internal function like original, with another signature and an empty body.
func (o *optimiser) newCopy(original *spmdcfg.Func, sig spmdcfg.Signature, names namer) *spmdcfg.Func {
	fn := spmdcfg.NewFunc(names.fresh(original.Name), sig)
	fn.SourceName, fn.Internal, fn.Library, fn.Inline, fn.Pos = original.SourceName, true, original.Library, original.Inline, original.Pos
	fn.Define()
	o.module.Funcs = append(o.module.Funcs, fn)
	return fn
}
