.PHONY: messages

REPORTING := -coverpkg=./frontend/...,./targets/...,./spmdcfg/passes,./cmd/spmdc

messages: ## Fail if some diagnostic has no test
	mkdir -p build
	go test $(REPORTING) -coverprofile=build/messages.cover -run 'Diagnostics|Limits|Refusals|CommandLine' \
		./frontend ./targets ./cmd/spmdc
	go test -coverprofile=build/messages-own.cover ./frontend/preprocess ./frontend/source ./frontend/syntax ./spmdcfg/passes
	tail -n +2 build/messages-own.cover | cat build/messages.cover - | go run ./cmd/messages
