package build

import (
	"spmdc/frontend/typed"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

type value = spmdcfg.Value

// function builds one function's body.
type function struct {
	*builder
	*spmdcfg.Cursor
	source *typed.Func

	vars  map[*typed.Var]operand  // a place, or the value of a foreach index
	bound map[*typed.Expr]operand // by a Let

	result   place       // where a return statement puts its value
	tail     *typed.Stmt // the only return statement, if it ends the function
	returned target
	tasks    *value // the slot that holds the task system's handle

	jumps
}

func (b *builder) enter(fn *spmdcfg.Func, source *typed.Func) *function {
	return &function{
		builder: b, Cursor: fn.Define(), source: source,
		vars: map[*typed.Var]operand{}, bound: map[*typed.Expr]operand{},
		jumps: jumps{targets: map[targetKey]target{}, implied: map[*typed.Stmt]bool{}},
	}
}

func (b *builder) body(fn *spmdcfg.Func, source *typed.Func) {
	f := b.enter(fn, source)
	result, params := source.Sig.Result, fn.Params
	if result.IsAggregate() {
		f.result, params = place{addr: params[0], t: result}, params[1:]
	}
	for i, v := range source.Params {
		f.parameter(v, params[i], i+1)
	}
	if source.Launches {
		f.tasks = f.cell(spmdcfg.Ptr, f.Const(spmdcfg.Ptr, 0))
	}
	if source.Seeks {
		f.startSeeking()
	}
	f.statements()
	f.Pos = source.End
	f.sync()
	if result.IsScalar() && fn.Body.Out == nil {
		fn.Body.Out = []*value{f.load(f.result)}
	}
	if b.cfg.Debug {
		f.nameParameters(params[:len(source.Sig.Params)])
	}
}

// nameParameters gives each scalar parameter that never changes its variable's Slot as Aux,
// so that debuggers can show it once the slot itself is gone.
func (f *function) nameParameters(params []*value) {
	others := map[*value]int{} // uses that are no load
	f.Func.Body.Walk(func(v *value) {
		for _, arg := range v.Args {
			if arg.Op == spmdcfg.OpSlot && v.Op != spmdcfg.OpLoad {
				others[arg]++
			}
		}
	})
	for i, param := range params {
		if at := f.vars[f.source.Params[i]].place; at.t.IsScalar() && others[at.addr] == 1 {
			param.Aux = at.addr.Aux
		}
	}
}

func (f *function) parameter(v *typed.Var, param *value, number int) {
	arg := operand{scalar: param}
	if v.Type.IsAggregate() {
		arg = operand{place: place{addr: param, t: v.Type}}
		if !f.cfg.Debug {
			f.vars[v] = arg
			return
		}
	}
	at := f.declare(v)
	if f.cfg.Debug && number <= len(f.source.Sig.Params) {
		at.addr.Aux.(*spmdcfg.Slot).Argument = number
	}
	f.write(at, arg)
}

// declare gives a local variable its slot.
func (f *function) declare(v *typed.Var) place {
	f.Pos = v.Pos
	at := f.temporary(v.Type)
	slot := at.addr.Aux.(*spmdcfg.Slot)
	slot.Name, slot.Align = v.Name, max(slot.Align, v.Align)
	if f.cfg.Debug && v.Name != "" {
		slot.Data = f.dataType(v.Type)
	}
	f.vars[v] = operand{place: at}
	return at
}

// statements builds the body, inside a block for return statements to leave if they need one.
func (f *function) statements() {
	body, result := f.source.Body, f.source.Sig.Result
	unmasked := false
	if f.source.Returns == 1 && !f.source.HasGoto {
		f.tail, unmasked = finalReturn(body)
	}
	if result.IsScalar() && (f.tail == nil || unmasked) {
		f.result = f.temporary(result)
	}
	if f.tail != nil || f.source.Returns == 0 && result.Kind == types.Void {
		f.statement(body)
		return
	}
	f.Block(func(block *value) {
		f.returned = f.target(block)
		f.statement(body)
		if result.Kind != types.Void && !f.source.Library {
			f.Pos = f.source.End
			f.Emit(spmdcfg.OpFallOffEnd, spmdcfg.Void)
		}
	})
}

// finalReturn finds a return statement that ends s and that every lane reaches,
// and reports whether it is in an unmasked block.
func finalReturn(s *typed.Stmt) (ret *typed.Stmt, unmasked bool) {
	switch {
	case s.Kind == typed.Return:
		return s, false
	case s.Kind == typed.Unmasked:
		ret, _ = finalReturn(s.Body)
		return ret, ret != nil
	case s.Kind == typed.Block && len(s.List) > 0:
		return finalReturn(s.List[len(s.List)-1])
	}
	return nil, false
}

func (f *function) returnStatement(s *typed.Stmt) {
	switch result := f.source.Sig.Result; {
	case s.X == nil:
	case result.Kind == types.Void:
		f.effect(s.X)
	case f.result.addr == nil:
		f.Func.Body.Out = []*value{f.scalar(s.X)}
	case s == f.tail:
		f.initialise(f.result, s.X)
	default:
		f.write(f.result, f.eval(s.X))
	}
	if s != f.tail {
		f.Pos = s.Pos
		f.exit(f.returned)
	}
}
