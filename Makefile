export CGO_ENABLED := 0

LINT_VERSION := v2.12.2
LINT := $(shell go env GOPATH)/bin/golangci-lint-$(LINT_VERSION)
PLATFORMS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 windows-arm64

.PHONY: build/spmdc demo test lint dist clean

build/spmdc:
	go build -o $@ ./cmd/spmdc

# Compiles a kernel, links it into a C program, draws a picture and times both.
demo: build/spmdc
	@.ci/setup demo
	build/spmdc docs/examples/fractal/fractal.ispc -o build/fractal.o -h build/fractal.h
	$(CC) -O2 -Ibuild docs/examples/fractal/main.c build/fractal.o -o build/fractal
	build/fractal build/fractal.bmp

# Bochs runs the AVX-512 programs if this processor cannot.
# Run from its own folder, the last package can say which programs were not run.
test: export CGO_ENABLED :=
test: export SPMDC_X86_EMULATOR ?= $(CURDIR)/build/emulate
test:
	@.ci/setup test
	go build -o build/emulate ./cmd/emulate
	go test -timeout 30m $$(go list ./... | grep -vx spmdc/cmd/spmdc)
	cd cmd/spmdc && go test -timeout 30m

lint: export CGO_ENABLED :=
lint: $(LINT)
	@unformatted=$$(gofmt -l .); [ -z "$$unformatted" ] || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet ./...
	$(LINT) run

$(LINT):
	@echo "Installing golangci-lint $(LINT_VERSION) as $@"
	GOBIN=$(CURDIR)/build go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
	mkdir -p $(@D) && mv build/golangci-lint $@

# One archive for each platform, with the manual and shell completion.
dist: $(PLATFORMS:%=dist/spmdc-%.tar.gz)

dist/spmdc-%.tar.gz: build/spmdc
	rm -rf build/spmdc-$* && mkdir -p dist build/spmdc-$*/completions
	GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) go build -trimpath -ldflags=-s -o build/spmdc-$*/ ./cmd/spmdc
	build/spmdc --completion=bash >build/spmdc-$*/completions/spmdc.bash
	build/spmdc --completion=zsh >build/spmdc-$*/completions/_spmdc
	build/spmdc --completion=fish >build/spmdc-$*/completions/spmdc.fish
	cp -R README.md CHANGELOG.md docs build/spmdc-$*/
	tar -C build -czf $@ spmdc-$*

clean:
	rm -rf build dist

include $(wildcard cmd/*/targets.mk)
