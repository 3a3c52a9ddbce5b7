package main

import (
	"math"
	"slices"
)

// unmeasured returns n figures that are not known.
func unmeasured(n int) []float64 {
	return slices.Repeat([]float64{math.NaN()}, n)
}

// measured returns the figures that are known.
func measured(figures []float64) []float64 {
	return slices.DeleteFunc(slices.Clone(figures), math.IsNaN)
}

// geometricMean averages the known figures. It is NaN if there are none.
func geometricMean(figures []float64) float64 {
	known := measured(figures)
	sum := 0.0
	for _, x := range known {
		sum += math.Log(x)
	}
	return math.Exp(sum / float64(len(known)))
}

// lowest is the least known figure, or NaN if there are none.
func lowest(figures []float64) float64 {
	known := measured(figures)
	if len(known) == 0 {
		return math.NaN()
	}
	return slices.Min(known)
}

func column(rows [][]float64, i int) []float64 {
	figures := make([]float64, len(rows))
	for r, row := range rows {
		figures[r] = row[i]
	}
	return figures
}
