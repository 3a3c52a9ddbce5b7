// Package source holds source files, positions in them and the diagnostics
// reported at those positions. It imports nothing else from spmdc.
//
// Each target of a compilation has a Set and a Diagnostics of its own, so
// neither takes locks. Collect merges what they reported, and Print or
// PrintJSON shows it.
package source

import (
	"fmt"
	"math"
	"sort"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Pos is a place in one of a Set's files or macro expansions. The zero Pos is no place.
type Pos int32

// Range is the text from Pos up to, but not including, End.
type Range struct{ Pos, End Pos }

// Span returns r. Types that embed a Range inherit it.
func (r Range) Span() Range { return r }

// Position is a Pos spelled out. Lines and columns count from 1, columns in bytes.
type Position struct {
	File         string
	Line, Column int
}

// String returns "file:line:column".
func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// Set gives every byte of its files a positive Pos, and every byte of every
// macro expansion a negative one. The zero Set is empty and ready for use.
type Set struct {
	files      []*File
	expansions []expansion
}

// NewSet returns an empty Set.
func NewSet() *Set { return &Set{} }

// File is one reading of a source file.
type File struct {
	Name string
	Text string // without a byte-order mark
	// IncludedAt is the #include that read the file, if one did.
	IncludedAt Pos
	// Builtin marks predefined macros, whose definitions backtraces leave out.
	Builtin bool

	base     Pos
	lines    []int32 // the offset of each line, computed on first use
	renames  []rename
	silenced map[int]Severity // by line, the gravest kind of warning not to show
}

// rename records that a #line directive gave a line another number and file.
type rename struct {
	line, as int
	file     string
}

// Add adds a file. A byte-order mark selects UTF-8 or UTF-16; without one the
// bytes are taken as they are. Callers keep a Set's files under 2 GiB in all.
func (s *Set) Add(name string, data []byte) *File {
	// These decoders replace what they cannot decode, and never fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	f := &File{Name: name, Text: string(text), base: 1}
	if n := len(s.files); n > 0 {
		last := s.files[n-1]
		f.base = last.Pos(len(last.Text)) + 1
	}
	s.files = append(s.files, f)
	return f
}

// Pos returns the place of the byte at offset.
func (f *File) Pos(offset int) Pos { return f.base + Pos(offset) }

// line returns the number of the line that holds p, ignoring #line.
func (f *File) line(p Pos) int {
	if f.lines == nil {
		f.lines = []int32{0}
		for i := range len(f.Text) {
			if c := f.Text[i]; c == '\n' || c == '\r' && !strings.HasPrefix(f.Text[i+1:], "\n") {
				f.lines = append(f.lines, int32(i+1))
			}
		}
	}
	return sort.Search(len(f.lines), func(i int) bool { return f.lines[i] > int32(p-f.base) })
}

// lineAt returns the text of the line that holds p, and the place where it starts.
func (f *File) lineAt(p Pos) (string, Pos) {
	line := f.line(p)
	start, end := int(f.lines[line-1]), len(f.Text)
	if line < len(f.lines) {
		end = int(f.lines[line])
	}
	return strings.TrimRight(f.Text[start:end], "\r\n"), f.Pos(start)
}

// Rename makes the line after the one that holds p count as the given line of
// the given file, as #line does. Calls must come in source order.
func (f *File) Rename(p Pos, file string, line int) {
	f.renames = append(f.renames, rename{f.line(p) + 1, line, file})
}

// expansion is one use of a macro. It lends the places from base up to the
// previous expansion's base to the bytes of the macro's body.
type expansion struct {
	base  Pos
	body  Pos   // where the body is written
	site  Range // the macro's name and arguments
	outer Range // site, resolved to a file
	macro string
}

// Expand records that the named macro, whose replacement is written at body, is
// used at site. The byte at body.Pos+i gets the place result+i in this
// expansion. The result is zero if the Set has run out of places.
func (s *Set) Expand(macro string, body, site Range) Pos {
	top := Pos(0)
	if n := len(s.expansions); n > 0 {
		top = s.expansions[n-1].base
	}
	size := body.End - body.Pos + 1
	if top < math.MinInt32+size {
		return 0
	}
	s.expansions = append(s.expansions, expansion{top - size, body.Pos, site, s.inFile(site), macro})
	return top - size
}

// expansionAt returns the expansion that holds the negative place p.
func (s *Set) expansionAt(p Pos) *expansion {
	return &s.expansions[sort.Search(len(s.expansions), func(i int) bool { return s.expansions[i].base <= p })]
}

// inFile widens r to the outermost macro uses that its ends come from.
func (s *Set) inFile(r Range) Range {
	if r.Pos < 0 {
		r.Pos = s.expansionAt(r.Pos).outer.Pos
	}
	if r.End < 0 {
		r.End = s.expansionAt(r.End).outer.End
	}
	return r
}

// File returns the file that holds p, or the macro use that p comes from. It
// returns nil for no place.
func (s *Set) File(p Pos) *File {
	if s == nil || len(s.files) == 0 || p == 0 {
		return nil
	}
	p = s.inFile(Range{Pos: p}).Pos
	return s.files[sort.Search(len(s.files), func(i int) bool { return s.files[i].base > p })-1]
}

// Position spells p out, honouring #line. A place in a macro's body counts as
// the place where the outermost macro is used.
func (s *Set) Position(p Pos) Position {
	f := s.File(p)
	if f == nil {
		return Position{}
	}
	p = s.inFile(Range{Pos: p}).Pos
	line := f.line(p)
	pos := Position{f.Name, line, int(p-f.base) - int(f.lines[line-1]) + 1}
	if i := sort.Search(len(f.renames), func(i int) bool { return f.renames[i].line > line }); i > 0 {
		r := f.renames[i-1]
		pos.File, pos.Line = r.file, r.as+line-r.line
	}
	return pos
}

// Text returns the source text of r as the user wrote it, or "" if r does not
// lie within one file.
func (s *Set) Text(r Range) string {
	f := s.File(r.Pos)
	if f == nil {
		return ""
	}
	if r = s.inFile(r); r.End < r.Pos || r.End > f.Pos(len(f.Text)) {
		return ""
	}
	return f.Text[r.Pos-f.base : r.End-f.base]
}

// Silence hides warnings of the given severity, and lighter ones, on the line that holds p.
func (s *Set) Silence(p Pos, upTo Severity) {
	f := s.File(p)
	if f.silenced == nil {
		f.silenced = map[int]Severity{}
	}
	line := f.line(s.inFile(Range{Pos: p}).Pos)
	f.silenced[line] = max(f.silenced[line], upTo)
}

// isSilenced reports whether Silence hides a diagnostic at p.
func (s *Set) isSilenced(p Pos, severity Severity) bool {
	f := s.File(p)
	return f != nil && f.silenced != nil && severity <= f.silenced[f.line(s.inFile(Range{Pos: p}).Pos)]
}
