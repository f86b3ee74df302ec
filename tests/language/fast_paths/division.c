/* Integer division by a scalar, which is done by multiplying. */
#include "fast_paths.uf.h"
#include "support/listed.h"

#include <stdbool.h>

enum { COUNT = 1024 };

static const uf_dtype DTYPES[] = {UF_INT8,  UF_UINT8,  UF_INT16, UF_UINT16,
                                  UF_INT32, UF_UINT32, UF_INT64, UF_UINT64};

typedef struct Integers {
    uf_dtype dtype;
    uint64_t words[COUNT];
} Integers;

static bool is_signed(uf_dtype dtype)
{
    return dtype == UF_INT8 || dtype == UF_INT16 || dtype == UF_INT32 || dtype == UF_INT64;
}

static __int128_t wrapped(uf_dtype dtype, __int128_t value)
{
    __int128_t range = (__int128_t)1 << 8 * uf_dtype_size(dtype), low = value & (range - 1);
    return is_signed(dtype) && low >= range / 2 ? low - range : low;
}

/* These two take the low bytes to come first. */
static void put(Integers *array, int i, __int128_t value)
{
    size_t size = uf_dtype_size(array->dtype);
    memcpy((char *)array->words + i * size, &value, size);
}

static __int128_t get(const Integers *array, int i)
{
    size_t size = uf_dtype_size(array->dtype);
    __int128_t value = 0;

    memcpy(&value, (const char *)array->words + i * size, size);
    return wrapped(array->dtype, value);
}

/* A reciprocal that is a little off shows first beside the largest multiples of the divisor. */
static void choose_dividends(Integers *a, __int128_t divisor, Random *random)
{
    __int128_t top = (__int128_t)1 << (8 * uf_dtype_size(a->dtype) - is_signed(a->dtype));

    for (int i = 0; i < COUNT; i++) {
        __int128_t near = i < 256   ? i - 128
                          : i < 288 ? top + (i - 272)
                          : i < 384 ? top - 1
                                    : (__int128_t)(random_bits(random) % top) >>
                                          random_below(random, 2) * random_below(random, 64);
        if (i >= 288 && divisor != 0)
            near = (near / divisor * divisor + i % 3 - 1) * (i % 2 && is_signed(a->dtype) ? -1 : 1);
        put(a, i, near);
    }
}

static void check(const uf_ufunc *ufunc, uf_dtype dividends, uf_dtype others, __int128_t divisor,
                  Random *random)
{
    Integers a = {.dtype = dividends}, b = {.dtype = others}, q = b, r = b;
    const int64_t shape[] = {COUNT};
    uf_array arrays[] = {uf_view(a.words, dividends, 1, shape), uf_view(b.words, others, 0, shape),
                         uf_view(q.words, others, 1, shape), uf_view(r.words, others, 1, shape)};
    uf_error err;

    divisor = wrapped(others, divisor);
    put(&b, 0, divisor);
    choose_dividends(&a, divisor, random);
    if (uf_call(ufunc, (uf_array *[]){&arrays[0], &arrays[1], &arrays[2], &arrays[3]}, 4, NULL,
                &err))
        ck_abort_msg("%s", err.message);
    for (int i = 0; i < COUNT; i++)
        if (get(&q, i) != (divisor ? wrapped(others, get(&a, i) / divisor) : 0) ||
            get(&r, i) != (divisor ? get(&a, i) % divisor : 0))
            ck_abort_msg("%s %lld by %lld gives %lld and %lld on %s", uf_dtype_name(dividends),
                         (long long)get(&a, i), (long long)divisor, (long long)get(&q, i),
                         (long long)get(&r, i), uf_cpu_isa());
}

static void check_divisors(const uf_ufunc *ufunc, uf_dtype dividends, uf_dtype others)
{
    int bits = 8 * (int)uf_dtype_size(others);
    Random random = {dividends};

    for (int small = -128; small < 128; small++)
        check(ufunc, dividends, others, small, &random);
    for (int k = 7; k < bits; k++) {
        for (int i = 0; i < 6; i++)
            check(ufunc, dividends, others, (((__int128_t)1 << k) + i % 3 - 1) * (i % 2 ? -1 : 1),
                  &random);
        for (int i = 0; i < 8; i++)
            check(ufunc, dividends, others, (int64_t)random_bits(&random) >> (63 - k), &random);
    }
}

TEST_TIMES(a_scalar_divides_exactly, LENGTH(DTYPES))
{
    check_divisors(&divide_ufunc_info, DTYPES[_i], DTYPES[_i]);
}

TEST_TIMES(so_does_one_of_a_wider_type, 3)
{
    check_divisors(&divide_by_long_ufunc_info, (uf_dtype[]){UF_INT8, UF_UINT16, UF_INT32}[_i],
                   UF_INT64);
}

TEST(each_row_has_its_divisor_in_place_and_can_fail)
{
    static int32_t values[3][128], divisors[] = {3, 0, -5};
    uf_array a = uf_view(values, UF_INT32, 2, (int64_t[]){3, 128});
    uf_array b = uf_view(divisors, UF_INT32, 2, (int64_t[]){3, 1});
    uf_error err;

    for (int i = 0; i < 3 * 128; i++)
        values[i / 128][i % 128] = i;
    ck_assert_int_eq(share_ufunc(&a, &b, &a, NULL, &err), UF_OK);
    for (int i = 0; i < 3 * 128; i++)
        ck_assert_int_eq(values[i / 128][i % 128], i / 128 == 1 ? 0 : i / divisors[i / 128]);
    values[1][70] = -1;
    ck_assert_int_ne(share_ufunc(&a, &b, &a, NULL, &err), UF_OK);
    assert_contains(err.message, "(1,70)");
}
