.PHONY: bench

# BENCH holds further flags and filters, such as BENCH='batch1 --report=ablation'.
bench: ## Time the kernels against ispc and scalar C, and draw docs/speedup.svg
	go run ./cmd/bench --report=speed,twins,compile --size=cache,memory,tiny --peer=ispc,best,c \
		--time=60 --chart=$(if $(BENCH),build/bench,docs)/speedup.svg $(BENCH)
