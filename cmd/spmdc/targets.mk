.PHONY: scale

scale: ## Compare the cost of compiling 5,000 and 50,000 lines, for programs of many shapes
	go test ./cmd/spmdc -run '^$$' -bench Scaling -benchtime 3x -timeout 30m
