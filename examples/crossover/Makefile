# make run: times each target against size, and plots that in $(BUILD)/crossover.svg.

UFUNCC ?= $(firstword $(wildcard ../../build/bin/ufuncc) ufuncc)
NVCC ?= $(shell command -v nvcc)
BUILD ?= build
CFLAGS ?= -O2 -Wall

GPU := ,cuda
TARGETS ?= cpu,parallel,cudasim$(if $(NVCC),$(GPU))

$(BUILD)/crossover: main.c plot.c plot.h $(BUILD)/libtimed.a
	$(CC) $(CFLAGS) $$($(UFUNCC) --cflags) -I$(BUILD) $(filter-out %.h,$^) \
	    $$($(UFUNCC) --libs --targets=$(TARGETS)) -o $@

$(BUILD)/libtimed.a: timed.c $(shell command -v $(UFUNCC))
	@mkdir -p $(@D)
	$(UFUNCC) $(CFLAGS) $(UFUNCCFLAGS) --targets=$(TARGETS) $< -o $@

.PHONY: run clean
run: $(BUILD)/crossover
	$< $(BUILD)/crossover.svg

clean:
	rm -rf $(BUILD)
