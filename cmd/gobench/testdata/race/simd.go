package main

import "simd/archsimd"

type floats = archsimd.Float32x8

// On slices of constant length, load and store need no bounds checks.
func load(s []float32) floats     { return archsimd.LoadFloat32x8Slice(s) }
func broadcast(x float32) floats  { return archsimd.BroadcastFloat32x8(x) }
func store(s []float32, x floats) { x.StoreSlice(s) }

func total(x floats) float32 {
	var lanes [8]float32
	x.Store(&lanes)
	archsimd.ClearAVXUpperBits()
	return lanes[0] + lanes[1] + lanes[2] + lanes[3] + lanes[4] + lanes[5] + lanes[6] + lanes[7]
}

// simd holds the kernels that archsimd can express, with four registers in
// flight. Unlike the others, they rely on the size being a multiple of 256.
var simd = map[string]version{
	"axpy": func(n int32, f []float32, _ []int32, _ []uint8, out []float32, _ []uint8) {
		a, x := broadcast(1.5), f[:n]
		y, out := f[n:][:len(x)], out[:len(x)]
		for i := 0; i+32 <= len(x); i += 32 {
			x, y, out := x[i:i+32:i+32], y[i:i+32:i+32], out[i:i+32:i+32]
			store(out, load(x).MulAdd(a, load(y)))
			store(out[8:], load(x[8:]).MulAdd(a, load(y[8:])))
			store(out[16:], load(x[16:]).MulAdd(a, load(y[16:])))
			store(out[24:], load(x[24:]).MulAdd(a, load(y[24:])))
		}
		archsimd.ClearAVXUpperBits()
	},
	"dot": func(n int32, f []float32, _ []int32, _ []uint8, out []float32, _ []uint8) {
		var s0, s1, s2, s3 floats
		x := f[:n]
		y := f[n:][:len(x)]
		for i := 0; i+32 <= len(x); i += 32 {
			x, y := x[i:i+32:i+32], y[i:i+32:i+32]
			s0 = load(x).MulAdd(load(y), s0)
			s1 = load(x[8:]).MulAdd(load(y[8:]), s1)
			s2 = load(x[16:]).MulAdd(load(y[16:]), s2)
			s3 = load(x[24:]).MulAdd(load(y[24:]), s3)
		}
		out[0] = total(s0.Add(s1).Add(s2.Add(s3)))
	},
	"matmul": func(n int32, f []float32, _ []int32, _ []uint8, out []float32, _ []uint8) {
		const size = 128
		right := (*[size * size]float32)(f[n:])
		for row := range int(n) / size {
			for col := 0; col <= size-32; col += 32 {
				var s0, s1, s2, s3 floats
				for j, value := range (*[size]float32)(f[row*size:]) {
					at := j*size + col
					a, b := broadcast(value), right[at:at+32:at+32]
					s0 = a.MulAdd(load(b), s0)
					s1 = a.MulAdd(load(b[8:]), s1)
					s2 = a.MulAdd(load(b[16:]), s2)
					s3 = a.MulAdd(load(b[24:]), s3)
				}
				sums := out[row*size+col:][:32]
				store(sums, s0)
				store(sums[8:], s1)
				store(sums[16:], s2)
				store(sums[24:], s3)
			}
		}
		archsimd.ClearAVXUpperBits()
	},
	"box_blur": func(n int32, f []float32, k []int32, _ []uint8, out []float32, _ []uint8) {
		height, radius := int(n)/width, int(2+k[0]>>30)
		area := broadcast(float32((2*radius + 1) * (2*radius + 1)))
		for y := radius; y < height-radius; y++ {
			for start := radius; start < width-radius; start += 32 {
				x := min(start, width-radius-32) // the last block overlaps the one before
				var s0, s1, s2, s3 floats
				for dy := -radius; dy <= radius; dy++ {
					centre := (y+dy)*width + x
					for at := centre - radius; at <= centre+radius; at++ {
						from := f[at : at+32 : at+32]
						s0, s1, s2, s3 = s0.Add(load(from)), s1.Add(load(from[8:])), s2.Add(load(from[16:])), s3.Add(load(from[24:]))
					}
				}
				to := out[y*width+x:][:32]
				store(to, s0.Div(area))
				store(to[8:], s1.Div(area))
				store(to[16:], s2.Div(area))
				store(to[24:], s3.Div(area))
			}
		}
		archsimd.ClearAVXUpperBits()
	},
}
