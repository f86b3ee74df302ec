/* The parts of C's arithmetic and library that generated code cannot leave to each target. */
#ifndef UFUNC_SUPPORT_ARITH_H
#define UFUNC_SUPPORT_ARITH_H

#include "base.h"

#include <float.h>

/* A quotient that is rounded before it is added. nvcc would make a product of x / 2, even from
 * __ddiv_rn, and fuse that; it cannot see through a multiplication by one in PTX. */
#if defined __CUDACC__ && !defined UF_ALLOW_FMA
UF_INLINE float uf_divf(float a, float b)
{
    asm("mul.rn.f32 %0, %1, 0f3F800000;" : "=f"(a) : "f"(a / b));
    return a;
}

UF_INLINE double uf_div(double a, double b)
{
    asm("mul.rn.f64 %0, %1, 0d3FF0000000000000;" : "=d"(a) : "d"(a / b));
    return a;
}
#elif __GNUC__ == 12 && !defined __clang__ && !defined UF_ALLOW_FMA
/* The same for products. Whatever it is told, gcc 12 fuses them where a difference and a sum lie
 * side by side in a vector, as the parts of a complex product do. */
#undef uf_mulf
#undef uf_mul
#define uf_mulf(a, b) __builtin_assoc_barrier((a) * (b))
#define uf_mul(a, b) __builtin_assoc_barrier((a) * (b))
#define uf_divf(a, b) __builtin_assoc_barrier((a) / (b))
#define uf_div(a, b) __builtin_assoc_barrier((a) / (b))
#else
#define uf_divf(a, b) ((a) / (b))
#define uf_div(a, b) ((a) / (b))
#endif

/* An integer that was made from a real number. With -fno-trapping-math, gcc 12 would take
 * (double)(int)x for trunc(x), which is -0 where C gives 0. */
#if __GNUC__ >= 12 && !defined __clang__ && !defined __CUDACC__
#define uf_whole(integer) __builtin_assoc_barrier(integer)
#else
#define uf_whole(integer) (integer)
#endif

/* The unsigned upper part of a signed integer, as a union gives it. In a product of vectors, gcc 13
 * to 16 would extend its sign. */
#define uf_unsigned_part(integer) uf_whole(integer)

/* A float that was made from a double. Where gcc 12 puts two of them in a vector and widens them
 * again, it drops both conversions. It cannot, past a product with a 1 that only the assembler
 * knows.
 */
#if defined __GNUC__ && !defined __clang__ && !defined __CUDACC__
__asm__(".ifndef uf_unknown_one\n"
        ".pushsection .rodata\n.weak uf_unknown_one\n.hidden uf_unknown_one\n.balign 4\n"
        "uf_unknown_one: .float 1\n"
        ".popsection\n.endif");
extern const float uf_unknown_one __attribute__((visibility("hidden")));
#define uf_rounded(real) ((real)*uf_unknown_one)
#else
#define uf_rounded(real) (real)
#endif

/* Division and remainder never trap: by zero they give 0, and MIN / -1 wraps. */
#define UF_SIGNED_DIVISION(name, type, bits)                       \
    UF_INLINE type uf_div_##name(type a, type b)                   \
    {                                                              \
        return b == 0 ? 0 : b == -1 ? (type)(0 - (bits)a) : a / b; \
    }                                                              \
    UF_INLINE type uf_mod_##name(type a, type b)                   \
    {                                                              \
        return b == 0 || b == -1 ? 0 : a % b;                      \
    }
#define UF_UNSIGNED_DIVISION(name, type)         \
    UF_INLINE type uf_div_##name(type a, type b) \
    {                                            \
        return b == 0 ? 0 : a / b;               \
    }                                            \
    UF_INLINE type uf_mod_##name(type a, type b) \
    {                                            \
        return b == 0 ? 0 : a % b;               \
    }
