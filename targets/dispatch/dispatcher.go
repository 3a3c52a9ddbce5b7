package dispatch

import (
	"bytes"
	_ "embed"
	"slices"
	"text/template"

	"spmdc/lower/llvmir"
	"spmdc/targets"
)

// The words that say what a machine can run, in the order that the dispatcher reads them.
const (
	leaf1ECX = iota
	leaf7EBX
	leaf7ECX
	leaf7EDX
	leaf71EAX
	leaf71EDX
	extendedECX
	savedState // XCR0: the registers that the operating system saves
	numWords
)

type bit struct{ word, index int }

// featureBits are from volume 2 of Intel's manual, under CPUID.
var featureBits = map[string][]bit{
	"sse3": {{leaf1ECX, 0}}, "ssse3": {{leaf1ECX, 9}}, "fma": {{leaf1ECX, 12}}, "sse4.1": {{leaf1ECX, 19}},
	"sse4.2": {{leaf1ECX, 20}}, "movbe": {{leaf1ECX, 22}}, "popcnt": {{leaf1ECX, 23}}, "f16c": {{leaf1ECX, 29}},
	"rdrnd": {{leaf1ECX, 30}}, "lzcnt": {{extendedECX, 5}}, "prfchw": {{extendedECX, 8}},
	"avx": {{leaf1ECX, 28}, {savedState, 1}, {savedState, 2}},
	"bmi": {{leaf7EBX, 3}}, "avx2": {{leaf7EBX, 5}}, "bmi2": {{leaf7EBX, 8}}, "avxvnni": {{leaf71EAX, 4}},
	"avx512f":  {{leaf7EBX, 16}, {savedState, 5}, {savedState, 6}, {savedState, 7}},
	"avx512dq": {{leaf7EBX, 17}}, "avx512ifma": {{leaf7EBX, 21}}, "avx512cd": {{leaf7EBX, 28}},
	"avx512bw": {{leaf7EBX, 30}}, "avx512vl": {{leaf7EBX, 31}},
	"avx512vbmi": {{leaf7ECX, 1}}, "avx512vbmi2": {{leaf7ECX, 6}}, "gfni": {{leaf7ECX, 8}}, "avx512vnni": {{leaf7ECX, 11}},
	"avx512bitalg": {{leaf7ECX, 12}}, "avx512vpopcntdq": {{leaf7ECX, 14}},
	"avx512fp16": {{leaf7EDX, 23}}, "avx512bf16": {{leaf71EAX, 5}},
}

// levelBits tell apart the rows whose code uses the same extensions: AMX,
// AMX-FP16 and AVX10.
var levelBits = map[string][]bit{
	"avx512spr":  {{leaf7EDX, 24}},
	"avx512gnr":  {{leaf7EDX, 24}, {leaf71EAX, 21}},
	"avx10.2nvl": {{leaf71EDX, 19}, {leaf71EDX, 21}},
	"avx10.2dmr": {{leaf7EDX, 24}, {leaf71EDX, 19}, {leaf71EDX, 21}},
}

// needs gives the bits that each word must have for t's code to run.
func needs(t *targets.Target) (words [numWords]int32) {
	bits := slices.Clone(levelBits[t.ISA.Name])
	for _, feature := range t.Features {
		bits = append(bits, featureBits[feature]...)
	}
	for _, b := range bits {
		words[b.word] |= 1 << b.index
	}
	return words
}

//go:embed dispatcher.ll.tmpl
var dispatcherText string

// Dispatcher gives the LLVM IR that defines each entry under its plain name. It
// is for the baseline of the targets' architecture. With dllExport, a Windows
// library exports the entries.
func Dispatcher(entries []Entry, dllExport bool) ([]byte, error) {
	dispatcher, err := template.New("dispatcher").Funcs(template.FuncMap{
		"global": func(name string) string { return llvmir.Symbol(name).Text },
		"symbol": symbol, "needs": needs,
		"worstFirst": func(list []*targets.Target) []*targets.Target {
			return slices.SortedFunc(slices.Values(list), func(a, b *targets.Target) int { return a.ISA.Rank() - b.ISA.Rank() })
		},
		"next": func(i int) int { return i + 1 },
	}).Parse(dispatcherText)
	if err != nil {
		return nil, err
	}
	var ir bytes.Buffer
	err = dispatcher.Execute(&ir, map[string]any{
		"Entries": entries, "DLLExport": dllExport,
		"LazyState": len(entries) > 0 && entries[0].Targets[0].OS.IsApple(),
	})
	return ir.Bytes(), err
}
