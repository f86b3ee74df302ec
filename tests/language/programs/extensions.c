/* Builtins, attributes and old spellings that have a meaning to keep. */
#include "cases.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

EXACT(hints_keep_their_effects)
{
    int calls = 0;
    double cell = x;

    if (__builtin_expect(x > 0, calls++))
        calls += 10;
    if (__builtin_expect_with_probability(n, calls += 100, 0.5))
        calls += 1000;
    __builtin_prefetch((calls++, &cell));
    const double *at = __builtin_assume_aligned(&cell, 8, (calls *= 2, 0));
    return *at + calls;
}

static uint64_t low_bits(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits & 0xffffffffffff;
}

static uint32_t bits_of(float x)
{
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static const double missing[] = {__builtin_nan("1954"), __builtin_nan("0x7a2"), __builtin_nan("")};
static const union {
    float number;
    uint32_t bits;
} signalling = {__builtin_nansf("5")};

EXACT(nans_keep_their_payloads)
{
    double sum = (double)(low_bits(__builtin_nan("1954")) + low_bits(missing[(unsigned)n % 3]));
    return sum + bits_of(__builtin_nanf("7")) + (double)low_bits(__builtin_nanf("3"));
}

HOST(a_signalling_nan_stays_one)
{
    return signalling.bits;
}

#pragma GCC diagnostic ignored "-Wgnu-designator"
#pragma GCC diagnostic ignored "-Wattributes"
#pragma GCC diagnostic ignored "-Wunknown-pragmas"

EXACT(fields_with_colons)
{
    /* clang-format off */
    struct { double a, b; struct { int c, d; } inner; } s = {b: x, inner: {d: n}, a: 2};
    /* clang-format on */
    return s.a * s.b + s.inner.c + s.inner.d;
}

#pragma a_pragma_of_some_other_compiler on
__attribute__((noinline, used, an_attribute_of_some_other_compiler)) static double halved(double x)
{
    return x / 2;
}

static double also_halved(double x) __attribute__((alias("halved")));

EXACT(harmless_attributes_and_an_alias)
{
    return halved(x) + also_halved(n);
}

/* What glibc 2.17's macros call. */
int __isnan(double x), __isinff(float x), __finite(double x), __signbit(double x),
    __fpclassify(double x);

EXACT(old_classifying_functions)
{
    double y = x / n;
    return !!__isnan(y) + 2 * __isinff((float)y) + 8 * !!__finite(y) + 16 * !!__signbit(x) +
           32 * __fpclassify(y);
}

__attribute__((optimize("wrapv"))) static int grows(int n)
{
    return n + 1 > n;
}

EXACT(wrapping_by_attribute)
{
    return grows(n > 0 ? INT32_MAX : n);
}
