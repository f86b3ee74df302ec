/* What the tests of an installed ufuncc share.
 *
 * They run as support/scratch.h describes, except that no ufuncc is on PATH. $BUILD is the folder
 * that was built in, and $PYTHON has NumPy. */
#ifndef INSTALL_INSTALL_H
#define INSTALL_INSTALL_H

#include "support/listed.h"
#include "support/scratch.h"

#include <stdbool.h>

/* Runs the top Makefile, with what it has built already. */
#define MAKE_UFUNCC "make -s -C \"$SOURCE\" BUILD=\"$BUILD\" "

#define AARCH64 "aarch64-linux-gnu"
#define CROSS_CC AARCH64 "-gcc"
#define EMULATE "qemu-aarch64 -L /usr/" AARCH64 " "

/* Puts a folder, relative to the test's own, first on PATH. */
void put_on_path(const char *folder);

/* Installs in `prefix`, relative to the test's folder, and puts its bin on PATH. */
void install_in(const char *prefix);

/* Installs in p, with the runtime for aarch64 too. Without the tools for that, it says that `test`
 * is skipped, and returns false. */
bool install_for_aarch64(const char *test);

/* Copies the files of tests/install/project here. Its program takes the names of targets, and
 * prints "NAME ok" for each where the results are right. */
void copy_project(void);

/* The command fails, and says `words`. */
void assert_fails_with(const char *command, const char *words);

#endif
