package lower

import (
	"strconv"
	"strings"

	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
	"spmdc/targets"
)

// native lowers an instruction from the target's table. A uniform operand goes
// through the same vector instruction, so that it gives the same bits.
func (f *function) native(v *spmdcfg.Value, args []llvmir.Value) llvmir.Value {
	lanes := args[0].Type.Lanes
	form := nearestForm(f.target.Natives, v, lanes)
	if form == nil {
		f.failf("%s has no instruction %q for %s", f.target.Name, v.Aux, v.Type)
		return llvmir.Undef(scalarTypes[v.Type].Vector(lanes))
	}
	if lanes == 0 {
		for i, arg := range args {
			args[i] = f.Splat(arg, form.Lanes)
		}
	}
	result := f.InPieces(form.Lanes, args, func(piece []llvmir.Value) llvmir.Value {
		operands := make([]llvmir.Value, len(form.Operands))
		for i, spelling := range form.Operands {
			operands[i] = f.nativeOperand(spelling, piece)
		}
		return f.Intrinsic(scalarTypes[v.Type].Vector(form.Lanes), form.Intrinsic, operands...)
	})
	if lanes == 0 {
		return f.Lane(result, 0)
	}
	return result
}

// nearestForm finds the narrowest form that covers the lanes, or failing that the widest.
func nearestForm(forms []targets.Native, v *spmdcfg.Value, lanes int) *targets.Native {
	var best *targets.Native
	for i := range forms {
		form := &forms[i]
		if form.Name != v.Aux || form.Result != v.Type {
			continue
		}
		if best == nil || best.Lanes < lanes && form.Lanes > best.Lanes || form.Lanes >= lanes && form.Lanes < best.Lanes {
			best = form
		}
	}
	return best
}

// nativeOperand reads one of targets.Native's operand spellings.
func (f *function) nativeOperand(spelling string, args []llvmir.Value) llvmir.Value {
	name, view, cast := strings.Cut(spelling, " as ")
	if n, err := strconv.Atoi(strings.TrimPrefix(name, "$")); err == nil {
		if cast && view != args[n].Type.String() {
			return f.Bitcast(args[n], llvmir.Type{Scalar: view})
		}
		return args[n]
	}
	space := strings.Index(spelling, " ")
	if strings.HasPrefix(spelling, "<") {
		space = strings.Index(spelling, ">") + 1
	}
	return llvmir.Value{Type: llvmir.Type{Scalar: spelling[:space]}, Text: spelling[space+1:]}
}
