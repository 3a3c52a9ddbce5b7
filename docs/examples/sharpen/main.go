// Sharpen sharpens a PNG or JPEG image with a kernel written in ISPC.
//
//	go generate && go run . photo.jpg sharp.png
package main

import (
	"errors"
	"image"
	"image/draw"
	_ "image/jpeg"
	"image/png"
	"log"
	"os"

	"sharpen/filters"
)

//go:generate spmdc --emit-go filters.ispc -o filters

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: sharpen input output.png")
	}
	if err := sharpenFile(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func sharpen(picture image.Image) *image.NRGBA {
	bounds := picture.Bounds()
	src, dst := image.NewNRGBA(bounds), image.NewNRGBA(bounds)
	draw.Draw(src, bounds, picture, bounds.Min, draw.Src)
	filters.Sharpen(dst.Pix, src.Pix, int32(bounds.Dx()), int32(bounds.Dy()), 256)
	return dst
}

func sharpenFile(from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	picture, _, err := image.Decode(in)
	if err := errors.Join(err, in.Close()); err != nil {
		return err
	}
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	return errors.Join(png.Encode(out, sharpen(picture)), out.Close())
}
