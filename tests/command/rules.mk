# The command, run as a user would run it.

COMMAND_TEST := $(BUILD)/tests/command/run

$(BUILD)/tests/command/pruning.o: private TEST_FLAGS = -Icompiler

$(COMMAND_TEST): $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/command/*.c)) $(TEST_SUPPORT) \
        $(patsubst %,$(BUILD)/obj/compiler/%.o,driver/prune base/arena base/map base/text)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(CHECK_LIBS) -pthread -o $@

TEST_PROGRAMS += $(COMMAND_TEST)
CHECKS += check-command
C_CHECKS += check-command

check-command: $(COMMAND_TEST) $(PRODUCT)
	$(AS_USER) $<
