package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// simplifyRounds bounds how often simplify goes over a function. A round goes
// forward, so only what it learns of loops and blocks at their end needs another.
const simplifyRounds = 6

// simplify folds constants, applies identities, shares repeated arithmetic and
// straightens control flow. It changes no floating-point result.
func (o *optimiser) simplify(fn *spmdcfg.Func) {
	for range simplifyRounds {
		s := simplifier{
			optimiser: o, fn: fn, ranges: spmdcfg.NewRanges(), available: newAvailable(fn),
			arriving: arrivals(fn), reached: map[*spmdcfg.Value][]*spmdcfg.Region{},
		}
		s.region(fn.Body, startsAllOn(fn))
		if s.again { // otherwise every replacement came before the uses
			fn.ApplyReplacements()
			fn.Link()
		}
		if s.merged {
			dropCarried(fn, (*spmdcfg.Value).Replaced)
		}
		if !s.again {
			return
		}
		fn.Analyze()
	}
}

type simplifier struct {
	*optimiser
	fn     *spmdcfg.Func
	ranges *spmdcfg.Ranges
	again  bool // another round may find more
	merged bool // a construct that stays has a parameter or result that was replaced

	arriving map[*spmdcfg.Value][]*spmdcfg.Region // as the round began
	reached  map[*spmdcfg.Value][]*spmdcfg.Region // the exits that remain

	available *available

	at position
}

// position is where simplified values go.
type position struct {
	region *spmdcfg.Region
	value  *spmdcfg.Value // the one being simplified
	lifted *spmdcfg.Value // the innermost construct that resets the mask
	allOn  bool
}

func (s *simplifier) region(r *spmdcfg.Region, allOn bool) {
	outer, endScope := s.at, s.available.scope()
	s.at.region, s.at.allOn = r, allOn
	if r.Owner != nil && resetsMask(r.Owner) {
		s.at.lifted = r.Owner
	}
	values := r.Values
	r.Values = make([]*spmdcfg.Value, 0, len(values))
	s.values(values)
	spmdcfg.Resolve(r.Out)
	if r.Exit != nil && r.Exit == r.Owner && r.Owner.Op == spmdcfg.OpBlock {
		r.Exit, s.again = nil, true
	}
	if r.Exit != nil {
		s.reached[r.Exit] = append(s.reached[r.Exit], r)
	}
	endScope()
	s.at = outer
}

// values simplifies a run of values into the current region, and reports whether control reaches its end.
func (s *simplifier) values(values []*spmdcfg.Value) bool {
	for _, v := range values {
		spmdcfg.Resolve(v.Args)
		s.at.value = v
		switch {
		case v.Op == spmdcfg.OpStatement || v.Op == spmdcfg.OpFallOffEnd:
		case v.Op.Is(spmdcfg.Construct):
			if !s.construct(v) {
				return false
			}
		default:
			if simpler := s.add(v); simpler != v {
				v.ReplaceWith(simpler)
			}
		}
	}
	return true
}

// add puts v, or something simpler, in the current region and returns it.
func (s *simplifier) add(v *spmdcfg.Value) *spmdcfg.Value {
	if simpler := s.fold(v); simpler != nil {
		return simpler
	}
	v.Shape = v.InferShape()
	if key, ok := keyOf(v); ok && (v.Op.Is(spmdcfg.Elementwise) || v.Op.Is(spmdcfg.SeesInactive) && v.Op != spmdcfg.OpCall) {
		var within *spmdcfg.Value
		// One that may trap is computed only for the active lanes, and a widened foreach has more lanes.
		if v.Op.Is(spmdcfg.MayTrap) || !v.Shape.Uniform() && s.at.lifted != nil && s.at.lifted.Int > 1 {
			within = s.at.lifted
		}
		if same := s.available.share(v, key, within); same != v {
			return same
		}
	}
	s.append(v)
	return v
}

func (s *simplifier) append(v *spmdcfg.Value) {
	v.Parent = s.at.region
	s.at.region.Values = append(s.at.region.Values, v)
}

// emit adds a new operation, simplified in its turn.
func (s *simplifier) emit(op spmdcfg.Op, t spmdcfg.Type, flags spmdcfg.Flags, args ...*spmdcfg.Value) *spmdcfg.Value {
	v := s.fn.NewValue(op, t, args...)
	v.Flags, v.Pos = flags, s.at.value.Pos
	return s.add(v)
}

func (s *simplifier) not(x *spmdcfg.Value) *spmdcfg.Value {
	return s.emit(spmdcfg.OpXor, x.Type, 0, x, s.fn.Const(x.Type, -1))
}

// construct simplifies a construct, and reports whether control goes on after it.
func (s *simplifier) construct(v *spmdcfg.Value) bool {
	switch first := v.Regions[0]; {
	case v.Op == spmdcfg.OpIf && v.Args[0].Op == spmdcfg.OpConst:
		return s.splice(v, v.Regions[1-v.Args[0].Int])
	case v.Op == spmdcfg.OpUnmasked && s.at.allOn,
		v.Op == spmdcfg.OpBlock && !slices.ContainsFunc(s.arriving[v], func(r *spmdcfg.Region) bool { return r.Exit == v }):
		return s.splice(v, first)
	case v.Op == spmdcfg.OpLoop && first.Exit != nil: // it never repeats
		replaceAll(v.Params, v.Args)
		v.Op, v.Params, v.Args, s.again = spmdcfg.OpBlock, nil, nil, true
	case v.Op == spmdcfg.OpForeach && s.ranges.Of(v.Args[0]).Min >= s.ranges.Of(v.Args[1]).Max:
		replaceAll(v.Results, v.Args[2:])
		return true
	case v.Op == spmdcfg.OpIf && (first.Exit != nil || v.Regions[1].Exit != nil):
		if rest := s.keepExitingArm(v); rest != nil {
			results := v.Results
			v.Results = nil
			s.nested(v)
			return s.splice(&spmdcfg.Value{Results: results}, rest)
		}
	}
	s.nested(v)
	if v.Op == spmdcfg.OpBlock && s.nestExits(v) {
		s.again = true
	}
	if !s.mergeTrivial(v) {
		s.at.region.Out = mapped(s.at.region.Out, func(out *spmdcfg.Value) *spmdcfg.Value { return s.fn.Const(out.Type, 0) })
		return false
	}
	return true
}

