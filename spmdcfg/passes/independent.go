package passes

import (
	"fmt"
	"slices"

	"spmdc/spmdcfg"
)

// obstacle says why the gangs of a foreach cannot run side by side.
type obstacle struct {
	at  *spmdcfg.Value
	why string
}

// independence is the analysis of one foreach.
type independence struct {
	*aliases
	loop     *spmdcfg.Value
	arriving map[*spmdcfg.Value][]*spmdcfg.Region
	// apart holds the pairs of accesses that are independent only if they lie far enough apart at run time.
	apart [][2]*spmdcfg.Value
	// compacting holds the values that see the gang but not its width; see findCompactions.
	compacting map[*spmdcfg.Value]bool
}

// findObstacle returns the first thing in the body that can tell which iterations share a gang.
func (in *independence) findObstacle() *obstacle {
	var found *obstacle
	in.compacting = in.findCompactions()
	in.loop.Body().Any(func(v *spmdcfg.Value) bool {
		if why := in.observes(v); why != "" {
			found = &obstacle{v, why}
		}
		return found != nil
	})
	if found != nil {
		return found
	}
	return in.findDependence()
}

func (in *independence) observes(v *spmdcfg.Value) string {
	body := in.loop.Body()
	switch {
	case v.Has(spmdcfg.Advisory), in.compacting[v]:
	case v.Op == spmdcfg.OpCall:
		if s := in.callSummary(v); s.seesGang || s.effect || slices.ContainsFunc(v.Args[1:], func(arg *spmdcfg.Value) bool { return arg.Type == spmdcfg.Ptr }) {
			return "a call may see the gang or change memory"
		}
		if v.Shape.Uniform() && slices.ContainsFunc(v.Args, func(arg *spmdcfg.Value) bool { return !arg.Shape.Uniform() }) {
			return "a call makes a uniform result of varying arguments"
		}
	case resetsMask(v) || v.Op.Is(spmdcfg.SeesInactive|spmdcfg.SeesMask):
		return fmt.Sprintf("'%s' works across lanes", v.Op)
	case isAccess(v):
		return in.observesByAccess(v)
	case v.Op.Is(spmdcfg.Effect) && v.Op != spmdcfg.OpCheck && v.Op != spmdcfg.OpPrefetch && v.Op != spmdcfg.OpAssume:
		return fmt.Sprintf("'%s' happens once for each gang", v.Op)
	case v.Op == spmdcfg.OpSlot && in.slots[v].escapes:
		return "the address of a local variable is kept"
	case v.Op == spmdcfg.OpLane, v.Op.Is(spmdcfg.Elementwise) && !v.Shape.Varying && slices.ContainsFunc(v.Args, func(arg *spmdcfg.Value) bool {
		return arg.Shape.Affine() && !definedIn(arg, body)
	}):
		return "it mixes programIndex with the loop's index"
	}
	return ""
}

func (in *independence) observesByAccess(v *spmdcfg.Value) string {
	root, writes := v.Args[0].Root(), v.Op.Is(spmdcfg.WritesMemory)
	local := isLocal(root, in.loop.Body())
	switch {
	case local && v.Has(spmdcfg.Lanewise) != in.slots[root].accesses[0].Has(spmdcfg.Lanewise):
		return "a local variable has both uniform and varying parts"
	case v.Has(spmdcfg.Lanewise) && !local && (writes || !v.Args[0].Shape.Uniform()):
		return "varying data in memory outlives the iteration"
	case v.Has(spmdcfg.Lanewise) || !writes:
	case local && (!v.Args[0].Shape.Uniform() || !v.Args[1].Shape.Uniform() || underDivergence(v, root.Parent)),
		!local && v.Args[0].Shape.Uniform():
		return "it stores to uniform memory once for each gang"
	}
	return ""
}

// isLocal reports whether root is a variable declared in a region.
func isLocal(root *spmdcfg.Value, r *spmdcfg.Region) bool {
	return root.Op == spmdcfg.OpSlot && definedIn(root, r)
}

