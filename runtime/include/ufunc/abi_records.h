/* The part of the ABI for ufuncs that take structs as dtypes.
 *
 * A uf_loop's `dtypes`, and all of its uf_ufunc, describe the operands as a caller sees them. But
 * its inner loops and kernels take only numbers. They get parts: views into those operands. */
#ifndef UFUNC_ABI_RECORDS_H
#define UFUNC_ABI_RECORDS_H

#include "abi_cores.h"

typedef struct uf_record {
    const char *name;
    int64_t size; /* which tells it from the structs that the other loops take there */
} uf_record;

/* An operand that is not UF_RECORD has one part, which is all of it. */
typedef struct uf_part {
    int32_t operand;
    int32_t dtype;
    int32_t offset; /* in each struct, in bytes */
    int32_t words;  /* if not 0, the part has one more axis, with so many numbers of each struct */
} uf_part;

typedef struct uf_parts {
    const uf_record *records; /* for each operand; zero unless it is UF_RECORD */
    int32_t count;
    int32_t is_elementwise; /* the ufunc is, so no result may depend on the way that it is run */
    const uf_part *parts;   /* in the order of their operands */

    /* Of the parts. It starts with the ufunc's own dimensions, and the others are fixed. With
     * `words`, even an elementwise ufunc has one, and its loop is that of a gufunc. In each of
     * its forms, such a part's blocks are dense. In `across` they follow each other, unless the
     * step and the spacing are 0. */
    const uf_signature *signature;
    const void *reserved[4];
} uf_parts;

#endif
