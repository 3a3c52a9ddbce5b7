package build

import (
	"slices"

	"spmdc/frontend/typed"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

// jumps is what a function needs to turn the source's jumps into exits.
type jumps struct {
	targets map[targetKey]target
	implied map[*typed.Stmt]bool // breaks that need no exit
	regions []*unmaskedRegion    // those that are open and that some jump leaves

	// sought holds the number of the label that a jump is seeking, and otherwise zero.
	sought place
	labels map[*typed.Stmt]int64
}

// target is a construct that lanes can exit.
type target struct {
	construct *value
	regions   int // how many of jumps.regions are around it
}

// targetKey names a point of a statement that lanes can be sent to.
type targetKey struct {
	stmt  *typed.Stmt
	point point
}

type point uint8

const (
	before point = iota // a statement on which a forward jump lands
	past                // a loop or switch
	again               // a loop's next iteration, or the start of a block that restarts
)

func (f *function) target(construct *value) target { return target{construct, len(f.regions)} }

// unmaskedRegion is an unmasked block that jumps leave. No exit may cross one,
// so a lane notes where it is going, leaves the block and goes on from there.
type unmaskedRegion struct {
	end     *value
	way     place // one more than the lane's index in targets, or zero
	targets []target
}

// exit sends the active lanes to the end of a target.
func (f *function) exit(to target) {
	if to.regions == len(f.regions) {
		f.Exit(to.construct)
		return
	}
	r := f.regions[len(f.regions)-1]
	if !slices.Contains(r.targets, to) {
		r.targets = append(r.targets, to)
	}
	f.store(r.way, f.constant(spmdcfg.I32, int64(slices.Index(r.targets, to))+1, true))
	f.Exit(r.end)
}

func (f *function) unmasked(s *typed.Stmt) {
	f.hoist(s.Body.List, false)
	f.Pos = s.Pos
	if ret, _ := finalReturn(s); !s.Escaped || ret != nil && ret == f.tail {
		f.Unmasked(f.arm(s.Body))
		return
	}
	// A result returned in here must not overwrite those of lanes that returned earlier.
	r, result := &unmaskedRegion{way: f.temporary(types.Basic(types.Int32, types.Varying))}, f.result
	if result.addr != nil && f.tail == nil {
		f.result = f.temporary(result.t)
	}
	f.regions = append(f.regions, r)
	f.Unmasked(func() {
		f.clear(r.way, 0)
		f.Block(func(end *value) {
			r.end = end
			f.statement(s.Body)
		})
	})
	f.regions = f.regions[:len(f.regions)-1]
	inner := f.result
	f.Pos, f.result = s.Pos, result
	for i, to := range r.targets {
		f.If(f.Binary(spmdcfg.OpEq, f.load(r.way), f.int32(int64(i)+1)), func() {
			if to == f.returned && result.addr != nil {
				f.copy(result, inner)
			}
			f.exit(to)
		}, nil)
	}
}

// sequence builds a block. Each statement on which a jump can land follows a
// construct that holds all that comes before it. dispatch, if not nil, runs first.
func (f *function) sequence(block *typed.Stmt, dispatch func()) {
	var landings []int
	for i, s := range block.List {
		if s.Landing || len(s.Entries) > 0 {
			landings = append(landings, i)
		}
	}
	if len(landings) > 0 {
		// A variable may be declared before a landing and used after it.
		f.hoist(block.List, true)
		f.Pos = block.Pos
	}
	if !block.Restarts {
		f.upTo(block, len(block.List), landings, dispatch)
		return
	}
	f.Loop(func(loop *value) {
		f.Block(func(pass *value) {
			f.targets[targetKey{block, again}] = f.target(pass)
			f.upTo(block, len(block.List), landings, dispatch)
			f.Exit(loop)
		})
	})
}

// hoist declares here the variables of a list that outlive its block, or else all of them.
func (f *function) hoist(list []*typed.Stmt, all bool) {
	for _, s := range list {
		switch {
		case s.Kind == typed.Unmasked:
			f.hoist(s.Body.List, false)
		case s.Kind == typed.Declare && (all || s.Vars[0].OutlivesBlock) && f.vars[s.Vars[0]].place.addr == nil:
			f.declare(s.Vars[0])
		}
	}
}

// upTo builds the statements of block before the end'th, given the landings among them.
func (f *function) upTo(block *typed.Stmt, end int, landings []int, dispatch func()) {
	start := 0
	if last := len(landings) - 1; last >= 0 {
		start = landings[last]
		f.Block(func(earlier *value) {
			f.targets[targetKey{block.List[start], before}] = f.target(earlier)
			f.upTo(block, start, landings[:last], dispatch)
		})
	} else {
		f.resumeSeeking(block)
		if dispatch != nil {
			dispatch()
		}
	}
	for _, s := range block.List[start:end] {
		f.statement(s)
	}
}

func (f *function) jump(j *typed.Jump) {
	if j.Landing != j.Label {
		f.store(f.sought, f.constant(spmdcfg.I32, f.labelNumber(j.Label), f.sought.varies()))
	}
	if j.Restart != nil {
		f.exit(f.targets[targetKey{j.Restart, again}])
	} else {
		f.exit(f.targets[targetKey{j.Landing, before}])
	}
}

func (f *function) startSeeking() {
	rate := types.Uniform
	if f.source.Diverges {
		rate = types.Varying
	}
	f.sought, f.labels = f.temporary(types.Basic(types.Int32, rate)), map[*typed.Stmt]int64{}
	f.Unmasked(func() { f.clear(f.sought, 0) })
}

func (f *function) labelNumber(label *typed.Stmt) int64 {
	if f.labels[label] == 0 {
		f.labels[label] = int64(len(f.labels)) + 1
	}
	return f.labels[label]
}

// seeking tests whether a jump to one of the labels is under way.
func (f *function) seeking(labels []*typed.Stmt) *value {
	sought, found := f.load(f.sought), f.Const(spmdcfg.Bool, 0)
	for _, label := range labels {
		found = f.Binary(spmdcfg.OpOr, found, f.Binary(spmdcfg.OpEq, sought, f.int32(f.labelNumber(label))))
	}
	return found
}

// resumeSeeking sends a jump that enters or restarts a block on to the statement that holds its label.
func (f *function) resumeSeeking(block *typed.Stmt) {
	if len(block.Entries) == 0 && !block.Restarts {
		return
	}
	for _, s := range block.List {
		if len(s.Entries) > 0 {
			f.ExitIf(f.seeking(s.Entries), f.targets[targetKey{s, before}].construct)
		}
	}
}

// conditionOrSeek chooses the arm of an if that holds the label being sought, or else evaluates its condition.
func (f *function) conditionOrSeek(s *typed.Stmt) *value {
	t := s.X.Type
	if f.sought.varies() {
		t = t.WithRate(types.Varying)
	}
	cond := f.temporary(t)
	f.If(f.seeking(s.Entries), func() { f.store(cond, f.seeking(s.Body.Entries)) }, func() { f.store(cond, f.scalar(s.X)) })
	return f.load(cond)
}

// arrive ends the search for a label.
func (f *function) arrive(label *typed.Stmt) {
	if len(label.Entries) > 0 {
		f.clear(f.sought, 0)
	}
}