// underDivergence reports whether a divergent construct lies between v and a region around it.
func underDivergence(v *spmdcfg.Value, outer *spmdcfg.Region) bool {
	for r := v.Parent; r != outer; r = r.Outer() {
		if r.Owner.Divergent {
			return true
		}
	}
	return false
}

// maxRunTimeTests bounds the tests of distance made before one loop.
const maxRunTimeTests = 8

// findDependence looks for a store that another iteration may see.
//
// The language leaves the order of iterations open, so arrays reached through
// different pointers count as separate. Within one array nothing is assumed.
func (in *independence) findDependence() *obstacle {
	body := in.loop.Body()
	accesses := collect(body, func(v *spmdcfg.Value) bool {
		return in.readsMemory(v) && v.Op == spmdcfg.OpCall || isAccess(v) && !isLocal(v.Args[0].Root(), body) && !in.compacting[v]
	})
	for i, store := range accesses {
		if !in.writesMemory(store) {
			continue
		}
		for j, other := range accesses {
			if (j >= i || !in.writesMemory(other)) && !in.separate(store, other) || len(in.apart) > maxRunTimeTests {
				return &obstacle{store, "another iteration may use what this stores"}
			}
		}
	}
	return nil
}

// separate reports whether no iteration's store touches what other does in another iteration.
func (in *independence) separate(store, other *spmdcfg.Value) bool {
	x, y := store.Args[0], other.Args[0]
	body := in.loop.Body()
	regular := x.Shape.Affine() && definedIn(x, body)
	switch {
	case regular && in.slides(store):
		return false
	case !regular && isAccess(other) && in.shareOwnRow(store, other):
		return true
	case store == other: // where iterations collide, the last one wins either way
		return regular || !inLoopWithin(store, body)
	case in.relate(store, other) == disjoint:
		return true
	case !isAccess(other):
		return false
	case x.Root() != y.Root():
		return regular || !definedIn(x.Root(), body) && !definedIn(y.Root(), body)
	case !regular || x.Shape != y.Shape || !definedIn(y, body):
		return false
	}
	difference := subtract(in.form(store), in.form(other))
	if len(difference.Terms) == 0 {
		step := max(x.Shape.Stride, -x.Shape.Stride)
		return max(difference.Const+in.accessSize(store), in.accessSize(other)-difference.Const) <= step
	}
	in.requireApart([2]*spmdcfg.Value{store, other})
	return !slices.ContainsFunc(difference.Terms, func(t spmdcfg.Term) bool { return definedIn(t.Value, body) || !t.Value.Shape.Uniform() })
}

// shareOwnRow reports whether two accesses stay within one row that belongs to the
// iteration, as a[i*n + j] does in a loop that takes j from 0 up to n.
func (in *independence) shareOwnRow(v, w *spmdcfg.Value) bool {
	x, okX := in.ownRow(v)
	y, okY := in.ownRow(w)
	_, same := x.Distance(y)
	return okX && okY && same
}

// ownRow gives the address of such a row, with the place of a field as its constant.
func (in *independence) ownRow(access *spmdcfg.Value) (row spmdcfg.Linear, ok bool) {
	row, body := in.form(access), in.loop.Body()
	moving := slices.DeleteFunc(slices.Clone(row.Terms), func(t spmdcfg.Term) bool { return t.Value.Shape.Uniform() && !definedIn(t.Value, body) })
	at := slices.IndexFunc(moving, func(t spmdcfg.Term) bool {
		return t.Value.Op == spmdcfg.OpParam && t.Value.Owner != nil && t.Value.Owner.Op == spmdcfg.OpLoop
	})
	if len(moving) != 2 || at < 0 || !row.Root.Shape.Uniform() || definedIn(row.Root, body) {
		return row, false
	}
	column, start, size := moving[at].Value, moving[1-at].Value, moving[0].Coef
	c := matchCounted(column.Owner, in.arriving[column.Owner])
	if c == nil || c.counter != column || c.step < 1 || !isConst(c.start(), 0) || !c.end.Shape.Uniform() || definedIn(c.end, body) || !definedIn(column, body) ||
		start.Op != spmdcfg.OpMul || !start.Has(spmdcfg.NoWrap) || !slices.Contains(start.Args, c.end) || !slices.Contains(start.Args, in.loop.Params[0]) {
		return row, false
	}
	row.Terms = slices.DeleteFunc(slices.Clone(row.Terms), func(t spmdcfg.Term) bool { return t.Value == column })
	return row, moving[1].Coef == size && row.Const >= 0 && row.Const+in.accessSize(access) <= size
}

