package syntax

import "spmdc/frontend/source"

// Node is any part of the tree. Every node embeds the source.Range it covers,
// so n.Pos and n.End are its first byte and the byte after its last.
type Node interface{ Span() source.Range }

// File is one preprocessed translation unit.
type File struct{ Decls []Decl }

// Decl is a declaration at file scope: *Declaration, *FuncDef, *TemplateDecl or *BadDecl.
type Decl interface {
	Node
	decl()
}

// Stmt is a statement: *Declaration, *BadDecl, *Block or a type whose name ends in Stmt.
type Stmt interface {
	Node
	stmt()
}

// Expr is an expression: *Ident, *InitList, *TypeName (only as an argument of a
// template, of sizeof or of a call like __is_signed(T)), or a type whose name
// ends in Lit or Expr.
type Expr interface {
	Node
	expr()
}

// Declarations.
type (
	// Declaration declares variables, functions without bodies, typedefs or
	// struct members. With no declarators it only declares a struct or enum.
	Declaration struct {
		source.Range
		Doc         string // the comment just above, without its markers
		Specs       *Specifiers
		Declarators []*Declarator
	}

	// FuncDef is a function with a body. Declarator.Func() is not nil.
	FuncDef struct {
		source.Range
		Doc        string
		Specs      *Specifiers
		Declarator *Declarator
		Body       *Block
		// Broken says that Body holds a syntax error, already reported. The
		// function should be declared and its body left unchecked.
		Broken bool
	}

	// TemplateDecl declares, specialises or instantiates one function template.
	TemplateDecl struct {
		source.Range
		Kind   TemplateKind
		Params []*TemplateParam // only for Primary
		// Func.Body is nil for a declaration without a body. The arguments in
		// "add<int>" are Func.Declarator.TemplateArgs.
		Func *FuncDef
	}

	// TemplateParam is "typename T" (Type is nil) or "int N".
	TemplateParam struct {
		source.Range
		Name *Ident
		Type *TypeName
	}

	// BadDecl stands for text with a syntax error, already reported. Uses of
	// the names that it seemed to declare should raise no further errors.
	BadDecl struct {
		source.Range
		Names []*Ident
	}
)

// TemplateKind tells the three forms of TemplateDecl apart.
type TemplateKind uint8

// The kinds of TemplateDecl.
const (
	Primary        TemplateKind = iota // template <typename T> T f(T)
	Specialization                     // template <> int f<int>(int)
	Instantiation                      // template int f<int>(int);
)

// Qualifiers is a set of the keywords that qualify a type, variable or function.
// The parser takes any mix of them; which are legal where is for the checker.
type Qualifiers uint32

// The qualifiers. ExternC is extern "C", and does not include Extern.
const (
	Const Qualifiers = 1 << iota
	Uniform
	Varying
	Signed
	Unsigned
	Typedef
	Static
	Extern
	ExternC
	Export
	Inline
	NoInline
	Task
	Unmasked
	VectorCall
	RegCall
)

// Has reports whether q holds any of other.
func (q Qualifiers) Has(other Qualifiers) bool { return q&other != 0 }

// Specifiers is the part of a declaration before its declarators. Exactly one
// of Basic, Named, Struct and Enum is set.
type Specifiers struct {
	source.Range
	Qualifiers Qualifiers
	// Basic is void, bool, int8, int16, int32, int64, uint8, uint16, uint32,
	// uint64, float16, float or double. "int", a lone "unsigned" and a lone
	// "signed" read as int32, and "uint" as uint32; Unsigned stays in Qualifiers.
	Basic      string
	Named      *Ident // a typedef, struct, enum, template parameter or library type
	Struct     *StructSpec
	Enum       *EnumSpec
	VectorLen  Expr // the N of float<N>, or nil
	SOAWidth   Expr // the N of soa<N>, or nil
	Attributes []*Attribute
}

