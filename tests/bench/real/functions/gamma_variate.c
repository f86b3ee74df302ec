/* Rejection by a backward goto, with a 64-bit generator: Marsaglia and Tsang's method. */
#include "../row.h"

#include <math.h>

typedef struct Generator {
    uint64_t state;
} Generator;

static double next_share(Generator *generator)
{
    generator->state += 0x9e3779b97f4a7c15ull;
    uint64_t bits = generator->state;
    bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93ull;
    bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93ull;
    return ((double)(int64_t)(bits >> 12) + 0.5) / 4503599627370496.0;
}

static double next_normal(Generator *generator)
{
    double u, v, square;

    do {
        u = 2.0 * next_share(generator) - 1.0;
        v = 2.0 * next_share(generator) - 1.0;
        square = u * u + v * v;
    } while (square >= 1.0);
    return u * sqrt(-2.0 * log(square) / square);
}

/* The shape is at least 1. */
UF_VECTORIZE()
double gamma_variate(uint64_t seed, double shape)
{
    Generator generator = {seed};
    double d = shape - 1.0 / 3.0;
    double c = 1.0 / sqrt(9.0 * d), x, v, u;

again:
    x = next_normal(&generator);
    v = 1.0 + c * x;
    if (v <= 0.0)
        goto again;
    v = v * v * v;
    u = next_share(&generator);
    if (u > 1.0 - 0.0331 * x * x * x * x && log(u) > 0.5 * x * x + d * (1.0 - v + log(v)))
        goto again;
    return d * v;
}

ROW(SECOND_GROUP, F64(2) = gamma_variate(U64(0), F64(1)), {0, 9e15}, {1, 10});
