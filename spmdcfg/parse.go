package spmdcfg

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"text/scanner"

	"spmdc/frontend/source"
)

// Parse reads the text form that Print describes; name stands for the text in
// errors. The width is 8 unless the text gives one, and each Pos is a line
// number. The module may still fail Verify.
func Parse(name, text string) (m *Module, err error) {
	p := parser{name: name, funcs: map[string]*Func{}, globals: map[string]*Global{}, types: map[string]*DataType{}}
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case parseError:
			err = failure.error
		default:
			panic(failure)
		}
	}()
	p.scan(text)
	p.declare()
	return p.module(), nil
}

// parseError unwinds the parser.
type parseError struct{ error }

type token struct {
	kind rune // scanner.Ident, scanner.String, scanner.EOF or the character
	text string
	line int
}

func (t token) isWord() bool        { return t.kind == scanner.Ident || t.kind == scanner.String }
func (t token) is(text string) bool { return t.text == text && t.kind != scanner.String }

type parser struct {
	name    string
	tokens  []token
	next    int
	line    int // of the last token taken
	funcs   map[string]*Func
	globals map[string]*Global
	types   map[string]*DataType

	// Of the current function.
	fn     *Func
	values map[string]*Value
	labels map[string]*Value
}

func (p *parser) fail(format string, args ...any) {
	panic(parseError{fmt.Errorf("%s:%d: %s", p.name, p.line, fmt.Sprintf(format, args...))})
}

func (p *parser) check(err error) {
	if err != nil {
		p.fail("%v", err)
	}
}

func (p *parser) scan(text string) {
	var s scanner.Scanner
	s.Init(strings.NewReader(text + "\n"))
	s.Mode = scanner.ScanIdents | scanner.ScanStrings | scanner.ScanComments | scanner.SkipComments
	s.Whitespace &^= 1 << '\n'
	s.IsIdentRune = func(r rune, _ int) bool { return isWordRune(r) }
	s.Error = func(s *scanner.Scanner, message string) {
		p.line = s.Pos().Line
		p.fail("%s", message)
	}
	for kind := s.Scan(); kind != scanner.EOF; kind = s.Scan() {
		t := token{kind, s.TokenText(), s.Line}
		if p.line = t.line; kind == scanner.String {
			var err error
			t.text, err = strconv.Unquote(t.text)
			p.check(err)
		}
		p.tokens = append(p.tokens, t)
	}
}

func (p *parser) ahead(n int) token {
	if p.next+n >= len(p.tokens) {
		return token{scanner.EOF, "end of text", p.line}
	}
	return p.tokens[p.next+n]
}

func (p *parser) peek() token { return p.ahead(0) }

func (p *parser) take() token {
	t := p.peek()
	p.next, p.line = p.next+1, t.line
	return t
}

func (p *parser) accept(text string) bool {
	return p.peek().is(text) && p.take().is(text)
}

func (p *parser) expect(text string) {
	if t := p.take(); !t.is(text) {
		p.fail("expected %q, found %q", text, t.text)
	}
}

func (p *parser) word() string {
	t := p.take()
	if !t.isWord() {
		p.fail("expected a word, found %q", t.text)
	}
	return t.text
}

// list reads one or more items with commas between them.
func (p *parser) list(item func()) {
	for item(); p.accept(","); {
		item()
	}
}

// lookup reads a sigil and a name that table must have.
func lookup[T any](p *parser, sigil string, table map[string]*T) *T {
	p.expect(sigil)
	name := p.word()
	if table[name] == nil {
		p.fail("%s%s is not defined", sigil, wordText(name))
	}
	return table[name]
}

// define reads a sigil and a name, which it enters in table.
func define[T any](p *parser, sigil string, table map[string]*T, entry *T) string {
	p.expect(sigil)
	name := p.word()
	if table[name] != nil || sigil == "@" && (p.funcs[name] != nil || p.globals[name] != nil) {
		p.fail("%s%s is defined twice", sigil, wordText(name))
	}
	table[name] = entry
	return name
}

// declare enters every symbol and type, so that a use may come first.
func (p *parser) declare() {
	for p.peek().kind != scanner.EOF {
		switch {
		case p.accept("func"):
			fn := &Func{}
			*fn = *NewFunc(define(p, "@", p.funcs, fn), Signature{})
		case p.accept("global"):
			g := &Global{}
			g.Name = define(p, "@", p.globals, g)
		case p.accept("type"):
			define(p, "#", p.types, &DataType{})
		}
		for p.peek().kind != scanner.EOF && !p.take().is("\n") {
		}
	}
	p.next = 0
}

