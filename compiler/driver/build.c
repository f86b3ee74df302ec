#include "driver/build.h"

#include "base/file.h"
#include "base/process.h"
#include "driver/embed.h"
#include "driver/query.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void push_words(Strings *to, const char *words)
{
    push_all(to, split(words, " "));
}

static void push_files(Strings *to, const char *input, const char *output)
{
    PUSH(*to, input);
    PUSH(*to, "-o");
    PUSH(*to, output);
}

static const char *in_scratch(const Build *build, const char *name)
{
    return format("%s/%s", build->scratch, name);
}

/* A tool that fails has said why. `step` is what to add, if anything. */
static bool run(const Build *build, Commands commands, const char *step)
{
    int errors = build->diag->errors,
        failed = run_commands(commands, build->options->verbose, build->diag);

    if (failed >= 0 && step && build->diag->errors == errors)
        diag_error(build->diag, NOWHERE, "'%s' failed while %s",
                   commands.items[failed].words.items[0], step);
    return failed < 0;
}

static bool run_one(const Build *build, Strings words, const char *step)
{
    Command command = {.words = words};
    return run(build, (Commands){&command, 1, 1}, step);
}

/* Optimisation is left off, so that headers do not swap functions for their own inline versions. */
static Command preprocessing(const Build *build, const char *source, const char *output)
{
    Strings words = {0};

    push_all(&words, build->tools.cc);
    push_words(&words, "-E -D__UFUNCC__ -fopenmp-simd");
    EACH(flag, build->options->compiler)
        if (strchr("fmp", flag[1]) && !starts_with(flag, "-fsanitize"))
            PUSH(words, flag);
    push_all(&words, build->options->language);
    PUSH(words, format("-I%s/ufunc/shim", build->tools.include));
    push_all(&words, build->options->preprocessor);
    PUSH(words, format("-I%s", build->tools.include));
    PUSH(words, "-U_FORTIFY_SOURCE");
    if (build->diag->hides_warnings)
        PUSH(words, "-w");
    push_files(&words, source, output);
    return (Command){.words = words};
}

/* Only a regular file can be read twice. */
static bool is_utf16(const char *path)
{
    struct stat status;
    Text text;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && read_file(path, &text) &&
           (starts_with(string_of(&text), "\xff\xfe") || starts_with(string_of(&text), "\xfe\xff"));
}

bool preprocess(const Build *build, Sources *sources)
{
    Commands commands = {0};
    Text text;

    EACH(path, build->options->sources) {
        if (access(path, R_OK) != 0) {
            diag_error(build->diag, NOWHERE, "cannot read '%s': %s", path, strerror(errno));
            return false;
        }
        if (is_utf16(path)) {
            diag_error(build->diag, NOWHERE, "'%s' is in UTF-16; save it as UTF-8", path);
            return false;
        }
        PUSH(commands, preprocessing(build, path, in_scratch(build, format("%d.i", path_at))));
    }
    if (!run(build, commands, NULL))
        return false;
    EACH(path, build->options->sources) {
        if (!read_file(in_scratch(build, format("%d.i", path_at)), &text) ||
            text.length > INT_MAX / 2) {
            diag_error(build->diag, NOWHERE,
                       "the preprocessed text of '%s' is missing, or is over 1 GB", path);
            return false;
        }
        PUSH(*sources, new_source(path, expand_embeds(text)));
    }
    return true;
}

/* The user's flags come after our defaults and before our demands. Their -W flags have been applied
 * to their own code, and are not about ours. */
static Command compiling(const Build *build, const char *source, const char *object)
{
    static const char *const modes[] = {"-ffp-contract=off", "-ffp-contract=fast",
                                        "-ffp-contract=fast -funsafe-math-optimizations"};
    Strings words = {0};

    push_all(&words, build->tools.cc);
    push_words(&words, "-c -xc -std=gnu11 -O3");
    EACH(flag, build->options->compiler)
        if ((flag[1] != 'W' || starts_with(flag, "-Wa,")) && !equal(flag, "-O2"))
            PUSH(words, flag);
    push_all(&words, build->tools.machine.plain_c);
    push_words(&words, "-w -fPIC -fno-strict-aliasing -fno-math-errno -fno-trapping-math");
    push_words(&words, modes[build->options->fp]);
    EACH(name, build->linked.names)
        PUSH(words, format("-fno-builtin-%s", name));
    PUSH(words, format("-I%s", build->tools.include));
    PUSH(words, format("-ffile-prefix-map=%s/=", build->scratch));
    push_files(&words, source, object);
    return (Command){.words = words};
}

