package llvmir

import (
	"strconv"
	"strings"
)

// Builder writes the body of one function.
type Builder struct {
	Module *Module
	// Block takes the next instruction. It is nil after a terminator, until Enter.
	Block *Block
	// Location is the metadata node of the source position to attach, if any.
	Location string

	blocks  []*Block
	allocas []byte
	names   int
}

// Block is a basic block. Instructions can still be added after it has its terminator.
type Block struct {
	name       string
	code       []byte
	terminator string
	// Reached reports whether some branch leads here.
	Reached bool
}

// NewBuilder starts a function body, in its entry block.
func NewBuilder(m *Module) *Builder {
	b := &Builder{Module: m}
	b.Enter(b.NewBlock("entry"))
	return b
}

// Define adds the function to the module. The header is everything between "define" and the body.
func (b *Builder) Define(header string) {
	out := &b.Module.text
	out.WriteString("\ndefine " + header + " {\n")
	for i, block := range b.blocks {
		out.WriteString(block.name + ":\n")
		if i == 0 {
			out.Write(b.allocas)
		}
		out.Write(block.code)
		out.WriteString("  " + block.terminator + "\n")
	}
	out.WriteString("}\n")
}

// Register makes a new register, for a parameter.
func (b *Builder) Register(t Type) Value {
	b.names++
	return Value{t, "%v" + strconv.Itoa(b.names)}
}

// NewBlock makes a block that takes its place in the function when entered.
func (b *Builder) NewBlock(hint string) *Block {
	b.names++
	return &Block{name: hint + "." + strconv.Itoa(b.names), terminator: "unreachable"}
}

// Enter continues in block.
func (b *Builder) Enter(block *Block) {
	b.blocks = append(b.blocks, block)
	b.Block = block
}

// Join continues where the current block and the branches to block meet.
func (b *Builder) Join(block *Block) {
	if block.Reached {
		b.Jump(block)
		b.Enter(block)
	}
}

// At runs emit at the end of an earlier block.
func (b *Builder) At(block *Block, emit func()) {
	current := b.Block
	b.Block = block
	emit()
	b.Block = current
}

func (b *Builder) suffix() string {
	if b.Location == "" {
		return ""
	}
	return ", !dbg " + b.Location
}

// Emit adds the instruction made of the given pieces, with a result of type t.
func (b *Builder) Emit(t Type, pieces ...string) Value {
	var v Value
	code := append(b.Block.code, "  "...)
	if t != Void {
		v = b.Register(t)
		code = append(append(code, v.Text...), " = "...)
	}
	for _, piece := range pieces {
		code = append(code, piece...)
	}
	b.Block.code = append(append(code, b.suffix()...), '\n')
	return v
}

// Terminate ends the current block with the given instruction.
func (b *Builder) Terminate(instruction string) {
	b.Block.terminator = instruction + b.suffix()
	b.Block = nil
}

// Jump branches to a block, unless the current place is unreachable.
func (b *Builder) Jump(to *Block) {
	if b.Block != nil {
		to.Reached = true
		b.Terminate("br label %" + to.name)
	}
}

// Odds is how likely a branch is to go its first way.
type Odds int

// The odds.
const (
	Even Odds = iota
	Likely
	Unlikely
)

// Branch goes to yes or no, by cond.
func (b *Builder) Branch(cond Value, yes, no *Block, odds Odds) {
	yes.Reached, no.Reached = true, true
	text := "br " + cond.String() + ", label %" + yes.name + ", label %" + no.name
	if odds != Even {
		weights := [...]string{Likely: "i32 2000, i32 1", Unlikely: "i32 1, i32 2000"}[odds]
		text += ", !prof " + b.Module.Node(`!{!"branch_weights", `+weights+"}")
	}
	b.Terminate(text)
}

// Guard continues only if cond holds, and otherwise branches to skip.
func (b *Builder) Guard(cond Value, skip *Block, odds Odds) {
	next := b.NewBlock("on")
	b.Branch(cond, next, skip, odds)
	b.Enter(next)
}

// Either runs one of two pieces of code, by cond.
func (b *Builder) Either(cond Value, odds Odds, yes, no func()) {
	otherwise, end := b.NewBlock("else"), b.NewBlock("endif")
	b.Guard(cond, otherwise, odds)
	yes()
	b.Jump(end)
	b.Enter(otherwise)
	no()
	b.Join(end)
}

// Alloca reserves storage for a value of type t, in the entry block.
func (b *Builder) Alloca(t Type, align int64) Value {
	v := b.Register(Ptr)
	b.allocas = append(b.allocas, "  "+v.Text+" = alloca "+t.String()+alignment(align)+"\n"...)
	return v
}

