// Package stdlib holds the standard library as ISPC source, and finds the files
// that define a name, so that a program pays only for what it uses. It imports
// nothing of the compiler.
//
// A library file is an .ispc file here or in math/ whose first lines read
//
//	// provides: name name ...
//
// A name that starts with two underscores is shared between library files and
// is not for users. An .isph file is a header: those in include/ are for users,
// and the others hold the library's macros.
package stdlib

import (
	"bytes"
	"embed"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

// The last pattern takes the folders include and math.
//
//go:embed *.ispc *.isph [im]*
var sources embed.FS

// File is one source file of the library.
type File struct {
	Name string // its path within the library
	Text []byte
}

// Lookup gives the files that define a function or struct, in order of their names.
func Lookup(name string) []File {
	var files []File
	for _, file := range index()[name] {
		files = append(files, File{Name: file, Text: must(sources.ReadFile(file))})
	}
	return files
}

// Names lists what Lookup can find, in order.
func Names() []string { return slices.Sorted(maps.Keys(index())) }

// Include gives the text of an embedded header.
func Include(name string) ([]byte, bool) {
	if path.Ext(name) != ".isph" {
		return nil, false
	}
	for _, folder := range []string{"include", ".", "math"} {
		if text, err := sources.ReadFile(path.Join(folder, name)); err == nil {
			return text, true
		}
	}
	return nil, false
}

// index maps each name to the files that provide it.
var index = sync.OnceValue(buildIndex)

func buildIndex() map[string][]string {
	providers := map[string][]string{}
	for _, file := range libraryFiles() {
		for _, name := range provided(must(sources.ReadFile(file))) {
			providers[name] = append(providers[name], file)
		}
	}
	return providers
}

func libraryFiles() []string {
	return append(must(fs.Glob(sources, "*.ispc")), must(fs.Glob(sources, "math/*.ispc"))...)
}

// provided lists the names in a file's opening lines.
func provided(text []byte) []string {
	var names []string
	for line := range bytes.Lines(text) {
		list, ok := bytes.CutPrefix(line, []byte("// provides:"))
		if !ok {
			break
		}
		names = append(names, strings.Fields(string(list))...)
	}
	return names
}

// must unwraps a read of the embedded files, which only a broken build can fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
