/* Our math functions for one type, and what they are built from. See ../inline_math.h. */

#define UF_F(name) UF_SHAPED(UF_LIBC(name))
#define uf_scalar UF_C(UF_TYPE)
#define uf_real UF_VECTOR_OF(UF_TYPE)
#define uf_word UF_VECTOR_OF(UF_WORD)
#define UF_EACH(p) UF_EACH_OF(p, parts)

#define UF_FRACTION_BITS UF_BY_TYPE(23, 52)
#define UF_BIAS UF_BY_TYPE(127, 1023)
#define UF_SIGN_BIT ((UF_C(UF_WORD))1 << UF_BY_TYPE(31, 63))
#define UF_MOST_TO_SQUARE UF_BY_TYPE(0x1p63f, 0x1p511)
#define UF_BELOW_ONE UF_BY_TYPE(0x1.fffffep-1f, 0x1.fffffffffffffp-1)

/* Adding this rounds a number to an integer, and leaves that integer in the low bits. */
#define UF_ROUNDER UF_BY_TYPE(0x1.8p23f, 0x1.8p52)

/* These take vectors or scalars. Subtracting zero costs nothing, and changes no number. */
#define UF_V(x) ((x) - (uf_real){0})
#define UF_BITS(x) ((uf_word)UF_V(x))
#define UF_FMA(a, b, c) uf_vfma(UF_TYPE, UF_V(a), UF_V(b), UF_V(c))
#define UF_LESS(a, b) uf_vless(UF_TYPE, UF_V(a), UF_V(b))
#define UF_AT_MOST(a, b) uf_vat_most(UF_TYPE, UF_V(a), UF_V(b))
#define UF_EQUAL(a, b) uf_vequal(UF_TYPE, UF_V(a), UF_V(b))
#define UF_PICK(on, a, b) uf_vselect(UF_TYPE, on, UF_V(a), UF_V(b))

#define UF_REAL(bits) ((uf_real)(bits))
#define UF_ABS(x) uf_vfabs(UF_TYPE, x)
#define UF_SQRT(x) uf_vsqrt(UF_TYPE, x)
#define UF_ANY(masks) uf_unlikely(UF_SHAPED(uf_vany_of)(masks, parts))
#define UF_POLYNOMIAL(terms, x) \
    UF_F(uf_polynomial)(UF_LIBC(terms), sizeof UF_LIBC(terms) / sizeof(uf_scalar), x)

/* `y`, negated if `x` is negative. */
#define UF_TIMES_SIGN(y, x) UF_REAL(UF_BITS(y) ^ (UF_BITS(x) & UF_SIGN_BIT))

/* `y`, which has the sign of `x` already unless it is a zero. */
#define UF_KEEP_SIGN(y, x) UF_REAL(UF_BITS(y) | (UF_BITS(x) & UF_SIGN_BIT))

#include "powers.h"

#if UF_IS_AVX || !defined __x86_64__ /* the rest need a fused multiply-add */

/* A NaN passes. */
UF_VECTOR_INLINE uf_real UF_F(uf_clamp)(uf_real x, uf_scalar most)
{
    return uf_vgreater(UF_TYPE, UF_V(-most), uf_vlesser(UF_TYPE, UF_V(most), x));
}

/* Horner's rule in x^2 on pairs of terms, which halves the chain. */
UF_VECTOR_INLINE uf_real UF_F(uf_polynomial)(const uf_scalar terms[], int count, uf_real x)
{
    int last = (count - 1) & ~1;
    uf_real sum = count % 2 ? UF_V(terms[last]) : UF_FMA(terms[count - 1], x, terms[last]);

    UF_UNROLLED
    for (int k = last - 2; k >= 0; k -= 2)
        sum = UF_FMA(sum, x * x, UF_FMA(terms[k + 1], x, terms[k]));
    return sum;
}

/* Rare arguments */

UF_OUTLINE __attribute__((cold)) void UF_F(uf_redo_each)(uf_scalar result[], const uf_scalar x[],
                                                         const uf_scalar y[], uint32_t lanes,
                                                         uf_scalar of_one(uf_scalar),
                                                         uf_scalar of_two(uf_scalar, uf_scalar))
{
    UF_EACH_BIT(l, lanes)
        result[l] = of_one ? of_one(x[l]) : of_two(x[l], y[l]);
}

/* Gives the `rare` lanes to a function of the C library, of one argument or of two. It works on
 * copies, so that the usual way can keep its vectors in registers. */
