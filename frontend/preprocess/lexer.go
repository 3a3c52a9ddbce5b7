package preprocess

import (
	"sort"
	"strings"
	"unicode/utf8"

	"spmdc/frontend/source"
)

// lexer splits text into tokens. It never fails: what is not a token comes out
// as Stray, and is an error only if it reaches the parser.
type lexer struct {
	text    string // with continued lines joined
	splices []splice
	base    source.Pos
	offset  int

	midLine     bool   // a token has come since the last line end
	inDirective bool   // a line end is a token
	comment     string // the comments directly above the last token
	openComment source.Pos
}

// splice records that removed bytes in all were dropped before an offset of the joined text.
type splice struct{ offset, removed int32 }

func newLexer(f *source.File) lexer {
	text, splices := joinLines(f.Text)
	return lexer{text: text, splices: splices, base: f.Pos(0)}
}

// joinLines drops each backslash that ends a line, with the line's end. Like
// gcc and clang it forgives blanks between the two.
func joinLines(text string) (string, []splice) {
	var joined strings.Builder
	var splices []splice
	copied := 0
	for i := 0; ; {
		n := strings.IndexByte(text[i:], '\\')
		if n < 0 {
			break
		}
		backslash := i + n
		i = backslash + 1
		rest := strings.TrimLeft(text[i:], " \t")
		if size := lineEndSize(rest); size > 0 {
			joined.WriteString(text[copied:backslash])
			i = len(text) - len(rest) + size
			copied = i
			splices = append(splices, splice{int32(joined.Len()), int32(copied - joined.Len())})
		}
	}
	if splices == nil {
		return text, nil
	}
	joined.WriteString(text[copied:])
	return joined.String(), splices
}

// lineEndSize returns the length of the LF, CRLF or CR that s starts with, or zero.
func lineEndSize(s string) int {
	switch {
	case strings.HasPrefix(s, "\r\n"):
		return 2
	case s != "" && (s[0] == '\n' || s[0] == '\r'):
		return 1
	}
	return 0
}

// pos returns the place in the file of an offset of the joined text.
func (l *lexer) pos(offset int) source.Pos {
	if i := sort.Search(len(l.splices), func(i int) bool { return int(l.splices[i].offset) > offset }); i > 0 {
		offset += int(l.splices[i-1].removed)
	}
	return l.base + source.Pos(offset)
}

func (l *lexer) next() Token {
	f := l.skipSpace()
	rest := l.text[l.offset:]
	if rest == "" || lineEndSize(rest) > 0 {
		end := Token{Range: source.Range{Pos: l.pos(l.offset), End: l.pos(l.offset)}}
		if l.inDirective {
			end.Kind = newline
		}
		return end
	}
	kind, size := scan(rest)
	t := l.take(kind, size)
	t.flags = f
	return t
}

// take makes a token of the next size bytes.
func (l *lexer) take(kind Kind, size int) Token {
	start := l.offset
	l.offset += size
	l.midLine = true
	return Token{Text: l.text[start:l.offset], Range: source.Range{Pos: l.pos(start), End: l.pos(l.offset-1) + 1}, Kind: kind}
}

// angleName reads a header's name in angle brackets, if one comes next.
func (l *lexer) angleName() (Token, bool) {
	l.skipSpace()
	rest := l.text[l.offset:]
	if strings.HasPrefix(rest, "<") {
		if end := strings.IndexAny(rest, ">\r\n"); end > 0 && rest[end] == '>' {
			return l.take(String, end+1), true
		}
	}
	return Token{}, false
}

// skipSpace moves past blanks and comments, and past line ends unless in a directive.
func (l *lexer) skipSpace() flags {
	start := l.offset
	commentStart, commentEnd, lineEnds := 0, 0, 0
	for l.offset < len(l.text) {
		rest := l.text[l.offset:]
		if c := rest[0]; c == ' ' || c == '\t' || c == '\f' || c == '\v' {
			l.offset++
		} else if size := lineEndSize(rest); size > 0 && !l.inDirective {
			l.offset += size
			l.midLine = false
			if lineEnds++; lineEnds > 1 {
				commentStart, commentEnd = 0, 0
			}
		} else if size := l.commentSize(rest); size > 0 {
			if !l.midLine {
				if commentEnd == 0 {
					commentStart = l.offset
				}
				commentEnd = l.offset + size
			}
			l.offset += size
			lineEnds = 0
		} else {
			break
		}
	}
	l.comment = l.text[commentStart:commentEnd]
	switch {
	case !l.midLine && (l.offset == 0 || lineEndSize(l.text[l.offset-1:]) > 0):
		return spaceBefore | startsLine
	case !l.midLine:
		return spacing
	case l.offset > start:
		return spaceBefore
	}
	return 0
}

