/* Each case is a small program of x, from -100 to 100, and n, from -50 to 50. Its ufunc must give
 * what gcc -O0 makes of the same text. ../differential.c finds the cases by these macros. */
#ifndef PROGRAMS_CASES_H
#define PROGRAMS_CASES_H

#include <ufunc.h>

/* The same bits on every target. */
#define EXACT(name) \
    UF_VECTORIZE()  \
    double name(double x, int n)

/* It calls library functions that each platform rounds in its own way: in double, or in float. */
#define NEAR(name) EXACT(name)
#define ROUGH(name) EXACT(name)

/* The same bits, on the cpu target alone. */
#define HOST(name)                \
    UF_VECTORIZE(targets = (cpu)) \
    double name(double x, int n)

/* Compilers dislike much of what the cases do on purpose. */
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wunused-parameter"

#endif
