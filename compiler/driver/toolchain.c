#include "driver/toolchain.h"

#include "base/file.h"
#include "base/process.h"
#include "driver/flags.h"
#include "driver/query.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* A variable may hold a command with arguments, as in CC="ccache gcc", or one path with spaces. */
static Strings command_from(const char *variable, const char *otherwise)
{
    const char *value = getenv(variable);
    Strings words = split(value ? value : "", " \t");

    if (words.count == 0 || (words.count > 1 && find_program(value))) {
        const char *whole = words.count == 0 ? otherwise : value;
        words = (Strings){0};
        PUSH(words, whole);
    }
    return words;
}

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

static const char *resolved(const char *path)
{
    char buffer[PATH_MAX];
    return realpath(path, buffer) ? format("%s", buffer) : path;
}

static bool has_file(const char *directory, const char *name)
{
    return access(format("%s/%s", directory, name), R_OK) == 0;
}

/* nvcc knows where its libraries are: conda's are not beside it, and it may be a script. */
static const char *toolkit_of(Strings nvcc, bool verbose)
{
    static const char TOP[] = "#$ TOP=";
    Strings lines = ask(nvcc, split("--dryrun -E -x cu /dev/null", " "), verbose);

    EACH(line, lines)
        if (starts_with(line, TOP))
            return resolved(line + strlen(TOP));
    return "/usr/local/cuda";
}

static bool find_cuda(Toolchain *tools, bool needs_nvcc, bool verbose, Diag *diag)
{
    static const char USUAL[] = "/usr/local/cuda/bin/nvcc";

    tools->nvcc =
        command_from("NVCC", !find_program("nvcc") && find_program(USUAL) ? USUAL : "nvcc");
    const char *nvcc = find_program(tools->nvcc.items[0]);
    if (!nvcc && needs_nvcc) {
        diag_error(diag, NOWHERE,
                   "target cuda needs nvcc, and '%s' was not found; install the CUDA Toolkit, set "
                   "$NVCC, or use --targets=cudasim",
                   tools->nvcc.items[0]);
        return false;
    }
    tools->cuda_runtime = format("%s/libufunc_cuda.a", tools->lib);
    if (access(tools->cuda_runtime, R_OK) != 0) {
        diag_error(diag, NOWHERE,
                   "target cuda needs libufunc_cuda, but ufuncc was built without nvcc; build it "
                   "again with nvcc on PATH");
        return false;
    }
    const char *toolkit = toolkit_of(tools->nvcc, verbose);
    if (has_file(toolkit, "lib64/libcudart_static.a"))
        tools->cuda_lib = format("%s/lib64", toolkit);
    else if (has_file(toolkit, "lib/libcudart_static.a"))
        tools->cuda_lib = format("%s/lib", toolkit);
    return true;
}

/* The runtime for another machine is in a folder of lib that is named for it. */
static bool find_runtime(Toolchain *tools, const Options *options, Diag *diag)
{
    const char *name = tools->machine.name, *own = name ? format("%s/%s", tools->lib, name) : NULL;
    bool is_there = own && has_file(own, "libufunc.a");

    if (!is_there && !tools->machine.is_foreign)
        return true;
    if (options->product == PYTHON_MODULE || options->targets & TARGET_BIT(UF_CUDA))
        diag_error(diag, NOWHERE, "%s cannot be cross-compiled; build it on %s",
                   options->product == PYTHON_MODULE ? "a Python module" : "target cuda", name);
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
    return !links || (find_runtime(tools, options, diag) &&
                      (!(options->targets & TARGET_BIT(UF_CUDA)) ||
                       find_cuda(tools, compiles, options->verbose, diag)));
}

Strings compile_flags(const Toolchain *tools)
{
    Strings flags = {0};

    PUSH(flags, format("-I%s", tools->include));
    PUSH(flags, "-fopenmp-simd");
    return flags;
}

/* The CUDA runtime is linked statically, so that a library loads where there is no driver. */
static void push_system_libraries(Strings *flags, const Toolchain *tools, bool cuda)
{
    if (cuda && tools->cuda_lib)
        PUSH(*flags, format("-L%s", tools->cuda_lib));
    push_all(flags, split(cuda ? "-lcudart_static -lstdc++ -ldl -lrt -pthread -lm" : "-lm", " "));
}

/* With `whole`, even the parts that nothing calls. */
static Strings static_runtime(const Toolchain *tools, bool cuda, bool whole)
{
    Strings flags = split(whole ? "-Wl,--whole-archive" : "", " ");

    if (cuda)
        PUSH(flags, tools->cuda_runtime);
    PUSH(flags, format("%s/libufunc.a", tools->lib));
    if (whole)
        PUSH(flags, "-Wl,--no-whole-archive");
    PUSH(flags, format("%s/ufunc/openmp.ld", tools->lib));
    PUSH(flags, "-pthread");
    push_system_libraries(&flags, tools, cuda);
    return flags;
}

Strings link_flags(const Toolchain *tools, const Options *options)
{
    bool cuda = options->targets & TARGET_BIT(UF_CUDA);
    Strings flags = {0};

    if (options->static_runtime)
        return static_runtime(tools, cuda, false);
    PUSH(flags, format("-L%s", tools->lib));
    if (!options->omits_rpath && strchr(tools->lib, ',')) { /* -Wl would cut it there */
        PUSH(flags, "-Xlinker");
        PUSH(flags, format("-rpath=%s", tools->lib));
    } else if (!options->omits_rpath) {
        PUSH(flags, format("-Wl,-rpath,%s", tools->lib));
    }
    push_all(&flags, split(cuda ? "-lufunc_cuda -lufunc" : "-lufunc", " "));
    push_system_libraries(&flags, tools, cuda);
    return flags;
}

/* A library with the runtime inside stands in for libufunc.so: its users may call any part, and it
 * leaves hooks in the process, so it is never unloaded. */
Strings library_flags(const Toolchain *tools, const Options *options)
{
    if (!options->static_runtime)
        return link_flags(tools, options);

    Strings flags = static_runtime(tools, options->targets & TARGET_BIT(UF_CUDA), true);
    PUSH(flags, "-Wl,-z,nodelete");
    return flags;
}

/* The module's device arrays need the back end even if no ufunc does. */
Strings embedding_flags(const Toolchain *tools, unsigned targets)
{
    bool cuda = targets & TARGET_BIT(UF_CUDA);
    Strings flags = split(cuda ? "-Wl,-u,uf_cuda_backend" : "", " ");

    push_all(&flags, static_runtime(tools, cuda, false));
    return flags;
}
