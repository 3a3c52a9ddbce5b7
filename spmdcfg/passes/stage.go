package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// Limits on staging.
const (
	stagedElements = 32  // in a row
	maxStagedRows  = 4   // for one loop
	maxStagedLoop  = 300 // values in the loop, which is copied
)

// stageRows gathers once the row that each lane reads in every iteration of an outer
// loop, as when a record is compared with several others, if it turns out to be short.
//
//	for c { for j < n { f(a[i*n + j], c) } }   ⇒   for j < n { row[j] = a[i*n + j] }; for c { for j < n { f(row[j], c) } }
//
// The first iteration of the outer loop must make all those loads, and nothing in it may change them.
func (o *optimiser) stageRows(fn *spmdcfg.Func) {
	a, arriving := o.aliasesIn(fn), arrivals(fn)
	plans := map[*spmdcfg.Value]*staging{}
	fn.Body.Walk(func(v *spmdcfg.Value) {
		if outer := v.Parent.Owner; v.Op == spmdcfg.OpLoop && outer != nil && outer.Op == spmdcfg.OpLoop && plans[outer] == nil {
			plans[outer] = a.planStaging(outer, v, arriving)
		}
	})
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if s := plans[v]; s != nil {
			o.remarkf(fn, s.loads[0], "a row of up to %d elements is gathered once, before the outer loop", stagedElements)
			s.apply(e, int64(o.module.Width))
		}
		return v
	})
}

// staging is a nest of two counted loops, and the gathers that the outer one repeats.
type staging struct {
	outer, inner *counted
	loads        []*spmdcfg.Value
}

func (a *aliases) planStaging(outer, inner *spmdcfg.Value, arriving map[*spmdcfg.Value][]*spmdcfg.Region) *staging {
	if outer.Divergent || inner.Divergent || isLarger(outer.Body(), maxDuplicated) || isLarger(inner.Body(), maxStagedLoop) ||
		inner.Body().Any(repeats) || a.mayStop(outer.Body()) {
		return nil
	}
	s := &staging{outer: matchCounted(outer, arriving[outer]), inner: matchCounted(inner, arriving[inner])}
	if s.outer == nil || s.inner == nil || s.inner.step != 1 || definedIn(s.inner.end, outer.Body()) || !isConst(s.inner.start(), 0) {
		return nil
	}
	writes := collect(outer.Body(), a.writesMemory)
	for _, v := range inner.Body().Values {
		if v.Op == spmdcfg.OpLoad && v.Flags == 0 && v.Args[0].Shape.Varying && v.Type != spmdcfg.Bool && len(s.loads) < maxStagedRows &&
			s.repeats(v.Args[0], maxAddressDepth) && a.worst(v, writes) == disjoint {
			s.loads = append(s.loads, v)
		}
	}
	if s.loads == nil {
		return nil
	}
	return s
}

// maxAddressDepth bounds how far staging follows an address.
const maxAddressDepth = 6

// repeats reports whether v is the same function of the inner counter in each iteration of the outer loop.
func (s *staging) repeats(v *spmdcfg.Value, depth int) bool {
	return v == s.inner.counter || !definedIn(v, s.outer.loop.Body()) ||
		depth > 0 && v.Speculable() && !slices.ContainsFunc(v.Args, func(arg *spmdcfg.Value) bool { return !s.repeats(arg, depth-1) })
}

// apply adds the loop that fills the rows, and gives the inner loop a copy that reads them.
func (s *staging) apply(e *editor, width int64) {
	short := e.binary(spmdcfg.OpSLe, s.inner.end, e.Const(spmdcfg.I32, stagedElements))
	rows := mapped(s.loads, func(load *spmdcfg.Value) *spmdcfg.Value {
		return e.Slot(&spmdcfg.Slot{Size: stagedElements * width * load.Type.Size(), Align: load.Type.Size()})
	})
	cell := func(i int, j *spmdcfg.Value) *spmdcfg.Value {
		return e.ptrAdd(rows[i], j, width*s.loads[i].Type.Size())
	}
	e.If(e.binary(spmdcfg.OpAnd, short, e.binary(spmdcfg.OpSLt, s.outer.start(), s.outer.end)), func() {
		e.Loop(func(loop *spmdcfg.Value) {
			j, c := e.Func.AddParam(loop, spmdcfg.I32), newCloner(e.Func)
			c.copies[s.inner.counter] = j
			e.ExitIf(e.binary(spmdcfg.OpSLe, s.inner.end, j), loop)
			for i, load := range s.loads {
				e.recompute(c, load, func(v *spmdcfg.Value) bool { return definedIn(v, s.outer.loop.Body()) })
				e.Store(cell(i, j), c.copyOf(load), spmdcfg.Lanewise)
			}
			next := e.immediate(spmdcfg.OpAdd, j, 1)
			next.Flags, loop.Args, e.Region.Out = spmdcfg.NoWrap, []*spmdcfg.Value{e.Const(spmdcfg.I32, 0)}, []*spmdcfg.Value{next}
		})
	}, nil)

	inner, c := s.inner.loop, newCloner(e.Func)
	staged := c.value(inner)
	gathers := staged.Body().Values
	staged.Body().Values = nil
	e.Within(staged.Body(), func() {
		for _, v := range gathers {
			if i := slices.IndexFunc(s.loads, func(load *spmdcfg.Value) bool { return c.copies[load] == v }); i >= 0 {
				v.Args[0], v.Flags = cell(i, c.copies[s.inner.counter]), spmdcfg.Lanewise
			}
			e.Append(v)
		}
	})
	body := s.outer.loop.Body()
	at := slices.Index(body.Values, inner)
	rest := slices.Clone(body.Values[at+1:])
	body.Values = body.Values[:at]
	e.Within(body, func() { e.version(short, staged, inner) })
	body.Values = append(body.Values, rest...)
}
