# make run: tests the random numbers, then prices options with them.

UFUNCC ?= $(firstword $(wildcard ../../build/bin/ufuncc) ufuncc)
NVCC ?= $(shell command -v nvcc)
BUILD ?= build
CFLAGS ?= -O2 -Wall

GPU := ,cuda
TARGETS ?= cpu,parallel,cudasim$(if $(NVCC),$(GPU))

UFUNC_TARGETS = $(TARGETS)
include $(shell $(UFUNCC) --makefile)

$(BUILD)/monte_carlo: main.c $(BUILD)/libpaths.a
	$(CC) $(CFLAGS) $(UFUNC_CFLAGS) -I$(BUILD) $^ $(UFUNC_LIBS) -o $@

$(call ufunc_library,$(BUILD)/libpaths.a,paths.c)

.PHONY: run clean
run: $(BUILD)/monte_carlo
	$<

clean:
	rm -rf $(BUILD)
