// Package spmdcfg is the structured SPMD control-flow graph: SSA values in
// nested regions, with no masks and no jumps. It imports only frontend/source.
//
// # Control
//
// A region is a list of values and one way out. It either yields, to the
// construct that owns it, or exits to the end of an enclosing block or loop.
// Either way it carries values, which become that construct's results (or, when
// a loop body yields, its next parameters). A value is visible in the rest of
// its region and in the regions nested there.
//
// Each lane follows its own path, as a scalar program would. The gang runs the
// union of those paths in textual order: the first arm of an if and then the
// second, a loop until its last lane leaves. No value runs unless some lane is
// active, so effects on uniform memory happen once if any lane reaches them.
//
// # Lanes
//
// A value has a scalar Type; how it differs between lanes is its Shape, which
// Analyze infers. Wherever a varying operand is expected, a uniform one stands
// for its broadcast. Arithmetic computes every lane. Loads and the results of
// divergent constructs leave inactive lanes unspecified, so a variable whose
// inactive lanes can be seen has to stay in a slot.
//
// # Memory
//
// Memory is bytes. There are no aggregate values: structs, arrays and short
// vectors live in slots and move field by field.
package spmdcfg

import "spmdc/frontend/source"

// Value is one operation and, unless its Type is Void, the value it computes.
type Value struct {
	// What every walk reads comes first, within one cache line.
	Op      Op
	Type    Type
	Flags   Flags
	Args    []*Value
	Regions []*Region // of a construct
	forward *Value    // see ReplaceWith

	// Set by Analyze.
	Parent    *Region // nil for constants; a body for its parameters
	Shape     Shape
	Divergent bool // of a construct: lanes may reach its end at different times
	Leaky     bool // of a construct: some lanes may leave it for an outer one while others stay
	Exposed   bool // of a construct: something within may see inactive lanes, or turn them on

	Pos source.Pos
	ID  int   // dense within the function
	Int int64 // see each Op
	Aux any   // see each Op

	Params  []*Value // of a loop or foreach: OpParam values
	Results []*Value // of a construct: OpResult values

	// Owner is the construct of an OpParam or OpResult; nil for a function's parameter.
	Owner *Value
}

// Region is a straight run of values and its way out.
type Region struct {
	Values []*Value
	Exit   *Value   // the enclosing block or loop to leave, or nil to yield
	Out    []*Value // what the exit or yield carries

	// Set by Analyze.
	Owner *Value // nil for a function's body
	Depth int    // 0 for a function's body
}

// Flags qualify a value.
type Flags uint32

// The flags, by the operations that take them.
const (
	// NoWrap (add, sub, mul): signed overflow in an active lane is undefined.
	// On the extension of an i32 array index: it does not wrap within a gang.
	NoWrap Flags = 1 << iota
	// Contract (fadd, fsub, fmul): may be fused into a multiply-add.
	Contract
	// Lanewise (load, store): the memory holds a varying, so lane l accesses
	// its address plus l times the size of the type. Through a uniform
	// address, such a load reads every lane, active or not.
	Lanewise
	// Whole (lanewise store through a uniform address): writes inactive lanes too.
	Whole
	// Streaming (load, store): the data should bypass the cache.
	Streaming
	// Coherent (if, loop): the source expects the lanes to agree. On an unlikely
	// gather: the address never rises by more than one element from lane to lane.
	Coherent
	// Taken (if): some lane is known to take the first arm. On a foreach: the range is at least one step.
	Taken
	// Unlikely (if): lanes rarely take the first arm. On a gather: it rarely runs, so it should be small.
	Unlikely
	// PredicateThen and PredicateElse (if): that arm is harmless with no lane
	// on, and runs without testing for one.
	PredicateThen
	PredicateElse
	// Varying (param of a foreach): lanes keep their own value, because the
	// last gang may be partial. Other parameters belong to the gang.
	Varying
	// Full (foreach): the range is a whole number of steps, so no lane is ever inactive.
	Full
	// Overlap (full foreach): the range may end part-way through a step, which
	// is then moved back over indices that have run already.
	Overlap
	// Once (foreach): the range is shorter than one step.
	Once
	// Ragged (foreach): it does so little of the work that it is not worth an unmasked or wider copy.
	Ragged
	// Private (load, store, lookup): the memory can be read and written back for
	// inactive lanes too, since it is all there and no other thread writes it.
	Private
	// OneGang (in a foreach that runs several gangs): the value has only one
	// gang's lanes. Where all are expected, it stands for each gang alike.
	OneGang
	// Advisory (any, all, extract, pick): it only chooses between ways to the same result, so it may look at any number of gangs.
	Advisory
)

// FlagNames spells the flags, lowest bit first.
var FlagNames = [...]string{
	"nowrap", "contract", "lanewise", "whole", "streaming", "coherent", "taken", "unlikely",
	"predthen", "predelse", "varying", "full", "overlap", "once", "ragged", "private", "onegang", "advisory",
}

// Has reports whether v has any of the flags.
func (v *Value) Has(flags Flags) bool { return v.Flags&flags != 0 }

// Slot describes the storage that an OpSlot declares.
type Slot struct {
	Size, Align int64
	Name        string    // the variable's name; empty for a temporary
	Data        *DataType // its type, for debuggers; may be nil
	Argument    int       // counted from 1 if the variable is a parameter
}

// Shape says how a value differs between the active lanes. The zero Shape is uniform.
type Shape struct {
	Varying bool  // no known relation
	Stride  int64 // otherwise lane l holds lane 0's value plus l*Stride, wrapping
}

// Uniform reports whether all active lanes agree.
func (s Shape) Uniform() bool { return s == Shape{} }

// Affine reports whether the lanes differ by a known stride other than zero.
func (s Shape) Affine() bool { return s.Stride != 0 }
