/* Ufuncs that take as long as a test likes, on each of the runtime's paths. */
#include <tgmath.h>
#include <ufunc.h>

static double stir(double x, double y, int64_t steps)
{
    for (int64_t i = 0; i < steps; i++)
        x = x * 0.75 + y * 0.25 + 1e-9 * x;
    return x;
}

UF_VECTORIZE()
double stirred(double x, int64_t steps)
{
    return stir(0, x, steps);
}

/* Its rounding shows the order of a fold. The whole part of b is the number of steps. */
UF_VECTORIZE()
double in_order(double a, double b)
{
    return a + stir(a, b, (int64_t)fabs(b)) * 1e-3;
}

/* An element of 1e4 to 1e5 is costly. */
UF_VECTORIZE(identity = 0)
double in_any_order(double a, double b)
{
    return a + b + 0 * stir(a, b, b >= 1e4 ? 10000 : 0);
}

UF_VECTORIZE(identity = 0)
double light(double a, double b)
{
    return a + b;
}

UF_GUVECTORIZE()
double stirred_rows(size_t n, const double x[n], int64_t steps)
{
    return stir(0, x[n - 1], steps);
}

static int64_t tickets;

UF_VECTORIZE(targets = (cpu))
int64_t ticket(int64_t steps)
{
    return stir(0, 1, steps) >= 0 ? ++tickets : -1;
}

/* Its operands have the names of two of NumPy's keywords. */
UF_VECTORIZE()
double clash(double sig, double signature)
{
    return 10 * sig + signature;
}
