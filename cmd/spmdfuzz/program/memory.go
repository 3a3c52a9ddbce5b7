package program

import (
	"fmt"
	"slices"
	"strings"
)

// domain is an index that differs in every lane and iteration of a section.
type domain struct {
	index     string
	limit     extent // above every index
	limitText string
}

func laneDomain() *domain { return &domain{"programIndex", extent{perLane: 1}, "programCount"} }

func (d *domain) value() *node {
	return expr(int32T, upTo(d.limit.at(maxN, 64)), "$", d.index).typed(true)
}

// buffer returns one that matches or, now and then or if none does, adds fresh.
func (g *generator) buffer(fresh Buffer, reuse int, match func(*Buffer) bool) *Buffer {
	b := recent(g, g.program.buffers, func(b *Buffer) bool { return !b.reserved && match(b) })
	if b == nil || !g.chance(reuse) {
		b = &fresh
		b.Name = g.name("b")
		g.program.buffers = append(g.program.buffers, b)
	}
	g.function.capture(b)
	return b
}

// stream returns a buffer for a domain to walk through, likely one of type t.
func (g *generator) stream(t scalar, writable bool) *Buffer {
	fresh := Buffer{element: newRecord("", t), span: t.span(), stride: 1, writable: writable}
	switch {
	case g.chance(15 * g.favour("strides")):
		fresh.stride = pick(g, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 12, -1, -1, -2, -3, -4)
	case g.chance(8 * g.favour("records")):
		fresh.element, fresh.span = g.structType(), doubleT.span()
	case t.IsInt() && !writable && g.chance(15):
		fresh.span = upTo(pick(g, 1, 5, 20, 100))
	}
	return g.buffer(fresh, 80, func(b *Buffer) bool {
		return b.stride != 0 && b.writable == writable && slices.Contains(b.element.fields, t)
	})
}

// structType returns the program's one struct.
func (g *generator) structType() *record {
	if g.record == nil {
		fields := make([]scalar, g.between(2, 4))
		var members []*node
		same := g.chance(50)
		for i := range fields {
			if fields[i] = g.anyType(); same {
				fields[i] = fields[0]
			}
			members = append(members, text("$ f$;", fields[i], i))
		}
		g.record = newRecord(g.globalName("S"), fields...)
		g.program.globals.add(text("typedef struct { $ } $;\n", joined(" ", members), g.record))
	}
	return g.record
}

// position spells the index of the element that is offset past the first of those
// which the domain's index owns, and makes room for it.
func (g *generator) position(b *Buffer, offset int) string {
	d, step := g.domain, max(b.stride, -b.stride)
	b.extents = append(b.extents, extent{step * d.limit.perN, step * d.limit.perLane, step*(d.limit.fixed-1) + offset + 1})
	index := d.index
	if b.stride < 0 {
		index = fmt.Sprintf("(%s - 1 - %s)", d.limitText, index)
	}
	if step > 1 {
		index = fmt.Sprint(step, " * ", index)
	}
	if offset > 0 {
		index = fmt.Sprint(index, " + ", offset)
	}
	if g.chance(4 * g.favour("index types")) {
		index = fmt.Sprintf("(%v)(%s)", pick(g, uint32T, int64T, uint64T), index)
	}
	return index
}

// offset picks an element that the index owns or, where that is defined, a later one.
func (g *generator) offset(b *Buffer) int {
	step := max(b.stride, -b.stride)
	if (!b.writable || g.gang) && g.chance(25) {
		return pick(g, step, step+1, 2*step, 4, 8, 16, 17, 32)
	}
	return g.IntN(step)
}

// element accesses a field of b[index], of type t if there is one.
func (g *generator) element(b *Buffer, t scalar, index *node) *node {
	field := g.IntN(len(b.element.fields))
	if b.element.fields[field] != t && g.chance(70) {
		field = max(slices.Index(b.element.fields, t), 0)
	}
	return expr(b.element.fields[field], b.span, "$[$]$", b.Name, index, b.element.member(field))
}

func (g *generator) streamElement(b *Buffer, t scalar) *node {
	return g.element(b, t, text(g.position(b, g.offset(b))).typed(true))
}