// Parts of declarations.
type (
	// StructSpec is "struct Name", with or without a body. Name may be nil if Defined.
	StructSpec struct {
		source.Range
		Name       *Ident
		Defined    bool // it has braces
		Fields     []*Declaration
		Attributes []*Attribute // those after the closing brace or the word "struct"
	}

	// EnumSpec is "enum Name", with or without a body. Name may be nil if Defined.
	EnumSpec struct {
		source.Range
		Name        *Ident
		Defined     bool
		Enumerators []*Enumerator
	}

	// Enumerator is one constant of an enum. Value may be nil.
	Enumerator struct {
		source.Range
		Name  *Ident
		Value Expr
	}

	// Attribute is one item of __attribute__((...)), or of __declspec(...).
	Attribute struct {
		source.Range
		Name *Ident
		Args []Expr
	}

	// Declarator names one thing and says how its type derives from the specifiers'.
	Declarator struct {
		source.Range
		// Name is nil for an unnamed parameter. An operator's is "operator+" and so on.
		Name *Ident
		// Derived applies to the specifiers' type, first to last: "int *a[3]"
		// has Pointer then Array, and "int (*f)(int)" has Function then Pointer.
		Derived      []Derivation
		TemplateArgs []Expr // in a specialisation or instantiation
		Attributes   []*Attribute
		Init         Expr // an initialiser or a default argument, maybe an *InitList; or nil
	}

	// Param is a function's parameter. Declarator is never nil.
	Param struct {
		source.Range
		Specs      *Specifiers
		Declarator *Declarator
	}

	// TypeName is a type written without declaring anything, as in a cast.
	TypeName struct {
		source.Range
		Specs   *Specifiers
		Derived []Derivation
	}
)

// Func returns the parameter list if d declares a function, and otherwise nil.
func (d *Declarator) Func() *Function {
	if len(d.Derived) == 0 {
		return nil
	}
	f, _ := d.Derived[len(d.Derived)-1].(*Function)
	return f
}

// Derivation makes a type from another: *Pointer, *Reference, *Array or *Function.
type Derivation interface {
	Node
	derivation()
}

// Derivations.
type (
	// Pointer is "*" and the qualifiers after it.
	Pointer struct {
		source.Range
		Qualifiers Qualifiers
	}

	// Reference is "&" and the qualifiers after it.
	Reference struct {
		source.Range
		Qualifiers Qualifiers
	}

	// Array is "[Len]". Len is nil for "[]".
	Array struct {
		source.Range
		Len Expr
	}

	// Function is a parameter list. "(void)" has no Params.
	Function struct {
		source.Range
		Params []*Param
	}
)

// Unroll is a "#pragma unroll" or "#pragma nounroll" before a loop.
type Unroll struct {
	source.Range
	Disable bool // nounroll
	Count   Expr // a constant expression, or nil for "fully"
}

// Statements. Coherent marks cif, cfor, cwhile and cdo. Unroll may be nil.
type (
	// Block is statements in braces.
	Block struct {
		source.Range
		Stmts []Stmt
	}

	// EmptyStmt is a lone semicolon.
	EmptyStmt struct{ source.Range }

	// ExprStmt evaluates X for its effects.
	ExprStmt struct {
		source.Range
		X Expr
	}

	// IfStmt is if or cif. Else may be nil.
	IfStmt struct {
		source.Range
		Coherent   bool
		Cond       Expr
		Then, Else Stmt
	}

	// SwitchStmt is switch. Its labels are the CaseStmts in Body.
	SwitchStmt struct {
		source.Range
		Tag  Expr
		Body *Block
	}

	// CaseStmt is the label "case Value:", or "default:" if Value is nil. It is
	// a statement of its own: what it labels comes next in the same Block.
	CaseStmt struct {
		source.Range
		Value Expr
	}

	// LabelStmt is "Name:". Like CaseStmt it stands alone in a Block.
	LabelStmt struct {
		source.Range
		Name *Ident
	}

	// ForStmt is for or cfor. Init (a *Declaration or *ExprStmt), Cond and Post may be nil.
	ForStmt struct {
		source.Range
		Coherent   bool
		Unroll     *Unroll
		Init       Stmt
		Cond, Post Expr
		Body       Stmt
	}

	// WhileStmt is while or cwhile.
	WhileStmt struct {
		source.Range
		Coherent bool
		Unroll   *Unroll
		Cond     Expr
		Body     Stmt
	}

	// DoStmt is do or cdo.
	DoStmt struct {
		source.Range
		Coherent bool
		Unroll   *Unroll
		Body     Stmt
		Cond     Expr
	}

	// ForeachStmt is foreach or foreach_tiled. The last dimension is the innermost.
	ForeachStmt struct {
		source.Range
		Tiled  bool
		Unroll *Unroll
		Dims   []*Dimension
		Body   Stmt
	}

	// Dimension is "Name = From ... To".
	Dimension struct {
		source.Range
		Name     *Ident
		From, To Expr
	}

	// ForeachActiveStmt is "foreach_active (Name) Body".
	ForeachActiveStmt struct {
		source.Range
		Unroll *Unroll
		Name   *Ident
		Body   Stmt
	}

	// ForeachUniqueStmt is "foreach_unique (Name in X) Body".
	ForeachUniqueStmt struct {
		source.Range
		Unroll *Unroll
		Name   *Ident
		X      Expr
		Body   Stmt
	}

	// UnmaskedStmt is "unmasked { ... }".
	UnmaskedStmt struct {
		source.Range
		Body *Block
	}

	// BreakStmt is break.
	BreakStmt struct{ source.Range }

	// ContinueStmt is continue.
	ContinueStmt struct{ source.Range }

	// ReturnStmt is return. X may be nil.
	ReturnStmt struct {
		source.Range
		X Expr
	}

	// GotoStmt is goto.
	GotoStmt struct {
		source.Range
		Label *Ident
	}

	// LaunchStmt launches tasks. Counts has up to three items and Counts[0] is
	// taskCount0, whether the source says launch[n0,n1] or launch[n1][n0].
	LaunchStmt struct {
		source.Range
		Counts []Expr
		Call   *CallExpr
	}

	// SyncStmt is sync.
	SyncStmt struct{ source.Range }

	// DeleteStmt is "delete X" or "delete[] X".
	DeleteStmt struct {
		source.Range
		X Expr
	}

	// PrintStmt is print(Format, Args...).
	PrintStmt struct {
		source.Range
		Format *StringLit
		Args   []Expr
	}

	// AssertStmt is __assert("text", Cond), which the macro assert(Cond) expands to.
	AssertStmt struct {
		source.Range
		Text *StringLit
		Cond Expr
	}
)

