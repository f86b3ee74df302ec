/* Prices European call options by simulation, on the CPU and on a device, and compares them with
 * the Black-Scholes formula. It first tests the generator against its published vectors. */
#include "paths.uf.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATHS = 500000, STEPS = 12, STRIKES = 5, SEED = 1 };

static const double SPOT = 100, YEARS = 2, RATE = 0.03, VOLATILITY = 0.25;
static const double strikes[STRIKES] = {70, 85, 100, 115, 130};

static uint64_t path_numbers[PATHS];
static uf_error err;

static void must(uf_status status)
{
    if (status != UF_OK) {
        fprintf(stderr, "%s\n", err.message);
        exit(1);
    }
}

/* The three vectors for Philox4x32-10 in the file kat_vectors of its authors' library, Random123.
 */
static bool philox_is_as_published(const uf_options *options)
{
    static const uint32_t counters[3][4] = {{0, 0, 0, 0},
                                            {0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff},
                                            {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}};
    static const uint32_t keys[3][2] = {{0, 0}, {0xffffffff, 0xffffffff}, {0xa4093822, 0x299f31d0}};
    static const uint32_t published[3][4] = {{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8},
                                             {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd},
                                             {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}};
    uint32_t computed[3][4] = {0};
    uf_array counter = uf_view(counters, UF_UINT32, 2, (int64_t[]){3, 4});
    uf_array key = uf_view(keys, UF_UINT32, 2, (int64_t[]){3, 2});
    uf_array words = uf_view(computed, UF_UINT32, 2, (int64_t[]){3, 4});

    must(philox_ufunc(&counter, &key, &words, options, &err));
    return memcmp(computed, published, sizeof published) == 0;
}

/* For each strike, sums the payoffs of all paths, and their squares. */
static void simulate(double sums[STRIKES], double sums_of_squares[STRIKES],
                     const uf_options *options)
{
    uf_array path = uf_view(path_numbers, UF_UINT64, 1, (int64_t[]){PATHS});
    uf_array strike = uf_view(strikes, UF_FLOAT64, 2, (int64_t[]){STRIKES, 1});
    uf_array seed = uf_int(SEED), spot = uf_float(SPOT), years = uf_float(YEARS);
    uf_array rate = uf_float(RATE), volatility = uf_float(VOLATILITY), steps = uf_int(STEPS);
    uf_array price, paid = {0}, squared = {0};

    /* The prices are put in the target's memory. The zeroed outputs will be allocated there too. */
    must(uf_empty(&price, UF_FLOAT64, 1, (int64_t[]){PATHS}, options, &err));
    must(final_price_ufunc(&seed, &path, &spot, &years, &rate, &volatility, &steps, &price, options,
                           &err));
    must(payoff_ufunc(&price, &strike, &paid, &squared, options, &err)); /* (STRIKES, PATHS) */

    /* So only these few sums come back from a device. */
    uf_array first = uf_view(sums, UF_FLOAT64, 1, (int64_t[]){STRIKES});
    uf_array second = uf_view(sums_of_squares, UF_FLOAT64, 1, (int64_t[]){STRIKES});
    must(uf_reduce(&plus_ufunc_info, &paid, &UF_AXES(1), &first, options, &err));
    must(uf_reduce(&plus_ufunc_info, &squared, &UF_AXES(1), &second, options, &err));
    uf_free(&price);
    uf_free(&paid);
    uf_free(&squared);
}

static double black_scholes(double strike)
{
    double forward = SPOT * exp(RATE * YEARS), width = VOLATILITY * sqrt(YEARS);
    double d = log(forward / strike) / width + width / 2;

    return exp(-RATE * YEARS) / 2 *
           (forward * erfc(-d / sqrt(2)) - strike * erfc((width - d) / sqrt(2)));
}

static bool is_right_on(uf_target target)
{
    uf_options options = {.target = target};
    double sums[STRIKES] = {0}, sums_of_squares[STRIKES] = {0}, discount = exp(-RATE * YEARS);
    bool right = philox_is_as_published(&options);

    printf("On %s, Philox4x32-10 %s its published vectors. From %d paths:\n",
           uf_target_name(target), right ? "gives" : "DOES NOT GIVE", PATHS);
    simulate(sums, sums_of_squares, &options);
    printf("%8s %10s %10s %15s\n", "strike", "formula", "simulated", "standard error");
    for (int i = 0; i < STRIKES; i++) {
        double mean = sums[i] / PATHS, variance = sums_of_squares[i] / PATHS - mean * mean;
        double price = discount * mean, error = discount * sqrt(variance / PATHS);
        double exact = black_scholes(strikes[i]);

        printf("%8.0f %10.4f %10.4f %15.4f\n", strikes[i], exact, price, error);
        right &= fabs(price - exact) < 4 * error && error < exact / 100;
    }
    return right;
}

int main(void)
{
    bool has_gpu = uf_target_usable(&final_price_ufunc_info, UF_CUDA, NULL) == UF_OK;

    for (int i = 0; i < PATHS; i++)
        path_numbers[i] = (uint64_t)i;

    /* Both follow the same paths, so they print the same prices. */
    bool right = is_right_on(UF_PARALLEL);
    right &= is_right_on(has_gpu ? UF_CUDA : UF_CUDASIM);
    if (!right)
        fprintf(stderr, "WRONG: a vector differs, or a price is 4 standard errors or more away\n");
    return !right;
}
