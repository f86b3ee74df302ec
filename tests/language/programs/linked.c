/* A library file that knows nothing of ufuncs. The cases that use it are in tables.c. */
#include "linked.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

const double linked_table[] = {2, 3, 5, 7};
double linked_weights[2] = {0.25, 0.75};
static const double offset = 2;

extern inline double cubed(double value);

static double helper(double value)
{
    return value * offset;
}

double linked_helper(double value)
{
    return helper(value);
}

double linked_cube(double value)
{
    return cubed(value) + shared_clamp((int)value);
}

struct range linked_range(double a, double b)
{
    return a < b ? (struct range){a, b} : (struct range){b, a};
}

struct pair {
    int first, second;
};

double linked_pair(int k)
{
    struct pair pair = {k, 2};
    return pair.first * pair.second;
}

struct scale {
    double factor;
};

const struct scale *linked_scale(int k)
{
    static const struct scale scales[] = {{2}, {0.1}};
    return &scales[k & 1];
}

double linked_scale_by(const struct scale *scale, double value)
{
    return scale->factor * value;
}

double linked_apply(double (*function)(double), double value)
{
    return function(helper(value));
}

/* clang-format off */
extern double linked_old_style(a, b) double a; int b; { return a / 2 + b; }
/* clang-format on */

double (*linked_chooser(int k))(double)
{
    return k ? helper : linked_cube;
}

double (*linked_hook)(double), linked_unset[2] __attribute__((aligned(16)));

double defined_weakly(double value)
{
    return value * 5;
}

/* No ufunc reaches the rest, so none of it is an error. */

static jmp_buf recovery;

void *unreached(FILE *file)
{
    static void *const labels[] = {&&first, &&second};
    _Atomic long double _Complex *odd = malloc(sizeof *odd);

    if (setjmp(recovery))
        goto *labels[fgetc(file) & 1];
first:
#ifdef __x86_64__
    _mm_pause();
#endif
second:
    return odd;
}
