package guard

import (
	"slices"

	"spmdc/spmdcfg"
)

// object is the memory that a pointer may be used on.
type object struct {
	base, size *spmdcfg.Value // a pointer or an i64, and an i64
	span       *spmdcfg.Value // its place in the call record, or NoSpan
	name       string         // for messages; may be empty
	passed     *Span          // if it is known at compile time to be one
}

// object describes what origin, a value of findOrigins, points into.
func (g *guarder) object(origin *spmdcfg.Value) *object {
	o := g.objects[origin]
	if o != nil {
		return o
	}
	o = &object{base: origin, span: g.Const(spmdcfg.I64, NoSpan)}
	g.objects[origin] = o
	if i := slices.IndexFunc(g.Spans, func(s Span) bool { return s.Param == origin }); i >= 0 {
		o.passed = &g.Spans[i]
		o.span, o.size, o.name = g.Const(spmdcfg.I64, int64(i)), o.passed.Size, o.passed.Name
		return o
	}
	size, isCopy := g.Copies[origin]
	switch aux := origin.Aux.(type) {
	case *spmdcfg.Slot:
		size, o.name = aux.Size, aux.Name
	case *spmdcfg.Global:
		if size, o.name = aux.Size, aux.Name; aux.Extern && size == 0 {
			size = endless
		}
	default:
		if origin.Op == spmdcfg.OpAlloca {
			o.size = origin.Args[0]
			return o
		} else if !isCopy {
			return g.lookUp(origin, o)
		}
	}
	o.size = g.Const(spmdcfg.I64, size)
	return o
}

const (
	endless  = 1 << 62 // the size of memory that nothing is known about
	nullPage = 4096    // no object starts below this address
)

// untagged is an address or an offset without its top 16 bits, where a pointer into soa data keeps its lane.
func (k *calculator) untagged(x *spmdcfg.Value) *spmdcfg.Value {
	return k.binary(spmdcfg.OpAnd, x, k.long(1<<48-1))
}

// lookUp finds the bounds of a pointer of unknown origin at run time: those of
// the spans that it points into or just past. A pointer into a span stays in
// it, because it is checked wherever it goes out of sight. Other memory has no
// known bounds.
func (g *guarder) lookUp(pointer *spmdcfg.Value, o *object) *object {
	g.readsSpans = true
	k := g.after(pointer)
	address, count := k.untagged(k.widen(pointer)), k.Load(spmdcfg.I64, k.Offset(g.Record, CountOffset), 0)
	loop := k.Loop(func(loop *spmdcfg.Value) {
		loop.Args = []*spmdcfg.Value{k.long(0), address, address, k.long(NoSpan)}
		for range loop.Args {
			g.AddParam(loop, spmdcfg.I64)
		}
		i, found := loop.Params[0], loop.Params[1:]
		k.ExitIf(k.Binary(spmdcfg.OpSLe, count, i), loop, slices.Clone(found)...)
		entry := k.PtrAdd(k.Offset(g.Record, SpansOffset), i, SpanSize)
		start, size := k.Load(spmdcfg.I64, entry, 0), k.Load(spmdcfg.I64, k.Offset(entry, 8), 0)
		end := k.Binary(spmdcfg.OpAdd, start, size)
		holds := k.Binary(spmdcfg.OpULe, k.Binary(spmdcfg.OpSub, address, start), size)
		reachesFurthest := k.Binary(spmdcfg.OpAnd, holds, k.Binary(spmdcfg.OpULe, found[1], end))
		k.Region.Out = []*spmdcfg.Value{
			k.Binary(spmdcfg.OpAdd, i, k.long(1)),
			k.Select(holds, k.Binary(spmdcfg.OpUMin, found[0], start), found[0]),
			k.Select(reachesFurthest, end, found[1]),
			k.Select(reachesFurthest, i, found[2]),
		}
	})
	start, end := g.AddResult(loop, spmdcfg.I64), g.AddResult(loop, spmdcfg.I64)
	o.span = g.AddResult(loop, spmdcfg.I64)
	elsewhere := k.binary(spmdcfg.OpEq, o.span, k.long(NoSpan))
	o.base = k.choose(elsewhere, k.long(nullPage), start)
	o.size = k.choose(elsewhere, k.long(endless), k.binary(spmdcfg.OpSub, end, start))
	return o
}

