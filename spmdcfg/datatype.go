package spmdcfg

// DataType is a source type with its layout settled, for those who must agree
// with us on memory: C ABIs, headers, Go packages and debuggers. Passes ignore it.
// A struct may reach itself through a pointer.
type DataType struct {
	Kind        DataKind
	Size, Align int64
	Const       bool

	Scalar   Type // DataScalar, DataEnum
	Unsigned bool // DataScalar, DataEnum

	Name  string    // DataStruct, DataEnum: the source name, empty if anonymous
	Lanes int       // DataStruct: the gang width of a varying instance, else 0
	SOA   int       // DataStruct: N of an soa<N> instance, else 0
	Elem  *DataType // the element, the target or a function's result
	Len   int64     // DataArray (0 if unsized), DataVector, DataVarying

	Fields      []Field // a struct's members (none if incomplete) or a function's parameters
	Enumerators []Enumerator
	Doc         string // the comment above the declaration, without comment marks
}

// DataKind tells the forms of DataType apart.
type DataKind uint8

// The kinds. A parameter written as an array has the kind DataArray.
const (
	DataVoid DataKind = iota
	DataScalar
	DataEnum
	DataPointer
	DataReference
	DataArray
	DataVector  // a short vector, such as float<3>
	DataVarying // one scalar, enum or pointer for each lane
	DataStruct
	DataFunction
)

// Field is a member of a struct or a parameter of a function.
type Field struct {
	Name   string
	Type   *DataType
	Offset int64
}

// Enumerator is a named value of an enum.
type Enumerator struct {
	Name  string
	Value int64
}
