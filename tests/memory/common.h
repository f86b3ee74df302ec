/* What the tests of device memory share. Built with ON_GPU they use cuda, and else cudasim. */
#ifndef MEMORY_COMMON_H
#define MEMORY_COMMON_H

#include "kernels.uf.h"
#include "support/listed.h"

#include <stdbool.h>
#include <ufunc/device.h>

#define SHAPE(...) ((const int64_t[]){__VA_ARGS__})

/* A limit under which a chunk has 4 KB, and a batch 16 KB. */
enum { TIGHT = 64 << 10 };

extern const uf_options there, here;
extern _Thread_local uf_error err;

#define assert_ok(call) ck_assert_msg((call) == UF_OK, "%s", err.message)

#define assert_fails(call, expected, words)  \
    do {                                     \
        ck_assert_int_eq(call, expected);    \
        assert_contains(err.message, words); \
    } while (0)

/* A host array of int64 in C order that holds 0, 1, 2 and so on. */
uf_array counting(int ndim, const int64_t shape[]);

uf_array uploaded(const uf_array *array);

static inline int64_t *values(const uf_array *array)
{
    return array->data;
}

/* Whether two host arrays in C order have the same bytes. */
bool same_values(const uf_array *a, const uf_array *b);

uf_memory_usage usage_now(void);

#endif
