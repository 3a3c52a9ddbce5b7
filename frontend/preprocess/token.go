package preprocess

import "spmdc/frontend/source"

// Kind classifies a token.
type Kind uint8

// The kinds of token.
const (
	EOF       Kind = iota
	Word           // an identifier or keyword, or an intrinsic's name like @llvm.fabs.f32
	Number         // anything that starts like a number; the parser finds its value
	String         // with its quotes and escapes
	Character      // a character constant, which only #if accepts
	Punct          // an operator or separator
	Stray          // a character that starts no token, or a string that its line leaves open
	Pragma         // "unroll" or "nounroll"; the rest of the pragma follows, up to a PragmaEnd
	PragmaEnd

	newline     // ends a directive
	placemarker // stands for an empty macro argument beside ##
)

// Token is one token of the source.
type Token struct {
	Text string
	source.Range
	Kind  Kind
	flags flags
}

type flags uint8

const (
	spaceBefore flags = 1 << iota
	startsLine
	indented // it starts a line, but not in column 1
	// A macro's name met during that macro's own expansion is never expanded.
	painted

	spacing = spaceBefore | startsLine | indented
)

// StartsLine reports whether t, or the macro use that it leads, is first on its line.
func (t Token) StartsLine() bool { return t.flags&startsLine != 0 }

// Indented reports whether t starts a line after some blanks.
func (t Token) Indented() bool { return t.flags&indented != 0 }

// is reports whether t is the given punctuation.
func (t Token) is(punct string) bool { return t.Kind == Punct && t.Text == punct }

// spacedLike returns t with the white space that precedes other.
func (t Token) spacedLike(other Token) Token {
	t.flags = t.flags&^spacing | other.flags&spacing
	return t
}
