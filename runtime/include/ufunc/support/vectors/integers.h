/* The operations on integers that C's operators on unsigned vectors do not give, for one size. */

UF_VECTOR_INLINE uf_words UF_TYPED(uf_vshift_right, UF_INT)(uf_words a, uf_words n)
{
    return (uf_words)((uf_ints)a >> (uf_ints)n);
}

/* -1 where it is negative, and else 0. */
#define UF_SIGN_OF(a) ((uf_words)((uf_ints)(a) >> (UF_WORD_BITS - 1)))

UF_VECTOR_INLINE uf_words UF_TYPED(uf_vabs, UF_INT)(uf_words a)
{
#if UF_IS_AVX512 || (UF_IS_AVX2 && UF_WORD_BITS == 32)
    return (uf_words)UF_EPI(abs)((uf_raw)a);
#else
    return (a ^ UF_SIGN_OF(a)) - UF_SIGN_OF(a);
#endif
}

#undef UF_EXTREMES
#if UF_IS_AVX512 || (UF_IS_AVX2 && UF_WORD_BITS == 32)
#define UF_EXTREMES(type, UF_FOR)                                             \
    UF_EXTREME(uf_vlesser, type, (uf_words)UF_FOR(min)((uf_raw)a, (uf_raw)b)) \
    UF_EXTREME(uf_vgreater, type, (uf_words)UF_FOR(max)((uf_raw)a, (uf_raw)b))
#else
#define UF_EXTREMES(type, UF_FOR)                                                 \
    UF_EXTREME(uf_vlesser, type, uf_vselect(UF_UINT, uf_vless(type, a, b), a, b)) \
    UF_EXTREME(uf_vgreater, type, uf_vselect(UF_UINT, uf_vless(type, b, a), a, b))
#endif
#define UF_EXTREME(name, type, value)                                      \
    UF_VECTOR_INLINE uf_words UF_TYPED(name, type)(uf_words a, uf_words b) \
    {                                                                      \
        return value;                                                      \
    }

UF_EXTREMES(UF_INT, UF_EPI)
UF_EXTREMES(UF_UINT, UF_EPU)

/* Bits */

/* A pattern of `ones` zeros above `ones` ones, all the way along. */
#define UF_STRIPES(ones) ((UF_C(UF_UINT))(UINT64_MAX / (((uint64_t)1 << (ones)) + 1)))

UF_VECTOR_INLINE uf_words UF_TYPED(uf_vpopcount, UF_UINT)(uf_words a)
{
    a -= a >> 1 & UF_STRIPES(1);
    a = (a & UF_STRIPES(2)) + (a >> 2 & UF_STRIPES(2));
    a = (a + (a >> 4)) & UF_STRIPES(4);
    UF_EACH_OF(k, UF_WORD_BITS == 32 ? 2 : 3)
        a += a >> (8 << k);
    return a & 0xff;
}

UF_VECTOR_INLINE uf_words UF_TYPED(uf_vclz, UF_UINT)(uf_words a)
{
    UF_EACH_OF(k, UF_WORD_BITS == 32 ? 5 : 6)
        a |= a >> (1 << k);
    return uf_vpopcount(UF_UINT, ~a);
}

UF_VECTOR_INLINE uf_words UF_TYPED(uf_vctz, UF_UINT)(uf_words a)
{
    return uf_vpopcount(UF_UINT, ~a & (a - 1));
}

UF_VECTOR_INLINE uf_words UF_TYPED(uf_vbswap, UF_UINT)(uf_words a)
{
    UF_EACH_OF(k, UF_WORD_BITS == 32 ? 2 : 3)
        a = (a & UF_STRIPES(8 << k)) << (8 << k) | (a >> (8 << k) & UF_STRIPES(8 << k));
    return a;
}

/* Division by a prepared divisor: see ../divisor.h */

#define uf_pairs UF_TYPED(uf_vector_pairs, UF_UINT)
typedef uint64_t uf_pairs __attribute__((vector_size(sizeof(uf_words))));

/* Of the low 32 bits of each 64. */
#define uf_low_product(a, b) UF_TYPED(uf_vlow_product, UF_UINT)((uf_pairs)(a), (uint32_t)(b))
UF_VECTOR_INLINE uf_pairs UF_TYPED(uf_vlow_product, UF_UINT)(uf_pairs a, uint64_t b)
{
#if defined __x86_64__ && UF_PART_LANES * UF_WORD_BYTES >= 16
    return (uf_pairs)UF_MM(mul_epu32)((uf_raw)a, (uf_raw)((uf_pairs){0} + b));
#else
    return (a & UINT32_MAX) * b;
#endif
}

