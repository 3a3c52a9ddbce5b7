package guard

import (
	"fmt"

	"spmdc/frontend/source"
	"spmdc/spmdcfg"
)

// pending is the Aux of an OpCheck, whose operands are the call record, a span and
// its size, a uniform Bool that waives the check, and those of test.
type pending struct {
	where, complaint string
	test             func(f *failure, args []*spmdcfg.Value)
}

const waiverOperand = 3

// String is what dumps of the IR show.
func (p *pending) String() string { return p.where + ": " + p.complaint }

func (g *guarder) emitCheck(k *calculator, p *pending, pos source.Pos, o *object, waived *spmdcfg.Value, operands []*spmdcfg.Value) {
	if operands[0].Type == spmdcfg.Bool && is(operands[0], 0) {
		return
	}
	p.where = g.Where(pos)
	if o == nil {
		o = &object{span: k.long(NoSpan), size: k.long(0)}
	}
	v := k.Emit(spmdcfg.OpCheck, spmdcfg.Void, append([]*spmdcfg.Value{g.Record, o.span, o.size, waived}, operands...)...)
	v.Aux, v.Pos = p, pos
}

// Fail adds a check that fails whenever it is reached.
func Fail(c *spmdcfg.Cursor, record *spmdcfg.Value, where, complaint string) {
	g, k := &guarder{Func: Func{Record: record, Where: func(source.Pos) string { return where }}}, newCalculator(c)
	g.complain(k, c.Pos, complaint, k.truth(true))
}

// Postpone aborts with TooLong if all the conditions hold. The least likely should come first.
func Postpone(c *spmdcfg.Cursor, record *spmdcfg.Value, conditions ...*spmdcfg.Value) {
	f, zero := &failure{Cursor: c, record: record}, c.Const(spmdcfg.I64, 0)
	f.whenAll(conditions, func() { f.leave(c.Const(spmdcfg.I64, TooLong), zero, zero, c.Const(spmdcfg.Ptr, 0), zero) })
}

// check adds a test that an access lies within its object. It is left out if its first operand is false.
func (g *guarder) check(k *calculator, a *access, operands []*spmdcfg.Value, test func(*failure, []*spmdcfg.Value)) {
	waived, pos := a.fits, a.address.Pos
	if waived == nil {
		waived = k.truth(false)
	}
	if a.at != nil {
		pos = a.at.Pos
	}
	complaint := "an index" + into(a.object) + " is out of range"
	if a.object.size.Op != spmdcfg.OpConst && a.object.name == "" {
		complaint = "a pointer is null or out of range"
	}
	g.emitCheck(k, &pending{complaint: complaint, test: test}, pos, a.object, waived, operands)
}

func into(o *object) string {
	if o.name == "" {
		return ""
	}
	return " into " + o.name
}

// complain adds a check that fails if all the conditions hold. The least likely should come first.
func (g *guarder) complain(k *calculator, pos source.Pos, complaint string, conditions ...*spmdcfg.Value) {
	test := func(f *failure, args []*spmdcfg.Value) { f.whenAll(args, func() { f.say(f.complaint) }) }
	g.emitCheck(k, &pending{complaint: complaint, test: test}, pos, nil, k.truth(false), conditions)
}

// checkArithmetic guards the divisions that a processor would trap on, and
// tests each assumption, since LLVM may use one to remove a check.
func (g *guarder) checkArithmetic() {
	g.Body.Walk(func(v *spmdcfg.Value) {
		switch v.Op {
		case spmdcfg.OpAssume:
			g.complain(g.before(v), v.Pos, "an assumption does not hold", g.before(v).not(v.Args[0]))
		case spmdcfg.OpUDiv, spmdcfg.OpURem, spmdcfg.OpSDiv, spmdcfg.OpSRem:
			g.checkDivision(v)
		}
	})
}

func (g *guarder) checkDivision(v *spmdcfg.Value) {
	k, divisor := g.before(v), v.Args[1]
	constant := func(n int64) *spmdcfg.Value { return k.Const(v.Type, n) }
	suspect := k.binary(spmdcfg.OpEq, divisor, constant(0))
	if v.Op == spmdcfg.OpSDiv || v.Op == spmdcfg.OpSRem {
		suspect = k.binary(spmdcfg.OpULe, k.binary(spmdcfg.OpAdd, divisor, constant(1)), constant(1))
	}
	test := func(f *failure, args []*spmdcfg.Value) {
		equals := func(x *spmdcfg.Value, n int64) *spmdcfg.Value { return f.Binary(spmdcfg.OpEq, x, f.Const(x.Type, n)) }
		f.when(args[0], func() {
			f.when(equals(args[2], 0), func() { f.say(f.complaint) })
			f.when(equals(args[1], spmdcfg.FullRange(v.Type).Min), func() { f.say("an integer division overflows") })
		})
	}
	p := &pending{complaint: "integer division by zero", test: test}
	g.emitCheck(k, p, v.Pos, nil, k.truth(false), []*spmdcfg.Value{suspect, v.Args[0], divisor})
}

