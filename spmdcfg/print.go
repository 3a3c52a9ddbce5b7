package spmdcfg

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Print gives the text form of a module, which Parse reads back.
//
//	width 8
//	type #0 kind=scalar size=4 align=4 scalar=f32
//	global @total size=4 align=4 internal data=#0
//
//	func @sum(%a:ptr, %n:i32): f32 varying internal {
//	  %s:f32 = foreach 0, %n (%i:i32, %acc:f32 varying = 0.0) {
//	    %p:ptr = ptradd[4] %a, %i
//	    %x:f32 = load %p
//	    %next:f32 = fadd contract %acc, %x
//	    yield %next
//	  }
//	  %r:f32 = loop ^halve (%y:f32 = %s) {
//	    %small:bool = flt %y, 1.0
//	    if %small {
//	      exit ^halve %y
//	    }
//	    %z:f32 = fmul %y, 0.5
//	    yield %z
//	  }
//	  yield %r
//	}
//
// Brackets after an operation hold its Int and Aux; flags and operands follow.
// Attributes are the fields of this package's structs in lower case, left out
// when zero. A number takes the type of whatever receives it, else of the first
// named operand or the result that can hold it, else i32 or f32; any other type
// is spelled out, as in 1:i8. Hexadecimal gives a float's bits.
//
// Print numbers values and labels in order, and leaves positions out. It
// analyses each well-formed function and shows shapes in comments.
func Print(m *Module) string {
	var p printer
	for _, g := range m.Globals {
		p.line(0, "", "global", symbolText(g.Name), p.attributes(g))
	}
	for _, fn := range m.Funcs {
		p.function(fn)
	}
	definitions := p.lines
	p.lines = []string{fmt.Sprint("width ", m.Width)}
	for i := 0; i < len(p.types); i++ {
		p.line(0, "", "type", fmt.Sprint("#", i), p.attributes(p.types[i]))
	}
	return strings.Join(append(p.lines, definitions...), "\n") + "\n"
}

type printer struct {
	lines     []string
	types     []*DataType
	typeIndex map[*DataType]int

	// Of the current function.
	analysed bool
	names    map[*Value]int
	labels   map[*Value]int
	lineOf   map[*Value]int
}

// words joins the parts that are not empty.
func words(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " ")
}

func (p *printer) line(depth int, comment string, parts ...string) {
	if comment != "" {
		comment = " // " + comment
	}
	p.lines = append(p.lines, strings.Repeat("  ", depth)+words(parts...)+comment)
}

func isWordRune(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("_.+-", r)
}

// wordText quotes s unless it is one word.
func wordText(s string) string {
	if s == "" || strings.ContainsFunc(s, func(r rune) bool { return !isWordRune(r) }) {
		return strconv.Quote(s)
	}
	return s
}

func symbolText(name string) string { return "@" + wordText(name) }

// number gives key the next free number, unless it has one.
func number[K comparable](numbers map[K]int, key K) int {
	if _, ok := numbers[key]; !ok {
		numbers[key] = len(numbers)
	}
	return numbers[key]
}

func (p *printer) function(fn *Func) {
	p.names, p.labels, p.lineOf = map[*Value]int{}, map[*Value]int{}, map[*Value]int{}
	header := *fn
	if fn.SourceName == fn.Name {
		header.SourceName = ""
	}
	p.line(0, "")
	text := words("func", symbolText(fn.Name)+p.signature(&fn.Sig, fn.Params), p.attributes(&header))
	if fn.Body == nil {
		p.line(0, "", text)
		return
	}
	if p.analysed = checkStructure(fn, nil) == nil; p.analysed {
		fn.Analyze()
	}
	p.line(0, "", text, "{")
	p.region(fn.Body, 1, []*Value{{Type: fn.Sig.Result.Type}})
	p.line(0, "", "}")
}

func (p *printer) signature(sig *Signature, named []*Value) string {
	params := make([]string, len(sig.Params))
	for i := range sig.Params {
		params[i] = words(sig.Params[i].Type.String(), p.attributes(&sig.Params[i]))
		if i < len(named) {
			params[i] = p.name(named[i]) + ":" + params[i]
		}
	}
	text := "(" + strings.Join(params, ", ") + ")"
	if sig.Result.Type != Void {
		text += ": " + sig.Result.Type.String()
	}
	return words(text, p.attributes(&sig.Result), p.attributes(sig))
}

// yieldReceivers are the values that the regions of v yield to.
func (v *Value) yieldReceivers() []*Value {
	switch v.Op {
	case OpLoop:
		return v.Params
	case OpForeach:
		return v.Params[min(1, len(v.Params)):]
	}
	return v.Results
}

func (p *printer) region(r *Region, depth int, receivers []*Value) {
	for _, v := range r.Values {
		p.value(v, depth)
	}
	switch {
	case r.Exit != nil:
		p.line(depth, "", "exit", p.label(r.Exit), p.carried(r.Out, r.Exit.Results))
	case len(r.Out) > 0:
		p.line(depth, "", "yield", p.carried(r.Out, receivers))
	}
}

func (p *printer) value(v *Value, depth int) {
	defined := v.Results
	if v.Type != Void {
		defined = []*Value{v}
	}
	head := p.list(defined, func(_ int, d *Value) string { return p.definition(d) })
	if head != "" {
		head += " ="
	}
	label, open := "", ""
	if v.Op == OpBlock || v.Op == OpLoop {
		label = p.label(v)
	}
	if len(v.Regions) > 0 {
		open = "{"
	}
	fed := min(len(v.yieldReceivers()), len(v.Params), len(v.Args))
	args := v.Args[:len(v.Args)-fed]
	operands := p.list(args, func(_ int, arg *Value) string { return p.operand(arg, literalContext(args, v.Type)) })
	p.lineOf[v] = len(p.lines)
	p.line(depth, p.comment(v, defined), head, v.Op.String()+p.details(v), flagText(v.Flags), label, operands, p.params(v, fed), open)
	for i, r := range v.Regions {
		if v.Op == OpIf && i == 1 && len(r.Values)+len(r.Out) == 0 && r.Exit == nil {
			break
		}
		if i > 0 {
			p.line(depth, "", "} else {")
		}
		p.region(r, depth+1, v.yieldReceivers())
	}
	if open != "" {
		p.line(depth, "", "}")
	}
}

