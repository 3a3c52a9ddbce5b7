package program

import (
	"fmt"
	"slices"
)

// array is a local array of uniform or varying elements.
type array struct {
	name     string
	t        scalar
	length   int
	reach    reach
	readOnly bool
	whole    bool
}

func (g *generator) arrayDeclaration(r reach) *node {
	a := &array{name: g.name("a"), t: g.anyType(), length: pick(g, 2, 3, 4, 4, 5, 8, 12, 18), reach: r, whole: g.allOn}
	if r == uniform {
		a.length, a.readOnly = min(g.tableLength(), 128), !g.mayShare()
	}
	head := text("$$ $[$]", r.qualifier(), a.t, a.name, a.length)
	defer func() { g.arrays = append(slices.Clip(g.arrays), a) }()
	if a.length <= 4 {
		return statement("$ = { $ };", head, g.values(r, slices.Repeat([]scalar{a.t}, a.length)))
	}
	return g.nested(func() *node {
		j := g.declare(&variable{name: g.name("j"), t: int32T, span: upTo(a.length - 1), readOnly: true})
		value := g.convert(a.t, g.tableLoad(a.t, j.value()))
		if r != uniform {
			value = arithmetic(value, "+", g.leaf(a.t, r))
		}
		return text("$;\nfor (uniform int $ = 0; $ < $; $++) $[$] = $;\n", head, j.name, j.name, a.length, j.name, a.name, j.name, value)
	})
}

// values makes a list with one short expression of each type.
func (g *generator) values(r reach, types []scalar) *node {
	values := make([]*node, len(types))
	for i, t := range types {
		values[i] = g.expr(t, g.IntN(2), r)
	}
	return joined(", ", values)
}

func (g *generator) arrayElement(a *array, depth int, r reach) *node {
	index := literal(int32T, g.Int64N(int64(a.length)))
	if g.chance(80) {
		index = g.nested(func() *node {
			g.arrays = nil
			return g.tableIndex(a.length, depth, r)
		})
	}
	return expr(a.t, a.t.span(), "$[$]", a.name, index).typed(index.varying || a.reach != uniform)
}

// structVariable is a varying instance of the program's struct.
type structVariable struct {
	name     string
	readOnly bool
	whole    bool
}

func (g *generator) declareStruct(name string) {
	g.structs = append(slices.Clip(g.structs), &structVariable{name: name, whole: g.allOn})
	for i, t := range g.record.fields {
		g.declare(&variable{name: name + g.record.member(i), t: t, span: t.span(), reach: varying})
	}
}

func (g *generator) structBuffer(writable bool) *Buffer {
	fresh := Buffer{element: g.record, span: doubleT.span(), stride: pick(g, 1, 1, 1, 2, -1), writable: writable}
	return g.buffer(fresh, 80, func(b *Buffer) bool { return b.element == g.record && b.stride != 0 && b.writable == writable })
}

// structValue names a whole struct, or gives nil.
func (g *generator) structValue() *node {
	if s := recent(g, g.structs, func(*structVariable) bool { return true }); s != nil && g.chance(60) {
		return text(s.name)
	}
	if g.domain == nil {
		return nil
	}
	b := g.structBuffer(false)
	if g.chance(30) {
		index := g.small(upTo(g.tableLength()-1), 1, varying)
		b.extents = append(b.extents, extent{fixed: int(index.span.hi) + 1})
		return text("$[$]", b.Name, index)
	}
	return text("$[$]", b.Name, g.position(b, g.offset(b)))
}

// structStatement declares, copies or stores a struct.
func (g *generator) structStatement(mayStore bool) *node {
	r := g.structType()
	s := recent(g, g.structs, func(s *structVariable) bool { return !s.readOnly })
	if s != nil && mayStore && g.chance(40) {
		b := g.structBuffer(true)
		return statement("$[$] = $;", b.Name, g.position(b, g.offset(b)), s.name)
	}
	value := g.structValue()
	if s != nil && value != nil && g.chance(70) {
		return statement("$ = $;", s.name, value)
	}
	if value == nil || g.chance(30) {
		value = text("{ $ }", g.values(varying, r.fields))
	}
	name := g.name("s")
	g.declareStruct(name)
	return statement("$ $ = $;", r, name, value)
}

// addressable picks a varying variable of type t that may take any value, or nil.
func (g *generator) addressable(t scalar) *variable {
	return recent(g, g.variables, func(v *variable) bool {
		return v.t == t && v.reach != uniform && !v.readOnly && !v.scattered && v.span == t.span()
	})
}

// pointerDeclaration points each lane at one of two variables, or into a table.
func (g *generator) pointerDeclaration() *node {
	t, name := g.anyType(), g.name("q")
	if first := g.addressable(t); first != nil && g.chance(70) {
		second, r := g.addressable(t), pick(g, uniform, varying)
		cond := g.condition(1, r)
		g.declare(&variable{name: "(*" + name + ")", t: t, span: t.span(), reach: varying, scattered: r == varying}).whole = false
		return statement("varying $ * $$ = $ ? &$ : &$;", t, r.qualifier(), name, cond, first.name, second.name)
	}
	index := g.small(upTo(g.tableLength()-1), 1, varying)
	b := g.table(t, literal(int32T, int64(index.span.hi)+1), false)
	for i := range 2 {
		t := b.element.fields[0]
		element := g.declare(&variable{name: fmt.Sprintf("%s[%d]%s", name, i, b.element.member(0)), t: t, span: t.span(), reach: varying, readOnly: true})
		element.whole = false
	}
	return statement("const uniform $ * $ = $ + $;", b.element, name, b.Name, index)
}

// vectorDeclaration does arithmetic on short vectors, whose elements then serve as variables.
func (g *generator) vectorDeclaration() *node {
	t, length := g.anyType(), g.between(2, 4)
	if t.IsInt() {
		t.unsigned = true
	}
	types := slices.Repeat([]scalar{t}, length)
	first, name := g.name("w"), g.name("w")
	declaration := text("$<$> $ = { $ };\n$<$> $ = $ $ $;\n", t, length, first, g.values(varying, types),
		t, length, name, first, pick(g, "+", "-", "*"), pick[any](g, first, g.leaf(t, varying)))
	for _, member := range "xyzw"[:length] {
		g.declare(&variable{name: name + "." + string(member), t: t, span: t.span(), reach: varying})
	}
	return declaration
}
