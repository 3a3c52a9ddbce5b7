package main

import (
	"fmt"
	"slices"
	"strings"

	"spmdc/cmd/internal/mathfn"
	"spmdc/targets"
)

// runner is a function for c/race.c to time: its kind, library and symbol. It is
// nil where a peer lacks the function.
type runner []string

// vectorABI is how the vector maths libraries name their code for a target.
type vectorABI struct {
	bytes   int
	sleef   string // the ISA in SLEEF's names
	libmvec string // and in the vector function ABI's
}

func abiOf(target *targets.Target) (vectorABI, error) {
	switch {
	case target.Has("avx512f"):
		return vectorABI{64, "avx512f", "e"}, nil
	case target.Has("avx2"):
		return vectorABI{32, "avx2", "d"}, nil
	case target.Has("sse4.1"):
		return vectorABI{16, "sse4", "b"}, nil
	}
	return vectorABI{}, fmt.Errorf("the peers are timed on SSE4, AVX2 and AVX-512, not on %s", target.Name)
}

func (abi vectorABI) lanes(typ string) int {
	if typ == "float" {
		return abi.bytes / 4
	}
	return abi.bytes / 8
}

// sleefRunner picks SLEEF's 3.5 ULP function, or else the least exact one it has.
func (abi vectorABI) sleefRunner(f mathfn.Function, typ string) runner {
	kind, bound := "vector", "u35"
	switch f.Name {
	case "sincos":
		kind = "pair"
	case "exp", "expm1", "log1p", "pow", "erf":
		bound = "u10"
	case "erfc":
		bound = "u15"
	case "fmod":
		bound = ""
	default:
		if !isTranscendental(f) {
			return nil
		}
	}
	return runner{kind, "libsleef.so", fmt.Sprintf("Sleef_%s%c%d_%s%s", f.Name, typ[0], abi.lanes(typ), bound, abi.sleef)}
}

// libmvecRunner leaves out sincos, which there takes vectors of pointers.
func (abi vectorABI) libmvecRunner(f mathfn.Function, typ string) runner {
	if !isTranscendental(f) || f.Name == "sincos" {
		return nil
	}
	parameters, name := "v", f.Name
	if f.Binary() {
		parameters = "vv"
	}
	if typ == "float" {
		name += "f"
	}
	return runner{"vector", "libmvec.so.1", fmt.Sprintf("_ZGV%sN%d%s_%s", abi.libmvec, abi.lanes(typ), parameters, name)}
}

// isTranscendental tells the functions that are approximated from those that are
// exact, or little more than one instruction.
func isTranscendental(f mathfn.Function) bool { return f.Bound > 0 && !f.Estimated() }

// timed gives the functions to time. A _fast form is one instruction under every
// compiler, and frexp is timed once.
func timed(names []string) ([]mathfn.Function, error) {
	functions, err := mathfn.Select(names)
	return slices.DeleteFunc(functions, func(f mathfn.Function) bool { return strings.Contains(f.Name, "_") }), err
}