// nested adds a construct and simplifies its regions.
func (s *simplifier) nested(v *spmdcfg.Value) {
	s.append(v)
	for _, r := range v.Regions {
		exit := r.Exit
		r.Owner, r.Depth = v, s.at.region.Depth+1
		s.region(r, allOnInside(v, s.at.allOn))
		s.again = s.again || r.Exit != exit
	}
	s.at.allOn = s.at.allOn && !v.Leaky
}

func replaceAll(values, with []*spmdcfg.Value) {
	for i, v := range values {
		v.ReplaceWith(with[i])
	}
}

// splice puts the contents of r in place of the construct v.
func (s *simplifier) splice(v *spmdcfg.Value, r *spmdcfg.Region) bool {
	switch {
	case !s.values(r.Values):
		return false
	case r.Exit != nil:
		s.at.region.Exit, s.at.region.Out = r.Exit, r.Out
		return false
	}
	replaceAll(v.Results, r.Out)
	return true
}

// keepExitingArm leaves an if with only an arm that exits, as its first, and returns the other.
//
//	if c { A; exit } else { B }   ⇒   if c { A; exit }; B
//
// It returns nil if there is nothing to do, or if that would run the arms in another order.
func (s *simplifier) keepExitingArm(v *spmdcfg.Value) *spmdcfg.Region {
	exiting, rest := v.Regions[0], v.Regions[1]
	if exiting.Exit == nil {
		if v.Divergent && len(exiting.Values) > 0 && len(rest.Values) > 0 {
			return nil
		}
		exiting, rest = rest, exiting
		v.Args[0] = s.not(v.Args[0])
		v.Flags &^= spmdcfg.Taken | spmdcfg.Unlikely | spmdcfg.PredicateThen | spmdcfg.PredicateElse
	} else if len(rest.Values)+len(rest.Out) == 0 && rest.Exit == nil {
		return nil
	}
	v.Regions = []*spmdcfg.Region{exiting, {}}
	return rest
}

// maxNested bounds the blocks that nestExits takes on, and so how deep it nests them.
const maxNested = 600

// nestExits turns early exits from a block into else arms, which other passes can flatten.
//
//	block { if c { A; exit x }; B; yield y }   ⇒   block { r = if c { A; yield x } else { B; yield y }; yield r }
func (s *simplifier) nestExits(block *spmdcfg.Value) (changed bool) {
	body := block.Body()
	if isLarger(body, maxNested) {
		return false
	}
	for i := len(body.Values) - 1; i >= 0 && body.Exit == nil; i-- {
		v := body.Values[i]
		if v.Op == spmdcfg.OpIf && v.Regions[0].Exit == block && v.Regions[1].Exit == nil && len(v.Regions[1].Values)+len(v.Results) == 0 {
			v.Regions[0].Exit = nil
			v.Regions[1] = &spmdcfg.Region{Values: slices.Clone(body.Values[i+1:]), Out: body.Out}
			v.Flags &^= spmdcfg.PredicateElse
			body.Values = body.Values[:i+1]
			body.Out = mapped(block.Results, func(result *spmdcfg.Value) *spmdcfg.Value { return s.fn.AddResult(v, result.Type) })
			s.reached[block], changed = nil, true
		}
	}
	return changed
}

// mergeTrivial replaces the parameters and results of v that only ever get
// one value from outside it. It reports whether control can reach v's end.
func (s *simplifier) mergeTrivial(v *spmdcfg.Value) bool {
	params, initial := v.Carried()
	for i, p := range params {
		if body := v.Body(); body.Exit == nil && (body.Out[i] == p || body.Out[i] == initial[i]) {
			p.ReplaceWith(initial[i])
			if v.Op == spmdcfg.OpForeach {
				v.Results[i].ReplaceWith(initial[i])
			}
			s.again, s.merged = true, true
		}
	}
	if v.Op == spmdcfg.OpForeach {
		return true
	}
	arriving := s.reached[v]
	for _, r := range v.Regions {
		if r.Exit == nil && v.Op != spmdcfg.OpLoop {
			arriving = append(arriving, r)
		}
	}
	if len(arriving) == 0 || v.Op == spmdcfg.OpBlock && s.reached[v] == nil {
		s.again = s.again || v.Op == spmdcfg.OpBlock
		return len(arriving) > 0
	}
	for i, result := range v.Results {
		only := arriving[0].Out[i].Current()
		if s.visible(only, v) && !slices.ContainsFunc(arriving, func(r *spmdcfg.Region) bool { return r.Out[i].Current() != only }) {
			result.ReplaceWith(only)
			s.merged = true
		}
	}
	return true
}

// visible reports whether x, which a region of the construct v can use, is defined outside v.
func (s *simplifier) visible(x, v *spmdcfg.Value) bool {
	if x.Owner != nil {
		x = x.Owner
	}
	return x != v && !inside(x, v)
}
