package cabi

import (
	"fmt"
	"strings"
	"testing"

	"spmdc/spmdcfg"
	"spmdc/targets"
)

func scalar(t spmdcfg.Type) *spmdcfg.DataType {
	return &spmdcfg.DataType{Kind: spmdcfg.DataScalar, Scalar: t, Size: t.Size(), Align: t.Size()}
}

func vector(t spmdcfg.Type, n, size int64) *spmdcfg.DataType {
	return &spmdcfg.DataType{Kind: spmdcfg.DataVector, Elem: scalar(t), Len: n, Size: size, Align: size}
}

// record lays out fields that need no padding between them.
func record(fields ...*spmdcfg.DataType) *spmdcfg.DataType {
	t := &spmdcfg.DataType{Kind: spmdcfg.DataStruct}
	for _, f := range fields {
		t.Fields = append(t.Fields, spmdcfg.Field{Type: f, Offset: t.Size})
		t.Size, t.Align = t.Size+f.Size, max(t.Align, f.Align)
	}
	return t
}

// Apple's ABI cannot be run here, as the others are by the tests of cmd/spmdc.
// These are the parameters that clang 22 declares where it differs from Linux,
// and in one case of each other kind.
func TestAArch64AgreesWithClang(t *testing.T) {
	f32, i64 := scalar(spmdcfg.F32), scalar(spmdcfg.I64)
	for _, c := range []struct {
		name         string
		t            *spmdcfg.DataType
		linux, apple string
	}{
		{"one long", record(i64), "i64", "i64"},
		{"two longs", record(i64, i64), "[2 x i64]", "[2 x i64]"},
		{"three longs", record(i64, i64, i64), "ptr", "ptr"},
		{"three floats", record(f32, f32, f32), "[3 x float] alignstack(8)", "[3 x float]"},
		{"int<4>", vector(spmdcfg.I32, 4, 16), "[2 x i64]", "i128"},
		{"float<3>", vector(spmdcfg.F32, 3, 16), "[2 x i64]", "i128"},
		{"float<4>", vector(spmdcfg.F32, 4, 16), "[4 x float] alignstack(8)", "[4 x float]"},
		{"a struct of int<4>", record(vector(spmdcfg.I32, 4, 16)), "i128", "i128"},
		{"a struct of float<4>", record(vector(spmdcfg.F32, 4, 16)), "[4 x float] alignstack(16)", "[4 x float]"},
	} {
		for system, want := range map[string]string{"linux": c.linux, "macos": c.apple} {
			target, err := targets.Spec{Name: "neon", OS: system}.Resolve()
			if err != nil {
				t.Fatal(err)
			}
			got := "ptr"
			if p := Classify(target, []spmdcfg.Param{{Type: spmdcfg.Ptr, ByValue: c.t}})[0]; p.Pieces != nil {
				got = strings.TrimSpace(fmt.Sprint(p.Pieces[0].Type, " ", p.Attribute))
			}
			if got != want {
				t.Errorf("%s on %s goes as %s, not %s", c.name, system, got, want)
			}
		}
	}
}
