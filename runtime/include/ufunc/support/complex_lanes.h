/* What CPU loops need for blocks of complex numbers. */
#ifndef UFUNC_SUPPORT_COMPLEX_LANES_H
#define UFUNC_SUPPORT_COMPLEX_LANES_H

#include "complex.h"
#include "lanes.h"

#define UF_LANE_PARTS(s, complex, real, word)                                        \
    UF_INLINE void uf_assign_parts##s(complex *to, const complex *from)              \
    {                                                                                \
        to->re = from->re;                                                           \
        to->im = from->im;                                                           \
    }                                                                                \
    UF_OUTLINE __attribute__((cold)) complex uf_cmul_rarely##s(complex a, complex b) \
    {                                                                                \
        return uf_cmul##s(a, b);                                                     \
    }                                                                                \
    UF_OUTLINE __attribute__((cold)) complex uf_cdiv_rarely##s(complex a, complex b) \
    {                                                                                \
        return uf_cdiv##s(a, b);                                                     \
    }                                                                                \
    UF_INLINE bool uf_any_nan_in##s(const void *numbers, size_t bytes)               \
    {                                                                                \
        const real *x = (const real *)numbers;                                       \
        int half = (int)(bytes / sizeof *x / 2);                                     \
        word any = 0;                                                                \
        UF_EACH_LANE(l, half)                                                        \
            any |= -(word)__builtin_isunordered(x[l], x[l + half]);                  \
        return __builtin_expect(any != 0, 0);                                        \
    }
UF_LANE_PARTS(f, uf_complex64, float, int32_t)
UF_LANE_PARTS(, uf_complex128, double, int64_t)

/* `to = from`. No loop vectorises that copies a struct whole. */
#define uf_assign(to, from)                                                         \
    __extension__({                                                                 \
        __typeof__(to) uf_from = (from);                                            \
        _Generic(uf_from, uf_complex64                                              \
                 : uf_assign_partsf((void *)&(to), (void *)&uf_from), uf_complex128 \
                 : uf_assign_parts((void *)&(to), (void *)&uf_from), default        \
                 : (void)((to) = uf_from));                                         \
    })

/* Whether an array of real or complex numbers has a NaN. */
#define uf_any_nan(array)                   \
    _Generic(*(array), float                \
             : uf_any_nan_inf, uf_complex64 \
             : uf_any_nan_inf, default      \
             : uf_any_nan_in)(array, sizeof(array))

#endif
