package check

import (
	"slices"

	"spmdc/frontend/typed"
	"spmdc/frontend/types"
)

// candidateIndex finds the overloads that may take some arguments, without
// looking at those for other structs. A name can have thousands of overloads
// only if they differ in their structs, and no struct converts to another.
type candidateIndex struct {
	general []int         // positions in the list of overloads, as are the others
	byParam []structIndex // each overload is under its first parameter that names a struct
}

type structIndex struct {
	all      []int
	byStruct map[*types.Record][]int
}

// namedStruct is the struct that t is or leads to, or nil.
func namedStruct(t *types.Type) *types.Record {
	for t.Elem != nil {
		t = t.Elem
	}
	return t.Record
}

func (x *candidateIndex) add(f *function, position int) {
	for i, p := range f.Sig.Params {
		if record := namedStruct(p.Type); record != nil {
			for len(x.byParam) <= i {
				x.byParam = append(x.byParam, structIndex{byStruct: map[*types.Record][]int{}})
			}
			param := &x.byParam[i]
			param.all, param.byStruct[record] = append(param.all, position), append(param.byStruct[record], position)
			return
		}
	}
	x.general = append(x.general, position)
}

// find lists, in order, positions among which are all the overloads that can take args.
func (x *candidateIndex) find(args []*typed.Expr) []int {
	found := slices.Clone(x.general)
	for i, param := range x.byParam {
		switch {
		case i < len(args) && namedStruct(args[i].Type) != nil:
			found = append(found, param.byStruct[namedStruct(args[i].Type)]...)
		case i >= len(args) || !args[i].Type.IsArithmetic() || isNull(args[i]): // a default, or a pointer to anything
			found = append(found, param.all...)
		}
	}
	slices.Sort(found)
	return found
}
