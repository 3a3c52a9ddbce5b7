package syntax

// meaning is as much as the parser needs to know of a name.
type meaning uint8

const (
	undeclared meaning = iota
	variable           // or function, or constant
	typeAlias          // any name for a type
	template

	// The parser looks up neither of these.
	field
	nothing // a type in a cast declares nothing
)

// scopes maps the names in sight to their meanings.
type scopes struct {
	meanings map[string]meaning
	hidden   []binding // what each declaration replaced, oldest first
}

type binding struct {
	name    string
	meaning meaning
}

func (s *scopes) declare(name string, m meaning) {
	s.hidden = append(s.hidden, binding{name, s.meanings[name]})
	s.meanings[name] = m
}

// open starts a scope, and returns the argument for close.
func (s *scopes) open() int { return len(s.hidden) }

// close forgets the declarations since the call of open that returned mark.
func (s *scopes) close(mark int) {
	for i := len(s.hidden) - 1; i >= mark; i-- {
		s.meanings[s.hidden[i].name] = s.hidden[i].meaning
	}
	s.hidden = s.hidden[:mark]
}

func (p *parser) isType(name string) bool {
	m := p.scopes.meanings[name]
	return m == typeAlias || m == undeclared && p.cfg.IsType != nil && p.cfg.IsType(name)
}

// startsType reports whether the token n places ahead starts a type or a declaration.
func (p *parser) startsType(n int) bool {
	switch t := p.ahead(n); t.Type {
	case basicToken:
		return true
	case qualifierToken:
		return p.ahead(n+1).Value != "new"
	case keywordToken:
		return isTypeKeyword(t.Value)
	case identToken:
		return p.isType(t.Value)
	}
	return false
}

// looksLikeType reports whether the token n places ahead is an undeclared name
// that only a type could make sense of. The checker reports it as unknown.
func (p *parser) looksLikeType(n int) bool {
	if t := p.ahead(n); t.Type != identToken || p.scopes.meanings[t.Value] != undeclared {
		return false
	}
	switch next := p.ahead(n + 1); {
	case next.Type == identToken || next.Type == qualifierToken || next.Type == basicToken:
		return !p.unit.Tokens[next.Pos.Offset].StartsLine()
	case next.Value == "*":
		after := p.ahead(n + 2)
		return after.Value == ")" || after.Type == qualifierToken || after.Type == identToken && p.ahead(n+3).Value == "="
	}
	return false
}
