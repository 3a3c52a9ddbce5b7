package passes

import "spmdc/spmdcfg"

// cost estimates one execution of v for one gang, in simple vector instructions.
func (o *optimiser) cost(v *spmdcfg.Value) int {
	switch {
	case v.Op == spmdcfg.OpPtrAdd || v.Op == spmdcfg.OpSlot || v.Op == spmdcfg.OpElement || v.Op == spmdcfg.OpBitcast:
		return 0
	case v.Op == spmdcfg.OpCall:
		return callCost
	case isAccess(v):
		return o.accessCost(v)
	case v.Shape.Affine():
		return 0 // it usually ends up in an address
	}
	return o.Target.Throughput(v.Op, v.Type, v.Speculable())
}

const callCost = 50

func (o *optimiser) accessCost(v *spmdcfg.Value) int {
	shape, size := v.Args[0].Shape, accessType(v).Size()
	switch {
	case v.Op == spmdcfg.OpLookup:
		_, cost, _ := o.Target.BestPermute(int(size)*8, int(v.Int))
		return cost
	case shape.Uniform() || shape.Stride == size:
		return 2
	case shape.Affine() && o.Target.ShufflesStride(int(max(shape.Stride, -shape.Stride)/size), int(size)*8):
		return 2 * int(max(shape.Stride, -shape.Stride)/size)
	}
	return o.Target.GatherCost(o.module.Width)
}

// regionCost adds up the costs in a region, counting each loop's body once.
func (o *optimiser) regionCost(r *spmdcfg.Region) int {
	total := 0
	r.Walk(func(v *spmdcfg.Value) { total += o.cost(v) })
	return total
}

// varyingCost is the part of a region's cost that each further gang adds, but for rarely taken arms.
func (o *optimiser) varyingCost(r *spmdcfg.Region) int {
	total := 0
	for _, v := range r.Values {
		if v.Shape.Varying || isAccess(v) && !v.Args[0].Shape.Uniform() {
			total += o.cost(v)
		}
		for i, inner := range v.Regions {
			if i > 0 || !v.Has(spmdcfg.Unlikely) {
				total += o.varyingCost(inner)
			}
		}
	}
	return total
}
