package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"spmdc/frontend/preprocess"
	"spmdc/frontend/source"
)

// failure is the panic that abandons a statement or declaration after its error is reported.
type failure struct {
	whole bool // abandon all of the declaration at file scope
}

// try runs parse. After a syntax error it restores the scopes and counters and returns the failure.
func (p *parser) try(parse func()) (f *failure) {
	saved, mark := p.nesting, p.scopes.open()
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if f, ok = r.(*failure); !ok {
				panic(r)
			}
			p.scopes.close(mark)
			p.nesting, p.broken = saved, true
		}
	}()
	parse()
	return nil
}

// errorAt reports an error that concerns the token at index, unless one already has.
func (p *parser) errorAt(index int, r source.Range, format string, args ...any) *source.Diagnostic {
	if index == p.lastError {
		return &source.Diagnostic{}
	}
	p.lastError = index
	return p.diags.Errorf(r.Pos, format, args...).Underline(r)
}

// failf reports an error at the token at index, and abandons the construct.
func (p *parser) failf(index int, format string, args ...any) {
	p.errorAt(index, p.unit.Tokens[index].Range, format, args...)
	panic(&failure{})
}

// giveUpf reports that a limit is passed, and abandons the declaration at file scope.
func (p *parser) giveUpf(format string, args ...any) {
	p.errorAt(p.index(), p.unit.Tokens[p.index()].Range, format, args...)
	panic(&failure{whole: true})
}

// nest counts one more level of nesting, which the caller undoes with p.depth--.
func (p *parser) nest() {
	if p.depth++; p.depth > MaxNesting {
		p.giveUpf("the code is nested more than %d levels deep", MaxNesting)
	}
}

// expected fails, saying what should have come in place of the next token.
func (p *parser) expected(what string) {
	at := p.index()
	found := p.unit.Tokens[at]
	if p.peek().Type == strayToken {
		p.failf(at, "%s", strayMessage(found))
	}
	// Blame the place after "}" in "struct S {...} static int x".
	for i := at; what == "';'" && i > p.piece.from && !found.StartsLine() && p.token(i-1).Type == qualifierToken; i-- {
		if p.unit.Tokens[i-1].StartsLine() {
			found, at = p.unit.Tokens[i-1], i-1
		}
	}
	r, message := found.Range, fmt.Sprintf("expected %s, found %s", what, describe(found))
	if at > p.piece.from && (p.peek().EOF() || found.StartsLine() && what[0] == '\'') {
		previous := p.unit.Tokens[at-1]
		r, message = source.Range{Pos: previous.End, End: previous.End}, fmt.Sprintf("expected %s after %s", what, describe(previous))
	}
	d := p.errorAt(p.index(), r, "%s", message)
	if opener, ok := p.opener(what); ok {
		d.Notef(opener.Pos, "to match this '%s'", opener.Text)
	}
	if advice := p.advice(what); advice != "" {
		d.Notef(0, "%s", advice)
	}
	panic(&failure{})
}

func describe(t preprocess.Token) string {
	switch t.Kind {
	case preprocess.EOF:
		return "the end of the file"
	case preprocess.String:
		return "a string"
	case preprocess.Pragma:
		return "'#pragma " + t.Text + "'"
	case preprocess.PragmaEnd:
		return "the end of the pragma"
	}
	return "'" + t.Text + "'"
}

func strayMessage(t preprocess.Token) string {
	r, size := utf8.DecodeRuneInString(t.Text)
	switch {
	case r == '"':
		return "this string has no closing quote"
	case r == '\'':
		return "ISPC has no character constants; write the character's code as a number"
	case r == '.' || '0' <= r && r <= '9':
		return fmt.Sprintf("'%s' is not a number: its exponent has no digits", t.Text)
	case r == utf8.RuneError && size == 1:
		return fmt.Sprintf("unexpected byte 0x%02X; outside comments and strings, ISPC source is ASCII", t.Text[0])
	case r >= utf8.RuneSelf:
		return fmt.Sprintf("unexpected character %#U; outside comments and strings, ISPC source is ASCII", r)
	}
	return fmt.Sprintf("unexpected character %q", r)
}

// opener returns the unclosed bracket that the expected one would close, if it is on an earlier line.
func (p *parser) opener(expected string) (preprocess.Token, bool) {
	open, ok := map[string]string{"')'": "(", "']'": "[", "'}'": "{"}[expected]
	depth, earlierLine := 0, p.peek().EOF()
	for i := p.index() - 1; ok && i >= p.piece.from; i-- {
		earlierLine = earlierLine || p.unit.Tokens[i+1].StartsLine()
		switch t := p.unit.Tokens[i]; t.Text {
		case expected[1:2]:
			depth++
		case open:
			if depth--; depth < 0 {
				return t, earlierLine
			}
		}
	}
	return preprocess.Token{}, false
}

