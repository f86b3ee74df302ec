#include "base/file.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool read_file(const char *path, Text *text)
{
    FILE *file = fopen(path, "rb");
    char chunk[1 << 14];
    struct stat facts;
    size_t count;

    if (!file)
        return false;
    *text = (Text){0};
    if (fstat(fileno(file), &facts) == 0 && S_ISREG(facts.st_mode)) {
        text->capacity = (size_t)facts.st_size + 1;
        text->chars = arena_alloc(text->capacity);
    }
    while ((count = fread(chunk, 1, sizeof chunk, file)) > 0)
        put_bytes(text, chunk, count);
    int error = ferror(file) ? errno : 0;
    fclose(file);
    errno = error;
    return error == 0;
}

bool write_file(const char *path, const char *bytes, size_t count)
{
    FILE *file = fopen(path, "wb");

    if (!file)
        return false;
    bool written = fwrite(bytes, 1, count, file) == count;
    return fclose(file) == 0 && written;
}

bool has_file(const char *directory, const char *name)
{
    return access(format("%s/%s", directory, name), R_OK) == 0;
}

const char *resolved(const char *path)
{
    char buffer[PATH_MAX];
    return realpath(path, buffer) ? format("%s", buffer) : path;
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *directory_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return !slash ? "." : slash == path ? "/" : substring(path, (size_t)(slash - path));
}

const char *without_suffix(const char *path)
{
    const char *dot = strrchr(base_name(path), '.');
    return dot ? substring(path, (size_t)(dot - path)) : path;
}
