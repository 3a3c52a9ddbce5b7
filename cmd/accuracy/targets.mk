.PHONY: accuracy coefficients

# ACCURACY holds further flags and functions, such as ACCURACY='--stride=101 sin pow'.
accuracy: ## Measure the maths library's error: every float, and samples of the rest
	go run ./cmd/accuracy $(ACCURACY)

coefficients: ## Derive the maths library's polynomials and constants again, with Sollya
	cd frontend/stdlib/math && sollya ../../../cmd/accuracy/coefficients.sollya
