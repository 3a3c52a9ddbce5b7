package lower

import (
	"slices"
	"strings"

	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
	"spmdc/targets"
	"spmdc/targets/cabi"
)

// cSignature is a signature under the platform's C ABI.
type cSignature struct {
	*spmdcfg.Signature
	passings []cabi.Passing
	result   llvmir.Type
	returned int // the parameter that is returned in registers, or -1
}

func (m *module) cSignature(sig *spmdcfg.Signature) cSignature {
	c := cSignature{sig, cabi.Classify(m.target, sig.Params), m.paramType(sig.Result, sig), -1}
	for i, p := range sig.Params {
		switch pieces := c.passings[i].Pieces; {
		case !p.Returned || pieces == nil:
		case len(pieces) == 1:
			c.returned, c.result = i, pieces[0].Type
		default:
			c.returned, c.result = i, llvmir.Type{Scalar: "{" + pieces[0].Type.String() + ", " + pieces[1].Type.String() + "}"}
		}
	}
	return c
}

// operandTypes are the types of the LLVM parameters that stand for parameter i.
func (m *module) operandTypes(c cSignature, i int) []llvmir.Type {
	if c.passings[i].Pieces == nil {
		return []llvmir.Type{m.paramType(c.Params[i], c.Signature)}
	}
	var types []llvmir.Type
	for _, piece := range c.passings[i].Pieces {
		if i != c.returned {
			types = append(types, piece.Type)
		}
	}
	return types
}

// words joins the parts of a parameter that are there.
func words(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

func (m *module) declareC(fn *spmdcfg.Func) {
	c := m.cSignature(&fn.Sig)
	var params []string
	for i, p := range c.Params {
		for _, t := range m.operandTypes(c, i) {
			params = append(params, words(t.String(), c.passings[i].Attribute, cabi.Extension(p)))
		}
	}
	if c.Variadic {
		params = append(params, "...")
	}
	m.out.Linef("declare %s%s", visibility(fn.Hidden), prototype(c.result.String(), llvmir.Symbol(fn.Name).Text, params))
}

// enterC is enter for a function that C calls.
func (f *function) enterC() (header string, leave func()) {
	c := f.cSignature(&f.fn.Sig)
	var params []string
	for i, p := range c.Params {
		var registers []llvmir.Value
		for _, t := range f.operandTypes(c, i) {
			register := f.Register(t)
			registers, params = append(registers, register), append(params, words(t.String(), c.passings[i].Attribute, register.Text))
		}
		if pieces := c.passings[i].Pieces; pieces != nil {
			f.values[f.fn.Params[i].ID].scalar = f.storePieces(p.ByValue, pieces, registers)
		} else {
			f.values[f.fn.Params[i].ID] = f.received(p, registers[0])
		}
	}
	header = prototype(words(cabi.Extension(c.Result), c.result.String()), llvmir.Symbol(f.fn.Name).Text, params)
	if f.opts.Freestanding && !f.fn.Internal && f.target.Arch == targets.X86_64 {
		// Go calls it directly. Its stack is aligned only to a word, and it expects only the frame pointer to be kept.
		header += ` "stackrealign" "frame-pointer"="all" "no_callee_saved_registers"`
	}
	if c.returned < 0 {
		return header, f.returnResult
	}
	return header, func() {
		first := c.passings[c.returned].Pieces[0]
		f.Terminate("ret " + f.Load(c.result, f.Offset(f.scalar(f.fn.Params[c.returned]), first.Offset), 1).String())
	}
}

// staging is storage for an aggregate and for all of its pieces.
func (f *function) staging(t *spmdcfg.DataType) llvmir.Value {
	return f.Alloca(llvmir.Bytes(cabi.MaxInRegisters), max(t.Align, 16))
}

// storePieces returns the address of an aggregate that begins with the given pieces.
func (f *function) storePieces(t *spmdcfg.DataType, pieces []cabi.Piece, values []llvmir.Value) llvmir.Value {
	addr := f.staging(t)
	for i, value := range values {
		f.Store(value, f.Offset(addr, pieces[i].Offset), 1)
	}
	return addr
}

// loadPieces reads the pieces of the aggregate at addr, without touching what follows it.
func (f *function) loadPieces(t *spmdcfg.DataType, pieces []cabi.Piece, addr llvmir.Value) []llvmir.Value {
	padded := f.staging(t)
	f.copyAggregate(t, padded, addr)
	var values []llvmir.Value
	for _, piece := range pieces {
		values = append(values, f.Load(piece.Type, f.Offset(padded, piece.Offset), 1))
	}
	return values
}

func (f *function) copyAggregate(t *spmdcfg.DataType, to, from llvmir.Value) {
	f.Intrinsic(llvmir.Void, "llvm.memcpy.p0.p0.i64", to, from, i64(t.Size), llvmir.Zero(llvmir.I1))
}

func (f *function) callC(v *spmdcfg.Value) lowered {
	c, args := f.cSignature(v.Signature()), v.Args[1:]
	var params, types []string
	for i, p := range c.Params {
		var values []llvmir.Value
		if pieces := c.passings[i].Pieces; pieces == nil {
			values = append(values, f.passed(p, c.Signature, args[i]))
		} else if i != c.returned {
			values = f.loadPieces(p.ByValue, pieces, f.scalar(args[i]))
		}
		for _, value := range values {
			types = append(types, value.Type.String())
			params = append(params, words(value.Type.String(), c.passings[i].Attribute, cabi.Extension(p), value.Text))
		}
	}
	for _, extra := range args[len(c.Params):] {
		params = append(params, f.scalar(extra).String())
	}
	callee := c.result.String()
	if c.Variadic {
		callee += " (" + strings.Join(append(types, "..."), ", ") + ")"
	}
	result := f.Emit(c.result, "call ", prototype(callee, f.scalar(v.Args[0]).Text, params))
	if c.returned < 0 {
		return f.received(c.Result, result)
	}
	t := c.Params[c.returned].ByValue
	f.copyAggregate(t, f.scalar(args[c.returned]), f.storePieces(t, c.passings[c.returned].Pieces, []llvmir.Value{result}))
	return lowered{}
}