// Expressions. An Op is the operator as the source spells it.
type (
	// Ident is a name. It includes "operator+" and "@llvm.fabs.f32".
	Ident struct {
		source.Range
		Name string
	}

	// IntLit is an integer, with the type that its suffix and size give it.
	IntLit struct {
		source.Range
		Value    uint64
		Bits     int // 32 or 64
		Unsigned bool
	}

	// FloatLit is a floating-point number. For 32 Bits, Value is a float32's
	// exactly; for 16 it is not rounded yet.
	FloatLit struct {
		source.Range
		Value float64
		Bits  int // 16, 32 or 64
	}

	// BoolLit is true or false.
	BoolLit struct {
		source.Range
		Value bool
	}

	// NullLit is NULL.
	NullLit struct{ source.Range }

	// StringLit is adjacent strings, joined and with their escapes decoded.
	StringLit struct {
		source.Range
		Value string
	}

	// InitList is "{a, b}" in an initialiser.
	InitList struct {
		source.Range
		Elems []Expr
	}

	// ParenExpr is "(X)".
	ParenExpr struct {
		source.Range
		X Expr
	}

	// UnaryExpr is a prefix + - ! ~ * & ++ or --.
	UnaryExpr struct {
		source.Range
		Op string
		X  Expr
	}

	// PostfixExpr is X++ or X--.
	PostfixExpr struct {
		source.Range
		Op string
		X  Expr
	}

	// BinaryExpr is "X Op Y", including && || and the comma.
	BinaryExpr struct {
		source.Range
		Op    string
		OpPos source.Pos
		X, Y  Expr
	}

	// AssignExpr is "X = Y", "X += Y" and so on.
	AssignExpr struct {
		source.Range
		Op    string
		OpPos source.Pos
		X, Y  Expr
	}

	// CondExpr is "Cond ? Then : Else".
	CondExpr struct {
		source.Range
		Cond, Then, Else Expr
	}

	// CastExpr is "(Type)X".
	CastExpr struct {
		source.Range
		Type *TypeName
		X    Expr
	}

	// SizeofExpr is sizeof. X is a *TypeName or an expression.
	SizeofExpr struct {
		source.Range
		X Expr
	}

	// IndexExpr is "X[Index]".
	IndexExpr struct {
		source.Range
		X, Index Expr
	}

	// MemberExpr is "X.Name" or "X->Name": a member, or a short vector's swizzle.
	MemberExpr struct {
		source.Range
		X     Expr
		Arrow bool
		Name  *Ident
	}

	// CallExpr is "Fun(Args...)". Where Fun's name starts with "__is_", an
	// argument may be a *TypeName.
	CallExpr struct {
		source.Range
		Fun  Expr
		Args []Expr
	}

	// TemplateExpr is "Name<Args...>", as in add<int> and __ir<float>.
	// Each argument is a *TypeName or a constant expression.
	TemplateExpr struct {
		source.Range
		Name *Ident
		Args []Expr
	}

	// NewExpr is "uniform new Type[Count]" or "new Type(Init...)".
	NewExpr struct {
		source.Range
		Qualifiers Qualifiers // Uniform or Varying if one precedes new
		Type       *TypeName
		Count      Expr      // or nil
		Init       *InitList // the values in parentheses, or nil
	}
)

// Unparen returns x without the parentheses around it.
func Unparen(x Expr) Expr {
	for {
		p, ok := x.(*ParenExpr)
		if !ok {
			return x
		}
		x = p.X
	}
}
