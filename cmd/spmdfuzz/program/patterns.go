package program

// sample reads a few points of a grid around a real-valued position, as
// filtering does. The position often moves so slowly that lanes share a cell.
func (g *generator) sample(t scalar) *node {
	side := pick(g, 5, 16, 128)
	cell := func() *node {
		position := g.opaque(floatT, varying)
		if g.chance(70) {
			position = binary(cast(floatT, g.domain.value()), "*", floatLiteral(floatT, pick(g, 1.0/64, 1.0/16, 0.25, 1)), floatT.span())
		}
		s := span{0, float64(side)}
		return expr(int32T, s, "($)$", int32T, clamp(position, s))
	}
	x, y, wraps := cell(), cell(), g.chance(30)
	if g.chance(30) {
		y = g.small(upTo(side), 0, pick(g, uniform, varying))
	}
	inside := func(cell *node, step int) *node {
		moved := arithmetic(cell, "+", literal(int32T, int64(step)))
		if wraps && step >= 0 {
			return divide(moved, "%", literal(int32T, int64(side)))
		}
		return clamp(moved, upTo(side-1))
	}
	b := g.table(t, literal(int32T, int64(side*side-1)), false)
	sum := g.constant(t)
	for row := range g.between(1, 3) {
		for _, column := range pick(g, []int{0, 1}, []int{0, 1}, []int{1, 0}, []int{-1, 0, 1}, []int{0, 2}) {
			index := arithmetic(arithmetic(inside(y, row), "*", literal(int32T, int64(side))), "+", inside(x, column))
			sum = arithmetic(sum, pick(g, "+", "-"), g.convert(t, g.element(b, t, index)))
		}
	}
	return sum
}

// walk makes a loop in which each lane folds a run of a table's elements into a new variable.
func (g *generator) walk() *node {
	t, most := g.anyType(), pick(g, 3, 9, 14)
	total := &variable{name: g.name("v"), t: t, span: t.span(), reach: varying}
	j := g.name("j")
	counter := expr(int32T, upTo(most), "$", j).typed(true)
	start, index := g.small(upTo(most), 0, varying), counter
	if g.chance(60) {
		start = literal(int32T, g.Int64N(2))
		row := arithmetic(g.small(upTo(20), 0, varying), "*", g.small(upTo(most), 0, uniform))
		index = arithmetic(row, "+", arithmetic(counter, "*", literal(int32T, pick[int64](g, 1, 1, 2))))
	}
	end, element := g.small(upTo(most), 0, pick(g, uniform, varying)), g.convert(t, g.tableLoad(t, index))
	g.declare(total)
	return text("$ $ = 1;\nfor (int $ = $; $ < $; $ += $) {\n$}\n", t, total.name, j, start, j, end, j, pick(g, 1, 1, 2),
		listOf(assign(total.value(), arithmetic(element, "-", total.value()))))
}

// cell makes a loop that updates one element in memory again and again.
func (g *generator) cell() *node {
	t := g.anyType()
	place := g.streamElement(g.stream(t, true), t)
	end := g.small(upTo(5), 0, pick(g, uniform, uniform, varying))
	return g.nested(func() *node {
		j := g.declare(&variable{name: g.name("j"), t: int32T, span: upTo(5), reach: steady, readOnly: true})
		j.whole, g.allOn = false, false
		value := arithmetic(g.expr(place.t, 1, varying), "-", place)
		return statement("for (int $ = 0; $ < $; $++) {\n$}", j.name, j.name, end, j.name, listOf(assign(place, g.confine(value, place.span))))
	})
}

// bordered adds up a few loads, each of which is made only if it is in bounds.
func (g *generator) bordered(t scalar) *node {
	sum := g.constant(t)
	for range g.between(1, 3) {
		cond, value := g.loadAhead()
		switch g.IntN(4) {
		case 0:
			cond = compare(cond, "&&", compare(g.small(upTo(9), 0, uniform), "<=", g.domain.value()))
		case 1:
			length, index := g.tableLength(), g.opaque(int32T, varying)
			if g.chance(60) {
				index = arithmetic(pick(g, index, g.small(upTo(length), 0, varying)), "+", literal(int32T, int64(g.between(-2, 2))))
			}
			low, high := g.small(upTo(2), 0, uniform), g.small(upTo(length-1), 0, uniform)
			cond = compare(compare(index, pick(g, ">=", ">"), pick(g, literal(int32T, 0), low)), "&&", compare(index, pick(g, "<", "<="), pick(g, literal(int32T, int64(length-1)), high)))
			value = g.tableLoad(t, expr(int32T, upTo(length-1), "$", index))
		}
		value, other := g.convert(t, value), g.constant(t)
		sum = arithmetic(sum, "-", pick(g, conditional(cond, value, other), conditional(expr(boolT, boolT.span(), "(!$)", cond), other, value)))
	}
	return sum
}

// savingVote makes an any or all that skips work. Often nothing depends on it, and often something just does.
func (g *generator) savingVote() *node {
	t := g.anyType()
	x := &variable{name: g.name("v"), t: t, span: t.span(), reach: varying}
	start, j, on := g.expr(t, 1, varying), g.name("j"), g.name("v")
	g.declare(x)
	counter := cast(t, expr(int32T, upTo(9), "$", j))
	return text("$ $ = $;\n$", t, x.name, start, g.nested(func() *node {
		busy := compare(x.value(), "<", pick(g, g.expr(t, 0, uniform), g.constant(t), g.constant(t), counter))
		step := assign(x.value(), arithmetic(x.value(), pick(g, "+", "*"), pick(g, g.constant(t), counter)))
		guarded := pick(g, text("if ($) {\n$}\n", on, step), text("if ($) {\n$}\n", on, step), text("if ($) {\n$}\n", busy, step), step)
		idle := text(pick(g, "!any($)", "none($)", "all(!$)"), on)
		return text("bool $ = true;\nfor (uniform int $ = 0; $ < $; $++) {\n$}\n", on, j, j, g.small(upTo(9), 0, uniform), j, pick(g,
			text("$ = $;\nif ($) break;\n$", on, busy, idle, guarded),
			text("$ = $ && $;\nif ($) break;\n$", on, on, busy, idle, guarded),
			text("$$ = $ && $;\nif ($) break;\n", guarded, on, on, busy, idle),
			text("$ = $;\nif (any($)) {\n$}\n", on, busy, on, guarded)))
	}))
}

// rereadingArms makes an if whose arms both update one element in memory, which some lanes of an arm may have just changed.
func (g *generator) rereadingArms() *node {
	t := g.anyType()
	place := g.streamElement(g.stream(t, true), t)
	coin := func() *node {
		return compare(bitwise(g.convert(int32T, g.streamLoad(int32T)), "&", literal(int32T, 1)), "==", literal(int32T, 0))
	}
	arm := func() *node {
		arm := listOf()
		if g.chance(50) {
			arm.add(statement("if ($) {\n$}", coin(), listOf(assign(place, g.confine(g.constant(place.t), place.span)))))
		}
		arm.add(assign(place, g.confine(arithmetic(place, pick(g, "+", "-", "*"), g.constant(place.t)), place.span)))
		return arm
	}
	return statement("if ($) {\n$} else {\n$}", coin(), arm(), arm())
}
