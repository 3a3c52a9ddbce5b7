package lower

import (
	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
)

// variable holds a parameter, a result or a mask while control moves between blocks.
type variable struct {
	cells  []llvmir.Value // more than one only for a predicate in parts
	t      llvmir.Type
	bool   bool // it holds a predicate
	frozen bool // it is both a parameter and a result of a loop; see freezeResults

	known   lowered       // its value, as long as the current block is knownIn
	knownIn *llvmir.Block // nil if never
	blank   bool          // known is only a placeholder
}

// newVariable makes a variable for values of v's type and shape, holding nothing yet.
func (f *function) newVariable(v *spmdcfg.Value) *variable {
	t := scalarTypes[v.Type]
	switch {
	case !v.Shape.Varying:
	case v.Type == spmdcfg.Bool:
		return f.newMaskVariable()
	default:
		t = t.Vector(f.lanes)
	}
	x := &variable{cells: []llvmir.Value{f.Alloca(t, 0)}, t: t}
	f.set(x, f.wrap(llvmir.Undef(t)))
	x.blank = true
	return x
}

// newMaskVariable makes a variable for a predicate, false in every lane.
func (f *function) newMaskVariable() *variable {
	x := &variable{t: f.maskType(), bool: true}
	if f.inParts() {
		x.t = x.t.Vector(f.partLanes)
	}
	for range f.lanes / x.t.Lanes {
		x.cells = append(x.cells, f.Alloca(x.t, 0))
		f.Store(llvmir.Zero(x.t), x.cells[len(x.cells)-1], 0)
	}
	x.known, x.knownIn, x.blank = lowered{pred: f.always(false)}, f.Block, true
	return x
}

func (f *function) set(x *variable, value lowered) {
	switch {
	case len(x.cells) > 1:
		for i, part := range f.parts(value.pred) {
			f.Store(part, x.cells[i], 0)
		}
	case x.bool:
		f.Store(f.portable(value.pred), x.cells[0], 0)
	case x.t.Lanes > 0:
		f.Store(value.vector, x.cells[0], 0)
	default:
		f.Store(value.scalar, x.cells[0], 0)
	}
	x.known, x.knownIn, x.blank = value, f.Block, false
}

func (f *function) get(x *variable) lowered {
	switch {
	case x.knownIn == f.Block:
		return x.known
	case len(x.cells) > 1:
		p := &predicate{home: f.Block}
		for _, cell := range x.cells {
			p.parts = append(p.parts, f.Load(x.t, cell, 0))
		}
		return lowered{pred: p}
	case x.bool:
		return lowered{pred: f.fromWide(f.Load(x.t, x.cells[0], 0))}
	}
	return f.wrap(f.Load(x.t, x.cells[0], 0))
}

// isBlank reports whether x is known to hold nothing yet.
func (f *function) isBlank(x *variable) bool { return x.blank && x.knownIn == f.Block }

// assign gives x the value of v in the lanes where only holds, or in all of them if it is nil.
func (f *function) assign(x *variable, v *spmdcfg.Value, only *predicate) {
	var value lowered
	switch {
	case x.bool:
		value.pred = f.predicate(v)
	case x.t.Lanes > 0:
		value.vector = f.vector(v)
	default:
		value.scalar = f.scalar(v)
	}
	if only != nil && x.t.Lanes > 0 && !f.isBlank(x) {
		value = f.selectLanes(only, value, f.get(x))
	}
	f.set(x, value)
}

// selectLanes is cond ? x : y for two vectors or two predicates.
func (f *function) selectLanes(cond *predicate, x, y lowered) lowered {
	if x.pred != nil {
		return lowered{pred: f.logic("or", f.logic("and", cond, x.pred), f.logic("and", f.not(cond), y.pred))}
	}
	return lowered{vector: f.selectWhere(cond, x.vector, y.vector)}
}
