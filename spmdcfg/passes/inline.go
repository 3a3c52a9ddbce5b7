package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// Sizes, in values, that decide inlining.
const (
	inlineSmall  = 40    // worth it anywhere
	inlineHot    = 400   // worth it in a foreach, or to keep a caller's variables in registers
	inlineBudget = 6000  // a caller this large takes only what is small or marked inline
	inlineLimit  = 15000 // a caller this large takes only what is small

	// A module may copy this many values, and this many more for each that it starts with.
	inlineAllowance = 150000
	inlineGrowth    = 4

	// Likewise for the program's own functions that have several callers. Only
	// their copies can multiply, as when each function calls the one before it twice.
	sharedAllowance = 20000
	sharedGrowth    = 2
)

// inline replaces calls with copies of their callees, callees first, and tidies each function.
func (o *optimiser) inline() {
	in := inliner{
		optimiser: o, allowance: inlineAllowance, sharedAllowance: sharedAllowance,
		calls: map[*spmdcfg.Func]int{}, sizes: map[*spmdcfg.Func]int{},
		started: map[*spmdcfg.Func]bool{}, recursive: map[*spmdcfg.Func]bool{},
	}
	for _, fn := range o.defined() {
		size := sizeOf(fn.Body)
		in.allowance += inlineGrowth * size
		in.sharedAllowance += sharedGrowth * size
		forEachUse(fn.Body, func(used, _ *spmdcfg.Value) {
			if used.Op == spmdcfg.OpFunc {
				in.calls[used.Aux.(*spmdcfg.Func)]++
			}
		})
	}
	for _, fn := range o.module.Funcs {
		in.function(fn)
	}
}

type inliner struct {
	*optimiser
	allowance       int // values that may still be copied, other than in small functions
	sharedAllowance int // of those, from shared functions
	calls           map[*spmdcfg.Func]int
	sizes           map[*spmdcfg.Func]int // of the functions that are finished
	started         map[*spmdcfg.Func]bool
	recursive       map[*spmdcfg.Func]bool
}

func (in *inliner) function(fn *spmdcfg.Func) {
	if fn.Body == nil || in.started[fn] {
		_, finished := in.sizes[fn]
		in.recursive[fn] = in.recursive[fn] || !finished
		return
	}
	in.started[fn] = true
	forEachUse(fn.Body, func(used, _ *spmdcfg.Value) {
		if used.Op == spmdcfg.OpFunc {
			in.function(used.Aux.(*spmdcfg.Func))
		}
	})
	// A second round takes the calls through pointers that the first made known.
	for round := 0; round < 2 && (in.inlineCalls(fn) || round == 0); round++ {
		in.tidy(fn)
	}
	in.sizes[fn] = sizeOf(fn.Body)
}

func (in *inliner) inlineCalls(fn *spmdcfg.Func) (changed bool) {
	fn.Link()
	size := sizeOf(fn.Body)
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if v.Op != spmdcfg.OpCall || !in.worthInlining(fn, v, size) {
			return v
		}
		copied := in.sizes[v.Callee()]
		size, in.allowance, changed = size+copied, in.allowance-copied, true
		if in.isShared(v.Callee()) && copied > inlineSmall {
			in.sharedAllowance -= copied
		}
		return inlineCall(e, v)
	})
	return changed
}

func (in *inliner) isShared(fn *spmdcfg.Func) bool { return !fn.Library && in.calls[fn] > 1 }

func (in *inliner) worthInlining(caller *spmdcfg.Func, call *spmdcfg.Value, callerSize int) bool {
	callee := call.Callee()
	size, finished := in.sizes[callee]
	switch {
	case !finished || in.recursive[callee] || callee.Inline == spmdcfg.InlineNever || !matches(call, callee):
		return false
	case !callee.Library && callee.Body.Any(func(v *spmdcfg.Value) bool { return v.Op == spmdcfg.OpAlloca }):
		return false
	case caller.Export != nil && !callee.Internal && (size > inlineSmall || callee.Body.Any(repeats)):
		return false // an export's entry point gets a specialised copy instead
	case size <= inlineSmall:
		return true
	case in.allowance < 0 || in.isShared(callee) && size > in.sharedAllowance:
		return false
	case callee.Inline == spmdcfg.InlineAlways || callee.Library:
		return callerSize+size < inlineLimit
	case callerSize+size > inlineBudget:
		return false
	case callee.Internal && in.calls[callee] == 1:
		return true
	}
	hot := slices.ContainsFunc(call.Args, func(arg *spmdcfg.Value) bool { return arg.Root().Op == spmdcfg.OpSlot })
	for r := call.Parent; r.Owner != nil; r = r.Outer() {
		hot = hot || repeats(r.Owner)
	}
	return hot && size <= inlineHot
}

// matches reports whether a call uses its callee's own signature, as one through a cast pointer may not.
func matches(call *spmdcfg.Value, callee *spmdcfg.Func) bool {
	same := func(p, q spmdcfg.Param) bool { return p.Type == q.Type && p.Varying == q.Varying }
	sig := call.Signature()
	return sig.Convention == callee.Sig.Convention && same(sig.Result, callee.Sig.Result) && slices.EqualFunc(sig.Params, callee.Sig.Params, same)
}

// inlineCall adds a copy of the callee's body, in a region that ends the life of its variables, and returns its result.
func inlineCall(e *editor, call *spmdcfg.Value) *spmdcfg.Value {
	callee := call.Callee()
	c := newCloner(e.Func)
	for i, p := range callee.Params {
		c.copies[p] = call.Args[i+1]
	}
	op := spmdcfg.OpBlock
	if startsAllOn(callee) {
		op = spmdcfg.OpUnmasked
	}
	body := e.Emit(op, spmdcfg.Void)
	body.Regions = []*spmdcfg.Region{c.region(callee.Body)}
	if callee.Library && !e.Func.Library { // users know the library by the line that calls it
		body.Body().Walk(func(v *spmdcfg.Value) {
			v.Pos = call.Pos
			if slot, ok := v.Aux.(*spmdcfg.Slot); ok {
				v.Aux = &spmdcfg.Slot{Size: slot.Size, Align: slot.Align}
			}
		})
	}
	if call.Type == spmdcfg.Void {
		return nil
	}
	return e.Func.AddResult(body, call.Type)
}
