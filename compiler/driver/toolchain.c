#include "driver/toolchain.h"

#include "base/file.h"
#include "driver/commands.h"
#include "driver/devices.h"
#include "driver/flags.h"

/* The flags in $CC are held to the rules of those on the command line. */
static bool find_compiler(Toolchain *tools, const Options *options, Diag *diag)
{
    Strings words = command_from("CC", "cc");

    EACH(word, words) {
        bool is_value =
            word_at > 0 && is_one_of(words.items[word_at - 1], "-mllvm -Xclang -Xlinker");
        bool is_flag = !is_value && (starts_with(word, "-f") || starts_with(word, "-m")) &&
                       !is_one_of(word, "-m -mllvm");
        FlagKind kind = is_flag ? kind_of_flag(word) : FLAG_CODE;
        if (kind == FLAG_UNKNOWN || kind == FLAG_REFUSED) {
            refuse_flag(word, "$CC", diag);
            return false;
        }
        if (kind != FLAG_MOOT)
            PUSH(tools->cc, equal(word, "-Ofast") ? "-O3" : word);
    }
    push_all(&tools->cc, options->driver);
    return find_machine(&tools->machine, tools->cc, options, diag);
}

/* What the options ask for that can be built only for this machine, or NULL. Of the runtime,
 * libufunc alone is cross-compiled. */
static const char *native_only(const Options *options)
{
    Targets targets = targets_in(options->targets);

    if (options->product == PYTHON_MODULE)
        return "a Python module";
    EACH(target, targets)
        if (target->has_own_library)
            return format("target %s", target->name);
    return NULL;
}

/* The runtime for another machine is in a folder of lib that is named for it. */
static bool find_runtime(Toolchain *tools, const Options *options, Diag *diag)
{
    const char *name = tools->machine.name, *own = name ? format("%s/%s", tools->lib, name) : NULL;
    bool is_there = own && has_file(own, "libufunc.a");

    if (!is_there && !tools->machine.is_foreign)
        return true;
    const char *refused = native_only(options);
    if (refused)
        diag_error(diag, NOWHERE, "%s cannot be cross-compiled; build it on %s", refused, name);
    else if (!is_there)
        diag_error(diag, NOWHERE,
                   "'%s' compiles for %s, and there is no runtime for that in '%s'; in ufuncc's "
                   "source, run 'make CROSS=%s', or 'make install CROSS=%s'",
                   join(tools->cc, " "), name, tools->lib, name, name);
    tools->lib = own;
    return diag->errors == 0;
}

bool find_toolchain(Toolchain *tools, const Options *options, Diag *diag)
{
    const char *prefix = directory_of(directory_of(resolved("/proc/self/exe")));
    bool compiles = !only_prints(options) && options->output && options->product != SOURCES;
    bool links = compiles || options->wants_libs;

    *tools = (Toolchain){.include = format("%s/include", prefix),
                         .lib = format("%s/lib", prefix),
                         .binding = format("%s/lib/ufunc", prefix),
                         .makefile = format("%s/share/ufuncc/ufunc.mk", prefix),
                         .ar = command_from("AR", "ar"),
                         .python = command_from("PYTHON", "python3")};
    if (!has_file(tools->include, "ufunc.h")) {
        diag_error(
            diag, NOWHERE,
            "cannot find '%s/ufunc.h'; ufuncc must stay beside its include and lib directories",
            tools->include);
        return false;
    }
    if ((links || !only_prints(options)) && !find_compiler(tools, options, diag))
        return false;
    return !links ||
           (find_runtime(tools, options, diag) && find_devices(tools, options, compiles, diag));
}

Strings compile_flags(const Toolchain *tools)
{
    Strings flags = {0};

    PUSH(flags, format("-I%s", tools->include));
    PUSH(flags, "-fopenmp-simd");
    return flags;
}

static void push_system_libraries(Strings *flags, const Toolchain *tools)
{
    EACH(device, tools->devices)
        push_all(flags, device.libraries);
    PUSH(*flags, "-lm");
}

/* With `whole`, even the parts that nothing calls. */
static Strings static_runtime(const Toolchain *tools, bool whole)
{
    Strings flags = split(whole ? "-Wl,--whole-archive" : "", " ");

    EACH(device, tools->devices)
        if (device.target->has_own_library)
            PUSH(flags, device.archive);
    PUSH(flags, format("%s/libufunc.a", tools->lib));
    if (whole)
        PUSH(flags, "-Wl,--no-whole-archive");
    PUSH(flags, format("%s/ufunc/openmp.ld", tools->lib));
    PUSH(flags, "-pthread");
    push_system_libraries(&flags, tools);
    return flags;
}

Strings link_flags(const Toolchain *tools, const Options *options)
{
    Strings flags = {0};

    if (options->static_runtime)
        return static_runtime(tools, false);
    PUSH(flags, format("-L%s", tools->lib));
    if (!options->omits_rpath && strchr(tools->lib, ',')) { /* -Wl would cut it there */
        PUSH(flags, "-Xlinker");
        PUSH(flags, format("-rpath=%s", tools->lib));
    } else if (!options->omits_rpath) {
        PUSH(flags, format("-Wl,-rpath,%s", tools->lib));
    }
    EACH(device, tools->devices)
        if (device.target->has_own_library)
            PUSH(flags, format("-lufunc_%s", device.target->name));
    PUSH(flags, "-lufunc");
    push_system_libraries(&flags, tools);
    return flags;
}

/* A library with the runtime inside stands in for libufunc.so: its users may call any part, and it
 * leaves hooks in the process, so it is never unloaded. */
Strings library_flags(const Toolchain *tools, const Options *options)
{
    if (!options->static_runtime)
        return link_flags(tools, options);

    Strings flags = static_runtime(tools, true);
    PUSH(flags, "-Wl,-z,nodelete");
    return flags;
}

/* The module's device arrays need the back end even if no ufunc does. */
Strings embedding_flags(const Toolchain *tools)
{
    Strings flags = {0};

    EACH(device, tools->devices)
        if (device.target->has_own_library)
            PUSH(flags, format("-Wl,-u,uf_%s_backend", device.target->name));
    push_all(&flags, static_runtime(tools, false));
    return flags;
}
