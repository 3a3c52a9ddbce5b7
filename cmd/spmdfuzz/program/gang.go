package program

// What follows can tell how lanes form gangs, and so has no twin in C.

func asVarying(x *node) *node { return expr(x.t, x.span, "(varying $)$", x.t, x).typed(true) }

// wholeValue makes a varying value whose inactive lanes are defined.
func (g *generator) wholeValue(t scalar) *node {
	v := recent(g, g.variables, func(v *variable) bool { return v.whole && v.reach != uniform && v.t.IsFloat() == t.IsFloat() })
	if v == nil {
		return asVarying(cast(t, laneDomain().value()))
	}
	if g.chance(70) {
		return asVarying(cast(t, v.value()))
	}
	return asVarying(arithmetic(cast(t, v.value()), pick(g, "+", "*"), g.constant(t)))
}

// lane makes a lane number below count times the width.
func (g *generator) lane(count int, r reach) *node {
	return text("$ & ($ * programCount - 1)", cast(int32T, g.expr(g.intType(), 1, r)), count)
}

func (g *generator) crossLane(depth int, r reach) *node {
	t := g.anyType()
	whole := func() *node { return fixed(g.wholeValue(t)) }
	moves := when(r == varying, 2)
	return g.choose(
		option{"", 2, func() *node {
			t := pick(g, int32T, uint32T, int64T)
			return expr(t, t.span(), "reduce_$($)", pick(g, "min", "max"), fixed(asVarying(g.expr(t, depth, varying)))).typed(false)
		}},
		option{"", 2, func() *node {
			return expr(int32T, upTo(64*255), "(int32)reduce_add($)", fixed(asVarying(g.small(upTo(255), depth, varying)))).typed(false)
		}},
		option{"", 1, func() *node { return expr(uint32T, uint32T.span(), "(uint32)lanemask()") }},
		option{"", 1, func() *node {
			return expr(int32T, upTo(64), "popcnt($)", fixed(asVarying(g.condition(depth, varying)))).typed(false)
		}},
		option{"", moves / 2, func() *node {
			return expr(int32T, upTo(64*15), "exclusive_scan_add($)", fixed(asVarying(g.small(upTo(15), depth, varying))))
		}},
		option{"", 2, func() *node {
			return expr(t, t.span(), "($)extract($, $)", t, whole(), g.lane(1, uniform)).typed(false)
		}},
		option{"", moves, func() *node {
			return expr(t, t.span(), "($)$($, $)", t, pick(g, "rotate", "rotate", "shift"), whole(), g.between(-3, 3))
		}},
		option{"", moves / 2, func() *node { return expr(t, t.span(), "($)broadcast($, $)", t, whole(), g.lane(1, uniform)) }},
		option{"", moves / 2, func() *node {
			return expr(t, t.span(), "($)insert($, $, $)", t, whole(), g.lane(1, uniform), g.leaf(t, uniform))
		}},
		option{"", moves / 2, func() *node {
			return expr(t, t.span(), "($)shuffle($, (varying int)($))", t, whole(), g.lane(1, varying))
		}},
		option{"", moves / 2, func() *node {
			return expr(t, t.span(), "($)shuffle($, $, (varying int)($))", t, whole(), whole(), g.lane(2, varying))
		}},
	)
}

// scatter stores through an index at which lanes and iterations may collide.
func (g *generator) scatter() *node {
	t := g.anyType()
	index := g.tableIndex(g.tableLength(), 1, pick(g, varying, varying, varying, steady, uniform))
	place, r := g.element(g.table(t, index, true), t, index), uniform
	if index.varying {
		r = varying
	}
	return assign(place, g.update(place, r))
}

// scatterGroup reads and writes, in any order, a few elements that lie near one varying index.
func (g *generator) scatterGroup() *node {
	t, stride := g.anyType(), g.between(2, 4)
	index := g.declare(&variable{name: g.name("v"), t: int32T, span: upTo(pick(g, 7, 31, 100)), reach: varying, readOnly: true})
	index.whole = false
	first := g.nested(func() *node {
		g.variables = g.variables[:len(g.variables)-1]
		return g.small(index.span, 0, varying)
	})
	b := g.table(t, literal(int32T, int64(stride)*int64(index.span.hi+2)), true)
	group := listOf(statement("int $ = $;", index.name, first))
	for range g.between(3, 6) {
		element := g.element(b, t, text("$ * $ + $", stride, index.name, g.IntN(stride+1)).typed(true))
		if g.chance(50) {
			group.add(assign(element, g.leaf(element.t, varying)))
			continue
		}
		v := g.declare(&variable{name: g.name("v"), t: element.t, span: element.t.span(), reach: varying})
		group.add(statement("$ $ = $;", v.t, v.name, element))
	}
	return group
}

// wholeDeclaration makes a variable that is defined in every lane, even under a mask.
func (g *generator) wholeDeclaration() *node {
	value := g.wholeValue(g.anyType())
	if g.chance(50) {
		value = pick(g, g.domain.value(), extreme("min", g.domain.value(), g.small(upTo(130), 0, uniform)))
	}
	v := g.declare(&variable{name: g.name("v"), t: value.t, span: value.t.span(), reach: varying})
	v.whole = true
	return statement("$ $ = $;", v.t, v.name, fixed(value))
}

// pack appends the active lanes' values to a buffer whose first element counts them.
func (g *generator) pack() *node {
	const mask = 63
	b := g.reserve(int32T, true)
	b.extents = []extent{{perLane: 1, fixed: mask + 1}}
	return statement("$[0] = ($[0] & $) + packed_store_active($ + 1 + ($[0] & $), $);",
		b.Name, b.Name, mask, b.Name, b.Name, mask, fixed(asVarying(g.expr(int32T, 1, varying))))
}

// serialLoop makes a foreach_active or a foreach_unique.
func (g *generator) serialLoop() *node {
	return g.nested(func() *node {
		name := g.name("u")
		head, v := text("foreach_active ($)", name), &variable{name: "(int32)" + name, t: int32T, span: upTo(63), readOnly: true}
		if g.chance(50) {
			value := asVarying(g.confine(g.expr(g.intType(), 1, varying), upTo(pick(g, 1, 3, 100))))
			head, v = text("foreach_unique ($ in $)", name, fixed(value)), &variable{name: name, t: value.t, span: value.span, readOnly: true}
		}
		g.declare(v)
		g.nesting++
		g.allOn, g.inSection, g.canBreak, g.canContinue, g.canReturn = false, true, false, true, false
		return statement("$ {\n$}", head, g.block())
	})
}

func (g *generator) unmasked() *node {
	return g.nested(func() *node {
		g.keepWhole()
		g.domain, g.accumulators = laneDomain(), nil
		g.allOn, g.canBreak, g.canContinue, g.canReturn = true, false, false, false
		return statement("unmasked {\n$}", g.block())
	})
}
