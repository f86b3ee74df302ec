#include <complex.h>
#include <stdint.h>
#include <ufunc.h>

UF_VECTORIZE(types = (int8, uint8, int16, uint16, int32, uint32, int64, uint64))
void divide(uf_t a, uf_t b, uf_t *quotient, uf_t *rest)
{
    *quotient = a / b;
    *rest = a % b;
}

/* A divisor of another sign and size, and results that keep all their bits. */
UF_VECTORIZE(types = (int8, uint16, int32))
void divide_by_long(uf_t a, int64_t b, int64_t *quotient, int64_t *rest)
{
    *quotient = a / b;
    *rest = a % b;
}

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
void polar(double complex z, double *size, double *angle)
{
    *size = cabs(z);
    *angle = carg(z);
}
