#include "driver/binding.h"

#include "base/file.h"
#include "driver/cache.h"
#include "driver/commands.h"

#include <sys/stat.h>

/* Of the user's flags, only those for debugging concern the binding. */
static Strings compiler_for_binding(const Build *build, const char *action)
{
    Strings words = {0};

    push_all(&words, build->tools.cc);
    push_words(&words, action);
    push_words(&words, "-std=gnu11 -O2 -DNDEBUG -w -fPIC -fvisibility=hidden");
    push_words(&words, "-fno-strict-aliasing -fno-plt");
    push_all(&words, build->tools.machine.plain_c);
    EACH(flag, build->options->compiler)
        if (flag[1] == 'g' || strstr(flag, "sanitize"))
            PUSH(words, flag);
    PUSH(words, format("-I%s", build->tools.binding));
    PUSH(words, format("-I%s", build->tools.include));
    push_all(&words, build->python_flags);
    PUSH(words, format("-ffile-prefix-map=%s/=", build->scratch));
    return words;
}

Command compiling_binding(const Build *build, const char *source, const char *object)
{
    Strings words = compiler_for_binding(build, "-c");

    push_files(&words, source, object);
    return (Command){.words = words};
}

/* The file of a flag like -fsanitize-ignorelist=FILE, or NULL. */
static const char *file_of_flag(const char *word)
{
    const char *equals = strchr(word, '=');
    struct stat facts;

    if (word[0] == '-' && equals && stat(equals + 1, &facts) == 0 && S_ISREG(facts.st_mode))
        return equals + 1;
    return NULL;
}

/* Adds the words of a command, and the files that its flags name. The scratch folder is left out,
 * and so is the working one, which clang always mentions and only debugging information holds. */
static void put_command(Text *inputs, const Build *build, Strings words)
{
    Text file;

    EACH(word, words) {
        if (strstr(word, base_name(build->scratch)) || strstr(word, "-compilation-dir="))
            continue;
        putf(inputs, "%s\n", word);
        if (starts_with(word, "-g"))
            putf(inputs, "%s\n", resolved("."));
        if (file_of_flag(word) && read_file(file_of_flag(word), &file))
            putf(inputs, "%s\n", cache_key(file));
    }
}

/* The text has every header in it, Python's and NumPy's too. With -v the compiler tells its
 * version, and the flags that a script or a specs file adds. */
const char *preprocess_binding(const Build *build, const char *text)
{
    Command command = {.words = compiler_for_binding(build, "-E -v"),
                       .output = in_scratch(build, "binding.log")};
    Text inputs = {0}, log = {0};

    push_files(&command.words, format("%s/binding.c", build->tools.binding), text);
    bool worked = run_tools(build, (Commands){&command, 1, 1}, NULL);
    if (!read_file(command.output, &log) || !worked || !read_file(text, &inputs)) {
        fputs(string_of(&log), build->diag->stream);
        diag_error(build->diag, NOWHERE, "'%s' failed while preprocessing the Python binding",
                   command.words.items[0]);
        return NULL;
    }
    put_command(&inputs, build, command.words);
    put_command(&inputs, build, split(string_of(&log), " \n"));
    return cache_key(inputs);
}
