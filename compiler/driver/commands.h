/* Making and running the commands of a build. */
#ifndef DRIVER_COMMANDS_H
#define DRIVER_COMMANDS_H

#include "base/process.h"
#include "driver/build.h"

/* The tool that an environment variable names. That may hold a command with arguments, as in
 * CC="ccache gcc", or one path with spaces. */
Strings command_from(const char *variable, const char *otherwise);

/* `words` are separated by spaces. */
void push_words(Strings *to, const char *words);

/* Ends a command with "INPUT -o OUTPUT". */
void push_files(Strings *to, const char *input, const char *output);

const char *in_scratch(const Build *build, const char *name);

/* The command by which $CC compiles a generated file, at an -O `level` that the user may change. */
Command compiling_as_c(const Build *build, const char *level, const char *source,
                       const char *object);

/* The same at -O3, from STEM.c to STEM.o, without the functions of headers that it does not use. */
Command compiling_loops(const Build *build, const char *stem);

/* A tool that fails has said why. `step` is what to add, if anything. */
bool run_tools(const Build *build, Commands commands, const char *step);
bool run_tool(const Build *build, Strings words, const char *step);

#endif
