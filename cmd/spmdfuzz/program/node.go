package program

import (
	"fmt"
	"strings"
)

// node is a piece of source text. The tree records just what shrinking needs:
// which pieces may go, and which may stand in for others.
type node struct {
	role  role
	parts []any // each a *node, a dialects, or something to print

	// Of an expression.
	t       scalar
	span    span
	varying bool // by its type
}

type role uint8

const (
	fragment   role = iota // stays as it is
	expression             // may become a constant, or an expression within it
	compound               // a statement that may become a list within it
	list                   // may lose any part
)

// dialects is text that ISPC and C spell differently.
type dialects struct{ ispc, c string }

// text makes a fragment by putting args in place of the dollar signs in format.
func text(format string, args ...any) *node {
	n := &node{}
	for i, piece := range strings.Split(format, "$") {
		if i > 0 {
			n.parts = append(n.parts, args[i-1])
			if child, ok := args[i-1].(*node); ok && child.varying {
				n.varying = true
			}
		}
		n.parts = append(n.parts, piece)
	}
	return n
}

// expr makes an expression of type t whose values lie in s, or wrap if t cannot hold them.
func expr(t scalar, s span, format string, args ...any) *node {
	n := text(format, args...)
	if n.role, n.t, n.span = expression, t, s; !t.holds(s) {
		n.span = t.span()
	}
	return n
}

// typed sets the variability of n's type.
func (n *node) typed(varying bool) *node {
	n.varying = varying
	return n
}

func statement(format string, args ...any) *node {
	n := text(format+"\n", args...)
	n.role = compound
	return n
}

func listOf(statements ...*node) *node {
	n := &node{role: list}
	n.add(statements...)
	return n
}

func (n *node) add(statements ...*node) {
	for _, s := range statements {
		n.parts = append(n.parts, s)
	}
}

// joined puts a separator between items.
func joined[T any](separator string, items []T) *node {
	args := make([]any, len(items))
	for i, item := range items {
		args[i] = item
	}
	return text(strings.TrimSuffix(strings.Repeat("$"+separator, len(items)), separator), args...)
}

func (n *node) text(inC bool) string {
	var out strings.Builder
	n.write(&out, inC)
	return out.String()
}

func (n *node) write(out *strings.Builder, inC bool) {
	for _, part := range n.parts {
		switch part := part.(type) {
		case *node:
			part.write(out, inC)
		case dialects:
			if inC {
				out.WriteString(part.c)
			} else {
				out.WriteString(part.ispc)
			}
		default:
			fmt.Fprint(out, part)
		}
	}
}
