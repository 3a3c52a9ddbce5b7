package check

import (
	"spmdc/frontend/syntax"
	"spmdc/frontend/typed"
	"spmdc/frontend/types"
)

const (
	maxVectorLen = 1024
	maxSOAWidth  = 1 << 15
	maxTypeParts = 4096 // pointers, arrays and parameters in one type
)

var basicKinds = map[string]types.Kind{
	"void": types.Void, "bool": types.Bool,
	"int8": types.Int8, "int16": types.Int16, "int32": types.Int32, "int64": types.Int64,
	"uint8": types.Uint8, "uint16": types.Uint16, "uint32": types.Uint32, "uint64": types.Uint64,
	"float16": types.Float16, "float": types.Float, "double": types.Double,
}

const (
	storageQualifiers  = syntax.Typedef | syntax.Static | syntax.Extern | syntax.ExternC
	functionQualifiers = syntax.Export | syntax.Inline | syntax.NoInline | syntax.Task | syntax.Unmasked | conventionQualifiers

	conventionQualifiers = syntax.VectorCall | syntax.RegCall
)

var qualifierNames = []struct {
	qualifier syntax.Qualifiers
	name      string
}{
	{syntax.Typedef, "typedef"}, {syntax.Static, "static"}, {syntax.Extern, "extern"}, {syntax.ExternC, `extern "C"`},
	{syntax.Export, "export"}, {syntax.Inline, "inline"}, {syntax.NoInline, "noinline"}, {syntax.Task, "task"},
	{syntax.Unmasked, "unmasked"}, {syntax.VectorCall, "__vectorcall"}, {syntax.RegCall, "__regcall"},
	{syntax.Uniform, "uniform"}, {syntax.Varying, "varying"}, {syntax.Signed, "signed"}, {syntax.Unsigned, "unsigned"},
	{syntax.Const, "const"},
}

// spellQualifiers lists the keywords in q.
func spellQualifiers(q syntax.Qualifiers) (names []string) {
	for _, entry := range qualifierNames {
		if q.Has(entry.qualifier) {
			names = append(names, entry.name)
		}
	}
	return names
}

// forbid reports a qualifier in q, which has no meaning for what is declared.
func (c *checker) forbid(at syntax.Node, q syntax.Qualifiers, what string) {
	if q != 0 {
		c.errorf(at, "%s cannot be '%s'", what, spellQualifiers(q)[0])
	}
}

// atMostOne reports two qualifiers in q, which exclude each other.
func (c *checker) atMostOne(at syntax.Node, q syntax.Qualifiers) {
	if q&(q-1) != 0 {
		names := spellQualifiers(q)
		c.errorf(at, "'%s' and '%s' cannot be combined", names[0], names[1])
	}
}

// specifiedType gives the type that a declaration's declarators start from.
func (c *checker) specifiedType(specs *syntax.Specifiers, doc string) *types.Type {
	t := c.withSign(specs, c.baseType(specs, doc))
	if specs.VectorLen != nil {
		t = c.vectorType(specs, t)
	}
	t = c.qualify(specs, t, specs.Qualifiers)
	if specs.SOAWidth != nil {
		t = c.soaType(specs, t)
	}
	return t
}

func (c *checker) baseType(specs *syntax.Specifiers, doc string) *types.Type {
	switch {
	case specs.Struct != nil:
		return c.structType(specs.Struct, doc)
	case specs.Enum != nil:
		return c.enumType(specs.Enum, doc)
	case specs.Named == nil:
		return types.Basic(basicKinds[specs.Basic], types.Unbound)
	}
	if named := c.findType(specs.Named.Name); named != nil {
		return named.typ
	}
	c.suggest(c.errorf(specs.Named, "unknown type '%s'", specs.Named.Name), specs.Named.Name, c.typeNames)
	return invalidType()
}

func (c *checker) withSign(specs *syntax.Specifiers, t *types.Type) *types.Type {
	sign := specs.Qualifiers & (syntax.Signed | syntax.Unsigned)
	c.atMostOne(specs, sign)
	elem := t.Component()
	switch {
	case sign == 0 || t.IsInvalid() || elem.Kind == types.Parameter:
		return t
	case !elem.IsInteger() || elem.Kind == types.Enum || sign == syntax.Signed && elem.IsUnsigned():
		return c.failType(specs, "'%s' cannot be '%s'", t, spellQualifiers(sign)[0])
	case sign == syntax.Signed || elem.IsUnsigned():
		return t
	}
	return t.WithComponent(types.Basic(elem.Kind+1, elem.Rate).WithConst(elem.Const))
}

// qualify applies const, uniform and varying.
func (c *checker) qualify(at syntax.Node, t *types.Type, q syntax.Qualifiers) *types.Type {
	rate := q & (syntax.Uniform | syntax.Varying)
	c.atMostOne(at, rate)
	if q.Has(syntax.Const) {
		t = t.WithConst(true)
	}
	switch rate {
	case syntax.Uniform:
		return t.WithRate(types.Uniform)
	case syntax.Varying:
		return t.WithRate(types.Varying)
	}
	return t
}

