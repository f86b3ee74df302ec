/* What every file of random functions starts with. */
#ifndef RANDOM_PRELUDE_H
#define RANDOM_PRELUDE_H

#include <complex.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <ufunc.h>

#ifndef CMPLX /* glibc hides these from clang */
#define CMPLX(re, im) __builtin_complex((double)(re), (double)(im))
#define CMPLXF(re, im) __builtin_complex((float)(re), (float)(im))
#endif

/* What ufuncc does by itself, a plain C compiler must be told. */
#ifdef __UFUNCC__
#define START_AFRESH(variable)
#define RUNS_FIRST UF_INIT()
#define ZEROED(bytes) calloc(1, bytes)
#else
#define START_AFRESH(variable) memset(&(variable), 0, sizeof(variable))
#define RUNS_FIRST __attribute__((constructor))
#define ZEROED(bytes) memset(__builtin_alloca(bytes), 0, bytes)
#endif

static const int16_t table[8] = {3, -1, 400, 1, -5000, 9, 26, 0};

/* A conversion that is defined for every number. */
static inline int whole(double v)
{
    return fabs(v) < 1e9 ? (int)v : 17;
}

static inline uint32_t mix_wide(uint64_t v)
{
    return (uint32_t)(v + (v >> 32) * 5);
}

static inline double both_parts(double complex z)
{
    return creal(z) + 0.75 * cimag(z);
}

/* All NaNs count as one. */
static inline uint32_t mix_real(double v)
{
    union {
        double real;
        uint64_t bits;
    } both = {v == v ? v : 1.25};

    return mix_wide(both.bits);
}

#endif
