# Benchmarks. Each compares its results before it times, and prints ratios from one run.

BENCH_DIR := $(BUILD)/tests/bench

$(BENCH_DIR)/cpu_lib/libworkloads.a: tests/bench/workloads.c $(PRODUCT)
	@mkdir -p $(@D)
	$(RUN_UFUNCC) -Werror $< -o $@

$(BENCH_DIR)/gpu_lib/libworkloads.a: tests/bench/workloads.c $(PRODUCT)
	@mkdir -p $(@D)
	$(RUN_UFUNCC) -Werror --targets=cpu,parallel,cuda --cuda-arch=$(GPU_ARCH) $< -o $@

$(BENCH_DIR)/rows.o: $(BENCH_DIR)/cpu_lib/libworkloads.a
$(BENCH_DIR)/rows.o: private TEST_FLAGS = -O2 -fno-openmp-simd -Wno-unknown-pragmas -isystem $(BENCH_DIR)/cpu_lib
$(BENCH_DIR)/gpu.o: private TEST_FLAGS = $(CUDA_CFLAGS)

$(BENCH_DIR)/cpu: $(BENCH_DIR)/cpu.o $(BENCH_DIR)/rows.o $(BENCH_DIR)/measure.o $(BENCH_DIR)/cpu_lib/libworkloads.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $$($(UFUNCC) --libs) -o $@

$(BENCH_DIR)/gpu: $(BENCH_DIR)/gpu.o $(BENCH_DIR)/rows.o $(BENCH_DIR)/measure.o $(BENCH_DIR)/gpu_lib/libworkloads.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $$(NVCC='$(NVCC)' $(UFUNCC) --libs --targets=cuda) -o $@

TEST_PROGRAMS += $(BENCH_DIR)/cpu $(if $(NVCC),$(BENCH_DIR)/gpu)

.PHONY: run-bench run-bench-gpu
run-bench: $(BENCH_DIR)/cpu
	$<

run-bench-gpu: has-gpu $(BENCH_DIR)/gpu
	$(BENCH_DIR)/gpu
