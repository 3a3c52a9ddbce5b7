package build

import (
	"spmdc/frontend/typed"
	"spmdc/spmdcfg"
)

// span is one dimension of a foreach.
type span struct{ start, end *value }

func (f *function) foreach(s *typed.Stmt) {
	spans := make([]span, len(s.Vars))
	for i := range spans {
		spans[i] = span{f.scalar(s.Exprs[2*i]), f.scalar(s.Exprs[2*i+1])}
	}
	switch f.Pos = s.Pos; {
	case len(spans) == 1:
		f.rows(s, spans, nil)
	case s.Tiled:
		f.Unmasked(func() {
			byRows := f.Emit(spmdcfg.OpPick, spmdcfg.Bool, f.Const(spmdcfg.Bool, 0))
			byRows.Flags = spmdcfg.Advisory
			f.tiles(s, f.tiling(spans), byRows, nil)
		})
	default:
		f.Unmasked(func() { f.rows(s, spans, nil) })
	}
}

// rows counts through the outer dimensions, and spreads the last over the gang.
func (f *function) rows(s *typed.Stmt, spans []span, outer []*value) {
	if first := spans[0]; len(spans) > 1 {
		f.count(first.start, first.end, func(i *value) { f.rows(s, spans[1:], append(outer, i)) })
		return
	}
	f.Foreach(spans[0].start, spans[0].end, func(index *value) {
		var indices []*value
		for _, counter := range outer {
			indices = append(indices, f.vary(counter))
		}
		f.iteration(s, append(indices, index)...)
	})
}

// tiledSpan is one dimension of a foreach_tiled.
type tiledSpan struct {
	span
	length      *value // unsigned
	tiles       *value
	bits, shift int64 // so many bits of a lane's number, from that one up, place it in its tile
}

// tiling shares the bits of a lane's number among the dimensions, starting with the last.
func (f *function) tiling(spans []span) []tiledSpan {
	n, laneBits := int64(len(spans)), log2(f.layout.Width)
	tiled, shift := make([]tiledSpan, n), int64(0)
	for k := range n {
		s, bits := spans[n-1-k], (laneBits+n-1-k)/n
		length := f.Binary(spmdcfg.OpSub, f.Binary(spmdcfg.OpSMax, s.start, s.end), s.start)
		tiles := f.Binary(spmdcfg.OpLShr, f.Binary(spmdcfg.OpAdd, length, f.int32(1<<bits-1)), f.int32(bits))
		tiled[n-1-k] = tiledSpan{s, length, tiles, bits, shift}
		shift += bits
	}
	return tiled
}

// tiles counts through the tiles of the outer dimensions, and gives each gang one tile of the last.
// Should the optimiser make byRows true, the same loops do what rows would.
func (f *function) tiles(s *typed.Stmt, spans []tiledSpan, byRows *value, outer []*value) {
	next := spans[len(outer)]
	if len(outer) < len(spans)-1 {
		start, end := f.Select(byRows, next.start, f.int32(0)), f.Select(byRows, next.end, next.tiles)
		f.count(start, end, func(tile *value) { f.tiles(s, spans, byRows, append(outer, tile)) })
		return
	}
	// A row with more lanes than an int can count is done in pieces.
	laneBits := f.int32(log2(f.layout.Width))
	pieceBits := f.int32(30 - log2(f.layout.Width))
	pieces := f.Binary(spmdcfg.OpAdd, f.Binary(spmdcfg.OpLShr, next.tiles, pieceBits), f.int32(1))
	f.count(f.int32(0), f.Select(byRows, f.int32(1), pieces), func(piece *value) {
		first := f.Binary(spmdcfg.OpShl, piece, pieceBits)
		tiles := f.Binary(spmdcfg.OpUMin, f.Binary(spmdcfg.OpSub, next.tiles, first), f.int32(1<<pieceBits.Int))
		start, end := f.Select(byRows, next.start, f.int32(0)), f.Select(byRows, next.end, f.Binary(spmdcfg.OpShl, tiles, laneBits))
		f.Foreach(start, end, func(t *value) {
			tile := f.Binary(spmdcfg.OpAdd, first, f.Binary(spmdcfg.OpLShr, t, laneBits))
			f.tile(s, spans, byRows, append(outer, f.Select(byRows, t, tile)), t)
		})
	})
}

