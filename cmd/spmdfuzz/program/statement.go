package program

import (
	"slices"
)

const maxNesting = 3

// statements makes up to count statements, in the current scope.
func (g *generator) statements(count int) *node {
	body := listOf(g.statement())
	for len(body.parts) < count && g.budget > 0 {
		body.add(g.statement())
	}
	return body
}

// block makes a few statements in a scope of their own.
func (g *generator) block() *node {
	return g.nested(func() *node {
		g.nesting++
		declared := len(g.variables)
		body := g.statements(g.between(1, 3))
		if len(g.variables) > declared {
			body.add(g.assignment())
		}
		return body
	})
}

func (g *generator) statement() *node {
	g.budget--
	nest := when(g.nesting < maxNesting && g.budget >= 0, 1)
	writes := when(g.domain != nil && (g.function == nil || g.function.effects), 1)
	gang := when(g.gang, 1)
	return g.choose(
		option{"", 3, g.declaration},
		option{"", 8, g.assignment},
		option{"", 2 * writes, func() *node { return g.output(g.expr(g.anyType(), 2, varying)) }},
		option{"", when(len(g.accumulators) > 0, 4), g.accumulate},
		option{"", 4 * nest, g.ifStatement},
		option{"twin arms", 2 * nest, g.twinArms},
		option{"rereading arms", writes, g.rereadingArms},
		option{"guard", 1, g.guarded},
		option{"loop", 4 * nest, g.loop},
		option{"walk", when(g.domain != nil, 1), g.walk},
		option{"search", nest * when(g.domain != nil, 2), g.search},
		option{"triangle", 1, g.triangle},
		option{"band", nest, g.band},
		option{"planes", writes, g.planes},
		option{"comparison", when(g.domain != nil, 1), g.comparison},
		option{"own row", writes * when(g.function == nil, 1), g.ownRow},
		option{"cell", writes, g.cell},
		option{"saving vote", when(!g.program.Scalar && g.domain != nil, 1), g.savingVote},
		option{"switch", nest, g.switchStatement},
		option{"exit", 4, g.conditionalExit},
		option{"group", writes, g.storeGroup},
		option{"array", 1, func() *node { return g.arrayDeclaration(pick(g, varying, varying, varying, uniform)) }},
		option{"struct", 1, func() *node { return g.structStatement(writes > 0) }},
		option{"pointer", 1, g.pointerDeclaration},
		option{"short circuit", 1, g.shortCircuit},
		option{"procedure", writes, g.callProcedure},
		option{"vector", when(!g.program.Scalar, 1), g.vectorDeclaration},
		option{"scatter", gang * writes, g.scatter},
		option{"scatter group", gang * writes, g.scatterGroup},
		option{"crosslane", gang, g.wholeDeclaration},
		option{"pack", gang * writes, g.pack},
		option{"serial", gang * nest, g.serialLoop},
		option{"unmasked", gang * nest, g.unmasked},
		option{"section", gang * nest * writes * when(!g.inSection, 1), g.section},
	)
}

func (g *generator) declaration() *node {
	v := &variable{name: g.name("v"), t: g.anyType(), reach: pick(g, uniform, steady, steady, varying, varying, varying)}
	if g.chance(8) {
		v.t = boolT
	}
	value := g.expr(v.t, g.between(0, 2), v.reach)
	if v.span = v.t.span(); v.t.IsInt() && g.chance(40) {
		v.span = upTo(pick(g, 7, 15, 100, 127))
		value = g.confine(value, v.span)
	}
	g.declare(v)
	return statement("$$ $ = $;", v.reach.qualifier(), v.t, v.name, value)
}

