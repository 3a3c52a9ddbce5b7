package source

import (
	"cmp"
	"slices"
)

// MaxReports is how many errors, and how many warnings, Collect keeps.
const MaxReports = 100

// maxBacktrace is how many macro uses a report shows, half from each end.
const maxBacktrace = 6

// Policy says which warnings to show.
type Policy struct {
	NoWarnings       bool // --woff
	NoPerfWarnings   bool // --wno-perf
	WarningsAsErrors bool // --werror
}

// Report is a Diagnostic with its places spelled out and its macro backtrace
// among its notes. It no longer needs a Set.
type Report struct {
	Severity Severity
	Position Position // zero if the message has no place
	Message  string
	// IncludedFrom lists the #include lines that led to the file, outermost first.
	IncludedFrom []Position
	Quotes       []Quote
	Notes        []Report
}

// Quote is a source line with marks under it.
type Quote struct {
	Line  int
	Text  string
	Caret int // a column, or zero
	Marks []Mark
}

// Mark underlines the columns from Column up to, but not including, EndColumn.
type Mark struct {
	Column, EndColumn int
	Label             string
}

// Reports is what a compilation has to tell its user.
type Reports []Report

// HasErrors reports whether any of rs is an error.
func (rs Reports) HasErrors() bool {
	return slices.ContainsFunc(rs, func(r Report) bool { return r.Severity == Error })
}

// Collect merges the diagnostics of a compilation's targets: filtered by policy
// and by "#pragma ignore warning", in source order, and with each message once.
func Collect(policy Policy, targets ...*Diagnostics) Reports {
	type key struct {
		Position
		message string
	}
	type entry struct {
		set  *Set
		d    *Diagnostic
		path []Position
	}
	var entries []entry
	seen := map[key]bool{}
	for _, ds := range targets {
		for _, d := range ds.list {
			k := key{ds.Set.Position(d.Pos), d.Message}
			if seen[k] || policy.hides(d.Severity) || ds.Set.isSilenced(d.Pos, d.Severity) {
				continue
			}
			seen[k] = true
			entries = append(entries, entry{ds.Set, d, append(ds.Set.includedFrom(d.Pos), k.Position)})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return slices.CompareFunc(a.path, b.path, comparePositions) })

	var reports Reports
	count, left := map[bool]int{}, 0
	for _, e := range entries {
		isError := e.d.Severity == Error || policy.WarningsAsErrors
		if count[isError]++; count[isError] > MaxReports {
			left++
			continue
		}
		r := e.set.report(e.d)
		r.IncludedFrom = e.path[:len(e.path)-1]
		if isError {
			r.Severity = Error
		}
		reports = append(reports, r)
	}
	if left > 0 {
		reports = append(reports, Report{Message: plural(left, "more message") + " not shown"})
	}
	return reports
}

func (p Policy) hides(s Severity) bool {
	return p.NoWarnings && s != Error || p.NoPerfWarnings && s == PerfWarning
}

func comparePositions(a, b Position) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

// includedFrom returns the #include lines that led to p, outermost first.
func (s *Set) includedFrom(p Pos) []Position {
	var path []Position
	for f := s.File(p); f != nil && f.IncludedAt != 0; f = s.File(f.IncludedAt) {
		path = append(path, s.Position(f.IncludedAt))
	}
	slices.Reverse(path)
	return path
}

func (s *Set) report(d *Diagnostic) Report {
	r := s.located(d)
	r.Notes = s.backtrace(d.Pos)
	for _, note := range d.Notes {
		r.Notes = append(r.Notes, s.located(note))
	}
	return r
}

// located spells out d's place and quotes the lines that it marks.
func (s *Set) located(d *Diagnostic) Report {
	r := Report{Severity: d.Severity, Position: s.Position(d.Pos), Message: d.Message}
	f := s.File(d.Pos)
	if f == nil {
		return r
	}
	quote := func(p Pos) (*Quote, int) {
		text, start := f.lineAt(p)
		line := s.Position(p).Line
		i := slices.IndexFunc(r.Quotes, func(q Quote) bool { return q.Line == line && q.Text == text })
		if i < 0 {
			i, r.Quotes = len(r.Quotes), append(r.Quotes, Quote{Line: line, Text: text})
		}
		return &r.Quotes[i], int(p-start) + 1
	}
	q, column := quote(s.inFile(Range{Pos: d.Pos}).Pos)
	q.Caret = column
	for _, label := range d.Labels {
		span := s.inFile(label.Range)
		if s.File(span.Pos) != f || label.Text == "" && f.line(span.Pos) != f.line(s.inFile(Range{Pos: d.Pos}).Pos) {
			continue
		}
		q, column := quote(span.Pos)
		end := max(column+1, min(column+int(span.End-span.Pos), len(q.Text)+1))
		q.Marks = append(q.Marks, Mark{column, end, label.Text})
	}
	slices.SortStableFunc(r.Quotes, func(a, b Quote) int { return cmp.Compare(a.Line, b.Line) })
	return r
}

// backtrace returns a note for each macro that p comes through, outermost first.
func (s *Set) backtrace(p Pos) []Report {
	var steps []*Diagnostic
	for p < 0 {
		e := s.expansionAt(p)
		if written := e.body + (p - e.base); !s.File(written).Builtin {
			steps = append(steps, &Diagnostic{Pos: written, Message: "expanded from macro '" + e.macro + "'"})
		}
		p = e.site.Pos
	}
	slices.Reverse(steps)
	if extra := len(steps) - maxBacktrace; extra > 0 {
		gap := &Diagnostic{Message: plural(extra, "more macro") + " not shown"}
		steps = slices.Replace(steps, maxBacktrace/2, maxBacktrace/2+extra, gap)
	}
	var notes []Report
	for _, step := range steps {
		notes = append(notes, s.located(step))
	}
	return notes
}
