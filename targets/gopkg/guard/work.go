package guard

import "spmdc/spmdcfg"

// MaxWork is the most operations on a gang that count as a short call.
const MaxWork = 1 << 19

// Estimator tells, before a call, whether it may take long.
type Estimator struct {
	width int
	costs map[*spmdcfg.Func]int64 // for any arguments
}

// NewEstimator returns an Estimator for the functions of a module.
func NewEstimator(m *spmdcfg.Module) *Estimator {
	return &Estimator{width: m.Width, costs: map[*spmdcfg.Func]int64{}}
}

// Work computes at c, from the parameters of c's function, an i64 that bounds
// the operations in a call of it, or else is at least MaxWork.
func (e *Estimator) Work(c *spmdcfg.Cursor) *spmdcfg.Value {
	k := newCalculator(c)
	return k.value(e.work(k, c.Func, func(v *spmdcfg.Value) bool { return v.Op == spmdcfg.OpParam && v.Owner == nil }))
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
		e.costs[callee] = MaxWork // what recursion sees
		scratch := spmdcfg.NewFunc("", spmdcfg.Signature{}).Define()
		e.costs[callee] = min(e.work(newCalculator(scratch), callee, func(*spmdcfg.Value) bool { return false }).Max, MaxWork)
	}
	return e.costs[callee]
}

// region is an upper bound on the work of r, or at least MaxWork.
func (e *Estimator) region(b bounder, r *spmdcfg.Region) number {
	sum := constant(1)
	for _, v := range r.Values {
		if sum = b.add(sum, e.value(b, v)); sum.Min >= MaxWork {
			return constant(MaxWork)
		}
		if sum.magnitude() > 56 {
			sum = b.min(sum, constant(MaxWork))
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
			return constant(MaxWork)
		}
		last, body := count.last.hi, e.region(b, v.Body())
		if v.Op == spmdcfg.OpForeach {
			last = b.monotone(spmdcfg.OpUDiv, last, int64(e.width))
		}
		if last.magnitude()+body.magnitude() > 55 {
			last, body = b.min(last, constant(MaxWork)), b.min(body, constant(MaxWork))
		}
		return b.ifSound(count.last, b.mul(last.plus(1), body))
	}
	sum := constant(1)
	for _, inner := range v.Regions {
		sum = b.add(sum, e.region(b, inner))
	}
	return sum
}

// ifSound is work if the interval that it follows from holds, and MaxWork otherwise.
func (k *calculator) ifSound(from interval, work number) number {
	if is(from.ok, 1) {
		return work
	}
	return between(k.choose(from.ok, k.value(work), k.long(MaxWork)), 0, max(work.Max, MaxWork))
}
