package spmdcfg

// Speculable reports whether v is arithmetic that cannot trap, whatever its operands hold.
func (v *Value) Speculable() bool {
	if !v.Op.Is(Elementwise) {
		return false
	}
	if !v.Op.Is(MayTrap) {
		return true
	}
	divisor := v.Args[1]
	if divisor.Op == OpUMax && (v.Op == OpUDiv || v.Op == OpURem) {
		return divisor.Args[1].Op == OpConst && divisor.Args[1].Int != 0
	}
	return divisor.Op == OpConst && divisor.Int != 0 && divisor.Int != -1
}

// Gangs is how many gangs run side by side where v is. It needs Analyze.
func (v *Value) Gangs() int64 {
	gangs := int64(1)
	for r := v.Parent; r != nil && r.Owner != nil; r = r.Outer() {
		if r.Owner.Op == OpForeach {
			gangs *= max(r.Owner.Int, 1)
		}
	}
	return gangs
}

// ConstantLanes returns v's last operand in each of v's lanes, if it depends only on the lane's number.
func (v *Value) ConstantLanes(width int) ([]int64, bool) {
	// A lane number from outside a widened foreach starts again for each gang.
	isLane := func(x *Value) bool { return x.Op == OpLane && x.Gangs() == v.Gangs() }
	lanes := make([]int64, width)
	for lane := range lanes {
		var ok bool
		if lanes[lane], ok = v.Args[len(v.Args)-1].evaluate(isLane, int64(lane), evaluationDepth); !ok {
			return nil, false
		}
	}
	return lanes, true
}

// Evaluate returns v when variable holds the given bits, if it depends on nothing else.
func (v *Value) Evaluate(variable *Value, bits int64) (int64, bool) {
	return v.evaluate(func(x *Value) bool { return x == variable }, bits, evaluationDepth)
}

// evaluationDepth bounds how far evaluate looks.
const evaluationDepth = 8

func (v *Value) evaluate(isVariable func(*Value) bool, bits int64, depth int) (int64, bool) {
	switch {
	case v.Op == OpConst:
		return v.Int, true
	case isVariable(v):
		return bits, true
	case depth == 0 || !v.Op.Is(Elementwise) || len(v.Args) == 0:
		return 0, false
	}
	args := make([]int64, len(v.Args))
	for i, arg := range v.Args {
		var ok bool
		if args[i], ok = arg.evaluate(isVariable, bits, depth-1); !ok {
			return 0, false
		}
	}
	if v.Op == OpVary {
		return args[0], true
	}
	return Eval(v.Op, v.Type, v.Args[0].Type, args...)
}

// ExitParam returns the varying parameter that every exit from a loop gives its result i, or nil.
func (v *Value) ExitParam(i int) *Value {
	var param *Value
	same := true
	v.Body().WalkRegions(func(r *Region) {
		if r.Exit == v {
			same = same && (param == nil || param == r.Out[i])
			param = r.Out[i]
		}
	})
	if same && param != nil && param.Op == OpParam && param.Owner == v && param.Shape.Varying {
		return param
	}
	return nil
}
