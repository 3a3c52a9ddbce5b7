package spmdcfg

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// Verify reports the first of these invariants that m breaks, and analyses each
// function that it accepts.
//
//   - The width and all alignments are powers of two. Symbols are distinct, and
//     every function and global that is named belongs to the module. A global's
//     bytes and relocations lie within it.
//   - A value is defined once, has an ID of its own and awaits no replacement.
//     Constants and addresses come from their own function. Parameters and
//     results name their construct as Owner.
//   - An operand is defined earlier in its region or in one around it. A
//     construct's parameters are visible inside it, its results after it.
//   - Each operation has the operands, type, Aux and regions that op.go gives it.
//   - What a region carries out matches, in number and type, the results or
//     parameters that receive it, or the function's result.
//   - An exit leaves an enclosing block or loop, and crosses no foreach or unmasked.
//   - These are uniform: operands that op.go marks so, the address of a whole
//     store, and arguments and function results that are not declared varying.
func Verify(m *Module) error {
	symbols, err := checkSymbols(m)
	if err != nil {
		return err
	}
	for _, fn := range m.Funcs {
		if fn.Body == nil {
			continue
		}
		f := checkStructure(fn, symbols)
		if f == nil {
			fn.Analyze()
			f = checkShapes(fn)
		}
		if f != nil {
			return f.describe(fn)
		}
	}
	return nil
}

func isPowerOfTwo(n int64) bool { return n > 0 && bits.OnesCount64(uint64(n)) == 1 }

// checkSymbols returns the set of m's functions and globals.
func checkSymbols(m *Module) (map[any]bool, error) {
	if !isPowerOfTwo(int64(m.Width)) {
		return nil, fmt.Errorf("the width, %d, is not a power of two", m.Width)
	}
	symbols := map[any]bool{}
	var names []string
	for _, fn := range m.Funcs {
		symbols[fn], names = true, append(names, fn.Name)
	}
	for _, g := range m.Globals {
		symbols[g], names = true, append(names, g.Name)
	}
	taken := map[string]bool{}
	for _, name := range names {
		if taken[name] {
			return nil, fmt.Errorf("%s is defined twice", symbolText(name))
		}
		taken[name] = true
	}
	for _, g := range m.Globals {
		if err := checkGlobal(g, symbols); err != nil {
			return nil, fmt.Errorf("global %s: %w", symbolText(g.Name), err)
		}
	}
	return symbols, nil
}

func checkGlobal(g *Global, symbols map[any]bool) error {
	if !g.Extern && !isPowerOfTwo(g.Align) {
		return errors.New("its alignment is not a power of two")
	}
	if int64(len(g.Init)) > g.Size {
		return errors.New("its bytes exceed its size")
	}
	var end int64
	for _, r := range g.Relocs {
		if r.Offset < end || r.Offset > g.Size-Ptr.Size() {
			return fmt.Errorf("the relocation at %d is out of order or out of bounds", r.Offset)
		}
		if symbols[r.Func] == symbols[r.Global] {
			return fmt.Errorf("the relocation at %d must name one symbol of the module", r.Offset)
		}
		end = r.Offset + Ptr.Size()
	}
	return nil
}

// fault is a broken invariant, at a value or (if that is nil) a function.
type fault struct {
	at      *Value
	problem string
}

func (f *fault) describe(fn *Func) error {
	where := ""
	if f.at != nil {
		var p printer
		p.function(fn)
		where = fmt.Sprintf(", at `%s`", strings.TrimSpace(p.lines[p.lineOf[f.at]]))
	}
	return fmt.Errorf("func %s%s: %s", symbolText(fn.Name), where, f.problem)
}

type structureCheck struct {
	fn      *Func
	symbols map[any]bool // nil to leave them unchecked
	defined []*Value     // by ID
	visible []bool       // by ID
	// For each construct around the current region, by ID, 1 more than the
	// number of foreach and unmasked constructs around it.
	enclosing []int
	barriers  int
	first     *fault
}

// checkStructure checks all that Analyze relies on.
func checkStructure(fn *Func, symbols map[any]bool) *fault {
	n := fn.NumValues()
	c := structureCheck{fn: fn, symbols: symbols, defined: make([]*Value, n), visible: make([]bool, n), enclosing: make([]int, n)}
	c.require(slices.EqualFunc(fn.Params, fn.Sig.Params, func(v *Value, p Param) bool { return v.Type == p.Type }),
		nil, "its parameters differ from its signature")
	var result []*Value
	if t := fn.Sig.Result.Type; t != Void {
		result = []*Value{{Type: t}}
	}
	c.defineOwned(fn.Params, OpParam, nil)
	c.region(fn.Body, nil, result)
	return c.first
}

