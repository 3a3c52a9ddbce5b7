package demo

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"demo/kernels"
)

var onlyVariant = flag.String("variant", "", "test only this variant, which must run here")

// eachVariant runs a test with each variant that a package can use here.
func eachVariant(t *testing.T, variants []string, use func(string) error, test func(*testing.T)) {
	if *onlyVariant != "" {
		variants = []string{*onlyVariant}
	}
	if len(variants) == 0 {
		t.Fatal("no variant runs here")
	}
	for _, name := range slices.Backward(variants) {
		if err := use(name); err != nil {
			t.Fatal(err)
		}
		t.Run(name, test)
	}
}

func eachKernelVariant(t *testing.T, test func(*testing.T)) {
	eachVariant(t, kernels.Variants(), kernels.UseVariant, test)
}

// complaint is what call panics with, or empty.
func complaint(call func()) (message string) {
	defer func() {
		if r := recover(); r != nil {
			message = r.(error).Error()
		}
	}()
	call()
	return ""
}

func wantPanic(t *testing.T, want string, call func()) {
	t.Helper()
	if got := complaint(call); !strings.Contains(got, want) {
		t.Errorf("got the panic %q, want one with %q", got, want)
	}
}

func tooShort(name string, has, needs int) string {
	return fmt.Sprintf("%s has length %d, but the kernel needs at least %d", name, has, needs)
}

func wantSlice[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

const fence, fenceValue = 80, -77

// fenced returns a slice of zeros, and a function that fails the test if its neighbours have changed.
func fenced(t *testing.T, n int) (slice []int32, check func()) {
	all := slices.Repeat([]int32{fenceValue}, n+2*fence)
	slice = all[fence : fence+n]
	clear(slice)
	return slice, func() {
		t.Helper()
		if slices.ContainsFunc(slices.Concat(all[:fence], all[fence+n:]), func(x int32) bool { return x != fenceValue }) {
			t.Errorf("memory outside a slice of length %d has changed", n)
		}
	}
}

// output is a fenced slice that is checked when the test ends.
func output(t *testing.T, n int) []int32 {
	slice, check := fenced(t, n)
	t.Cleanup(check)
	return slice
}

// count returns 1, 2, ... n.
func count[T int32 | float32 | float64](n int) []T {
	x := make([]T, n)
	for i := range x {
		x[i] = T(i + 1)
	}
	return x
}
