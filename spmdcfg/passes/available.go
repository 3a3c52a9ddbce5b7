package passes

import "spmdc/spmdcfg"

// valueKey is equal for values that compute the same thing.
type valueKey struct {
	op    spmdcfg.Op
	t     spmdcfg.Type
	flags spmdcfg.Flags
	args  [4]*spmdcfg.Value
	n     int64
	aux   any
}

func keyOf(v *spmdcfg.Value) (key valueKey, ok bool) {
	key = valueKey{op: v.Op, t: v.Type, flags: v.Flags, n: v.Int, aux: v.Aux}
	copy(key.args[:], v.Args)
	if v.Op.Is(spmdcfg.Commutative) && key.args[0].ID > key.args[1].ID {
		key.args[0], key.args[1] = key.args[1], key.args[0]
	}
	return key, len(v.Args) < len(key.args)
}

// available holds the values that have been computed on the way to some place, by key.
//
// Most are the first to use their newest operand, and are kept under its ID.
// That memory has just been touched, whereas a long function's map misses the cache.
type available struct {
	firstUser []*spmdcfg.Value
	others    map[valueKey]*spmdcfg.Value

	addedFirst  []int // in order, as are addedOthers
	addedOthers []valueKey
}

func newAvailable(fn *spmdcfg.Func) *available {
	return &available{firstUser: make([]*spmdcfg.Value, fn.NumValues()), others: map[valueKey]*spmdcfg.Value{}}
}

// share returns the value that is available for v's key, which from now on is v if there was none.
// If within is not nil, only values that were shared within that construct count.
func (a *available) share(v *spmdcfg.Value, key valueKey, within *spmdcfg.Value) *spmdcfg.Value {
	newest := -1
	for _, arg := range v.Args {
		newest = max(newest, arg.ID)
	}
	if within == nil && 0 <= newest && newest < len(a.firstUser) {
		first := a.firstUser[newest]
		if first == nil {
			a.firstUser[newest], a.addedFirst = v, append(a.addedFirst, newest)
			return v
		}
		if firstKey, _ := keyOf(first); firstKey == key {
			return first
		}
	}
	key.args[len(key.args)-1] = within
	if a.others[key] == nil {
		a.others[key], a.addedOthers = v, append(a.addedOthers, key)
	}
	return a.others[key]
}

// scope returns a function that forgets the values shared from now on.
func (a *available) scope() (end func()) {
	first, others := len(a.addedFirst), len(a.addedOthers)
	return func() {
		for _, id := range a.addedFirst[first:] {
			a.firstUser[id] = nil
		}
		for _, key := range a.addedOthers[others:] {
			delete(a.others, key)
		}
		a.addedFirst, a.addedOthers = a.addedFirst[:first], a.addedOthers[:others]
	}
}
