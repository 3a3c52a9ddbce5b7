package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// A test for equal indices must be small beside the gathers that it may save.
const (
	minEqualRows  = 4
	maxEqualCells = 3
)

// testEqual guards gathers from a grid with a test that every lane is in the same cell.
//
//	k = (int)x; load a[f(k)]; load a[g(k)]   ⇒   u = pick k; if all(k == u) { load a[f(u)]; load a[g(u)] } else { as before }
//
// Neighbouring lanes that sample a volume, a texture or a table at real-valued
// positions often are, and the loads and their index arithmetic are then scalar.
func (o *optimiser) testEqual(fn *spmdcfg.Func) {
	o.guardClusters(fn, func(c *cluster) shortcut {
		if len(c.inputs) > maxEqualCells || slices.ContainsFunc(c.inputs, func(v *spmdcfg.Value) bool { return !isCell(v, cellDepth) }) || c.rows() < minEqualRows {
			return nil
		}
		o.remarkf(fn, c.gathers[0], "%d gathers become scalar loads whenever all lanes are in the same cell", len(c.gathers))
		return func(e *editor) (*spmdcfg.Value, substitution) {
			same, picked := e.Const(spmdcfg.Bool, 1), map[*spmdcfg.Value]*spmdcfg.Value{}
			for _, cell := range c.inputs {
				picked[cell] = e.advisory(spmdcfg.OpPick, cell.Type, cell)
				same = e.binary(spmdcfg.OpAnd, same, e.binary(spmdcfg.OpEq, cell, picked[cell]))
			}
			return same, func(v *spmdcfg.Value) *spmdcfg.Value { return picked[v] }
		}
	})
}

// cellDepth bounds how far isCell looks.
const cellDepth = 4

// isCell reports whether v follows from real numbers made whole, by index arithmetic alone.
func isCell(v *spmdcfg.Value, depth int) bool {
	if v.Op == spmdcfg.OpFToSI || v.Op == spmdcfg.OpFToUI {
		return true
	}
	return depth > 0 && v.Type.IsInt() && computesIndex(v) &&
		!slices.ContainsFunc(v.Args, func(arg *spmdcfg.Value) bool { return !arg.Shape.Uniform() && !isCell(arg, depth-1) })
}

// rows counts the cluster's gathers, taking those a constant apart as one.
func (c *cluster) rows() int {
	var forms []spmdcfg.Linear
	for _, g := range c.gathers {
		form := spmdcfg.Linearize(g.Args[0])
		if !slices.ContainsFunc(forms, func(other spmdcfg.Linear) bool { _, near := form.Distance(other); return near }) {
			forms = append(forms, form)
		}
	}
	return len(forms)
}
