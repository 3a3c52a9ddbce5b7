package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// promote turns variables into SSA values.
//
//	x = slot; store x, 1; if c { store x, 2 }; use(load x)   ⇒   r = if c { yield 2 } else { yield 1 }; use(r)
//
// A value follows one lane's path, and that is not always the whole story: a
// uniform variable follows the gang's path, and some operations see a varying
// one's inactive lanes. Such variables stay in memory; see pinnedSlots.
func (o *optimiser) promote(fn *spmdcfg.Func) {
	slots, _ := findSlots(fn)
	if !slices.ContainsFunc(slots, isVariable) {
		return
	}
	pinned := o.pinnedSlots(fn, slots)
	p := promoter{fn: fn, current: map[*spmdcfg.Value]*spmdcfg.Value{}, assigned: map[*spmdcfg.Value][]*slotUses{}}
	slots = slices.DeleteFunc(slots, func(uses *slotUses) bool { return !isVariable(uses) || pinned[uses.slot] })
	for _, uses := range slots {
		p.add(uses)
	}
	p.region(fn.Body)
	if o.Remarks != nil {
		o.explainDemoted(fn, slots)
	}
}

// isVariable reports whether a slot holds one scalar, always accessed in the same way.
func isVariable(uses *slotUses) bool {
	return !uses.escapes && !slices.ContainsFunc(uses.accesses, func(v *spmdcfg.Value) bool {
		first := uses.accesses[0]
		return v.Op > spmdcfg.OpStore || v.Args[0] != uses.slot || accessType(v).Bits() != accessType(first).Bits() ||
			v.Has(spmdcfg.Lanewise) != first.Has(spmdcfg.Lanewise) ||
			v.Op == spmdcfg.OpStore && !v.Has(spmdcfg.Lanewise) && !v.Args[1].Shape.Uniform()
	})
}

type promoter struct {
	fn       *spmdcfg.Func
	current  map[*spmdcfg.Value]*spmdcfg.Value // each promoted slot's value at this point
	assigned map[*spmdcfg.Value][]*slotUses    // the outer variables that each construct changes
}

func (p *promoter) add(uses *slotUses) {
	t := spmdcfg.I8
	if len(uses.accesses) > 0 {
		t = accessType(uses.accesses[0])
	}
	p.current[uses.slot] = p.fn.Const(t, 0)
	for _, v := range uses.accesses {
		for r := v.Parent; v.Op == spmdcfg.OpStore && r != uses.slot.Parent; r = r.Outer() {
			list := p.assigned[r.Owner]
			if len(list) > 0 && list[len(list)-1] == uses {
				break
			}
			p.assigned[r.Owner] = append(list, uses)
		}
	}
}

func (p *promoter) region(r *spmdcfg.Region) {
	e := editor{spmdcfg.Cursor{Func: p.fn, Region: r}}
	as := func(t spmdcfg.Type, v *spmdcfg.Value) *spmdcfg.Value {
		if v.Type == t {
			return v
		}
		return e.op(spmdcfg.OpBitcast, t, v)
	}
	values := r.Values
	r.Values = nil
	for _, v := range values {
		spmdcfg.Resolve(v.Args)
		switch {
		case p.current[v] != nil:
		case v.Op == spmdcfg.OpPtrAdd && p.current[v.Args[0]] != nil:
			p.current[v] = v // no access uses it, so it goes with its slot
		case v.Op == spmdcfg.OpLoad && p.current[v.Args[0]] != nil:
			v.ReplaceWith(as(v.Type, p.current[v.Args[0]]))
		case v.Op == spmdcfg.OpStore && p.current[v.Args[0]] != nil:
			p.current[v.Args[0]] = as(p.current[v.Args[0]].Type, v.Args[1])
		default:
			p.construct(e.Append(v))
		}
	}
	spmdcfg.Resolve(r.Out)
	target := r.Exit
	if target == nil {
		target = r.Owner
	}
	r.Out = append(r.Out, p.values(target)...)
}

// values are the current values of the variables that a construct changes.
func (p *promoter) values(construct *spmdcfg.Value) []*spmdcfg.Value {
	var values []*spmdcfg.Value
	for _, uses := range p.assigned[construct] {
		values = append(values, p.current[uses.slot])
	}
	return values
}

func (p *promoter) construct(v *spmdcfg.Value) {
	if !v.Op.Is(spmdcfg.Construct) {
		return
	}
	assigned, entry := p.assigned[v], p.values(v)
	for i, uses := range assigned {
		if repeats(v) {
			v.Args = append(v.Args, entry[i])
			entry[i] = p.fn.AddParam(v, entry[i].Type)
			if v.Op == spmdcfg.OpForeach && uses.accesses[0].Has(spmdcfg.Lanewise) {
				entry[i].Flags |= spmdcfg.Varying
			}
		}
	}
	for _, r := range v.Regions {
		for i, uses := range assigned {
			p.current[uses.slot] = entry[i]
		}
		p.region(r)
	}
	for i, uses := range assigned {
		p.current[uses.slot] = p.fn.AddResult(v, entry[i].Type)
	}
}
