package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// testAdjacent guards gathers whose indices are neighbours except at a border,
// as in filtered sampling, with a test that no lane is at one.
//
//	a = clamp(k); b = clamp(k+1); load p[a]; load p[b]   ⇒   if all(b == a+1) { load p[a]; load p[a+1] } else { as before }
//
// groupRows then makes one row of each pair.
func (o *optimiser) testAdjacent(fn *spmdcfg.Func) {
	o.guardClusters(fn, func(c *cluster) shortcut {
		pairs := c.usualNeighbours()
		if len(pairs) == 0 {
			return nil
		}
		o.remarkf(fn, c.gathers[0], "neighbouring gathers are joined whenever no lane is at a border")
		return func(e *editor) (*spmdcfg.Value, substitution) {
			inside := e.Const(spmdcfg.Bool, 1)
			for _, p := range pairs {
				inside = e.binary(spmdcfg.OpAnd, inside, e.binary(spmdcfg.OpEq, p.index, e.immediate(spmdcfg.OpAdd, p.anchor, p.distance)))
			}
			return inside, func(v *spmdcfg.Value) *spmdcfg.Value {
				i := slices.IndexFunc(pairs, func(p neighbour) bool { return p.index == v || p.anchor == v })
				switch {
				case i < 0:
					return nil
				case pairs[i].anchor == v:
					return v
				}
				beside := e.immediate(spmdcfg.OpAdd, pairs[i].anchor, pairs[i].distance)
				beside.Flags |= spmdcfg.NoWrap
				return beside
			}
		}
	})
}

// neighbour is an index that usually lies a short distance from another.
type neighbour struct {
	index, anchor *spmdcfg.Value
	distance      int64
}

// usualNeighbours finds the indices by which alone two of the cluster's addresses differ, and usually by less than a row.
func (c *cluster) usualNeighbours() (pairs []neighbour) {
	late, forms := c.dependents(), make([]spmdcfg.Linear, len(c.gathers))
	known := func(v *spmdcfg.Value) bool {
		return slices.ContainsFunc(pairs, func(p neighbour) bool { return p.index == v })
	}
	anchors := map[*spmdcfg.Value]bool{}
	for i, g := range c.gathers {
		forms[i] = spmdcfg.Linearize(g.Args[0])
		for j, earlier := range forms[:i] {
			d := subtract(forms[i], earlier)
			if earlier.Root != forms[i].Root || c.gathers[j].Type != g.Type || len(d.Terms) != 2 || d.Terms[0].Coef != -d.Terms[1].Coef {
				continue
			}
			index, anchor := d.Terms[0].Value, d.Terms[1].Value
			if known(index) || known(anchor) || anchors[index] || late[index] || late[anchor] || index.Type != anchor.Type ||
				!index.Shape.Varying || risesByOne(index) || !slices.Contains(c.indexing, index) && !slices.Contains(c.inputs, index) {
				continue
			}
			base, offset := unbent(index, bendDepth)
			anchorBase, anchorOffset := unbent(anchor, bendDepth)
			distance := offset - anchorOffset
			if apart := d.Terms[0].Coef*distance + d.Const; base == anchorBase && distance != 0 && max(apart, -apart) <= 3*g.Type.Size() {
				pairs, anchors[anchor] = append(pairs, neighbour{index, anchor, distance}), true
			}
		}
	}
	return pairs
}

// bendDepth bounds how far unbent looks.
const bendDepth = 8

// unbent writes an index as some value plus a constant, as it is away from the borders that clamp or wrap it.
func unbent(v *spmdcfg.Value, depth int) (base *spmdcfg.Value, offset int64) {
	varying := slices.DeleteFunc(slices.Clone(v.Args), func(arg *spmdcfg.Value) bool { return arg.Shape.Uniform() || arg.Type == spmdcfg.Bool })
	if depth == 0 || len(varying) == 0 {
		return v, 0
	}
	base, offset = unbent(varying[0], depth-1)
	last := v.Args[len(v.Args)-1]
	switch {
	case v.Op == spmdcfg.OpSelect && len(varying) == 2: // the arm that moves is the usual one
		if other, step := unbent(varying[1], depth-1); other == base && (step == 0 || offset == 0) {
			return base, offset + step
		}
	case len(varying) > 1:
	case v.Op == spmdcfg.OpAdd && last.Op == spmdcfg.OpConst && max(last.Int, -last.Int) <= maxRowBytes:
		return base, offset + last.Int
	case slices.Contains([]spmdcfg.Op{spmdcfg.OpSelect, spmdcfg.OpSMin, spmdcfg.OpSMax, spmdcfg.OpUMin, spmdcfg.OpZExt}, v.Op),
		(v.Op == spmdcfg.OpSRem || v.Op == spmdcfg.OpURem || v.Op == spmdcfg.OpAnd) && last.Shape.Uniform() && wrapsRarely(v.Op, last):
		return base, offset
	}
	return v, 0
}

// wrapsRarely reports whether a remainder or bit mask may leave long runs of indices alone.
func wrapsRarely(op spmdcfg.Op, by *spmdcfg.Value) bool {
	return by.Op != spmdcfg.OpConst || by.Int >= maxLanes-1 && (op != spmdcfg.OpAnd || by.Int&(by.Int+1) == 0)
}
