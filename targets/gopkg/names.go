package gopkg

import (
	"go/token"
	"go/types"
	"strings"
	"unicode"
)

// scope hands out Go identifiers, each once.
type scope map[string]bool

// newScope makes a scope in which some names are taken.
func newScope(taken ...string) scope {
	s := scope{}
	for _, name := range taken {
		s[name] = true
	}
	return s
}

// claim takes name, with underscores added until it hides nothing.
func (s scope) claim(name string) string {
	for s[name] || token.IsKeyword(name) || types.Universe.Lookup(name) != nil {
		name += "_"
	}
	s[name] = true
	return name
}

// exported spells soft_scale or SOFT_SCALE as SoftScale.
func exported(name string) string {
	var b strings.Builder
	words := strings.FieldsFunc(name, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for _, word := range words {
		if len(words) > 1 && name == strings.ToUpper(name) {
			word = strings.ToLower(word)
		}
		b.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	if !token.IsExported(b.String()) {
		return "X" + b.String()
	}
	return b.String()
}

// local spells row_count as rowCount, and keeps clear of the package's own names.
func local(name string) string {
	spelled := exported(name)
	if spelled == strings.ToUpper(spelled) {
		spelled = strings.ToLower(spelled)
	}
	if spelled = strings.ToLower(spelled[:1]) + spelled[1:]; strings.HasPrefix(spelled, "spmd") {
		return spelled + "_"
	}
	return spelled
}

// comment turns text into a Go comment, each line ending in a newline.
func comment(text string) string {
	var b strings.Builder
	for line := range strings.Lines(strings.TrimSpace(strings.ToValidUTF8(text, "?"))) {
		line = strings.Map(func(r rune) rune {
			if unicode.IsGraphic(r) || r == '\t' {
				return r
			}
			return -1
		}, line)
		// The space keeps a line from being a directive, but for the old form of a build constraint.
		b.WriteString("// " + strings.ReplaceAll(line, "+build", "+ build") + "\n")
	}
	return b.String()
}
