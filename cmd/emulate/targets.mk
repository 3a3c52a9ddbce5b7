.PHONY: test-avx512

# On a processor without AVX-512, `make test` only compiles for it.
test-avx512: ## Run the AVX-512 program tests under Bochs
	@.ci/setup test
	@echo 'NOT RUN: library/conversions and library/dot-products, which meet faults in Bochs (docs/benchmarks.md)'
	go build -o build/emulate ./cmd/emulate
	SPMDC_X86_EMULATOR=$(CURDIR)/build/emulate go test -count=1 -timeout 60m ./cmd/spmdc \
		-run 'Programs/.*/.*/avx512' -skip 'Programs/library/(conversions|dot-products)'