// tile runs the body for the points of one tile that are in range. The low bits of lane pick each lane's point.
func (f *function) tile(s *typed.Stmt, spans []tiledSpan, byRows *value, tile []*value, lane *value) {
	indices, inRange := make([]*value, len(spans)), f.Const(spmdcfg.Bool, 1)
	for i, d := range spans {
		within := f.Binary(spmdcfg.OpAnd, f.Binary(spmdcfg.OpLShr, lane, f.int32(d.shift)), f.int32(1<<d.bits-1))
		offset := f.Binary(spmdcfg.OpAdd, f.Binary(spmdcfg.OpShl, tile[i], f.int32(d.bits)), within)
		indices[i] = f.Select(byRows, f.vary(tile[i]), f.Binary(spmdcfg.OpAdd, d.start, offset))
		inRange = f.Binary(spmdcfg.OpAnd, inRange, f.Binary(spmdcfg.OpULt, offset, d.length))
	}
	f.If(f.Binary(spmdcfg.OpOr, inRange, byRows), func() { f.iteration(s, indices...) }, nil).Flags = spmdcfg.Taken
}

// activeBits has a bit set for each active lane.
func (f *function) activeBits() *value {
	return f.Emit(spmdcfg.OpBallot, spmdcfg.I64, f.Emit(spmdcfg.OpActive, spmdcfg.Bool))
}

func (f *function) lowestLane(bits *value) *value {
	return f.resize(f.Emit(spmdcfg.OpCtz, spmdcfg.I64, bits), spmdcfg.I32)
}

// eachGroup splits the active lanes into groups, and runs each group's body with
// only its lanes active. group is given the bits of the lanes that still wait.
func (f *function) eachGroup(group func(waiting *value) laneGroup) {
	waiting := f.cell(spmdcfg.I64, f.activeBits())
	f.Loop(func(loop *value) {
		pos, g := f.Pos, group(f.Load(spmdcfg.I64, waiting, 0))
		f.If(g.members, g.body, nil).Flags = spmdcfg.Taken
		f.Pos = pos
		f.Store(waiting, g.rest, 0)
		f.ExitIf(f.Binary(spmdcfg.OpEq, g.rest, f.Const(spmdcfg.I64, 0)), loop)
	})
}

type laneGroup struct {
	members *value // a Bool
	rest    *value // the bits of the lanes that wait after this group
	body    func()
}

// eachLane runs body for each active lane, with only that lane active.
func (f *function) eachLane(body func(lane *value)) {
	f.eachGroup(func(waiting *value) laneGroup {
		lane := f.lowestLane(waiting)
		return laneGroup{
			members: f.Binary(spmdcfg.OpEq, f.Emit(spmdcfg.OpLane, spmdcfg.I32), lane),
			rest:    f.Binary(spmdcfg.OpAnd, waiting, f.Binary(spmdcfg.OpSub, waiting, f.Const(spmdcfg.I64, 1))),
			body:    func() { body(lane) },
		}
	})
}

// eachValue runs body for each value that x has in an active lane, with the lanes that have it active.
func (f *function) eachValue(x *value, body func(one *value)) {
	// Floats are told apart by their bits, since a NaN equals nothing.
	bitsOf := func(v *value) *value {
		if v.Type.IsFloat() {
			return f.Emit(spmdcfg.OpBitcast, spmdcfg.IntType(v.Type.Bits()), v)
		}
		return v
	}
	f.eachGroup(func(waiting *value) laneGroup {
		one := f.extract(x, f.lowestLane(waiting))
		members := f.Binary(spmdcfg.OpEq, bitsOf(x), bitsOf(one))
		rest := f.Binary(spmdcfg.OpXor, waiting, f.Emit(spmdcfg.OpBallot, spmdcfg.I64, members))
		return laneGroup{members, rest, func() { body(one) }}
	})
}

func (f *function) extract(x, lane *value) *value { return f.Emit(spmdcfg.OpExtract, x.Type, x, lane) }
