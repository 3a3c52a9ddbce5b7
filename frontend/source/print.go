package source

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

const (
	tabStop = 8
	// A longer line is cut down to this many bytes around its caret.
	maxQuote = 200
)

// The parameters of the terminal's colour sequences.
const (
	bold  = "1"
	green = "1;32"
)

func (s Severity) color() string { return [...]string{"1;36", "1;33", "1;35", "1;31"}[s] }

// Print writes the reports for a person to read, with terminal colours if color is set.
func (rs Reports) Print(w io.Writer, color bool) error {
	p := printer{color: color}
	var includes []Position
	for _, r := range rs {
		if !slices.Equal(includes, r.IncludedFrom) {
			includes = r.IncludedFrom
			p.includes(includes)
		}
		p.report(r)
	}
	_, err := io.WriteString(w, p.out.String())
	return err
}

// String returns the reports as Print writes them without colour.
func (rs Reports) String() string {
	var b strings.Builder
	_ = rs.Print(&b, false) // a Builder takes every write
	return b.String()
}

type printer struct {
	out   strings.Builder
	color bool
}

func (p *printer) paint(color, text string) string {
	if !p.color {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

func (p *printer) printf(format string, args ...any) { fmt.Fprintf(&p.out, format, args...) }

func (p *printer) includes(path []Position) {
	for _, at := range slices.Compact(slices.Clone(path)) {
		p.printf("In file included from %s:%d:\n", printable(at.File), at.Line)
	}
}

func (p *printer) report(r Report) {
	if r.Position.Line != 0 {
		p.printf("%s ", p.paint(bold, printable(r.Position.String())+":"))
	}
	message := printable(r.Message)
	if r.Severity != Note {
		message = p.paint(bold, message)
	}
	p.printf("%s %s\n", p.paint(r.Severity.color(), r.Severity.String()+":"), message)
	for _, q := range r.Quotes {
		p.quote(q)
	}
	for _, note := range r.Notes {
		p.report(note)
	}
}

// quote prints a line and its marks. The last mark's label follows it, and the
// other labels get a row each.
func (p *printer) quote(q Quote) {
	marks := slices.SortedStableFunc(slices.Values(q.Marks), func(a, b Mark) int { return cmp.Compare(a.Column, b.Column) })
	focus := q.Caret
	if focus == 0 {
		focus = marks[0].Column
	}
	text, cell := layOut(q.Text, focus-1)
	var row []byte
	draw := func(from, to int, c byte) {
		for len(row) < to {
			row = append(row, ' ')
		}
		for i := from; i < to; i++ {
			row[i] = c
		}
	}
	for _, m := range marks {
		draw(cell(m.Column), max(cell(m.EndColumn), cell(m.Column)+1), '~')
	}
	if q.Caret != 0 {
		draw(cell(q.Caret), cell(q.Caret)+1, '^')
	}
	if n := len(marks) - 1; n >= 0 && marks[n].Label != "" && cell(marks[n].EndColumn) >= len(row) {
		row = append(row, " "+printable(marks[n].Label)...)
		marks = marks[:n]
	}
	number := fmt.Sprintf("%5d", q.Line)
	gutter := strings.Repeat(" ", len(number))
	p.printf("%s | %s\n%s | %s\n", number, text, gutter, p.paint(green, string(row)))
	for _, m := range slices.Backward(marks) {
		if m.Label != "" {
			p.printf("%s | %*s%s\n", gutter, cell(m.Column), "", p.paint(green, printable(m.Label)))
		}
	}
}

// layOut returns line as a terminal should show it, and a function from a column
// to the cell where it appears. A long line is cut down around the offset focus.
func layOut(line string, focus int) (string, func(column int) int) {
	from := max(0, min(focus-maxQuote/2, len(line)-maxQuote))
	to := min(len(line), from+maxQuote)
	var text strings.Builder
	if from > 0 {
		text.WriteString("...")
	}
	next := text.Len()
	var cells []int
	for rest := line[from:to]; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		rest = rest[size:]
		cells = append(cells, slices.Repeat([]int{next}, size)...)
		if r == '\t' {
			n := tabStop - next%tabStop
			text.WriteString(strings.Repeat(" ", n))
			next += n
			continue
		}
		r = printableRune(r)
		text.WriteRune(r)
		next += cellsFor(r)
	}
	cells = append(cells, next)
	if to < len(line) {
		text.WriteString("...")
	}
	return text.String(), func(column int) int { return cells[max(0, min(column-1-from, len(cells)-1))] }
}

func cellsFor(r rune) int {
	if unicode.Is(unicode.Mn, r) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// printable keeps a file's control characters and stray bytes from reaching the terminal.
func printable(s string) string { return strings.Map(printableRune, s) }

func printableRune(r rune) rune {
	if unicode.IsGraphic(r) {
		return r
	}
	return utf8.RuneError
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// PrintJSON writes one JSON object per report, each on a line of its own.
func (rs Reports) PrintJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, r := range rs {
		if err := encoder.Encode(toJSON(r)); err != nil {
			return err
		}
	}
	return nil
}

type jsonReport struct {
	Severity string       `json:"severity"`
	File     string       `json:"file,omitempty"`
	Line     int          `json:"line,omitempty"`
	Column   int          `json:"column,omitempty"`
	Message  string       `json:"message"`
	Ranges   []jsonRange  `json:"ranges,omitempty"`
	Notes    []jsonReport `json:"notes,omitempty"`
}

type jsonRange struct {
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndColumn int    `json:"endColumn"`
	Label     string `json:"label,omitempty"`
}

func toJSON(r Report) jsonReport {
	j := jsonReport{Severity: r.Severity.String(), File: r.Position.File, Line: r.Position.Line, Column: r.Position.Column, Message: r.Message}
	for _, q := range r.Quotes {
		for _, m := range q.Marks {
			j.Ranges = append(j.Ranges, jsonRange{q.Line, m.Column, m.EndColumn, m.Label})
		}
	}
	for _, note := range r.Notes {
		j.Notes = append(j.Notes, toJSON(note))
	}
	return j
}
