package check

import (
	"slices"

	"spmdc/frontend/source"
	"spmdc/frontend/syntax"
	"spmdc/frontend/typed"
)

// cFunctions are the C functions that each construct of the language calls.
var cFunctions = map[string][]string{
	"print":  {"printf", "fflush"},
	"assert": {"printf", "fflush", "abort"},
	"new":    {"posix_memalign", "_aligned_malloc"},
	"delete": {"free", "_aligned_free"},
}

// cNeed is the first place where the program needs a C function.
type cNeed struct {
	symbol, user string
	pos          source.Pos
}

// needC records that a construct is used.
func (c *checker) needC(at syntax.Node, construct string) {
	for _, symbol := range cFunctions[construct] {
		if !slices.ContainsFunc(c.needs, func(n cNeed) bool { return n.symbol == symbol }) {
			c.needs = append(c.needs, cNeed{symbol, construct, at.Span().Pos})
		}
	}
}

// checkCNames reports the symbols that would have two meanings in one object.
func (c *checker) checkCNames() {
	for _, need := range c.needs {
		if set := c.file.funcs[need.symbol]; set != nil {
			if i := slices.IndexFunc(set.funcs, func(f *function) bool { return f.Export }); i >= 0 {
				c.diags.Errorf(set.funcs[i].Pos, "'%s' cannot be exported, because '%s' calls C's function of that name", need.symbol, need.user).
					Notef(need.pos, "it is used here")
			}
		}
	}
	needs := c.needs
	for _, f := range c.functions {
		// A variable and a function in one scope have been reported already.
		if f.hasPlainName() && (f.used || f.definition != nil) && (f.Library || c.file.values[f.Name] == nil) {
			needs = append(needs, cNeed{f.Name, f.Name, f.Pos})
		}
	}
	for _, need := range needs {
		if v := c.globals[need.symbol]; v != nil && v.Storage != typed.Static {
			c.diags.Errorf(v.Pos, "the variable '%s' has the symbol of a C function that the program needs", v.Name).
				Notef(need.pos, "'%s' needs it here; rename the variable, or make it static", need.user)
		}
	}
}
