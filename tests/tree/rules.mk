# The verifier and the dump, on trees that are built by hand.

$(BUILD)/tests/tree/%.o: private TEST_FLAGS = -Icompiler

$(BUILD)/tests/tree/run: $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/tree/*.c)) $(TEST_SUPPORT) \
        $(filter $(BUILD)/obj/compiler/base/% $(BUILD)/obj/compiler/tree/%,$(COMPILER_OBJECTS))
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(CHECK_LIBS) -pthread -lm -o $@

check-tree: $(BUILD)/tests/tree/run
	$<

TEST_PROGRAMS += $(BUILD)/tests/tree/run
CHECKS += check-tree
C_CHECKS += check-tree
