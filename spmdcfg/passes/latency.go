package passes

import "spmdc/spmdcfg"

// recurrence estimates the fewest cycles from one iteration of a loop to the
// next, however many instructions the machine runs at once: the longest chain
// from a parameter back to itself, or to a test that takes lanes out of the loop.
func (o *optimiser) recurrence(loop *spmdcfg.Value) (cycles int) {
	body := loop.Body()
	for i, p := range loop.Params {
		after := map[*spmdcfg.Value]int{p: 0}
		follow := func(v, from *spmdcfg.Value, latency int) {
			if at, depends := after[from]; depends {
				after[v] = max(after[v], at+latency)
			}
		}
		var visit func(r *spmdcfg.Region)
		visit = func(r *spmdcfg.Region) {
			for _, v := range r.Values {
				for _, arg := range v.Args {
					follow(v, arg, o.latency(v))
				}
				for j, inner := range v.Regions {
					if j > 0 || !v.Has(spmdcfg.Unlikely) {
						visit(inner)
					}
				}
				if v.Leaky {
					cycles = max(cycles, after[v])
				}
			}
			if r != body {
				for j, receiver := range r.Receivers() {
					follow(receiver, r.Out[j], 1)
				}
			}
		}
		if visit(body); body.Exit == nil {
			cycles = max(cycles, after[body.Out[i]])
		}
	}
	return cycles
}

func (o *optimiser) latency(v *spmdcfg.Value) int {
	switch {
	case v.Op == spmdcfg.OpCall:
		return callCost
	case isAccess(v):
		return o.Target.LoadLatency(v.Args[0].Shape.Varying)
	case o.cost(v) == 0:
		return 0
	}
	return o.Target.Latency(v.Op, v.Type, v.Speculable())
}
