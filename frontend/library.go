package frontend

import (
	"bytes"

	"spmdc/frontend/check"
	"spmdc/frontend/preprocess"
	"spmdc/frontend/source"
	"spmdc/frontend/stdlib"
	"spmdc/frontend/syntax"
)

// library parses the files of the standard library as the checker asks for
// them. Each starts from the target's macros and sees none of the user's.
type library struct {
	cfg    preprocess.Config
	diags  *source.Diagnostics
	loaded map[string]bool
}

func newLibrary(opts Options, diags *source.Diagnostics) *library {
	return &library{preprocess.Config{Defines: targetDefines(opts), Embedded: stdlib.Include}, diags, map[string]bool{}}
}

func (l *library) Names() []string { return stdlib.Names() }

func (l *library) Load(name string) (parsed []*syntax.File, provided bool) {
	files := stdlib.Lookup(name)
	for _, file := range files {
		if !l.loaded[file.Name] {
			l.loaded[file.Name] = true
			unit := preprocess.Run("<library>/"+file.Name, file.Text, l.cfg, l.diags)
			parsed = append(parsed, syntax.Parse(unit, syntax.Config{IsType: l.isType}, l.diags))
		}
	}
	return parsed, len(files) > 0
}

// isType reports whether a name that the source has not declared is a type.
func (l *library) isType(name string) bool {
	for _, file := range stdlib.Lookup(name) {
		if bytes.Contains(file.Text, []byte("\nstruct "+name+" {")) {
			return true
		}
	}
	return check.IsPredeclaredType(name)
}
