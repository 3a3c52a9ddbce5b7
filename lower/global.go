package lower

import (
	"fmt"

	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
)

// global defines or declares a variable with static storage.
func (m *module) global(g *spmdcfg.Global) {
	m.out.Claim(g.Name)
	kind := "global"
	if g.Const {
		kind = "constant"
	}
	name, align, kind := llvmir.Symbol(g.Name).Text, max(g.Align, 1), visibility(g.Hidden || g.Weak)+kind
	switch {
	case g.Extern && g.Const && len(g.Init)+len(g.Relocs) > 0:
		m.out.Linef("%s = available_externally %s %s, align %d", name, kind, initializer(g), align)
		return
	case g.Extern:
		m.out.Linef("%s = external %s %s, align %d", name, kind, llvmir.Bytes(g.Size), align)
		return
	case g.Internal:
		kind = "internal " + kind
	case g.Weak:
		kind = "common " + kind
	}
	m.out.Linef("%s = %s %s, align %d%s", name, kind, initializer(g), align, m.debug.global(g))
}

func visibility(hidden bool) string {
	if hidden {
		return "hidden "
	}
	return ""
}

// initializer spells g's contents as runs of bytes, addresses and zeros.
func initializer(g *spmdcfg.Global) llvmir.Value {
	var parts []llvmir.Value
	var at int64
	fillTo := func(end int64) {
		if known := min(end, int64(len(g.Init))); at < known {
			parts = append(parts, bytesConstant(g.Init[at:known]))
			at = known
		}
		if at < end {
			parts = append(parts, llvmir.Zero(llvmir.Bytes(end-at)))
		}
		at = end
	}
	for _, r := range g.Relocs {
		fillTo(r.Offset)
		parts = append(parts, relocation(r))
		at += spmdcfg.Ptr.Size()
	}
	fillTo(g.Size)
	if len(parts) == 1 {
		return parts[0]
	}
	types := make([]llvmir.Type, len(parts))
	for i, part := range parts {
		types[i] = part.Type
	}
	return llvmir.Value{Type: llvmir.Type{Scalar: "<{" + llvmir.List(types) + "}>"}, Text: "<{" + llvmir.List(parts) + "}>"}
}

func bytesConstant(data []byte) llvmir.Value {
	return llvmir.Value{Type: llvmir.Bytes(int64(len(data))), Text: "c" + llvmir.Quote(string(data))}
}

func relocation(r spmdcfg.Reloc) llvmir.Value {
	if r.Func != nil {
		return llvmir.Symbol(r.Func.Name)
	}
	target := llvmir.Symbol(r.Global.Name)
	if r.Addend != 0 {
		target.Text = fmt.Sprintf("getelementptr (i8, %s, i64 %d)", target, r.Addend)
	}
	return target
}

// table returns the address of a constant of lowering's own, making it on first use.
func (m *module) table(name string, contents func() []byte) llvmir.Value {
	symbol := llvmir.Symbol(name)
	if m.out.Claim(name) {
		m.out.Linef("%s = private unnamed_addr constant %s, align 64", symbol.Text, bytesConstant(contents()))
	}
	return symbol
}