// offsetOf computes how far into o a pointer is.
func (k *calculator) offsetOf(pointer *spmdcfg.Value, o *object) *spmdcfg.Value {
	if pointer == o.base {
		return k.long(0)
	}
	return k.binary(spmdcfg.OpSub, k.widen(pointer), k.widen(o.base))
}

// handsOn reports whether the pointer that v gives comes from its pointer operands.
func handsOn(v *spmdcfg.Value) bool {
	return v.Type == spmdcfg.Ptr && (v.Op == spmdcfg.OpPtrAdd || v.Op == spmdcfg.OpSelect || v.Op == spmdcfg.OpVary ||
		spmdcfg.OpExtract <= v.Op && v.Op <= spmdcfg.OpShuffle2)
}

// handover is a pointer that flows into another value, at a value or at a region's end.
type handover struct {
	from, to *spmdcfg.Value
	at       *spmdcfg.Value
	end      *spmdcfg.Region
}

// handovers lists the flow of pointers through fn.
func handovers(fn *spmdcfg.Func) []handover {
	var all []handover
	add := func(h handover) {
		if h.from.Type == spmdcfg.Ptr && h.from.Op != spmdcfg.OpConst {
			all = append(all, h)
		}
	}
	fn.Body.WalkRegions(func(r *spmdcfg.Region) {
		for _, v := range r.Values {
			params, initial := v.Carried()
			for i, p := range params {
				add(handover{from: initial[i], to: p, at: v})
				if v.Op == spmdcfg.OpForeach {
					add(handover{from: p, to: v.Results[i], end: v.Body()})
				}
			}
			for _, arg := range v.Args {
				if handsOn(v) && (v.Op != spmdcfg.OpPtrAdd || arg.Op != spmdcfg.OpConst) {
					add(handover{from: arg, to: v, at: v})
				}
			}
		}
		for i, receiver := range r.Receivers() {
			add(handover{from: r.Out[i], to: receiver, end: r})
		}
	})
	return all
}

// findOrigins maps each pointer that has been handed on to the one value that
// it comes from. A pointer that is missing is its own origin: it comes from
// out of sight, from several places or from one that it outlives.
func findOrigins(fn *spmdcfg.Func) map[*spmdcfg.Value]*spmdcfg.Value {
	flows := handovers(fn)
	sources := map[*spmdcfg.Value][]*spmdcfg.Value{}
	for _, h := range flows {
		sources[h.to] = append(sources[h.to], h.from)
	}
	// Guess that pointers meeting in a value agree, and start again without each guess that fails.
	for {
		origins, failed := guessOrigins(flows, sources)
		if len(failed) == 0 {
			return origins
		}
		for _, v := range failed {
			delete(sources, v)
		}
	}
}

func guessOrigins(flows []handover, sources map[*spmdcfg.Value][]*spmdcfg.Value) (origins map[*spmdcfg.Value]*spmdcfg.Value, failed []*spmdcfg.Value) {
	origins = map[*spmdcfg.Value]*spmdcfg.Value{}
	var originOf func(v *spmdcfg.Value) *spmdcfg.Value
	originOf = func(v *spmdcfg.Value) *spmdcfg.Value {
		origin, seen := origins[v]
		if seen || sources[v] == nil {
			if origin == nil {
				return v
			}
			return origin
		}
		origins[v] = nil
		origins[v] = originOf(sources[v][0])
		return origins[v]
	}
	for _, h := range flows {
		if sources[h.to] == nil || h.to.Op == spmdcfg.OpPtrAdd {
			originOf(h.to)
			continue
		}
		origin := originOf(h.to)
		crossesLanes := h.to.Op.Is(spmdcfg.SeesInactive) && !origin.Shape.Uniform()
		if origin != originOf(h.from) || !outlives(origin, h.to) || crossesLanes {
			failed = append(failed, h.to)
		}
	}
	return origins, failed
}

// outlives reports whether origin keeps its value for as long as v does.
func outlives(origin, v *spmdcfg.Value) bool {
	if v.Op == spmdcfg.OpParam {
		return visibleAt(origin, v.Owner)
	}
	return visibleAt(origin, v)
}

// originOf is the value that pointer comes from.
func (g *guarder) originOf(pointer *spmdcfg.Value) *spmdcfg.Value {
	root := pointer.Root()
	if origin := g.origins[root]; origin != nil {
		return origin
	}
	return root
}
