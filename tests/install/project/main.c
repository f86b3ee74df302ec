/* Checks each ufunc of sample.c against plain C, on the targets that its arguments name. */
#include "sample.h"
#include "sample.uf.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 50, COLUMNS = 203, COUNT = ROWS * COLUMNS };

static double reals[COUNT];
static int64_t numbers[COUNT];
static const int64_t shape[] = {ROWS, COLUMNS};
static uf_error err;

static void require(bool holds, const char *what)
{
    if (!holds) {
        printf("%s failed: %s\n", what, err.message);
        exit(1);
    }
}

static void check_decay(const uf_options *on)
{
    uf_array x = uf_view(reals, UF_FLOAT64, 2, shape), rate = uf_float(0.125), y = {0};

    require(!decay_ufunc(&x, &rate, &y, on, &err), "decay");
    for (int i = 0; i < COUNT; i++)
        require(fabs(((double *)y.data)[i] / exp(-0.125 * reals[i]) - 1) < 2e-15, "decay's value");
    uf_free(&y);
}

static void check_collatz(const uf_options *on)
{
    uf_array n = uf_view(numbers, UF_INT64, 2, shape), steps = {0};

    require(!collatz_ufunc(&n, &steps, on, &err), "collatz");
    for (int i = 0; i < COUNT; i++) {
        int count = 0;
        for (int64_t k = numbers[i]; k != 1; count++)
            k = k & 1 ? 3 * k + 1 : k >> 1;
        require(((int *)steps.data)[i] == (count < MOST_STEPS ? count : MOST_STEPS), "the count");
    }
    numbers[2 * COLUMNS + 5] *= -1;
    require(collatz_ufunc(&n, &steps, on, &err) == UF_ERR_STATUS && err.code == 7 &&
                err.index[0] == 2 && err.index[1] == 5,
            "the status");
    numbers[2 * COLUMNS + 5] *= -1;
    uf_free(&steps);
}

static void check_plus(const uf_options *on)
{
    uf_array n = uf_view(numbers, UF_INT64, 2, shape), sums = {0}, running = {0};

    require(!uf_reduce(&plus_ufunc_info, &n, &UF_AXES(1), &sums, on, &err), "reduce");
    require(!uf_accumulate(&plus_ufunc_info, &n, 1, &running, on, &err), "accumulate");
    for (int row = 0, i = 0; row < ROWS; row++) {
        int64_t sum = 0;
        for (int column = 0; column < COLUMNS; column++, i++) {
            sum += numbers[i];
            require(((int64_t *)running.data)[i] == sum, "a running sum");
        }
        require(((int64_t *)sums.data)[row] == sum, "a sum");
    }
    uf_free(&sums);
    uf_free(&running);
}

/* Each row with the first, reversed. They hold small integers, so any order of adding is exact. */
static void check_dot(const uf_options *on)
{
    uf_array a = uf_view(reals, UF_FLOAT64, 2, shape), products = {0};
    uf_array b = uf_slice(uf_pick(a, 0, 0), 0, UF_OPEN, UF_OPEN, -1);

    require(!dot_ufunc(&a, &b, &products, on, &err), "dot");
    for (int row = 0; row < ROWS; row++) {
        double sum = 0;
        for (int column = 0; column < COLUMNS; column++)
            sum += reals[row * COLUMNS + column] * reals[COLUMNS - 1 - column];
        require(((double *)products.data)[row] == sum, "a product");
    }
    uf_free(&products);
}

int main(int argc, char *argv[])
{
    for (int i = 0; i < COUNT; i++) {
        reals[i] = i % 97;
        numbers[i] = i + 1;
    }
    for (int i = 1; i < argc; i++) {
        uf_options on = {.target = UF_CPU, .threads = 2};
        while (on.target < UF_AUTO && strcmp(uf_target_name(on.target), argv[i]) != 0)
            on.target++;
        check_decay(&on);
        check_collatz(&on);
        check_plus(&on);
        check_dot(&on);
        printf("%s ok\n", uf_target_name(on.target));
    }
    return 0;
}
