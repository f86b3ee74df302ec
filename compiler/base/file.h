/* Whole files, and their names. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/text.h"

/* On failure these set errno. */
bool read_file(const char *path, Text *text);
bool write_file(const char *path, const char *bytes, size_t count);

/* Whether `directory` has a file of that name that can be read. */
bool has_file(const char *directory, const char *name);

/* `path` made absolute and without links, or as it is if that fails. */
const char *resolved(const char *path);

const char *base_name(const char *path);

/* "." if the path has no slash. */
const char *directory_of(const char *path);

/* `path` without the last dot of its base name and what follows. */
const char *without_suffix(const char *path);

#endif
