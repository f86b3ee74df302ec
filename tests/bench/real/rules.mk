# make bench-real: elementwise functions in the style of real libraries, on one thread of x86-64,
# against a plain loop and, where it is installed, ISPC. ROWS='easing collatz' picks functions.
# row.h says how to add one.

ISPC ?= ispc

REAL := tests/bench/real
REAL_DIR := $(BUILD)/$(REAL)
REAL_ROWS := $(or $(ROWS),$(sort $(basename $(notdir $(wildcard $(REAL)/functions/*.c)))))

PLAIN_ARCH_avx2 := x86-64-v3
PLAIN_ARCH_avx512 := native

# ISPC is asked only when it is needed. Later versions have shorter names for the same targets.
ISPC_HELP := $(if $(filter bench-real,$(MAKECMDGOALS)),$(shell $(ISPC) --help 2>/dev/null))
ISPC_TARGETS_avx2 := $(if $(ISPC_HELP),avx2-i32x8 avx2-i32x16 avx2-i64x4)
ISPC_TARGETS_avx512 := $(if $(ISPC_HELP),$(addprefix avx512skx-, \
                           $(if $(findstring avx512skx-x16,$(ISPC_HELP)),x8 x16 x32,i32x8 i32x16 i16x32)))

$(REAL_DIR)/%/libours.so: $(REAL)/functions/%.c $(REAL)/row.h $(PRODUCT)
	@mkdir -p $(@D)
	$(call BRIEFLY,UF)$(RUN_UFUNCC) -Werror --targets=cpu --explain $< -o $@ >$(@D)/explain.txt

# Hidden visibility lets the loop inline the function, as it would in a program.
define PLAIN_RULE
$(REAL_DIR)/%/plain-$(1).so: $(REAL)/functions/%.c $(REAL)/row.h
	@mkdir -p $$(@D)
	$$(call BRIEFLY,CC)$(CC) -std=c11 $(WARNINGS) -O3 -march=$(PLAIN_ARCH_$(1)) -ffp-contract=off \
	    -fno-math-errno -Iruntime/include -fPIC -fvisibility=hidden -shared $$< -lm -o $$@
endef

define ISPC_RULE
$(REAL_DIR)/%/ispc-$(1).so: $(REAL)/functions/%.ispc $(REAL)/row.isph
	@mkdir -p $$(@D)
	$$(call BRIEFLY,ISPC)$(ISPC) -O3 --target=$(1) --opt=disable-fma --pic --wno-perf $$< -o $$(@:.so=.o)
	$(QUIETLY)$(CC) -shared $$(@:.so=.o) -lm -o $$@
endef

REAL_ISPC_TARGETS := $(ISPC_TARGETS_avx2) $(ISPC_TARGETS_avx512)
$(foreach isa,avx2 avx512,$(eval $(call PLAIN_RULE,$(isa))))
$(foreach target,$(REAL_ISPC_TARGETS),$(eval $(call ISPC_RULE,$(target))))

$(REAL_DIR)/race: $(REAL_DIR)/race.o $(RUNTIME)
	$(call BRIEFLY,LD)$(CC) $(CFLAGS) $(LDFLAGS) $< $(TEST_LIBS) -ldl -o $@

REAL_LIBRARIES := libours plain-avx2 plain-avx512 $(addprefix ispc-,$(REAL_ISPC_TARGETS))
REAL_RACE = UF_ISA=$(1) $< $(REAL_DIR) '$(ISPC_TARGETS_$(1))' $(REAL_ROWS)

bench-real: $(REAL_DIR)/race $(foreach row,$(REAL_ROWS),$(REAL_LIBRARIES:%=$(REAL_DIR)/$(row)/%.so))
	@$(if $(ISPC_HELP),,echo "SKIPPED: ISPC, since '$(ISPC)' was not found; ISPC= names it")
	@$(call REAL_RACE,avx2)
	@$(call REAL_RACE,avx512)

.PHONY: bench-real
TEST_PROGRAMS += $(REAL_DIR)/race

# make bench-erfa ERFA=FOLDER: all of ERFA's elementwise functions against the library itself.
# FOLDER is its src. ROWS='eraSeps eraNut80' picks functions, and UF_ISA=avx2 sets a ceiling.

# The whole takes minutes to build, so ROWS builds only those, in a folder of their own.
ERFA_OBJECTS := $(BUILD)/tests/bench/erfa
ERFA_DIR := $(ERFA_OBJECTS)$(if $(ROWS),/$(firstword $(shell echo '$(ROWS)' | cksum)))
ERFA_PARTS := $(if $(ROWS),1,1 2 3 4)
ERFA_SOURCES := $(if $(ERFA),$(filter-out $(addprefix %/,t_erfa_c.c t_erfa_c_extra.c erfaversion.c), \
                    $(wildcard $(ERFA)/*.c)))
ERFA_SCRIPT = $(PYTHON) -B tests/bench/erfa_library.py $(1) $(ERFA)/erfa.h $(ERFA_DIR) \
              $(words $(ERFA_PARTS)) $(ROWS)

ifneq ($(filter bench-erfa,$(MAKECMDGOALS)),)
$(if $(wildcard $(ERFA)/erfa.h),,$(error give ERFA=, the folder of ERFA's sources that has erfa.h))
endif

# It writes the parts too.
$(ERFA_DIR)/plain.c: tests/bench/erfa_library.py $(ERFA)/erfa.h
	@mkdir -p $(@D)
	$(call BRIEFLY,GEN)$(call ERFA_SCRIPT,write)

$(ERFA_DIR)/libpart%.so: $(ERFA_DIR)/plain.c $(ERFA_SOURCES) $(PRODUCT)
	$(call BRIEFLY,UF)$(RUN_UFUNCC) --targets=cpu --explain -I$(ERFA) $(@D)/part$*.c $(ERFA_SOURCES) \
	    -o $@ >$(@D)/part$*.txt

# With hidden visibility, its calls are as direct as in a static library.
$(ERFA_OBJECTS)/%.o: $(ERFA)/%.c
	@mkdir -p $(@D)
	$(QUIETLY)$(CC) -O2 -fPIC -fvisibility=hidden -c $< -o $@

$(ERFA_DIR)/plain.so: $(ERFA_DIR)/plain.c $(REAL)/erfa_call.c $(RUNTIME) \
                      $(ERFA_SOURCES:$(ERFA)/%.c=$(ERFA_OBJECTS)/%.o)
	$(call BRIEFLY,CC)$(CC) -O2 $(WARNINGS) -fPIC -shared -I$(ERFA) -Iruntime/include \
	    $(filter-out $(RUNTIME),$^) $(filter-out $(CHECK_LIBS),$(TEST_LIBS)) -lm -o $@

bench-erfa: $(ERFA_PARTS:%=$(ERFA_DIR)/libpart%.so) $(ERFA_DIR)/plain.so
	@$(call ERFA_SCRIPT,time)

.PHONY: bench-erfa
