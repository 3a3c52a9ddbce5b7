// Package demo is a user's module, which the tests of --emit-go copy elsewhere, generate and test.
package demo

//go:generate spmdc --emit-go kernels.ispc -o kernels
//go:generate spmdc --emit-go indices.ispc -o indices --target=$NEST_TARGETS
//go:generate spmdc --emit-go --go-unchecked --go-package=raw unchecked.ispc -o un-checked
//go:generate spmdc --emit-go=cgo whole.ispc -o whole
//go:generate spmdc --emit-go --go-unchecked unchecked.ispc -o narrow --target=avx2,neon
