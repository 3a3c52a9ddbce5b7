package main

import (
	"image"
	"image/color"
	"testing"
)

func TestEdgesOvershoot(t *testing.T) {
	picture := image.NewGray(image.Rect(0, 0, 40, 3))
	for i := range picture.Pix {
		picture.Pix[i] = uint8(100 + i%40/20*40)
	}
	sharp := sharpen(picture)
	for x, grey := range map[int]uint8{0: 100, 18: 100, 19: 90, 20: 150, 21: 140, 39: 140} {
		if got, want := sharp.NRGBAAt(x, 1), (color.NRGBA{grey, grey, grey, 255}); got != want {
			t.Errorf("at %d: got %v, want %v", x, got, want)
		}
	}
}
