# make run: a ufunc and a gufunc on a Dask cluster. It needs: pip install 'dask[array,distributed]'

UFUNCC ?= $(firstword $(wildcard ../../build/bin/ufuncc) ufuncc)
PYTHON ?= python3
BUILD ?= build

# This also writes physics.pyi, for editors and type checkers.
$(BUILD)/physics.so: physics.c $(shell command -v $(UFUNCC))
	@mkdir -p $(@D)
	PYTHON='$(PYTHON)' $(UFUNCC) $(UFUNCFLAGS) --python physics.c -o $@

.PHONY: run clean
run: $(BUILD)/physics.so
	'$(PYTHON)' main.py $(BUILD)

clean:
	rm -rf $(BUILD)
