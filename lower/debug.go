package lower

import (
	"cmp"
	"fmt"
	"strings"

	"spmdc/frontend/source"
	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
	"spmdc/targets"
)

// Debug says what to tell debuggers.
type Debug struct {
	Sources   *source.Set // of the module's positions
	File      string      // the main source file
	Directory string      // where relative file names start from
	Producer  string
	DWARF     int  // its version, or 0 for the system's usual format
	Optimised bool // if not, the variable __mask shows the active lanes
}

// debugInfo writes line tables and variables. Without Options.Debug it is nil.
type debugInfo struct {
	*Debug
	out     *llvmir.Module
	target  *targets.Target
	unit    string
	globals []string
	types   map[*spmdcfg.DataType]string
	current *debugFunction
}

// debugFunction is the state for the function being lowered.
type debugFunction struct {
	at       source.Position // of the latest value
	file     string          // where the function is
	prologue int             // the last line that declares a parameter; 0 once the body has begun
	scopes   map[*spmdcfg.Region]string
	names    map[string]bool
	mask     llvmir.Value // the address of __mask
}

func newDebugInfo(m *module) *debugInfo {
	if m.opts.Debug == nil {
		return nil
	}
	return &debugInfo{Debug: m.opts.Debug, out: m.out, target: m.target, unit: m.out.ReserveNode(), types: map[*spmdcfg.DataType]string{}}
}

// node returns the name of a metadata node. Those that start with "distinct" are new each time.
func (d *debugInfo) node(format string, args ...any) string {
	text := fmt.Sprintf(format, args...)
	if !strings.HasPrefix(format, "distinct") {
		return d.out.Node(text)
	}
	name := d.out.ReserveNode()
	d.out.DefineNode(name, text)
	return name
}

func tuple(nodes []string) string { return "!{" + strings.Join(nodes, ", ") + "}" }

func (d *debugInfo) fileNode(name string) string {
	return d.node("!DIFile(filename: %s, directory: %s)", llvmir.Quote(cmp.Or(name, d.File)), llvmir.Quote(d.Directory))
}

// global returns the attachment for a global's definition.
func (d *debugInfo) global(g *spmdcfg.Global) string {
	if d == nil || g.Data == nil || g.Pos == 0 {
		return ""
	}
	at := d.Sources.Position(g.Pos)
	variable := d.node("distinct !DIGlobalVariable(name: %s, scope: %s, file: %s, line: %d, type: %s, isLocal: %t, isDefinition: true)",
		llvmir.Quote(g.Name), d.unit, d.fileNode(at.File), at.Line, d.dataType(g.Data), g.Internal)
	node := d.node("!DIGlobalVariableExpression(var: %s, expr: !DIExpression())", variable)
	d.globals = append(d.globals, node)
	return ", !dbg " + node
}

// enter starts a function and returns the attachment for its definition.
func (d *debugInfo) enter(f *function) string {
	if d == nil {
		return ""
	}
	if d.current = nil; f.fn.Library {
		return "" // debuggers step over it
	}
	at, flags, result := d.Sources.Position(f.fn.Pos), "DISPFlagDefinition", "null"
	if f.fn.Internal {
		flags += " | DISPFlagLocalToUnit"
	}
	if d.Optimised {
		flags += " | DISPFlagOptimized"
	}
	if f.fn.Export != nil {
		result = d.dataType(f.fn.Export.Elem)
	}
	scope := d.node("distinct !DISubprogram(name: %s, scope: %s, file: %[2]s, line: %d, scopeLine: %[3]d, type: %s, spFlags: %s, unit: %s)",
		llvmir.Quote(f.fn.SourceName), d.fileNode(at.File), at.Line, d.node("!DISubroutineType(types: !{%s})", result), flags, d.unit)
	d.current = &debugFunction{
		at: at, file: at.File, prologue: at.Line, scopes: map[*spmdcfg.Region]string{f.fn.Body: scope}, names: map[string]bool{},
	}
	if !d.Optimised {
		lanes := int64(f.lanes)
		d.current.mask = f.Alloca(llvmir.Bytes(lanes), 1)
		lane := &spmdcfg.DataType{Kind: spmdcfg.DataScalar, Scalar: spmdcfg.Bool, Size: 1}
		mask := &spmdcfg.DataType{Kind: spmdcfg.DataVarying, Elem: lane, Len: lanes, Size: lanes}
		d.record(f, "#dbg_declare", &spmdcfg.Slot{Name: "__mask", Data: mask}, d.current.mask, f.fn.Body)
	}
	return " !dbg " + scope
}

// scope is the innermost scope that holds r.
func (fn *debugFunction) scope(r *spmdcfg.Region) string {
	for fn.scopes[r] == "" {
		r = r.Outer()
	}
	return fn.scopes[r]
}

// location is the node for the current position within r.
func (d *debugInfo) location(r *spmdcfg.Region) string {
	at, scope := d.current.at, d.current.scope(r)
	if at.File != d.current.file {
		scope = d.node("!DILexicalBlockFile(scope: %s, file: %s, discriminator: 0)", scope, d.fileNode(at.File))
	}
	return d.node("!DILocation(line: %d, column: %d, scope: %s)", at.Line, min(at.Column, 1<<16-1), scope)
}

