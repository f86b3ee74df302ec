#include <math.h>
#include <ufunc.h>

/** Where a share's price ends on one random path, after `steps` steps. */
UF_VECTORIZE()
double final_price(uint64_t seed, uint64_t path, double spot, double years, double rate,
                   double volatility, uint32_t steps)
{
    double dt = years / steps, growth = 0;

    /* A draw depends only on its three arguments: there is no state to share or to skip ahead. */
    for (uint32_t step = 0; step < steps; step++)
        growth += (rate - volatility * volatility / 2) * dt +
                  volatility * sqrt(dt) * uf_normal(seed, path, step);
    return spot * exp(growth);
}

/** What a call option pays, and the square of that, from which comes the standard error. */
UF_VECTORIZE()
void payoff(double price, double strike, double *paid, double *squared)
{
    *paid = fmax(price - strike, 0);
    *squared = *paid * *paid;
}

UF_VECTORIZE(identity = 0)
double plus(double a, double b)
{
    return a + b;
}

/** The generator behind uf_uniform and uf_normal, so that it can be tested on each target. */
UF_GUVECTORIZE()
void philox(const uint32_t counter[4], const uint32_t key[2], uint32_t words[4])
{
    uf_random_bits start = {counter[0], counter[1], counter[2], counter[3]};
    uf_random_bits bits = uf_philox(start, (uint64_t)key[1] << 32 | key[0]);

    words[0] = bits.a;
    words[1] = bits.b;
    words[2] = bits.c;
    words[3] = bits.d;
}
