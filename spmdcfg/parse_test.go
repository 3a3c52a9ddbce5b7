package spmdcfg

import (
	"strings"
	"testing"
)

// sample uses all the syntax, as Print spells it.
const sample = `width 4
type #0 kind=struct size=8 align=8 name=Node fields=[(name=next type=#1)] doc="A list.\nIt ends in \"null\"."
type #1 kind=pointer size=8 align=8 elem=#0
global @"odd name" size=16 align=8 internal init=00ff relocs=[(offset=8 addend=-4 func=@sum)] data=#0

func @printf(ptr byvalue=#0, i8 unsigned): i32 convention=c variadic

func @sum(%0:ptr, %1:i32): f32 varying sourcename=total internal inline=never {
  %2:ptr = slot[size=16 align=4 name=x]
  store lanewise whole %2, 0x7fc00001:f32
  store @"odd name", -0.0:f64
  %3:f32 = foreach[2] 0, %1 (%4:i32, %5:f32[fadd] varying = 0.0) { // varying, stride 1, varying
    %6:ptr = ptradd[4] %0, %4 // stride 4
    %7:f32 = load %6 // varying
    %8:f32 = fadd contract %5, %7 // varying
    yield %8
  }
  %9:f32, %10:i8 = loop ^0 (%11:f32 = %3) { // divergent; varying, varying, varying
    %12:bool = flt %11, 1e-10 // varying
    if unlikely %12 { // divergent
      exit ^0 %11, -128
    }
    %13:f32 = fmul %11, 0.1 // varying
    yield %13
  }
  %14:i8 = reduce[umax] %10
  %15:i8 = atomic["add"] %0, %14
  %16:i32 = call @printf, null, 1:i8, 2.5:f16
  %17:i64 = if true {
    call[(i64) convention=unmasked] %0, -9223372036854775808:i64
    yield 1
  } else {
    yield 2
  }
  yield %9
}
`

func mustParse(t *testing.T, text string) *Module {
	t.Helper()
	m, err := Parse("test", text)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return m
}

func TestTextRoundTrips(t *testing.T) {
	m := mustParse(t, sample)
	if err := Verify(m); err != nil {
		t.Error(err)
	}
	if got := Print(m); got != sample {
		t.Errorf("got\n%s", got)
	}
	if node := m.Globals[0].Data; node.Fields[0].Type.Elem != node {
		t.Error("the struct no longer reaches itself")
	}
}

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		"func @f() {\n frob\n}":                 `test:2: unknown operation "frob"`,
		"func @f() {\n assume %c\n}":            "test:2: %c is not defined",
		"func @f(%a:i8, %a:i8)":                 "%a is defined twice",
		"func @f()\nglobal @f":                  "test:2: @f is defined twice",
		"func @f(%a:i9)":                        `"i9" is none of`,
		"func @f() shiny":                       `unknown attribute "shiny"`,
		"func @f(): i8 {\n yield 256\n}":        "nor a number of type i8",
		"func @f() {\n yield\n fence\n}":        `test:3: expected "}"`,
		"func @f() {":                           "end of text",
		"func @f() {\n %a:i8, %b:i8 = lane\n}":  "one result at most",
		"func @f() {\n %a:i8 = atomic[xchg]\n}": "a string needs quotes",
		`global @"g`:                            "not terminated",
	} {
		if _, err := Parse("test", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v; want %s", text, err, want)
		}
	}
}

// FuzzText checks that no text upsets Parse, Verify or Print, and that a valid module survives printing.
func FuzzText(f *testing.F) {
	f.Add(sample)
	for _, c := range invalidModules {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := Parse("fuzz", text)
		if err != nil {
			return
		}
		printed := Print(m)
		if Verify(m) != nil {
			return
		}
		if again := Print(mustParse(t, printed)); again != printed {
			t.Errorf("printed\n%s\nand then\n%s", printed, again)
		}
	})
}
