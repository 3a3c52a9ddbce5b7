package passes

import "spmdc/spmdcfg"

// summary is what callers need to know of a function.
type summary struct {
	reads, writes bool // memory other than its own slots
	effect        bool // a call must stay even if its result is unused
	seesInactive  bool // it may read the inactive lanes of its arguments
	seesGang      bool // a lane's result may depend on its number, or on which lanes run beside it
}

// callSummary describes the function that a call reaches.
func (o *optimiser) callSummary(call *spmdcfg.Value) summary {
	unknown := summary{true, true, true, true, true}
	fn := call.Callee()
	if fn == nil || fn.Body == nil {
		return unknown
	}
	if known := o.summaries[fn]; known != nil {
		return *known
	}
	o.summaries[fn] = &unknown // what recursion sees
	var s summary
	s.seesInactive = startsAllOn(fn)
	fn.Body.Walk(func(v *spmdcfg.Value) { s.include(o.effectsOf(v)) })
	o.summaries[fn] = &s
	return s
}

func (s *summary) include(t summary) {
	*s = summary{s.reads || t.reads, s.writes || t.writes, s.effect || t.effect, s.seesInactive || t.seesInactive, s.seesGang || t.seesGang}
}

// effectsOf describes one value as if it were a function.
func (o *optimiser) effectsOf(v *spmdcfg.Value) summary {
	if v.Op == spmdcfg.OpCall {
		return o.callSummary(v)
	}
	if v.Has(spmdcfg.Advisory) {
		return summary{}
	}
	s := summary{seesInactive: v.Op.Is(spmdcfg.SeesInactive) || resetsMask(v)}
	s.seesGang = s.seesInactive || v.Op.Is(spmdcfg.SeesMask) || v.Op == spmdcfg.OpLane || v.Has(spmdcfg.Lanewise)
	if isAccess(v) && (v.Args[0].Root().Op == spmdcfg.OpSlot || isConstantData(v.Args[0].Root())) {
		// A uniform variable that stays in memory counts what the gang does, not the lane.
		s.seesGang = v.Op.Is(spmdcfg.WritesMemory) && !v.Has(spmdcfg.Lanewise) || v.Has(spmdcfg.Lanewise) && v.Args[0].Root().Op != spmdcfg.OpSlot
		return s
	}
	s.reads, s.writes, s.effect = v.Op.Is(spmdcfg.ReadsMemory), v.Op.Is(spmdcfg.WritesMemory), v.Op.Is(spmdcfg.Effect)
	return s
}

func isConstantData(root *spmdcfg.Value) bool {
	g, ok := root.Aux.(*spmdcfg.Global)
	return ok && g.Const
}

// isAccess reports whether v loads or stores for each lane, at the address that is its first operand.
func isAccess(v *spmdcfg.Value) bool {
	switch v.Op {
	case spmdcfg.OpLoad, spmdcfg.OpStore, spmdcfg.OpLoadRow, spmdcfg.OpStoreRow, spmdcfg.OpLookup:
		return true
	}
	return false
}

// writesMemory reports whether v itself may change memory that the function can see.
func (o *optimiser) writesMemory(v *spmdcfg.Value) bool {
	return v.Op.Is(spmdcfg.WritesMemory) && (v.Op != spmdcfg.OpCall || o.callSummary(v).writes)
}

// readsMemory reports whether v itself may read memory that the function can change.
func (o *optimiser) readsMemory(v *spmdcfg.Value) bool {
	return v.Op.Is(spmdcfg.ReadsMemory) && (v.Op != spmdcfg.OpCall || o.callSummary(v).reads)
}
