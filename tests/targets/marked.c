/* Marked loops give the values of the same function in plain C, whoever shares them. */
#include "kernels/marked.h"
#include "counting.uf.h"
#include "harness.h"

#include <stdlib.h>

#define LIST_MARKED(name) {#name, name, &name##_ufunc_info},

static const struct {
    const char *name;
    void (*plain)(int n, const double *x, double *y);
    const uf_ufunc *ufunc;
} functions[] = {EACH_MARKED(LIST_MARKED)};

static void compare(const Way *way, int which, int rows, int n)
{
    uf_array x = FILLED(0, UF_FLOAT64, rows, n), y = FILLED(77, UF_FLOAT64, rows, n);
    double *expected = malloc(((size_t)n + 1) * sizeof *expected);
    Random random = {(uint64_t)n};

    require(expected, "out of memory");
    for (int i = 0; i < rows * n; i++)
        put(&x, i, random_below(&random, 16) - 8);
    assert_ok(
        call_list(way, functions[which].ufunc, (uf_options){0}, (uf_array *[]){&x, &y, NULL}));
    for (int64_t row = 0; row < rows && n > 0; row++) {
        memset(expected, 0, (size_t)n * sizeof *expected);
        functions[which].plain(n, (double *)x.data + row * n, expected);
        for (int i = 0; i < n; i++)
            require(get(&y, row * n + i) == expected[i],
                    "%s on %s: with n = %d, y[%d] is %g, not %g", functions[which].name, way->name,
                    n, i, get(&y, row * n + i), expected[i]);
    }
    free(expected);
    uf_free(&x);
    uf_free(&y);
}

/* The lengths cross each change of method: lanes, part of a warp, a warp, a thread block, more
 * shared memory than usual, and unstaged blocks. */
TEST_TIMES(a_marked_function_matches_plain_c, WAYS *LENGTH(functions))
{
    static const int lengths[] = {0,  1,  2,  3,   4,   5,    8,    13,   31,  32,
                                  33, 47, 64, 101, 129, 2048, 2049, 4000, 7001};

    for (int i = 0; i < LENGTH(lengths); i++)
        compare(&ways[_i % WAYS], _i / WAYS, lengths[i] < 200 ? 37 : 3, lengths[i]);
}
