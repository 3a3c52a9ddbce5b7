package guard

import (
	"slices"

	"spmdc/spmdcfg"
)

// extent is the bytes from a root pointer that an access touches during one run of a scope.
type extent struct {
	interval                // hi is the end of the last element
	scope    *spmdcfg.Value // a loop around the access, or the access itself
	runs     *spmdcfg.Value // if exact, whether it is touched at all
}

// demand is what a scope is certain to need of one root pointer.
type demand struct {
	extent
	first *access
}

// checkExtents checks what it can before the loops, and returns the accesses
// whose lanes may still have to be checked.
func (g *guarder) checkExtents(accesses []*access) (rest []*access) {
	type key struct{ scope, root, runs *spmdcfg.Value }
	var demands []*demand
	byKey := map[key]*demand{}
	scopes := map[*access]*spmdcfg.Value{}
	follows := g.followers(accesses)
	for _, a := range accesses {
		e, ok := g.bestExtent(a)
		if !ok {
			rest = append(rest, a)
			continue
		}
		k, root := g.before(e.scope), a.address.Root()
		fits := k.and(e.ok, k.holds(a.object, root, e.lo, e.hi))
		switch {
		case is(fits, 1):
		case e.scope == a.at && follows[a]:
			rest = append(rest, a) // to share one check with its neighbours
		case e.exact:
			if d := byKey[key{e.scope, root, e.runs}]; d != nil {
				d.lo, d.hi, d.ok = k.min(d.lo, e.lo), k.max(d.hi, e.hi), k.and(d.ok, e.ok)
			} else {
				d = &demand{e, a}
				byKey[key{e.scope, root, e.runs}], demands = d, append(demands, d)
			}
		default:
			if e.scope != a.at && !is(fits, 0) {
				if all := g.estimates[e.scope]; all != nil {
					fits = k.and(all, fits)
				}
				g.estimates[e.scope], scopes[a] = fits, e.scope
			}
			rest = append(rest, a)
		}
	}
	for _, a := range rest {
		a.fits = g.estimates[scopes[a]]
	}
	for _, d := range demands {
		g.require(d)
	}
	return rest
}

// followers finds the accesses at a constant distance from an earlier one that the same lanes make.
func (g *guarder) followers(accesses []*access) map[*access]bool {
	type key struct {
		stretch int
		root    *spmdcfg.Value
	}
	follows, latest := map[*access]bool{}, map[key]spmdcfg.Linear{}
	for _, a := range accesses {
		if a.isPlain() {
			form := spmdcfg.Linearize(a.address)
			at := key{g.stretches[a.at], form.Root}
			_, follows[a] = form.Distance(latest[at])
			latest[at] = form
		}
	}
	return follows
}

// holds computes whether o has the bytes from lo to hi after root.
func (k *calculator) holds(o *object, root *spmdcfg.Value, lo, hi number) *spmdcfg.Value {
	if root == o.base {
		size := between(o.size, 0, endless)
		return k.and(k.atMost(constant(0), lo), k.atMost(hi, size))
	}
	inside := func(n number) *spmdcfg.Value {
		return k.binary(spmdcfg.OpULe, k.binary(spmdcfg.OpAdd, k.offsetOf(root, o), k.value(n)), o.size)
	}
	return k.and(inside(lo), inside(hi))
}

// require adds the checks that a demand is met.
func (g *guarder) require(d *demand) {
	k, a := g.before(d.scope), d.first
	root := a.address.Root()
	g.complain(k, a.at.Pos, "an index"+into(a.object)+" overflows", k.not(d.ok), d.runs)
	offset := k.offsetOf(root, a.object)
	operands := []*spmdcfg.Value{
		k.not(k.holds(a.object, root, d.lo, d.hi)), d.runs,
		k.binary(spmdcfg.OpAdd, offset, k.value(d.lo)), k.binary(spmdcfg.OpAdd, offset, k.value(d.hi)),
	}
	g.check(k, a, operands, func(f *failure, args []*spmdcfg.Value) {
		f.whenAll(args[:2], func() { f.outside(args[2], args[3]) })
	})
}

// bestExtent finds the outermost scope for which the extent of a is exact or,
// failing that, can be estimated.
func (g *guarder) bestExtent(a *access) (best extent, ok bool) {
	if a.at == nil || a.count != nil || a.packed {
		return extent{}, false
	}
	root := a.address.Root()
	scopes := slices.DeleteFunc(loopsAround(a.at), func(loop *spmdcfg.Value) bool { return !visibleAt(root, loop) })
	if !root.Shape.Uniform() {
		return extent{}, false
	}
	if len(scopes) == 0 {
		scopes = append(scopes, a.at)
	}
	for _, scope := range scopes {
		e := g.extentIn(scope, a)
		switch {
		case e.exact:
			return e, true
		case !ok && !e.isOpen() && !is(e.ok, 0):
			best, ok = e, true
			if is(g.before(scope).and(e.ok, g.before(scope).holds(a.object, root, e.lo, e.hi)), 1) {
				return best, true
			}
		}
	}
	return best, ok
}

func (g *guarder) extentIn(scope *spmdcfg.Value, a *access) extent {
	given := func(v *spmdcfg.Value) bool { return visibleAt(v, scope) }
	b := bounder{calculator: g.before(scope), flow: g.flow, width: g.Width, at: a.at, scope: scope, given: given}.start()
	x := b.point(constant(0))
	if a.byLane {
		x = b.within(0, int64(g.Width-1)*a.size)
	}
	for v := a.address; v.Op == spmdcfg.OpPtrAdd; v = v.Args[0] {
		index := b.of(v.Args[1])
		if index.isOpen() && !index.isPoint() {
			return extent{interval: b.unknown(spmdcfg.I64)}
		}
		x = b.confine(b.sum(x, b.scaled(index, v.Int)), spmdcfg.Range{Min: -1 << 60, Max: 1 << 60}, false)
	}
	x.hi = x.hi.plus(a.size)
	e := extent{interval: x, scope: scope}
	if e.exact {
		e.runs, e.exact = b.runs()
	}
	return e
}
