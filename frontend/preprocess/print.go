package preprocess

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"spmdc/frontend/source"
)

// Listing selects what Unit.Print writes.
type Listing uint8

// The listings.
const (
	Text          Listing = iota // -E: the expanded text, with line markers
	Macros                       // -E -dM: only the macros defined at the end
	TextAndMacros                // -E -dD: the text with its #define and #undef lines
)

// A gap of more lines than this is bridged with a line marker.
const maxBlankLines = 8

// keptDirective is a directive that a listing shows.
type keptDirective struct {
	before     int // the index of the next token
	pos        source.Pos
	text       string
	macro      *macro // instead of text
	definition bool   // it is #define or #undef
}

func (p *preprocessor) keep(d keptDirective) {
	d.before = len(p.Tokens)
	p.kept = append(p.kept, d)
}

// Print writes the unit as source text, which compiles to the same program.
func (u *Unit) Print(w io.Writer, listing Listing) error {
	p := printer{set: u.set, out: bufio.NewWriter(w)}
	if listing == Macros {
		for _, name := range slices.Sorted(maps.Keys(u.macros)) {
			if m := u.macros[name]; m != nil && m.compute == nil {
				p.write(m.String() + "\n")
			}
		}
		return p.out.Flush()
	}
	kept := u.kept
	for i, t := range u.Tokens {
		for ; len(kept) > 0 && kept[0].before == i; kept = kept[1:] {
			if d := kept[0]; !d.definition || listing == TextAndMacros {
				p.directive(d)
			}
		}
		p.token(t)
	}
	return p.out.Flush()
}

type printer struct {
	set      *source.Set
	out      *bufio.Writer
	at       source.Position // the line being written
	last     string          // its last token, or "" if it has none yet
	inPragma bool
}

// write leaves any error for Flush to report.
func (p *printer) write(s string) { _, _ = p.out.WriteString(s) }

func (p *printer) endLine() {
	if p.last != "" {
		p.write("\n")
		p.at.Line++
		p.last = ""
	}
}

// startLine starts a line that counts as the one that holds pos, and returns pos's column.
func (p *printer) startLine(pos source.Pos) int {
	p.endLine()
	to := p.set.Position(pos)
	if gap := to.Line - p.at.Line; to.File == p.at.File && 0 <= gap && gap <= maxBlankLines {
		p.write(strings.Repeat("\n", gap))
	} else {
		p.write(fmt.Sprintf("# %d %s\n", to.Line, quote(to.File)))
	}
	p.at = to
	return to.Column
}

func (p *printer) directive(d keptDirective) {
	if d.macro != nil {
		d.text = d.macro.String()
	}
	p.startLine(d.pos)
	p.write(d.text + "\n")
	p.at.Line++
}

func (p *printer) token(t Token) {
	switch {
	case t.Kind == EOF || t.Kind == PragmaEnd:
		p.endLine()
		p.inPragma = false
		return
	case t.Kind == Pragma:
		p.startLine(t.Pos)
		p.write("#pragma ")
		p.inPragma = true
	case p.last == "" || t.StartsLine() && !p.inPragma:
		p.write(strings.Repeat(" ", min(p.startLine(t.Pos)-1, 80)))
	case t.flags&spaceBefore != 0 || wouldJoin(p.last, t.Text):
		p.write(" ")
	}
	p.write(t.Text)
	p.last = t.Text
}

// wouldJoin reports whether two tokens written side by side might be read back as others.
func wouldJoin(left, right string) bool {
	_, size := scan(left + right[:1] + "0")
	return size != len(left) || left == "/" && (right[0] == '/' || right[0] == '*') || left == "." && right[0] == '.'
}
