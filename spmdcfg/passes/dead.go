package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// removeDead deletes what no effect and no result depends on, loops included.
func (o *optimiser) removeDead(fn *spmdcfg.Func) {
	live, arriving := make([]bool, fn.NumValues()), arrivals(fn)
	var work []*spmdcfg.Value
	mark := func(values ...*spmdcfg.Value) {
		for _, v := range values {
			if v != nil && !live[v.ID] {
				live[v.ID], work = true, append(work, v)
			}
		}
	}
	mark(fn.Body.Out...)
	_, slots := findSlots(fn)
	fn.Body.Walk(func(v *spmdcfg.Value) {
		switch {
		case v.Op == spmdcfg.OpCall && !o.callSummary(v).effect:
		case v.Op.Is(spmdcfg.Effect) && isAccess(v) && slots[v.Args[0].Root()] != nil && !slots[v.Args[0].Root()].escapes:
			// It comes alive with its slot.
		case v.Op.Is(spmdcfg.Effect), v.Op == spmdcfg.OpLoop && len(arriving[v]) == 0:
			mark(v)
		}
	})
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if v.Parent != nil {
			mark(v.Parent.Owner)
		}
		_, initial := v.Carried()
		mark(v.Args[:len(v.Args)-len(initial)]...)
		mark(v.Owner)
		mark(sources(v, arriving)...)
		for _, r := range arriving[v] {
			mark(r.Owner)
		}
		if uses := slots[v]; uses != nil {
			for _, access := range uses.accesses {
				if access.Op.Is(spmdcfg.Effect) {
					mark(access)
				}
			}
		}
	}
	dead := func(v *spmdcfg.Value) bool { return !live[v.ID] }
	carriesDead := false
	fn.Body.WalkRegions(func(r *spmdcfg.Region) {
		r.Values = slices.DeleteFunc(r.Values, dead)
		if k := r.Owner; k != nil && !carriesDead {
			carriesDead = slices.ContainsFunc(k.Params, dead) || slices.ContainsFunc(k.Results, dead)
		}
	})
	if carriesDead {
		dropCarried(fn, dead)
	}
}

// dropCarried removes the parameters and results for which unwanted holds, with the values that feed them.
func dropCarried(fn *spmdcfg.Func, unwanted func(*spmdcfg.Value) bool) {
	without := func(values, receivers []*spmdcfg.Value) []*spmdcfg.Value {
		var kept []*spmdcfg.Value
		for i, receiver := range receivers {
			if !unwanted(receiver) {
				kept = append(kept, values[i])
			}
		}
		return kept
	}
	fn.Body.WalkRegions(func(r *spmdcfg.Region) {
		if receivers := r.Receivers(); slices.ContainsFunc(receivers, unwanted) {
			r.Out = without(r.Out, receivers)
		}
	})
	fn.Body.Walk(func(v *spmdcfg.Value) {
		params, initial := v.Carried()
		if v.Op == spmdcfg.OpForeach {
			v.Results = without(v.Results, params)
		} else if len(v.Results) > 0 {
			v.Results = without(v.Results, v.Results)
		}
		if len(params) > 0 {
			v.Args = append(v.Args[:len(v.Args)-len(initial)], without(initial, params)...)
			v.Params = append(v.Params[:len(v.Params)-len(params)], without(params, params)...)
		}
	})
}
