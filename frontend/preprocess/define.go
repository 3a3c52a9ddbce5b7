package preprocess

import (
	"slices"
	"strconv"
	"strings"
)

// macro is a #define, or a built-in macro like __LINE__.
type macro struct {
	name     Token
	function bool     // it takes arguments
	params   []string // with __VA_ARGS__ for an unnamed "..."
	variadic bool
	body     []Token
	paramAt  []int // for each token of body, the parameter it names, or -1
	// compute gives the token of a built-in macro.
	compute func(p *preprocessor, use Token) (Kind, string)

	expanding bool
}

func builtinMacros() map[string]*macro {
	number := func(n int) (Kind, string) { return Number, strconv.Itoa(n) }
	now := func(layout string) *macro {
		return &macro{compute: func(p *preprocessor, _ Token) (Kind, string) { return String, quote(p.cfg.Now.Format(layout)) }}
	}
	return map[string]*macro{
		"__DATE__": now("Jan _2 2006"),
		"__TIME__": now("15:04:05"),
		"__FILE__": {compute: func(p *preprocessor, use Token) (Kind, string) { return String, quote(p.set.Position(use.Pos).File) }},
		"__LINE__": {compute: func(p *preprocessor, use Token) (Kind, string) { return number(p.set.Position(use.Pos).Line) }},
		"__COUNTER__": {compute: func(p *preprocessor, _ Token) (Kind, string) {
			p.counter++
			return number(p.counter - 1)
		}},
	}
}

// macroName returns the name that a directive's line starts with.
func (p *preprocessor) macroName(directive Token, line []Token) (Token, bool) {
	if len(line) == 0 {
		p.errorf(directive.Range, "#%s needs a macro's name", directive.Text)
		return Token{}, false
	}
	if name := line[0]; name.Kind != Word || name.Text == "defined" {
		p.errorf(name.Range, "'%s' cannot be a macro's name", name.Text)
		return Token{}, false
	}
	return line[0], true
}

func (p *preprocessor) undefine(directive Token, line []Token) {
	if name, ok := p.macroName(directive, line); ok {
		p.ignoreRest(directive, line[1:])
		delete(p.macros, name.Text)
		p.keep(keptDirective{pos: name.Pos, text: "#undef " + name.Text, definition: true})
	}
}

func (p *preprocessor) define(directive Token, line []Token) {
	name, ok := p.macroName(directive, line)
	if !ok {
		return
	}
	m := &macro{name: name, body: line[1:]}
	params := map[string]int{}
	if len(m.body) > 0 && m.body[0].is("(") && m.body[0].flags&spaceBefore == 0 && !p.readParams(m, params) {
		return
	}
	m.paramAt = make([]int, len(m.body))
	for i, t := range m.body {
		m.paramAt[i] = params[t.Text] - 1
	}
	if !p.checkBody(m) {
		return
	}
	// Programs often bring their own PI, FLT_MAX or assert.
	if old := p.macros[name.Text]; old != nil && old.compute == nil && old.String() != m.String() &&
		p.set.File(old.name.Pos).Name != builtinFile {
		p.warnf(name.Range, "macro '%s' is redefined", name.Text).Notef(old.name.Pos, "the earlier definition is here")
	}
	p.macros[name.Text] = m
	p.keep(keptDirective{pos: name.Pos, macro: m, definition: true})
}

// readParams moves the parameter list from the front of m.body to m.params,
// and numbers the parameters from 1 in index.
func (p *preprocessor) readParams(m *macro, index map[string]int) bool {
	m.function = true
	list := m.body[1:]
	end := slices.IndexFunc(list, func(t Token) bool { return t.is(")") })
	if end < 0 {
		p.errorf(m.body[0].Range, "the parameters of macro '%s' have no closing ')'", m.name.Text)
		return false
	}
	m.body = list[end+1:]
	for i := 0; end > 0; i++ {
		name := list[i]
		switch {
		case name.is("..."):
			name.Text, m.variadic = "__VA_ARGS__", true
		case name.Kind != Word:
			p.errorf(name.Range, "expected a parameter's name, found '%s'", name.Text)
			return false
		case index[name.Text] != 0:
			p.errorf(name.Range, "macro '%s' has two parameters called '%s'", m.name.Text, name.Text)
			return false
		case list[i+1].is("..."):
			m.variadic = true
			i++
		}
		m.params = append(m.params, name.Text)
		index[name.Text] = len(m.params)
		if i++; i == end {
			break
		}
		if m.variadic || !list[i].is(",") {
			p.errorf(list[i].Range, "expected ')' to end the macro's parameters, found '%s'", list[i].Text)
			return false
		}
	}
	return true
}

// checkBody reports whether every #, ## and __VA_OPT__ in m has its operands.
func (p *preprocessor) checkBody(m *macro) bool {
	optionEnd := -1
	for i, t := range m.body {
		last := i == len(m.body)-1
		switch {
		case t.is("##") && (i == 0 || last || m.body[i+1].is("##") || i+1 == optionEnd || i > 1 && m.isOption(i-2)):
			p.errorf(t.Range, "'##' needs a token on each side")
			return false
		case t.is("#") && m.function && (last || m.paramAt[i+1] < 0 && !m.isOption(i+1)):
			p.errorf(t.Range, "'#' must be followed by a parameter of the macro")
			return false
		case m.isOption(i):
			nested := i < optionEnd
			if optionEnd = m.optionEnd(i); optionEnd < 0 || nested {
				p.errorf(t.Range, "__VA_OPT__ needs text in parentheses, with no other __VA_OPT__ in it")
				return false
			}
		}
	}
	return true
}

func (m *macro) isOption(i int) bool { return m.variadic && m.body[i].Text == "__VA_OPT__" }

// optionEnd returns the index of the ")" that closes the __VA_OPT__ at i, or -1.
func (m *macro) optionEnd(i int) int {
	depth := 0
	for j := i + 1; j < len(m.body) && m.body[i+1].is("("); j++ {
		if depth += nesting(m.body[j]); depth == 0 {
			return j
		}
	}
	return -1
}

// nesting returns by how much t changes the depth of parentheses.
func nesting(t Token) int {
	switch {
	case t.is("("):
		return 1
	case t.is(")"):
		return -1
	}
	return 0
}

// String returns the macro's #define line.
func (m *macro) String() string {
	head := m.name.Text
	if m.function {
		params := strings.Join(m.params, ",")
		if m.variadic {
			params = strings.TrimSuffix(params, "__VA_ARGS__") + "..."
		}
		head += "(" + params + ")"
	}
	return "#define " + head + " " + spell(m.body)
}