/* PTX for the oldest architecture of a toolkit runs on every GPU that it supports. */
static Strings default_architectures(const Build *build)
{
    Strings known = ask(build->tools.nvcc, split("--list-gpu-arch", " "), build->options->verbose);
    const char *oldest = "compute_80";

    EACH(name, known)
        if (starts_with(name, "compute_") &&
            strtol(name + 8, NULL, 10) < strtol(oldest + 8, NULL, 10))
            oldest = name;
    return split(format("sm_80 sm_90 %s", oldest), " ");
}

static Strings nvcc_for(const Build *build, Strings architectures)
{
    Strings words = {0};

    push_all(&words, build->tools.nvcc);
    push_words(&words, "-c -w -Wno-deprecated-gpu-targets --threads 0 -Xcompiler -fPIC");
    EACH(name, architectures)
        PUSH(words, format("-gencode=arch=compute_%s,code=%s", strchr(name, '_') + 1, name));
    PUSH(words, format("-I%s", build->tools.include));
    return words;
}

static Command compiling_kernels(const Build *build, const char *source, const char *object)
{
    const Options *options = build->options;
    Strings words =
        nvcc_for(build, options->cuda_architectures.count ? options->cuda_architectures
                                                          : default_architectures(build));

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

    if (!(build->options->targets & TARGET_BIT(UF_CUDA)))
        return false;
    read_file(format("%s/cuda/architectures", build->tools.binding), &text);
    EACH(name, build->options->cuda_architectures)
        if (!is_covered(name, split(string_of(&text), " \n")))
            return true;
    return false;
}

/* For a product that holds the runtime: points `tools` at a copy whose kernels suit --cuda-arch. */
static bool fit_runtime(const Build *build, Toolchain *tools)
{
    static const char *const KERNELS[] = {"device/builtin.cu", "cuda/sort.cu"};
    const char *copy = in_scratch(build, "libufunc_cuda.a");
    Strings copying = split("cp", " "), replacing = {0};
    Commands commands = {0};

    if (!runtime_lacks_an_architecture(build))
        return true;
    PUSH(copying, tools->cuda_runtime);
    PUSH(copying, copy);
    PUSH(commands, {.words = copying});
    push_all(&replacing, tools->ar);
    PUSH(replacing, "rsD");
    PUSH(replacing, copy);
    for (int i = 0; i < COUNT_OF(KERNELS); i++) {
        Strings words = nvcc_for(build, build->options->cuda_architectures);
        const char *object =
            in_scratch(build, format("%s.o", without_suffix(base_name(KERNELS[i]))));
        PUSH(words, "-Xcompiler=-fvisibility=hidden");
        push_files(&words, format("%s/%s", tools->binding, KERNELS[i]), object);
        PUSH(commands, {.words = words});
        PUSH(replacing, object);
    }
    tools->cuda_runtime = copy;
    return run(build, commands, "compiling the runtime's kernels") &&
           run_one(build, replacing, "archiving");
}

/* The command, less its output. `runtime` is the flags that bring in ours. */
static Strings linking(const Build *build, Strings objects, Strings runtime)
{
    Strings words = {0};

    push_all(&words, build->tools.cc);
    PUSH(words, "-shared");
    EACH(flag, build->options->compiler)
        if (flag[1] != 'W' && !is_one_of(flag, "-fpie -fPIE"))
            PUSH(words, flag);
    /* The loader would prefer the C library's function to the user's of the same name. */
    if (build->linked.names.count > 0)
        PUSH(words, "-Wl,-Bsymbolic-functions");
    push_all(&words, objects);
    push_all(&words, build->options->linker);
    push_all(&words, runtime);
    /* Each library keeps its copy of the CUDA runtime to itself. */
    PUSH(words, "-Wl,--exclude-libs,libcudart_static.a");
    return words;
}

static bool link_shared(const Build *build, Strings objects, Strings runtime, const char *path)
{
    Strings words = linking(build, objects, runtime);

    PUSH(words, "-o");
    PUSH(words, path);
    return run_one(build, words, "linking");
}

/* Like PyList_New, Py_IsInitialized or _Py_Dealloc. */
static bool is_pythons(const char *name)
{
    name += name[0] == '_';
    return starts_with(name, "Py") && (name[2] == '_' || (name[2] >= 'A' && name[2] <= 'Z'));
}

/* Python defines its own functions, and a sanitizer's library is loaded before it. Any other that
 * is missing would stop the import. */
