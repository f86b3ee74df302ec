#include "options.h"

#include <math.h>
#include <ufunc.h>

static double normal_cdf(double x)
{
    return erfc(x * -0.70710678118654752) / 2;
}

/** The Black-Scholes price of a European call option. */
UF_VECTORIZE()
double call_price(double spot, double strike, double years, double rate, double volatility)
{
    double spread = volatility * sqrt(years);
    double d1 = (log(spot / strike) + rate * years) / spread + spread / 2;

    return spot * normal_cdf(d1) - strike * exp(-rate * years) * normal_cdf(d1 - spread);
}
