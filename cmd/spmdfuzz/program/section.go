package program

import (
	"fmt"
	"slices"
)

// A section is a foreach, or a loop that stands for one.

// accumulator is a varying that a section folds values into, and that only a reduction reads.
type accumulator struct {
	name, fold string // add, min or max
	t          scalar
	total      bool // it is uniform, and each gang adds a reduction to it
}

// placedSection makes a section, now and then within a loop or a branch.
func (g *generator) placedSection() *node {
	switch way := g.IntN(12); way {
	case 0:
		return g.nested(func() *node {
			j := g.declare(&variable{name: g.name("j"), t: int32T, span: upTo(2), readOnly: true})
			return statement("for (uniform int $ = 0; $ < $; $++) {\n$}", j.name, j.name, g.small(upTo(3), 0, uniform), j.name, listOf(g.section()))
		})
	case 1:
		cond := g.branchCondition()
		return statement("if ($) {\n$}", cond, g.arm(cond, func() *node { return listOf(g.section()) }))
	case 2:
		if g.chance(40) {
			return g.inPlace()
		}
	}
	return g.section()
}

// inPlace makes an element-wise kernel that is given one array as both input and output.
func (g *generator) inPlace() *node {
	t := g.anyType()
	in, out := g.reserve(t, false), g.reserve(t, true)
	in.Same, in.extents, out.extents = out, []extent{{perN: 1}}, []extent{{perN: 1}}
	element := expr(t, t.span(), "$[i]", in.Name)
	value := arithmetic(element, "*", arithmetic(element, "+", g.expr(t, 1, uniform)))
	return text("$ {\n$[i] = $;\n}\n", foreach("foreach", [3]string{"i", "0", "n"}), out.Name, value)
}

// foreach spells the head of a loop over ranges, each a name, a start and an end.
func foreach(keyword string, ranges ...[3]string) *node {
	var dimensions, loops []string
	for _, r := range ranges {
		dimensions = append(dimensions, fmt.Sprintf("%s = %s ... %s", r[0], r[1], r[2]))
		loops = append(loops, fmt.Sprintf("for (int %s = %s; %[1]s < %[3]s; %[1]s++)", r[0], r[1], r[2]))
	}
	return text("$", dialects{text("$ ($)", keyword, joined(", ", dimensions)).text(false), joined(" ", loops).text(true)})
}

// sectionHead opens a loop and sets the domain. closing ends what it opened.
func (g *generator) sectionHead() (head *node, closing string) {
	i := g.name("i")
	g.domain, closing = &domain{i, extent{perN: 1}, "n"}, "}\n"
	idiom := when(g.allOn, 1)
	head = g.choose(
		option{"", 10, func() *node {
			return text("$ {\n", foreach(pick(g, "foreach", "foreach", "foreach", "foreach_tiled"), [3]string{i, pick(g, "0", "0", "0", "1", "k"), "n"}))
		}},
		option{"", 1, func() *node {
			g.domain.index = "(" + i + " + 5)"
			return text("$ {\n", foreach("foreach", [3]string{i, "-5", "n - 5"}))
		}},
		option{"", 1, func() *node {
			count := pick(g, 3, 8, 16, 33, 64, 70, 128)
			g.domain.limit, g.domain.limitText = extent{fixed: count}, fmt.Sprint(count)
			return text("$ {\n", foreach("foreach", [3]string{i, "0", g.domain.limitText}))
		}},
		option{"", 2, func() *node {
			rows, y := g.between(2, 3), g.name("y")
			g.domain = &domain{fmt.Sprintf("(%s * n + %s)", y, i), extent{perN: rows}, fmt.Sprint(rows, " * n")}
			g.declare(&variable{name: y, t: int32T, span: upTo(rows - 1), reach: varying, readOnly: true}).whole = false
			return text("$ {\n", foreach(pick(g, "foreach", "foreach_tiled"), [3]string{y, pick(g, "0", "1"), fmt.Sprint(rows)}, [3]string{i, pick(g, "0", "k"), "n"}))
		}},
		option{"", idiom, func() *node { return text("for (int $ = programIndex; $ < n; $ += programCount) {\n", i, i, i) }},
		option{"", idiom, func() *node {
			closing += "}\n"
			return text("for (uniform int at = 0; at < n; at += programCount) {\nint $ = at + programIndex;\nif ($ < n) {\n", i, i)
		}},
		option{"", idiom, func() *node {
			g.domain.index = "(" + i + " + programIndex)"
			return text("for (uniform int $ = 0; $ < (n & ~63); $ += programCount) {\n", i, i, i)
		}},
	)
	return head, closing
}