// params lists v's parameters, the last fed of them with their initial values.
func (p *printer) params(v *Value, fed int) string {
	if len(v.Params) == 0 {
		return ""
	}
	return "(" + p.list(v.Params, func(i int, param *Value) string {
		text := words(p.definition(param)+p.details(param), flagText(param.Flags))
		if fromEnd := len(v.Params) - i; fromEnd <= fed {
			text += " = " + p.operand(v.Args[len(v.Args)-fromEnd], []Type{param.Type})
		}
		return text
	}) + ")"
}

// details gives the brackets that hold v's Int and Aux.
func (p *printer) details(v *Value) string {
	var count, aux string
	if v.Int != 0 {
		count = strconv.FormatInt(v.Int, 10)
	}
	switch x := v.Aux.(type) {
	case nil:
	case string:
		aux = strconv.Quote(x)
	case *Slot:
		aux = p.attributes(x)
	case Unrolling:
		aux = p.attributes(&x)
	case *Signature:
		if own := ownSignature(v); own == nil || !reflect.DeepEqual(x, own) {
			aux = p.signature(x, nil)
		}
	default:
		aux = fmt.Sprint(x)
	}
	if text := words(count, aux); text != "" {
		return "[" + text + "]"
	}
	return ""
}

// ownSignature is that of the function which a call names, or nil.
func ownSignature(call *Value) *Signature {
	if len(call.Args) > 0 && call.Args[0] != nil && call.Callee() != nil {
		return &call.Callee().Sig
	}
	return nil
}

func flagText(flags Flags) string {
	var names []string
	for i, name := range FlagNames {
		if flags&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return words(names...)
}

// comment shows what Analyze found, unless all is uniform.
func (p *printer) comment(v *Value, defined []*Value) string {
	if !p.analysed {
		return ""
	}
	var divergent, shapes string
	if v.Divergent {
		divergent = "divergent"
	}
	defined = slices.Concat(defined, v.Params)
	if slices.ContainsFunc(defined, func(d *Value) bool { return !d.Shape.Uniform() }) {
		shapes = p.list(defined, func(_ int, d *Value) string { return shapeText(d.Shape) })
	}
	if divergent != "" && shapes != "" {
		divergent += ";"
	}
	return words(divergent, shapes)
}

func shapeText(s Shape) string {
	switch {
	case s.Varying:
		return "varying"
	case s.Affine():
		return fmt.Sprint("stride ", s.Stride)
	}
	return "uniform"
}

func (p *printer) list(values []*Value, text func(int, *Value) string) string {
	parts := make([]string, len(values))
	for i, v := range values {
		parts[i] = text(i, v)
	}
	return strings.Join(parts, ", ")
}

func (p *printer) carried(out, receivers []*Value) string {
	return p.list(out, func(i int, v *Value) string { return p.operand(v, receiverContext(receivers, i)) })
}

func (p *printer) name(v *Value) string       { return fmt.Sprint("%", number(p.names, v)) }
func (p *printer) label(v *Value) string      { return fmt.Sprint("^", number(p.labels, v)) }
func (p *printer) definition(v *Value) string { return p.name(v) + ":" + v.Type.String() }

func (p *printer) operand(v *Value, context []Type) string {
	switch {
	case v == nil:
		return "<nil>"
	case v.Op == OpGlobal:
		return symbolText(v.Aux.(*Global).Name)
	case v.Op == OpFunc:
		return symbolText(v.Aux.(*Func).Name)
	case v.Op != OpConst:
		return p.name(v)
	case v.Type == Bool:
		return strconv.FormatBool(v.Int != 0)
	case v.Type == Ptr && v.Int == 0:
		return "null"
	}
	text, implied := strconv.FormatInt(v.Int, 10), literalType(context, v.Type.IsFloat())
	if v.Type.IsFloat() {
		if x := FloatValue(v.Type, v.Int); math.IsNaN(x) || math.IsInf(x, 0) {
			text, implied = fmt.Sprintf("%#x", uint64(v.Int)), Void
		} else if text = strconv.FormatFloat(x, 'g', -1, max(32, v.Type.Bits())); !looksFloat(text) {
			text += ".0"
		}
	}
	if v.Type != implied {
		text += ":" + v.Type.String()
	}
	return text
}

func looksFloat(literal string) bool {
	return strings.ContainsAny(literal, ".e") && !strings.HasPrefix(literal, "0x")
}

// literalContext lists the types that a number among args may take, best first.
func literalContext(args []*Value, result Type) []Type {
	var context []Type
	for _, arg := range args[:min(len(args), 3)] {
		if arg != nil && !arg.Op.IsLeaf() {
			context = append(context, arg.Type)
		}
	}
	return append(context, result)
}

func receiverContext(receivers []*Value, i int) []Type {
	if i < len(receivers) {
		return []Type{receivers[i].Type}
	}
	return nil
}

// literalType is the type of a number that does not spell out its own.
func literalType(context []Type, isFloat bool) Type {
	holds, fallback := Type.IsInt, I32
	if isFloat {
		holds, fallback = Type.IsFloat, F32
	}
	if i := slices.IndexFunc(context, holds); i >= 0 {
		return context[i]
	}
	return fallback
}
