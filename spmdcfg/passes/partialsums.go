package passes

import (
	"math"
	"slices"

	"spmdc/spmdcfg"
)

// usePartialSums adds up neighbouring bytes, or products of shorts, with one
// instruction before they join a total.
//
//	s += zext(byte)   ⇒   s += partialsum(byte)      s += sext(a)*sext(b)   ⇒   s += partialsum(a, b)
//
// That moves amounts between lanes. So the loop must be an unmasked
// foreach that adds to the total outside any if, and only reduce_add may read
// the total, with every lane on.
func (o *optimiser) usePartialSums(fn *spmdcfg.Func) {
	loops := collect(fn.Body, func(v *spmdcfg.Value) bool {
		return v.Op == spmdcfg.OpForeach && v.Has(spmdcfg.Full) && len(v.Results) > 0 && (v.Int > 1 || o.isOneStep(v))
	})
	if !o.Target.HasPartialSums() || len(loops) == 0 {
		return
	}
	users, ranges, adds := flowOf(fn), spmdcfg.NewRanges(), map[*spmdcfg.Value]int{}
	allOn, arriving := allOnValues(fn), arrivals(fn)
	for _, loop := range loops {
		params, _ := loop.Carried()
		for i, p := range params {
			if !p.Has(spmdcfg.Varying) || p.Has(spmdcfg.OneGang) || users.reduction(p, arriving) != spmdcfg.OpAdd || p.Type != spmdcfg.I32 && p.Type != spmdcfg.I64 || !users.onlyTotalled(loop.Results[i], allOn) {
				continue
			}
			chain, inChain := users.reach(p, func(v *spmdcfg.Value) bool { return v != nil && definedIn(v, loop.Body()) })
			if !slices.ContainsFunc(chain[1:], func(v *spmdcfg.Value) bool { return !addsToTotal(v) || v.Parent != loop.Body() }) {
				for _, add := range chain[1:] {
					adds[add] = 1 + slices.IndexFunc(add.Args, func(arg *spmdcfg.Value) bool { return !inChain[arg] })
				}
			}
		}
	}
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if count, steps := counting(v); adds[v] > 0 && count != nil {
			if v.Type != spmdcfg.I32 || !testsBytes(v.Args[0], boundsDepth) || uint64(steps[0]|steps[1]) > math.MaxUint8 {
				return v
			}
			o.remarkf(fn, v, "the bytes that meet this condition are counted a register at a time")
			ones := e.op(spmdcfg.OpSelect, spmdcfg.I8, v.Args[0], e.Const(spmdcfg.I8, steps[0]), e.Const(spmdcfg.I8, steps[1]))
			return e.binary(spmdcfg.OpAdd, count, e.op(spmdcfg.OpPartialSum, spmdcfg.I32, ones))
		}
		if at := adds[v] - 1; at >= 0 {
			if operands := summands(e, narrowTerm(e, v.Args[at], ranges), ranges); operands != nil {
				v.Args[at] = e.resize(e.op(spmdcfg.OpPartialSum, spmdcfg.I32, operands...), v.Type, spmdcfg.OpSExt)
				o.remarkf(fn, v, "neighbouring lanes are added up while they are narrow")
			}
		}
		return v
	})
}

// counting matches v with c ? count + step : count, or its mirror image. It gives what each arm adds.
func counting(v *spmdcfg.Value) (count *spmdcfg.Value, steps [2]int64) {
	if v.Op == spmdcfg.OpSelect {
		for i, arm := range v.Args[1:] {
			if x, step, ok := withConst(arm, spmdcfg.OpAdd); ok && x == v.Args[2-i] {
				steps[i] = step
				return x, steps
			}
		}
	}
	return nil, steps
}

// addsToTotal reports whether v adds to one of its operands, if only under a condition.
func addsToTotal(v *spmdcfg.Value) bool {
	count, _ := counting(v)
	return v.Op == spmdcfg.OpAdd || count != nil
}

