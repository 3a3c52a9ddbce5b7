// Package preprocess is ISPC's C preprocessor: source files go in and tokens
// come out. It imports only source from spmdc.
package preprocess

import (
	"io"
	"time"

	"spmdc/frontend/source"
)

// Config says where headers are and which macros are defined at the start,
// besides those of the language that no target changes (ISPC, PI, INT32_MAX, assert...).
type Config struct {
	// Defines are spelled as after -D: "NAME", "NAME=value" or "NAME(x)=value".
	Defines []string
	// IncludeDirs are searched in order, for "file" after the includer's own folder.
	IncludeDirs []string
	// ReadFile reads a header from disk. If it is nil, only Embedded is searched.
	ReadFile func(path string) ([]byte, error)
	// Embedded gives the headers built into the compiler, which are searched last. It may be nil.
	Embedded func(name string) ([]byte, bool)
	// Now is the time for __DATE__ and __TIME__.
	Now time.Time
}

// Unit is a preprocessed translation unit.
type Unit struct {
	// Files lists the main file and then each header read from disk, once, in order of first use.
	Files []string
	// Incomplete says that an error, such as a missing header, ended
	// preprocessing early. Parsing the unit then gives an empty file.
	Incomplete bool
}

// Run preprocesses the file called name, whose bytes are text. It adds the
// files it reads to diags' Set.
func Run(name string, text []byte, cfg Config, diags *source.Diagnostics) *Unit {
	diags.Errorf(0, "the preprocessor is not implemented yet")
	return &Unit{Files: []string{name}}
}

// Listing selects what Unit.Print writes.
type Listing uint8

// The listings.
const (
	Text          Listing = iota // -E: the expanded text, with line markers
	Macros                       // -E -dM: only the macros defined at the end
	TextAndMacros                // -E -dD: the text with its #define and #undef lines
)

// Print writes the unit as source text.
func (u *Unit) Print(w io.Writer, listing Listing) error { return nil }
