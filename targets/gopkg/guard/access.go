package guard

import "spmdc/spmdcfg"

// access is a use of a pointer that must lie within its object.
type access struct {
	at      *spmdcfg.Value  // the value that uses it
	end     *spmdcfg.Region // or the region that ends by handing it on
	address *spmdcfg.Value
	object  *object
	size    int64          // bytes touched; 0 where the pointer only goes out of sight
	count   *spmdcfg.Value // if not nil, an i64 to multiply size by
	packed  bool           // size is multiplied by the number of active lanes
	byLane  bool           // lane l touches the l-th element at its address
	writes  bool

	// fits, if not nil, holds when an estimate has shown that the lanes need no check.
	fits *spmdcfg.Value
}

// escapes reports whether the pointer goes where its uses cannot be followed.
func (a *access) escapes() bool { return a.size == 0 }

// isPlain reports whether each lane touches size bytes at its address.
func (a *access) isPlain() bool { return !a.escapes() && a.count == nil && !a.packed && !a.byLane }

func (a *access) place() place { return place{before: a.at, end: a.end} }

// accesses lists the function's accesses. Those of one region are in order.
func (g *guarder) accesses() []*access {
	var all []*access
	add := func(a access) {
		root := a.address.Root()
		// A pointer that has not moved since it came into sight is as good as it was then.
		unmoved := a.address == g.originOf(root) && a.address.Op != spmdcfg.OpParam
		if root == g.Record || a.escapes() && (unmoved || root.Op == spmdcfg.OpConst || root.Op == spmdcfg.OpFunc) {
			return
		}
		if a.object = g.object(g.originOf(root)); !a.escapes() || a.address != g.originOf(root) || a.object.passed != nil {
			all = append(all, &a)
		}
	}
	g.Body.Walk(func(v *spmdcfg.Value) { g.accessesOf(v, add) })
	for _, h := range handovers(g.Func.Func) {
		if g.originOf(h.from) != g.originOf(h.to) {
			add(access{at: h.at, end: h.end, address: h.from})
		}
	}
	for _, result := range g.Body.Out {
		if result.Type == spmdcfg.Ptr {
			add(access{end: g.Body, address: result})
		}
	}
	return all
}

// accessesOf reports what v does with its pointer operands.
func (g *guarder) accessesOf(v *spmdcfg.Value, add func(access)) {
	a := access{at: v, size: 1, writes: v.Op.Is(spmdcfg.WritesMemory)}
	addresses := 1
	switch v.Op {
	case spmdcfg.OpLoad, spmdcfg.OpAtomic, spmdcfg.OpCmpXchg:
		a.size = v.Type.Size()
	case spmdcfg.OpStore:
		a.size = v.Args[1].Type.Size()
	case spmdcfg.OpPackLoad:
		a.size, a.packed = v.Type.Size(), true
	case spmdcfg.OpPackStore:
		a.size, a.packed = v.Args[1].Type.Size(), true
	case spmdcfg.OpMemSet:
		a.count = v.Args[2]
	case spmdcfg.OpMemCopy, spmdcfg.OpMemMove:
		a.count, addresses = v.Args[2], 2
	default:
		if handsOn(v) || v.Op.IsComparison() || v.Op.Is(spmdcfg.Construct) || v.Op == spmdcfg.OpPrefetch {
			return
		}
		addresses = 0
	}
	if n := a.count; n != nil && n.Op == spmdcfg.OpConst && 0 < n.Int && n.Int < maxStep {
		a.size, a.count = n.Int, nil
	}
	if v.Has(spmdcfg.Lanewise) {
		// A varying in a variable is all there. One in a slice may be cut short where lanes are off.
		everyLane := v.Op == spmdcfg.OpLoad || v.Has(spmdcfg.Whole) || v.Args[0].Root().ObjectSize() > 0
		if a.byLane = !everyLane || !v.Args[0].Shape.Uniform() && v.Args[0].Root().ObjectSize() == 0; !a.byLane {
			a.size *= int64(g.Width)
		}
	}
	for i, arg := range v.Args {
		if a.address = arg; i < addresses {
			add(a)
			a.writes = false
		} else if arg.Type == spmdcfg.Ptr && (v.Op != spmdcfg.OpCall || i > 0) {
			add(access{at: v, address: arg})
		}
	}
}