// locate gives the instructions that follow v's position. Those that only store
// the parameters get none, so that a breakpoint on the function comes after them.
func (d *debugInfo) locate(f *function, v *spmdcfg.Value) {
	if d == nil || d.current == nil {
		return
	}
	fn, lastLine := d.current, d.current.at.Line
	if v.Parent != f.fn.Body && v == v.Parent.Values[0] {
		delete(fn.scopes, v.Parent) // the region may be lowered more than once
	}
	// The names of the library's files, which no debugger can open, start with "<".
	if at := d.Sources.Position(v.Pos); at.Line > 0 && (at.File == d.File || !strings.HasPrefix(at.File, "<")) {
		fn.at = at
	}
	if fn.prologue > 0 && fn.inPrologue(v) {
		return
	}
	if fn.mask.Valid() && f.lanes == d.target.Width && (fn.prologue > 0 || fn.at.Line != lastLine) {
		f.Store(f.Cast("zext", f.bits(f.active()), llvmir.I8), fn.mask, 1)
	}
	fn.prologue, f.Location = 0, d.location(v.Parent)
}

func (fn *debugFunction) inPrologue(v *spmdcfg.Value) bool {
	switch v.Op {
	case spmdcfg.OpSlot:
		if v.Aux.(*spmdcfg.Slot).Argument > 0 {
			fn.prologue = max(fn.prologue, fn.at.Line)
		}
		return true
	case spmdcfg.OpLoad, spmdcfg.OpStore, spmdcfg.OpMemCopy, spmdcfg.OpPtrAdd, spmdcfg.OpVary, spmdcfg.OpBlock:
		return fn.at.Line <= fn.prologue
	}
	return false
}

// slot describes the variable that v declares at addr. It opens a scope in a
// region that has none, or if it hides another variable.
func (d *debugInfo) slot(f *function, v *spmdcfg.Value, addr llvmir.Value) {
	slot := *v.Aux.(*spmdcfg.Slot)
	if d.current == nil || slot.Name == "" || slot.Data == nil {
		return
	}
	fn := d.current
	if fn.prologue == 0 || v.Parent != f.fn.Body || d.Optimised {
		slot.Argument = 0 // it may be a parameter of a function that was inlined
	}
	if slot.Argument == 0 && (fn.scopes[v.Parent] == "" || fn.names[slot.Name]) {
		fn.scopes[v.Parent] = d.node("distinct !DILexicalBlock(scope: %s, file: %s, line: %d)", fn.scope(v.Parent), d.fileNode(fn.file), fn.at.Line)
	}
	fn.names[slot.Name] = true
	d.record(f, "#dbg_declare", &slot, addr, v.Parent)
}

// parameters describes those of optimised code that never change. Their slots are gone.
func (d *debugInfo) parameters(f *function) {
	if d == nil || d.current == nil || !d.Optimised {
		return
	}
	for i, param := range f.fn.Params {
		slot, named := param.Aux.(*spmdcfg.Slot)
		if !named || slot.Data == nil || param.Type == spmdcfg.Bool {
			continue
		}
		if f.fn.Sig.Params[i].Varying {
			d.record(f, "#dbg_value", slot, f.vector(param), f.fn.Body)
			continue
		}
		shown := *slot
		if slot.Data.Kind == spmdcfg.DataVarying { // this copy of the function takes one value for all lanes
			shown.Data = slot.Data.Elem
		}
		d.record(f, "#dbg_value", &shown, f.scalar(param), f.fn.Body)
	}
}

// record ties a variable to x, which is its address or its value according to kind.
func (d *debugInfo) record(f *function, kind string, slot *spmdcfg.Slot, x llvmir.Value, r *spmdcfg.Region) {
	at := d.current.at
	variable := d.node("!DILocalVariable(name: %s, arg: %d, scope: %s, file: %s, line: %d, type: %s)",
		llvmir.Quote(slot.Name), slot.Argument, d.current.scope(r), d.fileNode(at.File), at.Line, d.dataType(slot.Data))
	location := f.Location
	f.Location = "" // a record is no instruction, and takes no attachment
	f.Emit(llvmir.Void, kind, "(", x.String(), ", ", variable, ", !DIExpression(), ", d.location(r), ")")
	f.Location = location
}

// finish adds what the module as a whole needs.
func (d *debugInfo) finish() {
	if d == nil {
		return
	}
	// Given a name table, gdb overlooks the objects of compilers that write none.
	d.out.DefineNode(d.unit, fmt.Sprintf(
		"distinct !DICompileUnit(language: DW_LANG_C99, file: %s, producer: %s, isOptimized: %t, "+
			"emissionKind: FullDebug, nameTableKind: None, globals: %s)",
		d.fileNode(d.File), llvmir.Quote(d.Producer), d.Optimised, tuple(d.globals)))
	format := d.node(`!{i32 7, !"Dwarf Version", i32 %d}`, cmp.Or(d.DWARF, 5))
	if d.DWARF == 0 && d.target.OS == targets.Windows {
		format = d.node(`!{i32 2, !"CodeView", i32 1}`)
	}
	d.out.DefineNode("!llvm.dbg.cu", tuple([]string{d.unit}))
	d.out.DefineNode("!llvm.module.flags", tuple([]string{format, d.node(`!{i32 2, !"Debug Info Version", i32 3}`)}))
}
