package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// editor builds values, keeping their shapes up to date as it goes.
type editor struct{ spmdcfg.Cursor }

// rewrite passes each value of r, and of the regions in it, to edit, inner ones
// first. The editor stands just before the value, which stays if edit returns it.
// Otherwise the value goes, and its uses get what edit returned instead.
func rewrite(fn *spmdcfg.Func, edit func(e *editor, v *spmdcfg.Value) *spmdcfg.Value) {
	var visit func(r *spmdcfg.Region)
	visit = func(r *spmdcfg.Region) {
		e := &editor{spmdcfg.Cursor{Func: fn, Region: r}}
		values := r.Values
		r.Values = make([]*spmdcfg.Value, 0, len(values))
		for _, v := range values {
			spmdcfg.Resolve(v.Args)
			for _, inner := range v.Regions {
				visit(inner)
			}
			e.Pos = v.Pos
			switch replacement := edit(e, v); replacement {
			case v:
				e.Append(v)
			case nil:
			default:
				v.ReplaceWith(replacement)
			}
		}
		spmdcfg.Resolve(r.Out)
	}
	visit(fn.Body)
	fn.ApplyReplacements()
}

// op adds an operation with a result of type t.
func (e *editor) op(op spmdcfg.Op, t spmdcfg.Type, args ...*spmdcfg.Value) *spmdcfg.Value {
	v := e.Emit(op, t, args...)
	v.Shape = v.InferShape()
	return v
}

// binary adds a comparison, or an operation whose result has its operands' type.
func (e *editor) binary(op spmdcfg.Op, x, y *spmdcfg.Value) *spmdcfg.Value {
	v := e.Binary(op, x, y)
	v.Shape = v.InferShape()
	return v
}

// immediate is binary with a constant second operand.
func (e *editor) immediate(op spmdcfg.Op, x *spmdcfg.Value, n int64) *spmdcfg.Value {
	return e.binary(op, x, e.Const(x.Type, n))
}

// resize truncates an integer to t, or extends it with the given operation.
func (e *editor) resize(x *spmdcfg.Value, t spmdcfg.Type, extend spmdcfg.Op) *spmdcfg.Value {
	switch {
	case x.Type == t:
		return x
	case x.Type > t:
		return e.op(spmdcfg.OpTrunc, t, x)
	}
	return e.op(extend, t, x)
}

// ptrAdd adds base + index*scale.
func (e *editor) ptrAdd(base, index *spmdcfg.Value, scale int64) *spmdcfg.Value {
	if index.Type < spmdcfg.I32 { // a linear form looks through sign extensions
		index = e.op(spmdcfg.OpSExt, spmdcfg.I32, index)
	}
	v := e.PtrAdd(base, index, scale)
	v.Shape = v.InferShape()
	return v
}

// offset adds base + bytes.
func (e *editor) offset(base *spmdcfg.Value, bytes int64) *spmdcfg.Value {
	if bytes == 0 {
		return base
	}
	return e.ptrAdd(base, e.Const(spmdcfg.I64, bytes), 1)
}

// cloner copies values into a function, which may be the one they come from.
// What it has no copy of stands for itself.
type cloner struct {
	into   *spmdcfg.Func
	copies map[*spmdcfg.Value]*spmdcfg.Value
}

func newCloner(into *spmdcfg.Func) *cloner {
	return &cloner{into: into, copies: map[*spmdcfg.Value]*spmdcfg.Value{}}
}

// copyOf is what stands for v in the copy.
func (c *cloner) copyOf(v *spmdcfg.Value) *spmdcfg.Value {
	switch v = v.Current(); v.Op {
	case spmdcfg.OpConst:
		return c.into.Const(v.Type, v.Int)
	case spmdcfg.OpGlobal:
		return c.into.GlobalAddr(v.Aux.(*spmdcfg.Global))
	case spmdcfg.OpFunc:
		return c.into.FuncAddr(v.Aux.(*spmdcfg.Func))
	}
	if copied, ok := c.copies[v]; ok {
		return copied
	}
	return v
}

func mapped(values []*spmdcfg.Value, f func(*spmdcfg.Value) *spmdcfg.Value) []*spmdcfg.Value {
	result := slices.Clone(values)
	for i, v := range values {
		result[i] = f(v)
	}
	return result
}

// value copies v, with all that is nested in it.
func (c *cloner) value(v *spmdcfg.Value) *spmdcfg.Value {
	copied := c.into.NewValue(v.Op, v.Type, mapped(v.Args, c.copyOf)...)
	copied.Flags, copied.Int, copied.Aux, copied.Pos = v.Flags, v.Int, v.Aux, v.Pos
	copied.Shape, copied.Divergent, copied.Leaky = v.Shape, v.Divergent, v.Leaky
	c.copies[v] = copied
	if v.Owner != nil {
		copied.Owner = c.copies[v.Owner]
	}
	copied.Params, copied.Results = mapped(v.Params, c.value), mapped(v.Results, c.value)
	for _, r := range v.Regions {
		copied.Regions = append(copied.Regions, c.region(r))
	}
	return copied
}

func (c *cloner) region(r *spmdcfg.Region) *spmdcfg.Region {
	copied := &spmdcfg.Region{Values: mapped(r.Values, c.value), Out: mapped(r.Out, c.copyOf)}
	if r.Exit != nil {
		copied.Exit = c.copyOf(r.Exit)
	}
	return copied
}

