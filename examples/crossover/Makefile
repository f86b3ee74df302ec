# make run: times each target against size, and plots that in $(BUILD)/crossover.svg.

UFUNCC ?= $(firstword $(wildcard ../../build/bin/ufuncc) ufuncc)
NVCC ?= $(shell command -v nvcc)
BUILD ?= build
CFLAGS ?= -O2 -Wall

GPU := ,cuda
TARGETS ?= cpu,parallel,cudasim$(if $(NVCC),$(GPU))

UFUNC_TARGETS = $(TARGETS)
include $(shell $(UFUNCC) --makefile)

$(BUILD)/crossover: main.c plot.c plot.h $(BUILD)/libtimed.a
	$(CC) $(CFLAGS) $(UFUNC_CFLAGS) -I$(BUILD) $(filter-out %.h,$^) $(UFUNC_LIBS) -o $@

$(call ufunc_library,$(BUILD)/libtimed.a,timed.c)

.PHONY: run clean
run: $(BUILD)/crossover
	$< $(BUILD)/crossover.svg

clean:
	rm -rf $(BUILD)