func (c *checker) vectorType(specs *syntax.Specifiers, elem *types.Type) *types.Type {
	n, ok := c.length(specs.VectorLen, "the length of a short vector", maxVectorLen)
	switch {
	case !ok || elem.IsInvalid():
		return invalidType()
	case !elem.IsArithmetic() && elem.Kind != types.Parameter:
		return c.failType(specs, "a short vector holds numbers or bools, not '%s'", elem)
	}
	return types.VectorOf(elem, n)
}

func (c *checker) soaType(specs *syntax.Specifiers, t *types.Type) *types.Type {
	n, ok := c.length(specs.SOAWidth, "the width of soa<>", maxSOAWidth)
	switch {
	case !ok || t.IsInvalid():
		return invalidType()
	case n&(n-1) != 0:
		return c.failType(specs.SOAWidth, "the width of soa<> must be a power of two, not %d", n)
	case t.Kind != types.Struct:
		return c.failType(specs, "soa<> applies only to a struct, not to '%s'", t)
	case t.Rate != types.Unbound:
		return c.failType(specs, "'%s' and 'soa<%d>' cannot be combined", t.Rate, n)
	}
	if field := boundField(t.Record, map[*types.Record]bool{}); field != nil {
		c.errorf(specs, "soa<> cannot apply to '%s', whose member '%s' is '%s'", t, field.Name, field.Type).
			Notef(field.Pos, "the members of soa data must be neither uniform, varying nor references")
		return invalidType()
	}
	return t.WithRate(types.Rate(n))
}

// boundField finds a member, at any depth, that has a rate of its own.
func boundField(r *types.Record, seen map[*types.Record]bool) *types.Field {
	seen[r] = true
	for i, field := range r.Fields {
		t := field.Type
		if t.Rate != types.Unbound {
			return &r.Fields[i]
		}
		for t.IsSequence() {
			t = t.Elem
		}
		if t.Kind == types.Struct && !seen[t.Record] {
			if inner := boundField(t.Record, seen); inner != nil {
				return inner
			}
		}
	}
	return nil
}

// length evaluates the size of an array or the like. In a template's pattern
// the result is negative if it depends on a parameter: see patternLength.
func (c *checker) length(e syntax.Expr, what string, limit int64) (int64, bool) {
	x := c.value(e)
	if n, dependent := patternLength(x); dependent {
		return n, true
	}
	n, ok := c.integerConstant(x, what)
	switch {
	case !ok:
	case n == 0 || n < 0 && !x.Type.IsUnsigned():
		c.errorf(e, "%s must be positive, not %d", what, n)
	case n < 0 || n > limit:
		c.errorf(e, "%s is %d, above the limit of %d", what, uint64(n), limit)
	default:
		return n, true
	}
	return 0, false
}

// integerConstant requires x to be an integer known at compile time.
func (c *checker) integerConstant(x *typed.Expr, what string) (int64, bool) {
	if x.IsInvalid() {
		return 0, false
	}
	if !x.Type.IsInteger() && x.Type.Kind != types.Bool {
		c.errorf(x, "%s must be an integer, not '%s'", what, x.Type)
		return 0, false
	}
	folded := c.fold(x)
	if folded == nil || folded.Kind != typed.Const {
		c.errorf(x, "%s must be a compile-time constant", what)
		return 0, false
	}
	return integerValue(folded), true
}

// typeName resolves a type that is written on its own. It may be unbound.
func (c *checker) typeName(name *syntax.TypeName) *types.Type {
	c.forbid(name.Specs, name.Specs.Qualifiers&(storageQualifiers|syntax.Export|syntax.Inline|syntax.NoInline), "a type")
	return c.derive(c.specifiedType(name.Specs, ""), name.Specs, name.Derived)
}

// derive applies a declarator to the specifiers' type.
func (c *checker) derive(t *types.Type, specs *syntax.Specifiers, derived []syntax.Derivation) *types.Type {
	// task and unmasked belong to the function nearest to the name.
	last := -1
	for i, d := range derived {
		if _, ok := d.(*syntax.Function); ok {
			last = i
		}
	}
	if last < 0 {
		c.forbid(specs, specs.Qualifiers&(syntax.Task|syntax.Unmasked), "what is not a function")
	}
	for i, d := range derived {
		if t.IsInvalid() {
			break
		}
		switch d := d.(type) {
		case *syntax.Pointer:
			t = c.pointerType(d, t)
		case *syntax.Reference:
			t = c.referenceType(d, t)
		case *syntax.Array:
			t = c.arrayType(d, t)
		case *syntax.Function:
			var q syntax.Qualifiers
			if i == last {
				q = specs.Qualifiers
			}
			t = c.functionType(d, t, q)
		}
		t = c.limitParts(d, t)
	}
	return t
}

