package lower

import (
	"slices"

	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
)

// frame is a construct being lowered.
//
// Lanes that leave a construct early wait at its end: their results are blended
// in as they go, and the rest carry on under a narrower mask. A construct that
// no lane can leak out of ends with the mask it began with, so it costs no mask
// work at all.
type frame struct {
	end     *llvmir.Block
	results []*variable
	arrived *variable // the lanes at the end, if the construct is leaky
}

func (f *function) construct(v *spmdcfg.Value) {
	if v.Op == spmdcfg.OpForeach {
		f.foreach(v)
		return
	}
	entry := f.mask
	fr := &frame{end: f.NewBlock("end")}
	f.frames[v] = fr
	for _, result := range v.Results {
		fr.results = append(fr.results, f.newVariable(result))
	}
	if v.Leaky {
		fr.arrived = f.newMaskVariable()
	}
	switch {
	case v.Op == spmdcfg.OpIf && v.Divergent:
		f.varyingIf(v, fr)
	case v.Op == spmdcfg.OpIf:
		f.uniformIf(v, fr)
	case v.Op == spmdcfg.OpLoop:
		f.loop(v, fr)
	case v.Op == spmdcfg.OpUnmasked:
		f.mask = mask{}
		fallthrough
	default:
		f.finish(v.Body(), fr.end)
	}
	delete(f.frames, v)
	if f.Join(fr.end); f.Block == nil {
		return
	}
	f.mask = entry
	if v.Leaky {
		f.mask = mask{on: f.get(fr.arrived).pred, maybeEmpty: true}
	}
	for i, result := range v.Results {
		f.values[result.ID] = f.get(fr.results[i])
	}
}

// run lowers the values of r, branching to skip once no lane is left. It
// reports whether control reaches the region's end.
func (f *function) run(r *spmdcfg.Region, skip *llvmir.Block) bool {
	for i, v := range r.Values {
		f.following = r.Values[i+1:]
		f.value(v)
		if f.Block == nil {
			return false
		}
		if old := f.keeping[v]; old != nil {
			f.values[v.ID].vector = f.blend(f.vector(v), f.vector(old))
		}
		if v.Leaky && skip != nil && !f.canDeferTest(r.Values[i+1:]) {
			f.requireLane(skip, llvmir.Even)
		}
	}
	return true
}

// deferredWork is how many operations may run with no lane on, to save a test for one.
const deferredWork = 12

// canDeferTest reports whether the values up to the next test for an active
// lane are harmless and cheap enough to run without one.
func (f *function) canDeferTest(rest []*spmdcfg.Value) bool {
	for i, v := range rest {
		switch {
		case v.Op == spmdcfg.OpIf && v.Divergent && len(v.Regions[0].Values)+len(v.Regions[1].Values) == 0:
			if v.Leaky {
				return true
			}
		case !v.Op.Is(spmdcfg.Elementwise) || v.Op.Is(spmdcfg.MayTrap) || i >= deferredWork:
			return false
		}
	}
	return true
}

// requireLane branches to skip if no lane is active.
func (f *function) requireLane(skip *llvmir.Block, odds llvmir.Odds) {
	if f.mask.maybeEmpty {
		f.Guard(f.any(f.mask.on), skip, odds)
		f.mask.maybeEmpty = false
	}
}

// finish lowers a region whose end is its construct's, or an outer one's.
func (f *function) finish(r *spmdcfg.Region, skip *llvmir.Block) {
	if f.run(r, skip) {
		f.leave(r, f.mask.on)
	}
}

// leave sends the active lanes where r's way out leads. The lanes in
// overwritable include the active ones, and none that are already waiting there.
func (f *function) leave(r *spmdcfg.Region, overwritable *predicate) {
	target := r.Exit
	if target == nil {
		target = r.Owner
	}
	fr := f.frames[target]
	if !target.Divergent {
		overwritable = nil
	}
	for i, out := range r.Out {
		if !fr.results[i].frozen {
			f.assign(fr.results[i], out, overwritable)
		}
	}
	if fr.arrived != nil {
		arrived := f.active()
		if target.Divergent && !f.isBlank(fr.arrived) {
			arrived = f.logic("or", f.get(fr.arrived).pred, arrived)
		}
		f.set(fr.arrived, lowered{pred: arrived})
	}
	if r.Owner != target && !othersWait(r, target) {
		f.Jump(fr.end)
	}
}

// othersWait reports whether lanes may be waiting at a construct between r and target.
func othersWait(r *spmdcfg.Region, target *spmdcfg.Value) bool {
	for k := r.Owner; k != target; k = k.Parent.Owner {
		if k.Divergent {
			return true
		}
	}
	return false
}

func odds(v *spmdcfg.Value) llvmir.Odds {
	if v.Has(spmdcfg.Unlikely) {
		return llvmir.Unlikely
	}
	return llvmir.Even
}

func (f *function) uniformIf(v *spmdcfg.Value, fr *frame) {
	entry := f.mask
	arms := [2]*llvmir.Block{f.NewBlock("then"), f.NewBlock("else")}
	f.Branch(f.scalar(v.Args[0]), arms[0], arms[1], odds(v))
	for i, arm := range v.Regions {
		f.Enter(arms[i])
		f.mask = entry
		f.finish(arm, fr.end)
		f.Jump(fr.end)
	}
}

