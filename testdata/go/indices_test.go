//go:build amd64

package demo

import (
	"math/rand/v2"
	"slices"
	"testing"

	"demo/indices"
)

// nest is a generated kernel that marks elements of a, and the same loops in Go.
// The generator writes indices.ispc, and the list of nests in nests_test.go.
type nest struct {
	source string
	kernel func(a, data []int32, p, q, r int32)
	model  func(mark func(int32), data []int32, p, q, r int32)
}

func and(x, y int32) int32 { return x & y }

func pick(cond bool, x, y int32) int32 {
	if cond {
		return x
	}
	return y
}

// A kernel must panic if, and only if, it would touch something outside its slice.
func TestGeneratedIndices(t *testing.T) {
	eachVariant(t, indices.Variants(), indices.UseVariant, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		for _, nest := range nests {
			for range 150 {
				data := make([]int32, 16)
				for i := range data {
					data[i] = random.Int32N(40)
				}
				nest.try(t, data, random.Int32N(45)-3, random.Int32N(14)-3, random.Int32N(9)-2)
				if t.Failed() {
					return
				}
			}
		}
	})
}

func (n nest) try(t *testing.T, data []int32, p, q, r int32) {
	var touched []int32
	n.model(func(i int32) { touched = append(touched, i) }, data, p, q, r)
	lowest, needed := slices.Min(append(touched, 0)), int(slices.Max(append(touched, -1)))+1
	if needed > 1<<16 {
		return
	}
	for _, length := range []int{needed, max(needed-1, 0), needed + 50} {
		a, checkFence := fenced(t, length)
		got, want := complaint(func() { n.kernel(a, data, p, q, r) }), make([]int32, length)
		checkFence()
		fits := lowest >= 0 && length >= needed
		if fits {
			for _, i := range touched {
				want[i] = 1
			}
		}
		if t.Failed() || fits != (got == "") || fits && !slices.Equal(a, want) {
			t.Errorf("p, q, r = %d, %d, %d touch %d to %d; with length %d, got the panic %q and %v from\n%s",
				p, q, r, lowest, needed-1, length, got, a, n.source)
			return
		}
	}
}
