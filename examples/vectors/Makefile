# make run: lists the GPUs, then adds, multiplies, divides and sums vectors.

UFUNCC ?= $(firstword $(wildcard ../../build/bin/ufuncc) ufuncc)
NVCC ?= $(shell command -v nvcc)
BUILD ?= build
CFLAGS ?= -O2 -Wall

GPU := ,cuda
TARGETS ?= cpu,parallel,cudasim$(if $(NVCC),$(GPU))

$(BUILD)/vectors: main.c $(BUILD)/libarithmetic.a
	$(CC) $(CFLAGS) $$($(UFUNCC) --cflags) -I$(BUILD) $^ \
	    $$($(UFUNCC) --libs --targets=$(TARGETS)) -o $@

$(BUILD)/libarithmetic.a: arithmetic.c $(shell command -v $(UFUNCC))
	@mkdir -p $(@D)
	$(UFUNCC) $(CFLAGS) $(UFUNCCFLAGS) --targets=$(TARGETS) $< -o $@

.PHONY: run clean
run: $(BUILD)/vectors
	$<

clean:
	rm -rf $(BUILD)
