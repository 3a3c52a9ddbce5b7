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
	return divisor.Op == OpConst && divisor.Int != 0 && divisor.Int != -1
}

// constantLanesDepth bounds how far ConstantLanes looks.
const constantLanesDepth = 10

// ConstantLanes returns v in each lane of a gang, if it depends only on the lane's number.
func (v *Value) ConstantLanes(width int) ([]int64, bool) {
	lanes := make([]int64, width)
	for lane := range lanes {
		var ok bool
		if lanes[lane], ok = v.inLane(int64(lane), constantLanesDepth); !ok {
			return nil, false
		}
	}
	return lanes, true
}

func (v *Value) inLane(lane int64, depth int) (int64, bool) {
	switch {
	case v.Op == OpConst:
		return v.Int, true
	case v.Op == OpLane:
		return lane, true
	case depth == 0 || !v.Op.Is(Elementwise):
		return 0, false
	}
	args := make([]int64, len(v.Args))
	for i, arg := range v.Args {
		var ok bool
		if args[i], ok = arg.inLane(lane, depth-1); !ok {
			return 0, false
		}
	}
	if v.Op == OpVary {
		return args[0], true
	}
	return Eval(v.Op, v.Type, v.Args[0].Type, args...)
}