func (p *parser) module() *Module {
	m := &Module{Width: 8}
	for p.peek().kind != scanner.EOF {
		switch {
		case p.accept("width"):
			p.attribute(reflect.ValueOf(&m.Width).Elem())
		case p.accept("type"):
			p.attributes(lookup(p, "#", p.types))
		case p.accept("global"):
			g := lookup(p, "@", p.globals)
			g.Pos = source.Pos(p.line)
			p.attributes(g)
			m.Globals = append(m.Globals, g)
		case p.accept("func"):
			m.Funcs = append(m.Funcs, p.function())
		}
		p.expect("\n")
	}
	return m
}

func (p *parser) function() *Func {
	fn := lookup(p, "@", p.funcs)
	fn.Pos = source.Pos(p.line)
	p.fn, p.values, p.labels = fn, map[string]*Value{}, map[string]*Value{}
	params := p.signature(&fn.Sig)
	p.attributes(&fn.Sig.Result, &fn.Sig, fn)
	if p.peek().is("{") {
		fn.Params = params
		fn.Body = p.region([]*Value{{Type: fn.Sig.Result.Type}})
		fn.Link()
	}
	return fn
}

// signature reads the parameters and the result's type.
func (p *parser) signature(sig *Signature) (params []*Value) {
	if p.expect("("); !p.peek().is(")") {
		p.list(func() {
			var v *Value
			if p.peek().is("%") {
				v = p.definition(OpParam)
			} else {
				v = p.fn.NewValue(OpParam, p.scalarType())
			}
			param := Param{Type: v.Type}
			p.attributes(&param)
			params, sig.Params = append(params, v), append(sig.Params, param)
		})
	}
	if p.expect(")"); p.accept(":") {
		sig.Result.Type = p.scalarType()
	}
	return params
}

func (p *parser) scalarType() (t Type) {
	if p.attribute(reflect.ValueOf(&t).Elem()); t == Void {
		p.fail("no value has the type void")
	}
	return t
}

// definition reads "%name:type".
func (p *parser) definition(op Op) *Value {
	v := p.fn.NewValue(op, Void)
	define(p, "%", p.values, v)
	p.expect(":")
	v.Type, v.Pos = p.scalarType(), source.Pos(p.line)
	return v
}

func (p *parser) region(receivers []*Value) *Region {
	r := &Region{}
	p.expect("{")
	for p.skipBlankLines(); !p.peek().is("}") && !p.peek().is("yield") && !p.peek().is("exit"); p.skipBlankLines() {
		r.Values = append(r.Values, p.value())
		if !p.peek().is("}") {
			p.expect("\n")
		}
	}
	if p.accept("exit") {
		r.Exit = lookup(p, "^", p.labels)
		receivers = r.Exit.Results
	}
	if r.Exit != nil || p.accept("yield") {
		for i, out := range p.operands() {
			r.Out = append(r.Out, p.resolve(out, receiverContext(receivers, i)))
		}
	}
	p.skipBlankLines()
	p.expect("}")
	return r
}

func (p *parser) skipBlankLines() {
	for p.accept("\n") {
	}
}

func (p *parser) value() *Value {
	v := p.head()
	if p.accept("[") {
		p.details(v)
	}
	v.Flags = p.flags()
	if p.peek().is("^") {
		define(p, "^", p.labels, v)
	}
	operands := p.operands()
	v.Args = make([]*Value, len(operands))
	for i, o := range operands {
		v.Args[i] = o.value
	}
	context := literalContext(v.Args, v.Type)
	for i, o := range operands {
		v.Args[i] = p.resolve(o, context)
	}
	if v.Op == OpCall && v.Aux == nil && ownSignature(v) != nil {
		v.Aux = ownSignature(v)
	}
	if v.Op.Is(Construct) {
		p.construct(v)
	}
	return v
}

