/* A rare effect: the elements that reach it are done again in scalar code, in order. */
#include <math.h>
#include <stdio.h>
#include <ufunc.h>

UF_VECTORIZE()
double decibels(double ratio)
{
    if (ratio <= 0) {
        printf("%g has no logarithm\n", ratio);
        return 0;
    }
    return 10 * log10(ratio);
}
