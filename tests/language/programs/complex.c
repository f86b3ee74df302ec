/* _Complex, which nvcc drops without a word. */
#include "cases.h"

#include <stdbool.h>
#include <stdlib.h>
#include <tgmath.h>

#ifndef CMPLX
#define CMPLX(re, im)      \
    ((union {              \
         double parts[2];  \
         double complex z; \
     }){{re, im}}          \
         .z)
#endif

static double part(double complex z, int k)
{
    return k & 1 ? cimag(z) : creal(z);
}

EXACT(complex_sum_and_product)
{
    double complex a = x + n * I, b = 0.1 - x * I;
    return part(a * b + a - conj(b) * -a, n);
}

EXACT(complex_quotient)
{
    return part((x + 3 * I) / (n + 0.5 + x * I) + 2 / (1 + x * I), n);
}

ROUGH(complex_quotient_in_float)
{
    float complex a = (float)x + 3 * I, b = (float)n + 0.5f * I;
    return cabs(a / b);
}

EXACT(complex_with_real_operands)
{
    float complex single = (float)x + 2 * I;
    return part(single * 0.1 + n - (3 - single) / 7 + 2 * single, n);
}

EXACT(complex_updates)
{
    double complex values[2] = {x, I * n};
    int i = 0;
    values[i++] *= 1 + 2 * I;
    values[i] += values[0];
    values[1] /= 3;
    values[0] -= n;
    x += values[1];
    return part(values[n > 0], n) + x + i;
}

EXACT(complex_conversions)
{
    double complex z = x + (n % 2) * I;
    float complex single = z;
    double real = z;
    int whole = single;
    bool nonzero = z - x;
    z = n;
    return real + whole + nonzero + part(single, n) + part(z, n);
}

EXACT(complex_conditions)
{
    double complex z = (n & 1) + (n & 2) * I;
    int turns = 0;
    for (double complex w = z; w; w -= z)
        turns++;
    return !z + 2 * (z == 1) + 4 * (z != 2 * I) + 8 * (z && x) + (z ? 16 : 0) + 32 * turns;
}

EXACT(complex_parts_as_objects)
{
    double complex z = CMPLX(x, n);
    __real__ z += 1;
    __imag__ z *= 0.1;
    ((double *)&z)[1] -= 2;
    return part(~z, n) + __imag__ x;
}

struct wave {
    float complex amplitude;
    double complex phases[2];
};

static const struct wave waves[] = {{1 + 2 * I, {-I, 3}}, {0.5f, {(1 + I) * (2 - I) / 4}}};

EXACT(complex_tables)
{
    struct wave wave = waves[n > 0];
    return part(wave.amplitude * wave.phases[x > 0], n);
}

EXACT(complex_infinities)
{
    static const double values[] = {0, 1, INFINITY, NAN};
    double complex a = CMPLX(values[n & 3], values[n >> 2 & 3]),
                   b = CMPLX(values[n >> 4 & 3], x > 0);
    int k = (int)fabs(x);
    return part(k & 2 ? a * b : k & 4 ? a / b : cproj(a), k);
}

EXACT(complex_iteration)
{
    double complex z = 0, c = x / 60 + n / 50.0 * I;
    int turns = 0;
    for (; turns < 30 && creal(z * conj(z)) < 4; turns++)
        z = z * z + c;
    return turns + creal(z);
}

static void turn_in_place(double complex *z, double complex by)
{
    *z *= by;
}

/* Its variables are kept in parts, but for the one whose address is taken. */
EXACT(complex_variables_in_lanes)
{
    double complex z = x + n * I, w, lent = 1, list[2] = {z, I}, *none = n > 0 ? &list[1] : NULL;
    float complex single = (w = z * I) / 3;
    z = CMPLX(cimag(z), creal(z));
    __imag__ w += 1;
    if (none)
        *none = z * w;
    switch (n & 3) {
    case 1:
        w = -conj(z) * w;
        break;
    case 2:
        single *= single;
    }
    for (int k = 0; k < n % 4; k++)
        turn_in_place(&lent, k ? w : single);
    return part(z + w / 2 + single - lent + list[1] * (n < 9 ? z * z : 2), (int)x);
}

EXACT(complex_initialisers_in_lanes)
{
    const double complex zero = {0}, braced = {x + I};
    struct wave wave = {.amplitude = (float complex){n}};
    if (n > 3)
        wave.phases[1] = braced * (double complex){x};
    return part(x > 0 ? zero + braced * wave.amplitude : wave.phases[1], n);
}

EXACT(complex_store_that_changes_its_own_index)
{
    double complex list[2] = {x + I, 3 - n * I};
    list[creal(list[0]) > 0] = list[0] * list[1] + 200;
    return part(list[0] + 2 * list[1], n);
}

/* An infinity that the plain formula loses would keep the loop going. */
EXACT(complex_overflow_ends_a_loop)
{
    double complex z = CMPLX(n % 7 ? 2 + fabs(x) : INFINITY, n % 2 ? NAN : n);
    int turns = 0;
    do
        z *= z + I;
    while (++turns < 30 && !isinf(creal(z)) && !isinf(cimag(z)));
    return turns;
}

/* Nothing here can turn a NaN into a number. */
EXACT(complex_arithmetic_alone)
{
    static const double values[] = {0.5, 1, INFINITY, NAN};
    double complex a =
        __builtin_complex(values[n > 45 ? 2 : 0], values[n % 47 == 0 || n == 49 ? 3 : 1]);
    return part(a * (x + 2 * I) / (n + I) + x, n);
}

/* The error in either part of a result is measured against the size of the whole. */
static double part_and_size(double complex z, int k)
{
    return part(z, k) + 2 * cabs(z);
}

#define FUNCTIONS(z)                                                                           \
    {                                                                                          \
        exp(z), log(z), sqrt(z), pow(z, z), sin(z), cos(z), tan(z), asin(z), acos(z), atan(z), \
            sinh(z), cosh(z), tanh(z), asinh(z), acosh(z), atanh(z), fabs(z), carg(z)          \
    }

NEAR(complex_functions)
{
    double complex z = (x < 0 ? -0.5 : 0.5) + x / 1000 + (n < 0 ? -0.4 : 0.4) * I;
    const double complex results[] = FUNCTIONS(z);
    return part_and_size(results[abs(n) % 18], (int)x);
}

ROUGH(complex_functions_in_float)
{
    float complex z = (x < 0 ? -0.5 : 0.5) + x / 1000 + (n < 0 ? -0.4 : 0.4) * I;
    const float complex results[] = FUNCTIONS(z);
    return part_and_size(results[abs(n) % 18], (int)x);
}

EXACT(type_generic_math)
{
    float single = (float)fabs(x);
    return sqrt(single) + sqrt(abs(n)) + fmod(single, 3) +
           (double)(sizeof fabs(single) + sizeof floor(n));
}
