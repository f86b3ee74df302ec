/* The cuda target: finding nvcc and the CUDA runtime, and compiling kernels for --cuda-arch. */
#include "base/file.h"
#include "driver/commands.h"
#include "driver/devices.h"
#include "driver/query.h"

#include <stdlib.h>
#include <unistd.h>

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

/* The CUDA runtime is linked statically, so that a library loads where there is no driver. */
static Strings libraries_in(const char *toolkit)
{
    Strings flags = {0};

    if (has_file(toolkit, "lib64/libcudart_static.a"))
        PUSH(flags, format("-L%s/lib64", toolkit));
    else if (has_file(toolkit, "lib/libcudart_static.a"))
        PUSH(flags, format("-L%s/lib", toolkit));
    push_words(&flags, "-lcudart_static -lstdc++ -ldl -lrt -pthread");
    return flags;
}

static bool find_cuda(Device *cuda, const Options *options, bool compiles, Diag *diag)
{
    static const char USUAL[] = "/usr/local/cuda/bin/nvcc";

    cuda->compiler =
        command_from("NVCC", !find_program("nvcc") && find_program(USUAL) ? USUAL : "nvcc");
    if (compiles && !find_program(cuda->compiler.items[0])) {
        diag_error(diag, NOWHERE,
                   "target cuda needs nvcc, and '%s' was not found; install the CUDA Toolkit, set "
                   "$NVCC, or use --targets=cudasim",
                   cuda->compiler.items[0]);
        return false;
    }
    if (access(cuda->archive, R_OK) != 0) {
        diag_error(diag, NOWHERE,
                   "target cuda needs libufunc_cuda, but ufuncc was built without nvcc; build it "
                   "again with nvcc on PATH");
        return false;
    }
    cuda->libraries = libraries_in(toolkit_of(cuda->compiler, options->verbose));
    return true;
}

/* PTX for the oldest architecture of a toolkit runs on every GPU that it supports. */
static Strings default_architectures(const Build *build, const Device *cuda)
{
    Strings known = ask(cuda->compiler, split("--list-gpu-arch", " "), build->options->verbose);
    const char *oldest = "compute_80";

    EACH(name, known)
        if (starts_with(name, "compute_") &&
            strtol(name + 8, NULL, 10) < strtol(oldest + 8, NULL, 10))
            oldest = name;
    return split(format("sm_80 sm_90 %s", oldest), " ");
}

static Strings nvcc_for(const Build *build, const Device *cuda, Strings architectures)
{
    Strings words = {0};

    push_all(&words, cuda->compiler);
    push_words(&words, "-c -w -Wno-deprecated-gpu-targets --threads 0 -Xcompiler -fPIC");
    EACH(name, architectures)
        PUSH(words, format("-gencode=arch=compute_%s,code=%s", strchr(name, '_') + 1, name));
    PUSH(words, format("-I%s", build->tools.include));
    return words;
}

static Command compiling_kernels(const Build *build, const Device *cuda, const char *source,
                                 const char *object)
{
    const Options *options = build->options;
    Strings asked = options->cuda_architectures;
    Strings words = nvcc_for(build, cuda, asked.count ? asked : default_architectures(build, cuda));

    /* The host compiler's flag does not reach device code. */
    push_words(&words, build->tools.machine.has_unsigned_char
                           ? "-Xcompiler=-funsigned-char -Xcicc=--unsigned_chars"
                           : "-Xcompiler=-fsigned-char -Xcicc=--signed_chars");
    push_words(&words, options->fp == FP_FAST ? "--use_fast_math" : "");
    push_words(&words, options->debug ? "-lineinfo" : "");
    push_files(&words, source, object);
    return (Command){.words = words};
}

/* Machine code runs on the later GPUs of its own generation, and PTX on all later ones. */
static bool is_covered(const char *wanted, Strings architectures)
{
    long number = strtol(strchr(wanted, '_') + 1, NULL, 10);

    EACH(name, architectures) {
        if (name[0] != wanted[0] || !strchr(name, '_'))
            continue;
        long own = strtol(strchr(name, '_') + 1, NULL, 10);
        if (own <= number && (starts_with(name, "compute_") || own / 10 == number / 10))
            return true;
    }
    return false;
}

static bool runtime_lacks_an_architecture(const Build *build)
{
    Text text = {0};

    read_file(format("%s/cuda/architectures", build->tools.binding), &text);
    EACH(name, build->options->cuda_architectures)
        if (!is_covered(name, split(string_of(&text), " \n")))
            return true;
    return false;
}

/* The runtime has kernels of its own. Where they do not suit --cuda-arch, they are compiled again,
 * into a copy of its archive. */
static bool fit_runtime(const Build *build, Device *cuda)
{
    static const char *const KERNELS[] = {"device/builtin.cu", "cuda/sort.cu"};
    const char *copy = in_scratch(build, "libufunc_cuda.a");
    Strings copying = split("cp", " "), replacing = {0};
    Commands commands = {0};

    if (!runtime_lacks_an_architecture(build))
        return true;
    PUSH(copying, cuda->archive);
    PUSH(copying, copy);
    PUSH(commands, {.words = copying});
    push_all(&replacing, build->tools.ar);
    PUSH(replacing, "rsD");
    PUSH(replacing, copy);
    for (int i = 0; i < COUNT_OF(KERNELS); i++) {
        Strings words = nvcc_for(build, cuda, build->options->cuda_architectures);
        const char *object =
            in_scratch(build, format("%s.o", without_suffix(base_name(KERNELS[i]))));
        PUSH(words, "-Xcompiler=-fvisibility=hidden");
        PUSH(words, format("-I%s", build->tools.binding));
        push_files(&words, format("%s/%s", build->tools.binding, KERNELS[i]), object);
        PUSH(commands, {.words = words});
        PUSH(replacing, object);
    }
    cuda->archive = copy;
    return run_tools(build, commands, "compiling the runtime's kernels") &&
           run_tool(build, replacing, "archiving");
}

const DeviceRecipe CUDA_RECIPE = {
    .find = find_cuda,
    .compiling = compiling_kernels,
    .is_slow = true,
    .fit_runtime = fit_runtime,
};
