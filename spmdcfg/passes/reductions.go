package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// flow gives, for each value, the operations, parameters and results that it feeds.
// A nil entry stands for the function's result.
type flow map[*spmdcfg.Value][]*spmdcfg.Value

func flowOf(fn *spmdcfg.Func) flow {
	users := flow{}
	fn.Body.WalkRegions(func(r *spmdcfg.Region) {
		for _, v := range r.Values {
			params, initial := v.Carried()
			for _, arg := range v.Args[:len(v.Args)-len(initial)] {
				users[arg] = append(users[arg], v)
			}
			for i, p := range params {
				users[initial[i]] = append(users[initial[i]], p)
				if v.Op == spmdcfg.OpForeach {
					users[p] = append(users[p], v.Results[i])
				}
			}
		}
		receivers := r.Receivers()
		for i, out := range r.Out {
			if receivers == nil {
				users[out] = append(users[out], nil)
			} else {
				users[out] = append(users[out], receivers[i])
			}
		}
	})
	return users
}

// reach lists the values that start leads to, itself first, passing only through those that follow accepts.
func (users flow) reach(start *spmdcfg.Value, follow func(*spmdcfg.Value) bool) (list []*spmdcfg.Value, set map[*spmdcfg.Value]bool) {
	list, set = []*spmdcfg.Value{start}, map[*spmdcfg.Value]bool{start: true}
	for i := 0; i < len(list); i++ {
		for _, user := range users[list[i]] {
			if !set[user] && follow(user) {
				list, set[user] = append(list, user), true
			}
		}
	}
	return list, set
}

// accumulates gives the operation whose operands may be regrouped, for each that can extend a reduction.
var accumulates = [spmdcfg.NumOps]spmdcfg.Op{
	spmdcfg.OpAdd: spmdcfg.OpAdd, spmdcfg.OpSub: spmdcfg.OpAdd, spmdcfg.OpMul: spmdcfg.OpMul,
	spmdcfg.OpAnd: spmdcfg.OpAnd, spmdcfg.OpOr: spmdcfg.OpOr, spmdcfg.OpXor: spmdcfg.OpXor,
	spmdcfg.OpSMin: spmdcfg.OpSMin, spmdcfg.OpSMax: spmdcfg.OpSMax, spmdcfg.OpUMin: spmdcfg.OpUMin, spmdcfg.OpUMax: spmdcfg.OpUMax,
	spmdcfg.OpFAdd: spmdcfg.OpFAdd, spmdcfg.OpFSub: spmdcfg.OpFAdd,
}

// reduction returns the operation that a foreach's parameter accumulates with,
// if each gang can keep a total of its own, and otherwise OpInvalid. A
// floating-point sum qualifies only if nothing but reduce_add reads it.
func (users flow) reduction(p *spmdcfg.Value, arriving map[*spmdcfg.Value][]*spmdcfg.Region) (op spmdcfg.Op) {
	body := p.Owner.Body()
	chain, inChain := users.reach(p, func(v *spmdcfg.Value) bool { return v != nil && definedIn(v, body) })
	if p.Type == spmdcfg.Bool || !inChain[body.Out[p.Position()]] {
		return spmdcfg.OpInvalid
	}
	outside := func(v *spmdcfg.Value) bool { return !inChain[v] }
	for _, v := range chain[1:] {
		switch kind := accumulates[v.Op]; {
		case v.Owner != nil && v.Owner != p.Owner && !slices.ContainsFunc(sources(v, arriving), outside):
		case v.Op == spmdcfg.OpSelect && outside(v.Args[0]) && inChain[v.Args[1]] && inChain[v.Args[2]]:
		case kind != spmdcfg.OpInvalid && (op == spmdcfg.OpInvalid || op == kind) &&
			inChain[v.Args[0]] != inChain[v.Args[1]] && (inChain[v.Args[0]] || kind == v.Op):
			op = kind
		default:
			return spmdcfg.OpInvalid
		}
	}
	if op == spmdcfg.OpFAdd && !users.onlySummed(p.Owner.Results[p.Position()]) {
		return spmdcfg.OpInvalid
	}
	return op
}

// onlySummed reports whether v is only added to, on its way to a reduce_add.
func (users flow) onlySummed(v *spmdcfg.Value) bool {
	summed := true
	users.reach(v, func(user *spmdcfg.Value) bool {
		if user != nil && (user.Owner != nil || user.Op == spmdcfg.OpSelect || accumulates[user.Op] == spmdcfg.OpFAdd) {
			return true
		}
		summed = summed && user != nil && user.Op == spmdcfg.OpReduce && user.Aux == spmdcfg.OpFAdd
		return false
	})
	return summed
}

// recurrence returns the values that depend on a foreach's parameter, if they
// are all plain arithmetic at the top of its body that leads only to the next
// iteration. They can then run gang after gang, after the rest has run wide.
func (users flow) recurrence(p *spmdcfg.Value) (map[*spmdcfg.Value]bool, bool) {
	body := p.Owner.Body()
	chain, set := users.reach(p, func(v *spmdcfg.Value) bool { return v != nil && definedIn(v, body) })
	return set, !slices.ContainsFunc(chain, func(v *spmdcfg.Value) bool {
		return v.Owner != p.Owner && (v.Parent != body || !v.Speculable() || v.Op == spmdcfg.OpPtrAdd)
	})
}
