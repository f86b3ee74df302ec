/* Folds of arrays with gaps, at the lengths where the host changes its way. */
#include "methods.h"

#include <math.h>

static const int64_t lengths[] = {1,   3,   8,   9,   15,  16,   23,   127, 128,
                                  256, 257, 264, 511, 513, 1024, 1025, 2600};

static double value_at(int64_t row, int64_t column)
{
    return (double)((row * 5 + column * 3) % 11 - 4);
}

/* Every `step`th element of rows that do not follow on from each other. What lies between would
 * spoil a result. */
static uf_array with_gaps(uf_array *memory, uf_dtype dtype, int64_t height, int64_t length,
                          int64_t step)
{
    int64_t width = length * (step < 0 ? -step : step);

    *memory = FILLED(120, dtype, height, width + 1);
    uf_array x = stepped(uf_slice(*memory, 1, 0, width, 1), 1, step);
    for (int64_t i = 0; i < height * length; i++)
        put(&x, i, value_at(i / length, i % length));
    return x;
}

static void check_sums(const Way *way, uf_dtype dtype, int64_t height, int64_t length, int64_t step)
{
    uf_array memory, x = with_gaps(&memory, dtype, height, length, step), rows = {0}, all = {0};
    double total = 0;

    assert_ok(reduce_with(way, &add_ufunc_info, (uf_options){0}, x, &UF_AXES(1), &rows));
    assert_ok(reduce_with(way, &add_ufunc_info, (uf_options){0}, x, NULL, &all));
    for (int64_t row = 0; row < height; row++) {
        double sum = 0;
        for (int64_t column = 0; column < length; column++)
            sum += value_at(row, column);
        require(get(&rows, row) == sum, "row %ld of length %ld and step %ld", row, length, step);
        total += sum;
    }
    require(get(&all, 0) == total, "%ld rows of length %ld and step %ld", height, length, step);
    uf_free(&memory);
    uf_free(&rows);
    uf_free(&all);
}

/* Bytes are cast on their way. */
TEST_EVERY_WAY(rows_with_gaps_are_totalled)
{
    static const int64_t steps[] = {1, -1, 2, -3};
    static const uf_dtype dtypes[] = {UF_FLOAT32, UF_FLOAT64, UF_INT8};

    for (int i = 0; i < LENGTH(lengths); i++)
        for (int j = 0; j < LENGTH(steps); j++)
            check_sums(way, dtypes[(i + j) % LENGTH(dtypes)], 5, lengths[i], steps[j]);
    check_sums(way, UF_FLOAT64, 9000, 9, 1);
    check_sums(way, UF_FLOAT32, 3, 25000, 2);
}

TEST_EVERY_WAY(a_strided_sum_is_as_accurate_as_a_pairwise_one)
{
    uf_array tenths = FILLED(0.1f, UF_FLOAT32, 300, 2048), x = stepped(tenths, 1, 2), rows = {0},
             all = {0};

    assert_ok(reduce_with(way, &add_ufunc_info, (uf_options){0}, x, &UF_AXES(1), &rows));
    assert_ok(reduce_with(way, &add_ufunc_info, (uf_options){0}, x, NULL, &all));
    ck_assert_double_eq_tol(get(&rows, 299) / (0.1f * 1024.0), 1, 1e-6);
    ck_assert_double_eq_tol(get(&all, 0) / (0.1f * 1024.0 * 300), 1, 1e-6);
    uf_free(&tenths);
    uf_free(&rows);
    uf_free(&all);
}

static void check_differences(const Way *way, uf_array x)
{
    uf_array ten = uf_int(10), totals = {0}, running = {0};
    int64_t length = x.shape[1];

    assert_ok(reduce_with(way, &minus_ufunc_info, (uf_options){.initial = &ten}, x, &UF_AXES(1),
                          &totals));
    assert_ok(accumulate_with(way, &minus_ufunc_info, (uf_options){0}, x, 1, &running));
    for (int64_t row = 0; row < x.shape[0]; row++) {
        double first = get(&x, row * length), rest = 0;
        for (int64_t i = 0; i < length; i++) {
            rest += i > 0 ? get(&x, row * length + i) : 0;
            require(get(&running, row * length + i) == first - rest, "step %ld of %ld", i, length);
        }
        require(get(&totals, row) == 10 - first - rest, "row %ld of length %ld", row, length);
    }
    uf_free(&totals);
    uf_free(&running);
}