UF_VECTOR_INLINE void UF_F(uf_redo)(uf_real result[], const uf_real x[], const uf_real y[],
                                    const uf_vmask rare[], int parts, uf_scalar of_one(uf_scalar),
                                    uf_scalar of_two(uf_scalar, uf_scalar))
{
    uf_real copies[3][UF_MOST_PARTS];

    if (!UF_ANY(rare))
        return;
    UF_EACH(p) {
        copies[0][p] = result[p];
        copies[1][p] = x[p];
        if (of_two)
            copies[2][p] = y[p];
    }
    UF_F(uf_redo_each)
    ((uf_scalar *)copies[0], (uf_scalar *)copies[1], (uf_scalar *)copies[2],
     UF_SHAPED(uf_vall_bits)(rare, parts), of_one, of_two);
    UF_EACH(p)
        result[p] = copies[0][p];
}

/* Those that are not from `least` to `most`. */
UF_VECTOR_INLINE void UF_F(uf_redo_outside)(uf_real result[], const uf_real x[], uf_scalar least,
                                            uf_scalar most, uf_scalar function(uf_scalar),
                                            int parts)
{
    uf_vmask rare[UF_MOST_PARTS];

    UF_EACH(p)
        rare[p] = ~(UF_AT_MOST(least, x[p]) & UF_AT_MOST(x[p], most));
    UF_F(uf_redo)(result, x, x, rare, parts, function, NULL);
}

/* Those that are NaNs, or larger in size than `most`. */
UF_VECTOR_INLINE void UF_F(uf_find_beyond)(uf_vmask rare[], const uf_real x[], uf_scalar most,
                                           int parts)
{
    UF_EACH(p)
        rare[p] = uf_vless(UF_SIGNED, UF_BITS(most), UF_BITS(UF_ABS(x[p])));
}

UF_VECTOR_INLINE void UF_F(uf_redo_beyond)(uf_real result[], const uf_real x[], uf_scalar most,
                                           uf_scalar function(uf_scalar), int parts)
{
    uf_vmask rare[UF_MOST_PARTS];

    UF_F(uf_find_beyond)(rare, x, most, parts);
    UF_F(uf_redo)(result, x, x, rare, parts, function, NULL);
}

/* Those whose result is a NaN. */
UF_VECTOR_INLINE void UF_F(uf_redo_nans)(uf_real result[], const uf_real x[], const uf_real y[],
                                         uf_scalar function(uf_scalar, uf_scalar), int parts)
{
    uf_vmask rare[UF_MOST_PARTS];

    UF_EACH(p)
        rare[p] = uf_vnot_equal(UF_TYPE, result[p], result[p]);
    UF_F(uf_redo)(result, x, y, rare, parts, NULL, function);
}

#include "exponential.h"
#include "logarithm.h"

#include "algebraic.h"
#include "trigonometric.h"

#if UF_VECTOR_BITS == 32
#define UF_IN_DOUBLE(name) UF_WIDE(name)

/* A double has bits enough for y log(x). Other bases than positive finite ones are rare. */
UF_VECTOR_INLINE void UF_F(uf_own_pow)(uf_real result[], const uf_real x[], const uf_real y[],
                                       int parts)
{
    UF_EACH_OF(pair, (parts + 1) / 2) {
        UF_IN_DOUBLE(uf_vector_float64) t[4], n[4], rest[4];
        int first = 2 * pair, halves = first + 1 < parts ? 4 : 2;
        UF_EACH_OF(k, halves)
            t[k] = uf_vconvert(float64, float32, uf_vhalf(float32, x[first + k / 2], k % 2));
        UF_IN_DOUBLE(uf_split_log)(n, rest, t, halves);
        UF_EACH_OF(k, halves) {
            t[k] = uf_vfma(float64, n[k], uf_vsplat(float64, M_LN2), rest[k]) *
                   uf_vconvert(float64, float32, uf_vhalf(float32, y[first + k / 2], k % 2));
            t[k] = UF_IN_DOUBLE(uf_clamp)(t[k], 110);
        }
        UF_IN_DOUBLE(uf_moderate_exp)(t, t, 0, 0, halves);
        UF_EACH_OF(k, halves / 2) {
            uf_real base = x[first + k];
            uf_real power = uf_vjoined(float32, uf_vconvert(float32, float64, t[2 * k]),
                                       uf_vconvert(float32, float64, t[2 * k + 1]));
            result[first + k] = UF_PICK(UF_LESS(0, base) & UF_LESS(base, INFINITY), power, NAN);
        }
    }
    UF_F(uf_redo_nans)(result, x, y, powf, parts);
}
#endif

#endif

#undef UF_VECTOR_BITS
#undef UF_TYPE
#undef UF_WORD
#undef UF_SIGNED
#undef UF_LIBC
#undef UF_BY_TYPE
