# make run: prices four million options on every target that is present.

UFUNCC ?= $(firstword $(wildcard ../../build/bin/ufuncc) ufuncc)
NVCC ?= $(shell command -v nvcc)
BUILD ?= build
CFLAGS ?= -O2 -Wall

GPU := ,cuda
TARGETS ?= cpu,parallel,cudasim$(if $(NVCC),$(GPU))

# options.c is linked as plain C too, for the loop that the ufunc is compared with.
$(BUILD)/price: main.c options.c $(BUILD)/liboptions.a
	$(CC) $(CFLAGS) $$($(UFUNCC) --cflags) -I$(BUILD) main.c options.c $(BUILD)/liboptions.a \
	    $$($(UFUNCC) --libs --targets=$(TARGETS)) -o $@

# This also writes options.uf.h, and liboptions.d with the headers that options.c includes.
$(BUILD)/liboptions.a: options.c $(shell command -v $(UFUNCC))
	@mkdir -p $(@D)
	$(UFUNCC) $(CFLAGS) $(UFUNCFLAGS) --targets=$(TARGETS) -MMD -MP options.c -o $@

.PHONY: run clean
run: $(BUILD)/price
	$(BUILD)/price

clean:
	rm -rf $(BUILD)

-include $(BUILD)/liboptions.d