UF_SIGNED_DIVISION(int64, int64_t, uint64_t)
UF_UNSIGNED_DIVISION(uint64, uint64_t)
#ifdef __SIZEOF_INT128__
UF_SIGNED_DIVISION(int128, __int128_t, __uint128_t)
UF_UNSIGNED_DIVISION(uint128, __uint128_t)
#endif

/* A CPU has no vector instruction that divides integers. But for 32 bits, a quotient of doubles is
 * never rounded up to a whole number that the true one does not reach. */
#if defined __CUDACC__ || defined UF_FP_FAST
UF_SIGNED_DIVISION(int32, int32_t, uint32_t)
UF_UNSIGNED_DIVISION(uint32, uint32_t)
#else
#define UF_DIVISION_BY_DOUBLES(name, type, is_signed)                                             \
    UF_INLINE type uf_div_##name(type a, type b)                                                  \
    {                                                                                             \
        type negates = -(type)((is_signed) & (b == (type)-1)), is_zero = -(type)(b == 0);         \
        type safe = (b & ~negates) | ((negates | is_zero) & 1);                                   \
        type quotient = __builtin_constant_p(safe) ? a / safe : (type)((double)a / (double)safe); \
        return (type)(((uint32_t)(quotient ^ negates) - (uint32_t)negates) & ~(uint32_t)is_zero); \
    }                                                                                             \
    UF_INLINE type uf_mod_##name(type a, type b)                                                  \
    {                                                                                             \
        return (type)(((uint32_t)a - (uint32_t)uf_div_##name(a, b) * (uint32_t)b) &               \
                      -(uint32_t)(b != 0));                                                       \
    }
UF_DIVISION_BY_DOUBLES(int32, int32_t, 1)
UF_DIVISION_BY_DOUBLES(uint32, uint32_t, 0)
#endif

/* Written as comparisons, which vectorise and which CUDA has. `s` is the suffix of <math.h>. */
#define UF_REAL_HELPERS(s, type, least, most)                                                  \
    UF_INLINE int uf_isnan##s(type x)                                                          \
    {                                                                                          \
        return x != x;                                                                         \
    }                                                                                          \
    UF_INLINE int uf_isinf##s(type x)                                                          \
    {                                                                                          \
        return (x > (most)) - (x < -(most));                                                   \
    }                                                                                          \
    UF_INLINE int uf_isfinite##s(type x)                                                       \
    {                                                                                          \
        return fabs##s(x) <= (most);                                                           \
    }                                                                                          \
    UF_INLINE int uf_isnormal##s(type x)                                                       \
    {                                                                                          \
        return (fabs##s(x) >= (least)) & (fabs##s(x) <= (most));                               \
    }                                                                                          \
    UF_INLINE int uf_signbit##s(type x)                                                        \
    {                                                                                          \
        return copysign##s((type)1, x) < 0;                                                    \
    }                                                                                          \
    UF_INLINE int uf_fpclassify##s(int nan, int infinite, int normal, int subnormal, int zero, \
                                   type x)                                                     \
    {                                                                                          \
        return x != x              ? nan                                                       \
               : uf_isinf##s(x)    ? infinite                                                  \
               : uf_isnormal##s(x) ? normal                                                    \
               : x == 0            ? zero                                                      \
                                   : subnormal;                                                           \
    }                                                                                          \
    UF_INLINE int uf_isunordered##s(type a, type b)                                            \
    {                                                                                          \
        return (a != a) | (b != b);                                                            \
    }                                                                                          \
    UF_INLINE int uf_islessgreater##s(type a, type b)                                          \
    {                                                                                          \
        return (a < b) | (a > b);                                                              \
    }                                                                                          \
    UF_INLINE type uf_fmin##s(type a, type b)                                                  \
    {                                                                                          \
        return ((b < a) | (a != a)) ? b : a;                                                   \
    }                                                                                          \
    UF_INLINE type uf_fmax##s(type a, type b)                                                  \
    {                                                                                          \
        return ((b > a) | (a != a)) ? b : a;                                                   \
    }
UF_REAL_HELPERS(f, float, FLT_MIN, FLT_MAX)
UF_REAL_HELPERS(, double, DBL_MIN, DBL_MAX)

UF_FUNCTION float uf_nexttowardf(float x, double toward)
{
    return nextafterf(x, toward > x ? INFINITY : toward < x ? -INFINITY : (float)toward);
}

UF_INLINE uint16_t uf_bswap16(uint16_t x)
{
    return (uint16_t)(x << 8 | x >> 8);
}

#ifdef __CUDACC__

#define uf_popcount(x) __popc(x)
#define uf_popcountl(x) __popcll(x)
#define uf_clz(x) __clz((int)(x))
#define uf_clzl(x) __clzll((long long)(x))
#define uf_ctz(x) (__ffs((int)(x)) - 1)
#define uf_ctzl(x) (__ffsll((long long)(x)) - 1)
#define uf_bswap32(x) __byte_perm(x, 0, 0x0123)

UF_FUNCTION uint64_t uf_bswap64(uint64_t x)
{
    return (uint64_t)uf_bswap32((uint32_t)x) << 32 | uf_bswap32((uint32_t)(x >> 32));
}

UF_FUNCTION void *uf_memmove(void *to, const void *from, size_t size)
{
    bool forwards = (uintptr_t)to < (uintptr_t)from;

    for (size_t n = 0; n < size; n++) {
        size_t i = forwards ? n : size - 1 - n;
        ((char *)to)[i] = ((const char *)from)[i];
    }
    return to;
}

UF_FUNCTION int uf_memcmp(const void *a, const void *b, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        int difference = ((const unsigned char *)a)[i] - ((const unsigned char *)b)[i];
        if (difference != 0)
            return difference;
    }
    return 0;
}