// head reads what a line defines, and its operation.
func (p *parser) head() *Value {
	var defined []*Value
	if p.peek().is("%") {
		p.list(func() { defined = append(defined, p.definition(OpResult)) })
		p.expect("=")
	}
	name := p.word()
	op := OpNamed(name)
	switch {
	case op <= OpResult:
		p.fail("unknown operation %q", name)
	case len(defined) == 1 && !op.Is(Construct):
		defined[0].Op = op
		return defined[0]
	case len(defined) > 1 && !op.Is(Construct):
		p.fail("%v has one result at most", op)
	}
	v := p.fn.NewValue(op, Void)
	v.Results, v.Pos = defined, source.Pos(p.line)
	for _, result := range defined {
		result.Owner = v
	}
	return v
}

// details reads v's Int and Aux, up to the closing bracket.
func (p *parser) details(v *Value) {
	if n, err := strconv.ParseInt(p.peek().text, 0, 64); err == nil && p.peek().kind == scanner.Ident {
		v.Int = n
		p.take()
	}
	switch {
	case v.Op == OpSlot:
		slot := &Slot{}
		p.attributes(slot)
		v.Aux = slot
	case v.Op.Is(Construct) && p.peek().isWord():
		var unrolling Unrolling
		p.attributes(&unrolling)
		v.Aux = unrolling
	case p.peek().is("("):
		sig := &Signature{}
		p.signature(sig)
		p.attributes(&sig.Result, sig)
		v.Aux = sig
	case p.peek().kind == scanner.String:
		v.Aux = p.word()
	case p.peek().isWord():
		name := p.word()
		if v.Aux = OpNamed(name); v.Aux == OpInvalid {
			p.fail("unknown operation %q; a string needs quotes", name)
		}
	}
	p.expect("]")
}

func (p *parser) flags() (flags Flags) {
	for {
		bit := slices.IndexFunc(FlagNames[:], p.accept)
		if bit < 0 {
			return flags
		}
		flags |= 1 << bit
	}
}

func (p *parser) construct(v *Value) {
	if p.accept("(") {
		p.list(func() {
			param := p.definition(OpParam)
			if p.accept("[") {
				p.details(param)
			}
			param.Owner, param.Flags = v, p.flags()
			v.Params = append(v.Params, param)
			if p.accept("=") {
				v.Args = append(v.Args, p.resolve(p.operand(), []Type{param.Type}))
			}
		})
		p.expect(")")
	}
	for more := true; more; more = p.accept("else") {
		v.Regions = append(v.Regions, p.region(v.yieldReceivers()))
	}
	if v.Op == OpIf && len(v.Regions) == 1 {
		v.Regions = append(v.Regions, &Region{})
	}
}

// parsedOperand is a value, or a number whose type may still be open.
type parsedOperand struct {
	value  *Value
	number string
	t      Type
}

func (p *parser) operands() (operands []parsedOperand) {
	if t := p.peek(); t.isWord() || t.is("%") || t.is("@") {
		p.list(func() { operands = append(operands, p.operand()) })
	}
	return operands
}

func (p *parser) operand() (o parsedOperand) {
	switch {
	case p.peek().is("%"):
		o.value = lookup(p, "%", p.values)
	case p.peek().is("@") && p.globals[p.ahead(1).text] != nil:
		o.value = p.fn.GlobalAddr(lookup(p, "@", p.globals))
	case p.peek().is("@"):
		o.value = p.fn.FuncAddr(lookup(p, "@", p.funcs))
	case p.accept("true"):
		o.value = p.fn.Const(Bool, 1)
	case p.accept("false"):
		o.value = p.fn.Const(Bool, 0)
	case p.accept("null"):
		o.value = p.fn.Const(Ptr, 0)
	default:
		if o.number = p.word(); p.accept(":") {
			o.t = p.scalarType()
		}
	}
	return o
}

func (p *parser) resolve(o parsedOperand, context []Type) *Value {
	if o.value != nil {
		return o.value
	}
	if o.t == Void {
		o.t = literalType(context, looksFloat(o.number))
	}
	if o.t.IsFloat() && !strings.HasPrefix(o.number, "0x") {
		x, err := strconv.ParseFloat(o.number, max(32, o.t.Bits()))
		p.check(err)
		return p.fn.Const(o.t, FloatBits(o.t, x))
	}
	digits, negative := strings.CutPrefix(o.number, "-")
	magnitude, err := strconv.ParseUint(digits, 0, o.t.Bits())
	if err != nil {
		p.fail("%q is not a flag, nor a number of type %v", o.number, o.t)
	}
	return p.fn.Const(o.t, choose(negative, -int64(magnitude), int64(magnitude)))
}
