package passes

import (
	"slices"
	"strings"

	"spmdc/spmdcfg"
)

const (
	maxVariants    = 3    // specialised copies of one function
	maxVariantSize = 3000 // in values, for any copy after the first
)

// specialise gives a call a copy of its callee that knows what the call does:
// that every lane is on, or that an argument declared varying is uniform.
//
// A function that never looks at its caller's mask then becomes a call of its
// all-on copy, so that an export function is compiled only once.
func (o *optimiser) specialise() {
	s := specialiser{optimiser: o, variants: map[variant]*spmdcfg.Func{}, counts: map[*spmdcfg.Func]int{}, names: o.newNamer(), exported: map[*spmdcfg.Func]bool{}}
	originals := slices.Clone(o.module.Funcs)
	for _, fn := range originals {
		if fn.Body != nil {
			s.calls(fn)
		}
	}
	for _, fn := range originals {
		allOn := s.variants[variant{fn, true, strings.Repeat("-", len(fn.Params))}]
		if allOn != nil && (ignoresMask(fn.Body) || s.exported[fn]) {
			deferToAllOn(fn, allOn, o.module.Width)
			delete(o.summaries, fn)
		}
	}
}

// deferToAllOn makes fn call its all-on copy whenever that does the same. What
// is left of fn only serves ISPC callers with some lanes off, so it is kept small.
func deferToAllOn(fn, allOn *spmdcfg.Func, width int) {
	masked := fn.Body
	fn.Body = &spmdcfg.Region{}
	c := &spmdcfg.Cursor{Func: fn, Region: fn.Body, Pos: fn.Pos}
	call := func() {
		if result := c.Call(allOn, fn.Params...); result.Type != spmdcfg.Void {
			c.Region.Out = []*spmdcfg.Value{result}
		}
	}
	if ignoresMask(masked) {
		call()
		return
	}
	masked.Walk(func(v *spmdcfg.Value) {
		if v.Op == spmdcfg.OpForeach {
			v.Flags |= spmdcfg.Ragged
		}
	})
	active := c.Emit(spmdcfg.OpBallot, spmdcfg.I64, c.Const(spmdcfg.Bool, 1))
	choice := c.If(c.Binary(spmdcfg.OpEq, active, c.Const(spmdcfg.I64, 1<<width-1)), call, nil)
	choice.Regions[1] = masked
	fn.Body.Out = mapped(masked.Out, func(out *spmdcfg.Value) *spmdcfg.Value { return fn.AddResult(choice, out.Type) })
}

type variant struct {
	of      *spmdcfg.Func
	allOn   bool
	uniform string // 'u' for each parameter that becomes uniform, '-' for the others
}

type specialiser struct {
	*optimiser
	variants map[variant]*spmdcfg.Func
	counts   map[*spmdcfg.Func]int
	names    namer
	exported map[*spmdcfg.Func]bool // the functions that a C entry point calls
}

// calls redirects fn's calls.
func (s *specialiser) calls(fn *spmdcfg.Func) {
	fn.Analyze()
	type site struct {
		call *spmdcfg.Value
		want variant
	}
	var sites []site
	walkMasks(fn.Body, startsAllOn(fn), func(v *spmdcfg.Value, allOn bool) {
		if v.Op == spmdcfg.OpCall {
			if want, ok := s.wanted(v, allOn); ok {
				sites = append(sites, site{v, want})
			}
		}
	})
	for _, site := range sites {
		if callee := s.variant(site.want); callee != nil {
			site.call.Args[0], site.call.Aux = fn.FuncAddr(callee), &callee.Sig
			if fn.Export != nil {
				s.exported[site.want.of] = true
			} else if strings.Contains(site.want.uniform, "u") {
				s.remarkf(fn, site.call, "calls a copy of '%s' for uniform arguments", callee.SourceName)
			} else {
				s.remarkf(fn, site.call, "calls a copy of '%s' that needs no mask", callee.SourceName)
			}
		}
	}
}

func (s *specialiser) wanted(call *spmdcfg.Value, allOn bool) (want variant, ok bool) {
	if !canCopyCallee(call) {
		return want, false
	}
	callee := call.Callee()
	want = variant{of: callee, allOn: allOn && !startsAllOn(callee)}
	for i, p := range callee.Sig.Params {
		if p.Varying && call.Args[i+1].Shape.Uniform() && !s.Disabled["demote"] {
			want.uniform, ok = want.uniform+"u", true
		} else {
			want.uniform += "-"
		}
	}
	return want, ok || want.allOn
}

// variant finds or makes a copy, or returns nil if there are enough already.
func (s *specialiser) variant(want variant) *spmdcfg.Func {
	original := want.of
	if made := s.variants[want]; made != nil {
		return made
	}
	if n := s.counts[original]; n >= maxVariants || n > 0 && sizeOf(original.Body) > maxVariantSize {
		return nil
	}
	s.counts[original]++
	sig := original.Sig
	sig.Params = slices.Clone(sig.Params)
	for i := range sig.Params {
		sig.Params[i].Varying = sig.Params[i].Varying && want.uniform[i] != 'u'
	}
	if want.allOn {
		sig.Convention = spmdcfg.Unmasked
	}
	fn := s.newCopy(original, sig, s.names)
	c := newCloner(fn)
	for i, p := range original.Params {
		c.copies[p], fn.Params[i].Aux = fn.Params[i], p.Aux
	}
	fn.Body = c.region(original.Body)
	s.variants[want] = fn
	s.tidy(fn)
	s.calls(fn)
	if fn.Analyze(); len(fn.Body.Out) > 0 && fn.Body.Out[0].Shape.Uniform() && !s.Disabled["demote"] {
		fn.Sig.Result.Varying = false
	}
	return fn
}

// ignoresMask reports whether a region does the same whichever lanes are active when it starts.
func ignoresMask(r *spmdcfg.Region) bool {
	return !slices.ContainsFunc(r.Values, func(v *spmdcfg.Value) bool {
		switch {
		case resetsMask(v):
			return false
		case v.Op.Is(spmdcfg.Construct):
			return v.Divergent || slices.ContainsFunc(v.Regions, func(r *spmdcfg.Region) bool { return !ignoresMask(r) })
		case v.Op == spmdcfg.OpCall:
			return v.Signature().Convention == spmdcfg.Masked
		case v.Op.Is(spmdcfg.MayTrap) && !v.Speculable():
			masked := v.Op == spmdcfg.OpStore && v.Has(spmdcfg.Lanewise) && !v.Has(spmdcfg.Whole)
			varying := slices.ContainsFunc(v.Args, func(arg *spmdcfg.Value) bool { return !arg.Shape.Uniform() })
			return masked || varying && !v.Has(spmdcfg.Whole) || v.Op.Is(spmdcfg.SeesMask)
		}
		return v.Op.Is(spmdcfg.SeesMask)
	})
}