// testsBytes reports whether a condition comes from a comparison of bytes.
func testsBytes(cond *spmdcfg.Value, depth int) bool {
	if cond.Op.IsComparison() && cond.Args[0].Type == spmdcfg.I8 {
		return true
	}
	operands := cond.Args
	if cond.Op == spmdcfg.OpResult && cond.Owner.Op == spmdcfg.OpIf {
		operands = cond.Owner.Args
	}
	return depth > 0 && slices.ContainsFunc(operands, func(x *spmdcfg.Value) bool { return x.Type == spmdcfg.Bool && testsBytes(x, depth-1) })
}

// onlyTotalled reports whether nothing can tell which lane of v holds what.
func (users flow) onlyTotalled(v *spmdcfg.Value, allOn map[*spmdcfg.Value]bool) bool {
	totalled := true
	chain, inChain := users.reach(v, func(user *spmdcfg.Value) bool {
		if user != nil && (addsToTotal(user) || user.Owner != nil && !user.Owner.Divergent) {
			return true
		}
		totalled = totalled && user != nil && user.Op == spmdcfg.OpReduce && user.Aux == spmdcfg.OpAdd && allOn[user]
		return false
	})
	// A foreach that overwrites the total does so in only some lanes.
	return totalled && !slices.ContainsFunc(chain, func(p *spmdcfg.Value) bool {
		return p.Op == spmdcfg.OpParam && p.Has(spmdcfg.Varying) && !inChain[p.Owner.Body().Out[p.Position()]]
	})
}

// narrowTerm is a term of a 64-bit total in 32 bits, if two of them can be added in that many.
func narrowTerm(e *editor, x *spmdcfg.Value, ranges *spmdcfg.Ranges) *spmdcfg.Value {
	switch {
	case x.Type == spmdcfg.I32 || !isExtension(x) || !ranges.Of(x).Within(math.MinInt32/2, math.MaxInt32/2):
		return x
	case x.Args[0].Type == spmdcfg.I32:
		return x.Args[0]
	}
	return e.op(x.Op, spmdcfg.I32, x.Args[0])
}

// summands gives x as the operands of a partial sum, or nil.
func summands(e *editor, x *spmdcfg.Value, ranges *spmdcfg.Ranges) []*spmdcfg.Value {
	isShort := func(v *spmdcfg.Value) bool {
		return (isExtension(v) || v.Shape.Uniform() || isSumOfExtensions(v)) && ranges.Of(v).Within(math.MinInt16, math.MaxInt16)
	}
	cut := func(v *spmdcfg.Value) *spmdcfg.Value { return e.op(spmdcfg.OpTrunc, spmdcfg.I16, v) }
	short := func(v *spmdcfg.Value) *spmdcfg.Value {
		if isSumOfExtensions(v) {
			return e.op(v.Op, spmdcfg.I16, mapped(v.Args, cut)...)
		}
		return cut(v)
	}
	switch {
	case x.Shape.Uniform() || x.Type != spmdcfg.I32:
	case x.Op == spmdcfg.OpZExt && x.Args[0].Type == spmdcfg.I8:
		return x.Args[:1:1]
	case x.Op == spmdcfg.OpZExt && testsBytes(x.Args[0], boundsDepth):
		return []*spmdcfg.Value{e.op(spmdcfg.OpZExt, spmdcfg.I8, x.Args[0])}
	case x.Op == spmdcfg.OpSelect && testsBytes(x.Args[0], boundsDepth) && x.Args[1].Shape.Uniform() && x.Args[2].Shape.Uniform() && ranges.Of(x).Within(0, math.MaxUint8):
		return []*spmdcfg.Value{e.op(x.Op, spmdcfg.I8, x.Args[0], e.op(spmdcfg.OpTrunc, spmdcfg.I8, x.Args[1]), e.op(spmdcfg.OpTrunc, spmdcfg.I8, x.Args[2]))}
	case x.Op == spmdcfg.OpMul && isShort(x.Args[0]) && isShort(x.Args[1]):
		return mapped(x.Args, short)
	case isShort(x) && x.Args[0].Type != spmdcfg.Bool:
		return []*spmdcfg.Value{short(x), e.Const(spmdcfg.I16, 1)}
	}
	return nil
}

func isSumOfExtensions(v *spmdcfg.Value) bool {
	return (v.Op == spmdcfg.OpAdd || v.Op == spmdcfg.OpSub) && isExtension(v.Args[0]) && (isExtension(v.Args[1]) || v.Args[1].Shape.Uniform())
}
