package spmdcfg

import "slices"

// NeedsUniform reports whether v's operand i must be uniform.
func (v *Value) NeedsUniform(i int) bool {
	switch v.Op {
	case OpAlloca, OpMemCopy, OpMemMove, OpMemSet, OpPrefetch, OpAtomic, OpCmpXchg, OpPackLoad, OpAssume:
		return true
	case OpExtract, OpInsert:
		return i > 0
	case OpPackStore, OpLookup:
		return i == 0
	case OpStore:
		return i == 0 && v.Has(Whole)
	case OpForeach:
		return i < 2
	case OpCall:
		params := v.Signature().Params
		return i == 0 || i > len(params) || !params[i-1].Varying
	}
	return false
}

// is reports whether v has exactly these types.
func (v *Value) is(result Type, operands ...Type) bool {
	return v.Type == result && slices.EqualFunc(v.Args, operands, func(arg *Value, t Type) bool { return arg.Type == t })
}

// operandType is Void for an operand that v lacks.
func (v *Value) operandType(i int) Type {
	if i < len(v.Args) {
		return v.Args[i].Type
	}
	return Void
}

// wellTyped reports whether v has the operands, type, Aux and regions of its operation.
func wellTyped(v *Value) bool {
	switch {
	case v.Op <= OpResult:
		return false
	case v.Op.Is(Construct):
		return wellTypedConstruct(v)
	case len(v.Regions)+len(v.Params)+len(v.Results) > 0:
		return false
	case v.Op.IsConversion():
		return len(v.Args) == 1 && converts(v.Op, v.Args[0].Type, v.Type)
	case v.Op.Is(Elementwise):
		return v.Type != Void && wellTypedElementwise(v)
	case OpSlot <= v.Op && v.Op <= OpLookup:
		return wellTypedMemory(v)
	}
	return wellTypedGang(v)
}

func wellTypedElementwise(v *Value) bool {
	t, x := v.Type, v.operandType(0)
	switch v.Op {
	case OpLane:
		return v.is(I32)
	case OpPartialSum:
		return v.is(I32, I8) || v.is(I32, I16, I16)
	case OpVary, OpGang:
		return v.is(t, t)
	case OpElement:
		return v.is(t, t) && v.Args[0].Op == OpLoadRow && 0 <= v.Int && v.Int < v.Args[0].Int
	case OpAnd, OpOr, OpXor:
		return v.is(t, t, t) && (t.IsInt() || t == Bool)
	case OpAbs, OpPopcnt, OpClz, OpCtz:
		return v.is(t, t) && t.IsInt()
	case OpFMA:
		return v.is(t, t, t, t) && t.IsFloat()
	case OpFNeg, OpFAbs, OpSqrt, OpFloor, OpCeil, OpFTrunc, OpRound:
		return v.is(t, t) && t.IsFloat()
	case OpEq, OpNe:
		return v.is(Bool, x, x) && !x.IsFloat()
	case OpSLt, OpSLe, OpULt, OpULe:
		return v.is(Bool, x, x) && (x.IsInt() || x == Ptr)
	case OpFEq, OpFNe, OpFLt, OpFLe:
		return v.is(Bool, x, x) && x.IsFloat()
	case OpSelect:
		return v.is(t, Bool, t, t)
	case OpPtrAdd:
		return v.is(Ptr, Ptr, I32) || v.is(Ptr, Ptr, I64)
	case OpNative:
		return hasAux[string](v)
	}
	switch {
	case OpAdd <= v.Op && v.Op <= OpCtz:
		return v.is(t, t, t) && t.IsInt()
	case OpFAdd <= v.Op && v.Op <= OpRound:
		return v.is(t, t, t) && t.IsFloat()
	}
	return true
}

func converts(op Op, from, to Type) bool {
	switch op {
	case OpSExt, OpZExt:
		return (from.IsInt() || from == Bool) && to.IsInt() && from < to
	case OpTrunc:
		return from.IsInt() && to.IsInt() && from > to
	case OpFConv:
		return from.IsFloat() && to.IsFloat() && from != to
	case OpSIToF, OpUIToF:
		return from.IsInt() && to.IsFloat()
	case OpFToSI, OpFToUI:
		return from.IsFloat() && to.IsInt()
	}
	return from.Bits() == to.Bits()
}

