#include "driver/build.h"

#include "base/file.h"
#include "driver/binding.h"
#include "driver/cache.h"
#include "driver/commands.h"
#include "driver/debugging.h"
#include "driver/devices.h"
#include "driver/embed.h"
#include "driver/outputs.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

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

bool preprocess(const Build *build, Strings paths, Sources *sources)
{
    Commands commands = {0};
    Text text;

    EACH(path, paths) {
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
    if (!run_tools(build, commands, NULL))
        return false;
    EACH(path, paths) {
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

ReadOptions reading_options(Build *build, Sources sources)
{
    const Options *options = build->options;
    ReadOptions reading = {.flags = options->compiler,
                           .dialect = build->tools.machine.dialect,
                           .stand_ins = format("%s/ufunc/shim/stand_ins.h", build->tools.include),
                           .scratch = build->scratch,
                           .verbose = options->verbose};

    push_all(&reading.compiler, build->tools.cc);
    push_all(&reading.compiler, options->language);
    build->linked = find_linked(&build->tools, options, sources, build->scratch);
    reading.linked_names = build->linked.names;
    reading.overriding_names = build->linked.overriding;
    return reading;
}

/* For a product that holds the runtime: points `tools` at archives that suit the options. */
static bool fit_runtime(const Build *build, Toolchain *tools)
{
    tools->devices = (Devices){0};
    EACH(device, build->tools.devices) {
        if (device.recipe->fit_runtime && !device.recipe->fit_runtime(build, &device))
            return false;
        PUSH(tools->devices, device);
    }
    return true;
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
    return run_tool(build, words, "linking");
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
    Strings inputs = split("-s -Wl,-z,defs,--warn-unresolved-symbols", " ");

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
    return run_tool(build, words, "archiving");
}

static Command compiling_for(const Build *build, const Device *device, const char *source)
{
    const char *object = in_scratch(build, format("%s.o", device->target->name));
    return device->recipe->compiling(build, device, source, object);
}

/* Compiles the loops and kernels, alongside the commands in `others`. */
static bool compile_objects(const Build *build, const Emitted *emitted, Commands others,
                            Strings *objects)
{
    const char *kernels = in_scratch(build, "kernels.cu");
    Commands commands = {0};

    if (!write_draft(kernels, emitted->device, build->diag))
        return false;
    EACH(device, build->tools.devices)
        if (device.recipe->is_slow)
            PUSH(commands, compiling_for(build, &device, kernels));
    EACH(text, emitted->host) {
        const char *stem = in_scratch(build, text_at > 0 ? format("loops_%d", text_at) : "loops");
        if (!write_draft(format("%s.c", stem), text, build->diag))
            return false;
        PUSH(commands, compiling_loops(build, stem));
    }
    EACH(device, build->tools.devices)
        if (!device.recipe->is_slow)
            PUSH(commands, compiling_for(build, &device, kernels));
    EACH(other, others)
        PUSH(commands, other);
    EACH(command, commands)
        PUSH(*objects, command.words.items[command.words.count - 1]);
    bool worked = run_tools(build, commands, "compiling the generated code (--emit shows it)");
    for (int i = 0; worked && build->options->debug && i < objects->count; i++)
        worked = restore_user_names(objects->items[i], &emitted->user_names, build->diag);
    return worked;
}

/* A linker takes from an archive only the objects that something names, and would leave out a
 * unit that has constructors or weak definitions for the others. */
static bool join_units(const Build *build, Strings *objects)
{
    const char *joined = in_scratch(build, "units.o");
    Strings words = {0}, others = {0};

    push_all(&words, build->tools.cc);
    push_words(&words, "-r -nostdlib");
    EACH(flag, build->options->compiler)
        if (starts_with(flag, "-flto") || starts_with(flag, "-m"))
            PUSH(words, flag);
    EACH(object, *objects) {
        Strings *list = starts_with(base_name(object), "loops") ? &words : &others;
        PUSH(*list, object);
    }
    PUSH(others, joined);
    PUSH(words, "-o");
    PUSH(words, joined);
    *objects = others;
    return run_tool(build, words, "joining the objects");
}

bool build_library(const Build *build, const Emitted *emitted, const char *path)
{
    Toolchain tools = build->tools;
    Strings objects = {0};

    if (!compile_objects(build, emitted, (Commands){0}, &objects))
        return false;
    if (build->options->product == STATIC_LIBRARY)
        return (emitted->host.count == 1 || join_units(build, &objects)) &&
               archive(build, objects, path);
    if (build->options->static_runtime && !fit_runtime(build, &tools))
        return false;
    return link_shared(build, objects, library_flags(&tools, build->options), path);
}

/* Compiles a module's `contents` beside its loops, and the binding too unless the cache has it. */
static bool compile_module(const Build *build, const Emitted *emitted, const char *contents,
                           Strings *objects)
{
    const char *source = in_scratch(build, "contents.c"), *text = in_scratch(build, "binding.i"),
               *binding = in_scratch(build, "binding.o"), *key = preprocess_binding(build, text);
    Commands commands = {0};

    if (!key || !write_draft(source, contents, build->diag))
        return false;
    bool is_kept = fetch_from_cache(key, binding);
    PUSH(commands, compiling_binding(build, source, in_scratch(build, "contents.o")));
    if (!is_kept)
        PUSH(commands, compiling_binding(build, text, binding));
    if (!compile_objects(build, emitted, commands, objects))
        return false;
    if (is_kept)
        PUSH(*objects, binding);
    else
        keep_in_cache(key, binding);
    return true;
}

bool build_module(const Build *build, const Emitted *emitted, const char *contents,
                  const char *path)
{
    const char *exports = in_scratch(build, "exports");
    Toolchain tools = build->tools;
    Strings objects = {0};

    if (!write_draft(exports, format("{ global: PyInit_%s; local: *; };\n", build->options->name),
                     build->diag) ||
        !compile_module(build, emitted, contents, &objects) || !fit_runtime(build, &tools))
        return false;
    Strings runtime = embedding_flags(&tools);
    PUSH(runtime, "-Xlinker");
    PUSH(runtime, format("--version-script=%s", exports));
    return link_shared(build, objects, runtime, path) && check_symbols(build, objects, runtime);
}
