package typed

import (
	"spmdc/frontend/source"
	"spmdc/spmdcfg"
)

// Stmt is a statement.
//
// A jump to a label lands on the statement that holds the label in the
// innermost block around both. If that is a statement further on and is the
// label itself, the jump is over. Otherwise it seeks: it goes down through the
// statements that list the label among their Entries, skipping their conditions.
type Stmt struct {
	Kind StmtKind
	Pos  source.Pos

	X, Post    *Expr
	Exprs      []*Expr
	Vars       []*Var
	Body, Else *Stmt // blocks
	List       []*Stmt
	Target     *Stmt
	Jump       *Jump
	Cases      []Case
	Text       string
	Unrolling  spmdcfg.Unrolling

	Coherent, Unlikely bool
	TestLast           bool // a do loop
	Tiled              bool
	Continued          bool // some Continue has it as Target
	Escaped            bool // Unmasked: some jump or return leaves it

	Landing  bool    // a forward jump lands here
	Restarts bool    // Block: a backward jump lands in it
	Entries  []*Stmt // the labels that jumps seek through it
}

// StmtKind tells the forms of Stmt apart.
type StmtKind uint8

// The kinds, with the fields that each uses.
const (
	Block         StmtKind = iota // List
	Evaluate                      // X
	Declare                       // Vars[0], with the initial value X or none
	If                            // X, Body, Else or none, Coherent, Unlikely
	Loop                          // X or none, Post or none, Body, TestLast, Coherent, Unrolling
	Switch                        // X, Cases, Jump to the default or none, Body
	Foreach                       // Vars, Exprs (a start and an end for each), Body, Tiled
	ForeachActive                 // Vars[0], Body
	ForeachUnique                 // Vars[0], X, Body
	Unmasked                      // Body
	Label                         //
	Goto                          // Jump
	Break                         // Target
	Continue                      // Target
	Return                        // X or none
	Launch                        // X, a Call; Exprs, three counts
	Sync                          //
	Delete                        // X
	Print                         // Text, with a % for each of Exprs
	Assert                        // X, and the message Text
)

// Jump is the way to a label.
type Jump struct {
	Label   *Stmt
	Landing *Stmt // where a forward jump lands
	Restart *Stmt // or else the block that a backward jump starts again
}

// Case is one labelled value of a switch.
type Case struct {
	Value int64
	Jump  *Jump
}
