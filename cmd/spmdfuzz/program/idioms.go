package program

import "fmt"

// search makes a loop that lanes leave at different times, with work to do on the way out.
func (g *generator) search() *node {
	t := g.anyType()
	x := &variable{name: g.name("v"), t: t, span: t.span(), reach: varying}
	start, bound := g.expr(t, 1, varying), g.small(upTo(6), 0, pick(g, uniform, varying))
	g.declare(x)
	return text("$ $ = $;\n$", t, x.name, start, g.nested(func() *node {
		j := g.declare(&variable{name: g.name("j"), t: int32T, span: upTo(6), reach: steady, readOnly: true})
		j.whole, g.allOn, g.canBreak, g.canContinue = false, false, true, false
		found := x.value()
		for range g.between(5, 8) {
			other := x.value()
			if g.chance(25) {
				other = g.leaf(t, varying)
			}
			found = arithmetic(arithmetic(found, "*", x.value()), "-", other)
		}
		body := listOf(assign(x.value(), arithmetic(x.value(), "+", g.leaf(t, varying))))
		body.add(statement("if ($) {\n$$}", g.condition(1, varying), listOf(assign(x.value(), found)), g.exit()))
		if g.chance(50) {
			body.add(g.statement())
		}
		return statement("for (int $ = 0; $ < $; $++) {\n$}", j.name, j.name, bound, j.name, body)
	}))
}

// triangle makes a nest of loops over a new array, the inner one's range following from the outer one's counter.
func (g *generator) triangle() *node {
	declaration := g.arrayDeclaration(varying)
	a, row, column := g.arrays[len(g.arrays)-1], g.name("j"), g.name("j")
	element := func(index string) *node { return expr(a.t, a.t.span(), "$[$]", a.name, index).typed(true) }
	columns := pick(g, fmt.Sprintf("%s = 0; %[1]s < %s", column, row), fmt.Sprintf("%s = %s + 1; %[1]s < %[3]d", column, row, a.length))
	step := assign(element(row), arithmetic(element(row), pick(g, "-", "*"), element(column)))
	return text("$for (int $ = 0; $ < $; $++)\nfor (int $; $++) $", declaration, row, row, a.length, row, columns, column, step)
}

// band makes a loop of a fixed length that starts anywhere.
func (g *generator) band() *node {
	return g.nested(func() *node {
		from, length := g.small(upTo(9), 0, uniform), g.between(0, 5)
		j := g.declare(&variable{name: g.name("j"), t: int32T, span: upTo(14), readOnly: true})
		g.allOn, g.canBreak, g.canContinue = false, true, true
		return statement("for (uniform int $ = $; $ < $ + $; $ += $) {\n$}", j.name, fixed(from), j.name, fixed(from), length, j.name, pick(g, 1, 1, 2), g.block())
	})
}

// regridded reads at the domain's index, split into a row and a column and put together again, or nearly so.
func (g *generator) regridded(t scalar) *node {
	width := pick(g, "(k + 1)", "(k + 1)", "3", "4", "8")
	other, dy, dx := pick(g, width, width, width, width, "2"), g.IntN(3), g.IntN(3)
	i := g.domain.index
	column := pick(g, fmt.Sprintf("%s %% %s", i, width), fmt.Sprintf("(%s - %[1]s / %s * %[2]s)", i, width))
	b := g.stream(t, false)
	b.bends = append(b.bends, bend{g.domain.limit, func(i, _ int) int { return 2*i + (dy+1)*(maxK+1) + dx }})
	return g.element(b, t, text(fmt.Sprintf("(%s / %s + %d) * %s + %s + %d", i, width, dy, other, column, dx)).typed(true))
}

// columns reads several tables at one index.
func (g *generator) columns(t scalar, index *node) *node {
	sum := g.constant(t)
	for range g.between(2, 3) {
		element := g.anyType()
		b := g.reserve(element, false)
		b.extents = []extent{{fixed: int(index.span.hi) + 1}}
		sum = arithmetic(sum, "-", g.convert(t, g.element(b, element, index)))
	}
	return sum
}

// planes stores to several planes of one array, which may lie so close that iterations meet.
func (g *generator) planes() *node {
	t, count := g.anyType(), g.between(2, 5)
	b, pitch, stores := g.reserve(t, true), g.domain.limitText, listOf()
	b.extents = []extent{{count * g.domain.limit.perN, count * g.domain.limit.perLane, count * g.domain.limit.fixed}}
	if g.gang && g.chance(50) {
		pitch, b.extents[0].fixed = "9 * k", b.extents[0].fixed+count*9*maxK
	}
	for _, plane := range g.Perm(count) {
		stores.add(statement("$[$ * ($) + $] = $;", b.Name, plane, pitch, g.domain.index, g.leaf(t, varying)))
	}
	return stores
}

// compaction lists the values of the iterations that meet a condition. It gives the
// statements for before the section, within it and after it.
func (g *generator) compaction() (before, step, after *node) {
	count, b := g.name("count"), g.reserve(int32T, true)
	b.extents = []extent{g.domain.limit, {fixed: 1}}
	step = statement("$ += packed_store_active(&$[$], $);", count, b.Name, count, fixed(asVarying(g.expr(int32T, 1, varying))))
	total := g.reserve(int32T, true)
	total.extents = []extent{{fixed: 1}}
	return text("uniform int $ = 0;\n", count), statement("if ($) {\n$}", g.condition(1, varying), step), statement("$[0] = $;", total.Name, count)
}

// comparison makes two loops, the inner of which reads the same row for each lane every time round the outer.
func (g *generator) comparison() *node {
	t, most := g.anyType(), pick(g, 5, 5, 34)
	total := &variable{name: g.name("v"), t: t, span: t.span(), reach: varying}
	turn, j, length := g.name("j"), g.name("j"), g.name("v")
	row := arithmetic(g.small(upTo(20), 0, varying), "*", g.small(upTo(most), 0, uniform))
	index := arithmetic(fixed(row), "+", expr(int32T, upTo(most), "$", j))
	element := g.convert(t, g.element(g.table(t, index, g.gang && g.function == nil && g.chance(30)), t, index))
	head := text("uniform int $ = $;\n", length, g.small(span{float64(most - 4), float64(most)}, 0, uniform))
	turns := g.small(upTo(3), 0, uniform)
	g.declare(total)
	return text("$$ $ = 1;\nfor (uniform int $ = 0; $ < $; $++)\nfor (int $ = 0; $ < $; $++) {\n$}\n", head, t, total.name,
		turn, turn, turns, turn, j, j, length, j, listOf(assign(total.value(), arithmetic(element, "-", total.value()))))
}

// ownRow updates the k elements that belong to an iteration or, where that is defined, one more.
func (g *generator) ownRow() *node {
	t, j, limit := g.anyType(), g.name("j"), g.domain.limit
	b := g.reserve(t, true)
	b.extents = []extent{{maxK * limit.perN, maxK * limit.perLane, maxK*limit.fixed + 1}}
	place := expr(t, t.span(), "$[$ * k + $]", b.Name, g.domain.index, j).typed(true)
	end := "k"
	if g.gang && g.chance(30) {
		end = "k + 1"
	}
	return statement("for (int $ = 0; $ < $; $++) {\n$}", j, j, end, j, listOf(assign(place, arithmetic(g.leaf(t, varying), "-", place))))
}
