#include "base/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Text that does not fit ends in "...". */
__attribute__((format(printf, 3, 0))) static void append_list(char *text, size_t size,
                                                              const char *format, va_list args)
{
    size_t used = strlen(text);
    int wanted = vsnprintf(text + used, size - used, format, args);
    if (wanted < 0 || (size_t)wanted >= size - used)
        memcpy(text + size - 4, "...", 4);
}

__attribute__((format(printf, 3, 4))) static void append(char *text, size_t size,
                                                         const char *format, ...)
{
    va_list args;
    va_start(args, format);
    append_list(text, size, format, args);
    va_end(args);
}

void uf_describe(uf_error *err, uf_status status, const char *format, ...)
{
    if (!err)
        return;
    *err = (uf_error){.status = status};
    va_list args;
    va_start(args, format);
    append_list(err->message, sizeof err->message, format, args);
    va_end(args);
}

void uf_say_more(uf_error *err, const char *format, ...)
{
    if (!err)
        return;
    va_list args;
    va_start(args, format);
    append_list(err->message, sizeof err->message, format, args);
    va_end(args);
}

uf_status uf_blame(const char *who, uf_status status, uf_error *err)
{
    if (!err)
        return status;
    if (status == UF_OK) {
        err->status = UF_OK;
        err->message[0] = '\0';
        return status;
    }
    char reason[sizeof err->message];
    memcpy(reason, err->message, sizeof reason);
    err->message[0] = '\0';
    uf_say_more(err, "%s: %s", who, reason);
    return status;
}

/* Every call of a method needs this, and printf would be a fifth of a small one. */
uf_text uf_qualified(const char *name, const char *method)
{
    uf_text both;
    size_t first = strnlen(name, sizeof both.text - 2);
    size_t second = strnlen(method, sizeof both.text - 2 - first);

    memcpy(both.text, name, first);
    both.text[first] = '.';
    memcpy(both.text + first + 1, method, second);
    both.text[first + 1 + second] = '\0';
    return both;
}

uf_text uf_tuple(int count, const int64_t items[])
{
    uf_text tuple = {"("};

    for (int i = 0; i < count; i++)
        append(tuple.text, sizeof tuple.text, "%s%" PRId64, i ? "," : "", items[i]);
    append(tuple.text, sizeof tuple.text, "%s", count == 1 ? ",)" : ")");
    return tuple;
}
