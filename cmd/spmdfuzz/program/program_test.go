package program

import (
	"reflect"
	"strings"
	"testing"
)

func TestSeedDecidesProgramAndInputs(t *testing.T) {
	for seed := range uint64(200) {
		a, b := Generate(seed), Generate(seed)
		if a.ISPC() != b.ISPC() || !reflect.DeepEqual(a.Inputs(8), b.Inputs(8)) {
			t.Fatalf("seed %d gives two different programs or inputs", seed)
		}
	}
}

func TestLanguageIsCovered(t *testing.T) {
	var all strings.Builder
	for seed := range uint64(1000) {
		all.WriteString(Generate(seed).ISPC())
	}
	for _, feature := range []string{
		"foreach_tiled", "foreach_active", "foreach_unique", "unmasked", "+= programCount", "switch", "do {", "cif",
		"break;", "continue;", "return;", "noinline", "&r", "struct", "static const", "float16", "rotate(", "shuffle(",
		"reduce_add(", "packed_store_active(", "(n - 1 - ", "(*q",
	} {
		if !strings.Contains(all.String(), feature) {
			t.Errorf("no program has %q", feature)
		}
	}
}

func TestShrinkKeepsOnlyWhatFails(t *testing.T) {
	tried := 0
	for seed := range uint64(100) {
		p := Generate(seed)
		fails := func() bool { return strings.Contains(p.ISPC(), "switch") }
		if !fails() {
			continue
		}
		tried++
		before := len(p.ISPC())
		if p.Shrink(fails); !fails() || strings.Count(p.ISPC(), "switch") != 1 || len(p.ISPC()) > min(before/2, 600) {
			t.Errorf("seed %d shrinks to\n%s", seed, p.ISPC())
		}
	}
	if tried == 0 {
		t.Error("no program has a switch")
	}
}
