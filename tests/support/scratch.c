#include "support/scratch.h"

#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Kept {
    struct Kept *next;
    char *text;
} Kept;

static char *directory;
static Kept *kept;

static void enter(void)
{
    const char *parent = getenv("TMPDIR");

    ck_assert_int_gt(asprintf(&directory, "%s/ufuncc-test-XXXXXX", parent ? parent : "/tmp"), 0);
    ck_assert_ptr_nonnull(mkdtemp(directory));
    ck_assert_int_eq(chdir(directory), 0);
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *walk)
{
    (void)facts, (void)type, (void)walk;
    return remove(path);
}

/* A test that fails does not get here, and leaves its files to be looked at. */
static void leave(void)
{
    ck_assert_int_eq(chdir("/"), 0);
    ck_assert_int_eq(nftw(directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0);
    free(directory);
    while (kept) {
        Kept *next = kept->next;
        free(kept->text);
        free(kept);
        kept = next;
    }
}

TCase *add_scratch_case(Suite *suite, const char *name)
{
    TCase *tests = add_case(suite, name);

    tcase_add_checked_fixture(tests, enter, leave);
    return tests;
}

static char *keep(char *text)
{
    Kept *entry = malloc(sizeof *entry);

    if (!entry || !text)
        abort();
    *entry = (Kept){kept, text};
    kept = entry;
    return text;
}

static const char *read_all(FILE *file)
{
    char *text = NULL;
    size_t size = 0;

    if (getdelim(&text, &size, '\0', file) > 0)
        return keep(text);
    free(text);
    return "";
}

void write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "wb");

    ck_assert_msg(file, "cannot write %s", path);
    fputs(text, file);
    ck_assert_int_eq(fclose(file), 0);
}

const char *read_text(const char *path)
{
    FILE *file = fopen(path, "rb");

    ck_assert_msg(file, "cannot read %s", path);
    const char *text = read_all(file);
    fclose(file);
    return text;
}

__attribute__((format(printf, 1, 0))) static Outcome run(const char *format, va_list args,
                                                         const char **command)
{
    char *given = NULL, *merged = NULL;

    ck_assert_int_ge(vasprintf(&given, format, args), 0);
    ck_assert_int_ge(asprintf(&merged, "exec 2>&1; %s", *command = keep(given)), 0);
    FILE *pipe = popen(keep(merged), "r"); /* NOLINT(cert-env33-c): the tests are shell users */
    ck_assert_ptr_nonnull(pipe);
    const char *output = read_all(pipe);
    int status = pclose(pipe);
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output};
}

Outcome shell(const char *format, ...)
{
    const char *command;
    va_list args;

    va_start(args, format);
    Outcome outcome = run(format, args, &command);
    va_end(args);
    return outcome;
}

const char *succeed(const char *format, ...)
{
    const char *command;
    va_list args;

    va_start(args, format);
    Outcome outcome = run(format, args, &command);
    va_end(args);
    ck_assert_msg(outcome.status == 0, "status %d in %s from: %.500s\n%.3000s", outcome.status,
                  directory, command, outcome.output);
    return outcome.output;
}

int occurrences(const char *text, const char *part)
{
    int count = 0;

    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

bool has_nvcc(void)
{
    const char *nvcc = getenv("NVCC");
    return nvcc && *nvcc;
}
