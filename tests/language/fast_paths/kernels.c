#include <complex.h>
#include <math.h>
#include <stdint.h>
#include <ufunc.h>

#define DIVISION(ufunc, dividend, other)                                       \
    UF_VECTORIZE(name = ufunc)                                                 \
    void ufunc##_##dividend(dividend a, other b, other *quotient, other *rest) \
    {                                                                          \
        *quotient = (other)(a / b);                                            \
        *rest = (other)(a % b);                                                \
    }

DIVISION(divide, int8_t, int8_t)
DIVISION(divide, uint8_t, uint8_t)
DIVISION(divide, int16_t, int16_t)
DIVISION(divide, uint16_t, uint16_t)
DIVISION(divide, int32_t, int32_t)
DIVISION(divide, uint32_t, uint32_t)
DIVISION(divide, int64_t, int64_t)
DIVISION(divide, uint64_t, uint64_t)

/* A divisor of another sign and size, and results that keep all their bits. */
DIVISION(divide_by_long, int8_t, int64_t)
DIVISION(divide_by_long, uint16_t, int64_t)
DIVISION(divide_by_long, int32_t, int64_t)

UF_VECTORIZE(status)
int share(int32_t a, int32_t b, int32_t *each)
{
    if (a < 0)
        return 7;
    *each = a / b;
    return 0;
}

UF_VECTORIZE(types = (complex64, complex128))
uf_t product(uf_t a, uf_t b)
{
    return a * b;
}

UF_VECTORIZE(types = (complex64, complex128))
uf_t quotient(uf_t a, uf_t b)
{
    return a / b;
}

/* Its comparison could turn a NaN into a number, and so it runs in lanes. */
UF_VECTORIZE(types = (complex64, complex128))
void in_lanes(uf_t a, uf_t b, uf_t *product, uf_t *quotient, int *is_positive)
{
    *product = a * b;
    *quotient = a / b;
    *is_positive = __real__ * product > 0;
}

UF_VECTORIZE()
double complex by_hand(double complex a, double complex b)
{
    return __builtin_complex(creal(a) * creal(b) - cimag(a) * cimag(b),
                             creal(a) * cimag(b) + cimag(a) * creal(b));
}

UF_VECTORIZE()
double complex squares(double complex a, double complex b)
{
    return __builtin_complex(pow(creal(a), 2) - creal(b), pow(cimag(a), 2) + cimag(b));
}

UF_VECTORIZE()
void polar(double complex z, double *size, double *angle)
{
    *size = cabs(z);
    *angle = carg(z);
}