// requireApart adds a pair to test at run time. Of pairs whose distances are
// multiples of one value, as with the planes of an image, only the nearest needs it.
func (in *independence) requireApart(pair [2]*spmdcfg.Value) {
	type kind struct {
		pitch        *spmdcfg.Value
		stride, size int64
	}
	classify := func(pair [2]*spmdcfg.Value) (k kind, planes int64) {
		if d := subtract(in.form(pair[0]), in.form(pair[1])); d.Const == 0 && len(d.Terms) == 1 {
			t := d.Terms[0]
			return kind{t.Value, pair[0].Args[0].Shape.Stride, max(in.accessSize(pair[0]), in.accessSize(pair[1]))}, max(t.Coef, -t.Coef)
		}
		return k, 0
	}
	k, planes := classify(pair)
	for i, other := range in.apart {
		if otherKind, otherPlanes := classify(other); planes > 0 && otherKind == k {
			if planes < otherPlanes {
				in.apart[i] = pair
			}
			return
		}
	}
	in.apart = append(in.apart, pair)
}

// slides reports whether an inner loop moves a store onto its neighbours' elements, as in out[i + j].
func (in *independence) slides(store *spmdcfg.Value) bool {
	stride := store.Args[0].Shape.Stride
	return slices.ContainsFunc(in.form(store).Terms, func(t spmdcfg.Term) bool {
		counter := t.Value.Op == spmdcfg.OpParam && t.Value.Shape.Uniform() && definedIn(t.Value, in.loop.Body())
		return counter && t.Coef%stride == 0 && max(t.Coef/stride, -t.Coef/stride) < maxLanes
	})
}

func inLoopWithin(v *spmdcfg.Value, outer *spmdcfg.Region) bool {
	for r := v.Parent; r != outer; r = r.Outer() {
		if repeats(r.Owner) {
			return true
		}
	}
	return false
}

// subtract gives the integer x - y of two addresses with one root.
func subtract(x, y spmdcfg.Linear) spmdcfg.Linear {
	terms := slices.Clone(x.Terms)
	for _, t := range y.Terms {
		if i := slices.IndexFunc(terms, func(u spmdcfg.Term) bool { return u.Value == t.Value }); i >= 0 {
			terms[i].Coef -= t.Coef
		} else {
			terms = append(terms, spmdcfg.Term{Value: t.Value, Coef: -t.Coef})
		}
	}
	return spmdcfg.Linear{Const: x.Const - y.Const, Terms: slices.DeleteFunc(terms, func(t spmdcfg.Term) bool { return t.Coef == 0 })}
}

// farApart adds the run-time test that a step of some lanes cannot reach from one access of a pair to the other.
func (in *independence) farApart(e *editor, pair [2]*spmdcfg.Value, lanes int64) *spmdcfg.Value {
	stride := pair[0].Args[0].Shape.Stride
	reach := lanes*max(stride, -stride) + max(in.accessSize(pair[0]), in.accessSize(pair[1])) - max(stride, -stride)
	distance := e.linear(subtract(in.form(pair[0]), in.form(pair[1])), spmdcfg.I64)
	return e.binary(spmdcfg.OpSLe, e.Const(spmdcfg.I64, reach), e.op(spmdcfg.OpAbs, spmdcfg.I64, distance))
}
