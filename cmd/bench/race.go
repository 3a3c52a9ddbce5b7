package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"spmdc/cmd/internal/toolchain"
)

// outcome is how one object did at one number of elements.
type outcome struct {
	nanoseconds    float64
	written, wrong int
	difference     string // the first
}

// check reports outputs that differ from the reference's by more than k allows.
func (o outcome) check(k kernel, elements int) error {
	allowed := k.outliers * float64(o.written)
	if k.outliers > 0 {
		allowed = max(allowed, 1)
	}
	if float64(o.wrong) <= allowed {
		return nil
	}
	return fmt.Errorf("%d of %d outputs differ from ispc's at n = %d: %s", o.wrong, o.written, elements, o.difference)
}

// parseOutcomes reads what race.c prints.
func parseOutcomes(output string, want int) ([]outcome, error) {
	var outcomes []outcome
	var next outcome
	for line := range strings.Lines(output) {
		if difference, ok := strings.CutPrefix(line, "differs "); ok {
			next.difference = strings.TrimSpace(difference)
			continue
		}
		if _, err := fmt.Sscanf(line, "result %g %d %d", &next.nanoseconds, &next.written, &next.wrong); err != nil {
			return nil, fmt.Errorf("unexpected output %q: %w", line, err)
		}
		outcomes, next = append(outcomes, next), outcome{}
	}
	if len(outcomes) != want {
		return nil, fmt.Errorf("got %d results, want %d", len(outcomes), want)
	}
	return outcomes, nil
}

func decimals(numbers []int) []string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = strconv.Itoa(n)
	}
	return texts
}

// race times objects of one kernel against each other and compares their outputs
// with ispc's. The result is indexed by number of elements, then by object.
// Objects with the same bytes are timed once, so their ratio is exactly 1.
func (s *suite) race(k kernel, objects []string, elements []int) ([][]outcome, error) {
	const harness = buildDir + "/race"
	sources := []string{kernelDir + "/race.c", kernelDir + "/workload.h", kernelDir + "/buffers.h"}
	if err := produce(harness, sources, "cc", "-O3", "-march=native", sources[0], "-ldl", "-lm", "-o", harness); err != nil {
		return nil, err
	}
	libraries, libraryOf, err := s.link(k, objects)
	if err != nil {
		return nil, err
	}
	millis := s.millis / float64(len(elements))
	output, err := toolchain.Execute(append([]string{harness, k.bufferList(), fmt.Sprint(k.tolerance), fmt.Sprint(millis),
		strings.Join(decimals(elements), ",")}, libraries...)...)
	if err != nil {
		return nil, err
	}
	outcomes, err := parseOutcomes(output, len(elements)*len(libraries))
	if err != nil {
		return nil, err
	}
	var table [][]outcome
	for byLibrary := range slices.Chunk(outcomes, len(libraries)) {
		row := make([]outcome, len(objects))
		for i := range row {
			row[i] = byLibrary[libraryOf[i]]
		}
		table = append(table, row)
	}
	return table, nil
}

// link makes a shared library of ispc's object and then of each distinct other
// one. libraryOf maps objects to libraries.
func (s *suite) link(k kernel, objects []string) (libraries []string, libraryOf []int, err error) {
	entry, err := entryObject("cc", s.ispc, k)
	if err != nil {
		return nil, nil, err
	}
	var sums [][sha256.Size]byte
	for _, object := range append([]string{s.ispc.stem(k) + ".o"}, objects...) {
		content, err := os.ReadFile(object)
		if err != nil {
			return nil, nil, err
		}
		sum := sha256.Sum256(content)
		if !slices.Contains(sums, sum) {
			library, err := sharedObject(object, entry)
			if err != nil {
				return nil, nil, err
			}
			sums, libraries = append(sums, sum), append(libraries, library)
		}
		libraryOf = append(libraryOf, slices.Index(sums, sum))
	}
	return libraries, libraryOf[1:], nil
}
