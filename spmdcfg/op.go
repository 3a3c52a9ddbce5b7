package spmdcfg

// Op is what a value does. Operands are listed in parentheses; "uniform" marks
// those that must be.
type Op uint8

// The operations.
const (
	OpInvalid Op = iota

	// Values that stand in no region's list.
	OpConst  // Int: the bits, as Type.Wrap leaves them
	OpGlobal // Aux: *Global
	OpFunc   // Aux: *Func
	OpParam  // of a function, loop or foreach
	OpResult // of a construct

	OpLane // the lane's number in its gang, as i32
	OpVary // (x): x, treated as varying because the source says so

	// Integer arithmetic, wrapping. And, or and xor also take Bool. Division
	// by zero in an active lane is undefined. A shift takes a count of its own
	// type, and gives an unspecified value for a count outside the width.
	OpAdd
	OpSub
	OpMul
	OpSDiv
	OpUDiv
	OpSRem
	OpURem
	OpAnd
	OpOr
	OpXor
	OpShl
	OpLShr
	OpAShr
	OpSMin
	OpSMax
	OpUMin
	OpUMax
	OpSAddSat
	OpUAddSat
	OpSSubSat
	OpUSubSat
	OpSMulHi // the upper half of the double-width product
	OpUMulHi
	OpAbs
	OpPopcnt
	OpClz // the width, for zero
	OpCtz

	// IEEE 754 arithmetic.
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFMin // a < b ? a : b
	OpFMax // a > b ? a : b
	OpFMA  // a*b + c, rounded once; only for targets with the instruction
	OpFNeg
	OpFAbs
	OpSqrt
	OpFloor
	OpCeil
	OpFTrunc
	OpRound // to nearest, ties to even

	// Comparisons, giving Bool. The first six also take Ptr, the first two Bool.
	// Of the float ones, only fne holds for a NaN.
	OpEq
	OpNe
	OpSLt
	OpSLe
	OpULt
	OpULe
	OpFEq
	OpFNe
	OpFLt
	OpFLe

	// Conversions to the value's type. The extensions also take Bool. A float
	// outside the integer's range gives an unspecified value.
	OpSExt
	OpZExt
	OpTrunc
	OpFConv
	OpSIToF
	OpUIToF
	OpFToSI
	OpFToUI
	OpBitcast // between types of one width, Ptr and I64 included

	OpSelect // (condition, a, b)
	OpPtrAdd // (pointer, signed i32 or i64 index); Int: bytes per step
	OpGang   // (x): the lanes of gang number Int, in a foreach that runs several
	// (i8) or (i16, i16): i32 lanes that add up to what the unsigned bytes, or the
	// signed products, do. Which lane holds what is unspecified.
	OpPartialSum
	OpNative // (operands...); Aux: the name of a lane-by-lane instruction in the target's table

	// Memory.
	OpSlot     // the address of fresh storage that lives until its region ends; Aux: *Slot
	OpAlloca   // (uniform i64 size): storage that lives until the function returns
	OpLoad     // (address)
	OpStore    // (address, value); where lanes collide, the highest active one wins
	OpMemCopy  // (uniform to, uniform from, uniform i64 size); the two are disjoint or equal
	OpMemMove  // the same, with any overlap
	OpMemSet   // (uniform to, uniform i8, uniform i64 size)
	OpPrefetch // (uniform address); Int: locality from 0 (none) to 3 (L1), plus 4 for writing
	OpAtomic   // (uniform address, uniform value) gives the old value; Aux: the name of an LLVM atomicrmw operation
	OpCmpXchg  // (uniform address, uniform expected, uniform new) gives the old value
	OpFence

	// Memory, in forms that the tuning passes choose.
	OpLoadRow  // (address) reads Int consecutive elements for each lane; only OpElement uses it
	OpElement  // (row); Int: which of its elements
	OpStoreRow // (address, values...) writes consecutive elements for each lane
	OpLookup   // (uniform table, i32 index) is a load from one of the table's first Int elements

	// Cross-lane operations that see inactive lanes. A lane number is an i32,
	// taken modulo the number of lanes to choose from.
	OpExtract  // (x, uniform lane)
	OpInsert   // (x, uniform lane, uniform value)
	OpShuffle  // (x, lane)
	OpShuffle2 // (x, y, lane)

	// Cross-lane operations over the active lanes.
	OpActive     // Bool: true in the active lanes, false in the others
	OpAny        // (Bool)
	OpAll        // (Bool)
	OpBallot     // (Bool) gives an i64 with a bit for each active lane where it holds
	OpReduce     // (x); Aux: the Op to fold with, upper half into lower half until one lane is left
	OpPick       // (x): x in one of them
	OpPackStore  // (uniform address, x) stores the active lanes next to each other
	OpPackLoad   // (uniform address) gives the active lanes consecutive elements
	OpAssume     // (uniform Bool) holds
	OpCheck      // (operands...) tests each active lane; Aux is for whoever adds it and expands it before lowering
	OpCall       // (uniform function, arguments...); Aux: *Signature
	OpStatement  // marks the start of a source statement, for warnings
	OpFallOffEnd // marks the end of a function that should have returned a value

	// Constructs.
	OpIf       // (condition); two regions
	OpBlock    // one region, which may exit to it
	OpLoop     // (initial parameters...); one region, repeated when it yields and left by exits
	OpForeach  // (uniform start, uniform end, initial parameters...); see Cursor.Foreach
	OpUnmasked // one region, run with every lane active; no exit crosses it

	NumOps
)

