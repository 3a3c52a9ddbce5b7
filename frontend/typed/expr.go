package typed

import (
	"spmdc/frontend/source"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

// Expr is an expression. Its arguments are evaluated first to last.
//
// An expression that names memory is a place. Wherever a value is wanted, a
// place stands for what it holds.
type Expr struct {
	source.Range
	Kind Kind
	Type *types.Type // of the value
	Args []*Expr

	// Stored is the type of a place's memory, and nil if this is no place. It
	// differs from Type in rate if the address varies or the memory is soa.
	Stored    *types.Type
	Scattered bool // the place's address varies
	InSOA     bool // the place is a part of one element of soa data

	Literal bool // a Const that the source spells as a number or an enumerator
	Int     int64
	Var     *Var
	Func    *Func

	// An Operation's IR operation, and what goes with it.
	Op      spmdcfg.Op
	Flags   spmdcfg.Flags
	Aux     any
	Swapped bool // Op takes the two arguments in the other order
}

// Kind tells the forms of Expr apart. Arguments are listed in parentheses.
type Kind uint8

// The kinds.
const (
	Invalid Kind = iota

	// Places.
	Variable  // Var; one with Index storage is a value
	Deref     // (pointer or reference)
	Member    // (struct place); Int: which member
	Element   // (array or vector place, index)
	Temporary // (value): fresh memory that holds it

	// Values.
	Const         // a scalar, alike in every lane; Int: its bits, as spmdcfg.Type.Wrap leaves them
	FuncAddress   // Func
	StaticAddress // Var's address plus Int bytes
	Overloaded    // a name whose function is yet to be chosen; never leaves the checker
	Address       // (place)
	Step          // (pointer, int or int64 count): the address so many elements on
	Distance      // (pointer, pointer): their difference in elements
	Operation     // (operands...): one IR operation, or one for each element of short vectors
	Convert       // (value): the same bits as another type, or broadcast to every lane
	Splat         // (scalar): a short vector of it
	List          // (members...): an aggregate; members left out are zero
	Lanes         // (a uniform value for each lane)
	Cond          // (condition, a, b), evaluating only the one chosen
	Assign        // (place, value) gives the value
	Comma         // (a, b) gives b
	LetPlace      // (place, body): finds the place once, for the Bound nodes in body
	LetValue      // (value, body): likewise for a value
	Bound         // (the first argument of an enclosing Let): a place or value, not evaluated again
	Call          // (function pointer, arguments...)
	New           // (uint64 size in bytes); Int: the alignment
)

// IsPlace reports whether e names memory.
func (e *Expr) IsPlace() bool { return e.Stored != nil }

// IsInvalid reports whether e stands for an error that has been reported.
func (e *Expr) IsInvalid() bool { return e.Type.IsInvalid() }
