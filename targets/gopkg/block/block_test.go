package block_test

import (
	"bytes"
	"strings"
	"testing"

	"spmdc/targets"
	"spmdc/targets/gopkg/block"
	"spmdc/targets/llvm"
)

const module = `
@first = internal unnamed_addr constant [16 x i8] c"first constant.."
@second = internal unnamed_addr constant [16 x i8] c"second constant."
@counter = internal global i8 0
declare void @outside()

define ptr @usesFirst() { ret ptr @first }
define ptr @usesSecond() { ret ptr @second }

define internal void @leaf() noinline noredzone {
  %a = alloca [3000 x i8], align 512
  store volatile i8 0, ptr %a
  ret void
}
define void @deep() {
  %a = alloca [5000 x i8]
  store volatile i8 0, ptr %a
  call void @leaf()
  call void @leaf()
  ret void
}

define ptr @writes() { ret ptr @counter }
define void @callsOut() { call void @outside()
  ret void }
define internal void @ping() { call void @pong()
  ret void }
define internal void @pong() { call void @ping()
  ret void }
define void @recurses() { call void @ping()
  ret void }
define void @grows(i64 %n) { %a = alloca i8, i64 %n
  store volatile i8 0, ptr %a
  ret void }
`

func TestLink(t *testing.T) {
	tools, err := llvm.Find(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"sse2", "neon"} {
		t.Run(name, func(t *testing.T) {
			target, err := targets.Spec{Name: name, OS: "linux"}.Resolve()
			if err != nil {
				t.Fatal(err)
			}
			flags := []string{"-function-sections", "-data-sections", "-stack-size-section"}
			data, err := tools.Compile(t.Context(), []byte(module), llvm.Options{Target: target, Flags: flags})
			if err != nil {
				t.Fatal(err)
			}
			object, err := block.Open(data)
			if err != nil {
				t.Fatal(err)
			}
			testObject(t, object)
		})
	}
}

func testObject(t *testing.T, object *block.Object) {
	b, err := object.Link("usesSecond")
	if err != nil || !bytes.Contains(b.Code, []byte("second")) || bytes.Contains(b.Code, []byte("first")) {
		t.Errorf("got %v, %v; want only the constant in use", b, err)
	}
	if b, err := object.Link("deep"); err != nil || b.Stack < 5000+3000+512 || b.Stack > 12000 {
		t.Errorf("got %v, %v; want a stack for both frames, one of them realigned", b, err)
	}
	for function, want := range map[string]string{
		"writes": "writable", "callsOut": "outside from outside", "recurses": "recursive", "grows": "no fixed stack size", "absent": "no function",
	} {
		if _, err := object.Link(function); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", function, err, want)
		}
	}
}