// Traits are the properties of an operation that passes rely on.
type Traits uint16

// The traits.
const (
	Elementwise  Traits = 1 << iota // each lane's result follows from its own operands
	Commutative                     // its two operands may be swapped
	MayTrap                         // must not run for a lane that the program keeps from it
	ReadsMemory                     // its result depends on memory
	WritesMemory                    // it may change memory
	Effect                          // must stay, even if unused
	SeesInactive                    // reads the inactive lanes of its operands
	SeesMask                        // depends on which lanes are active
	Construct                       // has regions
)

const (
	arith     = Elementwise
	symmetric = Elementwise | Commutative
	division  = Elementwise | MayTrap
	read      = ReadsMemory | MayTrap
	write     = WritesMemory | MayTrap | Effect
)

var opTable = [NumOps]struct {
	name   string
	traits Traits
}{
	OpInvalid: {"invalid", 0}, OpConst: {"const", 0}, OpGlobal: {"global", 0}, OpFunc: {"func", 0},
	OpParam: {"param", 0}, OpResult: {"result", 0}, OpLane: {"lane", arith}, OpVary: {"vary", arith},

	OpAdd: {"add", symmetric}, OpSub: {"sub", arith}, OpMul: {"mul", symmetric},
	OpSDiv: {"sdiv", division}, OpUDiv: {"udiv", division}, OpSRem: {"srem", division}, OpURem: {"urem", division},
	OpAnd: {"and", symmetric}, OpOr: {"or", symmetric}, OpXor: {"xor", symmetric},
	OpShl: {"shl", arith}, OpLShr: {"lshr", arith}, OpAShr: {"ashr", arith},
	OpSMin: {"smin", symmetric}, OpSMax: {"smax", symmetric}, OpUMin: {"umin", symmetric}, OpUMax: {"umax", symmetric},
	OpSAddSat: {"saddsat", symmetric}, OpUAddSat: {"uaddsat", symmetric},
	OpSSubSat: {"ssubsat", arith}, OpUSubSat: {"usubsat", arith},
	OpSMulHi: {"smulhi", symmetric}, OpUMulHi: {"umulhi", symmetric},
	OpAbs: {"abs", arith}, OpPopcnt: {"popcnt", arith}, OpClz: {"clz", arith}, OpCtz: {"ctz", arith},

	OpFAdd: {"fadd", symmetric}, OpFSub: {"fsub", arith}, OpFMul: {"fmul", symmetric}, OpFDiv: {"fdiv", arith},
	OpFMin: {"fmin", arith}, OpFMax: {"fmax", arith}, OpFMA: {"fma", arith},
	OpFNeg: {"fneg", arith}, OpFAbs: {"fabs", arith}, OpSqrt: {"sqrt", arith},
	OpFloor: {"floor", arith}, OpCeil: {"ceil", arith}, OpFTrunc: {"ftrunc", arith}, OpRound: {"round", arith},

	OpEq: {"eq", symmetric}, OpNe: {"ne", symmetric},
	OpSLt: {"slt", arith}, OpSLe: {"sle", arith}, OpULt: {"ult", arith}, OpULe: {"ule", arith},
	OpFEq: {"feq", symmetric}, OpFNe: {"fne", symmetric}, OpFLt: {"flt", arith}, OpFLe: {"fle", arith},

	OpSExt: {"sext", arith}, OpZExt: {"zext", arith}, OpTrunc: {"trunc", arith}, OpFConv: {"fconv", arith},
	OpSIToF: {"sitof", arith}, OpUIToF: {"uitof", arith}, OpFToSI: {"ftosi", arith}, OpFToUI: {"ftoui", arith},
	OpBitcast: {"bitcast", arith}, OpSelect: {"select", arith}, OpPtrAdd: {"ptradd", arith}, OpNative: {"native", arith},
	OpGang: {"gang", arith}, OpPartialSum: {"partialsum", arith},

	OpSlot: {"slot", 0}, OpAlloca: {"alloca", Effect}, OpLoad: {"load", read}, OpStore: {"store", write},
	OpMemCopy: {"memcopy", read | write}, OpMemMove: {"memmove", read | write}, OpMemSet: {"memset", write},
	OpPrefetch: {"prefetch", Effect}, OpAtomic: {"atomic", read | write}, OpCmpXchg: {"cmpxchg", read | write},
	OpFence: {"fence", read | write},

	OpLoadRow: {"loadrow", read}, OpElement: {"element", arith}, OpStoreRow: {"storerow", write}, OpLookup: {"lookup", read},

	OpExtract: {"extract", SeesInactive}, OpInsert: {"insert", SeesInactive},
	OpShuffle: {"shuffle", SeesInactive}, OpShuffle2: {"shuffle2", SeesInactive},
	OpActive: {"active", SeesMask}, OpAny: {"any", SeesMask}, OpAll: {"all", SeesMask},
	OpBallot: {"ballot", SeesMask}, OpReduce: {"reduce", SeesMask}, OpPick: {"pick", SeesMask},
	OpPackStore: {"packstore", write | SeesMask}, OpPackLoad: {"packload", read | SeesMask},

	OpAssume: {"assume", Effect | MayTrap}, OpCheck: {"check", Effect | MayTrap},
	OpCall:      {"call", read | write | SeesInactive | SeesMask},
	OpStatement: {"statement", 0}, OpFallOffEnd: {"falloffend", 0},

	OpIf: {"if", Construct}, OpBlock: {"block", Construct}, OpLoop: {"loop", Construct},
	OpForeach: {"foreach", Construct}, OpUnmasked: {"unmasked", Construct},
}

func (op Op) String() string { return opTable[op].name }

// Is reports whether op has any of the traits.
func (op Op) Is(traits Traits) bool { return opTable[op].traits&traits != 0 }

// IsLeaf reports whether op is a constant or the address of a global or function.
func (op Op) IsLeaf() bool { return OpConst <= op && op <= OpFunc }

// IsComparison reports whether op is one of OpEq to OpFLe.
func (op Op) IsComparison() bool { return OpEq <= op && op <= OpFLe }

// IsConversion reports whether op is one of OpSExt to OpBitcast.
func (op Op) IsConversion() bool { return OpSExt <= op && op <= OpBitcast }

// OpNamed finds an operation by its name in the text form, or returns OpInvalid.
func OpNamed(name string) Op {
	for op := range NumOps {
		if opTable[op].name == name {
			return op
		}
	}
	return OpInvalid
}