// commentSize returns the length of the comment that rest starts with, or zero.
func (l *lexer) commentSize(rest string) int {
	switch {
	case strings.HasPrefix(rest, "//"):
		if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
			return end
		}
		return len(rest)
	case strings.HasPrefix(rest, "/*"):
		if end := strings.Index(rest[2:], "*/"); end >= 0 {
			return end + 4
		}
		l.openComment = l.pos(l.offset)
		return len(rest)
	}
	return 0
}

// scan returns the kind and length of the token that s starts with.
func scan(s string) (Kind, int) {
	switch c := s[0]; {
	case isLetter(c):
		return Word, wordSize(s)
	case isDigit(c) || c == '.' && len(s) > 1 && isDigit(s[1]):
		return Number, numberSize(s)
	case c == '"':
		size, closed := quotedSize(s)
		if !closed {
			return Stray, size
		}
		return String, size
	case c == '\'':
		size, closed := quotedSize(s)
		if !closed {
			return Stray, size
		}
		return Character, size
	case c == '@' && len(s) > 1 && isLetter(s[1]):
		size := 1
		for size < len(s) && (s[size] == '.' || isLetter(s[size]) || isDigit(s[size])) {
			size++
		}
		return Word, size
	}
	if size := punctSize(s); size > 0 {
		return Punct, size
	}
	_, size := utf8.DecodeRuneInString(s)
	return Stray, size
}

func isLetter(c byte) bool { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

func wordSize(s string) int {
	n := 0
	for n < len(s) && (isLetter(s[n]) || isDigit(s[n])) {
		n++
	}
	return n
}

// numberSize follows ISPC where it departs from C: "0...N" is three tokens,
// "1.d-3" is one, and a sign belongs to a number only as its exponent's.
func numberSize(s string) int {
	exponents := "eEdD"
	if len(s) > 1 && s[0] == '0' && s[1]|0x20 == 'x' {
		exponents = "pP"
	}
	for n := 1; n < len(s); n++ {
		c := s[n]
		switch {
		case strings.HasPrefix(s[n:], "..."):
			return n
		case c == '+' || c == '-':
			if strings.IndexAny(s[:n], exponents) != n-1 || n+1 == len(s) || !isDigit(s[n+1]) {
				return n
			}
		case c != '.' && !isLetter(c) && !isDigit(c):
			return n
		}
	}
	return len(s)
}

// quotedSize returns the length of the quoted text that s starts with, or of
// the rest of the line if the quote is not closed.
func quotedSize(s string) (size int, closed bool) {
	for n := 1; n < len(s); n++ {
		switch s[n] {
		case s[0]:
			return n + 1, true
		case '\n', '\r':
			return n, false
		case '\\':
			n++
		}
	}
	return len(s), false
}

func punctSize(s string) int {
	switch s[:min(3, len(s))] {
	case "...", "<<=", ">>=":
		return 3
	}
	switch s[:min(2, len(s))] {
	case "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
		"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##":
		return 2
	}
	if strings.IndexByte("()[]{};,.+-*/%&|^~!<>=?:#", s[0]) >= 0 {
		return 1
	}
	return 0
}

// commentText strips the markers from a run of comments.
func commentText(comments string) string {
	var lines []string
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(comments)) {
		line = strings.TrimSpace(line)
		if strings.HasSuffix(line, "*/") && !strings.HasPrefix(line, "//") {
			line = strings.TrimRight(strings.TrimSuffix(line, "/"), "* \t")
		}
		line = strings.TrimPrefix(strings.TrimLeft(line, "/*"), "!")
		lines = append(lines, strings.TrimPrefix(line, " "))
	}
	return strings.ToValidUTF8(strings.TrimSpace(strings.Join(lines, "\n")), string(utf8.RuneError))
}
