package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
)

var (
	nestSeed  = flag.Uint64("nest-seed", 1, "seed of the loop nests that test the checks of Go packages")
	nestCount = flag.Int("nests", 40, "how many of them to generate")
)

// twin is the same code in ISPC and in Go.
type twin struct{ ispc, goCode string }

// both fills a format for each language with the parts in that language.
func both(ispcFormat, goFormat string, parts ...twin) twin {
	var ispc, goCode []any
	for _, part := range parts {
		ispc, goCode = append(ispc, part.ispc), append(goCode, part.goCode)
	}
	return twin{fmt.Sprintf(ispcFormat, ispc...), fmt.Sprintf(goFormat, goCode...)}
}

func same(format string, parts ...twin) twin { return both(format, format, parts...) }

// nester writes random loop nests that mark elements of an array.
type nester struct {
	*rand.Rand
	uniform, varying []twin // the variables in scope
	inForeach        bool
}

// generateNests writes kernels, and a Go file that pairs each with a model of it.
func generateNests(seed uint64, count int) (kernels, models string) {
	var ispc, goCode strings.Builder
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range count {
		body := nester{Rand: random, uniform: []twin{same("p"), same("q"), same("r")}}.loop(1 + random.IntN(3))
		fmt.Fprintf(&ispc, "export void k%d(uniform int a[], const uniform int data[], uniform int p, uniform int q, uniform int r) {\n%s}\n", i, body.ispc)
		fmt.Fprintf(&goCode, "{%q, indices.K%d, func(mark func(int32), data []int32, p, q, r int32) {\n%s}},\n", body.ispc, i, body.goCode)
	}
	return ispc.String(), "//go:build amd64\n\npackage demo\n\nimport \"demo/indices\"\n\nvar nests = []nest{\n" + goCode.String() + "}\n"
}

func (n nester) number(lo, hi int) twin {
	return both("%s", "int32(%s)", same(fmt.Sprint(lo+n.IntN(hi-lo+1))))
}

func (n nester) choose(options ...string) twin { return same(options[n.IntN(len(options))]) }

// leaf favours the innermost counters.
func (n nester) leaf() twin {
	all := append(n.uniform[:len(n.uniform):len(n.uniform)], n.varying...)
	if n.IntN(6) == 0 {
		return n.number(0, 5)
	}
	return all[max(n.IntN(len(all)), n.IntN(len(all)))]
}

func (n nester) expression(depth int) twin {
	if depth == 0 {
		return n.leaf()
	}
	x, y := n.expression(depth-1), n.expression(n.IntN(depth))
	switch n.IntN(14) {
	case 0:
		return same("(%s - %s)", x, y)
	case 1, 2:
		return same("(%s * %s)", x, n.leaf())
	case 3:
		return same("%s(%s, %s)", n.choose("min", "max"), x, y)
	case 4:
		return same("(%s %s %s)", x, n.choose("/", "%%", ">>", "<<", "*"), n.number(1, 4))
	case 5:
		return both("(%s & %s)", "and(%s, %s)", x, y)
	case 6:
		return both("data[%s & 15]", "data[and(%s, 15)]", x)
	case 7:
		return both("(%s ? %s : %s)", "pick(%s, %s, %s)", n.condition(), x, y)
	case 8:
		return both("(int)((int64)%s + %s)", "(%s + %s)", x, y).uniformIf(len(n.varying) == 0)
	}
	return same("(%s + %s)", x, y)
}

// uniformIf keeps the casts in t from making it varying.
func (t twin) uniformIf(uniform bool) twin {
	if uniform {
		t.ispc = strings.NewReplacer("(int)", "(uniform int)", "(int64)", "(uniform int64)").Replace(t.ispc)
	}
	return t
}

func (n nester) condition() twin {
	return same("%s %s %s", n.leaf(), n.choose("<", "<=", ">", ">=", "!="), n.expression(n.IntN(2)))
}

func (n nester) statement(depth int) twin {
	switch choice := n.IntN(10); {
	case choice == 0:
		return both("if (%s) {\n%s}\n", "if %s {\n%s}\n", n.condition(), n.statement(depth))
	case choice == 1:
		return both("if (%s) {\n%s} else {\n%s}\n", "if %s {\n%s} else {\n%s}\n", n.condition(), n.statement(0), n.statement(depth))
	case choice == 2:
		return same("%s%s", n.statement(0), n.statement(depth))
	case depth > 0:
		return n.loop(depth)
	}
	return both("a[%s] = 1;\n", "mark(%s)\n", n.expression(1+n.IntN(3)))
}

func (n nester) loop(depth int) twin {
	name := same(fmt.Sprint("i", len(n.uniform)+len(n.varying)))
	outside := nester{Rand: n.Rand, uniform: n.uniform}
	start, end, step := outside.number(0, 2), outside.expression(n.IntN(2)), outside.number(1, 3)
	if n.IntN(4) == 0 {
		start = outside.leaf()
	}
	if !n.inForeach && n.IntN(2) == 0 && len(n.varying) == 0 {
		n.inForeach, n.varying = true, []twin{name}
		return both("foreach (%[1]s = %[2]s ... %[3]s) {\n%[4]s}\n", "for %[1]s := %[2]s; %[1]s < %[3]s; %[1]s++ {\n%[4]s}\n", name, start, end, n.statement(depth-1))
	}
	// Under a foreach, conditions differ by lane, and so may the counters.
	qualifier := same("uniform ")
	if n.inForeach {
		if qualifier = same(""); n.IntN(3) == 0 {
			end = n.expression(0)
		}
		n.varying = append(n.varying[:len(n.varying):len(n.varying)], name)
	} else {
		n.uniform = append(n.uniform[:len(n.uniform):len(n.uniform)], name)
	}
	test, advance := n.choose("<", "<="), same("%s += %s", name, step)
	if n.IntN(4) == 0 {
		start, end, test, advance = end, start, n.choose(">", ">="), same("%s -= %s", name, step)
	}
	body := n.statement(depth - 1)
	if n.IntN(5) == 0 {
		body = both("if (%s) %s;\n%s", "if %s { %s }\n%s", n.condition(), n.choose("break", "continue"), body)
	}
	if n.IntN(6) == 0 && !strings.Contains(body.ispc, "continue") {
		return both("{ %[1]sint %[2]s = %[3]s; do {\n%[7]s%[6]s; } while (%[2]s %[4]s %[5]s); }\n",
			"for %[2]s := %[3]s; ; {\n%[7]s%[6]s\nif !(%[2]s %[4]s %[5]s) { break }\n}\n", qualifier, name, start, test, end, advance, body)
	}
	return both("for (%[1]sint %[2]s = %[3]s; %[2]s %[4]s %[5]s; %[6]s) {\n%[7]s}\n",
		"for %[2]s := %[3]s; %[2]s %[4]s %[5]s; %[6]s {\n%[7]s}\n", qualifier, name, start, test, end, advance, body)
}
