/* Prices a grid of options on every target that is present, and compares each with a plain loop. */
#include "options.h"
#include "options.uf.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { MATURITIES = 2000, STRIKES = 2000 };

static const double SPOT = 100, RATE = 0.03, VOLATILITY = 0.25, TOLERANCE = 1e-11;

static double years[MATURITIES], strikes[STRIKES];
static double expected[MATURITIES][STRIKES], prices[MATURITIES][STRIKES];

static double milliseconds(void)
{
    struct timespec now;

    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static uf_status price_plainly(uf_target unused, uf_error *err)
{
    (void)unused, (void)err;
    for (int i = 0; i < MATURITIES; i++)
        for (int j = 0; j < STRIKES; j++)
            expected[i][j] = call_price(SPOT, strikes[j], years[i], RATE, VOLATILITY);
    return UF_OK;
}

/* A column of maturities and a row of strikes broadcast to the whole grid. */
static uf_status price_with_ufunc(uf_target target, uf_error *err)
{
    uf_array column = uf_view(years, UF_FLOAT64, 2, (int64_t[]){MATURITIES, 1});
    uf_array row = uf_view(strikes, UF_FLOAT64, 1, (int64_t[]){STRIKES});
    uf_array grid = uf_view(prices, UF_FLOAT64, 2, (int64_t[]){MATURITIES, STRIKES});
    uf_array spot = uf_float(SPOT), rate = uf_float(RATE), volatility = uf_float(VOLATILITY);

    return call_price_ufunc(&spot, &row, &column, &rate, &volatility, &grid,
                            &(uf_options){.target = target}, err);
}

/* The best of three runs, since the first also starts threads or the GPU. Negative on failure. */
static double time_of(uf_status price(uf_target, uf_error *), uf_target target, uf_error *err)
{
    double best = INFINITY;

    for (int run = 0; run < 3; run++) {
        double start = milliseconds();
        if (price(target, err) != UF_OK)
            return -1;
        best = fmin(best, milliseconds() - start);
    }
    return best;
}

static double largest_error(void)
{
    double largest = 0;

    for (int i = 0; i < MATURITIES; i++) {
        for (int j = 0; j < STRIKES; j++) {
            double error = fabs(prices[i][j] - expected[i][j]);
            largest = fmax(largest, isnan(error) ? INFINITY : error);
        }
    }
    return largest;
}

int main(void)
{
    uf_error err;
    int failed = 0;

    for (int i = 0; i < MATURITIES; i++)
        years[i] = 0.05 + 5.0 * i / MATURITIES;
    for (int j = 0; j < STRIKES; j++)
        strikes[j] = 50 + 100.0 * j / STRIKES;
    printf("Pricing %d options; the CPU loops use %s.\n\n", MATURITIES * STRIKES, uf_cpu_isa());
    double plain = time_of(price_plainly, UF_CPU, &err);
    printf("%-10s %10s %9s %15s\n", "target", "time (ms)", "speed-up", "largest error");
    printf("%-10s %10.1f\n", "plain C", plain);

    for (uf_target target = UF_CPU; target <= UF_CUDASIM; target++) {
        const char *name = uf_target_name(target);
        if (uf_target_usable(&call_price_ufunc_info, target, &err) != UF_OK) {
            printf("%-10s skipped (%s)\n", name, err.message);
            continue;
        }
        memset(prices, 0, sizeof prices);
        double time = time_of(price_with_ufunc, target, &err), error = largest_error();
        if (time < 0)
            printf("%-10s FAILED (%s)\n", name, err.message);
        else
            printf("%-10s %10.1f %8.1fx %15.1e%s\n", name, time, plain / time, error,
                   error > TOLERANCE ? "  TOO LARGE" : "");
        failed |= time < 0 || error > TOLERANCE;
    }
    return failed;
}
