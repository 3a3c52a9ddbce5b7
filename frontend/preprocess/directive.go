package preprocess

import (
	"strconv"
	"strings"

	"spmdc/frontend/source"
)

// fromFile returns the next token of the source files, obeying the directives on the way.
func (p *preprocessor) fromFile() Token {
	for len(p.contexts) == 0 { // a pragma may leave tokens to read
		f := p.file()
		t := f.next()
		switch {
		case t.is("#") && t.StartsLine():
			p.comment = ""
			p.directive()
		case t.Kind != EOF:
			if len(f.conditions) == 0 {
				f.items++
			}
			if f.comment != "" {
				p.comment = f.comment
			}
			return t
		default:
			p.finish()
			if len(p.files) == 1 {
				return t
			}
			p.files = p.files[:len(p.files)-1]
		}
	}
	return p.nextUnexpanded()
}

// directive obeys the directive whose "#" has just been read.
func (p *preprocessor) directive() {
	f := p.file()
	if len(f.conditions) == 0 {
		f.items++
	}
	f.inDirective = true
	name := f.next()
	switch name.Text {
	case "":
		f.inDirective = false
	case "define":
		p.define(name, p.restOfLine())
	case "undef":
		p.undefine(name, p.restOfLine())
	case "include":
		p.include(name)
	case "if", "ifdef", "ifndef":
		p.beginConditional(name)
	case "elif", "elifdef", "elifndef", "else", "endif":
		if p.continueConditional(name) {
			p.skipArms()
		}
	case "line":
		p.renumber(name, p.expandAll(p.restOfLine()))
	case "error":
		p.errorf(name.Range, "%s", strings.TrimSpace("#error "+spell(p.restOfLine())))
	case "warning":
		p.warnf(name.Range, "%s", strings.TrimSpace("#warning "+spell(p.restOfLine())))
	case "pragma":
		p.pragma(name, p.restOfLine())
	default:
		line := p.restOfLine()
		if name.Kind == Number { // a line marker, as -E writes
			p.renumber(name, append([]Token{name}, line...))
			return
		}
		p.errorf(name.Range, "unknown directive '#%s'", name.Text)
	}
}

// restOfLine returns the remaining tokens of a directive.
func (p *preprocessor) restOfLine() []Token {
	f := p.file()
	var line []Token
	for t := f.next(); t.Kind != newline; t = f.next() {
		if p.directiveTokens++; p.directiveTokens > MaxTokens {
			p.fatalf(t.Pos, "the program's directives have more than %d tokens", MaxTokens)
		}
		line = append(line, t)
	}
	f.inDirective = false
	return line
}

// ignoreRest warns of tokens that a directive has no use for.
func (p *preprocessor) ignoreRest(directive Token, rest []Token) {
	if len(rest) > 0 {
		p.warnf(rangeOf(rest), "extra text after #%s is ignored", directive.Text)
	}
}

func rangeOf(tokens []Token) source.Range {
	return source.Range{Pos: tokens[0].Pos, End: tokens[len(tokens)-1].End}
}

// spell returns the text of tokens, with one space wherever the source has any.
func spell(tokens []Token) string {
	var b strings.Builder
	for i, t := range tokens {
		if i > 0 && t.flags&spaceBefore != 0 {
			b.WriteByte(' ')
		}
		b.WriteString(t.Text)
	}
	return b.String()
}

// renumber obeys #line.
func (p *preprocessor) renumber(directive Token, line []Token) {
	const usage = `#line needs a line number, optionally followed by a "file"`
	if len(line) == 0 || len(line) > 1 && line[1].Kind != String {
		p.errorf(directive.Range, usage)
		return
	}
	number, err := strconv.ParseUint(line[0].Text, 10, 31)
	if err != nil {
		p.errorf(line[0].Range, usage)
		return
	}
	name := p.set.Position(directive.Pos).File
	if len(line) > 1 {
		name = destring(line[1])
	}
	f := p.file()
	f.file.Rename(f.pos(f.offset), name, int(number))
}

// quote returns a string literal for s.
func quote(s string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(s) + `"`
}

// destring undoes quote.
func destring(t Token) string {
	return strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\r`, "\r").Replace(unquoted(t))
}

// pragma obeys the tokens after #pragma, or those in _Pragma's string.
func (p *preprocessor) pragma(directive Token, line []Token) {
	if len(line) == 0 {
		return
	}
	switch name := line[0]; name.Text {
	case "once":
		p.file().header.once = true
	case "unroll", "nounroll":
		name.Kind, name.flags = Pragma, spacing
		end := Token{Kind: PragmaEnd, Range: line[len(line)-1].Range}
		p.contexts = append(p.contexts, context{tokens: append(append([]Token{name}, line[1:]...), end)})
	case "ignore":
		p.ignoreWarnings(line)
	case "push_macro", "pop_macro":
		p.saveMacro(line)
	default:
		p.warnf(source.Range{Pos: directive.Pos, End: name.End}, "unknown pragma '%s' is ignored", name.Text)
	}
}

func (p *preprocessor) ignoreWarnings(line []Token) {
	switch strings.ReplaceAll(spell(line[1:]), " ", "") {
	case "warning", "warning(all)":
		p.silence = source.Warning
	case "warning(perf)":
		p.silence = max(p.silence, source.PerfWarning)
	default:
		p.warnf(rangeOf(line), "expected 'warning', 'warning(all)' or 'warning(perf)' after '#pragma ignore'")
		return
	}
	p.keep(keptDirective{pos: line[0].Pos, text: "#pragma " + spell(line)})
}

// saveMacro obeys #pragma push_macro("NAME") and pop_macro("NAME").
func (p *preprocessor) saveMacro(line []Token) {
	if len(line) != 4 || !line[1].is("(") || line[2].Kind != String || !line[3].is(")") {
		p.errorf(rangeOf(line), `expected ("NAME") after '#pragma %s'`, line[0].Text)
		return
	}
	name := unquoted(line[2])
	stack := p.saved[name]
	if line[0].Text == "push_macro" {
		p.saved[name] = append(stack, p.macros[name])
	} else if n := len(stack); n > 0 {
		p.macros[name], p.saved[name] = stack[n-1], stack[:n-1]
	}
}

// pragmaOperator obeys _Pragma("...").
func (p *preprocessor) pragmaOperator(operator Token) {
	p.nest(operator.Pos, "macro uses are")
	operand := []Token{p.next(), p.next(), p.next()}
	p.depth--
	if !operand[0].is("(") || operand[1].Kind != String || !operand[2].is(")") {
		p.fatalf(operator.Pos, "_Pragma needs one string in parentheses")
	}
	p.charge(operator.Pos, len(operand[1].Text))
	var line []Token
	l := lexer{text: destring(operand[1]), midLine: true}
	for t := l.next(); t.Kind != EOF; t = l.next() {
		t.Range = operator.Range
		line = append(line, t)
	}
	p.pragma(operator, line)
}
