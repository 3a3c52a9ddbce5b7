package source

import "fmt"

// Severity is how grave a diagnostic is.
type Severity uint8

// The severities, lightest first.
const (
	Note Severity = iota
	PerfWarning
	Warning
	Error
)

// String returns the words that introduce a message of this severity.
func (s Severity) String() string {
	return [...]string{"note", "performance warning", "warning", "error"}[s]
}

// Diagnostic is one message about the user's program.
type Diagnostic struct {
	Severity Severity
	Pos      Pos // where the caret goes
	Message  string
	Labels   []Label
	Notes    []*Diagnostic
}

// Label is a range to underline, with optional words beside it.
type Label struct {
	Range Range
	Text  string
}

// Underline marks r in the quoted source, and returns d.
func (d *Diagnostic) Underline(r Range) *Diagnostic { return d.Labelf(r, "") }

// Labelf marks r in the quoted source with a few words beside it, and returns d.
func (d *Diagnostic) Labelf(r Range, format string, args ...any) *Diagnostic {
	d.Labels = append(d.Labels, Label{r, fmt.Sprintf(format, args...)})
	return d
}

// Notef adds a note and returns d. With a zero pos the note is plain advice;
// otherwise it quotes its own line.
func (d *Diagnostic) Notef(pos Pos, format string, args ...any) *Diagnostic {
	d.Notes = append(d.Notes, &Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...)})
	return d
}

// Diagnostics collects the messages about one Set's files.
type Diagnostics struct {
	Set    *Set
	list   []*Diagnostic
	errors int
}

// NewDiagnostics returns an empty collection for places in set.
func NewDiagnostics(set *Set) *Diagnostics { return &Diagnostics{Set: set} }

// Errorf reports an error at pos.
func (ds *Diagnostics) Errorf(pos Pos, format string, args ...any) *Diagnostic {
	ds.errors++
	return ds.add(Error, pos, fmt.Sprintf(format, args...))
}

// Warnf reports a warning at pos.
func (ds *Diagnostics) Warnf(pos Pos, format string, args ...any) *Diagnostic {
	return ds.add(Warning, pos, fmt.Sprintf(format, args...))
}

// PerfWarnf reports a performance warning at pos.
func (ds *Diagnostics) PerfWarnf(pos Pos, format string, args ...any) *Diagnostic {
	return ds.add(PerfWarning, pos, fmt.Sprintf(format, args...))
}

func (ds *Diagnostics) add(severity Severity, pos Pos, message string) *Diagnostic {
	d := &Diagnostic{Severity: severity, Pos: pos, Message: message}
	ds.list = append(ds.list, d)
	return d
}

// HasErrors reports whether Errorf has been called.
func (ds *Diagnostics) HasErrors() bool { return ds.errors > 0 }

// ErrorCount returns how many times Errorf has been called.
func (ds *Diagnostics) ErrorCount() int { return ds.errors }

// List returns the diagnostics as they were reported, unsorted and unfiltered.
func (ds *Diagnostics) List() []*Diagnostic { return ds.list }
