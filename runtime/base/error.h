/* Filling in a uf_error. */
#ifndef UF_BASE_ERROR_H
#define UF_BASE_ERROR_H

#include <ufunc/abi.h>

/* Returns from the caller if `call` fails. */
#define UF_TRY(call)                 \
    do {                             \
        uf_status failure_ = (call); \
        if (failure_ != UF_OK)       \
            return failure_;         \
    } while (0)

/* Exported for the runtime's CUDA part. */
UF_API void uf_describe(uf_error *err, uf_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

/* Describes a failure in `err`, which may be NULL, and gives `status`. */
#define uf_fail(err, status, ...) (uf_describe(err, status, __VA_ARGS__), status)

/* Continues the message. */
void uf_say_more(uf_error *err, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

/* Gives `status`, and if that is a failure starts the message with "`who`: ". */
uf_status uf_blame(const char *who, uf_status status, uf_error *err);

typedef struct uf_text {
    char text[200];
} uf_text;

/* "name.method" */
uf_text uf_qualified(const char *name, const char *method);

/* "(3,4)", "(5,)" or "()". */
uf_text uf_tuple(int count, const int64_t items[]);

#endif
