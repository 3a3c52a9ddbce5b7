package lower

import (
	"strings"

	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
	"spmdc/targets"
)

// instructions spells the operations that LLVM has a direct match for: an
// instruction, or an intrinsic named after its operand's type.
var instructions = [spmdcfg.NumOps]string{
	spmdcfg.OpAdd: "add", spmdcfg.OpSub: "sub", spmdcfg.OpMul: "mul",
	spmdcfg.OpSDiv: "sdiv", spmdcfg.OpUDiv: "udiv", spmdcfg.OpSRem: "srem", spmdcfg.OpURem: "urem",
	spmdcfg.OpAnd: "and", spmdcfg.OpOr: "or", spmdcfg.OpXor: "xor",
	spmdcfg.OpShl: "shl", spmdcfg.OpLShr: "lshr", spmdcfg.OpAShr: "ashr",
	spmdcfg.OpSMin: "llvm.smin", spmdcfg.OpSMax: "llvm.smax", spmdcfg.OpUMin: "llvm.umin", spmdcfg.OpUMax: "llvm.umax",
	spmdcfg.OpSAddSat: "llvm.sadd.sat", spmdcfg.OpUAddSat: "llvm.uadd.sat",
	spmdcfg.OpSSubSat: "llvm.ssub.sat", spmdcfg.OpUSubSat: "llvm.usub.sat",
	spmdcfg.OpAbs: "llvm.abs", spmdcfg.OpPopcnt: "llvm.ctpop", spmdcfg.OpClz: "llvm.ctlz", spmdcfg.OpCtz: "llvm.cttz",

	spmdcfg.OpFAdd: "fadd", spmdcfg.OpFSub: "fsub", spmdcfg.OpFMul: "fmul", spmdcfg.OpFDiv: "fdiv",
	spmdcfg.OpFMA: "llvm.fma", spmdcfg.OpFAbs: "llvm.fabs", spmdcfg.OpSqrt: "llvm.sqrt",
	spmdcfg.OpFloor: "llvm.floor", spmdcfg.OpCeil: "llvm.ceil", spmdcfg.OpFTrunc: "llvm.trunc", spmdcfg.OpRound: "llvm.roundeven",

	spmdcfg.OpEq: "icmp eq", spmdcfg.OpNe: "icmp ne",
	spmdcfg.OpSLt: "icmp slt", spmdcfg.OpSLe: "icmp sle", spmdcfg.OpULt: "icmp ult", spmdcfg.OpULe: "icmp ule",
	spmdcfg.OpFEq: "fcmp oeq", spmdcfg.OpFNe: "fcmp une", spmdcfg.OpFLt: "fcmp olt", spmdcfg.OpFLe: "fcmp ole",

	spmdcfg.OpSExt: "sext", spmdcfg.OpZExt: "zext", spmdcfg.OpTrunc: "trunc",
	spmdcfg.OpSIToF: "sitofp", spmdcfg.OpUIToF: "uitofp", spmdcfg.OpFToSI: "fptosi", spmdcfg.OpFToUI: "fptoui",
}

// elementwise lowers arithmetic: on scalars unless the result is varying.
func (f *function) elementwise(v *spmdcfg.Value) lowered {
	if !v.Shape.Varying {
		return f.scalarArithmetic(v)
	}
	first := v.Args[0]
	switch {
	case v.Op == spmdcfg.OpGang:
		return f.wrap(f.Slice(f.vector(first), int(v.Int)*f.target.Width, f.target.Width))
	case v.Op == spmdcfg.OpElement:
		return lowered{vector: f.values[first.ID].row[v.Int]}
	case v.Op == spmdcfg.OpSelect && !first.Shape.Uniform() && v.Type == spmdcfg.Bool:
		return f.selectLanes(f.predicate(first), lowered{pred: f.predicate(v.Args[1])}, lowered{pred: f.predicate(v.Args[2])})
	case v.Op == spmdcfg.OpSelect && !first.Shape.Uniform():
		return f.wrap(f.selectWhere(f.predicate(first), f.vector(v.Args[1]), f.vector(v.Args[2])))
	case v.Op == spmdcfg.OpSelect:
		return f.wrap(f.Select(f.operand(first), f.vector(v.Args[1]), f.vector(v.Args[2])))
	case v.Type == spmdcfg.Bool && spmdcfg.OpAnd <= v.Op && v.Op <= spmdcfg.OpXor:
		return lowered{pred: f.logic(instructions[v.Op], f.predicate(first), f.predicate(v.Args[1]))}
	}
	args := make([]llvmir.Value, len(v.Args))
	for i, arg := range v.Args {
		args[i] = f.vector(arg)
	}
	if v.Op.Is(spmdcfg.MayTrap) && !v.Speculable() {
		args[1] = f.blend(args[1], llvmir.Const(args[1].Type, 1))
	}
	return f.wrap(f.arithmetic(v, args))
}