static bool check_symbols(const Build *build, Strings objects, Strings runtime)
{
    Strings inputs = split("-Wl,-z,defs,--warn-unresolved-symbols", " ");

    push_all(&inputs, objects);
    Strings missing =
        undefined_names(linking(build, inputs, runtime), build->scratch, build->options->verbose);
    EACH(name, missing)
        if (!is_pythons(name) &&
            !(starts_with(name, "__") &&
              (strstr(name, "san_") || strstr(name, "sanitizer_") || strstr(name, "sancov"))))
            diag_error(
                build->diag, NOWHERE,
                "nothing defines '%s', so Python could not import the module; name the .c, .o, "
                ".a or .so file that has it, or add its -l",
                name);
    return build->diag->errors == 0;
}

/* An archive can hold the user's objects, but not their libraries. */
static bool archive(const Build *build, Strings objects, const char *path)
{
    Strings words = {0};

    unlink(path);
    push_all(&words, build->tools.ar);
    PUSH(words, "qcsD");
    PUSH(words, path);
    push_all(&words, objects);
    EACH(input, build->options->linker)
        if (ends_with(input, ".o") && input[0] != '-')
            PUSH(words, input);
    return run_one(build, words, "archiving");
}

static bool write_scratch(const Build *build, const char *path, const char *text)
{
    if (write_file(path, text, strlen(text)))
        return true;
    diag_error(build->diag, NOWHERE, "cannot write in '%s': %s", build->scratch, strerror(errno));
    return false;
}

/* Compiles the loops and kernels, alongside the commands in `others`. */
static bool compile_objects(const Build *build, const Emitted *emitted, Commands others,
                            Strings *objects)
{
    const char *host = in_scratch(build, "loops.c"), *device = in_scratch(build, "kernels.cu");
    unsigned targets = build->options->targets;
    Commands commands = {0};

    if (!write_scratch(build, host, emitted->host) ||
        !write_scratch(build, device, emitted->device))
        return false;
    if (targets & TARGET_BIT(UF_CUDA))
        PUSH(commands, compiling_kernels(build, device, in_scratch(build, "cuda.o")));
    PUSH(commands, compiling(build, host, in_scratch(build, "loops.o")));
    if (targets & TARGET_BIT(UF_CUDASIM))
        PUSH(commands, compiling(build, device, in_scratch(build, "cudasim.o")));
    EACH(other, others)
        PUSH(commands, other);
    EACH(command, commands)
        PUSH(*objects, command.words.items[command.words.count - 1]);
    return run(build, commands, "compiling the generated code (--emit shows it)");
}

bool build_library(const Build *build, const Emitted *emitted, const char *path)
{
    Toolchain tools = build->tools;
    Strings objects = {0};

    if (!compile_objects(build, emitted, (Commands){0}, &objects))
        return false;
    if (build->options->product == STATIC_LIBRARY)
        return archive(build, objects, path);
    if (build->options->static_runtime && !fit_runtime(build, &tools))
        return false;
    return link_shared(build, objects, library_flags(&tools, build->options), path);
}

/* Of the user's flags, only those for debugging concern the binding. */
static Command compiling_binding(const Build *build, const char *source, const char *object)
{
    Strings words = {0};

    push_all(&words, build->tools.cc);
    push_words(&words, "-c -std=gnu11 -O2 -DNDEBUG -w -fPIC -fvisibility=hidden");
    push_words(&words, "-fno-strict-aliasing -fno-plt");
    push_all(&words, build->tools.machine.plain_c);
    EACH(flag, build->options->compiler)
        if (flag[1] == 'g' || strstr(flag, "sanitize"))
            PUSH(words, flag);
    PUSH(words, format("-I%s", build->tools.binding));
    PUSH(words, format("-I%s", build->tools.include));
    push_all(&words, build->python_flags);
    PUSH(words, format("-ffile-prefix-map=%s/=", build->scratch));
    push_files(&words, source, object);
    return (Command){.words = words};
}

bool build_module(const Build *build, const Emitted *emitted, const char *contents,
                  const char *path)
{
    const char *source = in_scratch(build, "contents.c"), *exports = in_scratch(build, "exports");
    Command binding[] = {
        compiling_binding(build, format("%s/binding.c", build->tools.binding),
                          in_scratch(build, "binding.o")),
        compiling_binding(build, source, in_scratch(build, "contents.o")),
    };
    Toolchain tools = build->tools;
    Strings objects = {0};

    if (!write_scratch(build, source, contents) ||
        !write_scratch(build, exports,
                       format("{ global: PyInit_%s; local: *; };\n", build->options->name)) ||
        !compile_objects(build, emitted, (Commands){binding, COUNT_OF(binding), 0}, &objects) ||
        !fit_runtime(build, &tools))
        return false;
    Strings runtime = embedding_flags(&tools, build->options->targets);
    PUSH(runtime, "-Xlinker");
    PUSH(runtime, format("--version-script=%s", exports));
    return link_shared(build, objects, runtime, path) && check_symbols(build, objects, runtime);
}