TEST_EVERY_WAY(a_left_fold_keeps_its_order_along_rows_and_columns)
{
    for (int i = 0; i < LENGTH(lengths); i++) {
        uf_array memory;
        check_differences(way, with_gaps(&memory, UF_INT64, 7, lengths[i], i % 2 ? 1 : -2));
        uf_free(&memory);
        check_differences(way, swapped(with_gaps(&memory, UF_FLOAT64, lengths[i], i + 1, 1), 0, 1));
        uf_free(&memory);
    }
}

TEST_EVERY_WAY(segments_of_every_length_are_totalled)
{
    int64_t starts[LENGTH(lengths) + 1] = {0};
    uf_array memory, sums = {0};

    for (int i = 0; i < LENGTH(lengths); i++)
        starts[i + 1] = starts[i] + lengths[i];
    uf_array x = uf_pick(with_gaps(&memory, UF_FLOAT64, 1, starts[LENGTH(lengths)], 1), 0, 0);
    assert_ok(reduceat_with(way, &add_ufunc_info, (uf_options){0}, x,
                            VIEW(starts, UF_INT64, LENGTH(lengths)), 0, &sums));
    for (int i = 0; i < LENGTH(lengths); i++) {
        double sum = 0;
        for (int64_t column = starts[i]; column < starts[i + 1]; column++)
            sum += value_at(0, column);
        ck_assert_double_eq(get(&sums, i), sum);
    }
    uf_free(&memory);
    uf_free(&sums);
}

/* A light loop totals stretches by themselves, and the host looks for an interrupt between runs. */
TEST_EVERY_WAY(running_totals_go_on_across_stretches_and_runs)
{
    static const int lengths[] = {128, 129, 144, 145, 1000, 65536 + 18};

    for (int i = 0; i < 2 * LENGTH(lengths); i++) {
        int64_t length = lengths[i / 2];
        uf_array x = FILLED(0, i % 2 ? UF_INT16 : UF_FLOAT32, 2, length), out = {0};
        double total = 0;

        for (int64_t j = 0; j < 2 * length; j++)
            put(&x, j, (double)(j * j % 11));
        assert_ok(
            accumulate_with(way, &add_ufunc_info, (uf_options){.dtype = UF_FLOAT32}, x, 1, &out));
        for (int64_t j = 0; j < 2 * length; j++) {
            total = (j == length ? 0 : total) + get(&x, j);
            require(get(&out, j) == total, "length %d, total %d", (int)length, (int)j);
        }
        uf_free(&x);
        uf_free(&out);
    }
}

/* One thread goes through the segments once, and several go twice. */
TEST(a_long_scan_has_the_same_bits_on_any_threads_and_in_place)
{
    enum { COUNT = 600001 };
    uf_array x = FILLED(0, UF_FLOAT32, COUNT), alone = {0}, shared = {0};
    uf_options one = {.target = UF_CPU}, three = {.target = UF_PARALLEL, .threads = 3};
    double total = 0;

    for (int i = 0; i < COUNT; i++)
        ((float *)x.data)[i] = 1.0F / (float)(1 + i % 77);
    assert_ok(uf_accumulate(&add_ufunc_info, &x, 0, &alone, &one, &err));
    assert_ok(uf_accumulate(&add_ufunc_info, &x, 0, &shared, &three, &err));
    for (int i = 0; i < COUNT; i++) {
        total += ((float *)x.data)[i];
        require(fabs(((float *)alone.data)[i] / total - 1) < 1e-4, "total %d", i);
    }
    assert_ok(uf_accumulate(&add_ufunc_info, &x, 0, &x, &one, &err));
    ck_assert(memcmp(alone.data, shared.data, COUNT * sizeof(float)) == 0);
    ck_assert(memcmp(alone.data, x.data, COUNT * sizeof(float)) == 0);
    uf_free(&x);
    uf_free(&alone);
    uf_free(&shared);
}
