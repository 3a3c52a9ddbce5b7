package spmdcfg

import (
	"fmt"
	"slices"
)

// HasVarying reports whether the layout of t depends on the gang's width.
func (t *DataType) HasVarying() bool {
	switch t.Kind {
	case DataVarying:
		return true
	case DataArray, DataVector:
		return t.Elem.HasVarying()
	case DataStruct:
		return t.SOA == 0 && slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.HasVarying() })
	}
	return false
}

// ScalarName is what C programmers call a DataScalar, such as uint8_t.
func (t *DataType) ScalarName() string {
	switch {
	case t.Scalar.IsInt() && t.Unsigned:
		return fmt.Sprintf("uint%d_t", t.Scalar.Bits())
	case t.Scalar.IsInt():
		return fmt.Sprintf("int%d_t", t.Scalar.Bits())
	}
	return [NumTypes]string{Bool: "bool", F16: "float16", F32: "float", F64: "double"}[t.Scalar]
}

// InstanceName marks the name of a struct if t is a varying or soa instance of it.
func (t *DataType) InstanceName(name string) string {
	switch {
	case t.Lanes > 0:
		return fmt.Sprintf("v%d_varying_%s", t.Lanes, name)
	case t.SOA > 0:
		return fmt.Sprintf("%s_SOA%d", name, t.SOA)
	}
	return name
}