// place picks something to assign to, and the reach of what it should get; nil if there is nothing.
func (g *generator) place() (place *node, r reach) {
	place = g.choose(
		option{"", 8, func() *node {
			v := recent(g, g.variables, func(v *variable) bool { return !v.readOnly })
			if v == nil {
				return nil
			}
			if r = v.reach; r == steady && g.chance(25) {
				r = varying
			}
			return v.value()
		}},
		option{"", 5, func() *node {
			a := recent(g, g.arrays, func(a *array) bool { return !a.readOnly })
			if a == nil {
				return nil
			}
			element := g.arrayElement(a, 1, pick(g, uniform, steady, varying, varying))
			if r = uniform; element.varying {
				r = varying
			}
			return element
		}},
		option{"", when(g.domain != nil && (g.function == nil || g.function.effects), 2), func() *node {
			t := g.anyType()
			r = varying
			return g.streamElement(g.stream(t, true), t)
		}},
	)
	return place, r
}

// fixed keeps shrinking from replacing n as a whole.
func fixed(n *node) *node {
	kept := *n
	kept.role = fragment
	return &kept
}

func assign(place, value *node) *node { return statement("$ = $;", fixed(place), value) }

// update makes a new value for place, often from its old one.
func (g *generator) update(place *node, r reach) *node {
	value := g.expr(place.t, g.between(0, 2), r)
	if place.t != boolT && g.chance(55) {
		value = arithmetic(place, pick(g, "+", "+", "-", "*"), value)
	}
	return g.confine(value, place.span)
}

func (g *generator) assignment() *node {
	place, r := g.place()
	if place == nil {
		return g.declaration()
	}
	t := place.t
	if t == boolT || place.span != t.span() || g.chance(60) {
		return assign(place, g.update(place, r))
	}
	operator := pick(g, "+=", "-=", "*=")
	switch {
	case t.IsInt() && (!t.unsigned || g.chance(30)):
		operator = pick(g, "^=", "^=", "|=", "&=")
	case t != float16T && g.chance(15):
		return statement("$$;", fixed(place), pick(g, "++", "--"))
	}
	return statement("$ $ $;", fixed(place), operator, g.expr(t, g.between(0, 2), r))
}

func (g *generator) branchCondition() *node {
	return g.condition(g.between(0, 2), pick(g, varying, varying, varying, varying, steady, uniform))
}

// arm makes the body of a branch on cond.
func (g *generator) arm(cond *node, body func() *node) *node {
	return g.nested(func() *node {
		g.allOn = g.allOn && !cond.varying
		arm := body()
		if g.chance(15) {
			if exit := g.exit(); exit != nil {
				arm.add(exit)
			}
		}
		return arm
	})
}

func (g *generator) ifStatement() *node {
	cond := g.branchCondition()
	keyword := pick(g, "if", "if", "if", "if", "cif")
	if g.chance(50) {
		return statement("$ ($) {\n$}", keyword, cond, g.arm(cond, g.block))
	}
	return statement("$ ($) {\n$} else {\n$}", keyword, cond, g.arm(cond, g.block), g.arm(cond, g.block))
}

// twinArms makes an if whose arms compute one expression and assign to one place,
// sometimes after a statement that changes what the expression reads.
func (g *generator) twinArms() *node {
	place, r := g.place()
	if place == nil || r == uniform {
		return nil
	}
	cond, common := g.branchCondition(), g.expr(place.t, g.between(0, 2), varying)
	if place.t != boolT && g.chance(40) {
		common = arithmetic(place, "+", common)
	}
	body := func() *node {
		g.nesting++
		arm := listOf()
		for g.chance(30) {
			arm.add(pick(g, g.statement, func() *node { return assign(place, g.update(place, r)) })())
		}
		g.common = common
		arm.add(assign(place, g.update(place, varying)))
		if g.chance(20) {
			arm.add(g.statement())
		}
		return arm
	}
	return statement("if ($) {\n$} else {\n$}", cond, g.arm(cond, body), g.arm(cond, body))
}

// guarded makes a short if that must not run unless some lane takes it.
func (g *generator) guarded() *node {
	place, r := g.place()
	if place == nil || r == uniform || place.t == boolT {
		return nil
	}
	cond, value := g.hazard(varying)
	return statement("if ($) {\n$}", cond, assign(place, g.confine(g.convert(place.t, value), place.span)))
}

