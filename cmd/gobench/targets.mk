.PHONY: bench-go

bench-go: ## Time kernels called from Go against plain Go, simd/archsimd and ispc through cgo
	go run ./cmd/gobench $(BENCH)
