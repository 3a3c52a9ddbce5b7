package main

import "math"

const width = 256

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// plain holds the kernels as a Go programmer would write them, slicing where that saves bounds checks.
var plain = map[string]version{
	"axpy": func(n int32, f []float32, _ []int32, _ []uint8, out []float32, _ []uint8) {
		x := f[:n]
		y, out := f[n:][:len(x)], out[:len(x)]
		for i := range x {
			out[i] = 1.5*x[i] + y[i]
		}
	},
	"bilinear": func(n int32, f []float32, _ []int32, _ []uint8, out []float32, _ []uint8) {
		// The built-in min and max also order NaNs and zeros, which takes longer.
		clamp := func(x, top float32) float32 {
			if x < 0 {
				return 0
			} else if x > top {
				return top
			}
			return x
		}
		height := int(n) / width
		for y := range height {
			row := out[y*width:][:width]
			for x := range row {
				u := clamp(0.96*float32(x)+0.05*float32(y), width-2)
				v := clamp(0.96*float32(y)-0.05*float32(x)+6, float32(height-2))
				iu, iv := int(u), int(v)
				cell, du, dv := f[iv*width+iu:][:width+2], u-float32(iu), v-float32(iv)
				top, bottom := cell[0]+du*(cell[1]-cell[0]), cell[width]+du*(cell[width+1]-cell[width])
				row[x] = top + dv*(bottom-top)
			}
		}
	},
	"both_arms": func(n int32, f []float32, k []int32, _ []uint8, out []float32, _ []uint8) {
		x, table := f[:n], f[:4096]
		y, z, k, out := f[n:][:len(x)], f[2*n:][:len(x)], k[:len(x)], out[:len(x)]
		for i := range x {
			if root := sqrt(table[k[i]&4095] + y[i]); x[i] > 0.5 {
				out[i] = root * 2
			} else {
				out[i] = root - z[i]
			}
		}
	},
	"box_blur": func(n int32, f []float32, k []int32, _ []uint8, out []float32, _ []uint8) {
		height, radius := int(n)/width, int(2+k[0]>>30)
		side := 2*radius + 1
		for y := radius; y < height-radius; y++ {
			for x := radius; x < width-radius; x++ {
				var sum float32
				for dy := -radius; dy <= radius; dy++ {
					for _, value := range f[(y+dy)*width+x-radius:][:side] {
						sum += value
					}
				}
				out[y*width+x] = sum / float32(side*side)
			}
		}
	},
	"collatz": func(n int32, _ []float32, k []int32, _ []uint8, out []float32, _ []uint8) {
		for i, start := range k[:n] {
			steps := 0
			for value := uint32(start&0xffff + 1); value != 1; steps++ {
				if value&1 != 0 {
					value = 3*value + 1
				} else {
					value >>= 1
				}
			}
			out[i] = float32(steps)
		}
	},
	"dot": func(n int32, f []float32, _ []int32, _ []uint8, out []float32, _ []uint8) {
		x := f[:n]
		y := f[n:][:len(x)]
		var sum float32
		for i := range x {
			sum += x[i] * y[i]
		}
		out[0] = sum
	},
	"julia": func(n int32, _ []float32, _ []int32, _ []uint8, out []float32, _ []uint8) {
		height := int(n) / width
		for row := range height {
			for col := range width {
				x, y, steps := float32(col)*(float32(2.6)/width)-1.3, float32(row)*(2.2/float32(height))-1.1, 0
				for ; steps < 200 && x*x+y*y < 4; steps++ {
					x, y = x*x-y*y-0.12, 2*x*y+0.74
				}
				out[row*width+col] = float32(steps)
			}
		}
	},
	"keep_above": func(n int32, f []float32, _ []int32, _ []uint8, out []float32, _ []uint8) {
		kept := 0
		for _, x := range f[:n] {
			if x > 0.6 {
				out[kept] = x
				kept++
			}
		}
		out[n] = float32(kept)
	},
	"matmul": func(n int32, f []float32, _ []int32, _ []uint8, out []float32, _ []uint8) {
		const size = 128
		for row := range int(n) / size {
			sums := out[row*size:][:size]
			clear(sums)
			for j, a := range f[row*size:][:size] {
				for col, b := range f[int(n)+j*size:][:size] {
					sums[col] += a * b
				}
			}
		}
	},
	"normalize_xyz": func(n int32, f []float32, _ []int32, _ []uint8, out []float32, _ []uint8) {
		for i := range int(n) {
			from, to := f[3*i:3*i+3], out[3*i:3*i+3]
			x, y, z := from[0], from[1], from[2]
			scale := 1 / sqrt(x*x+y*y+z*z)
			to[0], to[1], to[2] = x*scale, y*scale, z*scale
		}
	},
	"rgb_to_gray": func(n int32, _ []float32, _ []int32, b []uint8, _ []float32, bytes []uint8) {
		for i := range bytes[:n] {
			rgb := b[3*i : 3*i+3]
			bytes[i] = uint8((77*int(rgb[0]) + 150*int(rgb[1]) + 29*int(rgb[2])) >> 8)
		}
	},
	"softplus_gamma": func(n int32, f []float32, _ []int32, _ []uint8, out []float32, _ []uint8) {
		for i, x := range f[:n] {
			out[i] = float32(math.Log(1+math.Exp(8*float64(x)-4)) + math.Pow(float64(f[int(n)+i]), 2.2))
		}
	},
	"tone_curve": func(n int32, f []float32, _ []int32, _ []uint8, out []float32, _ []uint8) {
		curve, out := [32]float32(f[n:]), out[:n]
		for i, x := range f[:len(out)] {
			position := x * 30.9
			cell := int(position)
			out[i] = curve[cell] + (position-float32(cell))*(curve[cell+1]-curve[cell])
		}
	},
	"unflatten": func(n int32, _ []float32, k []int32, _ []uint8, out []float32, _ []uint8) {
		columns, out := 100+k[0]&63, out[:n]
		for i, index := range k[:len(out)] {
			out[i] = float32(index/columns + 3*(index%columns))
		}
	},
}
