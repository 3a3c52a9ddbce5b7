package interp

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"spmdc/spmdcfg"
)

// run executes body in a gang of four, with %out pointing at the i32 values 10 to 15,
// %mine at the lane's own one, and %odd true in the odd lanes. It returns those six values.
func run(t *testing.T, body string) ([]int32, error) {
	t.Helper()
	module, err := spmdcfg.Parse("test", fmt.Sprintf(`width 4
		global @seven size=4 align=4 const init=07
		global @table size=16 align=8 relocs=[(global=@seven) (offset=8 func=@count)]
		func @twice(i32): i32 convention=c
		func @count(): i32 {
			%%n:i32 = reduce[add] 1
			yield %%n
		}
		func @main(%%out:ptr) convention=c {
			%%lane:i32 = lane
			%%mine:ptr = ptradd[4] %%out, %%lane
			%%bit:i32 = and %%lane, 1
			%%odd:bool = ne %%bit, 0
			%s
		}`, strings.ReplaceAll(body, ";", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	m, err := New(module)
	if err != nil {
		t.Fatal(err)
	}
	m.Steps = 1000
	m.Externs = map[string]func([]int64) int64{"twice": func(args []int64) int64 { return 2 * args[0] }}
	values := []int32{10, 11, 12, 13, 14, 15}
	bytes, _ := binary.Append(nil, binary.LittleEndian, values)
	out := m.Alloc(bytes)
	if _, err := m.Call("main", out); err != nil {
		return nil, err
	}
	if bytes, err = m.Read(out, int64(len(bytes))); err != nil {
		return nil, err
	}
	_, err = binary.Decode(bytes, binary.LittleEndian, values)
	return values, err
}

func TestResults(t *testing.T) {
	for _, c := range []struct {
		name, body string
		want       []int32
	}{
		{"arms merge", "%r:i32 = if %odd { yield 1 } else { yield %lane }; store %mine, %r", []int32{0, 1, 2, 1, 14, 15}},
		{"the second arm runs last", "if %odd { store %out, 1 } else { store %out, 2 }", []int32{2, 11, 12, 13, 14, 15}},
		{"an arm without lanes does nothing", "%no:bool = slt %lane, 0; if %no { store null, 1 }", []int32{10, 11, 12, 13, 14, 15}},
		{"the highest lane wins", "store %out, %lane", []int32{3, 11, 12, 13, 14, 15}},
		{"lanes leave a loop with their own count",
			"%r:i32 = loop ^l (%i:i32 = 0) { %c:bool = eq %i, %lane; if %c { exit ^l %i }; %j:i32 = add %i, 1; yield %j }; store %mine, %r",
			[]int32{0, 1, 2, 3, 14, 15}},
		{"parameters swap at once",
			"loop ^l (%a:i32 = 1, %b:i32 = 2) { store %mine, %b; %c:bool = eq %a, 2; if %c { exit ^l }; yield %b, %a }",
			[]int32{1, 1, 1, 1, 14, 15}},
		{"foreach turns all lanes on and keeps the idle ones' values",
			"if %odd { %r:i32 = foreach 1, 7 (%i:i32, %s:i32 varying = 0) { %t:i32 = add %s, %i; yield %t }; unmasked { store %mine, %r } }",
			[]int32{6, 8, 3, 4, 14, 15}},
		{"an initialiser writes all lanes, and an assignment does not",
			`if %odd { %s:ptr = slot[size=16 align=4]; store lanewise %s, 5; store lanewise %s, 6; %c:bool = eq %lane, 1; if %c { store lanewise %s, 9 };
			%x:i32 = load lanewise %s; unmasked { store %mine, %x } }`, []int32{5, 9, 5, 6, 14, 15}},
		{"shuffles", "%i:i32 = mul %lane, 3; %x:i32 = insert %lane, 5, 50; %r:i32 = shuffle2 %x, 7, %i; store %mine, %r", []int32{0, 3, 7, 50, 14, 15}},
		{"packing", "if %odd { %x:i32 = packload %out; %y:i32 = add %x, %lane; packstore %out, %y }", []int32{11, 14, 12, 13, 14, 15}},
		{"a callee keeps the mask", "if %odd { %p:ptr = ptradd[8] @table, 1; %f:ptr = load %p; %n:i32 = call[(): i32] %f; store %mine, %n }",
			[]int32{10, 2, 12, 2, 14, 15}},
		{"globals and externs", "%p:ptr = load @table; %x:i32 = load %p; %y:i32 = call @twice, %x; store %out, %y", []int32{14, 11, 12, 13, 14, 15}},
		{"atomics", `%a:i32 = atomic["max"] %out, 20; %b:i32 = cmpxchg %out, 20, %a; if %odd { store %mine, %b }`, []int32{10, 20, 12, 20, 14, 15}},
		{"an inactive lane may divide by zero", "if %odd { %q:i32 = sdiv 6, %lane; store %mine, %q }", []int32{10, 6, 12, 2, 14, 15}},
	} {
		if got, err := run(t, c.body); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, %v; want %v", c.name, got, err, c.want)
		}
	}
}

func TestTraps(t *testing.T) {
	for _, c := range [][2]string{
		{"%p:ptr = ptradd[4] %mine, 3; %x:i32 = load %p", "out of bounds"},
		{"%p:ptr = ptradd[1] %out, -1; store %p, 0:i8", "out of bounds"},
		{"%p:ptr = block { %s:ptr = slot[size=4 align=4]; yield %s }; store %p, 1", "out of bounds"},
		{"store @seven, 1", "read-only"},
		{"%q:i32 = udiv 6, %lane", "lane 0 divides"},
		{"%q:i32 = mul nowrap %lane, 1073741824; store %mine, %q", "byte 8 is unspecified"},
		{"%s:ptr = slot[size=1 align=1]; %c:bool = load %s; if %c {}", "unspecified"},
		{"if %odd { %x:i32 = load %mine; %y:i32 = extract %x, 0; store %out, %y }", "byte 0 is unspecified"},
		{"%x:i32 = shl 1, 32; store %out, %x", "byte 0 is unspecified"},
		{"%p:ptr = ptradd[1] %out, 1; memcopy %out, %p, 8:i64", "overlap"},
		{"assume false", "assumption"},
		{"loop ^l {}", "out of steps"},
	} {
		if _, err := run(t, c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s: got %v; want %s", c[0], err, c[1])
		}
	}
}
