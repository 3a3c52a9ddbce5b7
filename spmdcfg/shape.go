package spmdcfg

// Analyze sets the derived fields of fn's values and regions: parents, shapes
// and divergence. It must run again after any change to the function.
//
// Shapes start out optimistic and only ever move towards varying, so a loop
// counter is uniform unless something makes it otherwise.
func (fn *Func) Analyze() {
	fn.linkBody()
	for i, p := range fn.Params {
		p.Shape = Shape{Varying: fn.Sig.Params[i].Varying}
	}
	a := shapeAnalysis{seen: make([]bool, fn.numValues), leaksTo: make([]int32, fn.numValues)}
	a.region(fn.Body, 0, true)
}

// Link is the part of Analyze that sets Parent, Owner and Depth.
func (fn *Func) Link() {
	fn.linkBody()
	fn.Body.WalkRegions(func(r *Region) {
		for _, v := range r.Values {
			v.link(r)
		}
	})
}

func (fn *Func) linkBody() {
	for _, p := range fn.Params {
		p.Parent = fn.Body
	}
	fn.Body.Owner, fn.Body.Depth = nil, 0
}

// link records that v stands in r.
func (v *Value) link(r *Region) {
	if v.Parent = r; !v.Op.Is(Construct) {
		return
	}
	for _, inner := range v.Regions {
		inner.Owner, inner.Depth = v, r.Depth+1
	}
	for _, p := range v.Params {
		p.Parent = v.Body()
	}
	for _, result := range v.Results {
		result.Parent = r
	}
}

// shapeAnalysis goes over a function once. It settles each construct before it
// goes on, by repeating just that construct, so its work is linear in the length.
type shapeAnalysis struct {
	seen    []bool  // parameters and results that have met a value
	leaksTo []int32 // for a leaky construct, the depth of the outermost one that lanes leave it for
}

// findings are what a construct needs to know of its regions.
type findings struct {
	outermost int  // the least depth of a body that they exit from
	stale     bool // a parameter changed after it had been relied on
}

// region infers the shapes in r, and on the first visit links its values. split is
// the depth of the innermost region, r or one around it, whose construct is divergent.
func (a *shapeAnalysis) region(r *Region, split int, first bool) findings {
	found := findings{outermost: r.Depth}
	if r.Owner != nil && r.Owner.Divergent {
		split = r.Depth
	}
	for _, v := range r.Values {
		if first {
			v.link(r)
			v.Divergent, v.Leaky, v.Exposed = false, false, false
		}
		if v.Op.Is(Construct) {
			found.outermost = min(found.outermost, a.construct(v, split, first))
		} else {
			v.Shape = v.InferShape()
		}
		if r.Owner != nil && (v.Exposed || v.Op.Is(SeesInactive) || v.Op == OpUnmasked || v.Op == OpForeach) {
			r.Owner.Exposed = true
		}
	}
	if r.Exit != nil {
		depth := r.Exit.Body().Depth
		if found.outermost = min(found.outermost, depth); split > depth {
			r.Exit.Divergent = true
			for k := r.Owner; k != r.Exit && (!k.Leaky || a.leaksTo[k.ID] > int32(depth)); k = k.Parent.Owner {
				k.Leaky, a.leaksTo[k.ID] = true, int32(depth)
			}
		}
	}
	for i, receiver := range r.Receivers() {
		if a.meet(receiver, r.Out[i].Shape) && receiver.Op == OpParam {
			found.stale = true
		}
	}
	return found
}

