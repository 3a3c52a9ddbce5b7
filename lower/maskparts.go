package lower

import "spmdc/lower/llvmir"

// A mask register holds up to 64 lanes, but an instruction reads only as many as
// one vector register has. Given a longer vector of i1, LLVM joins the results of
// comparisons and shifts them apart again for every use. So a long predicate is
// kept as one part for each vector register of the data that it selects.

// inParts reports whether predicates are kept in parts here.
func (f *function) inParts() bool { return f.partLanes < f.lanes }

// parts is p as vectors of partLanes i1.
func (f *function) parts(p *predicate) []llvmir.Value {
	if len(p.parts)*f.partLanes != f.lanes || p.parts[0].Type.Lanes != f.partLanes {
		f.At(p.home, func() {
			p.bits = f.whole(p)
			p.parts = f.Split(f.Repeat(p.bits, f.lanes), f.partLanes)
		})
	}
	return p.parts
}

// whole is p as one vector of i1, of the length that it began with.
func (f *function) whole(p *predicate) llvmir.Value {
	if p.bits.Valid() {
		return p.bits
	}
	return f.Concat(p.parts)
}

// combineParts applies an instruction to two predicates, part by part.
func (f *function) combineParts(op string, p, q *predicate) *predicate {
	x, y := f.parts(p), f.parts(q)
	combined := make([]llvmir.Value, len(x))
	for i := range combined {
		combined[i] = f.Binary(op, x[i], y[i])
	}
	return &predicate{home: f.Block, parts: combined}
}

// foldParts combines a predicate's parts into one.
func (f *function) foldParts(op string, parts []llvmir.Value) llvmir.Value {
	if half := len(parts) / 2; half > 0 {
		return f.Binary(op, f.foldParts(op, parts[:half]), f.foldParts(op, parts[half:]))
	}
	return parts[0]
}

// selectWhere is x in the lanes where p holds, and y in the others.
func (f *function) selectWhere(p *predicate, x, y llvmir.Value) llvmir.Value {
	if !f.inParts() || f.registerLanes(x.Type.Elem()) > f.partLanes && p.bits.Valid() {
		return f.Select(f.bits(p), x, y)
	}
	parts := f.parts(p)
	chosen, others := f.Split(x, f.partLanes), f.Split(y, f.partLanes)
	for i, part := range parts {
		chosen[i] = f.Select(part, chosen[i], others[i])
	}
	return f.Concat(chosen)
}
