# make run: finds the edges in a picture, and shows both in $(BUILD)/convolution.pgm.

UFUNCC ?= $(firstword $(wildcard ../../build/bin/ufuncc) ufuncc)
NVCC ?= $(shell command -v nvcc)
BUILD ?= build
CFLAGS ?= -O2 -Wall

GPU := ,cuda
TARGETS ?= cpu,parallel,cudasim$(if $(NVCC),$(GPU))

$(BUILD)/convolution: main.c $(BUILD)/libweighted.a
	$(CC) $(CFLAGS) $$($(UFUNCC) --cflags) -I$(BUILD) $^ \
	    $$($(UFUNCC) --libs --targets=$(TARGETS)) -o $@

$(BUILD)/libweighted.a: weighted.c $(shell command -v $(UFUNCC))
	@mkdir -p $(@D)
	$(UFUNCC) $(CFLAGS) $(UFUNCCFLAGS) --targets=$(TARGETS) $< -o $@

.PHONY: run clean
run: $(BUILD)/convolution
	$< $(BUILD)/convolution.pgm

clean:
	rm -rf $(BUILD)
