/* The first call gets a copy of the helper with only its own mode. The second would save too
 * little. */
#include <math.h>
#include <ufunc.h>

static double window(int kind, double x)
{
    switch (kind) {
    case 0:
        return 0.54 - 0.46 * cos(x);
    case 1:
        return 0.42 - 0.5 * cos(x) + 0.08 * cos(2 * x);
    default:
        return 0.22 - 0.42 * cos(x) + 0.28 * cos(2 * x) - 0.08 * cos(3 * x) + 0.01 * cos(4 * x);
    }
}

UF_VECTORIZE(targets = (cuda))
double blend(double x)
{
    return window(0, x) + window(1, x);
}