// scalarArithmetic computes lane 0 of a uniform or affine value.
func (f *function) scalarArithmetic(v *spmdcfg.Value) lowered {
	switch {
	case v.Op == spmdcfg.OpLane:
		return lowered{scalar: i32(0), index: i64(0)}
	case v.Op == spmdcfg.OpPtrAdd:
		return lowered{scalar: f.Index(f.scalar(v.Args[0]), f.index(v.Args[1]), v.Int)}
	case v.Op == spmdcfg.OpSExt && v.Shape.Affine() && v.Type == spmdcfg.I64:
		return lowered{scalar: f.index(v.Args[0])}
	case v.Op == spmdcfg.OpZExt && v.Shape.Stride > 0 && v.Has(spmdcfg.NoWrap):
		// Inactive low lanes may have wrapped below zero, so count back from the last one.
		span := int64(f.lanes-1) * v.Shape.Stride
		last := f.Binary("add", f.scalar(v.Args[0]), i32(int(span)))
		return lowered{scalar: f.Binary("sub", f.Resize(last, llvmir.I64, false), i64(span))}
	}
	args := make([]llvmir.Value, len(v.Args))
	for i, arg := range v.Args {
		args[i] = f.scalar(arg)
	}
	result := lowered{scalar: f.arithmetic(v, args)}
	if v.Shape.Affine() && v.Type == spmdcfg.I32 && v.Has(spmdcfg.NoWrap) && len(args) == 2 {
		result.index = f.Binary(instructions[v.Op]+" nsw", f.index(v.Args[0]), f.index(v.Args[1]))
	}
	return result
}

// arithmetic computes v from scalar or vector operands.
//
// Inactive lanes hold nonsense, which must never become poison: that would
// spread to the masks. So only scalars that some lane asked for may promise not
// to wrap, and what LLVM leaves undefined is frozen.
func (f *function) arithmetic(v *spmdcfg.Value, args []llvmir.Value) llvmir.Value {
	name, elem := instructions[v.Op], scalarTypes[v.Type]
	switch v.Op {
	case spmdcfg.OpVary:
		return args[0]
	case spmdcfg.OpSelect:
		return f.Select(args[0], args[1], args[2])
	case spmdcfg.OpNative:
		return f.native(v, args)
	case spmdcfg.OpPartialSum:
		return f.partialSum(args)
	case spmdcfg.OpTrunc:
		if v.Type != spmdcfg.Bool && !hasNarrowForm(v.Args[0]) {
			return f.field(args[0], elem, 0)
		}
	case spmdcfg.OpSExt, spmdcfg.OpZExt:
		// Given several registers' worth, LLVM extends in two steps, where x86 can do it as it loads.
		if x := v.Args[0]; f.target.Arch == targets.X86_64 && x.Op == spmdcfg.OpLoad && x.Type != spmdcfg.Bool &&
			v.Type.Bits() > 2*x.Type.Bits() && args[0].Type.Lanes > f.registerLanes(elem) {
			return f.InPieces(f.registerLanes(elem), args, func(piece []llvmir.Value) llvmir.Value { return f.Cast(name, piece[0], elem) })
		}
	case spmdcfg.OpBitcast:
		return f.Bitcast(args[0], args[0].Type.Of(elem))
	case spmdcfg.OpFConv:
		if v.Type < v.Args[0].Type {
			return f.Cast("fptrunc", args[0], elem)
		}
		return f.Cast("fpext", args[0], elem)
	case spmdcfg.OpFMin, spmdcfg.OpFMax:
		// On x86, LLVM spends two instructions on a bound that it can see is zero. On AArch64, a
		// bound that it can see is no NaN gets fminnm or fmaxnm, which mistreat zeros and signalling NaNs.
		zero := v.Args[1].Op == spmdcfg.OpConst && v.Args[1].Int == 0 && v.Shape.Varying && v.Type != spmdcfg.F16
		if zero || f.target.Arch == targets.AArch64 {
			args[1] = f.Overloaded("llvm.arithmetic.fence", args[1])
		}
	case spmdcfg.OpFToSI, spmdcfg.OpFToUI:
		if v.Type < spmdcfg.I32 {
			return f.narrowFromFloat(args[0], v.Type, v.Op == spmdcfg.OpFToSI)
		}
		return f.Freeze(f.Cast(name, args[0], elem))
	case spmdcfg.OpShl, spmdcfg.OpLShr, spmdcfg.OpAShr:
		if count := v.Args[1]; count.Op != spmdcfg.OpConst || uint64(count.Int) >= uint64(v.Type.Bits()) {
			return f.Freeze(f.Binary(name, args[0], args[1]))
		}
	}
	switch {
	case v.Op.IsConversion():
		return f.Cast(name, args[0], elem)
	case v.Op.IsComparison():
		return f.Compare(name, args[0], args[1])
	case v.Has(spmdcfg.Contract):
		return f.Binary(name+" contract", args[0], args[1])
	case v.Has(spmdcfg.NoWrap) && f.wanted(v):
		return f.Binary(name+" nsw", args[0], args[1])
	}
	return f.operate(v.Op, args...)
}

