package preprocess

import (
	"slices"
	"strings"

	"spmdc/frontend/source"
)

// context is a list of tokens waiting to be read.
type context struct {
	tokens []Token
	macro  *macro // the macro they come from, which may not expand until they are read
	closed bool   // the input seems to end with them
}

// Besides its tokens, each expansion is charged for its record in the Set, and
// text that expansion makes is charged by the byte.
const (
	expansionCost = 3
	bytesPerToken = 8
)

// charge counts n tokens towards MaxMacroWork.
func (p *preprocessor) charge(pos source.Pos, n int) {
	if p.work += n; p.work > MaxMacroWork {
		p.fatalf(pos, "macro expansion handles more than %d tokens", MaxMacroWork)
	}
}

// nextUnexpanded returns the next token, even if it names a macro.
func (p *preprocessor) nextUnexpanded() Token {
	for len(p.contexts) > 0 {
		c := &p.contexts[len(p.contexts)-1]
		if len(c.tokens) > 0 {
			t := c.tokens[0]
			c.tokens = c.tokens[1:]
			return t
		}
		if c.closed {
			return Token{}
		}
		if c.macro != nil {
			c.macro.expanding = false
		}
		p.contexts = p.contexts[:len(p.contexts)-1]
	}
	return p.fromFile()
}

// next returns the next token that remains after expansion.
func (p *preprocessor) next() Token {
	for {
		t := p.nextUnexpanded()
		t.flags |= p.carried
		p.carried = 0
		if t.Kind != Word || t.flags&painted != 0 {
			return t
		}
		m := p.macros[t.Text]
		switch {
		case p.inCondition && (t.Text == "defined" || t.Text == "__has_include"):
			return p.conditionOperator(t)
		case m == nil && t.Text == "_Pragma" && p.isolated == 0:
			p.pragmaOperator(t)
		case m == nil:
			return t
		case m.compute != nil:
			t.Kind, t.Text = m.compute(p, t)
			p.charge(t.Pos, len(t.Text)/bytesPerToken)
			return t
		case m.expanding:
			t.flags |= painted
			return t
		case !p.expand(m, t):
			return t
		}
	}
}

// expandAll expands tokens as if nothing followed them.
func (p *preprocessor) expandAll(tokens []Token) []Token {
	if len(tokens) == 0 {
		return nil
	}
	p.nest(tokens[0].Pos, "macro uses are")
	p.isolated++
	p.contexts = append(p.contexts, context{tokens: tokens, closed: true})
	result := make([]Token, 0, len(tokens))
	for t := p.next(); t.Kind != EOF; t = p.next() {
		p.charge(t.Pos, 1)
		result = append(result, t)
	}
	p.contexts = p.contexts[:len(p.contexts)-1]
	p.isolated--
	p.depth--
	return result
}

// expand queues the replacement of the macro m, whose name has just been read.
// It returns false if m takes arguments and none follow.
func (p *preprocessor) expand(m *macro, name Token) bool {
	u := use{preprocessor: p, macro: m, site: name.Range}
	if m.function {
		if t := p.nextUnexpanded(); !t.is("(") {
			if t.Kind != EOF {
				p.contexts = append(p.contexts, context{tokens: []Token{t}})
			}
			return false
		}
		u.readArguments()
	}
	p.charge(name.Pos, expansionCost+len(m.body))
	var tokens []Token
	if len(m.body) > 0 {
		base := p.set.Expand(m.name.Text, rangeOf(m.body), u.site)
		if base == 0 {
			p.fatalf(name.Pos, "macro expansion handles more than 2 GiB of text")
		}
		u.shift = base - m.body[0].Pos
		tokens = slices.DeleteFunc(u.substitute(0, len(m.body)), func(t Token) bool { return t.Kind == placemarker })
	}
	if len(tokens) > 0 {
		tokens[0].flags &^= spacing
	}
	p.carried = name.flags & spacing
	m.expanding = true
	p.contexts = append(p.contexts, context{tokens: tokens, macro: m})
	return true
}

// use is one use of a macro.
type use struct {
	*preprocessor
	macro    *macro
	site     source.Range
	shift    source.Pos // from a place in the macro's body to its place in this expansion
	args     [][]Token
	expanded [][]Token // each of args, once it has been needed
}

// readArguments reads up to the ")" that matches the "(" just read.
func (u *use) readArguments() {
	m := u.macro
	var tokens []Token
	start, depth := 0, 1
	for depth > 0 {
		t := u.nextUnexpanded()
		if t.Kind == EOF {
			u.fatalf(u.site.Pos, "the arguments of macro '%s' have no closing ')'", m.name.Text)
		}
		u.charge(u.site.Pos, 1)
		depth += nesting(t)
		if depth == 0 || depth == 1 && t.is(",") && (!m.variadic || len(u.args) < len(m.params)-1) {
			u.args = append(u.args, tokens[start:])
			start, u.site.End = len(tokens), t.End
			continue
		}
		if named := u.macros[t.Text]; named != nil && named.expanding {
			t.flags |= painted
		}
		if t.Kind != Pragma {
			t.flags &^= startsLine | indented
		}
		tokens = append(tokens, t)
	}
	u.checkArgumentCount()
	u.expanded = make([][]Token, len(u.args))
}

