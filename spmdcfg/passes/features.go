package passes

import "spmdc/spmdcfg"

// features are the kinds of value in a function. Most passes look for one or
// two kinds, and need not walk over a function that has none.
type features uint8

const (
	hasIfs features = 1 << iota
	hasLoops
	hasForeach
	hasVotes     // any, all or pick
	hasDivision  // or a conversion to unsigned
	hasIrregular // an access that is neither uniform nor contiguous
)

var featureOfOp = [spmdcfg.NumOps]features{
	spmdcfg.OpIf: hasIfs, spmdcfg.OpLoop: hasLoops, spmdcfg.OpForeach: hasForeach,
	spmdcfg.OpAny: hasVotes, spmdcfg.OpAll: hasVotes, spmdcfg.OpPick: hasVotes,
	spmdcfg.OpSDiv: hasDivision, spmdcfg.OpUDiv: hasDivision, spmdcfg.OpSRem: hasDivision, spmdcfg.OpURem: hasDivision,
	spmdcfg.OpFDiv: hasDivision, spmdcfg.OpFToUI: hasDivision,
}

func featuresOf(fn *spmdcfg.Func) (found features) {
	fn.Body.Walk(func(v *spmdcfg.Value) {
		found |= featureOfOp[v.Op]
		if isAccess(v) && !v.Args[0].Shape.Uniform() && (v.Args[0].Shape.Stride != accessType(v).Size() || v.Has(spmdcfg.Lanewise)) {
			found |= hasIrregular
		}
	})
	return found
}

// apply runs a pass on one function, if that has what the pass needs.
func (o *optimiser) apply(p pass, fn *spmdcfg.Func) {
	has, analysed := o.features[fn]
	if !analysed || p.needs == 0 {
		fn.Analyze()
	}
	if p.needs != 0 {
		if !analysed {
			has = featuresOf(fn)
		}
		if has&p.needs == 0 {
			o.features[fn] = has
			return
		}
	}
	delete(o.features, fn)
	p.function(o, fn)
}
