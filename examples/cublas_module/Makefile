# make run: a small neural network, from a Python module that holds ufuncs and links cuBLAS.
# Building needs the CUDA Toolkit and NumPy. Running needs a GPU: cuBLAS has no simulator.

UFUNCC ?= $(firstword $(wildcard ../../build/bin/ufuncc) ufuncc)
NVCC ?= nvcc
CUDA_HOME ?= $(abspath $(dir $(realpath $(shell command -v $(NVCC))))..)
PYTHON ?= python3
BUILD ?= build
CFLAGS ?= -O2 -Wall
TARGETS ?= cpu,cuda

UFUNC_TARGETS = $(TARGETS)
include $(shell $(UFUNCC) --makefile)

CUDA_LIBS = -L$(CUDA_HOME)/lib64 -Wl,-rpath,$(CUDA_HOME)/lib64 -lcublas

# ufuncc takes object files and libraries as a C compiler does.
$(call ufunc_module,$(BUILD)/layers.so,layers.c $(BUILD)/product.o)
override UFUNCFLAGS += $(CUDA_LIBS)

$(BUILD)/product.o: product.c product.h
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -fPIC -isystem $(CUDA_HOME)/include -c $< -o $@

.PHONY: run clean
run: $(BUILD)/layers.so
	PYTHONPATH="$(BUILD):$$PYTHONPATH" '$(PYTHON)' network.py

clean:
	rm -rf $(BUILD)