// Expand turns the module's checks into ordinary code.
func Expand(m *spmdcfg.Module) {
	texts := &texts{module: m, globals: map[string]*spmdcfg.Global{}}
	for _, fn := range m.Funcs {
		if fn.Body == nil {
			continue
		}
		fn.Analyze()
		fn.Body.WalkRegions(func(r *spmdcfg.Region) {
			values := r.Values
			r.Values = nil
			for _, v := range values {
				if v.Op == spmdcfg.OpCheck {
					expand(&spmdcfg.Cursor{Func: fn, Region: r, Pos: v.Pos}, v, texts)
				} else {
					r.Values = append(r.Values, v)
				}
			}
		})
		fn.Analyze()
	}
}

func expand(c *spmdcfg.Cursor, check *spmdcfg.Value, texts *texts) {
	f := &failure{Cursor: c, pending: check.Aux.(*pending), texts: texts, record: check.Args[0], span: check.Args[1], size: check.Args[2]}
	waived, operands := check.Args[waiverOperand], check.Args[waiverOperand+1:]
	if operands[0].Shape.Uniform() {
		// A uniform test cannot tell that no lane is on, so it must not be reached then.
		for r := c.Region; r.Owner != nil; r = r.Outer() {
			r.Owner.Flags &^= spmdcfg.PredicateThen | spmdcfg.PredicateElse
		}
	}
	if is(waived, 0) {
		f.test(f, operands)
	} else {
		f.when(f.Not(waived), func() { f.test(f, operands) })
	}
}

// texts holds one global for each message.
type texts struct {
	module  *spmdcfg.Module
	globals map[string]*spmdcfg.Global
}

func (t *texts) global(text string) *spmdcfg.Global {
	if t.globals[text] == nil {
		g := &spmdcfg.Global{
			Name: fmt.Sprint("spmdc.fault.", len(t.globals)), Size: int64(len(text)), Align: 1,
			Internal: true, Const: true, Init: []byte(text),
		}
		t.globals[text], t.module.Globals = g, append(t.module.Globals, g)
	}
	return t.globals[text]
}

// failure writes the code of one check.
type failure struct {
	*spmdcfg.Cursor
	*pending
	texts              *texts
	record, span, size *spmdcfg.Value
}

func (f *failure) when(cond *spmdcfg.Value, then func()) {
	f.If(cond, then, nil).Flags |= spmdcfg.Unlikely
}

func (f *failure) whenAll(conditions []*spmdcfg.Value, then func()) {
	if len(conditions) == 0 {
		then()
	} else {
		f.when(conditions[0], func() { f.whenAll(conditions[1:], then) })
	}
}

// say leaves the kernel with a complaint.
func (f *failure) say(complaint string) {
	f.abort(f.Const(spmdcfg.I64, NoSpan), f.Const(spmdcfg.I64, 0), f.Const(spmdcfg.I64, 0), f.where+": "+complaint)
}

// outside leaves the kernel because, in each active lane, the bytes from lo to hi are not all in the object.
func (f *failure) outside(lo, hi *spmdcfg.Value) {
	if is(f.span, NoSpan) {
		f.say(f.complaint)
		return
	}
	greatest := func(op spmdcfg.Op, x *spmdcfg.Value) *spmdcfg.Value {
		v := f.Emit(spmdcfg.OpReduce, spmdcfg.I64, x)
		v.Aux = op
		return v
	}
	zero, span, size := f.Const(spmdcfg.I64, 0), f.span, f.size
	offset := f.Select(f.Binary(spmdcfg.OpSLt, lo, zero), lo, hi)
	if span.Op != spmdcfg.OpConst {
		// Lanes may be in different spans. Speak of the last.
		span = greatest(spmdcfg.OpSMax, span)
		inLast := f.Binary(spmdcfg.OpEq, f.span, span)
		offset, size = f.Select(inLast, offset, zero), greatest(spmdcfg.OpUMax, f.Select(inLast, size, zero))
		f.when(f.Binary(spmdcfg.OpEq, span, f.Const(spmdcfg.I64, NoSpan)), func() { f.say(f.complaint) })
	}
	f.abort(span, greatest(spmdcfg.OpUMax, offset), size, f.where)
}

func (f *failure) abort(span, offset, size *spmdcfg.Value, text string) {
	f.leave(span, offset, size, f.Func.GlobalAddr(f.texts.global(text)), f.Const(spmdcfg.I64, int64(len(text))))
}

// leave calls the record's abort function.
func (f *failure) leave(span, offset, size, text, length *spmdcfg.Value) {
	pointer, long := spmdcfg.Param{Type: spmdcfg.Ptr}, spmdcfg.Param{Type: spmdcfg.I64}
	sig := &spmdcfg.Signature{Convention: spmdcfg.C, Params: []spmdcfg.Param{pointer, long, long, long, pointer, long}}
	abort := f.Load(spmdcfg.Ptr, f.Offset(f.record, AbortOffset), 0)
	f.CallThrough(abort, sig, f.record, span, offset, size, text, length)
	// This tells LLVM that the call does not return, so that no register is saved for it.
	f.Emit(spmdcfg.OpAssume, spmdcfg.Void, f.Const(spmdcfg.Bool, 0))
}
