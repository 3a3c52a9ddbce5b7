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
// That moves amounts between lanes. So the loop must be an unmasked, interleaved
// foreach that adds to the total unconditionally, and only reduce_add may read
// the total, with every lane on.
func (o *optimiser) usePartialSums(fn *spmdcfg.Func) {
	if !o.Target.HasPartialSums() || !fn.Body.Any(func(v *spmdcfg.Value) bool { return v.Op == spmdcfg.OpForeach && v.Int > 1 }) {
		return
	}
	users, ranges, adds := flowOf(fn), spmdcfg.NewRanges(), map[*spmdcfg.Value]int{}
	allOn := allOnValues(fn)
	for _, loop := range collect(fn.Body, func(v *spmdcfg.Value) bool { return v.Op == spmdcfg.OpForeach && v.Has(spmdcfg.Full) }) {
		params, _ := loop.Carried()
		for i, p := range params {
			if p.Aux != spmdcfg.OpAdd || p.Type != spmdcfg.I32 && p.Type != spmdcfg.I64 || !users.onlyTotalled(loop.Results[i], allOn) {
				continue
			}
			chain, inChain := users.reach(p, func(v *spmdcfg.Value) bool { return v != nil && definedIn(v, loop.Body()) })
			if !slices.ContainsFunc(chain[1:], func(v *spmdcfg.Value) bool { return v.Op != spmdcfg.OpAdd || v.Parent != loop.Body() }) {
				for _, add := range chain[1:] {
					adds[add] = 1 + slices.IndexFunc(add.Args, func(arg *spmdcfg.Value) bool { return !inChain[arg] })
				}
			}
		}
	}
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if at := adds[v] - 1; at >= 0 {
			if operands := summands(e, narrowTerm(e, v.Args[at], ranges), ranges); operands != nil {
				v.Args[at] = e.resize(e.op(spmdcfg.OpPartialSum, spmdcfg.I32, operands...), v.Type, spmdcfg.OpSExt)
				o.remarkf(fn, v, "neighbouring lanes are added up while they are narrow")
			}
		}
		return v
	})
}

// onlyTotalled reports whether nothing can tell which lane of v holds what.
func (users flow) onlyTotalled(v *spmdcfg.Value, allOn map[*spmdcfg.Value]bool) bool {
	totalled := true
	chain, inChain := users.reach(v, func(user *spmdcfg.Value) bool {
		if user != nil && (user.Op == spmdcfg.OpAdd || user.Owner != nil && !user.Owner.Divergent) {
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
