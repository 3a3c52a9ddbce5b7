package interp

import "spmdc/spmdcfg"

// region runs r with the given lanes, and returns those that yield.
func (f *frame) region(r *spmdcfg.Region, active lanes) lanes {
	slots := len(f.stack)
	if f.Steps -= 1 + len(r.Values); f.Steps < 0 {
		f.trap("out of steps")
	}
	for _, v := range r.Values {
		if active == 0 {
			break
		}
		if f.at = v; v.Op.Is(spmdcfg.Construct) {
			active = f.construct(v, active)
		} else {
			f.operation(v, active)
			f.settle(v, active)
		}
	}
	f.free(f.stack[slots:])
	f.stack = f.stack[:slots]
	if r.Exit != nil {
		f.deliver(r.Exit, r.Out, active)
		f.exited[r.Exit.ID] |= active
		return 0
	}
	return active
}

// deliver makes out the results of construct, for the lanes that reach its end.
func (f *frame) deliver(construct *spmdcfg.Value, out []*spmdcfg.Value, arriving lanes) {
	if arriving != 0 && !construct.Divergent {
		arriving = f.everyone
	}
	for i, result := range construct.Results {
		f.of(result).merge(f.of(out[i]), arriving)
	}
}

// construct runs v, and returns the lanes that reach its end.
func (f *frame) construct(v *spmdcfg.Value, active lanes) lanes {
	for _, result := range v.Results {
		f.of(result).known = 0
	}
	f.exited[v.ID] = 0
	switch v.Op {
	case spmdcfg.OpIf:
		taken := f.holding(v.Args[0], active)
		active = f.yield(v, 0, taken) | f.yield(v, 1, active&^taken)
	case spmdcfg.OpBlock:
		active = f.yield(v, 0, active)
	case spmdcfg.OpUnmasked:
		f.yield(v, 0, f.everyone)
	case spmdcfg.OpLoop:
		for next := v.Args; active != 0; next = v.Body().Out {
			f.carry(v.Params, next, active, f.everyone)
			active = f.region(v.Body(), active)
		}
	case spmdcfg.OpForeach:
		f.foreach(v)
	}
	active |= f.exited[v.ID]
	f.at = v
	for _, result := range v.Results {
		f.settle(result, active)
	}
	return active
}

// yield runs one of v's regions, which yields v's results.
func (f *frame) yield(v *spmdcfg.Value, index int, active lanes) lanes {
	r := v.Regions[index]
	if active = f.region(r, active); active != 0 {
		f.deliver(v, r.Out, active)
	}
	return active
}

// carry assigns next to params, all at once. Those flagged Varying change only in the given lanes.
func (f *frame) carry(params, next []*spmdcfg.Value, active, changing lanes) {
	fresh := make([]*gang, len(params))
	for i, p := range params {
		fresh[i] = f.broadcast(0)
		fresh[i].merge(f.of(next[i]), f.everyone)
		if p.Has(spmdcfg.Varying) {
			fresh[i].merge(f.of(p), f.everyone&^changing)
		}
	}
	for i, p := range params {
		f.gangs[p.ID] = fresh[i]
		f.settle(p, active)
	}
}

func (f *frame) foreach(v *spmdcfg.Value) {
	start, end := f.uniform(0), f.uniform(1)
	params, initial := v.Carried()
	f.carry(params, initial, f.everyone, f.everyone)
	for ; start < end; start += int64(f.module.Width) {
		var active lanes
		for lane := range f.everyone.each() {
			index := start + int64(lane)
			if f.of(v.Params[0]).set(lane, spmdcfg.I32.Wrap(index), true); index < end {
				active |= 1 << lane
			}
		}
		f.region(v.Body(), active)
		f.carry(params, v.Body().Out, active, active)
	}
	f.deliver(v, params, f.everyone)
}
