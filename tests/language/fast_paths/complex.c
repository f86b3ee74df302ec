/* Complex arithmetic in vectors has the bits that it has on one element. */
#include "fast_paths.uf.h"
#include "support/listed.h"

#include <ufunc/support/complex.h>

enum { COUNT = 32 }; /* one block */

static const double EDGES[] = {0.0,     -0.0,    1,       -3,       INFINITY, -INFINITY, NAN,
                               DBL_MAX, DBL_MIN, FLT_MAX, 0x1p-140, 0x1p-300, 0x1.8p299};

static const int64_t SHAPE[] = {COUNT};

static bool same(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static void call(const uf_ufunc *ufunc, bool single, uf_complex128 *arrays[], int count)
{
    int signs[COUNT];
    uf_array views[5], *operands[5];
    uf_complex64 narrow[4][COUNT];
    uf_error err;

    for (int k = 0; k < count; k++) {
        for (int i = 0; i < COUNT; i++)
            narrow[k][i] = uf_cnarrow(arrays[k][i]);
        views[k] = single ? uf_view(narrow[k], UF_COMPLEX64, 1, SHAPE)
                          : uf_view(arrays[k], UF_COMPLEX128, 1, SHAPE);
    }
    views[count] = uf_view(signs, UF_INT32, 1, SHAPE);
    for (int k = 0; k <= count; k++)
        operands[k] = &views[k];
    if (uf_call(ufunc, operands, count + (ufunc == &in_lanes_ufunc_info), NULL, &err))
        ck_abort_msg("%s", err.message);
    for (int k = 2; single && k < count; k++)
        for (int i = 0; i < COUNT; i++)
            arrays[k][i] = uf_cwiden(narrow[k][i]);
}

static void compare(const uf_complex128 a[], const uf_complex128 b[], const uf_complex128 found[],
                    char op, bool single)
{
    for (int i = 0; i < COUNT; i++) {
        uf_complex64 x = uf_cnarrow(a[i]), y = uf_cnarrow(b[i]);
        uf_complex128 z = single      ? uf_cwiden(op == '*' ? uf_cmulf(x, y) : uf_cdivf(x, y))
                          : op == '*' ? uf_cmul(a[i], b[i])
                                      : uf_cdiv(a[i], b[i]);
        if (!same(found[i].re, z.re) || !same(found[i].im, z.im))
            ck_abort_msg("(%a, %a) %c (%a, %a) is (%a, %a) on %s, not (%a, %a)", a[i].re, a[i].im,
                         op, b[i].re, b[i].im, found[i].re, found[i].im, uf_cpu_isa(), z.re, z.im);
    }
}

static void check(uf_complex128 a[], uf_complex128 b[], bool single)
{
    uf_complex128 products[COUNT] = {0}, quotients[COUNT] = {0};

    call(&product_ufunc_info, single, (uf_complex128 *[]){a, b, products}, 3);
    call(&quotient_ufunc_info, single, (uf_complex128 *[]){a, b, quotients}, 3);
    compare(a, b, products, '*', single);
    compare(a, b, quotients, '/', single);
    call(&in_lanes_ufunc_info, single, (uf_complex128 *[]){a, b, products, quotients}, 4);
    compare(a, b, products, '*', single);
    compare(a, b, quotients, '/', single);
}

static void fill(uf_complex128 z[], Random *random, int most)
{
    for (int i = 0; i < COUNT; i++) {
        z[i].re = ldexp(random_between(random, -1, 1), random_below(random, 2 * most + 1) - most);
        z[i].im = ldexp(random_between(random, -1, 1), random_below(random, 2 * most + 1) - most);
    }
}

/* One to a block, since a NaN in another lane would hide a wrong result of the plain formula. */
TEST_TIMES(edge_values_follow_the_rules_of_c, 2)
{
    const int n = LENGTH(EDGES);
    uf_complex128 a[COUNT], b[COUNT];
    Random random = {1};

    for (int k = 0; k < n * n * n * n; k++) {
        fill(a, &random, 0);
        fill(b, &random, 0);
        a[k % COUNT] = uf_cmake(EDGES[k % n], EDGES[k / n % n]);
        b[k % COUNT] = uf_cmake(EDGES[k / n / n % n], EDGES[k / n / n / n]);
        check(a, b, _i);
    }
}

TEST_TIMES(numbers_of_any_size_have_the_same_bits, 2)
{
    uf_complex128 a[COUNT], b[COUNT];
    Random random = {2};

    for (int most = 0; most < (_i ? 150 : 1075); most++) {
        fill(a, &random, most);
        fill(b, &random, most);
        check(a, b, _i);
    }
}

TEST(a_block_is_done_again_in_place)
{
    uf_complex128 a[COUNT], b[COUNT], z[COUNT];

    fill(a, &(Random){3}, 4);
    fill(b, &(Random){4}, 4);
    a[9] = uf_cmake(INFINITY, NAN);
    memcpy(z, a, sizeof z);
    call(&product_ufunc_info, false, (uf_complex128 *[]){z, b, z}, 3);
    compare(a, b, z, '*', false);
    ck_assert(isinf(z[9].re));
}

TEST(a_product_written_by_hand_is_not_fused)
{
    uf_complex128 a[COUNT], z[COUNT] = {0};

    for (int i = 0; i < COUNT; i++)
        a[i] = uf_cmake(1 + 0x1p-30, 1 + 0x1p-30);
    call(&by_hand_ufunc_info, false, (uf_complex128 *[]){a, a, z}, 3);
    for (int i = 0; i < COUNT; i++)
        ck_assert_msg(z[i].re == 0, "element %d has %a", i, z[i].re);
}

TEST(a_square_by_pow_is_not_fused)
{
    uf_complex128 a[COUNT], b[COUNT], z[COUNT] = {0};

    for (int i = 0; i < COUNT; i++) {
        a[i] = uf_cmake(1 + 0x1p-30, 1);
        b[i] = uf_cmake(1 + 0x1p-29, 1);
    }
    call(&squares_ufunc_info, false, (uf_complex128 *[]){a, b, z}, 3);
    for (int i = 0; i < COUNT; i++)
        ck_assert_msg(z[i].re == 0, "element %d has %a", i, z[i].re);
}

static bool is_near(double found, long double exact)
{
    double rounded = (double)exact, ulp = fabs(rounded) - nextafter(fabs(rounded), 0);
    return isfinite(rounded) && rounded != 0 ? fabsl(found - exact) <= 4 * ulp
                                             : same(found, rounded);
}

TEST(size_and_angle_are_within_4_ulp)
{
    const int n = LENGTH(EDGES);
    uf_complex128 z[COUNT];
    double sizes[COUNT] = {0}, angles[COUNT] = {0};
    uf_array in = uf_view(z, UF_COMPLEX128, 1, SHAPE), size = uf_view(sizes, UF_FLOAT64, 1, SHAPE),
             angle = uf_view(angles, UF_FLOAT64, 1, SHAPE);
    Random random = {5};

    for (int k = 0; k < n * n; k++) {
        fill(z, &random, k);
        z[k % COUNT] = uf_cmake(EDGES[k % n], EDGES[k / n]);
        ck_assert_int_eq(polar_ufunc(&in, &size, &angle, NULL, NULL), UF_OK);
        for (int i = 0; i < COUNT; i++)
            if (!is_near(sizes[i], hypotl(z[i].re, z[i].im)) ||
                !is_near(angles[i], atan2l(z[i].im, z[i].re)))
                ck_abort_msg("(%a, %a) has %a and %a", z[i].re, z[i].im, sizes[i], angles[i]);
    }
}
