.PHONY: fuzz

# FUZZ holds further flags, such as FUZZ='--seed=50000 --target=neon-i32x4'.
fuzz: ## Check 20,000 generated programs against the interpreter and scalar C
	@.ci/setup test
	go run ./cmd/spmdfuzz --count=20000 $(FUZZ)
