/* A local array in scratch memory, and a table. */
#include <ufunc.h>

static const double weights[] = {1, 2};

UF_GUVECTORIZE()
double ends(int n, const double x[n])
{
    double padded[n + 2];

    padded[0] = padded[n + 1] = n > 0 ? x[0] : 0;
    return weights[0] * padded[0] + weights[1] * padded[n + 1];
}
