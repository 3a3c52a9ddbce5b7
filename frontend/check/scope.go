package check

import (
	"spmdc/frontend/source"
	"spmdc/frontend/syntax"
	"spmdc/frontend/typed"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

// scope holds the names that one block, template or file declares. The parser
// has already told types from values, so each has a table of its own.
type scope struct {
	outer  *scope
	values map[string]*entity
	types  map[string]*namedType
	funcs  map[string]*overloads // only in the scope of a file
}

// entity is a variable, or a name for a value: an enumerator, a template's
// argument or a built-in. A name whose declaration failed has an invalid value.
type entity struct {
	pos      source.Pos
	variable *typed.Var
	value    *typed.Expr
	lent     bool // declared in an unmasked block that has ended

	hiding *syntax.Declaration // its declaration, if it hides another of its name
}

type namedType struct {
	pos source.Pos
	typ *types.Type
}

// put stores into a map that may not exist yet.
func put[V any](table *map[string]V, name string, value V) {
	if *table == nil {
		*table = map[string]V{}
	}
	(*table)[name] = value
}

// predeclaredTypes are the typedefs that every file starts with.
var predeclaredTypes = map[string]types.Kind{
	"size_t": types.Uint64, "ptrdiff_t": types.Int64, "intptr_t": types.Int64, "uintptr_t": types.Uint64,
}

// IsPredeclaredType reports whether name is a type in every file.
func IsPredeclaredType(name string) bool { return predeclaredTypes[name] != types.Invalid }

func (c *checker) universe() *scope {
	s := &scope{values: map[string]*entity{
		"programCount": {value: constant(uniform(types.Int32), int64(c.cfg.Width))},
		"programIndex": {value: &typed.Expr{Kind: typed.Operation, Op: spmdcfg.OpLane, Type: varying(types.Int32)}},
		"__mask":       {value: &typed.Expr{Kind: typed.Operation, Op: spmdcfg.OpActive, Type: varying(types.Bool)}},
	}}
	for name, kind := range predeclaredTypes {
		put(&s.types, name, &namedType{typ: types.Basic(kind, types.Unbound)})
	}
	return s
}

// nested runs work in a new scope.
func (c *checker) nested(work func()) {
	c.scope = &scope{outer: c.scope}
	work()
	c.scope = c.scope.outer
}

func (c *checker) findValue(name string) *entity {
	for s := c.scope; s != nil; s = s.outer {
		if e := s.values[name]; e != nil {
			return e
		}
	}
	return nil
}

// findDeclaredType looks for a type without asking the library.
func (c *checker) findDeclaredType(name string) *namedType {
	for s := c.scope; s != nil; s = s.outer {
		if t := s.types[name]; t != nil {
			return t
		}
	}
	return nil
}

func (c *checker) findType(name string) *namedType {
	if t := c.findDeclaredType(name); t != nil {
		return t
	}
	c.load(name)
	return c.libraryScope.types[name]
}

// declareValue adds a name to the current scope.
func (c *checker) declareValue(name *syntax.Ident, e *entity) {
	e.pos = name.Pos
	if old := c.scope.values[name.Name]; old != nil && !old.isBroken() && !old.lent {
		c.redeclared(name, old.pos)
		return
	}
	if set := c.scope.funcs[name.Name]; set != nil {
		c.redeclared(name, set.pos)
	}
	put(&c.scope.values, name.Name, e)
}

func (e *entity) isBroken() bool { return e.value != nil && e.value.IsInvalid() }

func (c *checker) declareType(name *syntax.Ident, t *types.Type) {
	old := c.scope.types[name.Name]
	if old != nil && !old.typ.IsInvalid() && !t.IsInvalid() && !types.Identical(old.typ, t) {
		c.redeclared(name, old.pos)
		return
	}
	put(&c.scope.types, name.Name, &namedType{name.Pos, t})
}

func (c *checker) redeclared(name *syntax.Ident, earlier source.Pos) {
	c.errorf(name, "'%s' is already declared in this scope", name.Name).Notef(earlier, "the earlier declaration is here")
}

// badDeclaration keeps quiet about the names that a syntax error took with it.
func (c *checker) badDeclaration(decl *syntax.BadDecl) {
	for _, name := range decl.Names {
		if c.scope.values[name.Name] == nil {
			put(&c.scope.values, name.Name, &entity{pos: name.Pos, value: invalid()})
		}
		if c.findDeclaredType(name.Name) == nil {
			put(&c.scope.types, name.Name, &namedType{name.Pos, invalidType()})
		}
	}
}

func uniform(kind types.Kind) *types.Type { return types.Basic(kind, types.Uniform) }
func varying(kind types.Kind) *types.Type { return types.Basic(kind, types.Varying) }
func voidType() *types.Type               { return types.Basic(types.Void, types.Unbound) }
func invalidType() *types.Type            { return types.Basic(types.Invalid, types.Unbound) }
