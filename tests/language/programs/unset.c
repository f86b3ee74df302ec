/* Some lanes write memory that holds nothing yet, while the other lanes keep what was there. */
#include "cases.h"

#include <complex.h>

typedef struct three {
    float complex z[3];
} three;

static void take_a_tenth(double *from, three unused)
{
    *from -= 0.1f;
}

static float complex a_little_more(double a)
{
    take_a_tenth(&a, (three){{a + I, a + I, a + a * I}});
    return 0.5 + a;
}

static double both_parts(double complex z)
{
    return creal(z) + 0.75 * cimag(z);
}

EXACT(some_lanes_fill_a_result_that_is_unset)
{
    three t = {{x, n, x}};

    if (n & 1) {
        t.z[1] *= t.z[2];
        x = both_parts(a_little_more(x - n));
    } else {
        x = both_parts(a_little_more(x));
    }
    while (x > 2)
        x /= 2;
    return x + both_parts(t.z[1]);
}

typedef struct begun {
    double first, later;
} begun;

static void begin(begun *b, double first)
{
    b->first = first;
}

EXACT(some_lanes_fill_a_member_that_was_copied_unset)
{
    begun a;

    begin(&a, x);
    begun b = a;
    if (n & 1)
        b.later = x - n;
    while (b.first > 2)
        b.first /= 2;
    x += b.first;
    return n & 1 ? b.later * x : x;
}
