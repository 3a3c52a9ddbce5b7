package interp

import "spmdc/spmdcfg"

// operation runs a value that is not a construct.
func (f *frame) operation(v *spmdcfg.Value, active lanes) {
	switch {
	case v.Op == spmdcfg.OpStatement || v.Op == spmdcfg.OpFallOffEnd:
	case v.Op == spmdcfg.OpNative:
		f.trap("%v is particular to a target", v.Aux)
	case v.Op.Is(spmdcfg.Elementwise):
		computed := f.everyone
		if v.Shape.Uniform() {
			computed = 1 << active.first()
		}
		out := f.of(v)
		for lane := range computed.each() {
			bits, known := f.elementwise(v, lane, active.has(lane))
			out.set(lane, bits, known)
		}
		if v.Shape.Uniform() {
			out.fill(out.get(active.first()))
		}
	case v.Op == spmdcfg.OpCall:
		f.callValue(v, active)
	case v.Op == spmdcfg.OpAssume:
		if f.uniform(0) == 0 {
			f.trap("the assumption is false")
		}
	case spmdcfg.OpSlot <= v.Op && v.Op <= spmdcfg.OpFence:
		f.access(v, active)
	case v.Op.Is(spmdcfg.SeesInactive):
		f.permute(v)
	default:
		f.acrossActive(v, active)
	}
}

func (f *frame) elementwise(v *spmdcfg.Value, lane int, active bool) (bits int64, known bool) {
	var args [3]int64
	known = true
	for i, arg := range v.Args {
		x, ok := f.of(arg).get(lane)
		if ok && (v.Op == spmdcfg.OpAnd && x == 0 || v.Op == spmdcfg.OpOr && x == v.Type.Wrap(-1)) {
			return x, true
		}
		args[i], known = x, known && ok
	}
	switch v.Op {
	case spmdcfg.OpLane:
		return int64(lane), true
	case spmdcfg.OpPtrAdd:
		return args[0] + args[1]*v.Int, known
	case spmdcfg.OpSelect:
		bits, known = f.of(v.Args[2-args[0]&1]).get(lane)
		return bits, known && f.of(v.Args[0]).known.has(lane)
	}
	bits, ok := spmdcfg.Eval(v.Op, v.Type, v.Args[0].Type, args[:]...)
	if active && v.Op.Is(spmdcfg.MayTrap) && (!ok || !f.of(v.Args[1]).known.has(lane)) {
		f.trap("lane %d divides %d by %d, or by an unspecified value", lane, args[0], args[1])
	}
	if active && v.Has(spmdcfg.NoWrap) && overflows(v.Op, v.Type, args[0], args[1], bits) {
		ok = false // no trap, since passes compute such values ahead of the test that guards them
	}
	return bits, known && ok
}

// overflows reports whether the signed result of op differs from the wrapped one.
func overflows(op spmdcfg.Op, t spmdcfg.Type, a, b, wrapped int64) bool {
	switch op {
	case spmdcfg.OpAdd:
		return (a^wrapped)&(b^wrapped) < 0
	case spmdcfg.OpSub:
		return (a^b)&(a^wrapped) < 0
	case spmdcfg.OpMul:
		upper, _ := spmdcfg.Eval(spmdcfg.OpSMulHi, t, t, a, b)
		return upper != wrapped>>63
	}
	return false
}

func (f *frame) callValue(v *spmdcfg.Value, active lanes) {
	address := f.uniform(0)
	target, _ := f.view(address, 0)
	if target.fn == nil {
		f.trap("%#x is not a function", address)
	}
	args := make([]*gang, len(v.Args)-1)
	for i, arg := range v.Args[1:] {
		args[i] = f.of(arg)
	}
	if len(args) < len(target.fn.Sig.Params) {
		f.trap("%s needs more arguments", target.fn.Name)
	}
	if result := f.call(target.fn, args, active); result != nil {
		f.of(v).merge(result, f.everyone)
	}
}

// permute runs the cross-lane operations that see inactive lanes.
func (f *frame) permute(v *spmdcfg.Value) {
	width := int64(f.module.Width)
	out := f.of(v)
	if v.Op == spmdcfg.OpInsert {
		out.merge(f.of(v.Args[0]), f.everyone)
		out.merge(f.of(v.Args[2]), 1<<(f.uniform(1)&(width-1)))
		return
	}
	sources := int64(len(v.Args) - 1)
	for lane := range f.everyone.each() {
		index, indexKnown := f.of(v.Args[sources]).get(lane)
		index &= sources*width - 1
		bits, known := f.of(v.Args[index/width]).get(int(index % width))
		out.set(lane, bits, known && indexKnown)
	}
}

// acrossActive runs the cross-lane operations over the active lanes.
func (f *frame) acrossActive(v *spmdcfg.Value, active lanes) {
	out := f.of(v)
	switch v.Op {
	case spmdcfg.OpActive:
		for lane := range f.everyone.each() {
			out.set(lane, truth(active.has(lane)), true)
		}
	case spmdcfg.OpAny:
		out.fill(truth(f.holding(v.Args[0], active) != 0), true)
	case spmdcfg.OpAll:
		out.fill(truth(f.holding(v.Args[0], active) == active), true)
	case spmdcfg.OpBallot:
		out.fill(int64(f.holding(v.Args[0], active)), true)
	case spmdcfg.OpPick:
		out.fill(f.of(v.Args[0]).get(active.first()))
	case spmdcfg.OpReduce:
		f.reduce(v, active)
	case spmdcfg.OpPackStore, spmdcfg.OpPackLoad:
		f.packed(v, active)
	default:
		f.trap("the interpreter does not know this operation")
	}
}

func truth(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

func (f *frame) reduce(v *spmdcfg.Value, active lanes) {
	x, out := f.of(v.Args[0]), f.of(v)
	known := x.known&active == active
	copy(out.bits, x.bits)
	for half := f.module.Width / 2; half > 0; half /= 2 {
		for lane := range half {
			switch {
			case !active.has(lane + half):
			case active.has(lane):
				out.bits[lane], _ = spmdcfg.Eval(v.Aux.(spmdcfg.Op), v.Type, v.Type, out.bits[lane], out.bits[lane+half])
			default:
				out.bits[lane] = out.bits[lane+half]
				active |= 1 << lane
			}
		}
	}
	out.fill(out.bits[0], known)
}
