package lower

import (
	"slices"

	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
)

// shiftedField is the nth element of a narrower type within each integer in x, counting from the low end.
func (f *function) shiftedField(x llvmir.Value, elem llvmir.Type, n int) llvmir.Value {
	if n > 0 {
		x = f.Binary("lshr", x, llvmir.Const(x.Type, int64(n*elem.ElemBits())))
	}
	return f.Resize(x, elem, false)
}

// field is shiftedField, by one permute for each pair of registers where the target
// has that. LLVM would narrow each register by itself and then join them.
func (f *function) field(x llvmir.Value, elem llvmir.Type, n int) llvmir.Value {
	parts := x.Type.ElemBits() / elem.ElemBits()
	p, ok := f.target.PairPermute(elem.ElemBits())
	if !ok || x.Type.Lanes*parts < 2*p.Lanes {
		return f.shiftedField(x, elem, n)
	}
	t := elem.Vector(p.Lanes)
	registers := f.Split(f.Bitcast(x, elem.Vector(x.Type.Lanes*parts)), p.Lanes)
	picks := llvmir.Series(t, func(lane int) int64 { return int64((lane*parts + n) % p.Entries) })
	var pieces []llvmir.Value
	for pair := range slices.Chunk(registers, 2) {
		pieces = append(pieces, f.Slice(f.Intrinsic(t, p.Intrinsic, pair[0], picks, pair[1]), 0, p.Entries/parts))
	}
	return f.Concat(pieces)
}

// hasNarrowForm reports whether LLVM may compute and narrow x in one: as a saturation, a distance, an average or an upper product.
func hasNarrowForm(x *spmdcfg.Value) bool {
	if x.Op == spmdcfg.OpLShr || x.Op == spmdcfg.OpAShr {
		return x.Args[0].Op == spmdcfg.OpMul || x.Args[1].Op == spmdcfg.OpConst && x.Args[1].Int == 1
	}
	return spmdcfg.OpSMin <= x.Op && x.Op <= spmdcfg.OpUMax || x.Op == spmdcfg.OpAbs
}
