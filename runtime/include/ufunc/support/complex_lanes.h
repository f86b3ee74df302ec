/* What CPU loops need for blocks of complex numbers. */
#ifndef UFUNC_SUPPORT_COMPLEX_LANES_H
#define UFUNC_SUPPORT_COMPLEX_LANES_H

#include "complex.h"
#include "lanes.h"

#define UF_COMPLEX_LANES(s, complex, real, word)                                                 \
    UF_INLINE void uf_assign_parts##s(complex *to, const complex *from)                          \
    {                                                                                            \
        to->re = from->re;                                                                       \
        to->im = from->im;                                                                       \
    }                                                                                            \
    /* For the lanes where the plain formula gives a NaN. */                                     \
    UF_OUTLINE __attribute__((cold)) complex uf_cmul_rarely##s(complex a, complex b)             \
    {                                                                                            \
        return uf_cmul##s(a, b);                                                                 \
    }                                                                                            \
    UF_OUTLINE __attribute__((cold)) complex uf_cdiv_rarely##s(complex a, complex b)             \
    {                                                                                            \
        return uf_cdiv##s(a, b);                                                                 \
    }                                                                                            \
    /* A complex block is twice as long as a real one, and each comparison takes two numbers. */ \
    UF_INLINE bool uf_has_nan##s(const void *block, size_t bytes)                                \
    {                                                                                            \
        const real *x = block, *y = x + bytes / sizeof *x - UF_LANES;                            \
        word any = 0;                                                                            \
        UF_EACH_LANE(l, UF_LANES)                                                                \
            any |= -(word)__builtin_isunordered(x[l], y[l]);                                     \
        return __builtin_expect(any != 0, 0);                                                    \
    }
UF_COMPLEX_LANES(f, uf_complex64, float, int32_t)
UF_COMPLEX_LANES(, uf_complex128, double, int64_t)

#define UF_IS(object, type) __builtin_types_compatible_p(__typeof__(object), type)

/* `to = from`. No loop vectorises that copies a struct whole. */
#define uf_assign(to, from)                                    \
    __extension__({                                            \
        __typeof__(to) uf_from = (from);                       \
        if (UF_IS(to, uf_complex64))                           \
            uf_assign_partsf((void *)&(to), (void *)&uf_from); \
        else if (UF_IS(to, uf_complex128))                     \
            uf_assign_parts((void *)&(to), (void *)&uf_from);  \
        else                                                   \
            (to) = uf_from;                                    \
    })

/* Whether a block of real or complex numbers has a NaN. */
#define uf_any_nan(block)                                                                        \
    (UF_IS(*(block), float) || UF_IS(*(block), uf_complex64) ? uf_has_nanf(block, sizeof(block)) \
                                                             : uf_has_nan(block, sizeof(block)))

#endif
