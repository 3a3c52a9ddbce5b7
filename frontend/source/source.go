// Package source holds source files, positions in them and the diagnostics
// reported at those positions. It imports nothing else from spmdc.
package source

// Pos is a place in one of a Set's files. The zero Pos is no place.
type Pos int32

// Position is a Pos spelled out. Lines and columns count from 1.
type Position struct {
	File         string
	Line, Column int
}