// Bytes is the type of an array of n bytes.
func Bytes(n int64) Type { return Type{Scalar: "[" + strconv.FormatInt(n, 10) + " x i8]"} }

// alignment spells an alignment; 0 stands for the type's own.
func alignment(align int64) string {
	if align == 0 {
		return ""
	}
	return ", align " + strconv.FormatInt(align, 10)
}

// Load reads memory. Each attachment, such as "!nontemporal !0", follows the instruction.
func (b *Builder) Load(t Type, addr Value, align int64, attachments ...string) Value {
	return b.Emit(t, "load ", t.String(), ", ", addr.String(), alignment(align), attach(attachments))
}

// Store writes memory.
func (b *Builder) Store(v, addr Value, align int64, attachments ...string) {
	b.Emit(Void, "store ", v.String(), ", ", addr.String(), alignment(align), attach(attachments))
}

func attach(attachments []string) string {
	return strings.Join(append([]string{""}, attachments...), ", ")
}

// Index is base + index*scale. Either may be a vector.
func (b *Builder) Index(base, index Value, scale int64) Value {
	t := Ptr.Vector(max(base.Type.Lanes, index.Type.Lanes))
	if scale < 0 {
		index = b.Resize(index, I64, true)
		index, scale = b.Binary("sub", Zero(index.Type), index), -scale
	}
	return b.Emit(t, "getelementptr ", Bytes(scale).Scalar, ", ", base.String(), ", ", index.String())
}

// Offset is base + bytes.
func (b *Builder) Offset(base Value, bytes int64) Value {
	if bytes == 0 {
		return base
	}
	return b.Index(base, Const(I64, bytes), 1)
}

// Binary adds an instruction such as "add nsw" on two operands of one type.
func (b *Builder) Binary(op string, x, y Value) Value {
	return b.Emit(x.Type, op, " ", x.String(), ", ", y.Text)
}

// Compare adds a comparison such as "icmp slt".
func (b *Builder) Compare(op string, x, y Value) Value {
	return b.Emit(x.Type.Of(I1), op, " ", x.String(), ", ", y.Text)
}

// Cast converts each lane of v to elem with the given instruction.
func (b *Builder) Cast(op string, v Value, elem Type) Value {
	t := v.Type.Of(elem)
	if t == v.Type {
		return v
	}
	return b.Emit(t, op, " ", v.String(), " to ", t.String())
}

// Resize extends or truncates each lane of an integer to elem.
func (b *Builder) Resize(v Value, elem Type, signed bool) Value {
	switch {
	case elem.ElemBits() < v.Type.ElemBits():
		return b.Cast("trunc", v, elem)
	case signed:
		return b.Cast("sext", v, elem)
	}
	return b.Cast("zext", v, elem)
}

// Bitcast reinterprets v as another type of the same width.
func (b *Builder) Bitcast(v Value, t Type) Value {
	switch {
	case v.Type == t:
		return v
	case v.Type.Elem() == Ptr:
		return b.Bitcast(b.Cast("ptrtoint", v, I64), t)
	case t.Elem() == Ptr:
		return b.Cast("inttoptr", b.Bitcast(v, t.Of(I64)), Ptr)
	}
	return b.Emit(t, "bitcast ", v.String(), " to ", t.String())
}

// Select is cond ? x : y.
func (b *Builder) Select(cond, x, y Value) Value {
	return b.Emit(x.Type, "select ", cond.String(), ", ", x.String(), ", ", y.String())
}

// Freeze turns what LLVM calls poison into some ordinary value.
func (b *Builder) Freeze(v Value) Value { return b.Emit(v.Type, "freeze ", v.String()) }

// Intrinsic calls the LLVM intrinsic with the given full name, declaring it if need be.
func (b *Builder) Intrinsic(result Type, name string, args ...Value) Value {
	symbol := Symbol(name).Text
	if b.Module.Claim(name) {
		types := make([]Type, len(args))
		for i, arg := range args {
			types[i] = arg.Type
		}
		b.Module.Linef("declare %s %s(%s)", result, symbol, List(types))
	}
	return b.Emit(result, "call ", result.String(), " ", symbol, "(", List(args), ")")
}

// Overloaded calls an intrinsic that is named after, and returns, the type of its first operand.
func (b *Builder) Overloaded(name string, args ...Value) Value {
	return b.Intrinsic(args[0].Type, name+args[0].Type.Suffix(), args...)
}
