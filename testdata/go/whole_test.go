//go:build cgo

package demo

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"

	"demo/whole"
)

func TestWholeLanguage(t *testing.T) {
	eachVariant(t, whole.Variants(), whole.UseVariant, func(t *testing.T) {
		if first, second := whole.CountCalls(), whole.CountCalls(); second != first+1 {
			t.Errorf("counted %d, then %d", first, second)
		}
		x := count[int32](5)
		whole.Reverse(x, 5)
		wantSlice(t, x, 5, 4, 3, 2, 1)
		wantSlice(t, []int32{whole.SumRecursively(x, 5), whole.Parse([]int8{'4', '2', 0})}, 15, 42)
		wantPanic(t, tooShort("x", 5, 6), func() { whole.SumRecursively(x, 6) })
		wantPanic(t, tooShort("x", 5, 6), func() { whole.Reverse(x, 6) })
		if n := testing.AllocsPerRun(10, func() { whole.Reverse(make([]int32, 4), 4) }); n != 0 {
			t.Errorf("%v allocations", n)
		}
	})
}

func TestWholeTasks(t *testing.T) {
	eachVariant(t, whole.Variants(), whole.UseVariant, func(t *testing.T) {
		var callers sync.WaitGroup
		for range 4 {
			callers.Go(func() {
				for range 20 {
					out := output(t, 12)
					whole.Number(out, 3, 2, 2)
					wantSlice(t, out, 0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5)
					wantPanic(t, tooShort("out", 11, 12), func() { whole.Number(output(t, 11), 3, 2, 2) })
					wantPanic(t, tooShort("out", 8, 9), func() { whole.FailWhileRunning(output(t, 8), 8) })
				}
			})
		}
		callers.Wait()
		arrived := []int32{0}
		whole.GatherThreads(arrived, int32(runtime.NumCPU()))
		wantSlice(t, arrived, int32(runtime.NumCPU()))
	})
}

func TestPrint(t *testing.T) {
	if os.Getenv("GREET") != "" {
		whole.Greet(7)
		return
	}
	again := exec.Command(os.Args[0], "-test.run=^TestPrint$")
	again.Env = append(os.Environ(), "GREET=1")
	if out, err := again.Output(); err != nil || !strings.HasPrefix(string(out), "hello, 7\n") {
		t.Errorf("got %q, %v", out, err)
	}
}
