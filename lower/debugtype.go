package lower

import (
	"fmt"

	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
)

// dataType is the metadata that describes t to a debugger. A varying is an array of its lanes.
func (d *debugInfo) dataType(t *spmdcfg.DataType) string {
	if t.Kind == spmdcfg.DataVoid {
		return "null"
	}
	if d.types[t] == "" {
		d.types[t] = d.out.ReserveNode() // first, since a struct may point to itself
		d.out.DefineNode(d.types[t], d.describe(t))
	}
	return d.types[t]
}

func (d *debugInfo) describe(t *spmdcfg.DataType) string {
	bits := 8 * t.Size
	switch t.Kind {
	case spmdcfg.DataScalar:
		return basicType(t)
	case spmdcfg.DataPointer:
		return fmt.Sprintf("!DIDerivedType(tag: DW_TAG_pointer_type, baseType: %s, size: 64)", d.dataType(t.Elem))
	case spmdcfg.DataReference:
		return fmt.Sprintf("!DIDerivedType(tag: DW_TAG_reference_type, baseType: %s, size: 64)", d.dataType(t.Elem))
	case spmdcfg.DataEnum:
		var enumerators []string
		for _, e := range t.Enumerators {
			enumerators = append(enumerators, d.node("!DIEnumerator(name: %s, value: %d)", llvmir.Quote(e.Name), e.Value))
		}
		return fmt.Sprintf("!DICompositeType(tag: DW_TAG_enumeration_type, name: %s, baseType: %s, size: %d, elements: %s)",
			llvmir.Quote(t.Name), d.node("%s", basicType(t)), bits, tuple(enumerators))
	case spmdcfg.DataStruct:
		return d.describeStruct(t)
	case spmdcfg.DataFunction:
		types := []string{d.dataType(t.Elem)}
		for _, p := range t.Fields {
			types = append(types, d.dataType(p.Type))
		}
		return fmt.Sprintf("!DISubroutineType(types: %s)", tuple(types))
	}
	return fmt.Sprintf("!DICompositeType(tag: DW_TAG_array_type, baseType: %s, size: %d, elements: !{!DISubrange(count: %d)})",
		d.dataType(t.Elem), bits, t.Len)
}

func basicType(t *spmdcfg.DataType) string {
	encoding := "signed"
	switch {
	case t.Scalar == spmdcfg.Bool:
		encoding = "boolean"
	case t.Scalar.IsFloat():
		encoding = "float"
	case t.Unsigned:
		encoding = "unsigned"
	}
	name := t.ScalarName()
	if t.Scalar == spmdcfg.F16 {
		name = "_Float16" // debuggers tell the 16-bit formats apart by name
	}
	return fmt.Sprintf("!DIBasicType(name: %s, size: %d, encoding: DW_ATE_%s)", llvmir.Quote(name), 8*t.Size, encoding)
}

func (d *debugInfo) describeStruct(t *spmdcfg.DataType) string {
	name := t.InstanceName(t.Name) // debuggers take structs of one name to have one layout
	if len(t.Fields) == 0 {
		return fmt.Sprintf("!DICompositeType(tag: DW_TAG_structure_type, name: %s, flags: DIFlagFwdDecl)", llvmir.Quote(name))
	}
	var members []string
	for _, f := range t.Fields {
		members = append(members, d.node("!DIDerivedType(tag: DW_TAG_member, name: %s, scope: %s, baseType: %s, size: %d, offset: %d)",
			llvmir.Quote(f.Name), d.types[t], d.dataType(f.Type), 8*f.Type.Size, 8*f.Offset))
	}
	return fmt.Sprintf("distinct !DICompositeType(tag: DW_TAG_structure_type, name: %s, size: %d, elements: %s)", llvmir.Quote(name), 8*t.Size, tuple(members))
}
