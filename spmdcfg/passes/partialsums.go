package passes

import (
	"math"
	"slices"

	"spmdc/spmdcfg"
)

// usePartialSums adds up neighbouring bytes, or products of shorts, with one
// instruction before they join a 32-bit total.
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
			if p.Aux != spmdcfg.OpAdd || p.Type != spmdcfg.I32 || !users.onlyTotalled(loop.Results[i], allOn) {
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
			if operands := summands(e, v.Args[at], ranges); operands != nil {
				v.Args[at] = e.op(spmdcfg.OpPartialSum, spmdcfg.I32, operands...)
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

// summands gives x as the operands of a partial sum, or nil.
func summands(e *editor, x *spmdcfg.Value, ranges *spmdcfg.Ranges) []*spmdcfg.Value {
	isShort := func(v *spmdcfg.Value) bool {
		return (isExtension(v) || v.Shape.Uniform()) && ranges.Of(v).Within(math.MinInt16, math.MaxInt16)
	}
	short := func(v *spmdcfg.Value) *spmdcfg.Value { return e.op(spmdcfg.OpTrunc, spmdcfg.I16, v) }
	switch {
	case x.Shape.Uniform():
	case x.Op == spmdcfg.OpZExt && x.Args[0].Type == spmdcfg.I8:
		return x.Args[:1:1]
	case x.Op == spmdcfg.OpMul && isShort(x.Args[0]) && isShort(x.Args[1]):
		return mapped(x.Args, short)
	case isShort(x) && x.Args[0].Type != spmdcfg.Bool:
		return []*spmdcfg.Value{short(x), e.Const(spmdcfg.I16, 1)}
	}
	return nil
}
