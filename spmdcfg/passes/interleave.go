package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// interleave runs several gangs of a foreach side by side, so that one's
// arithmetic fills the time another spends waiting, narrow elements fill whole
// registers, and divergent loops share one exit test.
//
//	foreach i = 0 ... n { B }   ⇒   m = n & -(4*width); foreach[4] full i = 0 ... m { B }; foreach i = m ... n { B }
//
// It is legal when the body cannot tell which iterations share a gang; see findObstacle.
func (o *optimiser) interleave(fn *spmdcfg.Func) {
	if !fn.Body.Any(func(v *spmdcfg.Value) bool { return v.Op == spmdcfg.OpForeach }) {
		return
	}
	a, users, arriving := o.aliasesIn(fn), flowOf(fn), arrivals(fn)
	plans, budget := map[*spmdcfg.Value]*interleaving{}, functionBudget
	fn.Body.Walk(func(v *spmdcfg.Value) {
		if v.Op != spmdcfg.OpForeach || v.Has(spmdcfg.Ragged) {
			return
		}
		if isLarger(v.Body(), min(maxWideSize/2, budget)) {
			o.remarkf(fn, v, "runs one gang at a time: more would make the function too large")
			return
		}
		plan := &interleaving{independence: independence{aliases: a, loop: v, arriving: arriving}, serial: map[*spmdcfg.Value]bool{}}
		blocked := plan.findObstacle()
		if blocked == nil {
			blocked = plan.classifyCarried(users)
		}
		if blocked != nil {
			o.remarkf(fn, v, "runs one gang at a time: %s%s", blocked.why, o.where(blocked.at))
		} else if plan.gangs = o.chooseGangs(v); plan.gangs > 1 {
			o.remarkf(fn, v, "runs %d gangs side by side", plan.gangs)
			plans[v], budget = plan, budget-sizeOf(v.Body())-loopOverhead
			if plan.waits = o.mostlyWaits(v, plan.gangs); !v.Has(spmdcfg.Full) && !plan.waits {
				plan.arrays, plan.overlaps = plan.canRepeat()
			}
		}
	})
	rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
		switch plan := plans[v]; {
		case plan == nil:
		case plan.overlaps:
			plan.applyOverlapping(e, plan.arrays)
		default:
			plan.apply(e)
		}
		return v
	})
}

type interleaving struct {
	independence
	gangs      int64
	reductions []spmdcfg.Op            // for each carried parameter; OpInvalid if it is serial
	serial     map[*spmdcfg.Value]bool // the values that run gang after gang
	waits      bool                    // a step of several gangs takes little longer than a step of one
	overlaps   bool                    // iterations may run twice, if arrays are different
	arrays     [][2]*spmdcfg.Value
}

func (plan *interleaving) classifyCarried(users flow) *obstacle {
	params, _ := plan.loop.Carried()
	for _, p := range params {
		if !p.Has(spmdcfg.Varying) {
			return &obstacle{plan.loop.Body().Out[p.Position()], "a uniform variable changes once for each gang"}
		}
		op := users.reduction(p, plan.arriving)
		plan.reductions = append(plan.reductions, op)
		if op != spmdcfg.OpInvalid {
			continue
		}
		chain, ok := users.recurrence(p)
		if !ok {
			return &obstacle{plan.loop.Body().Out[p.Position()], "an iteration needs a value from the one before"}
		}
		for v := range chain {
			plan.serial[v] = true
		}
	}
	for i, p := range params {
		if plan.serial[p] && plan.reductions[i] != spmdcfg.OpInvalid {
			return &obstacle{plan.loop.Body().Out[i], "a sum needs a value from the iteration before"}
		}
	}
	return nil
}

// apply adds the wide loops before the original, which keeps what they leave.
func (plan *interleaving) apply(e *editor) {
	loop, width := plan.loop, int64(plan.module.Width)
	lanes := plan.gangs * width
	// The least for which a masked wide step beats narrow ones.
	least := lanes
	switch {
	case len(plan.serial) > 0 || loop.Has(spmdcfg.Full):
	case plan.waits:
		least = width + 1
	case loop.Body().Any(repeats) && plan.gangs > 2 && sizeOf(loop.Body()) <= smallBody:
		least = 2*width + 1
	}
	wideTail := least < lanes
	ifAtLeast(e, loop, least, func(count *spmdcfg.Value) {
		safe := e.Const(spmdcfg.Bool, 1)
		for _, pair := range plan.apart {
			safe = e.binary(spmdcfg.OpAnd, safe, plan.farApart(e, pair, lanes))
		}
		upTo := func(cond, end *spmdcfg.Value) *spmdcfg.Value {
			return e.op(spmdcfg.OpSelect, spmdcfg.I32, cond, end, loop.Args[0])
		}
		end, left := loop.Args[1], e.immediate(spmdcfg.OpAnd, count, lanes-1)
		kind := spmdcfg.Full
		if !wideTail && len(plan.apart) == 0 {
			kind |= spmdcfg.Taken
		}
		plan.peelWide(e, upTo(safe, afterSteps(e, loop.Args[0], count, lanes)), kind)
		if wideTail {
			plan.peelWide(e, upTo(e.binary(spmdcfg.OpAnd, safe, e.binary(spmdcfg.OpULe, e.Const(spmdcfg.I32, least), left)), end), spmdcfg.Once)
		}
	})
	if len(plan.apart) == 0 && (sizeOf(loop.Body()) > 2*smallBody || least == width+1) {
		loop.Flags |= spmdcfg.Ragged
	}
}