// checkArgumentCount leaves one argument for each parameter. A wrong count
// ends preprocessing, because any replacement would cause false errors.
func (u *use) checkArgumentCount() {
	m := u.macro
	have, want, atLeast := len(u.args), len(m.params), ""
	if m.variadic {
		want, atLeast = want-1, "at least "
	}
	switch {
	case m.variadic && have == want:
		u.args = append(u.args, nil)
	case have == len(m.params), want == 0 && have == 1 && len(u.args[0]) == 0:
	default:
		plural := "s"
		if want == 1 {
			plural = ""
		}
		d := u.errorf(u.site, "macro '%s' takes %s%d argument%s, but is given %d", m.name.Text, atLeast, want, plural, have)
		if !u.set.File(m.name.Pos).Builtin {
			d.Notef(m.name.Pos, "it is defined here")
		}
		panic(stop{})
	}
}

// token returns the body's token i, placed in this expansion.
func (u *use) token(i int) Token {
	t := u.macro.body[i]
	t.Pos += u.shift
	t.End += u.shift
	return t
}

// substitute returns body[from:to] with its parameters replaced and its # and
// ## applied. Placemarkers remain.
func (u *use) substitute(from, to int) []Token {
	m := u.macro
	out := make([]Token, 0, to-from)
	for i := from; i < to; {
		pasted := m.body[i].is("##")
		if pasted {
			i++
		}
		first := u.token(i)
		// In gcc's ", ## __VA_ARGS__" the comma goes if there are no arguments, and nothing is pasted.
		if pasted && m.variadic && m.paramAt[i] == len(m.params)-1 && m.body[i-2].is(",") {
			if pasted = false; len(u.args[m.paramAt[i]]) == 0 {
				out[len(out)-1].Kind = placemarker
			}
		}
		start := len(out)
		out, i = u.appendOperand(out, i)
		if len(out) == start {
			out = append(out, Token{Kind: placemarker})
		}
		out[start] = out[start].spacedLike(first)
		if pasted {
			out = u.paste(out, start, first.Range)
		} else if start > 0 && out[start-1].Kind == placemarker {
			out[start].flags |= out[start-1].flags & spaceBefore
		}
	}
	return out
}

// appendOperand appends what the body's item at i stands for, and returns the index after the item.
func (u *use) appendOperand(out []Token, i int) ([]Token, int) {
	m := u.macro
	switch param := m.paramAt[i]; {
	case m.function && m.body[i].is("#"):
		operand, next := u.args[max(m.paramAt[i+1], 0)], i+2
		if m.isOption(i + 1) {
			operand, next = u.option(i + 1)
		}
		return append(out, u.stringize(operand, source.Range{Pos: u.token(i).Pos, End: u.token(next - 1).End})), next
	case m.isOption(i):
		tokens, next := u.option(i)
		return append(out, tokens...), next
	case param >= 0:
		arg := u.args[param]
		if besidePaste := i > 0 && m.body[i-1].is("##") || i+1 < len(m.body) && m.body[i+1].is("##"); !besidePaste {
			arg = u.expandedArgument(param)
		}
		u.charge(u.site.Pos, len(arg))
		return append(out, arg...), i + 1
	}
	return append(out, u.token(i)), i + 1
}

func (u *use) expandedArgument(i int) []Token {
	if u.expanded[i] == nil {
		u.expanded[i] = u.expandAll(u.args[i])
	}
	return u.expanded[i]
}

// option returns what the __VA_OPT__ at i stands for, and the index after it.
func (u *use) option(i int) ([]Token, int) {
	end := u.macro.optionEnd(i)
	if len(u.expandedArgument(len(u.args)-1)) == 0 {
		return nil, end + 1
	}
	return u.substitute(i+2, end), end + 1
}

func (u *use) stringize(tokens []Token, at source.Range) Token {
	var b strings.Builder
	for _, t := range tokens {
		u.charge(u.site.Pos, 1+len(t.Text)/bytesPerToken)
		if t.Kind == placemarker {
			continue
		}
		if b.Len() > 0 && t.flags&spaceBefore != 0 {
			b.WriteByte(' ')
		}
		if t.Kind == String || t.Kind == Character || t.Kind == Stray {
			t.Text = unquoted(Token{Text: quote(t.Text)})
		}
		b.WriteString(t.Text)
	}
	return Token{Kind: String, Text: `"` + b.String() + `"`, Range: at}
}

// paste joins tokens[i] to the token before it. The result is placed at the
// operand after the "##", so that its backtrace leads through this macro.
func (u *use) paste(tokens []Token, i int, at source.Range) []Token {
	left, right := tokens[i-1], tokens[i]
	switch {
	case left.Kind == placemarker:
		left = right.spacedLike(left)
	case right.Kind != placemarker:
		text := left.Text + right.Text
		u.charge(u.site.Pos, len(text)/bytesPerToken)
		if left.Text == "" || right.Text == "" || !isOneToken(text) {
			u.errorf(at, "pasting '%s' and '%s' does not give one token", left.Text, right.Text)
			return tokens
		}
		kind, size := scan(text)
		if size < len(text) {
			kind = Stray // no token until its exponent's digits are pasted on
		}
		left = Token{Text: text, Range: at, Kind: kind, flags: left.flags &^ painted}
	}
	tokens[i-1] = left
	return slices.Delete(tokens, i, i+1)
}

func isOneToken(text string) bool {
	_, size := scan(text)
	// An exponent may be built up piece by piece: 1e ## - ## 3.
	if last := text[len(text)-1]; size == len(text)-1 && (last == '+' || last == '-') {
		return isOneToken(text + "0")
	}
	return size == len(text)
}
