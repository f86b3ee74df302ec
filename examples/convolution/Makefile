# make run: finds the edges in a picture, and shows both in $(BUILD)/convolution.pgm.

UFUNCC ?= $(firstword $(wildcard ../../build/bin/ufuncc) ufuncc)
NVCC ?= $(shell command -v nvcc)
BUILD ?= build
CFLAGS ?= -O2 -Wall

GPU := ,cuda
TARGETS ?= cpu,parallel,cudasim$(if $(NVCC),$(GPU))

UFUNC_TARGETS = $(TARGETS)
include $(shell $(UFUNCC) --makefile)

$(BUILD)/convolution: main.c $(BUILD)/libweighted.a
	$(CC) $(CFLAGS) $(UFUNC_CFLAGS) -I$(BUILD) $^ $(UFUNC_LIBS) -o $@

$(call ufunc_library,$(BUILD)/libweighted.a,weighted.c)

.PHONY: run clean
run: $(BUILD)/convolution
	$< $(BUILD)/convolution.pgm

clean:
	rm -rf $(BUILD)
