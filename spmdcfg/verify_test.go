package spmdcfg

import (
	"strings"
	"testing"
)

func inFunction(lines ...string) string {
	return "func @f(%p:ptr, %v:i32 varying) {\n" + strings.Join(lines, "\n") + "\n}\nfunc @g(i32)\n"
}

var invalidModules = []struct{ text, want string }{
	{"width 6", "not a power of two"},
	{"global @g size=1 align=1 init=0102", "exceed its size"},
	{"global @g size=8 align=8 relocs=[(offset=4 global=@g)]", "out of bounds"},
	{"global @g size=8 align=8 relocs=[()]", "must name one symbol"},
	{"func @f(): i32 {}", "differs in number or type"},
	{"func @f(%v:i32 varying): i32 { yield %v }", "result must be uniform"},
	{inFunction("%x:i32 = add %x, 1"), "at `%2:i32 = add %2, 1`: operand 1 is not in scope"},
	{inFunction("block { %x:i32 = lane }", "store %p, %x"), "operand 2 is not in scope"},
	{inFunction("if true { %x:i32 = lane } else { store %p, %x }"), "not in scope"},
	{inFunction("%r:i32 = block { yield %r }"), "carried value 1 is not in scope"},
	{inFunction("foreach 0, 1 (%i:i32) {}", "store %p, %i"), "not in scope"},
	{inFunction("%x:i64 = add %v, %v"), "wrong operands"},
	{inFunction("%x:i32 = fadd %v, %v"), "wrong operands"},
	{inFunction("%x:i32 = add %v"), "wrong operands"},
	{inFunction("%x:i8 = zext %v"), "wrong operands"},
	{inFunction("%x:i32 = reduce[fadd] %v"), "wrong operands"},
	{inFunction("%x:ptr = slot[size=4]"), "wrong operands"},
	{inFunction("store whole %p, %v"), "wrong operands"},
	{inFunction("%r:i32 = loadrow[2] %p", "%x:i32 = element[2] %r"), "wrong operands"},
	{inFunction("storerow %p, %v, 1.0"), "wrong operands"},
	{inFunction("call @g"), "wrong operands"},
	{inFunction("if %v {}"), "wrong operands"},
	{inFunction("foreach 0, 1 (%i:i32, %s:i32 = 0) { yield %s }"), "wrong operands"},
	{inFunction("%r:i32 = if true { yield 1 }"), "differs in number or type"},
	{inFunction("loop ^l (%i:i32 = 0) { yield 1.0 }"), "differs in number or type"},
	{inFunction("loop ^l { exit ^l 1 }"), "differs in number or type"},
	{inFunction("block ^b {}", "block { exit ^b }"), "not an enclosing block"},
	{inFunction("block ^b { unmasked { exit ^b } }"), "crosses a foreach or unmasked"},
	{inFunction("loop ^l { foreach 0, 1 (%i:i32) { if true { exit ^l } } }"), "crosses a foreach or unmasked"},
	{inFunction("foreach 0, %v (%i:i32) {}"), "operand 2 must be uniform"},
	{inFunction("%x:i32 = extract %v, %v"), "operand 2 must be uniform"},
	{inFunction("call @g, %v"), "operand 2 must be uniform"},
}

func TestVerifyRejectsText(t *testing.T) {
	for _, c := range invalidModules {
		if err := Verify(mustParse(t, c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v; want %q for\n%s", err, c.want, c.text)
		}
	}
}

// These are the mistakes of a pass, which text cannot express.
func TestVerifyRejectsEdits(t *testing.T) {
	for want, edit := range map[string]func(m *Module, block, call *Value){
		"@f is defined twice":    func(m *Module, _, _ *Value) { m.Funcs[1].Name = "f" },
		"not in the module":      func(m *Module, _, _ *Value) { m.Funcs = m.Funcs[:1] },
		"differ from its sig":    func(m *Module, _, _ *Value) { m.Funcs[0].Sig.Params = nil },
		"did not make":           func(m *Module, _, call *Value) { call.Args[1] = m.Funcs[1].Const(I32, 1) },
		"has no value":           func(_ *Module, _, call *Value) { call.Args[1] = nil },
		"its ID is not its own":  func(_ *Module, block, call *Value) { call.ID = block.ID },
		"awaits its replacement": func(_ *Module, block, call *Value) { call.ReplaceWith(block) },
		"wrong Op, Owner":        func(_ *Module, block, _ *Value) { block.Results[0].Owner = nil },
	} {
		m := mustParse(t, inFunction("%r:i32 = block { yield 1 }", "call @g, %r"))
		values := m.Funcs[0].Body.Values
		edit(m, values[0], values[1])
		if err := Verify(m); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}