func hasAux[T any](v *Value) bool {
	_, ok := v.Aux.(T)
	return ok
}

func wellTypedMemory(v *Value) bool {
	t := v.Type
	switch v.Op {
	case OpSlot:
		slot, ok := v.Aux.(*Slot)
		return v.is(Ptr) && ok && slot.Size >= 0 && isPowerOfTwo(slot.Align)
	case OpAlloca:
		return v.is(Ptr, I64)
	case OpLoad:
		return v.is(t, Ptr) && t != Void
	case OpStore:
		return v.is(Void, Ptr, v.operandType(1)) && (v.Has(Lanewise) || !v.Has(Whole))
	case OpMemCopy, OpMemMove:
		return v.is(Void, Ptr, Ptr, I64)
	case OpMemSet:
		return v.is(Void, Ptr, I8, I64)
	case OpPrefetch:
		return v.is(Void, Ptr)
	case OpAtomic:
		return v.is(t, Ptr, t) && hasAux[string](v)
	case OpCmpXchg:
		return v.is(t, Ptr, t, t)
	case OpFence:
		return v.is(Void)
	case OpLoadRow:
		return v.is(t, Ptr) && t != Void && v.Int > 0
	case OpStoreRow:
		return len(v.Args) > 1 && v.is(Void, append([]Type{Ptr}, slices.Repeat([]Type{v.Args[1].Type}, len(v.Args)-1)...)...)
	case OpLookup:
		return v.is(t, Ptr, I32) && t != Void && v.Int > 0
	}
	return true
}

func wellTypedGang(v *Value) bool {
	t := v.Type
	switch v.Op {
	case OpExtract, OpShuffle:
		return v.is(t, t, I32)
	case OpInsert:
		return v.is(t, t, I32, t)
	case OpShuffle2:
		return v.is(t, t, t, I32)
	case OpActive:
		return v.is(Bool)
	case OpAny, OpAll:
		return v.is(Bool, Bool)
	case OpBallot:
		return v.is(I64, Bool)
	case OpReduce:
		fold, _ := v.Aux.(Op)
		return v.is(t, t) && fold.Is(Elementwise) && wellTyped(&Value{Op: fold, Type: t, Args: []*Value{v, v}})
	case OpPick:
		return v.is(t, t)
	case OpPackStore:
		return v.is(Void, Ptr, v.operandType(1))
	case OpPackLoad:
		return v.is(t, Ptr) && t != Void
	case OpAssume:
		return v.is(Void, Bool)
	case OpCall:
		return hasAux[*Signature](v) && wellTypedCall(v)
	case OpStatement, OpFallOffEnd:
		return v.is(Void)
	case OpCheck:
		return t == Void
	}
	return true
}

func wellTypedCall(v *Value) bool {
	sig := v.Signature()
	operands := []Type{Ptr}
	for _, p := range sig.Params {
		operands = append(operands, p.Type)
	}
	for sig.Variadic && len(operands) < len(v.Args) {
		operands = append(operands, v.Args[len(operands)].Type)
	}
	return v.is(sig.Result.Type, operands...)
}

func wellTypedConstruct(v *Value) bool {
	if v.Op == OpIf {
		return v.is(Void, Bool) && len(v.Regions) == 2 && len(v.Params) == 0
	}
	if v.Type != Void || len(v.Regions) != 1 {
		return false
	}
	switch v.Op {
	case OpLoop:
		return sameTypes(v.Params, v.Args)
	case OpForeach:
		if v.operandType(0) != I32 || v.operandType(1) != I32 || len(v.Params) == 0 || v.Params[0].Type != I32 {
			return false
		}
		params, initial := v.Carried()
		return sameTypes(params, initial) && sameTypes(params, v.Results)
	}
	return len(v.Args)+len(v.Params) == 0
}
