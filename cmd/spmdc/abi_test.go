package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"spmdc/targets"
	"spmdc/targets/llvm"
)

// abiShapes are struct bodies with the paths of their scalars. An @ stands where
// C reaches into a short vector.
var abiShapes = [][2]string{
	{"int8 a;", "a"},
	{"int8 a[3];", "a[0] a[1] a[2]"},
	{"int16 a; uint8 b;", "a b"},
	{"int16 a[3];", "a[0] a[1] a[2]"},
	{"int a; float b;", "a b"},
	{"float a;", "a"},
	{"float a, b;", "a b"},
	{"float a[3];", "a[0] a[1] a[2]"},
	{"float a[4];", "a[0] a[1] a[2] a[3]"},
	{"float a[5];", "a[0] a[2] a[4]"},
	{"float a, b; int c;", "a b c"},
	{"int8 a; double b;", "a b"},
	{"double a; int64 b;", "a b"},
	{"int64 a, b;", "a b"},
	{"int8 a[13];", "a[0] a[7] a[8] a[12]"},
	{"float a; double b;", "a b"},
	{"double a[4];", "a[0] a[1] a[2] a[3]"},
	{"int64 a[3];", "a[0] a[1] a[2]"},
	{"S6 a; float b;", "a.a a.b b"},
	{"float16 a[3];", "a[0] a[1] a[2]"},
	{"float<3> a;", "a@[0] a@[1] a@[2]"},
	{"float<4> a;", "a@[0] a@[3]"},
	{"int<4> a;", "a@[0] a@[3]"},
	{"double<4> a; int8 b;", "a@[0] a@[3] b"},
}

// abiLeads are how many integers and floats come first, to use up the registers.
var abiLeads = [][2]int{{0, 0}, {5, 7}, {7, 6}, {9, 9}}

// abiProgram gives a program in which C passes each struct to ISPC, ISPC to C,
// and both return it. Each step adds to every scalar.
func abiProgram() (ispc, c string) {
	var kernel, callees, checks strings.Builder
	for i, shape := range abiShapes {
		fmt.Fprintf(&kernel, "struct S%d { %s };\n", i, shape[0])
		eachScalar := func(format, vector string) (text string) {
			for n, path := range strings.Fields(strings.ReplaceAll(shape[1], "@", vector)) {
				text += fmt.Sprintf(format, path, n)
			}
			return text
		}
		for _, lead := range abiLeads {
			var params, names, values []string
			for n := range lead[0] + lead[1] {
				kind := map[bool]string{true: "int", false: "float"}[n < lead[0]]
				params, names, values = append(params, fmt.Sprint("U ", kind, " p", n)), append(names, fmt.Sprint("p", n)), append(values, fmt.Sprint(n))
			}
			name := fmt.Sprintf("f%d_%d", i, lead[0])
			signature := fmt.Sprintf("%s(%s)", name, strings.Join(append(params, fmt.Sprintf("T S%d s, U int16_t x, U double y", i)), ", "))
			inISPC := strings.NewReplacer("U ", "uniform ", "T ", "uniform ", "int16_t", "int16").Replace(signature)
			fmt.Fprintf(&kernel, "extern \"C\" uniform S%d c_%s;\nexport uniform S%[1]d %[2]s {\n%s\nuniform S%[1]d r = c_%[4]s(%[5]s);\n%[6]s\nreturn r;\n}\n",
				i, inISPC, eachScalar("s.%s += %d;", ""), name, strings.Join(append(names, "s, x, y"), ", "), eachScalar("r.%[1]s += s.%[1]s + %d;", ""))
			fmt.Fprintf(&callees, "ABI struct S%d c_%s { intact = x == -3 && y == 2.5 && %s == %s; %s return s; }\n",
				i, strings.NewReplacer("U ", "", "T ", "struct ").Replace(signature),
				strings.Join(append(names, "0"), "+"), strings.Join(append(values, "0"), "+"), eachScalar("s.%s += 1 + %d;", ".v"))
			fmt.Fprintf(&checks, "{ struct S%d s; %s intact = 0; struct S%[1]d r = %[3]s(%s); if (!intact %s) puts(%[3]q); }\n",
				i, eachScalar("s.%s = 7 + %d;", ".v"), name, strings.Join(append(values, "s, -3, 2.5"), ", "),
				eachScalar(" || r.%[1]s != 15 + 6 * %[2]d || s.%[1]s != 7 + %[2]d", ".v"))
		}
	}
	return kernel.String(), "#include <stdint.h>\n#include <stdio.h>\n#define extern extern ABI\n#include \"abi.h\"\nstatic int intact;\n" +
		callees.String() + "int main(void) {\n" + checks.String() + "puts(\"done\");\n}\n"
}

func TestStructsCrossByValue(t *testing.T) {
	tools, err := llvm.Find(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	kernel, driver := abiProgram()
	for _, abi := range []struct{ name, target, system, level string }{
		{"SysV", "sse2", "linux", "-O2"}, {"SysV", "sse2", "linux", "-O0"},
		{"AAPCS", "neon", "linux", "-O2"}, {"Win64", "sse2", "windows", "-O2"},
	} {
		t.Run(abi.name+abi.level, func(t *testing.T) {
			t.Parallel()
			dir, m := t.TempDir(), machineFor(mustLookup(t, abi.target))
			object, attribute := filepath.Join(dir, "abi.o"), ""
			args := []string{
				"--target=" + abi.target, "--target-os=" + abi.system, abi.level,
				writeFile(t, filepath.Join(dir, "abi.ispc"), kernel), "-h", filepath.Join(dir, "abi.h"), "-o", object,
			}
			if abi.system == targets.Windows.String() {
				// Windows code in an ELF object links with what GCC compiles as ms_abi.
				attribute = "__attribute__((ms_abi))"
				spmdc(t, tools, append(args, "--emit-llvm")...)
				command(t, tools.Tool("llc"), "-mtriple=x86_64-pc-windows-msvc-elf", "-filetype=obj", object, "-o", object+".o")
				object += ".o"
			} else {
				spmdc(t, tools, args...)
			}
			program := m.link(t, "-Wno-psabi", "-DABI="+attribute, writeFile(t, filepath.Join(dir, "main.c"), driver), object)
			if output := m.run(t, program); output != "done\n" {
				t.Errorf("these calls went wrong:\n%s", output)
			}
		})
	}
}
