# The runtime and its headers. Included by the top Makefile.

RUNTIME_FLAGS := -Iruntime -fPIC -fvisibility=hidden -fopenmp -ffp-contract=off
RUNTIME_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(addprefix runtime/,core/*.c methods/*.c host/*.c device/*.c cudasim/*.c))) \
                   $(BUILD)/obj/runtime/cudasim/builtin.o
CUDA_OBJECTS := $(addprefix $(BUILD)/obj/runtime/cuda/,backend.o context.o interop.o memory.o builtin.o sort.o)
CUDA_CFLAGS := -isystem $(CUDA_HOME)/include
CUDA_LIBS := -L$(CUDA_HOME)/lib64 -L$(CUDA_HOME)/lib -lcudart_static -lstdc++ -ldl -lrt -pthread

HEADERS := $(patsubst runtime/%,$(BUILD)/%,$(shell find runtime/include -name '*.h'))
LIBRARIES := libufunc $(if $(NVCC),libufunc_cuda)
# The Python binding is compiled with each module, so it is kept as source, with the headers it uses.
BINDING := $(BUILD)/lib/ufunc/binding.c $(BUILD)/lib/ufunc/openmp.ld \
           $(patsubst runtime/%,$(BUILD)/lib/ufunc/%,$(wildcard runtime/core/*.h runtime/methods/methods.h runtime/python/*.h))
RUNTIME := $(HEADERS) $(BINDING) $(foreach suffix,.a .so,$(LIBRARIES:%=$(BUILD)/lib/%$(suffix)))

$(BUILD)/include/%: runtime/include/%
	@mkdir -p $(@D)
	cp $< $@

$(BUILD)/lib/ufunc/%.h: runtime/%.h
	@mkdir -p $(@D)
	cp $< $@

$(BUILD)/lib/ufunc/binding.c: $(sort $(wildcard runtime/python/*.c))
	@mkdir -p $(@D)
	awk 'FNR == 1 { print "#line 1 \"" FILENAME "\"" } { print }' $^ >$@

# A module must link the OpenMP library that the runtime was compiled for, whichever compiler links it.
$(BUILD)/lib/ufunc/openmp.ld: $(BUILD)/lib/libufunc.so.1
	@mkdir -p $(@D)
	ldd $< | sed -n 's/^[[:space:]]*lib[a-z]*omp[^ ]* => \(.*\) (0x.*/INPUT("\1")/p' >$@

$(BUILD)/obj/runtime/%.o: runtime/%.c
	@mkdir -p $(@D)
	$(COMPILE) $(RUNTIME_FLAGS) -c $< -o $@

$(BUILD)/obj/runtime/host/convert.o: RUNTIME_FLAGS += -ftree-vectorize
$(CUDA_OBJECTS): RUNTIME_FLAGS += $(CUDA_CFLAGS)

$(BUILD)/obj/runtime/cudasim/builtin.o: runtime/device/builtin.cu
	@mkdir -p $(@D)
	$(COMPILE) $(RUNTIME_FLAGS) -xc -c $< -o $@

# Like a generated library by default: code for two architectures, and PTX for any other.
$(BUILD)/obj/runtime/cuda/builtin.o: runtime/device/builtin.cu
$(BUILD)/obj/runtime/cuda/sort.o: runtime/cuda/sort.cu
$(BUILD)/obj/runtime/cuda/builtin.o $(BUILD)/obj/runtime/cuda/sort.o:
	@mkdir -p $(@D)
	oldest=$$($(NVCC) --list-gpu-arch | sort -V | head -n 1); \
	$(NVCC) -Iruntime/include -Xcompiler -fPIC,-fvisibility=hidden --threads 0 -MMD -MP -gencode=arch=$$oldest,code=$$oldest \
	    -gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=sm_90 -c $(filter %.cu,$^) -o $@

$(BUILD)/lib/libufunc.a: $(RUNTIME_OBJECTS)
$(BUILD)/lib/libufunc_cuda.a: $(CUDA_OBJECTS)
$(BUILD)/lib/%.a:
	@mkdir -p $(@D)
	rm -f $@
	$(AR) qcsD $@ $^

# Both leave hooks in the process (threads, fork handlers, the back end), so they are never unloaded.
LINK_RUNTIME = $(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F) -Wl,-z,nodelete -o $@

$(BUILD)/lib/libufunc.so.1: $(RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	$(LINK_RUNTIME) $^ -fopenmp -pthread -lm

$(BUILD)/lib/libufunc_cuda.so.1: $(CUDA_OBJECTS) $(BUILD)/lib/libufunc.so.1
	$(LINK_RUNTIME) $^ -Wl,-rpath,'$$ORIGIN' -Wl,--exclude-libs,libcudart_static.a $(CUDA_LIBS)

$(BUILD)/lib/%.so: $(BUILD)/lib/%.so.1
	ln -sf $(<F) $@
