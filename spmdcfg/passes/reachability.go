package passes

import (
	"slices"

	"spmdc/frontend/source"
	"spmdc/spmdcfg"
)

// warnFlow warns of a missing return, of unreachable code and of a variable that
// is read before any assignment. It needs a function as the builder leaves it.
//
// It follows the paths of one lane, so a return under a varying if leaves the
// other lanes without one, while returns in both arms are enough. It says only
// what is certain: code that a constant condition turns off is configuration, not
// a mistake, and a variable counts as assigned if any path may have assigned it.
func (o *optimiser) warnFlow(fn *spmdcfg.Func) {
	diags := o.Diagnostics
	if diags == nil || fn.Library {
		return
	}
	n := fn.NumValues()
	w := flowWalk{
		fn: fn, diags: diags,
		exits: make([]flowState, n), constants: make([]*spmdcfg.Value, n), variables: make([]*watchedVariable, n),
	}
	w.region(fn.Body, flowRuns)
	for _, v := range w.read {
		if v.read != nil {
			diags.Warnf(v.read.Pos, "'%s' is read before it is given a value", v.name).
				Notef(v.declared, "'%s' is declared here, with no initialiser", v.name)
		}
	}
}

// flowState says whether lanes come to a place. Where paths join, the greatest wins.
type flowState uint8

const (
	flowEnded    flowState = iota // no path leads here
	flowReported                  // nor here, and a warning has said so
	flowOff                       // only paths that a constant condition or an abort cuts off
	flowRuns
)

type flowWalk struct {
	fn    *spmdcfg.Func
	diags *source.Diagnostics

	exits     []flowState        // by the ID of a block or loop
	constants []*spmdcfg.Value   // by ID: what a value folds to, or nil
	variables []*watchedVariable // by the ID of an address within one
	loops     []*spmdcfg.Value   // those around the current place
	read      []*watchedVariable // in the order of their first reads
}

// watchedVariable is a named slot.
type watchedVariable struct {
	name     string
	declared source.Pos
	loops    int // how many are around its declaration
	assigned bool

	read *spmdcfg.Value // its first load, if no assignment can come before that
	loop *spmdcfg.Value // the outermost one that repeats read but not the declaration
}

// region returns the state of the lanes that yield from r.
func (w *flowWalk) region(r *spmdcfg.Region, state flowState) flowState {
	for i, v := range r.Values {
		w.watch(v, state)
		switch {
		case v.Op.Is(spmdcfg.Construct):
			state = w.construct(v, state)
		case v.Op == spmdcfg.OpStatement && state == flowEnded && statementMatters(r.Values[i+1:]):
			w.diags.Warnf(v.Pos, "this code is unreachable")
			state = flowReported
		case v.Op == spmdcfg.OpFallOffEnd && state == flowRuns:
			w.diags.Warnf(v.Pos, "'%s' can reach its end without returning a value", w.fn.SourceName).
				Notef(0, "every lane needs a return statement on its own path")
		case v.Op == spmdcfg.OpCall && v.Callee() != nil && v.Callee().Name == "abort":
			state = min(state, flowOff)
		case v.Op.Is(spmdcfg.Elementwise):
			w.fold(v)
		}
	}
	w.mayAssign(r.Out...)
	if r.Exit == nil {
		return state
	}
	w.exits[r.Exit.ID] = max(w.exits[r.Exit.ID], state)
	if state == flowReported {
		return state
	}
	return flowEnded
}

func (w *flowWalk) construct(v *spmdcfg.Value, state flowState) flowState {
	switch v.Op {
	case spmdcfg.OpIf:
		arms := [2]flowState{state, state}
		if cond := w.constant(v.Args[0]); cond != nil {
			arms[cond.Int] = min(state, flowOff)
		}
		return max(w.region(v.Regions[0], arms[0]), w.region(v.Regions[1], arms[1]))
	case spmdcfg.OpLoop, spmdcfg.OpForeach:
		w.loops = append(w.loops, v)
		w.region(v.Body(), state)
		if w.loops = w.loops[:len(w.loops)-1]; v.Op == spmdcfg.OpForeach {
			return state
		}
		return w.exits[v.ID]
	}
	yielded := w.region(v.Body(), state)
	return max(yielded, w.exits[v.ID])
}

// statementMatters reports whether the statement that starts with these values is
// more than a bare declaration, or a jump that is there for form's sake.
func statementMatters(values []*spmdcfg.Value) bool {
	if end := slices.IndexFunc(values, func(v *spmdcfg.Value) bool { return v.Op == spmdcfg.OpStatement }); end >= 0 {
		values = values[:end]
	}
	jumps := slices.ContainsFunc(values, func(v *spmdcfg.Value) bool {
		return v.Op == spmdcfg.OpBlock && v.Body().Exit != nil && len(v.Body().Values) == 0
	})
	return !jumps && slices.ContainsFunc(values, func(v *spmdcfg.Value) bool { return v.Op.Is(spmdcfg.Effect | spmdcfg.Construct) })
}

func (w *flowWalk) constant(v *spmdcfg.Value) *spmdcfg.Value {
	if v.Op == spmdcfg.OpConst {
		return v
	}
	return w.constants[v.ID]
}

func (w *flowWalk) fold(v *spmdcfg.Value) {
	var args []int64
	for _, arg := range v.Args {
		if w.constant(arg) == nil {
			return
		}
		args = append(args, w.constant(arg).Int)
	}
	if len(args) == 0 {
		return
	}
	if bits, ok := spmdcfg.Eval(v.Op, v.Type, v.Args[0].Type, args...); ok {
		w.constants[v.ID] = w.fn.Const(v.Type, bits)
	}
}

// watch follows the addresses of variables. Any use of one but a load may assign to it.
func (w *flowWalk) watch(v *spmdcfg.Value, state flowState) {
	switch v.Op {
	case spmdcfg.OpSlot:
		if name := v.Aux.(*spmdcfg.Slot).Name; name != "" {
			w.variables[v.ID] = &watchedVariable{name: name, declared: v.Pos, loops: len(w.loops)}
		}
	case spmdcfg.OpPtrAdd:
		w.variables[v.ID] = w.variables[v.Args[0].ID]
	case spmdcfg.OpLoad:
		if x := w.variables[v.Args[0].ID]; x != nil && !x.assigned && x.read == nil && state == flowRuns {
			if x.read = v; len(w.loops) > x.loops {
				x.loop = w.loops[x.loops]
			}
			w.read = append(w.read, x)
		}
	default:
		w.mayAssign(v.Args...)
	}
}

func (w *flowWalk) mayAssign(addresses ...*spmdcfg.Value) {
	for _, address := range addresses {
		if x := w.variables[address.ID]; x != nil {
			if x.assigned = true; len(w.loops) > x.loops && w.loops[x.loops] == x.loop {
				x.read = nil // a later iteration may read what this one assigns
			}
		}
	}
}
