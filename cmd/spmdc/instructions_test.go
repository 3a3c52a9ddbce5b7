package main

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The files in testdata/instructions say which instructions a function must
// have. A line defines an export function with a macro whose first argument is
// its name, and ends in a comment of claims such as
//
//	avx2=vpavgb  sse2!=call|jmp  neon/cortex-a55=sdot
//
// Each has a target, perhaps a processor, and a pattern for a whole mnemonic.
var (
	claimLine    = regexp.MustCompile(`(?m)^\w+\((\w+),.*// (.*)$`)
	claimPattern = regexp.MustCompile(`^([^!=]+)(!?)=(.+)$`)
)

type claim struct {
	function, mnemonic string
	present            bool
}

func TestInstructions(t *testing.T) {
	paths, err := filepath.Glob("../../testdata/instructions/*.ispc")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files: %v", err)
	}
	for _, path := range paths {
		claims := readClaims(t, path)
		for _, machine := range slices.Sorted(maps.Keys(claims)) {
			t.Run(filepath.Base(path)+"/"+machine, func(t *testing.T) {
				t.Parallel()
				checkClaims(t, path, machine, claims[machine])
			})
		}
	}
}

func readClaims(t *testing.T, path string) map[string][]claim {
	claims := map[string][]claim{}
	for _, line := range claimLine.FindAllStringSubmatch(readFile(t, path), -1) {
		for _, word := range strings.Fields(line[2]) {
			parts := claimPattern.FindStringSubmatch(word)
			if parts == nil {
				t.Fatalf("%s: %q is not a claim", path, word)
			}
			claims[parts[1]] = append(claims[parts[1]], claim{line[1], parts[3], parts[2] == ""})
		}
	}
	return claims
}

func checkClaims(t *testing.T, path, machine string, claims []claim) {
	listing := filepath.Join(t.TempDir(), "listing.s")
	target, cpu, named := strings.Cut(machine, "/")
	args := []string{"--target=" + target, "--target-os=linux", "--emit-asm", path, "-o", listing}
	if named {
		args = append(args, "--cpu="+cpu)
	}
	spmdc(t, nil, args...)
	text := readFile(t, listing)
	for _, c := range claims {
		_, rest, found := strings.Cut(text, "\n"+c.function+":")
		body, _, _ := strings.Cut(rest, "\n.Lfunc_end")
		if !found || regexp.MustCompile(`\s(`+c.mnemonic+`)q?\s`).MatchString(body) != c.present {
			t.Errorf("want %s to have %s: %v, but it is%s", c.function, c.mnemonic, c.present, body)
		}
	}
}
