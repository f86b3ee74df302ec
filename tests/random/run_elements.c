/* Elementwise functions, with contiguous, strided and scalar operands. */
#include "random/run.h"

#include <stdio.h>

enum { COUNT = 331, WIDEST_STEP = 2 }; /* whole blocks of lanes, and a part of one */

/* Steps in elements. With one of 0, what depends on that operand alone is computed once. */
static const struct Layout {
    const char *name;
    int n_step, x_step, out_step;
} LAYOUTS[] = {
    {"contiguous", 1, 1, 1},    {"strided", 2, -1, 2},      {"with n scalar", 0, 1, 1},
    {"with n scalar", 0, 1, 1}, {"with n scalar", 0, 2, 1}, {"with x scalar", 1, 0, 1},
};

/* Room for an operand of any dtype and step. */
typedef struct Operand {
    uint64_t room[COUNT * WIDEST_STEP];
    int64_t stride;
    char *first;
} Operand;

static int64_t size_of(uf_dtype dtype)
{
    if (dtype >= UF_FLOAT32)
        return dtype == UF_FLOAT32 ? 4 : 8;
    return 1 << (dtype - UF_INT8) / 2;
}

static uf_array lay_out(const Trial *trial, Operand *operand, uf_dtype dtype, int step)
{
    memset(operand->room, 0xA5, sizeof operand->room);
    operand->stride = step * size_of(dtype);
    operand->first = (char *)operand->room - (step < 0 ? (COUNT - 1) * operand->stride : 0);
    return trial->view(operand->first, dtype, 1, (int64_t[]){COUNT}, &operand->stride);
}

static void *element(const Operand *operand, int i)
{
    return operand->first + i * operand->stride;
}

static int64_t any_n(Random *random)
{
    static const int64_t edges[] = {0, 1, -1, 2, -128, 255, INT32_MIN, INT32_MAX, INT64_MIN};

    switch (random_below(random, 8)) {
    case 0:
        return edges[random_below(random, LENGTH(edges))];
    case 1:
        return (int64_t)random_bits(random);
    default:
        return random_below(random, 101) - 50;
    }
}

static double any_x(Random *random)
{
    static const double plain[] = {0.0, -0.0, 1, -1, 0.5, -2.5, 100, -100};
    static const double wild[] = {INFINITY, -INFINITY, NAN, 1e30};

    if (random_below(random, 60) == 0)
        return wild[random_below(random, LENGTH(wild))];
    if (random_below(random, 9) == 0)
        return plain[random_below(random, LENGTH(plain))];
    return random_between(random, -100, 100);
}

static void compare_in(Trial *trial, struct Layout layout)
{
    static Operand n, x, result, side;
    const Case *test = trial->test;
    uf_dtype n_dtype = trial->target == UF_CPU ? test->n_dtype : UF_INT64;
    uf_dtype x_dtype = trial->target == UF_CPU ? test->x_dtype : UF_FLOAT64;
    uf_array operands[] = {
        lay_out(trial, &n, n_dtype, layout.n_step),
        lay_out(trial, &x, x_dtype, layout.x_step),
        trial->view(&test->which, UF_INT32, 0, NULL, NULL),
        lay_out(trial, &result, UF_FLOAT64, layout.out_step),
        lay_out(trial, &side, UF_FLOAT64, layout.out_step),
    };
    int64_t ns[COUNT];
    double xs[COUNT];

    for (int i = 0; i < COUNT; i++) {
        /* In the last blocks, the lanes mostly take the same path. */
        bool repeats_n = i > 0 && (layout.n_step == 0 || i > COUNT - 70);
        ns[i] = repeats_n ? ns[i - 1] : any_n(&trial->random);
        xs[i] = i > 0 && layout.x_step == 0 ? xs[0] : any_x(&trial->random);
        memcpy(element(&n, i), &ns[i], (size_t)size_of(n_dtype)); /* the low bytes */
        if (x_dtype == UF_FLOAT32)
            *(float *)element(&x, i) = (float)xs[i];
        else
            *(double *)element(&x, i) = xs[i];
    }
    if (!call_ufunc(trial, operands, LENGTH(operands), 2))
        return;
    for (int i = 0; i < COUNT; i++) {
        double found = *(double *)element(&result, i), found_side = *(double *)element(&side, i);
        double right_side = 0, right = test->of_elements(ns[i], xs[i], test->which, &right_side);
        if (is_same(found, right) && is_same(found_side, right_side))
            continue;
        snprintf(trial->failure, sizeof trial->failure,
                 "%s, element %d, (%lld, %.17g) gives (%.17g, %.17g), but (%.17g, %.17g) in C",
                 layout.name, i, (long long)ns[i], xs[i], found, found_side, right, right_side);
        return;
    }
}

void compare_elements(Trial *trial)
{
    for (int i = 0; i < LENGTH(LAYOUTS) && !trial->failure[0]; i++)
        compare_in(trial, LAYOUTS[i]);
}
