package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// forwardLoads replaces a load with the value that an earlier load or store
// left at its address, if no write in between can have changed it. That includes
// the first arm of an if for a load in the second, as the gang runs both.
func (o *optimiser) forwardLoads(fn *spmdcfg.Func) {
	f := forwarder{aliases: o.aliasesIn(fn)}
	f.region(fn.Body)
	fn.ApplyReplacements()
}

type forwarder struct {
	*aliases
	known []*spmdcfg.Value // loads and stores whose value is still there, oldest first
}

func (f *forwarder) region(r *spmdcfg.Region) {
	for _, v := range r.Values {
		spmdcfg.Resolve(v.Args)
		if repeats(v) {
			for _, write := range collect(v.Body(), f.writesMemory) {
				f.forget(write)
			}
		}
		if resetsMask(v) { // what was loaded before says nothing of the lanes that were off
			f.known = slices.DeleteFunc(f.known, func(k *spmdcfg.Value) bool { return !k.Args[0].Shape.Uniform() })
		}
		for _, inner := range v.Regions {
			f.region(inner)
		}
		if f.writesMemory(v) {
			f.forget(v)
		}
		if v.Op == spmdcfg.OpLoad && f.reuse(v) {
			continue
		}
		if v.Op == spmdcfg.OpLoad || v.Op == spmdcfg.OpStore && readsBack(v) {
			f.known = append(f.known[max(len(f.known)-maxCompared+1, 0):], v)
		}
	}
	f.known = slices.DeleteFunc(f.known, func(k *spmdcfg.Value) bool { return k.Parent == r })
}

// readsBack reports whether a load like the store gives exactly the value stored.
func readsBack(store *spmdcfg.Value) bool {
	addr, value := store.Args[0].Shape, store.Args[1]
	if store.Has(spmdcfg.Lanewise) {
		return store.Has(spmdcfg.Whole)
	}
	return addr.Uniform() && value.Shape.Uniform() || max(addr.Stride, -addr.Stride) >= value.Type.Size()
}

func (f *forwarder) forget(write *spmdcfg.Value) {
	f.known = slices.DeleteFunc(f.known, func(k *spmdcfg.Value) bool { return f.relate(k, write) != disjoint })
}

func (f *forwarder) reuse(load *spmdcfg.Value) bool {
	for _, k := range f.known {
		if accessType(k) != load.Type || k.Has(spmdcfg.Lanewise) != load.Has(spmdcfg.Lanewise) || k.Args[0].Shape != load.Args[0].Shape {
			continue
		}
		if distance, ok := f.form(k).Distance(f.form(load)); ok && distance == 0 {
			if k.Op == spmdcfg.OpStore {
				k = k.Args[1]
			}
			load.ReplaceWith(k)
			return true
		}
	}
	return false
}