UF_FUNCTION void *uf_memchr(const void *memory, int byte, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (((const unsigned char *)memory)[i] == (unsigned char)byte)
            return (char *)memory + i;
    return NULL;
}

UF_FUNCTION size_t uf_strlen(const char *string)
{
    size_t length = 0;

    while (string[length])
        length++;
    return length;
}

UF_FUNCTION int uf_strncmp(const char *a, const char *b, size_t most)
{
    size_t i = 0;

    while (i < most && a[i] && a[i] == b[i])
        i++;
    return i == most ? 0 : (unsigned char)a[i] - (unsigned char)b[i];
}

#define uf_strcmp(a, b) uf_strncmp(a, b, SIZE_MAX)

UF_FUNCTION char *uf_strchr(const char *string, int c)
{
    return (char *)uf_memchr(string, c, uf_strlen(string) + 1);
}

UF_FUNCTION char *uf_strcpy(char *to, const char *from)
{
    return (char *)memcpy(to, from, uf_strlen(from) + 1);
}

#else

#ifdef __x86_64__
typedef __typeof__(**(__builtin_va_list *)0) uf_va_record;
#else
typedef __builtin_va_list uf_va_record;
#endif

UF_REAL_HELPERS(l, long double, LDBL_MIN, LDBL_MAX)

#define uf_popcount __builtin_popcount
#define uf_popcountl __builtin_popcountl
#define uf_clz __builtin_clz
#define uf_clzl __builtin_clzl
#define uf_ctz __builtin_ctz
#define uf_ctzl __builtin_ctzl
#define uf_bswap32 __builtin_bswap32
#define uf_bswap64 __builtin_bswap64
#define uf_memmove memmove
#define uf_memcmp memcmp
#define uf_memchr memchr
#define uf_strlen strlen
#define uf_strncmp strncmp
#define uf_strcmp strcmp
#define uf_strchr strchr
#define uf_strcpy strcpy

#endif

/* A function's result as a status code. One that does not fit is still a failure. */
UF_INLINE int32_t uf_status_code(int64_t result, bool only_negative)
{
    if (only_negative && result > 0)
        return 0;
    return result < INT32_MIN ? INT32_MIN : result > INT32_MAX ? INT32_MAX : (int32_t)result;
}

#endif