// advice recognises habits from other languages, and reserved words used as names.
func (p *parser) advice(expected string) string {
	found, previous := p.peek(), p.token(max(p.index()-1, p.piece.from))
	reserved := "'%s' is a reserved word, so it cannot be a name"
	switch {
	case expected == "'...'", found.Value == "." && previous.Value == ".", expected == "'='" && (found.Value == "in" || found.Value == ":"):
		return "a dimension of foreach is written 'i = 0 ... n', where n is one past the last value"
	case expected == "a name" && previous.Value == "(" && strings.HasPrefix(p.token(max(p.index()-2, p.piece.from)).Value, "foreach"):
		return "the loop declares its own variable, with no type before it"
	case expected == "a type" && found.Type == identToken:
		if meant := source.Nearest(found.Value, strings.Fields("uniform varying export static inline const struct typedef")); meant != "" {
			return fmt.Sprintf("did you mean '%s'?", meant)
		}
	case expected == "an expression" && found.Type == basicToken && p.ahead(1).Value == "(":
		return fmt.Sprintf("a conversion is written '(%s)x'", found.Value)
	case expected == "an expression" && found.Value == "{":
		return "values in braces can only initialise a variable where it is declared"
	case expected == "a name" && (found.Type == keywordToken || found.Type == basicToken):
		return fmt.Sprintf(reserved, found.Value)
	case expected == "a name" && (previous.Value == "task" || previous.Value == "export" || previous.Value == "unmasked"):
		return fmt.Sprintf(reserved, previous.Value)
	}
	return ""
}

// foreignWord explains a word of C or C++ that ISPC lacks, or returns "".
func foreignWord(word string) string {
	switch word {
	case "char":
		return "ISPC has no type 'char'; use int8 or uint8"
	case "short":
		return "ISPC has no type 'short'; use int16 or uint16"
	case "long":
		return "ISPC has no type 'long'; use int64 or uint64"
	case "int8_t", "int16_t", "int32_t", "int64_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t":
		return fmt.Sprintf("ISPC has no type '%s'; use %s", word, strings.TrimSuffix(word, "_t"))
	case "union", "class", "namespace", "volatile", "register", "auto", "constexpr", "using":
		return fmt.Sprintf("ISPC has no '%s'", word)
	}
	return ""
}

// bracketChange returns by how much t changes the depth of all brackets.
func bracketChange(t preprocess.Token) int {
	switch t.Text {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// resumePoint returns where to go on after an error in the declaration at file
// scope that starts at start: at the error's line if a declaration starts
// there, as after a forgotten semicolon, or else at the next one in column 1.
func (p *parser) resumePoint(start int) int {
	tokens := p.unit.Tokens
	if p.piece.depth < 0 && p.linkageBlocks == 0 { // a "{" is missing, and what it should hold follows
		return p.piece.to
	}
	brackets, braces, errorLine := 0, 0, -1
	for i := start + 1; i < p.piece.to; i++ {
		brackets += bracketChange(tokens[i-1])
		braces += braceChange(tokens[i-1])
		if i <= p.index() && tokens[i].StartsLine() {
			errorLine = -1
			if brackets == 0 && (p.startsType(i-p.index()) || tokens[i].Text == "template") {
				errorLine = i
			}
		}
		if i == p.index() && errorLine >= 0 {
			return errorLine
		}
		if i > p.index() && braces <= 0 && startsDeclarationLine(tokens, i) {
			return i
		}
	}
	return p.piece.to
}

// skipStatement moves past the faulty statement that starts at start.
func (p *parser) skipStatement(start int) {
	tokens := p.unit.Tokens
	braces, parens, i := 0, 0, start
	for ; i < p.piece.to; i++ {
		t := tokens[i]
		if braces += braceChange(t); braces < 0 {
			break
		}
		// Only in the head of a loop does a semicolon not end the statement.
		if parens > 0 && braces == 0 || t.Text == "(" && i > start && strings.Contains(tokens[i-1].Text, "for") && typeOf(tokens[i-1]) == keywordToken {
			parens += bracketChange(t)
		}
		next := tokens[i+1].Text
		ends := t.Text == ";" && parens <= 0 || t.Text == "}" && next != ";" && next != "," && next != ")"
		if braces == 0 && ends && i >= p.index()-1 && next != "else" {
			i++
			break
		}
	}
	p.skipTo(max(i, start+1))
}

// badDecl returns the declaration for the faulty text from start to here. Its
// names are a guess, and are declared so that later code still parses.
func (p *parser) badDecl(start int) *BadDecl {
	bad := &BadDecl{Range: p.since(start)}
	depth, isTypedef, isEnum := 0, false, false
	for i := start; i < p.index(); i++ {
		t, previous, next := p.token(i), p.token(max(i-1, start)).Value, p.token(i+1).Value
		depth += bracketChange(p.unit.Tokens[i])
		isTypedef, isEnum = isTypedef || t.Value == "typedef", isEnum || t.Value == "enum"
		isTag := previous == "struct" || previous == "enum" || previous == "union" || previous == "class"
		switch {
		case t.Type != identToken:
			continue
		case depth == 0 && isTag && (next == "{" || next == ":" || p.piece.depth < 0),
			depth == 0 && isTypedef && (strings.Contains("[,;", next) || i == p.index()-1):
			p.scopes.declare(t.Value, typeAlias)
		case depth == 0 && next == "(" && p.token(start).Value == "template":
			p.scopes.declare(t.Value, template)
		case depth == 0 && !isTag && i > start && previous != "=" && strings.Contains("([=,;", next):
		case depth == 1 && isEnum && (previous == "{" || previous == ","):
		default:
			continue
		}
		bad.Names = append(bad.Names, p.identAt(*t))
	}
	return bad
}
