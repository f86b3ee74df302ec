# The template engine, by itself.

TEMPLATES_TEST := $(BUILD)/tests/templates/run

$(BUILD)/tests/templates/%.o: private TEST_FLAGS = -Icompiler

$(TEMPLATES_TEST): $(BUILD)/tests/templates/engine.o $(TEST_SUPPORT) \
                   $(filter $(BUILD)/obj/compiler/base/% %/emit/template.o,$(COMPILER_OBJECTS))
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(CHECK_LIBS) -pthread -o $@

TEST_PROGRAMS += $(TEMPLATES_TEST)
CHECKS += check-templates
C_CHECKS += check-templates

check-templates: $(TEMPLATES_TEST)
	$<
