# make      builds a wheel of src/ in build/dist. It downloads the tools for that.
# make run  installs the wheel in a new environment, and tries it with no compiler on PATH.

UFUNCC ?= $(firstword $(abspath $(wildcard ../../build/bin/ufuncc)) ufuncc)
PYTHON ?= python3
BUILD ?= build

SOURCES := pyproject.toml setup.py src/kernels.c src/lineshapes/__init__.py src/lineshapes/py.typed
TOOLS := $(abspath $(BUILD))/tools/bin

.PHONY: wheel run clean
wheel: $(BUILD)/dist/ready

# It builds from a copy, because setuptools leaves files among the sources. auditwheel then adds
# the OpenMP library, and names the wheel for the oldest glibc that it runs on.
$(BUILD)/dist/ready: $(SOURCES) $(shell command -v $(UFUNCC)) $(TOOLS)/auditwheel
	rm -rf $(BUILD)/source $(BUILD)/plain $(@D)
	mkdir $(BUILD)/source && cp --parents $(SOURCES) $(BUILD)/source
	UFUNCC='$(UFUNCC)' $(TOOLS)/pip wheel -q --no-deps -w $(BUILD)/plain $(abspath $(BUILD))/source
	PATH='$(TOOLS)':"$$PATH" auditwheel repair -w $(@D) $(BUILD)/plain/*.whl
	@touch $@

$(TOOLS)/auditwheel:
	'$(PYTHON)' -m venv $(BUILD)/tools
	$(TOOLS)/pip install -q 'pip>=22.3' auditwheel patchelf

run: wheel
	'$(PYTHON)' -m venv --clear --without-pip $(BUILD)/clean
	$(TOOLS)/pip --python $(BUILD)/clean/bin/python install -q --no-compile $(BUILD)/dist/*.whl
	env -i PATH=$(BUILD)/clean/bin python -I try_wheel.py

clean:
	rm -rf $(BUILD)

export PIP_DISABLE_PIP_VERSION_CHECK := 1
