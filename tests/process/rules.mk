# What parallel does to the process that it runs in, and what that does to it.

PROCESS_DIR := $(BUILD)/tests/process

$(PROCESS_DIR)/libprobes.a: tests/process/programs/probes.c $(PRODUCT)
	@mkdir -p $(@D)
	$(RUN_UFUNCC) -Werror --targets=$(TEST_TARGETS) $< -o $@

$(PROCESS_DIR)/steps: tests/process/programs/steps.c $(PROCESS_DIR)/libprobes.a
	$(COMPILE_TEST) $(LDFLAGS) -fopenmp -isystem $(@D) $< $(@D)/libprobes.a $$($(UFUNCC) --libs) -o $@

$(PROCESS_DIR)/run: $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/process/*.c)) $(TEST_SUPPORT)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(CHECK_LIBS) -pthread -o $@

TEST_PROGRAMS += $(PROCESS_DIR)/run $(PROCESS_DIR)/steps
CHECKS += check-process
C_CHECKS += check-process

check-process: $(PROCESS_DIR)/run $(PROCESS_DIR)/steps
	$(AS_USER) STEPS='$(abspath $(PROCESS_DIR))/steps' OMP_WAIT_POLICY=passive \
	    LSAN_OPTIONS=suppressions='$(CURDIR)/tests/targets/leaks.txt':print_suppressions=0 $<
