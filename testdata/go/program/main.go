// Program links the kernels with little else, for cross-builds.
package main

import (
	"fmt"

	"demo/kernels"
	"demo/narrow"
)

func main() {
	x := []float32{1}
	kernels.SoftScale(x, x, 3, 1)
	fmt.Println(kernels.Variant(), x)
	narrow.Fill(make([]int32, 1), 1)
}
