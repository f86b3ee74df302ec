#include <complex.h>
#include <math.h>
#include <ufunc.h>

/** One sample of a tone that makes `cycles` cycles in `length` samples, added to some noise. */
UF_VECTORIZE()
double add_tone(double noise, int sample, int cycles, int length)
{
    return noise + sin(6.283185307179586 * cycles * sample / length);
}

/** The squared magnitude. A complex128 has the layout of cuFFT's cufftDoubleComplex. */
UF_VECTORIZE()
double power_of(double complex z)
{
    return creal(z) * creal(z) + cimag(z) * cimag(z);
}