// varyingIf runs one arm after the other, each under its own mask.
func (f *function) varyingIf(v *spmdcfg.Value, fr *frame) {
	entry, cond := f.mask, f.predicate(v.Args[0])
	order := [2]int{0, 1}
	if otherwise := v.Regions[1]; len(otherwise.Values) == 0 && (otherwise.Exit == nil || v.Regions[0].Exit == nil && len(v.Regions[0].Values) > 0) {
		order = [2]int{1, 0} // its values then need no blend
	}
	for _, i := range order {
		arm, takes := v.Regions[i], cond
		if len(arm.Values)+len(arm.Out) == 0 && arm.Exit == nil && !v.Leaky {
			continue
		}
		if f.Block == nil {
			return
		}
		if i == 1 {
			takes = f.not(cond)
		}
		f.mask = entry
		f.mask = mask{on: f.among(takes), maybeEmpty: i == 1 || entry.maybeEmpty || !v.Has(spmdcfg.Taken)}
		next := f.NewBlock("next")
		skip := next
		switch {
		case len(arm.Values) == 0 || v.Has(spmdcfg.PredicateThen<<i):
			skip = nil
		case i == 0:
			f.requireLane(skip, odds(v))
		default:
			f.requireLane(skip, llvmir.Even)
		}
		if f.run(arm, skip) {
			f.leave(arm, overwritable(arm, takes, entry.on, f.mask.on))
		}
		f.Join(next)
	}
}

// overwritable picks the lanes that an arm's outgoing values may be written to.
// Each choice is right; the earlier a predicate is known, the less waits for it.
func overwritable(arm *spmdcfg.Region, takes, entry, active *predicate) *predicate {
	arms := arm.Owner.Regions
	switch {
	case arm.Exit == nil:
		return takes
	case entry != nil && len(arms[0].Values)+len(arms[1].Values) == 0 && arms[0].Exit != arms[1].Exit:
		return entry
	}
	return active
}

// freezeResults lets a result share the variable of the parameter that every
// exit gives it, by freezing that parameter in the lanes that have left. This
// saves a register but puts the blend in the parameter's own chain, so it is
// done where blends are free or other gangs hide them.
func (f *function) freezeResults(loop *spmdcfg.Value, fr *frame, params []*variable) {
	if !loop.Divergent || f.lanes == f.target.Width && !f.target.MaskRegisters {
		return
	}
	for i := range loop.Results {
		if p := loop.ExitParam(i); p != nil {
			fr.results[i] = params[p.Position()]
			fr.results[i].frozen = true
		}
	}
}

// freezeEarly has a frozen parameter's next value blended where it is computed, if no lane
// leaves after that. With no other use of the unblended value, one masked instruction does both.
func (f *function) freezeEarly(body *spmdcfg.Region, params []*variable) []bool {
	early := make([]bool, len(params))
	seesInactive := func(v *spmdcfg.Value) bool {
		return v.Op.Is(spmdcfg.SeesInactive) || v.Op == spmdcfg.OpUnmasked || v.Op == spmdcfg.OpForeach
	}
	if !f.target.MaskRegisters || body.Exit != nil || body.Any(seesInactive) {
		return early
	}
	for _, v := range slices.Backward(body.Values) {
		if v.Leaky {
			break
		}
		i := slices.Index(body.Out, v)
		if i >= 0 && params[i].frozen && v.Shape.Varying && v.Op.Is(spmdcfg.Elementwise) && v.Type != spmdcfg.Bool && v.Type != spmdcfg.Ptr {
			early[i], f.keeping[v] = true, body.Owner.Params[i]
		}
	}
	return early
}

// loop lowers a loop. What it carries needs no blend: lanes that have left
// took their results with them, and may go on computing nonsense.
func (f *function) loop(v *spmdcfg.Value, fr *frame) {
	params := f.carry(v)
	f.freezeResults(v, fr, params)
	var running *variable
	if v.Divergent || v.Leaky {
		running = f.newMaskVariable()
		f.set(running, lowered{pred: f.active()})
	}
	head := f.NewBlock("loop")
	f.Jump(head)
	f.Enter(head)
	if running != nil {
		f.mask = mask{on: f.get(running).pred}
	}
	for i, p := range v.Params {
		f.values[p.ID] = f.get(params[i])
	}
	body := v.Body()
	early := f.freezeEarly(body, params)
	if !f.run(body, fr.end) {
		return
	}
	if body.Exit != nil {
		f.leave(body, f.mask.on)
		return
	}
	f.requireLane(fr.end, llvmir.Even)
	for i, out := range body.Out {
		if params[i].frozen && !early[i] {
			f.assign(params[i], out, f.mask.on)
		} else {
			f.assign(params[i], out, nil)
		}
	}
	if running != nil {
		f.set(running, lowered{pred: f.mask.on})
	}
	f.Jump(head)
}

// carry makes a variable for each parameter of a loop, holding its initial value.
func (f *function) carry(v *spmdcfg.Value) []*variable {
	params, initial := v.Carried()
	variables := make([]*variable, len(params))
	for i, p := range params {
		restore := f.narrowTo(p)
		variables[i] = f.newVariable(p)
		f.assign(variables[i], initial[i], nil)
		restore()
	}
	return variables
}
