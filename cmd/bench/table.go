package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// table prints a Markdown table of figures a row at a time, padded so that it
// also reads well in a terminal.
type table struct {
	titles  []string // of the columns of figures
	batches []string // of each row
	rows    [][]float64
}

const labelWidth, figureWidth = 24, 8

func newTable(caption, label string, titles ...string) *table {
	t := &table{titles: titles}
	fmt.Printf("\n%s\n\n", caption)
	t.printCells(label, titles)
	rules := make([]string, len(titles))
	for i, title := range titles {
		rules[i] = strings.Repeat("-", max(len(title), figureWidth)-1) + ":"
	}
	t.printCells(strings.Repeat("-", labelWidth), rules)
	return t
}

func (t *table) printCells(label string, cells []string) {
	fmt.Printf("| %-*s |", labelWidth, label)
	for i, cell := range cells {
		fmt.Printf(" %*s |", max(len(t.titles[i]), figureWidth), cell)
	}
	fmt.Println()
}

func (t *table) print(label string, figures []float64) {
	cells := make([]string, len(figures))
	for i, x := range figures {
		cells[i] = formatFigure(x)
	}
	t.printCells(label, cells)
}

func formatFigure(x float64) string {
	switch {
	case math.IsNaN(x):
		return "-"
	case x >= 100:
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.2f", x)
}

// add prints a kernel's row and counts it towards the means.
func (t *table) add(k kernel, figures []float64) {
	t.batches, t.rows = append(t.batches, k.batch), append(t.rows, figures)
	t.print(k.name, figures)
}

// printMeans ends the table with the geometric means of each batch and of all rows.
func (t *table) printMeans() {
	if batches := slices.Compact(slices.Clone(t.batches)); len(batches) > 1 {
		for _, batch := range batches {
			first := slices.Index(t.batches, batch)
			end := first
			for end < len(t.rows) && t.batches[end] == batch {
				end++
			}
			t.printSummary("*"+batch+"*", t.rows[first:end], geometricMean)
		}
	}
	t.printSummary("**geometric mean**", t.rows, geometricMean)
}

func (t *table) printSummary(label string, rows [][]float64, summary func([]float64) float64) {
	if len(t.rows) < 2 {
		return
	}
	figures := make([]float64, len(t.titles))
	for i := range figures {
		figures[i] = summary(column(rows, i))
	}
	t.print(label, figures)
}
