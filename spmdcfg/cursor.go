package spmdcfg

import "spmdc/frontend/source"

// Cursor appends values to a region. Its methods for constructs take the
// bodies as callbacks, which run with the cursor inside the new region.
type Cursor struct {
	Func   *Func
	Region *Region
	Pos    source.Pos // given to each new value
}

// Append adds v to the region.
func (c *Cursor) Append(v *Value) *Value {
	v.Parent = c.Region
	c.Region.Values = append(c.Region.Values, v)
	return v
}

// Emit adds an operation with a result of type t.
func (c *Cursor) Emit(op Op, t Type, args ...*Value) *Value {
	v := c.Func.NewValue(op, t, args...)
	v.Pos = c.Pos
	return c.Append(v)
}

// Binary adds a comparison, or an operation whose result has its operands' type.
func (c *Cursor) Binary(op Op, a, b *Value) *Value {
	if op.IsComparison() {
		return c.Emit(op, Bool, a, b)
	}
	return c.Emit(op, a.Type, a, b)
}

// Const returns the constant of type t with the given bits.
func (c *Cursor) Const(t Type, bits int64) *Value { return c.Func.Const(t, bits) }

// Not adds the complement of a Bool or an integer.
func (c *Cursor) Not(x *Value) *Value { return c.Binary(OpXor, x, c.Const(x.Type, -1)) }

// Select adds cond ? a : b.
func (c *Cursor) Select(cond, a, b *Value) *Value { return c.Emit(OpSelect, a.Type, cond, a, b) }

// PtrAdd adds base + index*scale.
func (c *Cursor) PtrAdd(base, index *Value, scale int64) *Value {
	v := c.Emit(OpPtrAdd, Ptr, base, index)
	v.Int = scale
	return v
}

// Offset adds base + bytes.
func (c *Cursor) Offset(base *Value, bytes int64) *Value {
	if bytes == 0 {
		return base
	}
	return c.PtrAdd(base, c.Const(I64, bytes), 1)
}

// Slot declares storage that lives until the region ends.
func (c *Cursor) Slot(slot *Slot) *Value {
	v := c.Emit(OpSlot, Ptr)
	v.Aux = slot
	return v
}

// Load adds a load.
func (c *Cursor) Load(t Type, addr *Value, flags Flags) *Value {
	v := c.Emit(OpLoad, t, addr)
	v.Flags = flags
	return v
}

// Store adds a store.
func (c *Cursor) Store(addr, value *Value, flags Flags) *Value {
	v := c.Emit(OpStore, Void, addr, value)
	v.Flags = flags
	return v
}

// Call adds a call of a known function.
func (c *Cursor) Call(callee *Func, args ...*Value) *Value {
	return c.CallThrough(c.Func.FuncAddr(callee), &callee.Sig, args...)
}

// CallThrough adds a call through a uniform function pointer.
func (c *Cursor) CallThrough(target *Value, sig *Signature, args ...*Value) *Value {
	v := c.Emit(OpCall, sig.Result.Type, append([]*Value{target}, args...)...)
	v.Aux = sig
	return v
}

// Within runs body with the cursor at the end of r.
func (c *Cursor) Within(r *Region, body func()) {
	outer := c.Region
	c.Region = r
	body()
	c.Region = outer
}

// addRegion gives construct another region, filled by body unless that is nil.
func (c *Cursor) addRegion(construct *Value, body func()) {
	r := &Region{Owner: construct}
	construct.Regions = append(construct.Regions, r)
	if body != nil {
		c.Within(r, body)
	}
}

// If adds an if. Either arm may be nil.
func (c *Cursor) If(cond *Value, then, otherwise func()) *Value {
	v := c.Emit(OpIf, Void, cond)
	c.addRegion(v, then)
	c.addRegion(v, otherwise)
	return v
}

// Block adds a block, which body may exit.
func (c *Cursor) Block(body func(block *Value)) *Value {
	v := c.Emit(OpBlock, Void)
	c.addRegion(v, func() { body(v) })
	return v
}

// Loop adds a loop that repeats body until every lane has exited.
func (c *Cursor) Loop(body func(loop *Value)) *Value {
	v := c.Emit(OpLoop, Void)
	c.addRegion(v, func() { body(v) })
	return v
}

// Unmasked adds a region that runs with every lane active.
func (c *Cursor) Unmasked(body func()) *Value {
	v := c.Emit(OpUnmasked, Void)
	c.addRegion(v, body)
	return v
}

// Foreach adds a loop over the i32 range from start up to end. Whichever lanes
// were active before, the body runs with lane l on index start+g*width+l for
// g = 0, 1, ..., and lanes at or past end inactive. No exit crosses it.
//
// Params[0] is the index. Any further parameters are carried from gang to gang
// and become the results. Int, if above 1, is the number of gangs that run
// side by side. Each gang then has its own copy of a carried value: the
// parameter's Aux is the Op that folds them into the result.
func (c *Cursor) Foreach(start, end *Value, body func(index *Value)) *Value {
	v := c.Emit(OpForeach, Void, start, end)
	index := c.Func.AddParam(v, I32)
	c.addRegion(v, func() { body(index) })
	return v
}

// Exit makes the active lanes leave target, an enclosing block or loop. The
// cursor stays usable, but what follows it in the region is unreachable.
func (c *Cursor) Exit(target *Value, carried ...*Value) {
	c.Block(func(*Value) { c.Region.Exit, c.Region.Out = target, carried })
}

// ExitIf makes the lanes where cond holds leave target.
func (c *Cursor) ExitIf(cond, target *Value, carried ...*Value) *Value {
	return c.If(cond, func() { c.Region.Exit, c.Region.Out = target, carried }, nil)
}

// AddParam gives a loop or foreach another parameter. The caller supplies its
// initial value, in construct.Args, and its next one, in the body's Out.
func (fn *Func) AddParam(construct *Value, t Type) *Value {
	v := fn.NewValue(OpParam, t)
	v.Owner, v.Pos = construct, construct.Pos
	construct.Params = append(construct.Params, v)
	return v
}

// AddResult gives a construct another result. The caller extends the Out of
// each region that reaches the construct's end.
func (fn *Func) AddResult(construct *Value, t Type) *Value {
	v := fn.NewValue(OpResult, t)
	v.Owner, v.Pos = construct, construct.Pos
	construct.Results = append(construct.Results, v)
	return v
}
