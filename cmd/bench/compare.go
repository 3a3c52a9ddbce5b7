package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// size is a column of a report: one number of elements, or several to average.
type size struct {
	title    string
	elements []int
}

const cacheSize, memorySize = 1 << 14, 1 << 22

var tinySizes = []int{1, 3, 7, 16, 33, 100}

func parseSizes(names []string) ([]size, error) {
	named := map[string][]int{"cache": {cacheSize}, "memory": {memorySize}, "tiny": tinySizes}
	var sizes []size
	for _, name := range names {
		if elements := named[name]; elements != nil {
			sizes = append(sizes, size{name, elements})
		} else if n, err := strconv.Atoi(name); err == nil && n > 0 && n <= 1<<24 {
			sizes = append(sizes, size{"n=" + name, []int{n}})
		} else {
			return nil, fmt.Errorf("size %q is not cache, memory, tiny or a number from 1 to 2^24", name)
		}
	}
	return sizes, nil
}

// peer is something to compare spmdc with. Its time is that of its fastest builder.
type peer struct {
	title    string
	builders []builder
}

// comparison is how spmdc did on one kernel at one size. A figure is NaN if it
// could not be measured.
type comparison struct {
	nanoseconds float64   // for one call
	speedups    []float64 // each peer's time over spmdc's
}

// compare builds a kernel and races it against the peers at each size.
func (s *suite) compare(k kernel, peers []peer, sizes []size) []comparison {
	objects, owners, err := s.buildAll(k, peers)
	if err != nil {
		s.fail(k, err)
	}
	comparisons := make([]comparison, len(sizes))
	for i, size := range sizes {
		var times [][]float64
		if err == nil {
			if times, err = s.time(k, objects, owners, size.elements, 1+len(peers)); err != nil {
				s.fail(k, err)
			}
		}
		comparisons[i] = summarise(times, len(peers))
	}
	return comparisons
}

// buildAll returns spmdc's object and then the peers'. An object's owner is 0
// for spmdc and counts from 1 for the peers.
func (s *suite) buildAll(k kernel, peers []peer) (objects []string, owners []int, err error) {
	for owner, p := range append([]peer{{builders: []builder{s.ours}}}, peers...) {
		for _, b := range p.builders {
			object, err := b.object(k)
			if err != nil {
				return nil, nil, err
			}
			objects, owners = append(objects, object), append(owners, owner)
		}
	}
	return objects, owners, disassemble(objects[0])
}

// time returns each owner's best time at each number of elements at which the
// kernel writes anything. A wrong output is an error if spmdc made the object;
// any other is left out with a warning.
func (s *suite) time(k kernel, objects []string, owners, elements []int, ownerCount int) ([][]float64, error) {
	table, err := s.race(k, objects, elements)
	if err != nil {
		return nil, err
	}
	var times [][]float64
	for row, outcomes := range table {
		best := unmeasured(ownerCount)
		for i, o := range outcomes {
			switch err := o.check(k, elements[row]); {
			case err != nil && strings.HasPrefix(filepath.Base(filepath.Dir(objects[i])), s.ours.name):
				return nil, fmt.Errorf("%s: %w", objects[i], err)
			case err != nil:
				fmt.Fprintf(os.Stderr, "bench: leaving out %s: %v\n", objects[i], err)
			case math.IsNaN(best[owners[i]]) || o.nanoseconds < best[owners[i]]:
				best[owners[i]] = o.nanoseconds
			}
		}
		if outcomes[0].written > 0 {
			times = append(times, best)
		}
	}
	return times, nil
}

// summarise averages over the rows of times, in each of which spmdc comes first.
func summarise(times [][]float64, peerCount int) comparison {
	c := comparison{nanoseconds: geometricMean(column(times, 0))}
	for p := range peerCount {
		var ratios []float64
		for _, row := range times {
			ratios = append(ratios, row[1+p]/row[0])
		}
		c.speedups = append(c.speedups, geometricMean(ratios))
	}
	return c
}
