package lower

import "spmdc/lower/llvmir"

// storeTail stores the first count elements of x, but never all, and touches nothing beyond them.
//
// It makes a store for each bit of the count. The tail of a range tends to have
// the same length each time, so those branches are well predicted.
func (f *function) storeTail(x, addr, count llvmir.Value) {
	length := powerOfTwo(x.Type.Lanes)
	x = f.Pad(x, length)
	for n := length / 2; n >= 1; n /= 2 {
		wanted := f.Compare("icmp ne", f.Binary("and", count, i64(int64(n))), i64(0))
		low := f.Slice(x, 0, n)
		x = f.choose(wanted, llvmir.Even, low.Type, func() llvmir.Value {
			f.Store(low, f.Index(addr, f.Binary("and", count, i64(int64(length-2*n))), sizeOf(x.Type.Elem())), 1)
			return f.Slice(x, n, n)
		}, func() llvmir.Value { return low })
	}
}

// storeInRange stores a row of elements for each lane that is inside its foreach's range.
func (f *function) storeInRange(x, addr llvmir.Value) {
	tail := func() { f.storeTail(x, addr, f.Binary("mul", f.mask.count, i64(int64(x.Type.Lanes/f.lanes)))) }
	if f.mask.partial {
		tail()
		return
	}
	f.Either(f.Compare("icmp eq", f.mask.count, i64(int64(f.lanes))), llvmir.Even, func() { f.Store(x, addr, 1) }, tail)
}

// prefersTail reports whether only the end of a range masks lanes, and storeInRange beats a masked store.
func (f *function) prefersTail() bool { return f.mask.count.Valid() && !f.target.MaskRegisters }
