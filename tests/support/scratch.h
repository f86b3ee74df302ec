/* Running commands as a user would, in a folder of the test's own.
 *
 * Make puts build/bin on PATH, and sets $CC, $NVCC (empty without one), $SANITIZE (the flags that
 * the runtime was built with) and $SOURCE (the top of the source tree). */
#ifndef SUPPORT_SCRATCH_H
#define SUPPORT_SCRATCH_H

#include "support/suite.h"

#include <stdbool.h>

/* Like add_case, and each test runs in a fresh, empty working directory. */
TCase *add_scratch_case(Suite *suite, const char *name);

void write_text(const char *path, const char *text);

/* Valid until the test ends, as is the output of a command. */
const char *read_text(const char *path);

typedef struct Outcome {
    int status;
    const char *output; /* standard output and standard error */
} Outcome;

Outcome shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The output of a command that must succeed. */
const char *succeed(const char *format, ...) __attribute__((format(printf, 1, 2)));

int occurrences(const char *text, const char *part);

bool has_nvcc(void);

#endif
