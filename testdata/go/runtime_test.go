package demo

import (
	"bytes"
	"compress/gzip"
	"io"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"runtime/trace"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"demo/kernels"
)

func TestNoAllocation(t *testing.T) {
	allocations := testing.AllocsPerRun(100, func() {
		var x, out [8]float32
		var bodies [2]kernels.Body
		var last int32
		kernels.SoftScale(out[:], x[:], 1, 8)
		kernels.Update(bodies[:], 2, kernels.Body{}, &last)
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

// The kernel gives up after some seconds unless a whole collection finishes while it runs.
func TestLongCallsLetTheCollectorRun(t *testing.T) {
	eachKernelVariant(t, func(t *testing.T) {
		flags := make([]int32, 2)
		go func() {
			for atomic.LoadInt32(&flags[1]) == 0 {
				runtime.Gosched()
			}
			runtime.GC()
			atomic.StoreInt32(&flags[0], 1)
		}()
		if !kernels.WaitFor(flags, 3e9) {
			t.Error("the collector waited for the kernel")
		}
	})
}

// Under GODEBUG=asyncpreemptoff=1, only the calls can notice that the collector wants this loop to stop.
func TestShortCallsLetTheCollectorRun(t *testing.T) {
	var started, collected atomic.Bool
	go func() {
		for !started.Load() {
			runtime.Gosched()
		}
		runtime.GC()
		collected.Store(true)
	}()
	x := count[float32](8)
	for calls := 0; !collected.Load(); calls++ {
		kernels.SoftScale(x, x, 1, 8)
		if started.Store(true); calls > 1e9 {
			t.Fatal("the collector waited for the calls")
		}
	}
}

// The tracer follows frame pointers, and a panic's message the frames' sizes.
func TestPanicsShowTheirCaller(t *testing.T) {
	if err := trace.Start(io.Discard); err != nil {
		t.Fatal(err)
	}
	defer trace.Stop()
	for _, n := range []int32{8, 1 << 30} {
		var stack string
		wantPanic(t, "has length 0", func() {
			defer func() {
				runtime.Gosched()
				stack = string(debug.Stack())
			}()
			kernels.SoftScale(nil, nil, 1, n)
		})
		if !strings.Contains(stack, "kernels.SoftScale(") || !strings.Contains(stack, "testing.tRunner(") {
			t.Errorf("n = %d: the stack is\n%s", n, stack)
		}
	}
}

// descend calls the kernels on arrays in a stack that keeps growing, and that the collector shrinks.
func descend(t *testing.T, depth int, big []float32) {
	var x, out [40]float32
	for i := range x {
		x[i] = float32(depth + i)
	}
	if depth > 0 {
		descend(t, depth-1, big)
	}
	kernels.SoftScale(out[:], x[:], 1, 40)
	if want := x[39] / (1 + x[39]); out[39] != want {
		t.Errorf("got %v, want %v", out[39], want)
	}
	if depth%16 == 0 {
		if got, want := kernels.DeepStack(int32(depth), 3), int32(4*depth+3*19999-3*1999); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
		wantPanic(t, "an index into scratch is out of range", func() { kernels.DeepStack(0, 12) })
		wantPanic(t, "x has length 40", func() { kernels.SoftScale(big, x[:], 1, int32(len(big))) })
	}
	if depth == 0 {
		kernels.SoftScale(big, big, 1, int32(len(big)))
	}
}

func TestStress(t *testing.T) {
	var profile bytes.Buffer
	if err := pprof.StartCPUProfile(&profile); err != nil {
		t.Fatal(err)
	}
	if err := trace.Start(io.Discard); err != nil {
		t.Fatal(err)
	}
	eachKernelVariant(t, func(t *testing.T) {
		var workers sync.WaitGroup
		end := time.Now().Add(700 * time.Millisecond)
		repeat := func(work func()) {
			workers.Go(func() {
				for ok := true; ok; ok = time.Now().Before(end) {
					work()
				}
			})
		}
		repeat(runtime.GC)
		repeat(func() { runtime.Stack(make([]byte, 1<<16), true) })
		for i := range 4 {
			big := make([]float32, 1<<22)
			repeat(func() {
				var fresh sync.WaitGroup
				fresh.Go(func() { descend(t, 20*i, big) })
				fresh.Wait()
			})
		}
		workers.Wait()
	})
	trace.Stop()

	// On a busy machine, samples may have been few so far.
	x := count[float64](1 << 16)
	out := make([]float64, len(x))
	for start, calls := time.Now(), 0; time.Since(start) < time.Second/2 || calls < 20; calls++ {
		kernels.Exponential(out, x, int32(len(x)))
	}
	pprof.StopCPUProfile()
	unzipped, err := gzip.NewReader(&profile)
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(unzipped)
	if name := "kernels.spmd_Exponential_" + kernels.Variant(); err != nil || !bytes.Contains(text, []byte(name)) {
		t.Errorf("the profile has no sample in %s (%v)", name, err)
	}
}
