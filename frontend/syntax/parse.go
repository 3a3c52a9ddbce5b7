// Package syntax parses preprocessed ISPC tokens into a tree. It knows which
// names are types, as any C parser must, and nothing else about meaning. It
// imports only source and preprocess from spmdc.
package syntax

import (
	"spmdc/frontend/preprocess"
	"spmdc/frontend/source"
)

// Config is what the parser must know about names that the unit does not declare.
type Config struct {
	// IsType reports whether such a name is a type, like size_t or RNGState. It may be nil.
	IsType func(name string) bool
}

// Parse returns the tree of unit. It reports syntax errors to diags and goes on
// after them, leaving a BadDecl or a Broken FuncDef in their place.
func Parse(unit *preprocess.Unit, cfg Config, diags *source.Diagnostics) *File {
	diags.Errorf(0, "the parser is not implemented yet")
	return &File{}
}
