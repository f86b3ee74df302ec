# make run: lists the GPUs, then adds, multiplies, divides and sums vectors.

UFUNCC ?= $(firstword $(wildcard ../../build/bin/ufuncc) ufuncc)
NVCC ?= $(shell command -v nvcc)
BUILD ?= build
CFLAGS ?= -O2 -Wall

GPU := ,cuda
TARGETS ?= cpu,parallel,cudasim$(if $(NVCC),$(GPU))

UFUNC_TARGETS = $(TARGETS)
include $(shell $(UFUNCC) --makefile)

$(BUILD)/vectors: main.c $(BUILD)/libarithmetic.a
	$(CC) $(CFLAGS) $(UFUNC_CFLAGS) -I$(BUILD) $^ $(UFUNC_LIBS) -o $@

$(call ufunc_library,$(BUILD)/libarithmetic.a,arithmetic.c)

.PHONY: run clean
run: $(BUILD)/vectors
	$<

clean:
	rm -rf $(BUILD)
