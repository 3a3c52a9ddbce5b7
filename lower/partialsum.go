package lower

import "spmdc/lower/llvmir"

// partialSum adds up neighbouring bytes, or products of shorts, into the low lanes of a vector of i32.
func (f *function) partialSum(args []llvmir.Value) llvmir.Value {
	elem := args[0].Type.Elem()
	for i, arg := range args { // fill a register of the shortest kind
		if least := 128 / elem.ElemBits(); f.lanes < least {
			args[i] = f.padWithZeros(arg, least)
		}
	}
	lanes := min(args[0].Type.Lanes, f.target.IntegerVectorBits()/elem.ElemBits())
	bits := lanes * elem.ElemBits()
	name, words := f.target.PartialSumIntrinsic(elem.ElemBits(), bits), llvmir.I32.Vector(bits/32)
	var sums []llvmir.Value
	for first := 0; first < args[0].Type.Lanes; first += lanes {
		x := f.Slice(args[0], first, lanes)
		if len(args) == 1 {
			sums = append(sums, f.Bitcast(f.Intrinsic(llvmir.I64.Vector(bits/64), name, x, llvmir.Zero(x.Type)), words))
		} else {
			sums = append(sums, f.Intrinsic(words, name, x, f.Slice(args[1], first, lanes)))
		}
	}
	return f.padWithZeros(f.Concat(sums), f.lanes)
}

func (f *function) padWithZeros(x llvmir.Value, n int) llvmir.Value {
	return f.Shuffle2(x, llvmir.Zero(x.Type), n, func(lane int) int { return min(lane, x.Type.Lanes) })
}
