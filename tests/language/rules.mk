# The C that ufuncc accepts, and that it means on every target what it means to gcc.

LANGUAGE := $(BUILD)/tests/language
PROGRAMS := $(sort $(wildcard tests/language/programs/*.c))
PROGRAM_HEADERS := $(wildcard tests/language/programs/*.h)
REFERENCE = gcc -O0 -ffp-contract=off -shared -fPIC -Wl,-Bsymbolic -Iruntime/include \
            -Itests/language/programs

$(LANGUAGE)/differential: $(LANGUAGE)/differential.o $(TEST_SUPPORT) $(RUNTIME)
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(TEST_LIBS) -ldl -o $@

$(LANGUAGE)/programs-reference.so: $(PROGRAMS) $(PROGRAM_HEADERS)
	@mkdir -p $(@D)
	$(REFERENCE) $(WARNINGS) $(PROGRAMS) -lm -o $@

$(LANGUAGE)/libprograms.so: $(PROGRAMS) $(PROGRAM_HEADERS) $(UFUNCC) $(RUNTIME)
	@mkdir -p $(@D)
	$(RUN_UFUNCC) --targets=cpu,cudasim $(PROGRAMS) -o $@

check-programs: $(addprefix $(LANGUAGE)/,differential programs-reference.so libprograms.so)
	$^ cpu,cudasim $(PROGRAMS)

$(LANGUAGE)/gpu/libprograms.so: $(PROGRAMS) $(PROGRAM_HEADERS) $(PRODUCT)
	@mkdir -p $(@D)
	$(RUN_UFUNCC) --targets=cuda --cuda-arch=$(GPU_ARCH) -w $(PROGRAMS) -o $@

check-programs-gpu: $(addprefix $(LANGUAGE)/,differential programs-reference.so gpu/libprograms.so)
	CK_FORK=no $(GPU_WRAPPER) $^ cuda $(PROGRAMS)

GPU_CHECKS += check-programs-gpu
TEST_PROGRAMS += $(LANGUAGE)/differential
CHECKS += check-programs
C_CHECKS += check-programs
