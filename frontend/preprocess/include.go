package preprocess

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"spmdc/frontend/source"
)

// ReadFile is os.ReadFile, but stops just past MaxSourceBytes, so that an
// endless file is reported like any other that is too large.
func ReadFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(f, MaxSourceBytes+1))
	return text, errors.Join(err, f.Close())
}

// header is a file that may be read more than once.
type header struct {
	path   string
	text   []byte
	onDisk bool
	*identity
}

// identity is shared by the paths that lead to one file.
type identity struct {
	listed bool   // it is in Unit.Files
	once   bool   // it has said #pragma once
	guard  string // all of it is inside #ifndef guard
}

// openFile is a file being read.
type openFile struct {
	lexer
	file       *source.File
	header     *header
	conditions []condition
	// items counts the tokens and directives outside any conditional. A file
	// whose only one is "#ifndef guard" has an include guard.
	items int
	guard string
}

func (p *preprocessor) file() *openFile { return p.files[len(p.files)-1] }

// open starts reading h, which the #include at pos names.
func (p *preprocessor) open(h *header, pos source.Pos) {
	if pos == 0 {
		h.identity = p.identify(h.path)
		h.listed = true
	}
	if p.sourceBytes += len(h.text); p.sourceBytes > MaxSourceBytes {
		if pos == 0 {
			pos = p.set.Add(h.path, nil).Pos(0)
		}
		p.tooLarge(pos)
	}
	f := p.set.Add(h.path, h.text)
	f.IncludedAt = pos
	if i := strings.IndexByte(f.Text, 0); i >= 0 {
		p.fatalf(f.Pos(i), "this is not a text file: it holds a zero byte (save UTF-16 with a byte-order mark, or as UTF-8)")
	}
	p.files = append(p.files, &openFile{lexer: newLexer(f), file: f, header: h})
}

// finish checks the end of the current file.
func (p *preprocessor) finish() {
	f := p.file()
	if f.openComment != 0 {
		p.fatalf(f.openComment, "this comment has no closing '*/'")
	}
	if n := len(f.conditions); n > 0 {
		opener := f.conditions[n-1].opener
		p.fatalf(opener.Pos, "this #%s has no #endif", opener.Text)
	}
	if f.items == 1 && f.guard != "" {
		f.header.guard = f.guard
	}
}

// identify returns what is known of the file at path, under any of its names.
func (p *preprocessor) identify(path string) *identity {
	if p.cfg.ReadFile == nil {
		return &identity{}
	}
	// A path that cannot be resolved is known by its spelling alone.
	if absolute, err := filepath.Abs(path); err == nil {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			absolute, _ = filepath.Abs(resolved)
		}
		path = absolute
	}
	if p.identities[path] == nil {
		p.identities[path] = &identity{}
	}
	return p.identities[path]
}

func (p *preprocessor) include(directive Token) {
	var line []Token
	if name, ok := p.file().angleName(); ok {
		line = append([]Token{name}, p.restOfLine()...)
	} else {
		line = p.expandAll(p.restOfLine())
	}
	name, rest, ok := headerName(line)
	if !ok {
		p.fatalf(directive.Pos, `#include needs a "file" or a <file>`)
	}
	p.ignoreRest(directive, rest)
	if p.includes++; p.includes > MaxIncludes {
		p.fatalf(name.Pos, "more than %d #include directives", MaxIncludes)
	}
	h := p.find(name)
	switch {
	case h == nil:
		p.errorf(name.Range, "cannot find the header %s", name.Text).Notef(0, "%s", p.searchAdvice(name))
		panic(stop{})
	case h.once || h.guard != "" && p.macros[h.guard] != nil:
		return
	case len(p.files) > MaxIncludeDepth:
		p.fatalf(name.Pos, "#include nested more than %d deep; does a header without '#pragma once' include itself?", MaxIncludeDepth)
	}
	if h.onDisk && !h.listed {
		h.listed = true
		p.Files = append(p.Files, h.path)
	}
	p.open(h, directive.Pos)
}

