# make run: draws the Mandelbrot set in $(BUILD)/mandelbrot.ppm.

UFUNCC ?= $(firstword $(wildcard ../../build/bin/ufuncc) ufuncc)
NVCC ?= $(shell command -v nvcc)
BUILD ?= build
CFLAGS ?= -O2 -Wall

GPU := ,cuda
TARGETS ?= cpu,parallel,cudasim$(if $(NVCC),$(GPU))

UFUNC_TARGETS = $(TARGETS)
include $(shell $(UFUNCC) --makefile)

# Like a ufunc, the plain C that it is compared with must not fuse products with sums.
$(BUILD)/mandelbrot: main.c $(BUILD)/libfractal.a
	$(CC) $(CFLAGS) -ffp-contract=off $(UFUNC_CFLAGS) -I$(BUILD) $^ $(UFUNC_LIBS) -o $@

$(call ufunc_library,$(BUILD)/libfractal.a,fractal.c)

.PHONY: run clean
run: $(BUILD)/mandelbrot
	$< $(BUILD)/mandelbrot.ppm

clean:
	rm -rf $(BUILD)
