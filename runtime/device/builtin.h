/* The arguments of the runtime's own kernels that are not elementwise loops. */
#ifndef UF_DEVICE_BUILTIN_H
#define UF_DEVICE_BUILTIN_H

#include <ufunc/abi_fold.h>

/* For UF_BUILTIN_CLEAR. */
typedef struct uf_words {
    uint64_t *first;
    int64_t count;
} uf_words;

/* For UF_BUILTIN_TURN, which transposes a matrix. A thread block takes a square of it. */
enum { UF_TURNED_SIDE = 32 };

typedef struct uf_turning {
    const char *from;
    char *to;
    int64_t from_pitch, to_pitch; /* bytes from one row to the next */
    int64_t rows, columns;        /* of `from` */
    int32_t size;                 /* of a number: 4 or 8 */
} uf_turning;

/* For UF_BUILTIN_ADD_TO_KEYS, which brings one array of indices into a batch of keys, and numbers
 * the updates. */
typedef struct uf_keying {
    void *keys, *order; /* as in uf_sorted */
    int32_t is_wide, is_first;
    int64_t origin;          /* what a key starts from */
    int64_t length, scale;   /* of the array's axis, and what a step along it adds to a key */
    int64_t first, count;    /* among the indices */
    int64_t first_number;    /* in a wide `order` */
    const char *indices;     /* NULL if the call has none */
    int32_t dtype, is_plain; /* they are int64, and aligned */
    int32_t ndim;
    uf_fold_axis axes[UF_MAX_DIMS]; /* innermost first, with the strides of UF_FOLD_IN */
} uf_keying;

#endif
