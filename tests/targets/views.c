/* Views of views, and stencils built from them with no copy. */
#include "harness.h"

static double numbers[] = {0, 1, 2, 3, 4, 5};

#define assert_view(view, ...)             \
    do {                                   \
        uf_array made = view;              \
        ck_assert_ptr_null(made.fault);    \
        assert_values(&made, __VA_ARGS__); \
    } while (0)

TEST(slices_follow_pythons_rules)
{
    uf_array x = VIEW(numbers, UF_FLOAT64, 6), none = uf_slice(x, 0, 4, 2, 1);

    assert_view(uf_slice(x, 0, 1, -1, 2), 1, 3);
    assert_view(uf_slice(x, -1, -99, 99, 4), 0, 4);
    assert_view(uf_slice(x, 0, UF_OPEN, UF_OPEN, -2), 5, 3, 1);
    assert_view(uf_slice(x, 0, 99, 3, -1), 5, 4);
    assert_view(uf_slice(x, 0, 2, -99, -1), 2, 1, 0);
    assert_view(uf_slice(x, 0, 3, UF_OPEN, INT64_MAX), 3);
    assert_shape(&none, 0);
}

TEST(views_nest)
{
    uf_array m = VIEW(numbers, UF_FLOAT64, 2, 3), owner = FILLED(0, UF_INT8, 2);

    assert_view(uf_transpose(m, NULL), 0, 3, 1, 4, 2, 5);
    assert_view(uf_transpose(uf_new_axis(m, 0), &UF_AXES(-1, 0, 1)), 0, 3, 1, 4, 2, 5);
    assert_view(uf_broadcast_to(uf_pick(m, 1, -1), 2, SHAPE(2, 2)), 2, 5, 2, 5);
    assert_view(uf_windows(m, 1, 2), 0, 1, 1, 2, 3, 4, 4, 5);
    ck_assert_ptr_null(uf_slice(owner, 0, 0, 1, 1).owner);
    uf_free(&owner);
}

TEST(a_bad_view_fails_the_call_that_gets_it)
{
    uf_array m = VIEW(numbers, UF_FLOAT64, 2, 3), out = {0}, windows = uf_windows(m, 0, 1);
    const struct {
        uf_array view;
        const char *words;
    } cases[] = {
        {uf_slice(m, 2, 0, 1, 1), "a is not a valid view: uf_slice got an axis"},
        {uf_transpose(uf_slice(m, 0, 0, 1, 0), NULL), "uf_slice got a step of 0"},
        {uf_pick(m, 0, 2), "uf_pick got an index"},
        {uf_transpose(m, &UF_AXES(0, 0)), "each axis once"},
        {uf_new_axis(m, 3), "uf_new_axis"},
        {uf_broadcast_to(m, 2, SHAPE(2, 4)), "does not broadcast"},
        {uf_windows(m, 1, 4), "longer than its axis"},
        {uf_new_axis(uf_float(1), 0), "bare number"},
        {uf_pick((uf_array){0}, 0, 0), "malformed"},
    };

    for (int i = 0; i < LENGTH(cases); i++)
        assert_fails(add_ufunc(&cases[i].view, &m, &out, NULL, &err), UF_ERR_ARGUMENT,
                     cases[i].words);
    assert_fails(add_ufunc(&windows, &windows, &windows, NULL, &err), UF_ERR_ARGUMENT, "read-only");
}

static uf_array shifted(uf_array grid, int down, int right)
{
    return uf_slice(uf_slice(grid, 0, 1 + down, grid.shape[0] - 1 + down, 1), 1, 1 + right,
                    grid.shape[1] - 1 + right, 1);
}

/* On i^2 + 2 j^2 the neighbours' average is the value itself and 1.5. */
TEST_EVERY_WAY(a_jacobi_step_is_a_ufunc_over_four_views)
{
    uf_array grid = FILLED(0, UF_FLOAT64, 50, 70), inside = shifted(grid, 0, 0);
    uf_array north = shifted(grid, -1, 0), south = shifted(grid, 1, 0), west = shifted(grid, 0, -1),
             east = shifted(grid, 0, 1);

    for (int i = 0; i < 50; i++)
        for (int j = 0; j < 70; j++)
            put(&grid, i * 70 + j, i * i + 2 * j * j);
    assert_ok(call(average, &north, &south, &west, &east, &inside));
    for (int i = 0; i < 50; i++)
        for (int j = 0; j < 70; j++)
            require(get(&grid, i * 70 + j) == i * i + 2 * j * j + (i % 49 && j % 69 ? 1.5 : 0),
                    "at (%d,%d)", i, j);
    uf_free(&grid);
}

TEST_EVERY_WAY(a_convolution_is_a_gufunc_over_windows)
{
    uf_array signal = FILLED(0, UF_FLOAT64, 3000), taps = DOUBLES(1, -2, 1, 0, 0), out = {0};
    uf_array windows = uf_windows(signal, 0, 5);

    for (int i = 0; i < 3000; i++)
        put(&signal, i, (double)i * i * i);
    assert_ok(call(dot, &windows, &taps, &out));
    assert_shape(&out, 2996);
    for (int i = 0; i < 2996; i++)
        require(get(&out, i) == 6 * (i + 1), "element %d", i);
    uf_free(&signal);
    uf_free(&out);
}
