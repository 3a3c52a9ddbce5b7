package check

import (
	"maps"
	"slices"

	"spmdc/frontend/syntax"
	"spmdc/frontend/types"
)

const maxAlignment = 1 << 16

// subject is a set of the things that an attribute can be put on.
type subject uint8

const (
	onVariable subject = 1 << iota
	onParameter
	onMember
	onStruct
	onTypedef
	onFunction
)

var attributeSubjects = map[string]struct {
	subjects subject
	text     string
}{
	"aligned":       {onVariable | onStruct | onTypedef, "a variable or a struct"},
	"noescape":      {onParameter, "a parameter"},
	"address_space": {onVariable | onParameter | onFunction | onTypedef | onMember, "a pointer"},
	"unmangled":     {onFunction, "a function"},
	"cdecl":         {onFunction, "a function"},
	"external_only": {onFunction, "a function"},
	"deprecated":    {onFunction, "a function"},
	"memory":        {onFunction, "a function"},
	"safe":          {onFunction, "a function"},
}

// attributeSet is what a declaration's attributes ask for.
type attributeSet struct {
	align                               int64
	unmangled, externalOnly, deprecated bool
	advice                              string // for the users of a deprecated function
}

// attributes checks the attributes of something with type t.
func (c *checker) attributes(on subject, t *types.Type, lists ...[]*syntax.Attribute) attributeSet {
	var set attributeSet
	for _, list := range lists {
		for _, a := range list {
			rule, known := attributeSubjects[a.Name.Name]
			switch {
			case !known:
				c.suggest(c.warnf(a.Name, "unknown attribute '%s' is ignored", a.Name.Name), a.Name.Name,
					func() []string { return slices.Collect(maps.Keys(attributeSubjects)) })
			case rule.subjects&on == 0:
				c.warnf(a.Name, "the attribute '%s' is ignored here; it applies only to %s", a.Name.Name, rule.text)
			case !t.IsInvalid():
				c.attribute(&set, a, t)
			}
		}
	}
	return set
}

func (c *checker) attribute(set *attributeSet, a *syntax.Attribute, t *types.Type) {
	switch a.Name.Name {
	case "aligned":
		set.align = max(set.align, c.alignment(a))
	case "noescape":
		if t.Kind != types.Pointer && t.Kind != types.Reference || t.IsVarying() {
			c.errorf(a, "the attribute 'noescape' needs a uniform pointer, not '%s'", t)
		}
	case "address_space":
		c.warnf(a, "the attribute 'address_space' is ignored: a CPU has one address space")
	case "unmangled":
		set.unmangled = true
	case "external_only":
		set.externalOnly = true
	case "deprecated":
		set.deprecated = true
		if len(a.Args) > 0 {
			if text, ok := a.Args[0].(*syntax.StringLit); ok {
				set.advice = text.Value
			}
		}
	}
}

func (c *checker) alignment(a *syntax.Attribute) int64 {
	if len(a.Args) != 1 {
		c.errorf(a, "the attribute 'aligned' takes one argument, as in aligned(32)")
		return 0
	}
	n, _ := c.length(a.Args[0], "an alignment", maxAlignment)
	if n&(n-1) != 0 {
		c.errorf(a.Args[0], "an alignment must be a power of two, not %d", n)
		return 0
	}
	return n
}
