/* What the tests of the command share. */
#ifndef COMMAND_COMMAND_H
#define COMMAND_COMMAND_H

#include "support/listed.h"
#include "support/scratch.h"

/* Writes k.c: the usual includes on lines 1 and 2, then `text`. */
void write_source(const char *text);

/* Writes k.c with the ufunc `quarter`, and main.c, which calls it on 1, 2 and 1e-308 on the target
 * whose number is its argument. That prints QUARTERS, or the error. */
void write_program(void);
#define QUARTERS "0.25 0.5 2.5e-309\n"

/* The command exits with `status`, gives one error with `words` in it, and leaves no file. */
void assert_refused(const char *command, int status, const char *words);

#endif
