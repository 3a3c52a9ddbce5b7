// Package guard makes kernels safe to call on Go's slices. It rewrites spmdcfg
// in place, and imports spmdcfg, its passes and frontend/source.
//
// Every memory access is checked against the object that its address comes
// from, in the cheapest of three ways that applies:
//
//   - If the bytes that a loop nest touches follow from its bounds, one check
//     before the nest covers them.
//   - If they can only be overestimated, the estimate is tested before the nest,
//     and a copy of the nest that checks lanes runs only when it does not fit.
//   - Otherwise each access compares its lanes.
//
// A check that fails records why in the call record and leaves the kernel at once.
package guard

import (
	"spmdc/frontend/source"
	"spmdc/spmdcfg"
)

// The layout of a call record, which every check can reach.
const (
	// AbortOffset holds a C function that does not return:
	// abort(record, span, offset, size, text, length). With a span of NoSpan, the
	// text is the whole complaint. Otherwise it is a place in the source, and offset
	// is the bytes needed of a span of that size or, if negative, touched before it.
	AbortOffset = 0
	// CountOffset holds the number of spans.
	CountOffset = 8
	// SpansOffset starts the spans: an address and a size in bytes for each slice or pointer.
	SpansOffset = 64
	// SpanSize is the size of one.
	SpanSize = 16
	// NoSpan stands for memory that Go did not pass.
	NoSpan = -1
	// TooLong, in place of a span, says that nothing has failed or been done: call again, detached from the scheduler.
	TooLong = -2
)

// Span is a parameter that points to Go's memory.
type Span struct {
	Param    *spmdcfg.Value
	Size     *spmdcfg.Value // another parameter: how many bytes
	Name     string
	ReadOnly bool // declared const
}

// Func is a function to guard, and what is known of its surroundings.
type Func struct {
	*spmdcfg.Func
	Width  int                      // lanes in a gang
	Record *spmdcfg.Value           // the call record: a parameter, or the body's first value
	Spans  []Span                   // in the record's order; none unless Go calls the function
	Copies map[*spmdcfg.Value]int64 // parameters that point to a private copy, and its size
	Where  func(source.Pos) string  // spells a place for a message
}

// guarder holds the state of Insert.
type guarder struct {
	Func
	flow      *flow
	places    map[place]*calculator
	objects   map[*spmdcfg.Value]*object
	origins   map[*spmdcfg.Value]*spmdcfg.Value
	stretches map[*spmdcfg.Value]int

	estimates  map[*spmdcfg.Value]*spmdcfg.Value // by loop: whether all that is estimated for it fits
	wrapped    map[*spmdcfg.Value]wrapped
	readsSpans bool
}

// Insert adds checks to a function, as OpCheck values for Expand to spell out
// once the passes are done. It reports whether they read the record's spans.
func Insert(fn Func) (readsSpans bool) {
	fn.Analyze()
	g := &guarder{
		Func:      fn,
		flow:      newFlow(fn.Func),
		places:    map[place]*calculator{},
		objects:   map[*spmdcfg.Value]*object{},
		origins:   findOrigins(fn.Func),
		estimates: map[*spmdcfg.Value]*spmdcfg.Value{},
		wrapped:   map[*spmdcfg.Value]wrapped{},
	}
	g.stretches = g.findStretches()
	accesses := g.accesses()
	g.checkOverlaps(accesses)
	g.checkLanes(g.checkExtents(accesses))
	g.checkArithmetic()
	g.splice()
	g.versionLoops()
	fn.Analyze()
	return g.readsSpans
}

// place is where new values go: before or after a value, or first or last in a region.
type place struct {
	before, after *spmdcfg.Value
	start, end    *spmdcfg.Region
}

// at returns the calculator whose values will stand at p.
func (g *guarder) at(p place) *calculator {
	k := g.places[p]
	if k == nil {
		k = newCalculator(&spmdcfg.Cursor{Func: g.Func.Func, Region: &spmdcfg.Region{}, Pos: g.Pos})
		g.places[p] = k
	}
	return k
}

func (g *guarder) before(v *spmdcfg.Value) *calculator { return g.at(place{before: v}) }

// after returns the calculator for the first place where both v and the record are known.
func (g *guarder) after(v *spmdcfg.Value) *calculator {
	switch {
	case v.Op == spmdcfg.OpResult:
		return g.at(place{after: v.Owner})
	case v.Op == spmdcfg.OpParam && v.Owner != nil:
		return g.at(place{start: v.Owner.Body()})
	case v.Op != spmdcfg.OpParam && !v.Op.IsLeaf():
		return g.at(place{after: v})
	case g.Record.Op == spmdcfg.OpParam:
		return g.at(place{start: g.Body})
	}
	return g.at(place{after: g.Record})
}

// splice moves what the calculators hold into the function.
func (g *guarder) splice() {
	g.Body.WalkRegions(func(r *spmdcfg.Region) {
		var values []*spmdcfg.Value
		take := func(p place) {
			if k := g.places[p]; k != nil {
				values = append(values, k.Region.Values...)
			}
		}
		take(place{start: r})
		for _, v := range r.Values {
			take(place{before: v})
			values = append(values, v)
			take(place{after: v})
		}
		take(place{end: r})
		r.Values = values
	})
}
