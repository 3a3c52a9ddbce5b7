package lower

import (
	"math"

	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
)

// crossLane lowers the operations that look at the gang as a whole.
func (f *function) crossLane(v *spmdcfg.Value) lowered {
	switch v.Op {
	case spmdcfg.OpActive:
		return lowered{pred: f.active()}
	case spmdcfg.OpAny:
		return f.wrap(f.any(f.among(f.predicate(v.Args[0]))))
	case spmdcfg.OpAll:
		failed := f.any(f.among(f.not(f.predicate(v.Args[0]))))
		return f.wrap(f.Binary("xor", failed, llvmir.Const(llvmir.I1, 1)))
	case spmdcfg.OpBallot:
		return f.wrap(f.Resize(f.ballot(f.bits(f.among(f.predicate(v.Args[0])))), llvmir.I64, false))
	case spmdcfg.OpReduce:
		op := v.Aux.(spmdcfg.Op)
		x := f.blend(f.vector(v.Args[0]), f.Splat(identity(op, v.Type), f.lanes))
		return f.wrap(f.reduce(op, v.Type, x))
	case spmdcfg.OpPick:
		return f.wrap(f.pick(v.Args[0]))
	case spmdcfg.OpExtract:
		if x := v.Args[0]; x.Shape.Affine() && x.Type == spmdcfg.I32 {
			return f.wrap(f.Binary("add", f.scalar(x), f.Binary("mul", f.laneNumber(v.Args[1]), i32(int(x.Shape.Stride)))))
		}
		return f.wrap(f.Extract(f.vector(v.Args[0]), f.laneNumber(v.Args[1])))
	case spmdcfg.OpInsert:
		chosen := f.Compare("icmp eq", f.series(llvmir.I32, 1), f.Splat(f.laneNumber(v.Args[1]), f.lanes))
		return f.wrap(f.Select(chosen, f.vector(v.Args[2]), f.vector(v.Args[0])))
	case spmdcfg.OpPackStore:
		f.packStore(f.toMemory(f.vector(v.Args[1])), f.scalar(v.Args[0]))
		return lowered{}
	case spmdcfg.OpPackLoad:
		return f.wrap(f.fromMemory(v.Type, f.packLoad(memoryType(v.Type), f.scalar(v.Args[0]))))
	}
	return f.wrap(f.fromMemory(v.Type, f.shuffle(v)))
}

// pick is v in whichever active lane is cheapest to reach.
func (f *function) pick(v *spmdcfg.Value) llvmir.Value {
	if f.mask.on == nil {
		return f.Lane(f.vector(v), 0)
	}
	return f.lastLane(v)
}

func (f *function) laneNumber(v *spmdcfg.Value) llvmir.Value {
	return f.Binary("and", f.scalar(v), i32(f.lanes-1))
}

func (f *function) shuffle(v *spmdcfg.Value) llvmir.Value {
	last := len(v.Args) - 1
	sources := make([]llvmir.Value, last)
	for i := range sources {
		sources[i] = f.toMemory(f.vector(v.Args[i]))
	}
	x, from := f.Concat(sources), v.Args[last]
	if picks, ok := v.ConstantLanes(f.lanes); ok {
		return f.Shuffle(x, f.lanes, func(lane int) int { return int(picks[lane]) & (x.Type.Lanes - 1) })
	}
	index := f.vector(from)
	return f.permute(x, f.Binary("and", index, llvmir.Const(index.Type, int64(x.Type.Lanes-1))))
}

// reduce folds all the lanes of x. The order makes no difference to integers, so
// LLVM may use whatever instructions the machine has for them.
func (f *function) reduce(op spmdcfg.Op, t spmdcfg.Type, x llvmir.Value) llvmir.Value {
	if t.IsInt() { // LLVM's names for these folds are the same as ours
		return f.Intrinsic(x.Type.Elem(), "llvm.vector.reduce."+op.String()+x.Type.Suffix(), x)
	}
	return f.Lane(f.foldLanes(op, x, 1), 0)
}

// foldLanes folds x with op until n lanes are left.
func (f *function) foldLanes(op spmdcfg.Op, x llvmir.Value, n int) llvmir.Value {
	return f.Fold(x, n, func(low, high llvmir.Value) llvmir.Value { return f.operate(op, low, high) })
}

// identity is the operand that leaves the other one unchanged under op.
func identity(op spmdcfg.Op, t spmdcfg.Type) llvmir.Value {
	var bits int64
	switch op {
	case spmdcfg.OpAnd, spmdcfg.OpUMin:
		bits = -1
	case spmdcfg.OpMul:
		bits = 1
	case spmdcfg.OpSMin:
		bits = spmdcfg.FullRange(t).Max
	case spmdcfg.OpSMax:
		bits = spmdcfg.FullRange(t).Min
	case spmdcfg.OpFAdd:
		bits = spmdcfg.FloatBits(t, math.Copysign(0, -1))
	case spmdcfg.OpFMul:
		bits = spmdcfg.FloatBits(t, 1)
	case spmdcfg.OpFMin:
		bits = spmdcfg.FloatBits(t, math.Inf(1))
	case spmdcfg.OpFMax:
		bits = spmdcfg.FloatBits(t, math.Inf(-1))
	}
	return constant(t, bits)
}
