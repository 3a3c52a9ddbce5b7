package passes

import "spmdc/spmdcfg"

// findPrivate marks the stores through a pointer parameter that every caller
// points at one of its own variables, as with references and struct results.
// Such a store can blend with the old value, which is far cheaper than a masked
// store on most machines.
func (o *optimiser) findPrivate() {
	shared := map[*spmdcfg.Value]bool{}
	passedOn := map[*spmdcfg.Value][]*spmdcfg.Value{} // from a parameter to those that it is an argument for
	var share func(params ...*spmdcfg.Value)
	share = func(params ...*spmdcfg.Value) {
		for _, p := range params {
			if !shared[p] {
				shared[p] = true
				share(passedOn[p]...)
			}
		}
	}
	var outside []*spmdcfg.Value // the parameters that may get any pointer
	for _, g := range o.module.Globals {
		for _, r := range g.Relocs {
			if r.Func != nil {
				outside = append(outside, r.Func.Params...)
			}
		}
	}
	defined := o.defined()
	for _, fn := range defined {
		if !fn.Internal {
			outside = append(outside, fn.Params...)
		}
		forEachUse(fn.Body, func(used, user *spmdcfg.Value) {
			callee, ok := used.Aux.(*spmdcfg.Func)
			if !ok {
				return
			}
			for i, p := range callee.Params {
				if !isCallOf(user, callee) {
					outside = append(outside, p)
				} else if root := user.Args[i+1].Root(); isPointerParam(root) {
					passedOn[root] = append(passedOn[root], p)
				} else if root.Op != spmdcfg.OpSlot {
					outside = append(outside, p)
				}
			}
		})
	}
	share(outside...)
	for _, fn := range defined {
		fn.Body.Walk(func(v *spmdcfg.Value) {
			if v.Op == spmdcfg.OpStore && v.Has(spmdcfg.Lanewise) && isPointerParam(v.Args[0].Root()) && !shared[v.Args[0].Root()] {
				v.Flags |= spmdcfg.Private
			}
		})
	}
}

// isCallOf reports whether v calls fn, and makes no other use of its address.
func isCallOf(v *spmdcfg.Value, fn *spmdcfg.Func) bool {
	if v == nil || v.Op != spmdcfg.OpCall || v.Callee() != fn || !matches(v, fn) {
		return false
	}
	for _, arg := range v.Args[1:] {
		if arg == v.Args[0] {
			return false
		}
	}
	return true
}
