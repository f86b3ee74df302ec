# make run: extracts spectra from a simulated exposure, and draws them in $(BUILD)/spectra.svg.
# It needs NumPy. It uses CuPy, and MPI through mpi4py, where they are installed.
#   RANKS=4                          more processes
#   MPIEXEC=                         one process, without MPI
#   PROFILER='nsys profile -t nvtx'  a timeline of its NVTX ranges

UFUNCC ?= $(firstword $(wildcard ../../build/bin/ufuncc) ufuncc)
NVCC ?= $(shell command -v nvcc)
PYTHON ?= python3
BUILD ?= build
MPIEXEC ?= $(shell '$(PYTHON)' -c 'import mpi4py' 2>/dev/null && command -v mpiexec)
RANKS ?= 2

GPU := ,cuda
TARGETS ?= cpu,parallel,cudasim$(if $(NVCC),$(GPU))

UFUNC_TARGETS = $(TARGETS)
include $(shell $(UFUNCC) --makefile)

$(call ufunc_module,$(BUILD)/optics.so,optics.c)

# Under "-m mpi4py", a rank that fails ends the others instead of leaving them waiting.
ON_RANKS = $(MPIEXEC) -n $(RANKS) '$(PYTHON)' -B -m mpi4py extract.py --mpi
ALONE = '$(PYTHON)' -B extract.py

.PHONY: run clean
run: $(BUILD)/optics.so
	PYTHONPATH="$(BUILD):$$PYTHONPATH" OMP_NUM_THREADS=$${OMP_NUM_THREADS:-1} \
	    $(PROFILER) $(if $(MPIEXEC),$(ON_RANKS),$(ALONE)) $(BUILD)/spectra.svg

clean:
	rm -rf $(BUILD)
