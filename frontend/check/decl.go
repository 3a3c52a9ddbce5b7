package check

import (
	"spmdc/frontend/syntax"
	"spmdc/frontend/typed"
	"spmdc/frontend/types"
)

const (
	maxLocalSize       = 1 << 30 // of a variable on the stack
	maxInitialisedSize = 1 << 28 // of a static variable with an initialiser
)

// declaration checks a declaration in a file or in a block.
func (c *checker) declaration(decl *syntax.Declaration) {
	specs := decl.Specs
	c.atMostOne(specs, specs.Qualifiers&storageQualifiers)
	base := c.specifiedType(specs, decl.Doc)
	if len(decl.Declarators) == 0 {
		c.bareDeclaration(specs, base)
	}
	defer func(outer *syntax.Declaration) { c.declaring = outer }(c.declaring)
	c.declaring = decl
	for _, d := range decl.Declarators {
		t := c.derive(base, specs, d.Derived)
		switch {
		case specs.Qualifiers.Has(syntax.Typedef):
			c.typedef(specs, d, t)
		case t.Kind == types.Function || d.Func() != nil:
			if d.Init != nil {
				c.errorf(d.Init, "a function cannot have an initialiser")
			}
			c.declareFunction(specs, d, t, decl.Doc)
		default:
			c.variable(specs, d, t.Bind(types.Varying))
		}
	}
}

// bareDeclaration checks a declaration without declarators.
func (c *checker) bareDeclaration(specs *syntax.Specifiers, t *types.Type) {
	switch {
	case specs.Struct == nil && specs.Enum == nil && !t.IsInvalid():
		c.warnf(specs, "this declaration declares nothing")
	case len(specs.Attributes) > 0:
		c.warnf(specs.Attributes[0], "this attribute is ignored; to apply it to the type, put it after the closing brace")
	}
}

func (c *checker) typedef(specs *syntax.Specifiers, d *syntax.Declarator, t *types.Type) {
	c.forbid(specs, specs.Qualifiers&(syntax.Inline|syntax.NoInline|conventionQualifiers), "a typedef")
	if d.Init != nil {
		c.errorf(d.Init, "a typedef cannot have an initialiser")
	}
	if c.attributes(onTypedef, t, specs.Attributes, d.Attributes).align != 0 {
		c.warnf(d.Name, "the alignment of a typedef is ignored; align the struct or the variable")
	}
	// An anonymous type goes by the name of its first typedef.
	if t.Kind == types.Struct && t.Record.Name == "" {
		t.Record.Name = d.Name.Name
	}
	if t.Kind == types.Enum && t.Enum.Name == "" {
		t.Enum.Name = d.Name.Name
	}
	c.declareType(d.Name, t)
}

func (c *checker) variable(specs *syntax.Specifiers, d *syntax.Declarator, t *types.Type) {
	q := specs.Qualifiers
	c.forbid(specs, q&functionQualifiers&^(syntax.Task|syntax.Unmasked), "a variable")
	v := &typed.Var{Name: d.Name.Name, Pos: d.Name.Pos, Type: t}
	v.Align = c.attributes(onVariable, t, specs.Attributes, d.Attributes).align
	switch {
	case q.Has(syntax.Extern|syntax.ExternC) && d.Init == nil:
		v.Storage = typed.External
	case q.Has(syntax.Extern|syntax.ExternC) && c.body != nil:
		c.errorf(d.Init, "an extern variable cannot be initialised inside a function")
	case q.Has(syntax.Static) || c.body == nil && c.inLibrary:
		v.Storage = typed.Static
	case c.body == nil:
		v.Storage = typed.Global
	}
	v.Type = sizeFromInitialiser(t, d.Init)
	if !c.checkVariableType(d, v) {
		c.declareValue(d.Name, &entity{value: invalid()})
		return
	}
	// As under ispc, "int x = x + 1" reads the outer x if there is one.
	hides := c.body != nil && d.Init != nil && c.findValue(v.Name) != nil
	if !hides {
		v = c.declareVariable(d.Name, v)
	}
	var init *typed.Expr
	if d.Init != nil {
		init = c.initialiser(d.Init, v.Type, initialising(v.Name))
		c.recordValue(v, init)
	}
	if hides {
		c.declareValue(d.Name, &entity{variable: v, hiding: c.declaring})
	}
	if v.Storage == typed.Local {
		c.add(&typed.Stmt{Kind: typed.Declare, Pos: d.Name.Pos, Vars: []*typed.Var{v}, X: init})
	}
}

