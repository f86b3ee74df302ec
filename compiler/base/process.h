/* Running other tools, without a shell. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include "base/diag.h"

typedef struct Command {
    Strings words;
    const char *output; /* a file for standard output and standard error; NULL shares ours */
    /* If set, it runs before this one, and `revise` then gets the file that is its last word. */
    const struct Command *first;
    bool (*revise)(const char *path, Diag *diag);
} Command;

typedef LIST(Command) Commands;

/* Runs the commands, as many at once as base/jobs.h allows, and stops at a failure. On a terminal,
 * a long run shows its progress. Returns the number of the first that failed, or -1. Reports a tool
 * that could not start or was killed. */
int run_commands(Commands commands, bool verbose, Diag *diag);

/* The file that running `program` would execute, or NULL. */
const char *find_program(const char *program);

/* Ends the commands that are running, and waits for them. Safe in a signal handler. */
void stop_commands(void);

#endif