/* Of sizes that have so many bits. */
UF_VECTOR_INLINE uf_words UF_TYPED(uf_vdivide_sizes, UF_UINT)(uf_words n, const uf_divisor *d,
                                                              int bits)
{
    uint64_t m = d->reciprocal, more = d->increment;

#if UF_WORD_BITS == 32
    if (bits < 32)
        return (n * (uint32_t)m + (uint32_t)more) >> (bits + d->shift);
    uf_pairs even = (uf_low_product(n, m) + more) >> 32;
    uf_pairs odd = (uf_low_product((uf_pairs)n >> 32, m) + more) & ~(uint64_t)UINT32_MAX;
    return (uf_words)(even | odd) >> d->shift;
#else
    (void)bits;
    uf_words low = uf_low_product(n, m) + (more & UINT32_MAX);
    uf_words left = uf_low_product(n >> 32, m) + (more >> 32) + (low >> 32);
    uf_words right = uf_low_product(n, m >> 32) + (left & UINT32_MAX);
    return (uf_low_product(n >> 32, m >> 32) + (left >> 32) + (right >> 32)) >> d->shift;
#endif
}

#define UF_VECTOR_DIVISION_BY(type, is_signed)                                                    \
    UF_VECTOR_INLINE uf_words UF_TYPED(uf_vdiv_by, type)(uf_words a, const uf_divisor *d)         \
    {                                                                                             \
        uf_words sign =                                                                           \
            ((is_signed) ? UF_SIGN_OF(a) : (uf_words){0}) ^ (UF_C(UF_UINT))d->negative;           \
        uf_words size = UF_TYPED(uf_vdivide_sizes, UF_UINT)((is_signed) ? uf_vabs(UF_INT, a) : a, \
                                                            d, 8 * sizeof(UF_C(type)));           \
        return (size ^ sign) - sign;                                                              \
    }                                                                                             \
    UF_VECTOR_INLINE uf_words UF_TYPED(uf_vmod_by, type)(uf_words a, const uf_divisor *d)         \
    {                                                                                             \
        return (a - uf_vdiv_by(type, a, d, 0) * (UF_C(UF_UINT))d->value) &                        \
               (UF_C(UF_UINT))d->nonzero;                                                         \
    }

UF_VECTOR_DIVISION_BY(UF_INT, true)
UF_VECTOR_DIVISION_BY(UF_UINT, false)
#if UF_WORD_BITS == 32
UF_VECTOR_DIVISION_BY(int8, true)
UF_VECTOR_DIVISION_BY(uint8, false)
UF_VECTOR_DIVISION_BY(int16, true)
UF_VECTOR_DIVISION_BY(uint16, false)
#endif

/* Division by a constant other than 0 and -1. C compilers see to it, but for 64 bits. */
#define UF_CONSTANT_DIVISION(type, is_signed)                                            \
    UF_VECTOR_INLINE uf_words UF_TYPED(uf_vdiv_constant, type)(uf_words a, UF_C(type) b) \
    {                                                                                    \
        if (UF_WORD_BITS == 32 || (b > 0 && (b & (b - 1)) == 0))                         \
            return (uf_words)((UF_VECTOR_OF(type))a / b);                                \
        uf_divisor d = uf_divisor_for((uint64_t)b, is_signed, UF_WORD_BITS);             \
        return uf_vdiv_by(type, a, &d, 0);                                               \
    }                                                                                    \
    UF_VECTOR_INLINE uf_words UF_TYPED(uf_vmod_constant, type)(uf_words a, UF_C(type) b) \
    {                                                                                    \
        if (UF_WORD_BITS == 32 || (b > 0 && (b & (b - 1)) == 0))                         \
            return (uf_words)((UF_VECTOR_OF(type))a % b);                                \
        return a - uf_vdiv_constant(type, a, b) * (UF_C(UF_UINT))b;                      \
    }

UF_CONSTANT_DIVISION(UF_INT, true)
UF_CONSTANT_DIVISION(UF_UINT, false)

/* Division by a vector. A quotient of doubles is never rounded up to a whole number that the true
 * one does not reach, while the dividend is under 2^52. As in ../arith.h, dividing by 0 gives 0. */

