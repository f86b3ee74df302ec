# make run: computes Perlin noise with an unmodified library, on every target that is present.
# ONLY=cuda insists on one. It needs stb_perlin.h, from the package libstb-dev.

UFUNCC ?= $(firstword $(wildcard ../../build/bin/ufuncc) ufuncc)
NVCC ?= $(shell command -v nvcc)
BUILD ?= build
CFLAGS ?= -O2 -Wall

GPU := ,cuda
TARGETS ?= cpu,parallel,cudasim$(if $(NVCC),$(GPU))

# noise.c is linked as plain C too. Like the ufuncs, that must not fuse products with sums.
$(BUILD)/perlin: main.c noise.c $(BUILD)/libnoise.a
	$(CC) $(CPPFLAGS) $(CFLAGS) -ffp-contract=off $$($(UFUNCC) --cflags) -I$(BUILD) $^ \
	    $$($(UFUNCC) --libs --targets=$(TARGETS)) -o $@

$(BUILD)/libnoise.a: noise.c $(shell command -v $(UFUNCC))
	@mkdir -p $(@D)
	$(UFUNCC) $(CPPFLAGS) $(CFLAGS) $(UFUNCFLAGS) --targets=$(TARGETS) noise.c -o $@

.PHONY: run clean
run: $(BUILD)/perlin
	$(BUILD)/perlin $(ONLY)

clean:
	rm -rf $(BUILD)
