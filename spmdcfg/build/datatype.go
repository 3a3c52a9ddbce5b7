package build

import (
	"cmp"

	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

type dataKey struct {
	record  *types.Record
	rate    types.Rate
	isConst bool
}

// dataType describes t for C ABIs, headers and debuggers.
func (b *builder) dataType(t *types.Type) *spmdcfg.DataType {
	if t.Kind == types.Struct {
		return b.structData(t)
	}
	d := b.sizedData(t)
	switch {
	case t.IsScalar() && t.Rate != types.Uniform:
		d.Kind, d.Len = spmdcfg.DataVarying, int64(b.layout.Width)
		if t.Rate.IsSOA() {
			d.Kind, d.Len = spmdcfg.DataArray, int64(t.Rate)
		}
		d.Elem = b.dataType(t.WithRate(types.Uniform))
	case t.Kind == types.Enum:
		d.Kind, d.Scalar, d.Unsigned = spmdcfg.DataEnum, t.IR(), true
		d.Name, d.Doc, d.Enumerators = t.Enum.Name, t.Enum.Doc, t.Enum.Enumerators
	case t.IsArithmetic():
		d.Kind, d.Scalar, d.Unsigned = spmdcfg.DataScalar, t.IR(), t.IsUnsigned()
	case t.Kind == types.Function:
		d.Kind, d.Elem = spmdcfg.DataFunction, b.dataType(t.Sig.Result)
		for _, p := range t.Sig.Params {
			d.Fields = append(d.Fields, spmdcfg.Field{Name: p.Name, Type: b.dataType(cmp.Or(p.Written, p.Type))})
		}
	case t.Elem != nil:
		d.Kind, d.Elem, d.Len = derivedKinds[t.Kind], b.dataType(t.Elem), t.Len
	}
	return d
}

var derivedKinds = map[types.Kind]spmdcfg.DataKind{
	types.Pointer: spmdcfg.DataPointer, types.Reference: spmdcfg.DataReference,
	types.Array: spmdcfg.DataArray, types.Vector: spmdcfg.DataVector,
}

func (b *builder) sizedData(t *types.Type) *spmdcfg.DataType {
	return &spmdcfg.DataType{Size: b.layout.Size(t), Align: b.layout.Align(t), Const: t.Const}
}

func (b *builder) structData(t *types.Type) *spmdcfg.DataType {
	key := dataKey{t.Record, t.Rate, t.Const}
	if d := b.data[key]; d != nil {
		return d
	}
	d := b.sizedData(t)
	b.data[key] = d
	d.Kind, d.Name, d.Doc = spmdcfg.DataStruct, t.Record.Name, t.Record.Doc
	switch {
	case t.IsVarying():
		d.Lanes = b.layout.Width
	case t.Rate.IsSOA():
		d.SOA = int(t.Rate)
	}
	// The members are the same whether or not the struct is const.
	t = t.Unqualified()
	for i, field := range t.Record.Fields {
		d.Fields = append(d.Fields, spmdcfg.Field{Name: field.Name, Type: b.dataType(t.Member(i)), Offset: b.layout.Offset(t, i)})
	}
	return d
}
