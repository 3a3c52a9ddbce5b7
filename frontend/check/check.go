// Package check resolves the names in a parsed program, checks its types and
// gives the typed tree. Templates and library functions are checked only as far
// as the program reaches them. It imports the front end's other packages and
// spmdcfg.
//
// An expression with an error has an invalid type, and whatever is built on it
// is invalid without another word, so that one mistake gives one message.
package check

import (
	"spmdc/frontend/source"
	"spmdc/frontend/syntax"
	"spmdc/frontend/typed"
	"spmdc/frontend/types"
)

// Config is what checking depends on besides the source.
type Config struct {
	Width   int     // lanes in a gang
	Library Library // nil for none

	X86, Windows bool // the target, for its calling conventions

	WrapSignedInt  bool // signed overflow is defined
	NoFMA          bool // products and sums are never fused
	FastMath       bool // a division may become a multiplication
	NoAssertions   bool
	LLVMIntrinsics bool  // the source may call @llvm functions
	ExternalOnly   bool  // as if every export function had that attribute
	NewAlignment   int64 // the least alignment of what new gives
	WholeLibrary   bool  // compile every library function that is no template
}

// Library finds the source of the standard library.
type Library interface {
	// Load parses the files that define name, except those it gave before, and
	// reports whether there are any at all.
	Load(name string) ([]*syntax.File, bool)
	// Names lists what Load can find.
	Names() []string
}

type checker struct {
	context
	cfg     Config
	diags   *source.Diagnostics
	layout  *types.Layout
	program *typed.Program

	file, libraryScope *scope
	provided           map[string]bool // for each name that the library has been asked for, whether it has it
	functions          []*function     // all that are declared, in order
	pending            []*function     // bodies that are needed and not yet checked
	instances          int
	globals            map[string]*typed.Var
	origins            map[*typed.Var]string           // why a variable is varying, where it does not say so itself
	missing            map[string][]*source.Diagnostic // the reports of each undeclared name
	needs              []cNeed
	suggestions        int
	operandOfAddress   syntax.Expr
	declaring          *syntax.Declaration // the innermost one that is being checked
}

// context is where the checker stands. Checking a library file or a template's
// signature in the middle of something else sets it aside.
type context struct {
	scope     *scope
	body      *body     // nil outside functions
	within    *function // the template instance or library function being checked
	inLibrary bool
	trial     *trial // if set, errors go here and not to the user
}

// trial keeps the first error of something that may fail without harm.
type trial struct{ failure string }

// Check checks a file. The result is fit for building only if diags has no errors.
func Check(file *syntax.File, cfg Config, diags *source.Diagnostics) *typed.Program {
	c := &checker{
		cfg: cfg, diags: diags, layout: types.NewLayout(cfg.Width),
		provided: map[string]bool{}, origins: map[*typed.Var]string{},
	}
	c.program = &typed.Program{Layout: c.layout}
	universe := c.universe()
	c.file, c.libraryScope = &scope{outer: universe}, &scope{outer: universe}
	c.scope = c.file
	c.declarations(file)
	if cfg.WholeLibrary {
		c.useWholeLibrary()
	}
	for i := 0; i < len(c.pending); i++ {
		c.checkPending(c.pending[i])
	}
	c.finishFunctions()
	c.checkCNames()
	return c.program
}

func (c *checker) declarations(file *syntax.File) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *syntax.Declaration:
			c.declaration(decl)
		case *syntax.FuncDef:
			c.functionDefinition(decl)
		case *syntax.TemplateDecl:
			c.templateDeclaration(decl)
		case *syntax.BadDecl:
			c.badDeclaration(decl)
		}
	}
}

// in runs work in another context.
func (c *checker) in(ctx context, work func()) {
	outer := c.context
	c.context = ctx
	work()
	c.context = outer
}

// fileScope is the outermost scope of the code being checked.
func (c *checker) fileScope() *scope {
	if c.inLibrary {
		return c.libraryScope
	}
	return c.file
}

// load declares whatever the library has under a name.
func (c *checker) load(name string) {
	if _, asked := c.provided[name]; asked || c.cfg.Library == nil {
		return
	}
	var files []*syntax.File
	files, c.provided[name] = c.cfg.Library.Load(name)
	for _, file := range files {
		c.in(context{scope: c.libraryScope, inLibrary: true}, func() { c.declarations(file) })
	}
}

func (c *checker) useWholeLibrary() {
	for _, name := range c.cfg.Library.Names() {
		c.load(name)
	}
	for _, f := range c.functions {
		if f.Library && f.definition != nil {
			c.use(f, source.Range{})
			c.program.Funcs = append(c.program.Funcs, f.Func)
		}
	}
}
