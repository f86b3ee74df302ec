# The command, run as a user would run it.

COMMAND_TEST := $(BUILD)/tests/command/run

$(COMMAND_TEST): $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/command/*.c)) $(TEST_SUPPORT)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(CHECK_LIBS) -pthread -o $@

TEST_PROGRAMS += $(COMMAND_TEST)
CHECKS += check-command
C_CHECKS += check-command

check-command: $(COMMAND_TEST) $(PRODUCT)
	$(AS_USER) $<
