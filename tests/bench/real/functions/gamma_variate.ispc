#include "../row.isph"

struct Generator {
    uint64 state;
};

static inline double next_share(Generator &generator)
{
    generator.state += 0x9e3779b97f4a7c15ull;
    uint64 bits = generator.state;
    bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93ull;
    bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93ull;
    return ((double)(int64)(bits >> 12) + 0.5d) / 4503599627370496.0d;
}

static inline double next_normal(Generator &generator)
{
    double u, v, square;

    do {
        u = 2.0d * next_share(generator) - 1.0d;
        v = 2.0d * next_share(generator) - 1.0d;
        square = u * u + v * v;
    } while (square >= 1.0d);
    return u * sqrt(-2.0d * log(square) / square);
}

/* The shape is at least 1. */
static inline double gamma_variate(uint64 seed, double shape)
{
    Generator generator = {seed};
    double d = shape - 1.0d / 3.0d;
    double c = 1.0d / sqrt(9.0d * d), x, v, u;

    for (;;) {
        x = next_normal(generator);
        v = 1.0d + c * x;
        if (v <= 0.0d)
            continue;
        v = v * v * v;
        u = next_share(generator);
        if (u > 1.0d - 0.0331d * x * x * x * x && log(u) > 0.5d * x * x + d * (1.0d - v + log(v)))
            continue;
        return d * v;
    }
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        F64(2) = gamma_variate(U64(0), F64(1));
    }
}
