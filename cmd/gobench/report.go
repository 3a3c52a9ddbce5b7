package main

import (
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"text/tabwriter"
)

// timings is what the program prints for one layout, in nanoseconds.
type timings struct {
	Kernels map[string][]float64 // spmdc, plain Go, ispc and, if it has a version, archsimd
	Calls   []float64            // --emit-go, ispc through cgo, a detached call and --emit-go=cgo
}

// mean is the geometric mean of a figure over some items.
func mean[T any](items []T, figure func(T) float64) float64 {
	var sum float64
	for _, item := range items {
		sum += math.Log(figure(item))
	}
	return math.Exp(sum / float64(len(items)))
}

// report prints the means over the layouts, and how far the layouts differ.
func report(runs []timings) error {
	const plain, ispc = 1, 2
	names := slices.Sorted(maps.Keys(runs[0].Kernels))
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	row := func(name, time string, peers int, ratio func(t timings, peer int) float64) {
		cells := []any{name, time, "", "", ""}
		for peer := 1; peer <= peers; peer++ {
			cells[1+peer] = fmt.Sprintf("%.2f", mean(runs, func(t timings) float64 { return ratio(t, peer) }))
		}
		var spread []float64
		for _, t := range runs {
			spread = append(spread, ratio(t, plain))
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%.2f to %.2f\t\n", append(cells, slices.Min(spread), slices.Max(spread))...)
	}
	_, _ = fmt.Fprintln(table, "kernel\tspmdc, µs\tplain Go\tispc through cgo\tarchsimd\tplain Go, by layout\t") // Flush has the error
	for _, name := range names {
		time := mean(runs, func(t timings) float64 { return t.Kernels[name][0] / 1000 })
		row(name, fmt.Sprintf("%.2f", time), len(runs[0].Kernels[name])-1, func(t timings, peer int) float64 { return t.ratio(name, peer) })
	}
	row("geometric mean", "", ispc, func(t timings, peer int) float64 {
		return mean(names, func(name string) float64 { return t.ratio(name, peer) })
	})
	if err := table.Flush(); err != nil {
		return err
	}
	call := func(i int) float64 { return mean(runs, func(t timings) float64 { return t.Calls[i] }) }
	fmt.Printf("\nA call on 8 elements: %.1f ns; with --emit-go=cgo, %.1f ns; ispc's code through cgo, %.1f ns\n", call(0), call(3), call(1))
	fmt.Printf("A call that may be long: %.1f ns\n", call(2))
	return nil
}

func (t timings) ratio(kernel string, peer int) float64 {
	return t.Kernels[kernel][peer] / t.Kernels[kernel][0]
}
