# Rules for GNU Make that build ufunc libraries and Python modules with ufuncc @VERSION@.
#
#     include $(shell ufuncc --makefile)
#     $(call ufunc_library,libshapes.a,shapes.c)    # or libshapes.so; also makes shapes.uf.h
#     $(call ufunc_module,shapes.so,shapes.c)       # also makes shapes.pyi
#
# Each call is a rule, which knows the headers that its sources include. It uses CC, CPPFLAGS, CFLAGS,
# LDFLAGS, AR, NVCC and PYTHON, and these, any of which can be set for one target:
#
#     UFUNC_TARGETS    as for --targets
#     UFUNCFLAGS       other options for ufuncc
#
# It gives:
#
#     UFUNC_CFLAGS     the flags to compile a program that calls a library
#     UFUNC_LIBS       the flags to link it, after the library
#     UFUNC_OUTPUTS    every file that the rules make, for `clean`

ifndef ufunc_home

ufunc_quote = '$(subst ','\'',$1)'
ufunc_space := $() $()

# This file is the last in MAKEFILE_LIST, where its path may be several words.
ufunc_home := $(shell path=$(call ufunc_quote,$(MAKEFILE_LIST)); \
    while [ ! -f "$$path" ] && rest=$$(expr "x$$path" : 'x[^ ]* \(.*\)'); do path=$$rest; done; \
    dirname "$$(dirname "$$(dirname "$$(realpath "$$path")")")")

UFUNCC ?= $(call ufunc_quote,$(ufunc_home)/bin/ufuncc)
UFUNC_TARGETS ?= cpu,parallel

ufunc_run = $(foreach tool,CC AR NVCC PYTHON,$(if $($(tool)),$(tool)=$(call ufunc_quote,$($(tool))))) \
    $(UFUNCC) --targets=$(UFUNC_TARGETS)

# A + lets ufuncc take its turns from Make's -j. It would also make it run under -n, -t and -q.
ufunc_shares_jobs = $(if $(strip $(foreach mode,n t q,$(findstring $(mode),$(firstword -$(MAKEFLAGS))))),,+)

UFUNC_CFLAGS = $(shell $(UFUNCC) --cflags)
UFUNC_LIBS = $(shell $(ufunc_run) $(UFUNCFLAGS) --libs)
UFUNC_OUTPUTS :=

# $1 is made from the sources $2 with the option $4, and $3 comes with it. One recipe makes both, so
# it runs once under -j. A static and a shared library may have the same header.
define ufunc_rules
$1: $2 $$(subst $$(ufunc_space),\ ,$$(ufunc_home))/bin/ufuncc $(if $(wildcard $3),,ufunc-output-is-missing)
	@mkdir -p $$(@D)
	$$(ufunc_shares_jobs)$$(ufunc_run) $4 $$(CPPFLAGS) $$(CFLAGS) -MMD -MP -MF $1.d -MT $1 $2 \
	    $(if $(filter %.a,$1),,$$(LDFLAGS)) $$(UFUNCFLAGS) -o $1
$3: $1 $(if $(filter $3,$(UFUNC_OUTPUTS)),,;)
UFUNC_OUTPUTS += $1 $3 $1.d
-include $(wildcard $1.d)
endef
.PHONY: ufunc-output-is-missing

ufunc_check = $(if $(and $(filter 1,$(words $1)),$(strip $2),$(if $3,,ok)),,$(error \
    $4 takes one output, a comma, and the sources; options go in UFUNCFLAGS))
ufunc_beside = $(patsubst ./%,%,$(dir $1)$2)

ufunc_library = $(call ufunc_check,$1,$2,$3,$0)$(eval $(call ufunc_rules,$(strip $1),$2,$(call \
    ufunc_beside,$1,$(patsubst lib%,%,$(basename $(notdir $1))).uf.h),))
ufunc_module = $(call ufunc_check,$1,$2,$3,$0)$(eval $(call ufunc_rules,$(strip $1),$2,$(call \
    ufunc_beside,$1,$(firstword $(subst ., ,$(notdir $1))).pyi),--python))

endif