func (c *checker) checkVariableType(d *syntax.Declarator, v *typed.Var) bool {
	t := v.Type
	if v.Storage == typed.External && (t.Kind == types.Array || t.Kind == types.Struct) {
		return true
	}
	switch {
	case !c.requireSize(d.Name, t, "a variable"):
	case t.Kind == types.Reference && d.Init == nil && v.Storage != typed.External:
		c.errorf(d.Name, "the reference '%s' needs an initialiser", v.Name)
	case t.Const && d.Init == nil && v.Storage == typed.Local:
		c.errorf(d.Name, "the constant '%s' needs an initialiser", v.Name)
	case v.Storage == typed.Local && c.layout.Size(t) > maxLocalSize:
		c.errorf(d.Name, "'%s' takes %d bytes, above the limit of 1 GiB for a local variable", v.Name, c.layout.Size(t)).
			Notef(0, "make it static, or allocate it with new")
	case d.Init != nil && c.layout.Size(t) > maxInitialisedSize:
		c.errorf(d.Name, "'%s' takes %d bytes, above the limit of 256 MiB for a variable with an initialiser", v.Name, c.layout.Size(t))
	default:
		return true
	}
	return false
}

// declareVariable puts v in scope. If it declares a global again, the result is that global.
func (c *checker) declareVariable(name *syntax.Ident, v *typed.Var) *typed.Var {
	if c.body != nil && v.Storage != typed.External {
		c.declareValue(name, &entity{variable: v})
		return v
	}
	old := c.globals[v.Name]
	switch {
	case old == nil || c.inLibrary:
		c.declareValue(name, &entity{variable: v})
		if !c.inLibrary {
			put(&c.globals, v.Name, v)
		}
	case old.Storage != typed.External && v.Storage != typed.External:
		c.redeclared(name, old.Pos)
		return v
	case !compatibleGlobals(old.Type, v.Type):
		c.errorf(name, "'%s' is declared as '%s', and earlier as '%s'", v.Name, v.Type, old.Type).
			Notef(old.Pos, "the earlier declaration is here")
		return v
	default:
		put(&c.scope.values, v.Name, &entity{pos: name.Pos, variable: old})
		if v.Storage == typed.External {
			return old
		}
		v.Align = max(v.Align, old.Align)
		*old, v = *v, old
	}
	if v.Storage == typed.Global {
		c.program.Globals = append(c.program.Globals, v)
	}
	return v
}

func compatibleGlobals(a, b *types.Type) bool {
	if a.Kind == types.Array && b.Kind == types.Array && (a.Len == 0 || b.Len == 0) {
		return types.Identical(a.Elem, b.Elem)
	}
	return types.Identical(a, b)
}

// recordValue keeps the initial value of a static variable or a constant. A
// local constant that is known in full needs no stack.
func (c *checker) recordValue(v *typed.Var, init *typed.Expr) {
	if init.IsInvalid() {
		if v.Type.Const {
			v.Value = init
		}
		return
	}
	if !v.IsStatic() && !v.Type.Const {
		return
	}
	v.Value = c.fold(init)
	switch {
	case v.Value == nil && v.IsStatic():
		c.errorf(init, "the initialiser of '%s', which has static storage, must be a compile-time constant", v.Name)
	case v.Value != nil && !v.IsStatic() && (v.Value.Kind == typed.Const || v.Type.Kind == types.Array):
		v.Storage = typed.Static
	}
}