// definedIn reports whether v is computed in r or a region nested in it.
func definedIn(v *spmdcfg.Value, r *spmdcfg.Region) bool {
	return v.Parent != nil && r.Contains(v.Parent)
}

// inside reports whether v is computed in one of a construct's regions.
func inside(v, construct *spmdcfg.Value) bool {
	return slices.ContainsFunc(construct.Regions, func(r *spmdcfg.Region) bool { return definedIn(v, r) })
}

// arrivals lists, for each construct, the regions whose way out leads to it.
// A loop's own body, which leads back to its start, is left out.
func arrivals(fn *spmdcfg.Func) map[*spmdcfg.Value][]*spmdcfg.Region {
	found := map[*spmdcfg.Value][]*spmdcfg.Region{}
	fn.Body.WalkRegions(func(r *spmdcfg.Region) {
		switch {
		case r.Exit != nil:
			found[r.Exit] = append(found[r.Exit], r)
		case r.Owner != nil && r.Owner.Op != spmdcfg.OpLoop:
			found[r.Owner] = append(found[r.Owner], r)
		}
	})
	return found
}

// sources lists the values that flow into a construct's parameter or result.
func sources(v *spmdcfg.Value, arriving map[*spmdcfg.Value][]*spmdcfg.Region) []*spmdcfg.Value {
	if v.Owner == nil {
		return nil
	}
	i := v.Position()
	params, initial := v.Owner.Carried()
	switch {
	case i < 0:
		return nil
	case v.Op == spmdcfg.OpParam && v.Owner.Body().Exit != nil:
		return initial[i : i+1]
	case v.Op == spmdcfg.OpParam:
		return []*spmdcfg.Value{initial[i], v.Owner.Body().Out[i]}
	case v.Owner.Op == spmdcfg.OpForeach:
		return params[i : i+1]
	}
	var found []*spmdcfg.Value
	for _, r := range arriving[v.Owner] {
		found = append(found, r.Out[i])
	}
	return found
}

// countUses counts, by ID, the operands and outgoing values that are each value.
func countUses(fn *spmdcfg.Func) []int {
	uses := make([]int, fn.NumValues())
	forEachUse(fn.Body, func(used, _ *spmdcfg.Value) { uses[used.ID]++ })
	return uses
}

// forEachUse visits every use of a value in r and the regions in it. The user is nil for an outgoing value.
func forEachUse(r *spmdcfg.Region, visit func(used, user *spmdcfg.Value)) {
	r.WalkRegions(func(r *spmdcfg.Region) {
		for _, v := range r.Values {
			for _, arg := range v.Args {
				visit(arg, v)
			}
		}
		for _, out := range r.Out {
			visit(out, nil)
		}
	})
}

// linear computes the terms and constant of a linear form, in type t, which must hold every partial sum.
func (e *editor) linear(form spmdcfg.Linear, t spmdcfg.Type) *spmdcfg.Value {
	sum := e.Const(t, form.Const)
	for _, term := range form.Terms {
		sum = e.binary(spmdcfg.OpAdd, sum, e.immediate(spmdcfg.OpMul, e.resize(term.Value, t, spmdcfg.OpSExt), term.Coef))
	}
	return sum
}

// address computes the address that a linear form stands for.
func (e *editor) address(form spmdcfg.Linear) *spmdcfg.Value {
	addr := form.Root
	for _, term := range form.Terms {
		addr = e.ptrAdd(addr, term.Value, term.Coef)
	}
	return e.offset(addr, form.Const)
}

// when gives the uniform value that compute adds if cond holds, and otherwise the one given, without computing.
func (e *editor) when(cond, otherwise *spmdcfg.Value, compute func() *spmdcfg.Value) *spmdcfg.Value {
	choice := e.If(cond, func() { e.Region.Out = []*spmdcfg.Value{compute()} }, func() { e.Region.Out = []*spmdcfg.Value{otherwise} })
	return e.Func.AddResult(choice, otherwise.Type)
}

// passResults hands the results of a construct, with their uses, to one that
// now encloses it. It returns the inner one's new results, for the caller to yield.
func passResults(fn *spmdcfg.Func, inner, outer *spmdcfg.Value) []*spmdcfg.Value {
	outer.Results, inner.Results = inner.Results, nil
	return mapped(outer.Results, func(result *spmdcfg.Value) *spmdcfg.Value {
		result.Owner = outer
		own := fn.AddResult(inner, result.Type)
		own.Shape, own.Parent = result.Shape, inner.Parent
		return own
	})
}

// version adds an if that runs a special copy of a construct where cond holds, and otherwise the original, whose results it takes over.
func (e *editor) version(cond, special, original *spmdcfg.Value) {
	choice := e.If(cond, func() { e.Region.Out = slices.Clone(e.Append(special).Results) }, func() { e.Append(original) })
	choice.Regions[1].Out = passResults(e.Func, original, choice)
}

// recompute adds a copy of v and of what it is made from, as far as those are wanted and not yet copied.
func (e *editor) recompute(c *cloner, v *spmdcfg.Value, wanted func(*spmdcfg.Value) bool) {
	if v = v.Current(); c.copies[v] == nil && wanted(v) {
		for _, arg := range v.Args {
			e.recompute(c, arg, wanted)
		}
		e.Append(c.value(v))
	}
}
