# make run: passes device arrays between ufuncs and NVIDIA's libraries, on one stream.
# Building needs the CUDA Toolkit. Running needs a GPU: those libraries have no simulator.

UFUNCC ?= $(firstword $(wildcard ../../build/bin/ufuncc) ufuncc)
NVCC ?= nvcc
CUDA_HOME ?= $(abspath $(dir $(realpath $(shell command -v $(NVCC))))..)
BUILD ?= build
CFLAGS ?= -O2 -Wall
TARGETS ?= cuda

UFUNC_TARGETS = $(TARGETS)
include $(shell $(UFUNCC) --makefile)

CUDA_LIBS = -L$(CUDA_HOME)/lib64 -Wl,-rpath,$(CUDA_HOME)/lib64 -lcublas -lcufft -lcurand -lcusparse

$(BUILD)/pipeline: main.c by_hand.h $(BUILD)/by_hand.o $(BUILD)/libtones.a
	$(CC) $(CFLAGS) $(UFUNC_CFLAGS) -I$(BUILD) -isystem $(CUDA_HOME)/include \
	    $(filter-out %.h,$^) $(CUDA_LIBS) $(UFUNC_LIBS) -o $@

$(BUILD)/by_hand.o: by_hand.cu by_hand.h
	@mkdir -p $(@D)
	$(NVCC) $(NVCCFLAGS) -c $< -o $@

$(call ufunc_library,$(BUILD)/libtones.a,tones.c)

.PHONY: run clean
run: $(BUILD)/pipeline
	$<

clean:
	rm -rf $(BUILD)
