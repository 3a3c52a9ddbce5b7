package preprocess

import "strings"

// condition is an #if whose #endif has not come yet.
type condition struct {
	opener  Token
	taken   bool // one of its arms has been chosen
	sawElse bool
}

// beginConditional obeys #if, #ifdef and #ifndef.
func (p *preprocessor) beginConditional(directive Token) {
	f := p.file()
	line := p.restOfLine()
	if directive.Text == "ifndef" && len(f.conditions) == 0 && len(line) == 1 {
		f.guard = line[0].Text
	}
	taken := p.holds(directive, line)
	f.conditions = append(f.conditions, condition{opener: directive, taken: taken})
	if !taken {
		p.skipArms()
	}
}

// continueConditional obeys #elif, #else and #endif. It reports whether to skip the text that follows.
func (p *preprocessor) continueConditional(directive Token) (skip bool) {
	f := p.file()
	line := p.restOfLine()
	if len(f.conditions) == 0 {
		p.errorf(directive.Range, "#%s without #if", directive.Text)
		return false
	}
	if directive.Text == "endif" {
		p.ignoreRest(directive, line)
		f.conditions = f.conditions[:len(f.conditions)-1]
		return false
	}
	if len(f.conditions) == 1 {
		f.guard = ""
	}
	c := &f.conditions[len(f.conditions)-1]
	if c.sawElse {
		p.errorf(directive.Range, "#%s after #else", directive.Text).Notef(c.opener.Pos, "the conditional starts here")
	}
	if directive.Text == "else" {
		p.ignoreRest(directive, line)
		c.sawElse = true
	}
	if c.taken {
		return true
	}
	c.taken = c.sawElse || p.holds(directive, line)
	return !c.taken
}

// skipArms skips to the next arm that the innermost conditional takes, or past its end.
func (p *preprocessor) skipArms() {
	f := p.file()
	depth := 0
	for t := f.next(); t.Kind != EOF; t = f.next() {
		if !t.is("#") || !t.StartsLine() {
			continue
		}
		f.inDirective = true
		switch name := f.next(); name.Text {
		case "if", "ifdef", "ifndef":
			depth++
		case "elif", "elifdef", "elifndef", "else", "endif":
			if depth == 0 && !p.continueConditional(name) {
				return
			}
			if name.Text == "endif" {
				depth--
			}
		}
		f.inDirective = false
	}
}

// holds evaluates the condition of an #if, #ifdef, #ifndef or their #elif forms.
func (p *preprocessor) holds(directive Token, line []Token) bool {
	if !strings.HasSuffix(directive.Text, "def") {
		return p.evaluate(directive, line)
	}
	name, ok := p.macroName(directive, line)
	if !ok {
		return false
	}
	p.ignoreRest(directive, line[1:])
	return p.isDefined(name.Text) != strings.HasSuffix(directive.Text, "ndef")
}

func (p *preprocessor) isDefined(name string) bool {
	return p.macros[name] != nil || name == "__has_include"
}

// conditionOperator replaces "defined NAME" or "__has_include(file)" with 1 or 0.
func (p *preprocessor) conditionOperator(operator Token) Token {
	var holds bool
	if operator.Text == "defined" {
		holds = p.definedOperand(operator)
	} else {
		holds = p.hasIncludeOperand(operator)
	}
	operator.Kind, operator.Text = Number, "0"
	if holds {
		operator.Text = "1"
	}
	return operator
}

func (p *preprocessor) definedOperand(operator Token) bool {
	name, closed := p.nextUnexpanded(), true
	if name.is("(") {
		name = p.nextUnexpanded()
		closed = p.nextUnexpanded().is(")")
	}
	if name.Kind != Word || !closed {
		p.fatalf(operator.Pos, "'defined' needs a macro's name, alone or in parentheses")
	}
	return p.isDefined(name.Text)
}

func (p *preprocessor) hasIncludeOperand(operator Token) bool {
	var operand []Token
	t := p.nextUnexpanded()
	if t.is("(") {
		for t = p.nextUnexpanded(); t.Kind != EOF && !t.is(")"); t = p.nextUnexpanded() {
			operand = append(operand, t)
		}
	}
	p.charge(operator.Pos, len(operand))
	if len(operand) > 0 && operand[0].Kind == Word {
		operand = p.expandAll(operand)
	}
	name, rest, ok := headerName(operand)
	if !ok || len(rest) > 0 || !t.is(")") {
		p.fatalf(operator.Pos, `__has_include needs a "file" or a <file> in parentheses`)
	}
	return p.find(name) != nil
}
