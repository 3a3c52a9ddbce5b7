package main

import (
	"math"
	"os/exec"
	"syscall"
	"time"
)

// cost is what one compilation takes, with the processes that it starts.
type cost struct {
	wallMillis, cpuMillis float64
	peakMiB               float64 // of the largest process
}

// reportCompileTime prints what each compiler takes to turn a kernel into an
// object and a header: the best of three alternating runs.
func (s *suite) reportCompileTime() error {
	t := newTable("Compile time and peak memory on "+s.target+":", "kernel",
		"spmdc ms", "ispc ms", "time ratio", "CPU time ratio", "spmdc MiB", "ispc MiB")
	for _, k := range s.kernels {
		costs, err := leastCosts(k, s.ours, s.ispc)
		if err != nil {
			s.fail(k, err)
			continue
		}
		ours, theirs := costs[0], costs[1]
		t.add(k, []float64{ours.wallMillis, theirs.wallMillis, ours.wallMillis / theirs.wallMillis,
			ours.cpuMillis / theirs.cpuMillis, ours.peakMiB, theirs.peakMiB})
	}
	t.printMeans()
	return nil
}

func leastCosts(k kernel, compilers ...compiler) ([]cost, error) {
	least := make([]cost, len(compilers))
	for i, c := range compilers {
		if _, err := c.object(k); err != nil {
			return nil, err
		}
		least[i] = cost{math.Inf(1), math.Inf(1), math.Inf(1)}
	}
	for range 3 {
		for i, c := range compilers {
			got, err := measureCost(c.command(k))
			if err != nil {
				return nil, err
			}
			l := least[i]
			least[i] = cost{min(l.wallMillis, got.wallMillis), min(l.cpuMillis, got.cpuMillis), min(l.peakMiB, got.peakMiB)}
		}
	}
	return least, nil
}

func measureCost(command []string) (cost, error) {
	process := exec.Command(command[0], command[1:]...)
	start := time.Now()
	if err := process.Run(); err != nil {
		return cost{}, err
	}
	state := process.ProcessState
	return cost{
		wallMillis: time.Since(start).Seconds() * 1000,
		cpuMillis:  (state.UserTime() + state.SystemTime()).Seconds() * 1000,
		peakMiB:    float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024,
	}, nil
}
