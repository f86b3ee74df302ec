#include "base/dtype.h"

const uf_dtype_facts uf_dtypes[UF_RECORD + 1] = {
    [UF_BOOL] = {"bool", 1, UF_KIND_BOOL},
    [UF_INT8] = {"int8", 1, UF_KIND_SIGNED},
    [UF_UINT8] = {"uint8", 1, UF_KIND_UNSIGNED},
    [UF_INT16] = {"int16", 2, UF_KIND_SIGNED},
    [UF_UINT16] = {"uint16", 2, UF_KIND_UNSIGNED},
    [UF_INT32] = {"int32", 4, UF_KIND_SIGNED},
    [UF_UINT32] = {"uint32", 4, UF_KIND_UNSIGNED},
    [UF_INT64] = {"int64", 8, UF_KIND_SIGNED},
    [UF_UINT64] = {"uint64", 8, UF_KIND_UNSIGNED},
    [UF_FLOAT16] = {"float16", 2, UF_KIND_REAL},
    [UF_BFLOAT16] = {"bfloat16", 2, UF_KIND_REAL},
    [UF_FLOAT32] = {"float32", 4, UF_KIND_REAL},
    [UF_FLOAT64] = {"float64", 8, UF_KIND_REAL},
    [UF_COMPLEX64] = {"complex64", 8, UF_KIND_COMPLEX},
    [UF_COMPLEX128] = {"complex128", 16, UF_KIND_COMPLEX},
    [UF_RECORD] = {"record", 0, UF_KIND_RECORD},
};

const char *uf_dtype_name(uf_dtype dtype)
{
    return uf_is_dtype(dtype) || dtype == UF_RECORD ? uf_dtypes[dtype].name : NULL;
}

size_t uf_dtype_size(uf_dtype dtype)
{
    return uf_is_dtype(dtype) ? uf_dtypes[dtype].size : 0;
}

static bool is_safe(uf_dtype from, uf_dtype to)
{
    int from_kind = uf_dtypes[from].kind, to_kind = uf_dtypes[to].kind;
    int from_size = uf_part_size(from), to_size = uf_part_size(to);

    if (from == UF_BOOL)
        return true;
    if (to_kind < from_kind)
        return false;
    if (from_kind >= UF_KIND_REAL && to_kind == UF_KIND_COMPLEX)
        return to_size >= from_size;
    /* NumPy calls 64-bit integers to float64 safe, although bits are lost. */
    if (from_kind < UF_KIND_REAL && to_kind >= UF_KIND_REAL && to_size == 8)
        return true;
    return to_size > from_size;
}

bool uf_can_cast(uf_dtype from, uf_dtype to, uf_casting casting)
{
    if (from == UF_RECORD || to == UF_RECORD)
        return from == to;
    if (from == to || casting == UF_CAST_UNSAFE)
        return true;
    if (casting == UF_CAST_SAME_KIND)
        return uf_dtypes[from].kind <= uf_dtypes[to].kind;
    return casting == UF_CAST_SAFE && is_safe(from, to);
}

const char *uf_casting_name(uf_casting casting)
{
    static const char *const names[] = {"same_kind", "no", "equiv", "safe", "unsafe"};
    return names[casting];
}

static int64_t most_of(uf_dtype dtype)
{
    int bits = 8 * uf_dtypes[dtype].size - (uf_dtypes[dtype].kind == UF_KIND_SIGNED);
    return bits >= 63 ? INT64_MAX : ((int64_t)1 << bits) - 1;
}

void uf_common_range(uf_dtype a, uf_dtype b, int64_t *least, int64_t *most)
{
    bool both_signed = uf_dtypes[a].kind == UF_KIND_SIGNED && uf_dtypes[b].kind == UF_KIND_SIGNED;

    *most = most_of(a) < most_of(b) ? most_of(a) : most_of(b);
    *least = both_signed ? -*most - 1 : 0;
}
