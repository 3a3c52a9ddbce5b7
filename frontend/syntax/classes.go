package syntax

// The methods that put each node in its class.

func (*Declaration) decl()  {}
func (*FuncDef) decl()      {}
func (*TemplateDecl) decl() {}
func (*BadDecl) decl()      {}

func (*Pointer) derivation()   {}
func (*Reference) derivation() {}
func (*Array) derivation()     {}
func (*Function) derivation()  {}

func (*Declaration) stmt()       {}
func (*BadDecl) stmt()           {}
func (*Block) stmt()             {}
func (*EmptyStmt) stmt()         {}
func (*ExprStmt) stmt()          {}
func (*IfStmt) stmt()            {}
func (*SwitchStmt) stmt()        {}
func (*CaseStmt) stmt()          {}
func (*LabelStmt) stmt()         {}
func (*ForStmt) stmt()           {}
func (*WhileStmt) stmt()         {}
func (*DoStmt) stmt()            {}
func (*ForeachStmt) stmt()       {}
func (*ForeachActiveStmt) stmt() {}
func (*ForeachUniqueStmt) stmt() {}
func (*UnmaskedStmt) stmt()      {}
func (*BreakStmt) stmt()         {}
func (*ContinueStmt) stmt()      {}
func (*ReturnStmt) stmt()        {}
func (*GotoStmt) stmt()          {}
func (*LaunchStmt) stmt()        {}
func (*SyncStmt) stmt()          {}
func (*DeleteStmt) stmt()        {}
func (*PrintStmt) stmt()         {}
func (*AssertStmt) stmt()        {}

func (*Ident) expr()        {}
func (*InitList) expr()     {}
func (*TypeName) expr()     {}
func (*IntLit) expr()       {}
func (*FloatLit) expr()     {}
func (*BoolLit) expr()      {}
func (*NullLit) expr()      {}
func (*StringLit) expr()    {}
func (*ParenExpr) expr()    {}
func (*UnaryExpr) expr()    {}
func (*PostfixExpr) expr()  {}
func (*BinaryExpr) expr()   {}
func (*AssignExpr) expr()   {}
func (*CondExpr) expr()     {}
func (*CastExpr) expr()     {}
func (*SizeofExpr) expr()   {}
func (*IndexExpr) expr()    {}
func (*MemberExpr) expr()   {}
func (*CallExpr) expr()     {}
func (*TemplateExpr) expr() {}
func (*NewExpr) expr()      {}
