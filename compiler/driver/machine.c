#include "driver/machine.h"

#include "driver/query.h"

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

static Strings predefined_macros(Strings cc, const Options *options)
{
    Strings flags = split("-dM -E -xc /dev/null", " ");

    EACH(flag, options->compiler)
        if (flag[1] == 'm' || ends_with(flag, "signed-char"))
            PUSH(flags, flag);
    return ask(cc, flags, options->verbose);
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
    Strings macros = predefined_macros(cc, options);

    /* A compiler that is missing, or refuses the flags, will be reported when it is needed. */
    *machine = (Machine){0};
    if (!has_string(macros, "#define __STDC__ 1"))
        return true;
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
    if (machine->is_foreign)
        PUSH(machine->model, format("--target=%s", machine->name));
    PUSH(machine->model,
         has_string(macros, "#define __CHAR_UNSIGNED__ 1") ? "-funsigned-char" : "-fsigned-char");
    if (has_string(macros, "#define __FLT128_MANT_DIG__ 113"))
        PUSH(machine->model, has_string(macros, "#define __LDBL_MANT_DIG__ 113")
                                 ? "-D_Float128=long double"
                                 : "-D_Float128=__float128");
    return true;
}