// shortCircuit assigns in an operand that only some lanes evaluate.
func (g *generator) shortCircuit() *node {
	place, r := g.place()
	if place == nil || place.t == boolT {
		return nil
	}
	cond := g.branchCondition()
	return g.nested(func() *node {
		g.allOn = false
		effect := func() *node { return text("($ = $)", fixed(place), g.update(place, r)) }
		if g.chance(50) {
			return statement("$ ? $ : $;", cond, effect(), effect())
		}
		return statement("$ $ $ > 0;", cond, pick(g, "&&", "||"), effect())
	})
}

// exit makes a break, continue or return, or nil where none is allowed.
func (g *generator) exit() *node {
	return g.choose(
		option{"", when(g.canBreak, 3), func() *node { return statement("break;") }},
		option{"", when(g.canContinue, 2), func() *node { return statement("continue;") }},
		option{"", when(g.canReturn, 2), g.returnStatement},
	)
}

func (g *generator) conditionalExit() *node {
	if exit := g.exit(); exit != nil {
		return statement("if ($) {\n$}", g.branchCondition(), exit)
	}
	return nil
}

// loop makes one that runs a few times at most. Its counter often lacks a
// uniform that it could have, and often outlives it.
func (g *generator) loop() *node {
	most := pick(g, 2, 3, 5, 7)
	r := pick(g, uniform, uniform, steady, steady, steady)
	bound := literal(int32T, int64(most))
	if g.chance(70) {
		bound = g.small(upTo(most), g.IntN(2), pick(g, uniform, r, r.widest()))
	}
	counter := &variable{name: g.name("j"), t: int32T, span: upTo(most + 2), reach: r, readOnly: true}
	j, head := counter.name, text("$int $", r.qualifier(), counter.name)
	outlives := r != uniform && g.chance(50)
	if outlives {
		g.declare(counter)
	}
	return g.nested(func() *node {
		g.declare(counter)
		counter.whole, g.allOn = false, false
		test := compare(counter.value(), "<", bound)
		if g.chance(30) {
			test = compare(test, "&&", g.condition(1, varying))
		}
		form := g.IntN(4)
		g.canBreak, g.canContinue = true, !outlives || form != 0
		body := g.block()
		switch {
		case !outlives && form == 0:
			return statement("for ($ = $; $ > 0; $--) {\n$}", head, bound, j, j, body)
		case !outlives:
			return statement("$ ($ = 0; $; $ += $) {\n$}", pick(g, "for", "for", "for", "cfor"), head, fixed(test), j, pick(g, 1, 1, 1, 2), body)
		case form == 0:
			return text("$ = 0;\n$", head, statement("while ($) {\n$$++;\n}", test, body, j))
		case form == 1:
			return text("$ = 0;\n$", head, statement("do {\n$++;\n$} while ($);", j, body, test))
		case form == 2:
			return text("$ = 0;\n$", head, statement("for (;;) {\nif (!$) break;\n$++;\n$}", test, j, body))
		}
		return text("$;\n$", head, text("for ($ = 0; $; $++) {\n$}\n", j, test, j, body))
	})
}

func (g *generator) switchStatement() *node {
	selector := g.small(upTo(pick(g, 3, 7)), 1, pick(g, varying, varying, steady, uniform))
	labels := []*node{text("default")}
	for _, value := range g.Perm(5)[:g.between(1, 3)] {
		labels = slices.Insert(labels, g.IntN(len(labels)+1), text("case $", value))
	}
	return g.nested(func() *node {
		g.canBreak, g.allOn = true, false
		var cases []*node
		for _, label := range labels[g.IntN(2):] {
			body := g.block()
			if g.chance(70) {
				body.add(statement("break;"))
			}
			cases = append(cases, text("$: {\n$}\n", label, body))
		}
		return statement("switch ($) {\n$}", selector, listOf(cases...))
	})
}
