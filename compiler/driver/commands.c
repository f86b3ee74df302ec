#include "driver/commands.h"

#include "base/file.h"
#include "driver/prune.h"

#include <errno.h>
#include <stdlib.h>

Strings command_from(const char *variable, const char *otherwise)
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

void push_words(Strings *to, const char *words)
{
    push_all(to, split(words, " "));
}

void push_files(Strings *to, const char *input, const char *output)
{
    PUSH(*to, input);
    PUSH(*to, "-o");
    PUSH(*to, output);
}

const char *in_scratch(const Build *build, const char *name)
{
    return format("%s/%s", build->scratch, name);
}

/* The user's flags come after our defaults and before our demands. Their -W flags have been applied
 * to their own code, and are not about ours. */
static Command for_generated_c(const Build *build, const char *action, const char *level,
                               const char *input, const char *output)
{
    static const char *const modes[] = {"-ffp-contract=off", "-ffp-contract=fast",
                                        "-ffp-contract=fast -funsafe-math-optimizations"};
    Strings words = {0};

    push_all(&words, build->tools.cc);
    push_words(&words, action);
    PUSH(words, "-std=gnu11");
    PUSH(words, level);
    EACH(flag, build->options->compiler)
        if ((flag[1] != 'W' || starts_with(flag, "-Wa,")) && !equal(flag, "-O2"))
            PUSH(words, flag);
    push_all(&words, build->tools.machine.plain_c);
    push_words(&words, "-w -fPIC -fno-strict-aliasing -fno-math-errno -fno-trapping-math");
    push_words(&words, modes[build->options->fp]);
    if (build->options->debug) /* so that debugging.c can rewrite them */
        PUSH(words, "-gz=none");
    EACH(name, build->linked.names)
        PUSH(words, format("-fno-builtin-%s", name));
    PUSH(words, format("-I%s", build->tools.include));
    PUSH(words, format("-ffile-prefix-map=%s/=", build->scratch));
    push_files(&words, input, output);
    return (Command){.words = words};
}

Command compiling_as_c(const Build *build, const char *level, const char *source,
                       const char *object)
{
    return for_generated_c(build, "-c -xc", level, source, object);
}

static bool prune_file(const char *path, Diag *diag)
{
    void *others = arena_set_aside(); /* it takes megabytes, and a program may have many */
    Text text;
    bool worked = read_file(path, &text);

    if (worked) {
        text = pruned(string_of(&text));
        worked = write_file(path, string_of(&text), text.length);
    }
    int error = errno;
    arena_take_back(others);
    if (!worked)
        diag_error(diag, NOWHERE, "cannot rewrite '%s': %s", path, strerror(error));
    return worked;
}

Command compiling_loops(const Build *build, const char *stem)
{
    /* Only messages need to know which macro a token came from. */
    const char *action = build->tools.machine.is_clang ? "-E" : "-E -ftrack-macro-expansion=0";
    const char *text = format("%s.i", stem);
    Command *first = NEW(Command), command;

    *first = for_generated_c(build, action, "-O3", format("%s.c", stem), text);
    command = for_generated_c(build, "-c", "-O3", text, format("%s.o", stem));
    command.first = first;
    command.revise = prune_file;
    return command;
}

bool run_tools(const Build *build, Commands commands, const char *step)
{
    int errors = build->diag->errors,
        failed = run_commands(commands, build->options->verbose, build->diag);

    if (failed >= 0 && step && build->diag->errors == errors)
        diag_error(build->diag, NOWHERE, "'%s' failed while %s",
                   commands.items[failed].words.items[0], step);
    return failed < 0;
}

bool run_tool(const Build *build, Strings words, const char *step)
{
    Command command = {.words = words};
    return run_tools(build, (Commands){&command, 1, 1}, step);
}
