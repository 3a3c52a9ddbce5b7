package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// maxPassedFields is how many fields of one argument are worth passing in registers.
const maxPassedFields = 8

// passInRegisters calls a copy of the callee that takes the fields of a struct
// argument as values, if it only reads them.
//
//	store s, x; store s+32, y; call f(s)   ⇒   call f'(load s, load s+32)
//
// The argument must be a variable of the caller's, which can be read at any
// time, and which the callee has no other way to change.
func (o *optimiser) passInRegisters() {
	type signature struct {
		callee *spmdcfg.Func
		spread uint64 // a bit for each parameter that goes as fields
	}
	copies, names := map[signature]*spmdcfg.Func{}, o.newNamer()
	for _, fn := range o.defined() {
		passedTo, changed := countEscapes(fn), false
		rewrite(fn, func(e *editor, v *spmdcfg.Value) *spmdcfg.Value {
			if v.Op != spmdcfg.OpCall || !canCopyCallee(v) || v.Callee() == fn || isLarger(v.Callee().Body, maxVariantSize) {
				return v
			}
			want, args := signature{callee: v.Callee()}, []*spmdcfg.Value{nil}
			for i, arg := range v.Args[1:] {
				var fields []*spmdcfg.Value
				if slot := arg.Root(); slot.Op == spmdcfg.OpSlot && i < 64 && (passedTo[slot] == 1 || !o.callSummary(v).writes) {
					fields = fieldsRead(want.callee, i)
				}
				if len(fields) == 0 || !o.allWithin(fields, arg) {
					args = append(args, arg)
					continue
				}
				want.spread |= 1 << i
				for _, field := range fields {
					offset, _ := constantOffset(field.Args[0])
					args = append(args, e.Load(field.Type, e.offset(arg, offset), field.Flags))
				}
			}
			if want.spread != 0 {
				if copies[want] == nil {
					copies[want] = o.spreadParams(want.callee, want.spread, names)
				}
				args[0] = fn.FuncAddr(copies[want])
				v.Args, v.Aux, changed = args, &copies[want].Sig, true
				o.remarkf(fn, v, "passes the fields of a struct to '%s' in registers", want.callee.SourceName)
			}
			return v
		})
		if changed {
			o.tidy(fn)
		}
	}
}

// countEscapes counts, for each slot, the uses of its address other than to load and store.
func countEscapes(fn *spmdcfg.Func) map[*spmdcfg.Value]int {
	counts := map[*spmdcfg.Value]int{}
	forEachUse(fn.Body, func(used, user *spmdcfg.Value) {
		switch {
		case used.Root().Op != spmdcfg.OpSlot:
		case user == nil || user.Op == spmdcfg.OpStore && user.Args[1] == used:
			counts[used.Root()] += 2 // anyone may have it
		case user.Op != spmdcfg.OpPtrAdd && !isAccess(user):
			counts[used.Root()]++
		}
	})
	return counts
}

// sameField reports whether two loads through one pointer read the same thing.
func sameField(x, y *spmdcfg.Value) bool {
	a, _ := constantOffset(x.Args[0])
	b, _ := constantOffset(y.Args[0])
	return a == b && x.Type == y.Type && x.Flags == y.Flags
}

// fieldsRead returns one load for each field that fn reads through a parameter, or nil if it does anything else with it.
func fieldsRead(fn *spmdcfg.Func, param int) (fields []*spmdcfg.Value) {
	ok := !fn.Sig.Params[param].Varying
	forEachUse(fn.Body, func(used, user *spmdcfg.Value) {
		if !ok || used.Root() != fn.Params[param] || user != nil && user.Op == spmdcfg.OpPtrAdd {
			return
		}
		_, fixed := constantOffset(used)
		if ok = fixed && user != nil && user.Op == spmdcfg.OpLoad; ok && !slices.ContainsFunc(fields, func(f *spmdcfg.Value) bool { return sameField(f, user) }) {
			fields = append(fields, user)
			ok = len(fields) <= maxPassedFields
		}
	})
	if !ok {
		return nil
	}
	return fields
}

// allWithin reports whether the fields lie inside the slot that addr points into.
func (o *optimiser) allWithin(fields []*spmdcfg.Value, addr *spmdcfg.Value) bool {
	start, fixed := constantOffset(addr)
	return fixed && !slices.ContainsFunc(fields, func(field *spmdcfg.Value) bool {
		offset, _ := constantOffset(field.Args[0])
		return start+offset < 0 || start+offset+o.accessSize(field) > addr.Root().ObjectSize()
	})
}

// spreadParams copies a function, with a parameter for each field of those in the set.
func (o *optimiser) spreadParams(original *spmdcfg.Func, spread uint64, names namer) *spmdcfg.Func {
	sig, fields := original.Sig, make([][]*spmdcfg.Value, len(original.Params))
	sig.Params = nil
	for i, p := range original.Sig.Params {
		if i >= 64 || spread>>i&1 == 0 {
			sig.Params = append(sig.Params, p)
			continue
		}
		fields[i] = fieldsRead(original, i)
		for _, field := range fields[i] {
			sig.Params = append(sig.Params, spmdcfg.Param{Type: field.Type, Varying: field.Has(spmdcfg.Lanewise)})
		}
	}
	fn := o.newCopy(original, sig, names)
	c, first := newCloner(fn), make([]int, len(fields)+1)
	for i, p := range original.Params {
		c.copies[p], first[i+1] = fn.Params[first[i]], first[i]+max(len(fields[i]), 1)
		if fields[i] != nil {
			c.copies[p] = fn.Const(spmdcfg.Ptr, 0)
		}
	}
	fn.Body = c.region(original.Body)
	original.Body.Walk(func(v *spmdcfg.Value) {
		if v.Op != spmdcfg.OpLoad {
			return
		}
		if i := slices.Index(original.Params, v.Args[0].Root()); i >= 0 && fields[i] != nil {
			c.copies[v].ReplaceWith(fn.Params[first[i]+slices.IndexFunc(fields[i], func(f *spmdcfg.Value) bool { return sameField(f, v) })])
		}
	})
	fn.ApplyReplacements()
	o.tidy(fn)
	return fn
}
