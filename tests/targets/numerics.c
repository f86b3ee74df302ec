/* What a result is: the same bits everywhere for arithmetic, and a bound for math functions. */
#include "harness.h"
#include "kernels/elementwise.h"

#include <float.h>
#include <math.h>
#include <ufunc.h>

enum { COUNT = 20011 };

static uf_array random_reals(uint64_t seed, uf_dtype dtype, double low, double high)
{
    uf_array array = FILLED(0, dtype, COUNT);
    Random random = {seed};

    for (int i = 0; i < COUNT; i++)
        put(&array, i, random_between(&random, low, high));
    return array;
}

static bool same(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

TEST_EVERY_WAY(a_product_is_rounded_before_it_is_added)
{
    for (uf_dtype dtype = UF_FLOAT32; dtype <= UF_FLOAT64; dtype++) {
        double small = dtype == UF_FLOAT32 ? 0x1p-15 : 0x1p-30;
        uf_array a = FILLED(1 + small, dtype, 100), b = FILLED(1 - small, dtype, 100);
        uf_array c = uf_int(-1);
        assert_ok(call(multiply_add, &a, &b, &c, &a));
        for (int i = 0; i < 100; i++)
            require(get(&a, i) == 0, "element %d was fused: %a", i, get(&a, i));
        uf_free(&a);
        uf_free(&b);
    }
}

TEST_EVERY_WAY(subnormals_are_kept)
{
    uf_array wide = DOUBLES(1e-308), narrow = VIEW(((float[]){FLT_MIN}), UF_FLOAT32, 1);
    uf_array quarter = uf_float(0.25);

    assert_ok(call(times, &wide, &quarter, &wide));
    assert_ok(call(times, &narrow, &quarter, &narrow));
    assert_values(&wide, 1e-308 / 4);
    assert_values(&narrow, 0x1p-128);
}

TEST_EVERY_WAY(arithmetic_has_the_bits_of_plain_c)
{
    for (uf_dtype dtype = UF_FLOAT32; dtype <= UF_FLOAT64; dtype++) {
        uf_array a = random_reals(1, dtype, -9, 9), b = random_reals(2, dtype, -9, 9), out = {0};
        assert_ok(call(arithmetic, &a, &b, &out));
        for (int i = 0; i < COUNT; i++) {
            double x = get(&a, i), y = get(&b, i), wide = sqrt(x * x + y * y) / (x - y) + x / 3;
            float u = (float)x, v = (float)y, narrow = sqrtf(u * u + v * v) / (u - v) + u / 3;
            require(same(get(&out, i), dtype == UF_FLOAT32 ? narrow : wide), "at %a, %a", x, y);
        }
        uf_free(&a);
        uf_free(&b);
        uf_free(&out);
    }
}

TEST_EVERY_WAY(branches_loops_and_tables_have_the_bits_of_plain_c)
{
    uf_array x = random_reals(3, UF_FLOAT64, -2, 9), y = random_reals(4, UF_FLOAT64, -1, 1);
    uf_array limit = uf_int(60), pieces = {0}, lines = {0}, steps = {0};

    assert_ok(call(piecewise, &x, &pieces));
    assert_ok(call(interpolate, &x, &lines));
    assert_ok(call(escape_time, &x, &y, &limit, &steps));
    for (int i = 0; i < COUNT; i++)
        require(same(get(&pieces, i), piecewise(get(&x, i))) &&
                    same(get(&lines, i), interpolate(get(&x, i))) &&
                    get(&steps, i) == escape_time(get(&x, i), get(&y, i), 60),
                "at %a, %a", get(&x, i), get(&y, i));
    uf_free(&x);
    uf_free(&y);
    uf_free(&pieces);
    uf_free(&lines);
    uf_free(&steps);
}

TEST_EVERY_WAY(integer_division_never_traps)
{
    static const uf_dtype dtypes[] = {UF_INT8, UF_INT32, UF_INT64};

    for (int i = 0; i < LENGTH(dtypes); i++) {
        double least = -ldexp(1, 8 * (int)uf_dtype_size(dtypes[i]) - 1);
        uf_array a = FILLED(-7, dtypes[i], 3), b = FILLED(0, dtypes[i], 3);
        put(&b, 1, 2);
        put(&a, 2, least);
        put(&b, 2, -1);
        assert_ok(call(divide, &a, &b, &a, &b));
        assert_values(&a, 0, -3, least);
        assert_values(&b, 0, -1, 0);
        uf_free(&a);
        uf_free(&b);
    }
}

TEST_EVERY_WAY(a_masked_element_does_not_prolong_a_loop)
{
    uf_array zero = uf_float(0), limits = FILLED(3, UF_INT32, 4000),
             steps = FILLED(0, UF_INT32, 4000);
    uf_array mask = FILLED(1, UF_BOOL, 4000);

    /* These would run for hours. */
    for (int i = 1; i < 4000; i += 2) {
        put(&limits, i, INT32_MAX);
        put(&mask, i, 0);
    }
    assert_ok(call_with((uf_options){.where = &mask}, escape_time, &zero, &zero, &limits, &steps));
    for (int i = 0; i < 4000; i++)
        require(get(&steps, i) == (i % 2 ? 0 : 3), "element %d", i);
    uf_free(&limits);
    uf_free(&steps);
    uf_free(&mask);
}

TEST_EVERY_WAY(a_result_depends_on_neither_position_nor_stride)
{
    for (uf_dtype dtype = UF_FLOAT32; dtype <= UF_FLOAT64; dtype++) {
        uf_array x = random_reals(5, dtype, -20, 20), whole = {0};
        assert_ok(call(exponential, &x, &whole));
        for (int length = 1; length <= 70; length++) {
            uf_array alternate = stepped(x, 0, 2), part = {0};
            alternate.shape[0] = length;
            assert_ok(call(exponential, &alternate, &part));
            for (int64_t i = 0; i < length; i++)
                require(same(get(&part, i), get(&whole, 2 * i)), "at length %d", length);
            uf_free(&part);
        }
        uf_free(&x);
        uf_free(&whole);
    }
}

static void check_accuracy(const Way *way, const uf_ufunc *ufunc, long double exact(long double),
                           uf_dtype dtype, double low, double high)
{
    static const double special[] = {0.0,    -0.0,   1,      -1,    INFINITY, -INFINITY, NAN,
                                     1e-42,  -1e-42, 1e-310, 88.8,  -103.9,   -104,      709.9,
                                     -745.1, -745.2, 3e38,   -3e38, 1e30};
    bool narrow = dtype == UF_FLOAT32;
    uf_array x = random_reals(6, dtype, low, high), y = {0};

    for (int i = 0; i < LENGTH(special); i++)
        put(&x, 7 * (int64_t)i, special[i]);
    assert_ok(call_list(way, ufunc, (uf_options){0}, (uf_array *[]){&x, &y, NULL}));
    for (int i = 0; i < COUNT; i++) {
        long double wanted = exact(get(&x, i));
        double rounded = narrow ? (float)wanted : (double)wanted, got = get(&y, i);
        double ulp = narrow ? nextafterf(fabsf((float)rounded), INFINITY) - fabs(rounded)
                            : nextafter(fabs(rounded), INFINITY) - fabs(rounded);
        require(isfinite(rounded) && wanted != 0 ? fabsl(got - wanted) <= 4 * ulp
                                                 : same(got, rounded),
                "%s %s gives %a for %a, not %a", uf_dtype_name(dtype), uf_cpu_isa(), got,
                get(&x, i), rounded);
    }
    uf_free(&x);
    uf_free(&y);
}

TEST_EVERY_WAY(math_functions_are_within_4_ulp)
{
    check_accuracy(way, &exponential_ufunc_info, expl, UF_FLOAT32, -110, 95);
    check_accuracy(way, &exponential_ufunc_info, expl, UF_FLOAT64, -750, 720);
    for (uf_dtype dtype = UF_FLOAT32; dtype <= UF_FLOAT64; dtype++) {
        check_accuracy(way, &logarithm_ufunc_info, logl, dtype, -1, 30);
        check_accuracy(way, &sine_ufunc_info, sinl, dtype, -1000, 1000);
        check_accuracy(way, &tail_ufunc_info, erfcl, dtype, -3, 3);
        check_accuracy(way, &tail_ufunc_info, erfcl, dtype, -7, dtype == UF_FLOAT32 ? 11 : 28);
    }
}

TEST_EVERY_WAY(random_numbers_have_the_same_bits_everywhere)
{
    uf_array indices = FILLED(0, UF_UINT64, 1000), seed = uf_int(42), draws = {0};

    for (int i = 0; i < 1000; i++)
        put(&indices, i, ldexp(i, 24));
    assert_ok(call(uniform, &seed, &indices, &draws));
    for (int i = 0; i < 1000; i++)
        require(get(&draws, i) == uf_uniform(42, (uint64_t)i << 24, 7), "draw %d", i);
    uf_free(&indices);
    uf_free(&draws);
}
