/* The math functions that are a few instructions, for one type. Each gives the bits of its namesake
 * in <math.h>, ../arith.h or ../short_math.h. */

#define UF_SIGNS ((UF_C(UF_UINT))1 << (UF_WORD_BITS - 1))
#define UF_ALL(x) uf_vsplat(UF_FLOAT, x)

#undef UF_REAL_FUNCTION

/* By an instruction of AVX, or else lane by lane, which compilers join up where they can. */
#if UF_IS_AVX
#define UF_REAL_FUNCTION(name, in_vectors)                               \
    UF_VECTOR_INLINE uf_reals UF_TYPED(uf_v##name, UF_FLOAT)(uf_reals x) \
    {                                                                    \
        return in_vectors;                                               \
    }
#else
#define UF_REAL_FUNCTION(name, in_vectors)                               \
    UF_VECTOR_INLINE uf_reals UF_TYPED(uf_v##name, UF_FLOAT)(uf_reals x) \
    {                                                                    \
        UF_EACH_OF_PART(l)                                               \
            x[l] = UF_LIBC(__builtin_##name)(x[l]);                      \
        return x;                                                        \
    }
#endif

#undef UF_ROUNDED
#if UF_IS_AVX512
#define UF_ROUNDED(x, how) UF_PS(roundscale)(x, (how) | _MM_FROUND_NO_EXC)
#else
#define UF_ROUNDED(x, how) UF_PS(round)(x, (how) | _MM_FROUND_NO_EXC)
#endif

UF_REAL_FUNCTION(sqrt, UF_PS(sqrt)(x))
UF_REAL_FUNCTION(floor, UF_ROUNDED(x, _MM_FROUND_TO_NEG_INF))
UF_REAL_FUNCTION(ceil, UF_ROUNDED(x, _MM_FROUND_TO_POS_INF))
UF_REAL_FUNCTION(trunc, UF_ROUNDED(x, _MM_FROUND_TO_ZERO))
UF_REAL_FUNCTION(rint, UF_ROUNDED(x, _MM_FROUND_CUR_DIRECTION))

UF_VECTOR_INLINE uf_reals UF_TYPED(uf_vfma, UF_FLOAT)(uf_reals x, uf_reals y, uf_reals z)
{
#if UF_IS_AVX
    return UF_PS(fmadd)(x, y, z);
#else
    UF_EACH_OF_PART(l)
        x[l] = UF_LIBC(__builtin_fma)(x[l], y[l], z[l]);
    return x;
#endif
}

UF_VECTOR_INLINE uf_reals UF_TYPED(uf_vfabs, UF_FLOAT)(uf_reals x)
{
    return (uf_reals)((uf_words)x & ~UF_SIGNS);
}

UF_VECTOR_INLINE uf_reals UF_TYPED(uf_vcopysign, UF_FLOAT)(uf_reals x, uf_reals y)
{
    return (uf_reals)(((uf_words)x & ~UF_SIGNS) | ((uf_words)y & UF_SIGNS));
}

UF_VECTOR_INLINE uf_reals UF_TYPED(uf_vround, UF_FLOAT)(uf_reals x)
{
    uf_reals whole = uf_vtrunc(UF_FLOAT, x);
    uf_vmask goes_on = uf_vat_most(UF_FLOAT, UF_ALL(0.5f), uf_vfabs(UF_FLOAT, x - whole));

    return uf_vselect(UF_FLOAT, goes_on, whole + uf_vcopysign(UF_FLOAT, UF_ALL(1), x), whole);
}

/* x < y ? x : y, and x > y ? x : y. */
UF_VECTOR_INLINE uf_reals UF_TYPED(uf_vlesser, UF_FLOAT)(uf_reals x, uf_reals y)
{
#if UF_IS_AVX
    return UF_PS(min)(x, y);
#else
    return uf_vselect(UF_FLOAT, uf_vless(UF_FLOAT, x, y), x, y);
#endif
}

UF_VECTOR_INLINE uf_reals UF_TYPED(uf_vgreater, UF_FLOAT)(uf_reals x, uf_reals y)
{
#if UF_IS_AVX
    return UF_PS(max)(x, y);
#else
    return uf_vselect(UF_FLOAT, uf_vless(UF_FLOAT, y, x), x, y);
#endif
}

UF_VECTOR_INLINE uf_reals UF_TYPED(uf_vfmin, UF_FLOAT)(uf_reals x, uf_reals y)
{
    return uf_vselect(UF_FLOAT, uf_vnot_equal(UF_FLOAT, x, x), y, uf_vlesser(UF_FLOAT, y, x));
}

UF_VECTOR_INLINE uf_reals UF_TYPED(uf_vfmax, UF_FLOAT)(uf_reals x, uf_reals y)
{
    return uf_vselect(UF_FLOAT, uf_vnot_equal(UF_FLOAT, x, x), y, uf_vgreater(UF_FLOAT, y, x));
}

UF_VECTOR_INLINE uf_reals UF_TYPED(uf_vfdim, UF_FLOAT)(uf_reals x, uf_reals y)
{
    return uf_vselect(UF_FLOAT, uf_vat_most(UF_FLOAT, x, y), UF_ALL(0), x - y);
}

#define UF_EXPONENT_BIAS (UF_WORD_BITS == 32 ? 127 : 1023)

UF_VECTOR_INLINE uf_reals UF_TYPED(uf_vldexp, UF_FLOAT)(uf_reals x, uf_vuint32 n)
{
    uf_vuint32 reach[4] = {{0}};

    UF_EACH_OF(k, 3) {
        uf_vuint32 most = uf_vsplat(uint32, (k + 1) * (UF_EXPONENT_BIAS - 1));
        uf_vuint32 below = uf_vselect(uint32, uf_vless(int32, most, n), most, n);
        reach[k + 1] = uf_vselect(uint32, uf_vless(int32, n, -most), -most, below);
    }
    UF_EACH_OF(k, 3) {
        uf_vuint32 biased = reach[3 - k] - reach[2 - k] + UF_EXPONENT_BIAS;
#if UF_WORD_BITS == 32
        x *= (uf_reals)(biased << 23);
#else
        x *= (uf_reals)(uf_vconvert(uint64, uint32, biased) << 52);
#endif
#ifdef UF_FP_FAST /* which would multiply the powers together first */
        volatile uf_reals kept = x;
        x = kept;
#endif
    }
    return x;
}

/* For 0, 1 and the exponents of is_short_power(), in the compiler. */
UF_VECTOR_INLINE uf_reals UF_TYPED(uf_vpow, UF_FLOAT)(uf_reals x, UF_C(UF_FLOAT) y)
{
    uf_reals size = uf_vfabs(UF_FLOAT, x), square = x * x;

    if (y == 2)
        return square;
    if (y == 3 || y == 4)
        return square * (y == 3 ? x : square);
    if (y == 5)
        return square * square * x;
    if (y == 0 || y == 1)
        return y == 0 ? UF_ALL(1) : x;
    if (y == -1 || y == -2)
        return y == -1 ? 1 / x : (1 / x) * (1 / x);

    uf_reals root = uf_vselect(UF_FLOAT, uf_vequal(UF_FLOAT, size, UF_ALL(INFINITY)), size,
                               uf_vfabs(UF_FLOAT, uf_vsqrt(UF_FLOAT, x)));
    if (y > 0)
        return y == 0.5f ? root : size * root;
    return y == -0.5f ? 1 / root : 1 / root / size;
}

/* The long math functions work on whole registers. These put parts into such, and return how many
 * that takes; and take them out again. */

UF_VECTOR_INLINE int UF_TYPED(uf_vjoin, UF_FLOAT)(uf_whole_register whole[], const uf_reals x[],
                                                  int parts)
{
#if UF_IS_HALF
    UF_EACH_OF(p, (parts + 1) / 2)
        whole[p] = uf_joined(x[2 * p], x[2 * p + 1 < parts ? 2 * p + 1 : 2 * p]);
    return (parts + 1) / 2;
#else
    UF_EACH_OF(p, parts)
        whole[p] = (uf_whole_register)x[p];
    return parts;
#endif
}

UF_VECTOR_INLINE void UF_TYPED(uf_vsplit, UF_FLOAT)(uf_reals x[], const uf_whole_register whole[],
                                                    int parts)
{
    UF_EACH_OF(p, parts)
#if UF_IS_HALF
        x[p] = (uf_reals)uf_half(whole[p / 2], p % 2);
#else
        x[p] = (uf_reals)whole[p];
#endif
}
