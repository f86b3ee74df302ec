# make run: tests the random numbers, then prices options with them.

UFUNCC ?= $(firstword $(wildcard ../../build/bin/ufuncc) ufuncc)
NVCC ?= $(shell command -v nvcc)
BUILD ?= build
CFLAGS ?= -O2 -Wall

GPU := ,cuda
TARGETS ?= cpu,parallel,cudasim$(if $(NVCC),$(GPU))

$(BUILD)/monte_carlo: main.c $(BUILD)/libpaths.a
	$(CC) $(CFLAGS) $$($(UFUNCC) --cflags) -I$(BUILD) $^ \
	    $$($(UFUNCC) --libs --targets=$(TARGETS)) -o $@

$(BUILD)/libpaths.a: paths.c $(shell command -v $(UFUNCC))
	@mkdir -p $(@D)
	$(UFUNCC) $(CFLAGS) $(UFUNCCFLAGS) --targets=$(TARGETS) $< -o $@

.PHONY: run clean
run: $(BUILD)/monte_carlo
	$<

clean:
	rm -rf $(BUILD)
