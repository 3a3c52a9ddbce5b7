.PHONY: test-go-avx512

# VMLINUZ may name any x86-64 Linux with a serial console built in.
VMLINUZ ?= build/vmlinuz

test-go-avx512: $(VMLINUZ) ## Test the AVX-512 variant of Go packages, in a Linux that runs under Bochs
	@.ci/setup test && .ci/setup linux
	go build -o build/emulate ./cmd/emulate
	go test ./cmd/spmdc -count=1 -timeout 30m -run GoOnAVX512 \
		-go-emulator='$(CURDIR)/build/emulate --cpu=corei7_skylake_x --timeout=25m --linux=$(abspath $(VMLINUZ))'

# Debian's kernel is only unpacked, not installed.
build/vmlinuz:
	rm -rf build/linux && mkdir -p build/linux
	cd build/linux && apt-get download $$(apt-cache depends linux-image-cloud-amd64 | sed -n 's/ *Depends: //p')
	dpkg-deb --extract build/linux/*.deb build/linux
	mv build/linux/boot/vmlinuz-* $@ && rm -r build/linux
