// Package syntax parses preprocessed ISPC tokens into a tree. It knows which
// names are types, as any C parser must, and nothing else about meaning. It
// imports only source and preprocess from spmdc.
//
// The grammars of declarations and statements are participle rules (the types
// whose names end in Rule). Expressions, and whatever depends on scopes, are
// hooks that those rules call.
package syntax

import (
	"github.com/alecthomas/participle/v2/lexer"

	"spmdc/frontend/preprocess"
	"spmdc/frontend/source"
)

// The limits that bound the depth of a tree, so that its users may recurse freely.
const (
	MaxNesting    = 256    // statements, brackets, prefix operators and declarators within each other
	MaxElseIfs    = 2000   // the "else if"s that lead to one statement
	MaxOperators  = 20_000 // in one expression
	MaxDimensions = 32     // of a foreach, each of which is a loop inside the last
	maxErrors     = 1000
)

// Config is what the parser must know about names that the unit does not declare.
type Config struct {
	// IsType reports whether such a name is a type, like size_t or RNGState. It may be nil.
	IsType func(name string) bool
}

// state is what a parser knows during one Parse.
type state struct {
	unit  *preprocess.Unit
	cfg   Config
	diags *source.Diagnostics

	lex    *lexer.PeekingLexer // over a piece of the unit
	piece  piece
	scopes scopes

	nesting
	operators     int  // in the current expression
	broken        bool // the current function has had a syntax error
	lastError     int  // the index of the token blamed last
	linkageBlocks int  // open extern "C" { ... }
}

// nesting is the state that a construct changes while it is being read.
type nesting struct {
	declaring      meaning // what the declarators being read declare
	depth, elseIfs int
	expressions    int // how many calls of fullExpression are under way
}

// Parse returns the tree of unit. It reports syntax errors to diags and goes on
// after them, leaving a BadDecl or a Broken FuncDef in their place.
func Parse(unit *preprocess.Unit, cfg Config, diags *source.Diagnostics) *File {
	p := parsers.Get().(*parser)
	p.state = state{unit: unit, cfg: cfg, diags: diags, scopes: scopes{meanings: map[string]meaning{}}, lastError: -1}
	file := p.file()
	p.state = state{}
	parsers.Put(p)
	return file
}

func (p *parser) file() *File {
	file := &File{}
	tokens := p.unit.Tokens
	byLayout := !bracesBalance(tokens)
	for at := 0; tokens[at].Kind != preprocess.EOF && p.diags.ErrorCount() < maxErrors; {
		switch {
		case opensLinkageBlock(tokens[at:]):
			p.linkageBlocks++
			at += 3
		case tokens[at].Text == "}" && p.linkageBlocks > 0:
			p.linkageBlocks--
			at++
		default:
			p.load(nextPiece(tokens, at, byLayout))
			file.Decls = p.appendDecls(file.Decls)
			at = p.index()
		}
	}
	if p.linkageBlocks > 0 {
		p.diags.Errorf(tokens[len(tokens)-2].End, `expected '}' to close extern "C"`)
	}
	return file
}

func opensLinkageBlock(tokens []preprocess.Token) bool {
	return tokens[0].Text == "extern" && tokens[1].Text == `"C"` && tokens[2].Text == "{"
}

// appendDecls parses the current piece, and stops early only before the
// start or end of an extern "C" block.
func (p *parser) appendDecls(decls []Decl) []Decl {
	for !p.peek().EOF() && !opensLinkageBlock(p.unit.Tokens[p.index():]) && (p.linkageBlocks == 0 || !p.at("}")) {
		if p.accept(";") {
			continue
		}
		start := p.index()
		p.broken = false
		if failure := p.try(func() { decls = append(decls, p.topLevel()) }); failure != nil {
			p.skipTo(p.resumePoint(start))
			decls = append(decls, p.badDecl(start))
		}
		if p.diags.ErrorCount() >= maxErrors {
			break
		}
	}
	return decls
}

func (p *parser) topLevel() Decl {
	switch t := p.peek(); {
	case t.Value == "template":
		return p.template()
	case t.Value == "}":
		p.failf(p.index(), "this '}' has no '{' to close")
	case t.Type == keywordToken && !p.startsType(0) || t.Type == pragmaToken:
		p.failf(p.index(), "'%s' is only allowed inside a function", t.Value)
	case t.Type != identToken && !p.startsType(0):
		p.expected("a declaration")
	}
	return p.declaration(variable, true)
}

// piece is a run of the unit's tokens that holds whole declarations. Parsing
// piece by piece keeps participle's larger tokens few, and errors local.
type piece struct {
	from, to int
	depth    int // how many more braces it opens than closes
}

// nextPiece returns the piece that starts at tokens[from]. It ends at the first
// semicolon or function body outside braces. If the file's braces do not
// balance, it ends instead where the next declaration starts in column 1.
func nextPiece(tokens []preprocess.Token, from int, byLayout bool) piece {
	depth, inFunction, tagged := 0, false, false
	for i := from; ; i++ {
		t := tokens[i]
		if t.Kind == preprocess.EOF || byLayout && i > from && startsDeclarationLine(tokens, i) {
			return piece{from, i, depth}
		}
		if depth == 0 && t.Text == "{" {
			inFunction = i > from && tokens[i-1].Text == ")" && !tagged
		}
		// In "struct __attribute__((...)) {", the braces are no function's.
		tagged = tagged || t.Text == "struct" && tokens[i+1].Text == "__attribute__"
		depth += braceChange(t)
		if !byLayout && depth <= 0 && (t.Text == ";" || t.Text == "}" && (inFunction || depth < 0)) {
			return piece{from, i + 1, depth}
		}
	}
}

// startsDeclarationLine reports whether tokens[i] is in column 1, follows a
// complete statement and looks like the start of a declaration.
func startsDeclarationLine(tokens []preprocess.Token, i int) bool {
	if previous := tokens[i-1].Text; !tokens[i].StartsLine() || tokens[i].Indented() || previous != ";" && previous != "}" {
		return false
	}
	switch typeOf(tokens[i]) {
	case identToken:
		return typeOf(tokens[i+1]) == identToken
	case basicToken, qualifierToken:
		return true
	}
	return tokens[i].Text == "template" || isTypeKeyword(tokens[i].Text)
}

func braceChange(t preprocess.Token) int {
	switch t.Text {
	case "{":
		return 1
	case "}":
		return -1
	}
	return 0
}

func bracesBalance(tokens []preprocess.Token) bool {
	depth := 0
	for _, t := range tokens {
		if depth += braceChange(t); depth < 0 {
			return false
		}
	}
	return depth == 0
}