func (g *generator) section() *node {
	before, after := listOf(), listOf()
	var accumulators []*accumulator
	for g.allOn && len(accumulators) < 2 && g.chance(25) {
		a := &accumulator{name: g.name("sum"), fold: pick(g, "add", "add", "min", "max"), t: pick(g, int32T, uint32T, int64T, floatT, doubleT)}
		accumulators = append(accumulators, a)
		if a.total = a.fold == "add" && a.t.IsInt() && g.chance(30); a.total {
			before.add(statement("uniform $ $ = 3;", a.t, a.name))
			after.add(g.output(expr(a.t, a.t.span(), a.name)))
			continue
		}
		before.add(statement("$ $ = $;", a.t, a.name, when(a.fold != "add" || g.gang && g.chance(30), 50)))
		result := expr(a.t, a.t.span(), "($)reduce_$($)", a.t, a.fold, a.name)
		if g.gang && g.chance(25) {
			result = expr(a.t, a.t.span(), a.name).typed(true)
		}
		after.add(g.output(result))
	}
	loop := g.nested(func() *node {
		if !g.allOn {
			g.keepWhole()
		}
		if g.gang = g.gang && g.chance(65); !g.gang || g.chance(40) {
			g.freeze()
		}
		head, closing := g.sectionHead()
		g.accumulators, g.common = accumulators, nil
		g.allOn, g.inSection, g.canBreak, g.canContinue, g.canReturn = false, true, false, true, false
		declared := len(g.variables)
		body := listOf()
		for range pick(g, 0, 1, 1, 2) {
			body.add(g.declaration())
		}
		body.add(g.statements(g.budget))
		for range accumulators {
			body.add(g.accumulate())
		}
		if !g.program.Scalar && g.function == nil && g.chance(4*g.favour("compaction")) {
			start, step, end := g.compaction()
			before.add(start)
			body.add(step)
			after.add(end)
		}
		body.add(g.observe(declared, 3))
		return text("$$$", head, body, closing)
	})
	return listOf(before, loop, after)
}

// accumulate folds in whole numbers, so small that the grouping of a float sum cannot matter.
func (g *generator) accumulate() *node {
	a := pick(g, g.accumulators...)
	value := cast(a.t, g.small(upTo(pick(g, 7, 15)+when(a.fold != "add", 100)), 1, varying))
	if a.fold == "add" && a.t.IsInt() && g.chance(60) {
		value = cast(a.t, g.narrowTerm(a.t.unsigned || a.t == int64T))
	}
	if a.total {
		return statement("$ += reduce_add($);", a.name, fixed(asVarying(value)))
	}
	if a.fold == "add" && g.chance(25) {
		letter := compare(g.convert(uint8T, g.streamLoad(uint8T)), pick(g, "<", "==", "!="), g.constant(uint8T))
		return statement("if ($) $ += $;", letter, a.name, literal(a.t, pick[int64](g, 1, 1, 3, 255, 256)))
	}
	if a.fold == "add" {
		return statement("$ += $;", a.name, value)
	}
	return statement("$ = $;", a.name, fixed(extreme(a.fold, fixed(expr(a.t, a.t.span(), a.name)), value)))
}

// narrowTerm is a byte, the distance between two or, if the sum has room for it, a product of shorts or distances.
func (g *generator) narrowTerm(mayBeLarge bool) *node {
	narrow := func(t scalar) *node { return cast(int32T, g.convert(t, g.streamLoad(t))) }
	t := pick(g, uint8T, uint8T, int8T)
	switch way := g.IntN(4); {
	case way == 3 && mayBeLarge:
		difference := arithmetic(narrow(t), "-", narrow(t))
		return arithmetic(difference, "*", difference)
	case way == 0 && mayBeLarge:
		return arithmetic(narrow(int16T), "*", narrow(pick(g, int16T, int16T, t)))
	case way == 1:
		return expr(int32T, upTo(255), "$($)", dialects{"abs", "__builtin_abs"}, arithmetic(narrow(t), "-", narrow(t)))
	}
	return narrow(t)
}

// edited returns changed copies of items.
func edited[T any](items []*T, edit func(*T)) []*T {
	copies := make([]*T, len(items))
	for i, item := range items {
		copies[i] = new(*item)
		edit(copies[i])
	}
	return copies
}

// freeze makes all that is in scope read-only.
func (g *generator) freeze() {
	g.variables = edited(g.variables, func(v *variable) { v.readOnly = true })
	g.arrays = edited(g.arrays, func(a *array) { a.readOnly = true })
	g.structs = edited(g.structs, func(s *structVariable) { s.readOnly = true })
}

// keepWhole hides all that is undefined in lanes which are about to be turned on.
func (g *generator) keepWhole() {
	g.variables = slices.DeleteFunc(slices.Clone(g.variables), func(v *variable) bool { return !v.whole && v.reach != uniform })
	g.arrays = slices.DeleteFunc(slices.Clone(g.arrays), func(a *array) bool { return !a.whole && a.reach != uniform })
	g.structs = slices.DeleteFunc(slices.Clone(g.structs), func(s *structVariable) bool { return !s.whole })
	g.common = nil
}
