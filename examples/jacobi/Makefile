# make run: solves Laplace's equation on a device, and draws $(BUILD)/jacobi.ppm.

UFUNCC ?= $(firstword $(wildcard ../../build/bin/ufuncc) ufuncc)
NVCC ?= $(shell command -v nvcc)
BUILD ?= build
CFLAGS ?= -O2 -Wall

GPU := ,cuda
TARGETS ?= cpu,parallel,cudasim$(if $(NVCC),$(GPU))

UFUNC_TARGETS = $(TARGETS)
include $(shell $(UFUNCC) --makefile)

$(BUILD)/jacobi: main.c $(BUILD)/liblaplace.a
	$(CC) $(CFLAGS) $(UFUNC_CFLAGS) -I$(BUILD) $^ $(UFUNC_LIBS) -o $@

$(call ufunc_library,$(BUILD)/liblaplace.a,laplace.c)

.PHONY: run clean
run: $(BUILD)/jacobi
	$< $(BUILD)/jacobi.ppm

clean:
	rm -rf $(BUILD)
