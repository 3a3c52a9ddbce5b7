package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// maxRowBytes bounds a row, so that its gaps share a page with some element that is used.
const maxRowBytes = 64

// groupRows joins the gathers, scatters and strided accesses that reach
// neighbouring elements, such as the fields of one struct, into one access of a
// row for each lane. Lowering can then use wide loads and shuffles.
//
//	x = load a[3i]; y = load a[3i+1]   ⇒   r = loadrow[2] a[3i]; x = element[0] r; y = element[1] r
//
// Loads move up to the first of their group and stores down to the last, never
// past an exit or an access that may conflict.
func (o *optimiser) groupRows(fn *spmdcfg.Func) {
	rows := map[*spmdcfg.Value]*row{}
	for _, group := range o.aliasesIn(fn).allRows(fn) {
		for _, m := range group.members {
			rows[m.access] = group
		}
	}
	if len(rows) == 0 {
		return
	}
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		switch group := rows[v]; {
		case group == nil:
			return v
		case v.Op == spmdcfg.OpLoad:
			return group.load(o, e, v)
		case v == group.last:
			group.store(o, e)
		}
		return nil
	})
}

type row struct {
	members []member // by offset
	last    *spmdcfg.Value
	loaded  *spmdcfg.Value
}

type member struct {
	access *spmdcfg.Value
	offset int64 // in elements
	order  int
}

func isRowCandidate(v *spmdcfg.Value) bool {
	if v.Op != spmdcfg.OpLoad && v.Op != spmdcfg.OpStore || v.Flags != 0 || accessType(v) == spmdcfg.Bool {
		return false
	}
	shape := v.Args[0].Shape
	return shape.Varying || max(shape.Stride, -shape.Stride) > accessType(v).Size()
}

func (a *aliases) allRows(fn *spmdcfg.Func) (rows []*row) {
	fn.Body.WalkRegions(func(r *spmdcfg.Region) {
		if slices.ContainsFunc(r.Values, isRowCandidate) {
			rows = append(rows, a.findRows(r)...)
		}
	})
	return rows
}

// findRows groups the accesses at the top level of a region.
func (a *aliases) findRows(r *spmdcfg.Region) (rows []*row) {
	type open struct {
		members []member
		passed  []*spmdcfg.Value // the operations on memory since its first member
	}
	var groups []*open
	closeIf := func(done func(*open) bool) {
		groups = slices.DeleteFunc(groups, func(g *open) bool {
			if !done(g) {
				return false
			}
			rows = append(rows, cutRows(g.members)...)
			return true
		})
	}
	for order, v := range r.Values {
		if mayLeave(v) || slices.ContainsFunc(v.Regions, a.mayStop) || a.stops(v) || len(groups) > maxCompared {
			closeIf(func(*open) bool { return true })
		}
		touched := collect(&spmdcfg.Region{Values: []*spmdcfg.Value{v}}, func(v *spmdcfg.Value) bool { return a.readsMemory(v) || a.writesMemory(v) })
		closeIf(func(g *open) bool { // its stores cannot move past v
			return g.members[0].access.Op == spmdcfg.OpStore && slices.ContainsFunc(g.members, func(m member) bool { return a.worst(m.access, touched) != disjoint })
		})
		if isRowCandidate(v) {
			joined := slices.ContainsFunc(groups, func(g *open) bool {
				first := g.members[0].access
				distance, ok := a.form(v).Distance(a.form(first))
				if ok = ok && first.Op == v.Op && accessType(first) == accessType(v) && distance%accessType(v).Size() == 0 &&
					(v.Op == spmdcfg.OpStore || a.worst(v, g.passed) == disjoint); ok {
					if v.Op == spmdcfg.OpStore {
						for _, m := range g.members { // earlier stores come down to here
							touched = append(touched, m.access)
						}
					}
					g.members = append(g.members, member{v, distance / accessType(v).Size(), order})
				}
				return ok
			})
			if !joined {
				groups = append(groups, &open{members: []member{{v, 0, order}}})
			}
		}
		touched = slices.DeleteFunc(touched, func(v *spmdcfg.Value) bool { return !a.writesMemory(v) })
		for _, g := range groups {
			g.passed = append(g.passed, touched...)
		}
	}
	closeIf(func(*open) bool { return true })
	return rows
}

// cutRows splits a group into rows: without gaps for stores, and no longer than the stride if there is one.
func cutRows(members []member) (rows []*row) {
	slices.SortStableFunc(members, func(x, y member) int { return int(x.offset - y.offset) })
	first := members[0].access
	size, stride := accessType(first).Size(), first.Args[0].Shape.Stride
	longest, gap := maxRowBytes/size, int64(3)
	if stride != 0 {
		longest = min(longest, max(stride, -stride)/size)
	}
	if first.Op == spmdcfg.OpStore {
		gap = 1
	}
	for len(members) > 0 {
		n := 1
		for n < len(members) && members[n].offset-members[0].offset < longest && members[n].offset-members[n-1].offset <= gap {
			n++
		}
		if members[n-1].offset > members[0].offset {
			rows = append(rows, &row{members: members[:n], last: slices.MaxFunc(members[:n], func(x, y member) int { return x.order - y.order }).access})
		}
		members = members[n:]
	}
	return rows
}

// column is where an access lies in the row.
func (r *row) column(v *spmdcfg.Value) int64 {
	return r.members[slices.IndexFunc(r.members, func(m member) bool { return m.access == v })].offset - r.members[0].offset
}

func (r *row) load(o *optimiser, e *editor, v *spmdcfg.Value) *spmdcfg.Value {
	if r.loaded == nil {
		r.loaded = e.op(spmdcfg.OpLoadRow, v.Type, e.offset(v.Args[0], -r.column(v)*v.Type.Size()))
		r.loaded.Int = r.column(r.members[len(r.members)-1].access) + 1
		o.remarkf(e.Func, v, "%d neighbouring loads are made as one row for each lane", len(r.members))
	}
	element := e.op(spmdcfg.OpElement, v.Type, r.loaded)
	element.Int = r.column(v)
	return element
}

func (r *row) store(o *optimiser, e *editor) {
	args := []*spmdcfg.Value{r.members[0].access.Args[0]}
	for _, m := range r.members {
		args = append(args, m.access.Args[1])
	}
	e.op(spmdcfg.OpStoreRow, spmdcfg.Void, args...)
	o.remarkf(e.Func, r.last, "%d neighbouring stores are made as one row for each lane", len(r.members))
}
