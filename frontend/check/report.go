package check

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"spmdc/frontend/source"
	"spmdc/frontend/syntax"
	"spmdc/frontend/typed"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

const (
	maxBacktrace   = 6  // instances named under one error
	maxSuggestions = 50 // searches for a similar name, each of which reads every name in scope
)

// errorf reports an error at a node.
func (c *checker) errorf(at syntax.Node, format string, args ...any) *source.Diagnostic {
	if c.trial != nil {
		if c.trial.failure == "" {
			c.trial.failure = fmt.Sprintf(format, args...)
		}
		return &source.Diagnostic{}
	}
	return c.diags.Errorf(at.Span().Pos, format, args...).Underline(at.Span())
}

// warnf reports a warning about the user's code.
func (c *checker) warnf(at syntax.Node, format string, args ...any) *source.Diagnostic {
	if c.trial != nil || c.inLibrary {
		return &source.Diagnostic{}
	}
	return c.diags.Warnf(at.Span().Pos, format, args...).Underline(at.Span())
}

// fail reports an error and gives an invalid expression.
func (c *checker) fail(at syntax.Node, format string, args ...any) *typed.Expr {
	c.errorf(at, format, args...)
	return invalid()
}

// failType reports an error and gives an invalid type.
func (c *checker) failType(at syntax.Node, format string, args ...any) *types.Type {
	c.errorf(at, format, args...)
	return invalidType()
}

// backtrace names, under each of the messages about an instance, the uses that led to it.
func backtrace(instance *function, messages []*source.Diagnostic) {
	for _, d := range messages {
		for f := instance; f != nil; f = f.user {
			if instance.depth-f.depth < maxBacktrace-1 || f.user == nil {
				d.Notef(f.firstUse, "in '%s', needed here", f.title())
			}
		}
	}
}

// suggest adds a note with the candidate that is nearest to a misspelled name.
func (c *checker) suggest(d *source.Diagnostic, name string, candidates func() []string) {
	if ours := spellingOf(name); ours != "" {
		d.Notef(0, "did you mean '%s'?", ours)
		return
	}
	if c.suggestions++; c.suggestions > maxSuggestions {
		return
	}
	if best := source.Nearest(name, candidates()); best != "" {
		d.Notef(0, "did you mean '%s'?", best)
	}
}

// foreignNames are names from C and the shading languages, and what does their job here.
var foreignNames = map[string]string{
	"printf": `print("%", x)`, "malloc": "uniform new", "free": "delete", "nullptr": "NULL", "M_PI": "PI",
	"char": "int8", "short": "int16", "long": "int64", "half": "float16",
}

var foreignVector = regexp.MustCompile(`^(float|double|u?int|bool)([234])$`)

// spellingOf gives ISPC's way to write a name from another language, or nothing.
func spellingOf(name string) string {
	if foreignVector.MatchString(name) {
		return foreignVector.ReplaceAllString(name, "$1<$2>")
	}
	return foreignNames[name]
}

// valueNames lists what an expression could name here.
func (c *checker) valueNames() []string {
	var names []string
	for s := c.scope; s != nil; s = s.outer {
		names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(s.values)), maps.Keys(s.funcs))
	}
	if c.cfg.Library != nil {
		names = append(names, c.cfg.Library.Names()...)
	}
	return names
}

// typeNames lists the types that have a name here.
func (c *checker) typeNames() []string {
	names := slices.Collect(maps.Keys(basicKinds))
	for s := c.scope; s != nil; s = s.outer {
		names = slices.AppendSeq(names, maps.Keys(s.types))
	}
	return append(names, "int", "uint")
}

// explainVarying marks x in d with the reason why it is varying.
func (c *checker) explainVarying(d *source.Diagnostic, x *typed.Expr) *source.Diagnostic {
	cause := varyingCause(x)
	reason := ""
	switch {
	case cause.Kind == typed.Variable && c.origins[cause.Var] != "":
		reason = fmt.Sprintf("'%s' is %s", cause.Var.Name, c.origins[cause.Var])
	case cause.Kind == typed.Variable:
		reason = fmt.Sprintf("'%s' is not declared uniform", cause.Var.Name)
		d.Notef(cause.Var.Pos, "'%s' is declared here, as '%s'", cause.Var.Name, cause.Var.Type)
	case cause.Kind == typed.Operation && cause.Op == spmdcfg.OpLane:
		reason = "programIndex differs in each lane"
	case cause.Kind == typed.Call && cause.Args[0].Func != nil:
		reason = fmt.Sprintf("'%s' returns '%s'", cause.Args[0].Func.Name, cause.Type)
	case cause.Kind == typed.Member:
		reason = fmt.Sprintf("the member '%s' is varying", cause.Args[0].Type.Record.Fields[cause.Int].Name)
	case cause.Kind == typed.Deref:
		reason = fmt.Sprintf("it is read through a '%s'", cause.Args[0].Type)
	default:
		return d.Labelf(x.Range, "varying")
	}
	return d.Labelf(x.Range, "varying, because %s", reason)
}

// varyingCause finds the innermost part of x that makes it varying.
func varyingCause(x *typed.Expr) *typed.Expr {
	if isReference(x) {
		return x.Args[0]
	}
	args := x.Args
	if x.Kind == typed.Call && (args[0].Func == nil || !args[0].Func.Library) {
		args = args[:1]
	}
	for _, arg := range args {
		broadcast := arg.Kind == typed.Const || arg.Kind == typed.Convert && !arg.Args[0].Type.IsVarying()
		if arg.Type.IsVarying() && !broadcast {
			return varyingCause(arg)
		}
	}
	return x
}

// plural counts something.
func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
