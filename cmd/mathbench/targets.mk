.PHONY: bench-maths

# MATHBENCH holds further flags and functions, such as MATHBENCH='--type=float sin pow'.
bench-maths: ## Time the maths library against ispc, SLEEF and libmvec
	go run ./cmd/mathbench $(MATHBENCH)

bench: $(if $(BENCH),,bench-maths)
