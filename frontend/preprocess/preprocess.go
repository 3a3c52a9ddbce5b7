// Package preprocess is ISPC's C preprocessor: source files go in and tokens
// come out. It imports only source from spmdc.
package preprocess

import (
	_ "embed"
	"strings"
	"time"

	"spmdc/frontend/source"
)

// The limits on one translation unit. Passing one is an error that ends preprocessing.
const (
	MaxSourceBytes  = 64 << 20 // all files together, each counted whenever it is read
	MaxIncludeDepth = 200
	MaxIncludes     = 50_000
	MaxTokens       = 2_000_000 // in the result, and in all directives together
	MaxMacroWork    = 5_000_000 // tokens that macro expansion reads and makes
	MaxNesting      = 256       // macro uses within arguments, and operators within #if operands
	maxErrors       = 1000
)

// Config says where headers are and which macros are defined at the start,
// besides those of the language that no target changes (ISPC, PI, INT32_MAX, assert...).
type Config struct {
	// Defines are spelled as after -D: "NAME", "NAME=value" or "NAME(x)=value".
	Defines []string
	// IncludeDirs are searched in order, for "file" after the includer's own folder.
	IncludeDirs []string
	// ReadFile reads a header from disk, as this package's ReadFile does. If it
	// is nil, only Embedded is searched.
	ReadFile func(path string) ([]byte, error)
	// Embedded gives the headers built into the compiler, which are searched last. It may be nil.
	Embedded func(name string) ([]byte, bool)
	// Now is the time for __DATE__ and __TIME__.
	Now time.Time
}

// Unit is a preprocessed translation unit.
type Unit struct {
	// Tokens is the expanded text. Its last token is an EOF.
	Tokens []Token
	// Files lists the main file and then each header read from disk, once, in order of first use.
	Files []string
	// Incomplete says that an error, such as a missing header, ended
	// preprocessing early. Parsing the unit then gives an empty file.
	Incomplete bool

	set      *source.Set
	comments map[int]string // by the index of the token below
	macros   map[string]*macro
	kept     []keptDirective
}

// Doc returns the text of the comments directly above Tokens[i].
func (u *Unit) Doc(i int) string {
	if u.comments[i] == "" {
		return ""
	}
	return commentText(u.comments[i])
}

//go:embed predefined.isph
var predefined []byte

const builtinFile = "<built-in>"

// preprocessor holds the state of one Run.
type preprocessor struct {
	*Unit
	cfg   Config
	diags *source.Diagnostics

	files      []*openFile        // the main file, then each header being read
	contexts   []context          // tokens to read before the file's next
	headers    map[string]*header // by path; nil where there is no file
	identities map[string]*identity
	saved      map[string][]*macro // by #pragma push_macro
	counter    int

	inCondition bool            // "defined" is an operator
	isolated    int             // how many calls of expandAll are under way
	carried     flags           // the spacing of a macro use, for the first token that it gives
	comment     string          // for the next token of the result
	silence     source.Severity // likewise

	sourceBytes, loadedBytes, includes, directiveTokens, work, depth, messages int
}

// stop is the panic that ends preprocessing after a fatal error.
type stop struct{}

// Run preprocesses the file called name, whose bytes are text. It adds the
// files it reads to diags' Set.
func Run(name string, text []byte, cfg Config, diags *source.Diagnostics) (unit *Unit) {
	unit = &Unit{Files: []string{name}, set: diags.Set, comments: map[int]string{}, macros: builtinMacros()}
	p := &preprocessor{Unit: unit, cfg: cfg, diags: diags,
		headers: map[string]*header{}, identities: map[string]*identity{}, saved: map[string][]*macro{}}
	defer func() {
		if r := recover(); r != nil {
			if _, ok := r.(stop); !ok {
				panic(r)
			}
			unit.Incomplete, unit.Tokens, unit.kept = true, []Token{{}}, nil
		}
	}()
	p.predefine(builtinFile, predefined)
	for _, define := range cfg.Defines {
		name, value, found := strings.Cut(define, "=")
		if !found {
			value = "1"
		}
		line := strings.NewReplacer("\n", " ", "\r", " ").Replace("#define " + name + " " + value)
		p.predefine("<command line>", []byte(line))
	}
	unit.Tokens = make([]Token, 0, min(len(text)/4, MaxTokens))
	p.open(&header{path: name, text: text, onDisk: true}, 0)
	p.drain()
	return unit
}

// predefine runs a file of #define lines.
func (p *preprocessor) predefine(name string, text []byte) {
	f := p.set.Add(name, text)
	f.Builtin = true
	p.files = append(p.files, &openFile{lexer: newLexer(f), file: f, header: &header{}})
	p.next()
	p.files = nil
}

// drain moves all the main file's tokens, expanded, to the result.
func (p *preprocessor) drain() {
	for {
		t := p.next()
		if p.comment != "" {
			p.comments[len(p.Tokens)], p.comment = p.comment, ""
		}
		if p.silence != 0 && t.Kind != EOF {
			p.set.Silence(t.Pos, p.silence)
			p.silence = 0
		}
		if len(p.Tokens) > MaxTokens {
			p.fatalf(t.Pos, "the program has more than %d tokens after preprocessing", MaxTokens)
		}
		p.Tokens = append(p.Tokens, t)
		if t.Kind == EOF {
			return
		}
	}
}

func (p *preprocessor) errorf(at source.Range, format string, args ...any) *source.Diagnostic {
	p.countMessage(at.Pos)
	return p.diags.Errorf(at.Pos, format, args...).Underline(at)
}

func (p *preprocessor) warnf(at source.Range, format string, args ...any) *source.Diagnostic {
	p.countMessage(at.Pos)
	return p.diags.Warnf(at.Pos, format, args...).Underline(at)
}

func (p *preprocessor) countMessage(pos source.Pos) {
	if p.messages++; p.messages > 100*maxErrors || p.diags.ErrorCount() > maxErrors {
		p.fatalf(pos, "too many errors and warnings; stopping here")
	}
}

// fatalf reports an error and ends preprocessing.
func (p *preprocessor) fatalf(pos source.Pos, format string, args ...any) {
	p.diags.Errorf(pos, format, args...)
	panic(stop{})
}

// nest counts one more level of recursion, which the caller undoes with p.depth--.
func (p *preprocessor) nest(pos source.Pos, what string) {
	if p.depth++; p.depth > MaxNesting {
		p.fatalf(pos, "%s nested more than %d deep", what, MaxNesting)
	}
}
