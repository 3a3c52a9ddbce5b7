package lower

import (
	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
)

// Limits on the search for gathers that share an index.
const (
	maxCompanions   = 6
	companionWindow = 64 // values
)

// companions lists the gathers soon after v that use its index in other arrays, and could run in its place.
func (f *function) companions(v *spmdcfg.Value) (found []*spmdcfg.Value) {
	index, ok := f.soleIndex(v)
	for _, next := range f.following[:min(len(f.following), companionWindow)] {
		if !ok || len(found) == maxCompanions || next.Op.Is(spmdcfg.Construct|spmdcfg.Effect) {
			break
		}
		if other, isGather := f.soleIndex(next); isGather && other == index && !f.values[next.ID].vector.Valid() {
			found = append(found, next)
		}
	}
	return found
}

// soleIndex gives the one varying term of a plain gather of words, if the rest of its address has been lowered.
func (f *function) soleIndex(v *spmdcfg.Value) (index spmdcfg.Term, ok bool) {
	if v.Op != spmdcfg.OpLoad || v.Flags != 0 || !v.Args[0].Shape.Varying || v.Type == spmdcfg.Ptr || v.Type.Bits() < 32 {
		return index, false
	}
	form := spmdcfg.LinearizeUpTo(v.Args[0], keptWhole)
	for _, t := range form.Terms {
		switch {
		case !t.Value.Shape.Uniform() && index.Value == nil:
			index = t
		case !t.Value.Shape.Uniform() || !f.scalar(t.Value).Valid():
			return index, false
		}
	}
	return index, index.Value != nil && form.Root.Shape.Uniform() && f.scalar(form.Root).Valid()
}

// gatherTogether makes unmasked gathers that share an index, a few lanes at a time.
// Made one after another, they would keep more addresses than there are registers.
func (f *function) gatherTogether(loads []*spmdcfg.Value) {
	addresses, pieces := make([]func(int) llvmir.Value, len(loads)), make([][]llvmir.Value, len(loads))
	for i, v := range loads {
		addresses[i] = f.laneAddresses(f.scatteredAddress(f.accessOf(v, v.Type, 1)))
	}
	const group = groupBits / 32
	for first := 0; first < f.lanes; first += group {
		for i, v := range loads {
			elem := memoryType(v.Type)
			piece := f.Build(elem.Vector(group), func(lane int) llvmir.Value { return f.Load(elem, addresses[i](first+lane), 1) })
			pieces[i] = append(pieces[i], f.fence(piece)) // or LLVM joins the pieces, and builds them in its own order
		}
	}
	for i, v := range loads {
		f.values[v.ID].vector = f.Concat(pieces[i])
	}
}
