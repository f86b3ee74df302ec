/* What the dtypes are, and NumPy's rules for casting between them. */
#ifndef UF_BASE_DTYPE_H
#define UF_BASE_DTYPE_H

#include <stdbool.h>
#include <ufunc/runtime.h>

/* In the order in which a same_kind cast may go. */
typedef enum uf_kind {
    UF_KIND_BOOL,
    UF_KIND_UNSIGNED,
    UF_KIND_SIGNED,
    UF_KIND_REAL,
    UF_KIND_COMPLEX,
    UF_KIND_RECORD /* which has no casts */
} uf_kind;

typedef struct uf_dtype_facts {
    const char *name;
    uint8_t size;
    uint8_t kind;
} uf_dtype_facts;

/* Indexed by uf_dtype. */
extern const uf_dtype_facts uf_dtypes[UF_RECORD + 1];

/* Whether it is that of a number. The layers that run a loop meet no other. */
static inline bool uf_is_dtype(uf_dtype dtype)
{
    return dtype >= UF_BOOL && dtype <= UF_COMPLEX128;
}

static inline bool uf_is_integer(uf_dtype dtype)
{
    return dtype >= UF_INT8 && dtype <= UF_UINT64;
}

/* The size of a number, or of one part of a complex one: its alignment and its unit of byte order.
 */
static inline int uf_part_size(uf_dtype dtype)
{
    return dtype >= UF_COMPLEX64 ? uf_dtypes[dtype].size / 2 : uf_dtypes[dtype].size;
}

bool uf_can_cast(uf_dtype from, uf_dtype to, uf_casting casting);

const char *uf_casting_name(uf_casting casting);

/* The values that both integer dtypes hold. At most one of them is uint64. */
void uf_common_range(uf_dtype a, uf_dtype b, int64_t *least, int64_t *most);

#endif
