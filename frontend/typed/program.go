// Package typed is the checked form of a program: a tree in which every name is
// resolved, every template instantiated and every conversion written out. The
// checker makes it and the IR builder reads it. It imports frontend/source,
// frontend/types and spmdcfg.
package typed

import (
	"spmdc/frontend/source"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

// Program is one translation unit. It lists what must be compiled; the rest is
// found by following the expressions.
type Program struct {
	Layout  *types.Layout
	Globals []*Var  // those that other objects can see
	Funcs   []*Func // likewise

	ExternC   []*types.Signature // of every extern "C" function, used or not
	Elsewhere []*Func            // the export functions that are declared and not defined
}

// Var is a variable or parameter.
type Var struct {
	Name    string
	Pos     source.Pos
	Type    *types.Type
	Storage Storage
	Align   int64 // from the aligned attribute, or 0

	OutlivesBlock bool // it is declared in an unmasked block, and used after it

	// Value is the initial value of a variable with static storage, and the
	// value of a constant. It is made of Const, Lanes, List, FuncAddress and
	// StaticAddress nodes. It is nil if there is none.
	Value *Expr
}

// Storage says where a variable lives.
type Storage uint8

// The kinds of storage.
const (
	Local    Storage = iota
	Index            // of a foreach of any kind: a value with no address
	Static           // static storage that only this file sees
	Global           // static storage that other objects see
	External         // defined in another object
)

// IsStatic reports whether v lives as long as the program.
func (v *Var) IsStatic() bool { return v.Storage >= Static }

// Func is a function, or one instance of a template.
type Func struct {
	Name     string
	Instance string // the template's arguments, mangled
	Pos      source.Pos
	Doc      string
	Sig      *types.Signature
	Inline   spmdcfg.InlineHint

	Internal     bool // invisible to other objects
	Export       bool // has a C entry point too
	ExternalOnly bool // with Export: other objects see only that
	Unmangled    bool // its symbol is its name
	Library      bool

	// The rest is set if the function has a definition.
	Params   []*Var // for a task, TaskVariables follow the declared ones
	Body     *Stmt
	End      source.Pos // of the closing brace
	Returns  int        // counts the return statements
	Launches bool       // has a launch statement
	HasGoto  bool
	Seeks    bool // some statement has Entries
	Diverges bool // lanes may take different jumps
}

// TaskVariables are the variables that every task has, in the order in which
// the task system passes them.
func TaskVariables() []string {
	return []string{
		"threadIndex", "threadCount", "taskIndex", "taskCount",
		"taskIndex0", "taskIndex1", "taskIndex2", "taskCount0", "taskCount1", "taskCount2",
	}
}
