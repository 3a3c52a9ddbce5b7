package guard

import "spmdc/spmdcfg"

// maxWork is the fewest operations on a gang that count as a long call.
const maxWork = 1 << 19

// Estimator tells, before a call, whether it may take long.
type Estimator struct {
	width int
	costs map[*spmdcfg.Func]int64 // for any arguments
}

// NewEstimator returns an Estimator for the functions of a module.
func NewEstimator(m *spmdcfg.Module) *Estimator {
	return &Estimator{width: m.Width, costs: map[*spmdcfg.Func]int64{}}
}

// MayBeLong computes at c, from the parameters of c's function, a Bool that holds unless a call of it is short.
func (e *Estimator) MayBeLong(c *spmdcfg.Cursor) *spmdcfg.Value {
	k := newCalculator(c)
	work := e.work(k, c.Func, func(v *spmdcfg.Value) bool { return v.Op == spmdcfg.OpParam && v.Owner == nil })
	if work.Max < maxWork {
		return k.truth(false)
	}
	return k.reaches(k.value(work), maxWork)
}

// reaches computes least <= x for a bound on work, whose arithmetic does not overflow.
// It undoes the last steps of x on the constant, which for one loop leaves a single comparison.
func (k *calculator) reaches(x *spmdcfg.Value, least int64) *spmdcfg.Value {
	if len(x.Args) == 2 && x.Args[1].Op == spmdcfg.OpConst && isSmall(x.Args[1].Int) && isSmall(least) && least > 0 {
		switch inner, n := x.Args[0], x.Args[1].Int; {
		case x.Op == spmdcfg.OpAdd:
			return k.reaches(inner, least-n)
		case x.Op == spmdcfg.OpMul && n > 0:
			return k.reaches(inner, (least+n-1)/n)
		case (x.Op == spmdcfg.OpUDiv || x.Op == spmdcfg.OpSDiv) && n > 0:
			return k.reaches(inner, least*n)
		case x.Op == spmdcfg.OpSMax && n < least:
			return k.reaches(inner, least)
		}
	}
	return k.binary(spmdcfg.OpSLe, k.long(least), x)
}

func (e *Estimator) work(k *calculator, fn *spmdcfg.Func, given func(*spmdcfg.Value) bool) number {
	fn.Analyze()
	return e.region(bounder{calculator: k, flow: newFlow(fn), width: e.width, given: given}, fn.Body)
}

// call is the work of a call, whatever its arguments.
func (e *Estimator) call(callee *spmdcfg.Func) int64 {
	if callee == nil || callee.Body == nil {
		return 1
	}
	if _, ok := e.costs[callee]; !ok {
		e.costs[callee] = maxWork // what recursion sees
		scratch := spmdcfg.NewFunc("", spmdcfg.Signature{}).Define()
		e.costs[callee] = min(e.work(newCalculator(scratch), callee, func(*spmdcfg.Value) bool { return false }).Max, maxWork)
	}
	return e.costs[callee]
}

// region is an upper bound on the work of r, or at least maxWork.
func (e *Estimator) region(b bounder, r *spmdcfg.Region) number {
	sum := constant(1)
	for _, v := range r.Values {
		if sum = b.add(sum, e.value(b, v)); sum.Min >= maxWork {
			return constant(maxWork)
		}
		if sum.magnitude() > 56 {
			sum = b.min(sum, constant(maxWork))
		}
	}
	return sum
}

func (e *Estimator) value(b bounder, v *spmdcfg.Value) number {
	b.at = v
	switch v.Op {
	case spmdcfg.OpCall:
		return constant(e.call(v.Callee()))
	case spmdcfg.OpMemCopy, spmdcfg.OpMemMove, spmdcfg.OpMemSet:
		size := b.start().of(v.Args[2])
		return b.ifSound(size, b.monotone(spmdcfg.OpAShr, b.max(size.hi, constant(0)), 4))
	case spmdcfg.OpLoop, spmdcfg.OpForeach:
		count := b.start().iterations(v)
		if !count.known {
			return constant(maxWork)
		}
		last, body := count.last.hi, e.region(b, v.Body())
		if v.Op == spmdcfg.OpForeach {
			last = b.monotone(spmdcfg.OpUDiv, last, int64(e.width))
		}
		if last.magnitude()+body.magnitude() > 55 {
			last, body = b.min(last, constant(maxWork)), b.min(body, constant(maxWork))
		}
		return b.ifSound(count.last, b.mul(last.plus(1), body))
	}
	sum := constant(1)
	for _, inner := range v.Regions {
		sum = b.add(sum, e.region(b, inner))
	}
	return sum
}

// ifSound is work if the interval that it follows from holds, and maxWork otherwise.
func (k *calculator) ifSound(from interval, work number) number {
	if is(from.ok, 1) {
		return work
	}
	return between(k.choose(from.ok, k.value(work), k.long(maxWork)), 0, max(work.Max, maxWork))
}
