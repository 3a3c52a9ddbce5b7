package main

import (
	"debug/elf"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// largeProgram has functions that land in different parts, and that share a
// counter, a table, a small helper and the address of a function.
func largeProgram() string {
	var text strings.Builder
	text.WriteString(`
extern "C" uniform int frames();
static uniform int calls, depth;
static const uniform unsigned int primes[] = {2, 3, 5, 7};
static noinline uniform unsigned int stir(uniform unsigned int x) { return x * primes[x & 3] + 1; }
static noinline void marker() { calls++; }
typedef void (*uniform Action)();
static Action const actions[] = {marker, NULL};
static Action seen;
static const uniform unsigned int *uniform table;
static uniform unsigned int step0(uniform unsigned int x) { depth = frames(); return x; }
`)
	const functions, statements = 6, 500
	want := uint32(1)
	for f := functions; f > 0; f-- {
		for i := range uint32(statements) {
			want = want*(2*i+3) ^ (want >> (i%31 + 1))
		}
		want = want*[]uint32{2, 3, 5, 7}[want&3] + 1
	}
	for f := 1; f <= functions; f++ {
		fmt.Fprintf(&text, "static noinline uniform unsigned int step%d(uniform unsigned int x) {\n", f)
		for i := range statements {
			fmt.Fprintf(&text, "x = x * %du ^ (x >> %d);\n", 2*i+3, i%31+1)
		}
		fmt.Fprintf(&text, `if (seen != NULL && (seen != marker || table != primes)) calls = -100;
			seen = marker; table = primes; actions[depth]();
			return step%d(stir(x)) + %d; }`+"\n", f-1, f)
		want += uint32(f)
	}
	fmt.Fprintf(&text, `export uniform int check() {
		uniform int outside = frames();
		if (step%d(1 + calls) != %du) return 1;
		return calls != %[1]d ? 2 : depth < outside + %[1]d ? 3 : 0; }`, functions, want)
	return text.String()
}

func TestLargeFileCompilesInParts(t *testing.T) {
	for _, build := range [][2]string{{"sse2", "-O2"}, {"sse2", "-g"}, {"neon", "-O0"}} {
		t.Run(build[0]+build[1], func(t *testing.T) {
			t.Parallel()
			dir, m := t.TempDir(), machineFor(mustLookup(t, build[0]))
			object := filepath.Join(dir, "large.o")
			spmdc(t, nil, "--target="+build[0], build[1], writeFile(t, filepath.Join(dir, "large.ispc"), largeProgram()), "-o", object)
			unwinder := writeFile(t, filepath.Join(dir, "frames.c"), "#include <execinfo.h>\nint frames(void) { void *at[64]; return backtrace(at, 64); }\n")
			m.run(t, m.link(t, "-Wl,--fatal-warnings", object, unwinder, programsDir+"/main.c"))

			file, err := elf.NewFile(strings.NewReader(readFile(t, object)))
			if err != nil {
				t.Fatal(err)
			}
			symbols, err := file.Symbols()
			if err != nil {
				t.Fatal(err)
			}
			parts := 0
			for _, s := range symbols {
				if elf.ST_TYPE(s.Info) == elf.STT_FILE {
					parts++
				}
				if elf.ST_BIND(s.Info) != elf.STB_LOCAL && !strings.HasPrefix(s.Name, "check") && s.Name != "frames" {
					t.Errorf("%s is visible to other objects", s.Name)
				}
			}
			if parts < 2 {
				t.Errorf("the object was made of %d parts", parts)
			}
		})
	}
}
