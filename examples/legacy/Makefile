# make run: wraps lib/, which has the habits of an old C library and is not edited, and calls it on
# every target that is present. rules.c is all that is written by hand.

UFUNCC ?= $(firstword $(wildcard ../../build/bin/ufuncc) ufuncc)
NVCC ?= $(shell command -v nvcc)
BUILD ?= build
CFLAGS ?= -O2 -Wall

GPU := ,cuda
TARGETS ?= cpu,parallel,cudasim$(if $(NVCC),$(GPU))

UFUNC_TARGETS = $(TARGETS)
include $(shell $(UFUNCC) --makefile)

LIBRARY := lib/gauge.c

# The library is linked as plain C too, to check the ufuncs against.
$(BUILD)/legacy: main.c $(LIBRARY) $(BUILD)/libgauge.a
	$(CC) $(CFLAGS) -ffp-contract=off $(UFUNC_CFLAGS) -I$(BUILD) $^ $(UFUNC_LIBS) -o $@

$(BUILD)/wrap.c: lib/gauge.h rules.c $(LIBRARY)
	@mkdir -p $(@D)
	$(UFUNCC) --wrap $^ -o $@

$(call ufunc_library,$(BUILD)/libgauge.a,$(BUILD)/wrap.c rules.c $(LIBRARY))

.PHONY: run clean
run: $(BUILD)/legacy
	$<

clean:
	rm -rf $(BUILD)