// wanted reports whether v is a scalar that an active lane computes.
func (f *function) wanted(v *spmdcfg.Value) bool {
	return !f.mask.maybeEmpty && v.Args[0].Shape.Uniform() && v.Args[1].Shape.Uniform()
}

// operate applies an operation whose result has its operands' type.
func (f *function) operate(op spmdcfg.Op, args ...llvmir.Value) llvmir.Value {
	x, y := args[0], args[len(args)-1]
	switch op {
	case spmdcfg.OpFNeg:
		return f.Emit(x.Type, "fneg ", x.String())
	case spmdcfg.OpFMin:
		return f.Select(f.Compare("fcmp olt", x, y), x, y)
	case spmdcfg.OpFMax:
		return f.Select(f.Compare("fcmp ogt", x, y), x, y)
	case spmdcfg.OpSMulHi, spmdcfg.OpUMulHi:
		bits, signed := x.Type.ElemBits(), op == spmdcfg.OpSMulHi
		if bits == 64 && !signed && x.Type.Lanes > 0 && f.target.MultipliesHalves() {
			return f.upperProduct(x, y)
		}
		if bits == 32 && x.Type.Lanes > 0 && f.target.MultipliesEvenLanes() && !y.IsConstant() {
			return f.upperWordProduct(x, y, signed)
		}
		double := llvmir.Int(2 * bits)
		product := f.Binary("mul", f.Resize(x, double, signed), f.Resize(y, double, signed))
		return f.Resize(f.Binary("lshr", product, llvmir.Const(product.Type, int64(bits))), x.Type.Elem(), false)
	case spmdcfg.OpAbs, spmdcfg.OpClz, spmdcfg.OpCtz:
		args = append(args, llvmir.Const(llvmir.I1, 0)) // defined for every operand
	}
	if name := instructions[op]; strings.HasPrefix(name, "llvm.") {
		return f.Overloaded(name, args...)
	}
	return f.Binary(instructions[op], x, y)
}

// upperProduct is the upper half of the product of two vectors of unsigned i64, by long multiplication.
func (f *function) upperProduct(x, y llvmir.Value) llvmir.Value {
	low := func(x llvmir.Value) llvmir.Value { return f.Binary("and", x, llvmir.Const(x.Type, 1<<32-1)) }
	high := func(x llvmir.Value) llvmir.Value { return f.Binary("lshr", x, llvmir.Const(x.Type, 32)) }
	first := f.Binary("add", f.Binary("mul", high(x), low(y)), high(f.Binary("mul", low(x), low(y))))
	second := f.Binary("add", f.Binary("mul", low(x), high(y)), low(first))
	return f.Binary("add", f.Binary("mul", high(x), high(y)), f.Binary("add", high(first), high(second)))
}

// upperWordProduct is the upper half of the product of two vectors of i32: the even lanes, and then the odd.
// LLVM does that itself only for a constant, and otherwise spreads each vector over two registers.
func (f *function) upperWordProduct(x, y llvmir.Value, signed bool) llvmir.Value {
	pairs := llvmir.I64.Vector(x.Type.Lanes / 2)
	widen := func(x llvmir.Value, parity int) llvmir.Value {
		x = f.Bitcast(f.Shuffle(x, x.Type.Lanes, func(lane int) int { return lane | parity }), pairs)
		if signed {
			return f.Binary("ashr", f.Binary("shl", x, llvmir.Const(pairs, 32)), llvmir.Const(pairs, 32))
		}
		return f.Binary("and", x, llvmir.Const(pairs, 1<<32-1))
	}
	product := func(parity int) llvmir.Value {
		return f.Bitcast(f.Binary("mul", widen(x, parity), widen(y, parity)), x.Type)
	}
	return f.Shuffle2(product(0), product(1), x.Type.Lanes, func(lane int) int { return lane%2*x.Type.Lanes + (lane | 1) })
}

// narrowFromFloat converts floats to integers of under 32 bits, by way of i32.
// Out of range the result is unspecified, so it may saturate where that is the cheaper way to pack.
func (f *function) narrowFromFloat(x llvmir.Value, t spmdcfg.Type, signed bool) llvmir.Value {
	x = f.Freeze(f.Cast("fptosi", x, llvmir.I32))
	if x.Type.Lanes > 0 && f.target.PacksSaturating() {
		limits := spmdcfg.FullRange(t)
		if !signed {
			limits = spmdcfg.Range{Min: 0, Max: limits.Max - limits.Min}
		}
		x = f.Overloaded("llvm.smin", f.Overloaded("llvm.smax", x, llvmir.Const(x.Type, limits.Min)), llvmir.Const(x.Type, limits.Max))
	}
	return f.field(x, scalarTypes[t], 0)
}
