package program

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// The bounds of the parameters n and k.
const (
	maxN = 400
	maxK = 7
)

// Generate makes the program that seed stands for.
func Generate(seed uint64) *Program {
	random := rand.New(rand.NewPCG(seed, 0))
	for {
		p := &Program{Seed: seed, Name: fmt.Sprint("p", seed), globals: listOf()}
		g := generator{Rand: random, program: p, emphasis: map[string]int{}}
		if g.export(); len(p.buffers) <= MaxBuffers && len(p.ISPC()) <= maxSource {
			return p
		}
	}
}

// maxSource keeps programs quick to compile.
const maxSource = 2400

type generator struct {
	*rand.Rand
	scope
	program *Program

	// Each program favours a few types and features, so that they meet often.
	palette  []scalar
	emphasis map[string]int

	names     int
	budget    int // statements left
	record    *record
	functions []*function
}

// scope is what the code at one place may use and do.
type scope struct {
	variables    []*variable
	arrays       []*array
	structs      []*structVariable
	accumulators []*accumulator
	domain       *domain   // nil where all lanes do the same
	function     *function // nil in the export function
	common       *node     // an expression worth repeating
	nesting      int

	gang      bool // results may depend on how lanes form gangs
	allOn     bool // every lane is active
	inSection bool

	canBreak, canContinue, canReturn bool
}

// variable is a name, or any other text, that stands for a scalar in memory.
type variable struct {
	name      any
	t         scalar
	span      span
	reach     reach
	readOnly  bool
	whole     bool // its inactive lanes hold defined values
	scattered bool // its address varies
}

// reach says how far the lanes of an expression may differ.
type reach uint8

const (
	uniform reach = iota
	steady        // varying by type, but likely the same in all lanes
	varying
)

func (r reach) qualifier() string {
	if r == uniform {
		return "uniform "
	}
	return ""
}

// widest is the most that a variable of this reach accepts.
func (r reach) widest() reach {
	if r == uniform {
		return uniform
	}
	return varying
}

func (v *variable) value() *node { return expr(v.t, v.span, "$", v.name).typed(v.reach != uniform) }

// option is one way to make a node. It gives nil where it does not apply.
type option struct {
	name   string // for emphasis; empty for an option that every program has
	weight int
	make   func() *node
}

// favour is how much this program likes a feature; often not at all.
func (g *generator) favour(feature string) int {
	if _, ok := g.emphasis[feature]; !ok {
		g.emphasis[feature] = pick(g, 0, 0, 1, 1, 2, 5)
	}
	return g.emphasis[feature]
}

// choose tries options at random until one applies.
func (g *generator) choose(options ...option) *node {
	total := 0
	for i, o := range options {
		if o.name != "" {
			options[i].weight *= g.favour(o.name)
		}
		total += options[i].weight
	}
	for total > 0 {
		i := 0
		for at := g.IntN(total); at >= options[i].weight; i++ {
			at -= options[i].weight
		}
		if n := options[i].make(); n != nil {
			return n
		}
		total, options[i].weight = total-options[i].weight, 0
	}
	return nil
}

// when is weight if cond holds, and otherwise nothing.
func when(cond bool, weight int) int {
	if cond {
		return weight
	}
	return 0
}

func pick[T any](g *generator, items ...T) T { return items[g.IntN(len(items))] }

// recent picks one of the items that match, later ones more often; nil if none does.
func recent[T any](g *generator, items []*T, match func(*T) bool) *T {
	items = slices.DeleteFunc(slices.Clone(items), func(item *T) bool { return !match(item) })
	if len(items) == 0 {
		return nil
	}
	return items[max(g.IntN(len(items)), g.IntN(len(items)))]
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }
func (g *generator) between(lo, hi int) int  { return lo + g.IntN(hi-lo+1) }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) globalName(prefix string) string { return g.name(g.program.Name + "_" + prefix) }

func (g *generator) anyType() scalar { return pick(g, g.palette...) }

func (g *generator) intType() scalar {
	if t := g.anyType(); t.IsInt() {
		return t
	}
	return int32T
}

// nested runs body in a scope of its own.
func (g *generator) nested(body func() *node) *node {
	outer := g.scope
	defer func() { g.scope = outer }()
	return body()
}

func (g *generator) declare(v *variable) *variable {
	v.whole = g.allOn
	v.readOnly = v.readOnly || v.reach == uniform && !g.mayShare()
	g.variables = append(slices.Clip(g.variables), v)
	return v
}

// mayShare reports whether code here may change what all lanes share.
func (g *generator) mayShare() bool { return g.gang || g.domain == nil }

func parameters() []*variable {
	return []*variable{{name: "n", t: int32T, span: upTo(maxN), readOnly: true}, {name: "k", t: int32T, span: upTo(maxK), readOnly: true}}
}

func (g *generator) export() {
	p := g.program
	p.Scalar = g.chance(45)
	g.scope = scope{variables: parameters(), gang: !p.Scalar, allOn: true}
	g.palette = []scalar{int32T}
	for range g.between(1, 3) {
		g.palette = append(g.palette, pick(g, int8T, uint8T, uint8T, int16T, uint16T, int32T, uint32T, uint32T, int64T, uint64T, floatT, floatT, floatT, doubleT))
	}
	if g.gang {
		if g.domain = laneDomain(); g.chance(4) {
			g.palette = append(g.palette, float16T)
		}
	}
	p.body = listOf()
	for range g.IntN(2) + when(g.gang, 1) {
		p.body.add(g.declaration())
	}
	if g.chance(25) {
		p.body.add(g.arrayDeclaration(uniform))
	}
	sections := pick(g, 1, 1, 1, 1, 2)
	if g.gang && g.chance(35) {
		g.budget, sections = g.between(4, 9), 0
		p.body.add(g.statements(g.budget))
	}
	for range sections {
		g.budget = g.between(1, 8/sections)
		p.body.add(g.placedSection())
	}
	if g.gang {
		p.body.add(g.observe(len(parameters()), 6))
	}
}

// observe stores up to count values that the code since the given variable may have changed.
func (g *generator) observe(since, count int) *node {
	stores := listOf()
	for _, v := range slices.Backward(g.variables[since:]) {
		if len(stores.parts) < count && (!v.readOnly || g.chance(40)) {
			stores.add(g.output(v.value()))
		}
	}
	if a := recent(g, g.arrays, func(a *array) bool { return !a.readOnly }); a != nil {
		stores.add(g.output(g.arrayElement(a, 1, varying)))
	}
	if len(stores.parts) == 0 {
		stores.add(g.output(g.expr(g.anyType(), 3, varying)))
	}
	return stores
}
