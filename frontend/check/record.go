package check

import (
	"math"

	"spmdc/frontend/syntax"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

const (
	maxStructDepth   = 256
	maxStructMembers = 1 << 16
)

func (c *checker) structType(spec *syntax.StructSpec, doc string) *types.Type {
	t := c.structNamed(spec)
	if !spec.Defined || t.IsInvalid() {
		return t
	}
	r := t.Record
	r.Pos, r.Doc = spec.Pos, doc
	r.Align = c.attributes(onStruct, t, spec.Attributes).align
	for _, decl := range spec.Fields {
		c.fields(r, decl)
	}
	r.Complete = true
	return t
}

// structNamed finds or declares the struct that spec speaks of.
func (c *checker) structNamed(spec *syntax.StructSpec) *types.Type {
	fresh := &types.Type{Kind: types.Struct, Record: &types.Record{Pos: spec.Pos}}
	if spec.Name == nil {
		return fresh
	}
	name := spec.Name.Name
	old := c.scope.types[name]
	if !spec.Defined {
		old = c.findType(name)
	}
	switch {
	case old == nil || old.typ.IsInvalid() && spec.Defined:
		fresh.Record.Name = name
		c.declareType(spec.Name, fresh)
		return fresh
	case old.typ.IsInvalid():
	case old.typ.Kind != types.Struct:
		c.errorf(spec.Name, "'%s' is not a struct", name).Notef(old.pos, "it is declared here")
	case spec.Defined && (old.typ.Record.Complete || len(old.typ.Record.Fields) > 0):
		c.errorf(spec.Name, "struct '%s' is already defined", name).Notef(old.typ.Record.Pos, "the earlier definition is here")
	default:
		return old.typ
	}
	return invalidType()
}

func (c *checker) fields(r *types.Record, decl *syntax.Declaration) {
	c.forbid(decl.Specs, decl.Specs.Qualifiers&(storageQualifiers|functionQualifiers&^(syntax.Unmasked|syntax.Task)), "a member")
	base := c.specifiedType(decl.Specs, decl.Doc)
	for _, d := range decl.Declarators {
		t := c.derive(base, decl.Specs, d.Derived)
		c.attributes(onMember, t, decl.Specs.Attributes, d.Attributes)
		if d.Init != nil {
			c.errorf(d.Init, "a member cannot have an initialiser")
		}
		if i, taken := r.Find(d.Name.Name); taken {
			c.redeclared(d.Name, r.Fields[i].Pos)
			continue
		}
		// An array without a size may end a struct, and takes no room in it.
		flexible := t.Kind == types.Array && t.Len == 0 && t.Elem.IsComplete()
		if last := len(r.Fields) - 1; last >= 0 && !r.Fields[last].Type.IsComplete() {
			c.errorf(d.Name, "no member can follow '%s', an array without a size", r.Fields[last].Name)
		}
		if !flexible && !c.requireSize(d.Name, t, "a member") || !c.nest(d.Name, r, t) {
			t = invalidType()
		}
		r.Add(types.Field{Name: d.Name.Name, Type: t, Pos: d.Name.Pos})
	}
}

// nest records that r holds a t, unless aggregates would then pass a limit.
func (c *checker) nest(at syntax.Node, r *types.Record, t *types.Type) bool {
	depth, members := 1, 1
	for ; t.IsSequence(); t = t.Elem {
		depth++
	}
	if t.Kind == types.Struct {
		depth, members = depth+t.Record.Depth, members+t.Record.Members
	}
	if r.Members+members > maxStructMembers {
		c.errorf(at, "this struct has more than %d members, counting those of the structs in it", maxStructMembers)
		return false
	}
	if depth > maxStructDepth {
		c.errorf(at, "structs and arrays nest more than %d deep here", maxStructDepth)
		return false
	}
	r.Depth, r.Members = max(r.Depth, depth), r.Members+members
	r.HasConst = r.HasConst || t.Const || t.Kind == types.Struct && t.Record.HasConst
	return true
}

func (c *checker) enumType(spec *syntax.EnumSpec, doc string) *types.Type {
	if !spec.Defined {
		old := c.findType(spec.Name.Name)
		if old == nil || old.typ.Kind != types.Enum && !old.typ.IsInvalid() {
			return c.failType(spec.Name, "'%s' is not an enum", spec.Name.Name)
		}
		return old.typ
	}
	t := &types.Type{Kind: types.Enum, Enum: &types.Enumeration{Pos: spec.Pos, Doc: doc}}
	if spec.Name != nil {
		t.Enum.Name = spec.Name.Name
		c.declareType(spec.Name, t)
	}
	next := int64(0)
	for _, e := range spec.Enumerators {
		if e.Value != nil {
			next, _ = c.integerConstant(c.value(e.Value), "the value of an enumerator")
		}
		if next < math.MinInt32 || next > math.MaxUint32 {
			c.errorf(e, "the value of '%s', %d, does not fit in 32 bits", e.Name.Name, next)
			next = 0
		}
		t.Enum.Enumerators = append(t.Enum.Enumerators, spmdcfg.Enumerator{Name: e.Name.Name, Value: next})
		c.declareValue(e.Name, &entity{value: literal(constant(t.WithRate(types.Uniform), next))})
		next++
	}
	return t
}
