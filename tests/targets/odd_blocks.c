/* Bools that are neither 0 nor 1, and lengths of local arrays that wrap around. */
#include "harness.h"
#include "odd_blocks.uf.h"

TEST_TIMES(any_byte_but_zero_is_true, WAYS * 3)
{
    const uf_ufunc *const ufuncs[] = {&lit_ufunc_info, &lit_bytes_ufunc_info, &flip_ufunc_info};

    for (int n = 1; n < 5000; n *= 7) {
        for (int step = 1; step <= 2; step++) {
            uf_array bytes = FILLED(0, UF_UINT8, 3, (int64_t)n * step),
                     count = FILLED(0, UF_INT32, 3);
            uf_array rows = uf_strided_view(bytes.data, UF_BOOL, 2, SHAPE(3, n),
                                            SHAPE((int64_t)n * step, step));
            for (int i = 0; i < 3 * n; i++)
                put(&bytes, (int64_t)i * step, i % n % 3 == 0 ? 255 : i % n % 3 == 1 ? 2 : 0);
            assert_ok(call_list(&ways[_i % WAYS], ufuncs[_i / WAYS], (uf_options){0},
                                (uf_array *[]){&rows, &count, NULL}));
            int expected = n - n / 3;
            for (int row = 0; row < 3; row++)
                ck_assert_double_eq(get(&count, row), expected);
            uf_free(&bytes);
            uf_free(&count);
        }
    }
}

enum { PANEL_BYTES = 10 };

static void count_panels(const Way *way, const uf_ufunc *ufunc, int n, int lit)
{
    uf_options options = {.target = way->target, .threads = way->threads};
    uf_array bytes = FILLED(0, UF_UINT8, 3, n, PANEL_BYTES), count = FILLED(0, UF_INT32, 3);
    uf_array rows = uf_record_view(bytes.data, PANEL_BYTES, 2, SHAPE(3, n));
    int expected = n - n / 3;

    for (int i = 0; i < 3 * n * PANEL_BYTES; i++)
        put(&bytes, i, i / PANEL_BYTES % n % 3 == 2 ? 0 : lit);
    if (way->on_device)
        assert_ok(uf_to_device(&rows, &rows, &options, &err));
    uf_array result = {0};
    assert_ok(uf_call(ufunc, (uf_array *[]){&rows, &result}, 2, &options, &err));
    assert_ok(uf_copy(&count, &result, NULL, &err));
    for (int row = 0; row < 3; row++)
        ck_assert_double_eq(get(&count, row), expected);
    if (ufunc != &lit_panels_in_place_ufunc_info)
        ck_assert_double_eq(get(&bytes, 0), lit);
    uf_free(&result);
    uf_free(&rows);
    uf_free(&bytes);
    uf_free(&count);
}

TEST_TIMES(any_byte_but_zero_is_true_in_a_struct, WAYS * 3)
{
    const uf_ufunc *const ufuncs[] = {&lit_panels_ufunc_info, &lit_panel_bytes_ufunc_info,
                                      &lit_panels_in_place_ufunc_info};

    for (int n = 1; n < 5000; n *= 7) {
        count_panels(&ways[_i % WAYS], ufuncs[_i / WAYS], n, 254);
        count_panels(&ways[_i % WAYS], ufuncs[_i / WAYS], n, 1);
    }
}

static uf_status call_on_row(const Way *way, const uf_ufunc *ufunc, int n, double *result)
{
    uf_array x = FILLED(0.5, UF_FLOAT64, 2, n), out = FILLED(0, UF_FLOAT64, 2);
    uf_status status = call_list(way, ufunc, (uf_options){0}, (uf_array *[]){&x, &out, NULL});

    *result = get(&out, 1);
    uf_free(&x);
    uf_free(&out);
    return status;
}

TEST_TIMES(a_length_may_overflow_on_its_way_to_a_small_number, WAYS)
{
    double result;

    for (int n = 1; n < 100000; n *= 5) {
        assert_ok(call_on_row(&ways[_i], &hashed_ufunc_info, n, &result));
        ck_assert_double_eq(result, n + 0.5);
    }
}

TEST_TIMES(a_length_that_wraps_is_too_large_if_it_is_reached, WAYS)
{
    double result;

    assert_fails(call_on_row(&ways[_i], &unguarded_ufunc_info, 0, &result), UF_ERR_MEMORY,
                 "too large");
    assert_ok(call_on_row(&ways[_i], &unguarded_ufunc_info, 5, &result));
    ck_assert_double_eq(result, 0);
    assert_ok(call_on_row(&ways[_i], &maybe_reached_ufunc_info, 0, &result));
    ck_assert_double_eq(result, 0);
    assert_ok(call_on_row(&ways[_i], &guarded_ufunc_info, 0, &result));
    ck_assert_double_eq(result, -1);
}
