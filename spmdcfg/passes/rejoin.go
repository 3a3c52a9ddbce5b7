package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// rejoinIndices undoes, in an address, the splitting of an index into a row and a column.
//
//	a[(i/w + dy)*w + i%w + dx]   ⇒   a[i + dy*w + dx]
//
// It looks only through arithmetic that cannot wrap, and does its own in 64 bits.
func (o *optimiser) rejoinIndices(fn *spmdcfg.Func) {
	ranges := spmdcfg.NewRanges()
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		if !isAccess(v) || !v.Args[0].Shape.Varying {
			return v
		}
		form, sum := spmdcfg.Linearize(v.Args[0]), polynomial{ranges: ranges}
		for _, t := range form.Terms {
			sum.expand(t)
		}
		sum.terms = slices.DeleteFunc(sum.terms, func(t product) bool { return t.coef == 0 })
		if !sum.cancelled || slices.ContainsFunc(sum.terms, func(t product) bool { return t.divisor != nil }) {
			return v
		}
		addr := e.offset(form.Root, form.Const+sum.constant)
		for _, t := range sum.terms {
			x := t.value
			if t.times != nil {
				x = e.binary(spmdcfg.OpMul, e.resize(x, spmdcfg.I64, spmdcfg.OpSExt), e.resize(t.times, spmdcfg.I64, spmdcfg.OpSExt))
			}
			addr = e.ptrAdd(addr, x, t.coef)
		}
		v.Args[0] = addr
		o.remarkf(fn, v, "the row and the column are joined again into the index that they came from")
		return v
	})
}

// polynomial is a sum in which remainders are written with quotients, so that those can cancel.
type polynomial struct {
	ranges    *spmdcfg.Ranges
	terms     []product
	constant  int64
	cancelled bool // some quotient has
}

// product is coef * (value / divisor) * times. The divisor and the last factor are uniform, or nil for 1.
type product struct {
	value, divisor, times *spmdcfg.Value
	coef                  int64
}

func (p *polynomial) expand(t spmdcfg.Term) {
	v := t.Value
	switch x, divisor := p.remainder(v); {
	case v.Shape.Uniform():
	case x != nil:
		p.addAll(x, nil, t.Coef)
		p.add(product{x, divisor, divisor, -t.Coef})
		return
	case v.Op == spmdcfg.OpMul && v.Has(spmdcfg.NoWrap):
		if i := slices.IndexFunc(v.Args, func(arg *spmdcfg.Value) bool { return arg.Shape.Uniform() }); i >= 0 {
			p.addAll(v.Args[1-i], v.Args[i], t.Coef)
			return
		}
	}
	p.add(p.quotient(v, nil, t.Coef))
}

// addAll adds coef * v * times, term by term.
func (p *polynomial) addAll(v, times *spmdcfg.Value, coef int64) {
	form := spmdcfg.Linearize(v)
	for _, t := range form.Terms {
		p.add(p.quotient(t.Value, times, coef*t.Coef))
	}
	if times == nil {
		p.constant += coef * form.Const
	} else {
		p.add(product{value: times, coef: coef * form.Const})
	}
}

func (p *polynomial) add(t product) {
	if t.times != nil && t.times.Op == spmdcfg.OpConst {
		t.coef, t.times = t.coef*t.times.Int, nil
	}
	for i, u := range p.terms {
		if u.value == t.value && u.times == t.times && sameValue(u.divisor, t.divisor) {
			p.terms[i].coef += t.coef
			p.cancelled = p.cancelled || t.divisor != nil && p.terms[i].coef == 0
			return
		}
	}
	p.terms = append(p.terms, t)
}

func sameValue(x, y *spmdcfg.Value) bool {
	return x == y || x != nil && y != nil && x.Op == spmdcfg.OpConst && y.Op == spmdcfg.OpConst && x.Int == y.Int
}

// quotient is coef * v * times, with v taken apart if it divides a varying value by a uniform one.
func (p *polynomial) quotient(v, times *spmdcfg.Value, coef int64) product {
	switch {
	case v.Shape.Uniform():
	case v.Op == spmdcfg.OpSDiv && v.Args[1].Shape.Uniform():
		return product{v.Args[0], v.Args[1], times, coef}
	case (v.Op == spmdcfg.OpLShr || v.Op == spmdcfg.OpAShr) && v.Args[1].Op == spmdcfg.OpConst && uint64(v.Args[1].Int) < 31 && p.ranges.Of(v.Args[0]).Min >= 0:
		return product{v.Args[0], number(1 << v.Args[1].Int), times, coef}
	}
	return product{v, nil, times, coef}
}

// remainder matches v with what is left of some x divided by a uniform value.
func (p *polynomial) remainder(v *spmdcfg.Value) (x, divisor *spmdcfg.Value) {
	if v.Op == spmdcfg.OpSRem && v.Args[1].Shape.Uniform() {
		return v.Args[0], v.Args[1]
	}
	if x, n, ok := withConst(v, spmdcfg.OpAnd); ok && n > 0 && n&(n+1) == 0 && p.ranges.Of(x).Min >= 0 {
		return x, number(n + 1)
	}
	return nil, nil
}

// number is a constant to compare with, which belongs to no function.
func number(n int64) *spmdcfg.Value { return &spmdcfg.Value{Op: spmdcfg.OpConst, Int: n} }
