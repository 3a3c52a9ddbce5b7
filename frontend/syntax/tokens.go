package syntax

import (
	"errors"
	"io"

	"github.com/alecthomas/participle/v2/lexer"

	"spmdc/frontend/preprocess"
	"spmdc/frontend/source"
)

// The types of token that rules tell apart.
const (
	identToken lexer.TokenType = iota + 1
	basicToken                 // a built-in type's name
	qualifierToken
	keywordToken // any other reserved word
	numberToken
	stringToken
	punctToken
	pragmaToken
	pragmaEndToken
	strayToken
)

// qualifierNamed returns the qualifier that word spells, or zero.
func qualifierNamed(word string) Qualifiers {
	switch word {
	case "const":
		return Const
	case "uniform":
		return Uniform
	case "varying":
		return Varying
	case "signed":
		return Signed
	case "unsigned":
		return Unsigned
	case "typedef":
		return Typedef
	case "static":
		return Static
	case "extern":
		return Extern
	case "export":
		return Export
	case "inline":
		return Inline
	case "noinline":
		return NoInline
	case "task":
		return Task
	case "unmasked":
		return Unmasked
	case "__vectorcall":
		return VectorCall
	case "__regcall":
		return RegCall
	}
	return 0
}

// isTypeKeyword reports whether word is a keywordToken that starts a type.
func isTypeKeyword(word string) bool {
	return word == "struct" || word == "enum" || word == "soa" || word == "__attribute__" || word == "__declspec"
}

func typeOf(t preprocess.Token) lexer.TokenType {
	switch t.Kind {
	case preprocess.EOF:
		return lexer.EOF
	case preprocess.Word:
		return wordType(t.Text)
	case preprocess.Number:
		return numberToken
	case preprocess.String:
		return stringToken
	case preprocess.Punct:
		return punctToken
	case preprocess.Pragma:
		return pragmaToken
	case preprocess.PragmaEnd:
		return pragmaEndToken
	}
	return strayToken
}

func wordType(word string) lexer.TokenType {
	switch word {
	case "void", "bool", "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64",
		"float16", "float", "double":
		return basicToken
	case "break", "case", "cdo", "cfor", "cif", "continue", "cwhile", "default", "delete", "do", "else", "false", "for",
		"foreach", "foreach_active", "foreach_tiled", "foreach_unique", "goto", "if", "in", "invoke_sycl", "launch",
		"new", "NULL", "print", "return", "sizeof", "switch", "sync", "template", "true", "typename", "while", "__assert":
		return keywordToken
	}
	switch {
	case isTypeKeyword(word):
		return keywordToken
	case qualifierNamed(word) != 0:
		return qualifierToken
	}
	return identToken
}

// pieceLexer hands participle the tokens of a piece. A token's Pos.Offset is its index in the unit.
type pieceLexer struct {
	tokens []preprocess.Token
	piece
}

func (l *pieceLexer) Next() (lexer.Token, error) {
	pos := lexer.Position{Offset: l.from}
	if l.from == l.to {
		return lexer.EOFToken(pos), nil
	}
	t := l.tokens[l.from]
	l.from++
	return lexer.Token{Type: typeOf(t), Value: t.Text, Pos: pos}, nil
}

// symbols names the types of token for the rules' tags.
type symbols struct{}

func (symbols) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Ident": identToken, "Basic": basicToken, "Qualifier": qualifierToken,
		"String": stringToken, "Pragma": pragmaToken, "PragmaEnd": pragmaEndToken,
	}
}

func (symbols) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

// load makes a piece the parser's input.
func (p *parser) load(piece piece) {
	p.piece = piece
	p.lex, _ = lexer.Upgrade(&pieceLexer{p.unit.Tokens, piece}) // fails only if Next does
}

// token returns the piece's token at an index of the unit, or the piece's EOF.
func (p *parser) token(index int) *lexer.Token {
	i := lexer.RawCursor(min(index, p.piece.to) - p.piece.from)
	return &p.lex.Range(i, i+1)[0]
}

func (p *parser) peek() *lexer.Token { return p.lex.Peek() }

// ahead returns the token n places after the next.
func (p *parser) ahead(n int) *lexer.Token { return p.token(p.index() + n) }

// index returns where in the unit the next token is.
func (p *parser) index() int { return p.peek().Pos.Offset }

func (p *parser) at(text string) bool { return p.peek().Value == text }

func (p *parser) accept(text string) bool {
	if !p.at(text) {
		return false
	}
	p.lex.Next()
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected("'" + text + "'")
	}
}

// take consumes a token and returns its text and range.
func (p *parser) take() (string, source.Range) {
	t := p.lex.Next()
	return t.Value, p.unit.Tokens[t.Pos.Offset].Range
}

// skipTo consumes the piece's tokens before index.
func (p *parser) skipTo(index int) {
	for p.index() < index && !p.peek().EOF() {
		p.lex.Next()
	}
}

// since returns the range from the token at start to the last one consumed.
func (p *parser) since(start int) source.Range { return p.between(start, p.index()) }

func (p *parser) between(start, end int) source.Range {
	r := source.Range{Pos: p.unit.Tokens[start].Pos}
	if r.End = r.Pos; end > start {
		r.End = p.unit.Tokens[end-1].End
	}
	return r
}

// extent is embedded in rules that need their range. participle fills it in.
type extent struct{ Pos, EndPos lexer.Position }

func (p *parser) rangeOf(e extent) source.Range { return p.between(e.Pos.Offset, e.EndPos.Offset) }

func (p *parser) identAt(t lexer.Token) *Ident {
	return &Ident{p.unit.Tokens[t.Pos.Offset].Range, t.Value}
}
