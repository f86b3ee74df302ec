# make run: solves Laplace's equation on a device, and draws $(BUILD)/jacobi.ppm.

UFUNCC ?= $(firstword $(wildcard ../../build/bin/ufuncc) ufuncc)
NVCC ?= $(shell command -v nvcc)
BUILD ?= build
CFLAGS ?= -O2 -Wall

GPU := ,cuda
TARGETS ?= cpu,parallel,cudasim$(if $(NVCC),$(GPU))

$(BUILD)/jacobi: main.c $(BUILD)/liblaplace.a
	$(CC) $(CFLAGS) $$($(UFUNCC) --cflags) -I$(BUILD) $^ \
	    $$($(UFUNCC) --libs --targets=$(TARGETS)) -o $@

$(BUILD)/liblaplace.a: laplace.c $(shell command -v $(UFUNCC))
	@mkdir -p $(@D)
	$(UFUNCC) $(CFLAGS) $(UFUNCCFLAGS) --targets=$(TARGETS) $< -o $@

.PHONY: run clean
run: $(BUILD)/jacobi
	$< $(BUILD)/jacobi.ppm

clean:
	rm -rf $(BUILD)