func (g *generator) streamLoad(t scalar) *node {
	if t == boolT || g.chance(25) {
		t = g.anyType()
	}
	if g.chance(5 * g.favour("bends")) {
		return g.bentLoad(t)
	}
	if g.function == nil && g.chance(2*g.favour("grids")) {
		return g.regridded(t)
	}
	b := g.stream(t, g.chance(15))
	counter := recent(g, g.variables, func(v *variable) bool { return v.t == int32T && upTo(20).contains(v.span) })
	if b.writable && !g.gang || counter == nil || g.chance(65) {
		return g.streamElement(b, t)
	}
	// A window that slides, or a column of a matrix.
	most := int(counter.span.hi)
	position := g.position(b, 0)
	last := &b.extents[len(b.extents)-1]
	if g.chance(50) {
		last.fixed += most
		return g.element(b, t, text("$ + $", position, counter.value()).typed(true))
	}
	last.perN += most
	return g.element(b, t, text("$ * n + $", counter.value(), position).typed(true))
}

// bentLoad reads at an index that is clamped or wrapped at the borders, or that follows a short pattern.
func (g *generator) bentLoad(t scalar) *node {
	type form struct {
		format string // I is the index, L its limit, C a small number and M that many low bits
		at     func(i, limit int) int
	}
	c := g.between(1, 5)
	low := 1<<c - 1
	inRange := func(i, _ int) int { return i }
	f := pick(g,
		form{"MIN(MAX(I - C, 0), L - 1)", func(i, _ int) int { return max(i-c, 0) }},
		form{"MIN(I + C, L - 1)", inRange},
		form{"I + C < L ? I + C : L - 1", inRange},
		form{"I + C >= L ? 0 : I + C", inRange},
		form{"(I + C) % (L)", inRange},
		form{"I - C < 0 ? C - I : I - C", func(i, _ int) int { return max(i-c, c-i) }},
		form{"MAX(I + C >= L ? 2 * (L) - 2 - (I + C) : I + C, 0)", func(_, limit int) int { return limit - 1 }},
		form{"I == L - 1 ? 0 : I + 1", inRange},
		form{"(I + 250) & 255", func(i, _ int) int { return (i + 250) & 255 }},
		form{"(I + C) & M", func(i, _ int) int { return (i + c) & low }},
		form{"I >> C", func(i, _ int) int { return i >> c }},
		form{"(I + C) / 2", func(i, _ int) int { return (i + c) / 2 }},
		form{"I / C", func(i, _ int) int { return i / c }},
		form{"I ^ C", func(i, _ int) int { return i ^ c }},
		form{"I | M", func(i, _ int) int { return i | low }},
		form{"(I & ~M) + (I + 1 & 1)", func(i, _ int) int { return i&^low + (i+1)&1 }},
		form{"3 * (I >> 1) + (I & 1)", func(i, _ int) int { return 3*(i>>1) + i&1 }},
	)
	spell := func(min, max string) string {
		return strings.NewReplacer("MIN", min, "MAX", max, "I", g.domain.index, "L", g.domain.limitText, "C", fmt.Sprint(c), "M", fmt.Sprint(low)).Replace(f.format)
	}
	b := g.stream(t, false)
	b.bends = append(b.bends, bend{g.domain.limit, f.at})
	index := text("$", dialects{spell("min", "max"), spell("min_int32", "max_int32")}).typed(true)
	x := g.element(b, t, index)
	if b.element.name != "" {
		x = arithmetic(x, "-", g.convert(x.t, g.element(b, g.anyType(), index)))
	}
	return x
}

// loadAhead reads a later element of a stream, which exists only if cond holds.
func (g *generator) loadAhead() (cond, value *node) {
	t, ahead := g.anyType(), *g.domain
	ahead.index = fmt.Sprintf("(%s + %d)", ahead.index, pick(g, 1, 2, 5, 8, 16))
	cond = expr(boolT, boolT.span(), "($ < $)", ahead.index, ahead.limitText).typed(true)
	return cond, g.nested(func() *node {
		g.domain = &ahead
		return g.streamElement(g.stream(t, false), t)
	})
}

// table returns a buffer that has an element for each value of index.
func (g *generator) table(t scalar, index *node, writable bool) *Buffer {
	fresh := Buffer{element: newRecord("", t), span: t.span(), writable: writable}
	if g.record != nil && g.chance(30) {
		fresh.element, fresh.span = g.record, doubleT.span()
	}
	b := g.buffer(fresh, 60, func(b *Buffer) bool {
		return slices.Contains(b.element.fields, t) && (g.gang && b.writable || b.stride == 0 && !b.writable && !writable)
	})
	b.extents = append(b.extents, extent{fixed: int(index.span.hi) + 1})
	return b
}