// headerName takes "file" or <file> from the front of line, as one token.
func headerName(line []Token) (name Token, rest []Token, ok bool) {
	if len(line) > 0 && line[0].Kind == String {
		return line[0], line[1:], len(line[0].Text) > 2
	}
	for i, t := range line {
		if line[0].is("<") && t.is(">") {
			name = Token{Text: spell(line[:i+1]), Range: source.Range{Pos: line[0].Pos, End: t.End}}
			return name, line[i+1:], i > 1
		}
	}
	return Token{}, nil, false
}

// searchDirs returns the folders to look in for name, each "" or ending in a separator.
func (p *preprocessor) searchDirs(name Token) []string {
	if p.cfg.ReadFile == nil {
		return nil
	}
	if filepath.IsAbs(unquoted(name)) {
		return []string{""}
	}
	var dirs []string
	if h := p.file().header; name.Text[0] == '"' && h.onDisk {
		dir, _ := filepath.Split(h.path)
		dirs = append(dirs, dir)
	}
	for _, dir := range p.cfg.IncludeDirs {
		if dir != "" && !os.IsPathSeparator(dir[len(dir)-1]) {
			dir += string(filepath.Separator)
		}
		dirs = append(dirs, dir)
	}
	return dirs
}

func unquoted(t Token) string { return t.Text[1 : len(t.Text)-1] }

// find returns the header that name refers to in the current file, or nil.
func (p *preprocessor) find(name Token) *header {
	for _, dir := range p.searchDirs(name) {
		// Not filepath.Join: dropping "link/.." would lead to another folder.
		if h := p.load(dir+unquoted(name), name); h != nil {
			return h
		}
	}
	if p.cfg.Embedded == nil {
		return nil
	}
	path := builtinFile + "/" + unquoted(name)
	if p.headers[path] == nil {
		if text, ok := p.cfg.Embedded(unquoted(name)); ok {
			p.headers[path] = &header{path: path, text: text, identity: &identity{}}
		}
	}
	return p.headers[path]
}

// load returns the header at path, or nil if there is no file there.
func (p *preprocessor) load(path string, name Token) *header {
	h, known := p.headers[path]
	if known {
		return h
	}
	if len(p.headers) > 4*MaxIncludes {
		p.fatalf(name.Pos, "looked for headers in more than %d places", 4*MaxIncludes)
	}
	text, err := p.cfg.ReadFile(path)
	switch {
	case err == nil:
		h = &header{path: path, text: text, onDisk: true, identity: p.identify(path)}
		if p.loadedBytes += len(text); p.loadedBytes > MaxSourceBytes {
			p.tooLarge(name.Pos)
		}
	case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) && !errors.Is(err, syscall.EISDIR):
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		p.fatalf(name.Pos, "cannot read the header '%s': %v", path, err)
	}
	p.headers[path] = h
	return h
}

func (p *preprocessor) tooLarge(pos source.Pos) {
	p.fatalf(pos, "the program and its headers are larger than %d MiB", MaxSourceBytes>>20)
}

func (p *preprocessor) searchAdvice(name Token) string {
	switch unquoted(name) {
	case "stdio.h", "stdlib.h", "stdint.h", "stddef.h", "stdbool.h", "math.h", "float.h", "limits.h", "string.h", "assert.h":
		return "ISPC has no C library; its own standard library needs no #include"
	}
	var quoted []string
	for _, dir := range p.searchDirs(name) {
		quoted = append(quoted, "'"+filepath.Clean(dir)+"'")
	}
	if quoted == nil || filepath.IsAbs(unquoted(name)) {
		return "name the header's folder with -I"
	}
	return fmt.Sprintf("looked in %s; add a folder with -I", strings.Join(quoted, ", "))
}
