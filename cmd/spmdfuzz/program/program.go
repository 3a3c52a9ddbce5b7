// Package program generates small, well-defined ISPC programs from a seed, with
// inputs to run them on, and shrinks them. It imports only spmdcfg.
//
// Every integer expression carries the span of its values. An index, a divisor
// or a signed operand is forced into a safe span only where it may leave one, so
// that most code looks as a person would write it.
package program

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// MaxBuffers is the most pointers that a program takes.
const MaxBuffers = 24

// Program is one export function, and what it needs. Its parameters are the
// uniform ints n and k, and then a pointer for each of Buffers.
type Program struct {
	Seed uint64
	Name string // of the function, and the prefix of every other global name
	// Scalar is set if no result depends on the gang, so that C gives the same.
	Scalar bool

	globals, body *node
	buffers       []*Buffer
}

// Prelude must come before the C form of any program.
const Prelude = `#include <stdbool.h>
#include <stdint.h>
#define uniform
#define varying
#define export
#define noinline
#define cif if
#define cfor for
#define programIndex 0
#define programCount 1
#define reduce_add(x) (x)
#define reduce_min(x) (x)
#define reduce_max(x) (x)
#define sqrt __builtin_elementwise_sqrt
#define floor __builtin_elementwise_floor
#define ceil __builtin_elementwise_ceil
#define ORDERED(T) \
    static T min_##T(T a, T b) { return a < b ? a : b; } \
    static T max_##T(T a, T b) { return a > b ? a : b; }
#define INTEGER(T) typedef T##_t T; typedef u##T##_t u##T; ORDERED(T) ORDERED(u##T)
INTEGER(int8) INTEGER(int16) INTEGER(int32) INTEGER(int64) ORDERED(float) ORDERED(double)
`

// ISPC is the program's source.
func (p *Program) ISPC() string { return p.source(false) }

// C is the source of a Scalar program's twin. It needs Prelude, clang and -fwrapv.
func (p *Program) C() string { return p.source(true) }

func (p *Program) source(inC bool) string {
	params := []string{"uniform int n", "uniform int k"}
	for _, b := range p.Buffers() {
		params = append(params, b.parameter())
	}
	return indent(fmt.Sprintf("%sexport void %s(%s) {\n%s}\n", p.globals.text(inC), p.Name, strings.Join(params, ", "), p.body.text(inC)))
}

var bufferName = regexp.MustCompile(`\bb\d+\b`)

// Buffers are the arrays that the program takes.
func (p *Program) Buffers() []*Buffer {
	used := bufferName.FindAllString(p.body.text(false), -1)
	return slices.DeleteFunc(slices.Clone(p.buffers), func(b *Buffer) bool { return !slices.Contains(used, b.Name) })
}

// indent lays out lines by the braces that end and start them.
func indent(text string) string {
	var out strings.Builder
	depth := 0
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "}") {
			depth--
		}
		out.WriteString(strings.Repeat("    ", depth) + line)
		if strings.HasSuffix(line, "{\n") {
			depth++
		}
	}
	return out.String()
}
