package targets

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryListedNameIsCanonical(t *testing.T) {
	for _, name := range Names() {
		if target, err := Lookup(name); err != nil || target.Name != name {
			t.Errorf("Lookup(%q) = %v, %v", name, target, err)
		}
	}
}

func TestSpellings(t *testing.T) {
	for spec, want := range map[Spec]string{
		{Name: "sse2"}:                           "sse2-i32x4",
		{Name: "sse2-x2"}:                        "sse2-i32x8",
		{Name: "sse4"}:                           "sse4.2-i32x4",
		{Name: "sse4-8"}:                         "sse4.2-i8x16",
		{Name: "sse4-i16x8"}:                     "sse4.2-i16x8",
		{Name: "avx"}:                            "avx1-i32x8",
		{Name: "avx-x2"}:                         "avx1-i32x16",
		{Name: "avx2", Arch: "x86_64"}:           "avx2-i32x8",
		{Name: "avx2", Width: 64}:                "avx2-i32x64",
		{Name: "avx512"}:                         "avx512skx-x16",
		{Name: "avx512", Width: 4}:               "avx512skx-x4",
		{Name: "avx512skx-i32x16"}:               "avx512skx-x16",
		{Name: "avx512skx-i8x64"}:                "avx512skx-x64",
		{Name: "neon", Width: 16}:                "neon-i32x16",
		{Name: "neon-16"}:                        "neon-i16x8",
		{CPU: "icx"}:                             "avx512icl-x16",
		{CPU: "apple-m1"}:                        "neon-i32x4",
		{Name: "sse4", CPU: "znver3"}:            "sse4.2-i32x4",
		{Name: "generic-i1x8", Arch: "x86-64"}:   "sse2-i32x8",
		{Name: "generic-i16x8", Arch: "aarch64"}: "neon-i16x8",
	} {
		if target, err := spec.Resolve(); err != nil || target.Name != want {
			t.Errorf("%+v gives %v, %v; want %s", spec, target, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for spec, want := range map[Spec]string{
		{Name: "avx3"}:                   "unknown target",
		{Name: "avx2-i32x7"}:             "unknown target",
		{Name: "xehpg-x16"}:              "GPU",
		{Name: "avx2", Width: 12}:        "not 12",
		{Name: "avx2", Arch: "x86"}:      "32-bit",
		{Name: "avx2", Arch: "aarch64"}:  "not of aarch64",
		{Name: "avx512", CPU: "haswell"}: "cannot run",
		{CPU: "z80"}:                     "unknown processor",
		{OS: "plan9"}:                    "unsupported operating system",
	} {
		if _, err := spec.Resolve(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v; want an error with %q", spec, err, want)
		}
	}
}

func TestDefaultRunsOnHost(t *testing.T) {
	if target, err := Lookup(""); err != nil || !target.RunsOnHost() {
		t.Errorf("the default target is %v, %v", target, err)
	}
}

func TestMacros(t *testing.T) {
	target, err := Lookup("avx2-i16x16")
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []Macro{{"ISPC_TARGET_AVX2", "1"}, {"TARGET_WIDTH", "16"}, {"TARGET_ELEMENT_WIDTH", "2"}, {"__SPMDC_HAS_FMA", "1"}} {
		if !slices.Contains(target.Macros(), want) {
			t.Errorf("%v is missing", want)
		}
	}
}