// smallBody is the size, in values, up to which another copy of a loop costs little to compile.
const smallBody = 100

// peelWide adds a wide copy of the loop for its range up to middle.
func (plan *interleaving) peelWide(e *editor, middle *spmdcfg.Value, kind spmdcfg.Flags) {
	c := newCloner(e.Func)
	forEachUse(plan.loop.Body(), func(used, _ *spmdcfg.Value) {
		// A stride across one gang says nothing of several, even behind further arithmetic.
		if (used.Shape.Affine() || used.Shape.Varying && used.Op.Is(spmdcfg.Elementwise)) && !definedIn(used, plan.loop.Body()) && c.copies[used] == nil {
			c.copies[used] = e.op(spmdcfg.OpVary, used.Type, used)
		}
	})
	wide := peel(e, c, plan.loop, middle)
	wide.Flags, wide.Int = wide.Flags&^spmdcfg.Full|kind, plan.gangs
	plan.widenSlots(wide.Body())
	params, _ := wide.Carried()
	for i, p := range params {
		if plan.reductions[i] != spmdcfg.OpInvalid {
			p.Aux = plan.reductions[i]
		}
	}
	if len(plan.serial) > 0 {
		serial := map[*spmdcfg.Value]bool{}
		for v := range plan.serial {
			serial[c.copies[v]] = true
		}
		plan.serialise(e.Func, wide, serial)
	}
}

// widenSlots makes room for every gang's lanes in the body's varying variables.
func (plan *interleaving) widenSlots(body *spmdcfg.Region) {
	local := map[*spmdcfg.Value]bool{}
	body.Walk(func(v *spmdcfg.Value) {
		if v.Op == spmdcfg.OpSlot {
			local[v] = false
		}
		if isAccess(v) && v.Has(spmdcfg.Lanewise) {
			if _, ok := local[v.Args[0].Root()]; ok {
				local[v.Args[0].Root()] = true
			} else {
				v.Flags |= spmdcfg.OneGang
			}
		}
	})
	body.Walk(func(v *spmdcfg.Value) {
		switch {
		case v.Op == spmdcfg.OpPtrAdd && local[v.Root()]:
			v.Int *= plan.gangs
		case local[v]:
			slot := v.Aux.(*spmdcfg.Slot)
			v.Aux = &spmdcfg.Slot{Size: slot.Size * plan.gangs, Align: slot.Align}
		}
	})
}

// serialise moves the serial values to the end of a wide body, once for each gang.
func (plan *interleaving) serialise(fn *spmdcfg.Func, wide *spmdcfg.Value, serial map[*spmdcfg.Value]bool) {
	body := wide.Body()
	chain := slices.DeleteFunc(slices.Clone(body.Values), func(v *spmdcfg.Value) bool { return !serial[v] })
	body.Values = slices.DeleteFunc(body.Values, func(v *spmdcfg.Value) bool { return serial[v] })
	e := &editor{spmdcfg.Cursor{Func: fn, Region: body, Pos: wide.Pos}}
	params, _ := wide.Carried()
	state := slices.Clone(params)
	for gang := range plan.gangs {
		c := newCloner(fn)
		for i, p := range params {
			c.copies[p] = state[i]
		}
		part := func(v *spmdcfg.Value) *spmdcfg.Value {
			if c.copies[v] == nil && !v.Shape.Uniform() {
				c.copies[v] = e.op(spmdcfg.OpGang, v.Type, v)
				c.copies[v].Int, c.copies[v].Flags = gang, spmdcfg.OneGang
			}
			return c.copyOf(v)
		}
		for _, v := range chain {
			mapped(v.Args, part)
			e.Append(c.value(v)).Flags |= spmdcfg.OneGang
		}
		for i, p := range params {
			if serial[p] {
				state[i] = part(body.Out[i])
			}
		}
	}
	for i, p := range params {
		if serial[p] {
			body.Out[i] = state[i]
			p.Flags |= spmdcfg.OneGang
		}
	}
}