#undef UF_VECTOR_QUOTIENT
#if UF_WORD_BITS == 64

/* The bits of 2^52 + n end in n. */
UF_VECTOR_INLINE uf_words UF_SHAPED(uf_vsmall_quotient)(uf_words a, uf_words b)
{
    const uint64_t bits_of_shifter = (uint64_t)(1023 + 52) << 52;
    uf_reals top = (uf_reals)(a | bits_of_shifter) - 0x1p52;
    uf_reals bottom = (uf_reals)(b | bits_of_shifter) - 0x1p52;

    UF_OPAQUE(top, top); /* --fp=fast would split the quotient, or multiply by a reciprocal */
    UF_OPAQUE(bottom, top);
    return (uf_words)(uf_vtrunc(float64, top / bottom) + 0x1p52) & ~bits_of_shifter;
}

#define UF_VECTOR_QUOTIENT(type, is_signed)                                                    \
    UF_VECTOR_INLINE uf_words UF_TYPED(uf_vdiv, type)(uf_words a, uf_words b, uf_vmask on)     \
    {                                                                                          \
        uf_words top = (is_signed) ? uf_vabs(int64, a) : a, zero = {0};                        \
        uf_words bottom = (is_signed) ? uf_vabs(int64, b) : b;                                 \
        if (UF_IS_AVX && !uf_vbits(on & uf_vnot_equal(uint64, (top | bottom) >> 51, zero))) {  \
            uf_words sign = (is_signed) ? UF_SIGN_OF(a ^ b) : zero;                            \
            uf_words size = UF_SHAPED(uf_vsmall_quotient)(top, bottom);                        \
            return uf_vselect(uint64, uf_vequal(uint64, b, zero), zero, (size ^ sign) - sign); \
        }                                                                                      \
        UF_EACH_BIT(l, uf_vbits(on))                                                           \
            a[l] = (uint64_t)UF_JOIN(uf_div, type)((UF_C(type))a[l], (UF_C(type))b[l]);        \
        return a;                                                                              \
    }

#elif UF_IS_HALF

#define UF_VECTOR_QUOTIENT(type, is_signed)                                                \
    UF_VECTOR_INLINE uf_words UF_TYPED(uf_vdiv, type)(uf_words a, uf_words b, uf_vmask on) \
    {                                                                                      \
        uf_words zero = {0}, minus_one = ~zero;                                            \
        uf_vfloat64 top = uf_vconvert(float64, type, a);                                   \
        uf_vfloat64 bottom = uf_vconvert(float64, type, b);                                \
        (void)on;                                                                          \
        UF_OPAQUE(bottom, top); /* --fp=fast would multiply by a reciprocal */             \
        uf_words quotient = uf_vconvert(type, float64, top / bottom);                      \
        if (is_signed)                                                                     \
            quotient = uf_vselect(uint32, uf_vequal(uint32, b, minus_one), -a, quotient);  \
        return uf_vselect(uint32, uf_vequal(uint32, b, zero), zero, quotient);             \
    }

#else

#define UF_HALF_QUOTIENT(type, half) \
    UF_WIDE(uf_vdiv_##type)          \
    (uf_vhalf(uint32, a, half), uf_vhalf(uint32, b, half), uf_vhalf_mask(on, half))

#define UF_VECTOR_QUOTIENT(type, is_signed)                                                \
    UF_VECTOR_INLINE uf_words UF_TYPED(uf_vdiv, type)(uf_words a, uf_words b, uf_vmask on) \
    {                                                                                      \
        return (uf_words)uf_joined(UF_HALF_QUOTIENT(type, 0), UF_HALF_QUOTIENT(type, 1));  \
    }

#endif

#define UF_VECTOR_DIVISION(type, is_signed)                                                \
    UF_VECTOR_QUOTIENT(type, is_signed)                                                    \
    UF_VECTOR_INLINE uf_words UF_TYPED(uf_vmod, type)(uf_words a, uf_words b, uf_vmask on) \
    {                                                                                      \
        uf_words zero = {0};                                                               \
        return uf_vselect(UF_UINT, uf_vequal(UF_UINT, b, zero), zero,                      \
                          a - uf_vdiv(type, a, b, on) * b);                                \
    }

UF_VECTOR_DIVISION(UF_INT, true)
UF_VECTOR_DIVISION(UF_UINT, false)