// limitParts keeps typedefs and templates from building types too large to spell or compare.
func (c *checker) limitParts(at syntax.Node, t *types.Type) *types.Type {
	if t.Parts(maxTypeParts) > maxTypeParts {
		return c.failType(at, "this type is made of more than %d pointers, arrays and parameters", maxTypeParts)
	}
	return t
}

func (c *checker) pointerType(d *syntax.Pointer, elem *types.Type) *types.Type {
	if elem.Kind == types.Reference {
		return c.failType(d, "there are no pointers to references")
	}
	c.forbid(d, d.Qualifiers&^(syntax.Const|syntax.Uniform|syntax.Varying), "a pointer")
	return c.qualify(d, types.PointerTo(elem.Bind(types.Uniform), types.Unbound), d.Qualifiers)
}

func (c *checker) referenceType(d *syntax.Reference, elem *types.Type) *types.Type {
	if elem.Kind == types.Reference || elem.Kind == types.Void || elem.Kind == types.Function {
		return c.failType(d, "there are no references to '%s'", elem)
	}
	c.forbid(d, d.Qualifiers&^syntax.Uniform, "a reference")
	return types.ReferenceTo(elem.Bind(types.Varying))
}

func (c *checker) arrayType(d *syntax.Array, elem *types.Type) *types.Type {
	if elem.Kind == types.Reference || elem.Kind != types.Array && !elem.IsComplete() && (d.Len != nil || elem.Kind != types.Struct) {
		return c.failType(d, "there are no arrays of '%s'%s", elem, whyIncomplete(elem))
	}
	if size, ok := d.Len.(*syntax.IntLit); d.Len == nil || ok && size.Value == 0 {
		return types.ArrayOf(elem, 0)
	}
	n, ok := c.length(d.Len, "the size of an array", types.MaxSize)
	if !ok {
		return invalidType()
	}
	return types.ArrayOf(elem, n)
}

// whyIncomplete ends a sentence about a type that has no size.
func whyIncomplete(t *types.Type) string {
	switch t.Kind {
	case types.Struct:
		return ", which is declared but not yet defined"
	case types.Array:
		return ", which lacks a size"
	}
	return ""
}

// requireSize checks that objects of type t can exist.
func (c *checker) requireSize(at syntax.Node, t *types.Type, what string) bool {
	switch {
	case t.IsInvalid():
	case !t.IsComplete():
		c.errorf(at, "%s cannot have type '%s'%s", what, t, whyIncomplete(t))
	case c.layout.Size(t) > types.MaxSize:
		c.errorf(at, "the type '%s' is larger than the limit of %d GiB", t, types.MaxSize>>30)
	default:
		return true
	}
	return false
}

func (c *checker) functionType(d *syntax.Function, result *types.Type, q syntax.Qualifiers) *types.Type {
	sig := &types.Signature{Result: result.Bind(types.Varying), Task: q.Has(syntax.Task), Unmasked: q.Has(syntax.Unmasked)}
	valid := true
	for _, p := range d.Params {
		param := c.parameter(p)
		sig.Params = append(sig.Params, param)
		valid = valid && !param.Type.IsInvalid()
	}
	switch {
	case result.Kind == types.Array || result.Kind == types.Function || result.Rate.IsSOA():
		return c.failType(d, "a function cannot return '%s'; return a pointer or a struct", result)
	case sig.Task && result.Kind != types.Void:
		return c.failType(d, "a task must return void, not '%s'", sig.Result)
	case !valid:
		return invalidType()
	}
	return types.FunctionOf(sig)
}

func (c *checker) parameter(p *syntax.Param) types.Param {
	c.forbid(p.Specs, p.Specs.Qualifiers&(storageQualifiers|functionQualifiers&^(syntax.Unmasked|syntax.Task)), "a parameter")
	t := c.derive(c.specifiedType(p.Specs, ""), p.Specs, p.Declarator.Derived).Bind(types.Varying)
	param := types.Param{Field: types.Field{Pos: p.Pos}}
	if name := p.Declarator.Name; name != nil {
		param.Name, param.Pos = name.Name, name.Pos
	}
	switch {
	case t.Kind == types.Void || t.Kind == types.Struct && t.Rate.IsSOA():
		t = c.failType(p, "a parameter cannot have type '%s'", t)
	case t.Kind == types.Array && t.Elem.Kind == types.Array && !t.Elem.IsComplete():
		t = c.failType(p, "only the first dimension of an array parameter may lack a size")
	case t.Kind == types.Array:
		param.Written, t = t, types.PointerTo(t.Elem, types.Uniform)
	case t.Kind == types.Function:
		t = types.PointerTo(t, types.Varying)
	}
	param.Type = t
	c.attributes(onParameter, t, p.Specs.Attributes, p.Declarator.Attributes)
	return param
}
