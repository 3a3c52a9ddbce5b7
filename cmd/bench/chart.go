package main

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// bar is one kernel in the chart.
type bar struct {
	name    string
	speedup float64
}

// The chart's layout, in pixels.
const (
	leastWidth, barWidth = 900, 12
	plotLeft, margin     = 44, 16
	plotTop, plotBottom  = 64, 300
	chartHeight          = plotBottom + 110
	gainColor, lossColor = "#2a78b5", "#d1452f"
)

// drawChart returns an SVG bar chart on a logarithmic scale, best kernel first.
// Bars start at 1, so a loss hangs below the line.
func drawChart(caption string, bars []bar) string {
	bars = slices.DeleteFunc(slices.Clone(bars), func(b bar) bool { return math.IsNaN(b.speedup) })
	slices.SortStableFunc(bars, func(a, b bar) int { return cmp.Compare(b.speedup, a.speedup) })
	low, high := -1.0, 1.0 // powers of two
	var speedups []float64
	for _, b := range bars {
		speedups = append(speedups, b.speedup)
		low, high = min(low, math.Floor(math.Log2(b.speedup))), max(high, math.Ceil(math.Log2(b.speedup)))
	}
	y := func(speedup float64) float64 {
		return plotBottom - (math.Log2(speedup)-low)/(high-low)*(plotBottom-plotTop)
	}

	chartWidth := max(leastWidth, plotLeft+barWidth*len(bars)+margin)
	plotRight := chartWidth - margin

	var svg strings.Builder
	add := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	rule := func(speedup float64, style string) {
		add(`<path d="M%d %.1fH%d" %s/>`, plotLeft, y(speedup), plotRight, style)
	}
	add(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="11" fill="#222">`, chartWidth, chartHeight)
	add(`<rect width="100%%" height="100%%" fill="white"/>`)
	add(`<text x="%d" y="28" font-size="16">%s</text>`, plotLeft, html.EscapeString(caption))
	for power := low; power <= high; power++ {
		rule(math.Exp2(power), `stroke="#ddd"`)
		add(`<text x="%d" y="%.1f" text-anchor="end">%g×</text>`, plotLeft-6, y(math.Exp2(power))+4, math.Exp2(power))
	}
	step := float64(plotRight-plotLeft) / float64(len(bars))
	for i, b := range bars {
		color, top, middle := gainColor, min(y(b.speedup), y(1)), plotLeft+step*(float64(i)+0.5)
		if b.speedup < 1 {
			color = lossColor
		}
		add(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>`, middle-0.4*step, top, 0.8*step, math.Abs(y(b.speedup)-y(1)), color)
		add(`<text transform="translate(%.1f %.1f) rotate(-90)" font-size="9">%.2f</text>`, middle+3, top-3, b.speedup)
		add(`<text transform="translate(%.1f %d) rotate(-90)" text-anchor="end">%s</text>`, middle+4, plotBottom+6, html.EscapeString(b.name))
	}
	rule(1, `stroke="#222"`)
	if mean := geometricMean(speedups); len(bars) > 0 {
		rule(mean, `stroke="#222" stroke-dasharray="4 3"`)
		add(`<text x="%d" y="%.1f" text-anchor="end" font-size="13">geometric mean %.2f×</text>`, plotRight, y(mean)-6, mean)
	}
	add(`</svg>`)
	return svg.String()
}
