# make run: a splash in a basin, drawn in $(BUILD)/shallow_water.png. It needs NumPy.

UFUNCC ?= $(firstword $(wildcard ../../build/bin/ufuncc) ufuncc)
NVCC ?= $(shell command -v nvcc)
PYTHON ?= python3
BUILD ?= build

GPU := ,cuda
TARGETS ?= cpu,parallel,cudasim$(if $(NVCC),$(GPU))

UFUNC_TARGETS = $(TARGETS)
include $(shell $(UFUNCC) --makefile)

$(call ufunc_module,$(BUILD)/water.so,water.c)

.PHONY: run clean
run: $(BUILD)/water.so
	PYTHONPATH="$(BUILD):$$PYTHONPATH" '$(PYTHON)' splash.py $(BUILD)/shallow_water.png

clean:
	rm -rf $(BUILD)