func (g *generator) tableLoad(t scalar, index *node) *node {
	return g.element(g.table(t, index, false), t, index)
}

// tableIndex makes an index of any integer type.
func (g *generator) tableIndex(length, depth int, r reach) *node {
	if t := g.intType(); g.chance(25) {
		return g.confine(g.expr(t, depth, r), upTo(length-1))
	}
	return g.small(upTo(length-1), depth, r)
}

func (g *generator) tableLength() int {
	return pick(g, 2, 4, 7, 8, 9, 16, 16, 17, 24, 32, 32, 33, 64, 100, 128, 256, 1000)
}

// lookup reads one or several neighbouring elements of a table.
func (g *generator) lookup(depth int, r reach) *node {
	t, length := g.anyType(), g.tableLength()
	return g.choose(
		option{"", 3, func() *node { return g.tableLoad(t, g.tableIndex(length, depth, r)) }},
		option{"constant table", when(length <= 64, 3), func() *node {
			values := make([]*node, length)
			for i := range values {
				values[i] = literal(t, int64(g.between(-100, 300)))
				values[i].role = fragment
			}
			name := g.globalName("t")
			g.program.globals.add(text("static $uniform $ $[$] = { $ };\n", pick(g, "const ", "const ", ""), t, name, length, joined(", ", values)))
			return expr(t, t.span(), "$[$]", name, g.tableIndex(length, depth, r))
		}},
		option{"negative index", 1, func() *node {
			index := g.small(span{-float64(length), float64(length)}, depth, r)
			b := g.table(t, literal(int32T, int64(length)+int64(index.span.hi)), false)
			return expr(b.element.fields[0], b.span, "($ + $)[$]$", b.Name, length, index, b.element.member(0))
		}},
		option{"sample", when(r == varying && g.domain != nil, 2), func() *node { return g.sample(t) }},
		option{"bordered", when(r == varying && g.domain != nil, 2), func() *node { return g.bordered(t) }},
		option{"columns", 2, func() *node { return g.columns(t, fixed(g.small(upTo(length-1), min(depth, 1), r))) }},
		option{"neighbours", 3, func() *node { return g.neighbours(t, g.small(upTo(length-1), min(depth, 1), r)) }},
	)
}

func (g *generator) neighbours(t scalar, index *node) *node {
	if g.chance(40) {
		index = arithmetic(index, "*", literal(int32T, int64(g.between(2, 4))))
	}
	b := g.table(t, index, false)
	sum := g.convert(t, g.element(b, t, index))
	offset := 0
	for range g.between(1, 3) {
		next := index
		if b.element.name == "" {
			offset += pick(g, 1, 1, 1, 2)
			next = arithmetic(index, "+", literal(int32T, int64(offset)))
			b.extents = append(b.extents, extent{fixed: int(next.span.hi) + 1})
		}
		sum = arithmetic(sum, pick(g, "+", "-"), g.convert(t, g.element(b, g.anyType(), next)))
	}
	return sum
}

// output stores x where the run's result will show it.
func (g *generator) output(x *node) *node {
	if x.t == boolT {
		x = cast(int32T, x)
	}
	if g.domain == nil || !x.varying && g.gang {
		b := g.reserve(x.t, true)
		b.extents = []extent{{fixed: 1}}
		return statement("$[0] = $;", b.Name, x)
	}
	if g.chance(50) {
		b := g.reserve(x.t, true)
		return statement("$[$] = $;", b.Name, g.position(b, 0), x)
	}
	place := g.streamElement(g.stream(x.t, true), x.t)
	return assign(place, g.convert(place.t, x))
}

// reserve adds a buffer that nothing else will use.
func (g *generator) reserve(t scalar, writable bool) *Buffer {
	fresh := Buffer{element: newRecord("", t), span: t.span(), stride: 1, writable: writable, reserved: true}
	return g.buffer(fresh, 0, func(*Buffer) bool { return false })
}

// storeGroup writes all or most of the elements that the index owns in one buffer.
func (g *generator) storeGroup() *node {
	b := g.stream(g.anyType(), true)
	stores := listOf()
	step, gaps := max(b.stride, -b.stride), g.chance(30)
	for _, i := range g.Perm(min(step*len(b.element.fields), 8)) {
		if field := i / step; !gaps || g.chance(70) {
			value := g.expr(b.element.fields[field], g.IntN(2), varying)
			stores.add(statement("$[$]$ = $;", b.Name, g.position(b, i%step), b.element.member(field), value))
		}
	}
	return stores
}
