#include "driver/machine.h"

#include "driver/flags.h"
#include "driver/query.h"

#include <stdlib.h>

static const char *processor_of(const char *triple)
{
    return substring(triple, strcspn(triple, "-"));
}

/* clang says aarch64-unknown-linux-gnu where gcc says aarch64-linux-gnu. */
static const char *without_vendor(const char *triple)
{
    const char *system = strstr(triple, "-linux");
    return system ? format("%s%s", processor_of(triple), system) : triple;
}

/* The lines are its macros, and with them the command that it runs. */
static Strings ask_compiler(Strings cc, const Options *options)
{
    Strings flags = split("-v -dM -E -xc /dev/null", " ");

    push_all(&flags, options->language);
    EACH(flag, options->compiler)
        if (flag[1] == 'm' || flag[1] == 'f')
            PUSH(flags, flag);
    return ask(cc, flags, options->verbose);
}

/* These include what a script, a specs file or a configuration adds. */
static Strings flags_in_force(Strings lines)
{
    EACH(line, lines)
        if (line[0] == ' ' && (strstr(line, "/cc1 ") || strstr(line, " -cc1 ")))
            return split(line, " \"");
    return (Strings){0};
}

/* 0 if it is not defined. */
static long value_of(Strings macros, const char *name)
{
    const char *start = format("#define %s ", name);

    EACH(line, macros)
        if (starts_with(line, start))
            return strtol(line + strlen(start), NULL, 10);
    return 0;
}

/* Whether -fNAME is given, and no -fno-NAME after it. */
static bool is_on(Strings flags, const char *name)
{
    bool on = false;

    EACH(flag, flags)
        if (is_one_of(flag, format("-f%s -fno-%s", name, name)))
            on = !starts_with(flag, "-fno-");
    return on;
}

static int year_of_standard(Strings macros)
{
    long year = value_of(macros, "__STDC_VERSION__") / 100;
    /* Before these, -std=c2x had none of the new keywords. */
    bool has_c23 = value_of(macros, "__clang_major__") >= 15 || value_of(macros, "__GNUC__") >= 13;

    if (year > 2017)
        return has_c23 ? 2023 : 2017;
    return year < 1999 ? 1989 : (int)year;
}

static void find_dialect(Machine *machine, Strings macros, Strings flags)
{
    Dialect *dialect = &machine->dialect;
    const struct {
        const char *name;
        bool is_on;
    } changes[] = {
        {"short-enums", is_on(flags, "short-enums")},
        {"short-wchar", value_of(macros, "__SIZEOF_WCHAR_T__") == 2},
        {"gnu89-inline", value_of(macros, "__GNUC_GNU_INLINE__") != 0},
        {"ms-extensions", is_on(flags, "ms-extensions")},
    };

    dialect->year = year_of_standard(macros);
    dialect->is_strict = value_of(macros, "__STRICT_ANSI__") != 0;
    dialect->zeroes_locals = has_string(flags, "-fhardened");
    EACH(flag, flags)
        if (starts_with(flag, "-ftrivial-auto-var-init="))
            dialect->zeroes_locals = ends_with(flag, "=zero");
    if (machine->is_foreign)
        PUSH(dialect->flags, format("--target=%s", machine->name));
    PUSH(dialect->flags, machine->has_unsigned_char ? "-funsigned-char" : "-fsigned-char");
    if (value_of(macros, "__FLT128_MANT_DIG__") == 113)
        PUSH(dialect->flags, value_of(macros, "__LDBL_MANT_DIG__") == 113
                                 ? "-D_Float128=long double"
                                 : "-D_Float128=__float128");
    if (has_string(flags, "-fno-asm") || has_string(flags, "-fno-gnu-keywords"))
        PUSH(dialect->flags, "-fno-asm");
    for (int i = 0; i < COUNT_OF(changes); i++) {
        if (changes[i].is_on) {
            PUSH(dialect->flags, format("-f%s", changes[i].name));
            PUSH(machine->plain_c, format("-fno-%s", changes[i].name));
        }
    }
}

static const char *fault_in(Strings macros)
{
    if (!has_string(macros, "#define __LP64__ 1"))
        return "pointers or longs that are not 64 bits wide";
    if (!has_string(macros, "#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__"))
        return "big-endian numbers";
    if (!has_string(macros, "#define __SIZEOF_LONG_DOUBLE__ 16"))
        return "a long double that is not 16 bytes wide";
    return NULL;
}

bool find_machine(Machine *machine, Strings cc, const Options *options, Diag *diag)
{
    Strings macros = ask_compiler(cc, options), flags = flags_in_force(macros);

    /* A compiler that is missing, or refuses the flags, will be reported when it is needed. */
    *machine = (Machine){.dialect.year = 2017};
    if (!has_string(macros, "#define __STDC__ 1"))
        return true;
    EACH(flag, flags) {
        if (kind_of_flag(flag) == FLAG_REFUSED) {
            refuse_flag(flag, format("'%s'", join(cc, " ")), diag);
            return false;
        }
    }
    if (fault_in(macros)) {
        diag_error(diag, NOWHERE, "'%s' compiles for a machine with %s, which ufuncc cannot do",
                   join(cc, " "), fault_in(macros));
        return false;
    }
    Strings lines = ask(cc, split("-dumpmachine", " "), options->verbose);
    EACH(line, lines)
        if (strchr(line, '-') && !strchr(line, ' '))
            machine->name = without_vendor(line);
    machine->is_foreign =
        machine->name && !equal(processor_of(machine->name), processor_of(UFUNCC_MACHINE));
    machine->is_clang = value_of(macros, "__clang__") != 0;
    machine->has_unsigned_char = value_of(macros, "__CHAR_UNSIGNED__") != 0;
    machine->wraps = has_string(flags, "-fwrapv") || has_string(flags, "-fno-strict-overflow");
    find_dialect(machine, macros, flags);
    return true;
}