// construct infers the shapes in v, and returns the least depth of a body that is exited from within it.
func (a *shapeAnalysis) construct(v *Value, split int, first bool) (outermost int) {
	switch v.Op {
	case OpIf:
		v.Divergent = !v.Args[0].Shape.Uniform()
	case OpForeach:
		v.Params[0].Shape = Shape{Stride: 1}
	}
	params, initial := v.Carried()
	for i, p := range params {
		a.meet(p, initial[i].Shape)
		if p.Has(Varying) {
			a.meet(p, Shape{Varying: true})
		}
	}
	outermost = v.Body().Depth
	for stale := true; stale; first = false {
		wasDivergent := v.Divergent
		stale = false
		for _, r := range v.Regions {
			found := a.region(r, split, first)
			outermost, stale = min(outermost, found.outermost), stale || found.stale
		}
		// Once v diverges, so do the exits that pass through it.
		stale = stale || v.Divergent != wasDivergent && outermost < v.Body().Depth
	}
	for i, result := range v.Results {
		switch {
		case v.Op == OpForeach:
			result.Shape = params[i].Shape
		case v.Divergent && !v.oneArmYields():
			a.meet(result, Shape{Varying: true})
		case !a.seen[result.ID]:
			result.Shape = Shape{}
		}
	}
	return outermost
}

func (v *Value) oneArmYields() bool {
	return v.Op == OpIf && (v.Regions[0].Exit != nil || v.Regions[1].Exit != nil)
}

// meet folds one incoming shape into a parameter or result, and reports whether that changed it.
func (a *shapeAnalysis) meet(v *Value, incoming Shape) bool {
	if !a.seen[v.ID] {
		a.seen[v.ID] = true
		v.Shape = incoming
		return true
	}
	if v.Shape == incoming || v.Shape.Varying {
		return false
	}
	v.Shape = Shape{Varying: true}
	return true
}

// maxIndexStride bounds the strides for which an index is taken not to wrap
// within a gang. One that did would touch both ends of a 2^32-element array.
const maxIndexStride = 1 << 16

// InferShape gives the shape of an operation other than a construct, from its operands' shapes.
func (v *Value) InferShape() Shape {
	varying := Shape{Varying: true}
	switch v.Op {
	case OpLane:
		return Shape{Stride: 1}
	case OpVary, OpGang, OpPartialSum, OpActive, OpInsert, OpShuffle, OpShuffle2, OpPackLoad, OpLoadRow, OpLookup:
		return varying
	case OpCall:
		return Shape{Varying: v.Signature().Result.Varying}
	case OpLoad:
		return Shape{Varying: v.Has(Lanewise) || !v.Args[0].Shape.Uniform()}
	}
	if !v.Op.Is(Elementwise) {
		return Shape{}
	}
	uniform := true
	for _, arg := range v.Args {
		if arg.Shape.Varying {
			return varying
		}
		uniform = uniform && arg.Shape.Uniform()
	}
	if uniform {
		return Shape{}
	}
	if stride, ok := v.stride(); ok {
		return Shape{Stride: v.Type.Wrap(stride)}
	}
	return varying
}

// stride gives the stride of an operation whose operands are all uniform or affine.
func (v *Value) stride() (stride int64, ok bool) {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	switch v.Op {
	case OpAdd:
		return x.Shape.Stride + y.Shape.Stride, true
	case OpSub:
		return x.Shape.Stride - y.Shape.Stride, true
	case OpMul:
		if x.Op == OpConst {
			x, y = y, x
		}
		return x.Shape.Stride * y.Int, y.Op == OpConst
	case OpShl:
		return x.Shape.Stride << uint64(y.Int), y.Op == OpConst
	case OpTrunc:
		return x.Shape.Stride, true
	case OpBitcast:
		return x.Shape.Stride, !v.Type.IsFloat()
	case OpSelect:
		return y.Shape.Stride, x.Shape.Uniform() && v.Args[1].Shape == y.Shape
	case OpSExt, OpZExt:
		// Lane numbers and the active lanes of a foreach index never wrap.
		isIndex := x.Op == OpParam && x.Owner != nil && x.Owner.Op == OpForeach && x.Owner.Params[0] == x
		if v.Has(NoWrap) {
			return x.Shape.Stride, max(x.Shape.Stride, -x.Shape.Stride) <= maxIndexStride
		}
		return 1, x.Op == OpLane || isIndex && v.Op == OpSExt
	case OpPtrAdd:
		step := y.Shape.Stride
		return x.Shape.Stride + step*v.Int, y.Type == I64 || max(step, -step) <= maxIndexStride
	}
	return 0, false
}
