package spmdcfg

// Walk calls visit on each value in r and its nested regions, in textual order.
func (r *Region) Walk(visit func(*Value)) {
	for _, v := range r.Values {
		visit(v)
		for _, inner := range v.Regions {
			inner.Walk(visit)
		}
	}
}

// WalkRegions calls visit on r and each region nested in it, outer ones first.
// It descends into the values that visit leaves in a region.
func (r *Region) WalkRegions(visit func(*Region)) {
	visit(r)
	for _, v := range r.Values {
		for _, inner := range v.Regions {
			inner.WalkRegions(visit)
		}
	}
}

// Any reports whether some value in r or its nested regions satisfies test.
func (r *Region) Any(test func(*Value) bool) bool {
	for _, v := range r.Values {
		if test(v) {
			return true
		}
		for _, inner := range v.Regions {
			if inner.Any(test) {
				return true
			}
		}
	}
	return false
}

// Outer is the region that holds r's construct, or nil for a function's body.
// It needs Analyze.
func (r *Region) Outer() *Region {
	if r.Owner == nil {
		return nil
	}
	return r.Owner.Parent
}

// Contains reports whether inner is r or is nested in it. It needs Analyze.
func (r *Region) Contains(inner *Region) bool {
	for inner != nil && inner.Depth > r.Depth {
		inner = inner.Outer()
	}
	return inner == r
}

// Body is the region of a block, loop, foreach or unmasked.
func (v *Value) Body() *Region { return v.Regions[0] }

// Carried returns the parameters of a loop or foreach that its body's Out
// feeds, and their initial values.
func (v *Value) Carried() (params, initial []*Value) {
	switch v.Op {
	case OpLoop:
		return v.Params, v.Args
	case OpForeach:
		return v.Params[1:], v.Args[2:]
	}
	return nil, nil
}

// Receivers are the parameters or results that r's Out feeds; nil for a
// function's body. It needs Analyze.
func (r *Region) Receivers() []*Value {
	switch {
	case r.Exit != nil:
		return r.Exit.Results
	case r.Owner == nil:
		return nil
	case r.Owner.Op == OpLoop || r.Owner.Op == OpForeach:
		params, _ := r.Owner.Carried()
		return params
	}
	return r.Owner.Results
}

// ReplaceWith makes later calls of Resolve turn uses of v into uses of other.
// Values keep no list of their uses, so that building and cloning stay cheap.
func (v *Value) ReplaceWith(other *Value) { v.forward = other }

// Replaced reports whether v has been given a replacement.
func (v *Value) Replaced() bool { return v.forward != nil }

// Current follows v's replacements.
func (v *Value) Current() *Value {
	last := v
	for last.forward != nil {
		last = last.forward
	}
	for v.forward != nil {
		v.forward, v = last, v.forward
	}
	return last
}

// Resolve updates a list of operands to their replacements.
func Resolve(operands []*Value) {
	for i, v := range operands {
		operands[i] = v.Current()
	}
}

// ApplyReplacements updates every operand in fn and drops the replaced values.
func (fn *Func) ApplyReplacements() {
	fn.Body.WalkRegions(func(r *Region) {
		kept := r.Values[:0]
		for _, v := range r.Values {
			if !v.Replaced() {
				Resolve(v.Args)
				kept = append(kept, v)
			}
		}
		r.Values = kept
		Resolve(r.Out)
	})
}
