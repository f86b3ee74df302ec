# libFuzzer targets for the parsers. `make fuzz-NAME` runs one, and needs clang. `make check` replays
# inputs/NAME/, which holds the seeds and each input that once found a fault.

FUZZ := $(BUILD)/tests/fuzz
FUZZ_NAMES := $(notdir $(wildcard tests/fuzz/inputs/*))
FUZZ_SECONDS ?= 600
FUZZ_SUBJECTS := $(wildcard compiler/base/*.c compiler/tree/*.c compiler/front/signature.c) \
                 $(addprefix compiler/front/,annotation.c comments.c directives.c) compiler/emit/template.c

$(FUZZ)/%.o: private TEST_FLAGS = -Icompiler

$(FUZZ_NAMES:%=$(FUZZ)/replay-%): $(FUZZ)/replay-%: $(FUZZ)/%.o $(FUZZ)/replay.o \
        $(BUILD)/tests/support/suite.o $(FUZZ_SUBJECTS:%.c=$(BUILD)/obj/%.o)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(CHECK_LIBS) -pthread -lm -o $@

$(FUZZ_NAMES:%=$(FUZZ)/fuzz-%): $(FUZZ)/fuzz-%: tests/fuzz/%.c $(FUZZ_SUBJECTS)
	@mkdir -p $(@D)
	clang -std=c11 -D_GNU_SOURCE -O1 -g -fsanitize=fuzzer,address,undefined \
	    -fno-sanitize-recover=all -Icompiler -Iruntime/include -Itests $^ -lm -o $@

.PHONY: $(FUZZ_NAMES:%=fuzz-%)
$(FUZZ_NAMES:%=fuzz-%): fuzz-%: $(FUZZ)/fuzz-%
	@mkdir -p $(FUZZ)/corpus-$*
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=1024 -timeout=20 -artifact_prefix=$(FUZZ)/$*- \
	    $(FUZZ)/corpus-$* tests/fuzz/inputs/$*

$(FUZZ_NAMES:%=check-fuzz-%): check-fuzz-%: $(FUZZ)/replay-%
	$< tests/fuzz/inputs/$*/*

TEST_PROGRAMS += $(FUZZ_NAMES:%=$(FUZZ)/replay-%)
CHECKS += $(FUZZ_NAMES:%=check-fuzz-%)
C_CHECKS += $(FUZZ_NAMES:%=check-fuzz-%)
