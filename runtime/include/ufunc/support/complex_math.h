/* The transcendental functions of <complex.h>: the C library's on the host, libcu++'s on the GPU.
 */
#ifndef UFUNC_SUPPORT_COMPLEX_MATH_H
#define UFUNC_SUPPORT_COMPLEX_MATH_H

#include "complex.h"

#ifdef __CUDACC__
#include <cuda/std/complex>
#define UF_NATIVE(real) cuda::std::complex<real>
#define UF_NATIVE_CALL(name, s) cuda::std::name
#else
#define UF_NATIVE(real) real _Complex
#define UF_NATIVE_CALL(name, s) __builtin_c##name##s
#endif

#define UF_COMPLEX_FUNCTION(name, s, complex, real) \
    UF_FUNCTION complex uf_c##name##s(complex z)    \
    {                                               \
        UF_NATIVE(real) native;                     \
        memcpy((void *)&native, &z, sizeof z);      \
        native = UF_NATIVE_CALL(name, s)(native);   \
        memcpy(&z, (void *)&native, sizeof z);      \
        return z;                                   \
    }

#define UF_COMPLEX_POWER(s, complex, real)                   \
    UF_FUNCTION complex uf_cpow##s(complex z, complex power) \
    {                                                        \
        UF_NATIVE(real) base, exponent;                      \
        memcpy((void *)&base, &z, sizeof z);                 \
        memcpy((void *)&exponent, &power, sizeof z);         \
        base = UF_NATIVE_CALL(pow, s)(base, exponent);       \
        memcpy(&z, (void *)&base, sizeof z);                 \
        return z;                                            \
    }

#define UF_COMPLEX_FUNCTIONS(name)                    \
    UF_COMPLEX_FUNCTION(name, f, uf_complex64, float) \
    UF_COMPLEX_FUNCTION(name, , uf_complex128, double)

UF_COMPLEX_FUNCTIONS(acos)
UF_COMPLEX_FUNCTIONS(acosh)
UF_COMPLEX_FUNCTIONS(asin)
UF_COMPLEX_FUNCTIONS(asinh)
UF_COMPLEX_FUNCTIONS(atan)
UF_COMPLEX_FUNCTIONS(atanh)
UF_COMPLEX_FUNCTIONS(cos)
UF_COMPLEX_FUNCTIONS(cosh)
UF_COMPLEX_FUNCTIONS(exp)
UF_COMPLEX_FUNCTIONS(log)
UF_COMPLEX_FUNCTIONS(sin)
UF_COMPLEX_FUNCTIONS(sinh)
UF_COMPLEX_FUNCTIONS(sqrt)
UF_COMPLEX_FUNCTIONS(tan)
UF_COMPLEX_FUNCTIONS(tanh)
UF_COMPLEX_POWER(f, uf_complex64, float)
UF_COMPLEX_POWER(, uf_complex128, double)

#endif