func (c *structureCheck) require(holds bool, at *Value, problem string) bool {
	if !holds && c.first == nil {
		c.first = &fault{at, problem}
	}
	return c.first == nil
}

func (c *structureCheck) owns(v *Value) bool { return v.ID < len(c.defined) && c.defined[v.ID] == v }

func (c *structureCheck) define(v, at *Value) {
	if c.require(v.ID < len(c.defined) && c.defined[v.ID] == nil, at, "a value is defined twice, or its ID is not its own") {
		c.defined[v.ID], c.visible[v.ID] = v, true
	}
	c.require(!v.Replaced(), at, "a value awaits its replacement")
}

func (c *structureCheck) defineOwned(values []*Value, op Op, owner *Value) {
	for _, v := range values {
		c.require(v.Op == op && v.Owner == owner && v.Type != Void, owner, "a parameter or result has the wrong Op, Owner or Type")
		c.define(v, owner)
	}
}

func (c *structureCheck) hide(values []*Value) {
	for _, v := range values {
		if c.owns(v) {
			c.visible[v.ID] = false
		}
	}
}

// use checks that operands may be used here. what names them in a report.
func (c *structureCheck) use(operands []*Value, at *Value, what string) bool {
	for i, v := range operands {
		problem := ""
		switch {
		case v == nil || v.Type == Void:
			problem = "has no value"
		case !v.Op.IsLeaf():
			if !c.owns(v) || !c.visible[v.ID] {
				problem = "is not in scope"
			}
		case c.fn.leaves[leafKey{v.Op, v.Type, v.Int, v.Aux}] != v:
			problem = "is a constant or address that its function did not make"
		case v.Op != OpConst && c.symbols != nil && !c.symbols[v.Aux]:
			problem = "is not in the module"
		}
		if problem != "" {
			return c.require(false, at, fmt.Sprintf("%s %d %s", what, i+1, problem))
		}
	}
	return c.first == nil
}

func sameTypes(a, b []*Value) bool {
	return slices.EqualFunc(a, b, func(x, y *Value) bool { return x.Type == y.Type })
}

func (c *structureCheck) region(r *Region, owner *Value, receivers []*Value) {
	for _, v := range r.Values {
		if !c.use(v.Args, v, "operand") || !c.require(wellTyped(v), v, "wrong operands, type, Aux or regions for the operation") {
			return
		}
		if c.define(v, v); c.first == nil && v.Op.Is(Construct) {
			c.construct(v)
		}
	}
	if target := r.Exit; target != nil {
		if !c.require(c.owns(target) && c.enclosing[target.ID] > 0 && (target.Op == OpBlock || target.Op == OpLoop),
			owner, "an exit's target is not an enclosing block or loop") {
			return
		}
		c.require(c.enclosing[target.ID] == c.barriers+1, owner, "an exit crosses a foreach or unmasked")
		receivers = target.Results
	}
	if c.use(r.Out, owner, "carried value") {
		c.require(sameTypes(r.Out, receivers), owner, "what a region carries out differs in number or type from what receives it")
	}
	c.hide(r.Values)
	for _, v := range r.Values {
		c.hide(v.Results)
	}
}

func (c *structureCheck) construct(v *Value) {
	outer := c.barriers
	c.enclosing[v.ID] = outer + 1
	if v.Op == OpForeach || v.Op == OpUnmasked {
		c.barriers++
	}
	c.defineOwned(v.Params, OpParam, v)
	for _, r := range v.Regions {
		c.region(r, v, v.yieldReceivers())
	}
	c.hide(v.Params)
	c.defineOwned(v.Results, OpResult, v)
	c.enclosing[v.ID], c.barriers = 0, outer
}

func checkShapes(fn *Func) (first *fault) {
	fn.Body.Walk(func(v *Value) {
		for i, arg := range v.Args {
			if first == nil && !arg.Shape.Uniform() && v.NeedsUniform(i) {
				first = &fault{v, fmt.Sprintf("operand %d must be uniform", i+1)}
			}
		}
	})
	if out := fn.Body.Out; first == nil && len(out) > 0 && !fn.Sig.Result.Varying && !out[0].Shape.Uniform() {
		return &fault{nil, "its result must be uniform"}
	}
	return first
}
