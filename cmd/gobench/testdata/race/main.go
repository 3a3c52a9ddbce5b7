// Race checks that every version of each kernel agrees, times them in turn,
// and prints their nanoseconds as JSON.
package main

import (
	"encoding/json"
	"flag"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"race/soft_scale"
	"race/withcgo"
)

// version is one implementation of a kernel.
type version func(n int32, f []float32, k []int32, b []uint8, out []float32, bytes []uint8)

type kernel struct {
	name        string
	spmdc, ispc version
}

var (
	budget = flag.Duration("time", 100*time.Millisecond, "how long to run each version")
	size   = flag.Int("size", 16384, "elements in a call")
)

// workload is the arguments of a call.
type workload struct {
	f, out   []float32
	k        []int32
	b, bytes []uint8
}

// aligned starts each buffer on a cache line, at its own offset in a page.
func aligned[T any](n, slot int) []T {
	s := make([]T, n+8192)
	skip := int(-uintptr(unsafe.Pointer(&s[0]))%4096+320*uintptr(slot)) / int(unsafe.Sizeof(s[0]))
	return s[skip : skip+n]
}

func newWorkload() *workload {
	n, random := 4**size+65536, rand.New(rand.NewPCG(1, 2))
	w := &workload{aligned[float32](n, 0), aligned[float32](n, 7), aligned[int32](n, 1), aligned[uint8](n, 2), aligned[uint8](n, 10)}
	for i := range n {
		w.f[i], w.k[i], w.b[i] = float32(1+random.IntN(1<<20))/(1<<20), random.Int32N(1<<20), uint8(random.Uint32())
	}
	return w
}

// repeat makes a function that calls v a number of times.
func (w *workload) repeat(v version) func(int) {
	return func(calls int) {
		for range calls {
			v(int32(*size), w.f, w.k, w.b, w.out, w.bytes)
		}
	}
}

// results is what one call of v writes.
func (w *workload) results(v version) []float64 {
	clear(w.out)
	clear(w.bytes)
	w.repeat(v)(1)
	var all []float64
	for i := range w.out {
		all = append(all, float64(w.out[i]), float64(w.bytes[i]))
	}
	return all
}

// agree lets one result in a hundred differ, since fusing arithmetic changes where chaotic orbits go.
func agree(got, want []float64) bool {
	written, wrong := 0, 0
	for i := range want {
		if got[i] != 0 || want[i] != 0 {
			written++
		}
		if !(math.Abs(got[i]-want[i]) <= 1e-4*(math.Abs(want[i])+0.01)) {
			wrong++
		}
	}
	return written > 0 && wrong <= written/100
}

// threadTime leaves out the time that other processes take.
func threadTime() time.Duration {
	var now unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now); err != nil {
		log.Fatal(err)
	}
	return time.Duration(now.Nano())
}

// race gives each runner's least time for a call, in nanoseconds, over many short rounds in turn.
func race(runners ...func(calls int)) []float64 {
	const round = 200 * time.Microsecond
	timed := func(run func(int), calls int) time.Duration {
		start := threadTime()
		run(calls)
		return threadTime() - start
	}
	calls, best := make([]int, len(runners)), slices.Repeat([]float64{math.Inf(1)}, len(runners))
	for i, run := range runners {
		for calls[i] = 1; min(timed(run, calls[i]), timed(run, calls[i])) < round; {
			calls[i] *= 2
		}
	}
	for end := time.Now().Add(*budget * time.Duration(len(runners))); time.Now().Before(end); {
		for i, run := range runners {
			best[i] = min(best[i], float64(timed(run, calls[i]))/float64(calls[i]))
		}
	}
	return best
}

func main() {
	runtime.LockOSThread()
	flag.Parse()
	log.SetFlags(0)
	if *size <= 0 || *size%256 != 0 {
		log.Fatal("the size must be a multiple of 256")
	}
	w, times := newWorkload(), map[string][]float64{}
	for _, k := range kernels {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), k.name) {
			times[k.name] = w.measure(k)
		}
	}
	report := map[string]any{"Kernels": times, "Calls": w.measureCalls()}
	if err := json.NewEncoder(os.Stdout).Encode(report); err != nil {
		log.Fatal(err)
	}
}

// measure times spmdc, plain Go, ispc and, if it has a version, archsimd.
func (w *workload) measure(k kernel) []float64 {
	if plain[k.name] == nil {
		log.Fatalf("%s has no version in plain Go", k.name)
	}
	var runners []func(int)
	want := w.results(plain[k.name])
	for i, v := range []version{k.spmdc, plain[k.name], k.ispc, simd[k.name]} {
		if v == nil {
			continue
		}
		if !agree(w.results(v), want) {
			log.Fatalf("%s: %s disagrees with plain Go", k.name, []string{"spmdc", "plain Go", "ispc", "archsimd"}[i])
		}
		runners = append(runners, w.repeat(v))
	}
	return race(runners...)
}

// measureCalls times a short call through spmdc, ispc's through cgo, a call that detaches, and one through --emit-go=cgo.
func (w *workload) measureCalls() []float64 {
	x, out := w.f[:8], w.out[:8]
	return race(func(calls int) {
		for range calls {
			soft_scale.SoftScale(out, x, 3, int32(len(x)))
		}
	}, func(calls int) { softScaleThroughCgo(out, x, calls) }, func(calls int) {
		for range calls {
			soft_scale.SkipLarge(x)
		}
	}, func(calls int) {
		for range calls {
			withcgo.SoftScale(out, x, 3, int32(len(x)))
		}
	})
}
