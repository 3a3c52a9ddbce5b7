package build

import (
	"encoding/binary"
	"slices"

	"spmdc/frontend/typed"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

// global gives the IR global for a variable with static storage.
func (b *builder) global(v *typed.Var) *spmdcfg.Global {
	if g := b.globals[v]; g != nil {
		return g
	}
	g := &spmdcfg.Global{
		Name: v.Name, Pos: v.Pos, Size: b.layout.Size(v.Type), Align: max(v.Align, b.layout.Align(v.Type)),
		Internal: v.Storage == typed.Static, Extern: v.Storage == typed.External, Const: v.Type.Const,
	}
	if !g.Internal || b.cfg.Debug && v.Pos != 0 {
		g.Data = b.dataType(v.Type)
	}
	b.globals[v] = g
	b.module.Globals = append(b.module.Globals, g)
	if v.Value != nil {
		b.pending = append(b.pending, func() { b.encode(g, 0, v.Type, v.Value) })
	}
	return g
}

// encode lays a folded value out as a t, at an offset in g.
func (b *builder) encode(g *spmdcfg.Global, offset int64, t *types.Type, x *typed.Expr) {
	switch t = t.Spread(); {
	case t.IsAggregate():
		for i, member := range x.Args {
			b.encode(g, offset+b.layout.Offset(t, i), t.Member(i), member)
		}
	case t.IsVarying():
		one := t.WithRate(types.Uniform)
		for lane := range b.layout.Width {
			value := x
			if x.Kind == typed.Lanes {
				value = x.Args[lane]
			}
			b.encode(g, offset+int64(lane)*t.IR().Size(), one, value)
		}
	case x.Kind == typed.FuncAddress:
		g.Relocs = append(g.Relocs, spmdcfg.Reloc{Offset: offset, Addend: x.Int, Func: b.function(x.Func)})
	case x.Kind == typed.StaticAddress:
		g.Relocs = append(g.Relocs, spmdcfg.Reloc{Offset: offset, Addend: x.Int, Global: b.global(x.Var)})
	case x.Int != 0:
		g.Init = append(g.Init, make([]byte, offset-int64(len(g.Init)))...)
		g.Init = binary.LittleEndian.AppendUint64(g.Init, uint64(x.Int))[:offset+t.IR().Size()]
	}
}

// text gives a constant that holds a C string.
func (b *builder) text(s string) *spmdcfg.Global {
	if b.texts[s] == nil {
		b.texts[s] = &spmdcfg.Global{Name: "text", Size: int64(len(s)) + 1, Align: 1, Internal: true, Const: true, Init: append([]byte(s), 0)}
		b.module.Globals = append(b.module.Globals, b.texts[s])
	}
	return b.texts[s]
}

// uniformTable gives a uniform copy of v, or nil unless v is a constant array
// of varying scalars whose lanes all agree. "const float weights[] = {...}" is
// such an array, and a lookup in the copy is cheaper.
func (b *builder) uniformTable(v *typed.Var) *typed.Var {
	if !v.Type.Const || !v.Type.IsVarying() || v.Value == nil {
		return nil
	}
	table, known := b.tables[v]
	if !known {
		if lanesAgree(v.Value) {
			table = &typed.Var{Name: v.Name, Type: v.Type.WithRate(types.Uniform), Storage: typed.Static, Value: v.Value}
		}
		b.tables[v] = table
	}
	return table
}

func lanesAgree(x *typed.Expr) bool {
	return x.Kind != typed.Lanes && !slices.ContainsFunc(x.Args, func(member *typed.Expr) bool { return !lanesAgree(member) })
}
