/* The rules of reduce, accumulate, reduceat, outer and at. The expected values are NumPy's. */
#include "methods.h"

#include <math.h>

#define INDICES(...) VIEW(((int64_t[]){__VA_ARGS__}), UF_INT64, LENGTH(((int64_t[]){__VA_ARGS__})))
#define REDUCE(name, options, ...) reduce_with(way, &name##_ufunc_info, options, __VA_ARGS__, &out)
#define ACCUMULATE(name, ...) accumulate_with(way, &name##_ufunc_info, plain, __VA_ARGS__, &out)
#define REDUCEAT(name, ...) reduceat_with(way, &name##_ufunc_info, plain, __VA_ARGS__, &out)

static const uf_options plain;
static uf_array out;

#define assert_gives(call, ...)           \
    do {                                  \
        assert_ok(call);                  \
        assert_values(&out, __VA_ARGS__); \
        uf_free(&out);                    \
    } while (0)

static uf_array two_by_three(void)
{
    static const double values[] = {1, 2, 3, 4, 5, 6};
    static double copy[6];

    return VIEW(memcpy(copy, values, sizeof copy), UF_FLOAT64, 2, 3);
}

TEST_EVERY_WAY(threads_do_not_lose_part_of_a_fold)
{
    uf_array ones = FILLED(1, UF_FLOAT64, 2000000);

    for (int64_t count = 200000; count <= 2000000; count *= 10) {
        assert_gives(REDUCE(add, plain, uf_slice(ones, 0, 0, count, 1), NULL), (double)count);
        assert_ok(ACCUMULATE(add, uf_slice(ones, 0, 0, count, 1), 0));
        for (int64_t i = 0; i < count; i++)
            require(((double *)out.data)[i] == (double)i + 1, "running total %d", (int)i);
        uf_free(&out);
    }
    uf_free(&ones);
}

TEST_EVERY_WAY(any_axes_can_be_reduced)
{
    uf_array m = two_by_three();

    assert_gives(REDUCE(add, plain, m, &UF_AXES(0)), 5, 7, 9);
    assert_gives(REDUCE(add, plain, m, &UF_AXES(-1)), 6, 15);
    assert_gives(REDUCE(larger, plain, m, &UF_AXES(1, 0)), 6);
    assert_gives(REDUCE(add, plain, m, &(uf_axes){0}), 1, 2, 3, 4, 5, 6);
    assert_gives(REDUCE(add, plain, uf_float(3), &UF_AXES(0)), 3);
    assert_ok(REDUCE(add, (uf_options){.keepdims = 1}, m, &UF_AXES(1)));
    assert_shape(&out, 2, 1);
    assert_fails(REDUCE(add, plain, m, &UF_AXES(1)), UF_ERR_SHAPE,
                 "out (2,1) must have the result's shape (2,)");
    uf_free(&out);
    assert_fails(REDUCE(add, plain, m, &UF_AXES(2)), UF_ERR_AXIS,
                 "add.reduce: axis 2 is out of bounds");
    assert_fails(REDUCE(add, plain, m, &UF_AXES(1, -1)), UF_ERR_ARGUMENT, "given twice");
    assert_fails(REDUCE(minus, plain, m, NULL), UF_ERR_ARGUMENT, "one axis at a time");
}

TEST_EVERY_WAY(the_start_value_is_used_exactly_once)
{
    uf_array ten = uf_int(10), zeros = FILLED(0, UF_FLOAT64, 300000), large = uf_int(300);
    uf_array negative = VIEW(((int32_t[]){-4}), UF_INT32, 1), no_bytes = VIEW(NULL, UF_UINT8, 0);

    assert_gives(REDUCE(minus, (uf_options){.initial = &ten}, DOUBLES(1, 2, 3), NULL), 4);
    assert_gives(REDUCE(minus, plain, DOUBLES(1, 2, 3), NULL), -4);
    assert_gives(REDUCE(add, (uf_options){.initial = &ten}, zeros, NULL), 10);
    assert_gives(REDUCE(gcd, plain, negative, NULL), 4);
    assert_gives(REDUCE(gcd, (uf_options){.ignore_identity = 1}, negative, NULL), -4);
    assert_gives(REDUCE(both, plain, no_bytes, NULL), 255);
    assert_fails(REDUCE(both, (uf_options){.initial = &large}, no_bytes, NULL), UF_ERR_OVERFLOW,
                 "initial = 300");
    for (int ignores = 0; ignores < 2; ignores++) {
        assert_ok(REDUCE(add, (uf_options){.ignore_identity = ignores}, DOUBLES(-0.0), NULL));
        ck_assert_int_eq(signbit(get(&out, 0)) != 0, ignores);
        uf_free(&out);
    }
    uf_free(&zeros);
}

TEST_EVERY_WAY(an_empty_reduction_needs_a_start_value)
{
    uf_array none = VIEW(NULL, UF_FLOAT64, 2, 0), ten = uf_int(10);

    assert_gives(REDUCE(add, plain, none, &UF_AXES(1)), 0, 0);
    assert_gives(REDUCE(minus, (uf_options){.initial = &ten}, none, &UF_AXES(1)), 10, 10);
    assert_ok(REDUCE(larger, plain, none, &UF_AXES(0)));
    assert_shape(&out, 0);
    assert_fails(REDUCE(larger, plain, VIEW(NULL, UF_FLOAT64, 0, 0), &UF_AXES(1)), UF_ERR_SHAPE,
                 "is empty");
    out = DOUBLES(7, 7);
    assert_fails(REDUCE(larger, plain, none, &UF_AXES(1)), UF_ERR_SHAPE,
                 "axis 1 of array (2,0) is empty");
    assert_values(&out, 7, 7);
    uf_free(&out);
}

TEST_EVERY_WAY(where_selects_what_is_folded)
{
    uf_array mask = VIEW(((uint8_t[]){1, 0, 1}), UF_BOOL, 3), zero = uf_int(0), m = two_by_three();
    uf_options masked = {.where = &mask}, started = {.where = &mask, .initial = &zero};

    assert_gives(REDUCE(add, masked, m, &UF_AXES(0)), 5, 0, 9);
    assert_gives(REDUCE(minus, started, m, &UF_AXES(1)), -4, -10);
    assert_fails(REDUCE(larger, masked, m, NULL), UF_ERR_ARGUMENT, "where needs a start value");
    assert_fails(REDUCE(add, masked, swapped(m, 0, 1), NULL), UF_ERR_SHAPE,
                 "where (3,) does not broadcast");
}

TEST(where_has_a_say_in_the_layout_of_a_total)
{
    static const double zeros[8];
    static const uint8_t none[8];
    uf_array array = uf_transpose(VIEW(zeros, UF_FLOAT64, 2, 2, 2), NULL);
    uf_array mask = VIEW(none, UF_BOOL, 2, 2, 2);

    for (int masked = 0; masked < 2; masked++) {
        uf_options options = {.where = masked ? &mask : NULL};
        ck_assert_int_eq(uf_reduce(&add_ufunc_info, &array, &UF_AXES(0), &out, &options, NULL),
                         UF_OK);
        ck_assert_int_eq(out.strides[masked], sizeof(double));
        uf_free(&out);
    }
}

TEST_EVERY_WAY(a_fold_chooses_its_loop_as_numpy_does)
{
    uf_array bytes = VIEW(((int8_t[]){100, 100, 100}), UF_INT8, 3),
             digits = VIEW(((uint8_t[]){4, 0, 7}), UF_UINT8, 3);
    uf_array floats = VIEW(((float[]){0x1p24f, 1, 1}), UF_FLOAT32, 3);
    uf_array turns = VIEW(((float[]){0, 1, 0, 1, 2, 0}), UF_COMPLEX64, 3);

    assert_gives(REDUCE(add, plain, bytes, NULL), 300);
    assert_gives(REDUCE(add, (uf_options){.dtype = UF_INT8}, bytes, NULL), 44);
    assert_gives(REDUCE(add, (uf_options){.dtype = UF_INT64}, DOUBLES(1.5, 1.5), NULL), 2);
    assert_gives(REDUCE(multiply, plain, turns, NULL), -2);
    assert_gives(ACCUMULATE(shift_in, digits, 0), 4, 40, 407);
    out = uf_view((double[]){0}, UF_FLOAT64, 0, NULL);
    assert_gives(REDUCE(add, plain, floats, NULL), 0x1p24 + 2);
    assert_fails(REDUCE(below, plain, DOUBLES(1, 2), NULL), UF_ERR_TYPE, "fed back");
    assert_fails(REDUCE(rowsum, plain, bytes, NULL), UF_ERR_TYPE, "a gufunc has no such method");
    assert_fails(REDUCE(inc, plain, bytes, NULL), UF_ERR_ARGUMENT, "two inputs");
    assert_fails(REDUCE(root, plain, bytes, NULL), UF_ERR_TYPE, "no method but outer");
}

/* A left fold would stop growing at about 2^21, where a tenth no longer counts. */
TEST_EVERY_WAY(a_float32_sum_is_as_accurate_as_a_pairwise_one)
{
    uf_array tenth = uf_view((float[]){0.1f}, UF_FLOAT32, 0, NULL);

    for (int axis = 0; axis < 2; axis++) {
        int64_t long_side = 1 << 22, shape[] = {axis ? 3 : long_side, axis ? long_side : 3};
        assert_ok(REDUCE(add, plain, uf_broadcast_to(tenth, 2, shape), &UF_AXES(axis)));
        ck_assert_double_eq_tol(get(&out, 2) / (0.1f * (double)long_side), 1, 1e-6);
        uf_free(&out);
    }
}

TEST(a_fold_does_not_depend_on_the_number_of_threads)
{
    uf_array x = FILLED(0, UF_FLOAT64, 1 << 20), first = {0};
    Random random = {1};

    for (int i = 0; i < 1 << 20; i++)
        ((double *)x.data)[i] = random_between(&random, -9, 9);
    for (int method = 0; method < 8; method++) {
        const uf_ufunc *ufunc = method & 1 ? &add_ufunc_info : &log_add_ufunc_info;
        uf_array view = method & 2 ? VIEW(x.data, UF_FLOAT64, 1 << 18, 4) : x;
        for (int threads = 1; threads <= 7; threads += 3) {
            uf_options options = {.target = threads == 1 ? UF_CPU : UF_PARALLEL,
                                  .threads = threads};
            uf_array *result = threads == 1 ? &first : &out;
            assert_ok(method & 4 ? uf_accumulate(ufunc, &view, 0, result, &options, &err)
                                 : uf_reduce(ufunc, &view, &UF_AXES(0), result, &options, &err));
            ck_assert(memcmp(result->data, first.data, (size_t)uf_size(&first) * 8) == 0);
            uf_free(&out);
        }
        uf_free(&first);
    }
    uf_free(&x);
}

TEST_EVERY_WAY(a_function_with_vector_math_folds)
{
    uf_array zeros = FILLED(0, UF_FLOAT64, 70000);

    assert_ok(REDUCE(log_add, plain, zeros, NULL));
    ck_assert_double_eq_tol(get(&out, 0), log(70000), 1e-11);
    uf_free(&out);
    assert_ok(ACCUMULATE(log_add, zeros, 0));
    for (int i = 0; i < 70000; i++)
        require(fabs(get(&out, i) - log(i + 1)) < 1e-10, "running total %d", i);
    uf_free(&out);
    uf_free(&zeros);
}

TEST_EVERY_WAY(accumulate_keeps_each_step)
{
    uf_array m = two_by_three();

    assert_gives(ACCUMULATE(add, m, 0), 1, 2, 3, 5, 7, 9);
    assert_gives(ACCUMULATE(minus, m, -1), 1, -1, -4, 4, -1, -7);
    out = stepped(m, 1, -1);
    assert_gives(ACCUMULATE(add, m, 1), 1, 3, 6, 4, 9, 15);
    assert_ok(ACCUMULATE(larger, VIEW(NULL, UF_FLOAT64, 0), 0));
    assert_shape(&out, 0);
    uf_free(&out);
    assert_fails(ACCUMULATE(add, uf_float(1), 0), UF_ERR_TYPE, "scalar");
}

TEST_EVERY_WAY(reduceat_folds_between_indices)
{
    uf_array x = DOUBLES(0, 1, 2, 3, 4, 5, 6, 7);

    assert_gives(REDUCEAT(add, x, INDICES(0, 4, 1, 5, 5), 0), 6, 4, 10, 5, 18);
    assert_gives(REDUCEAT(minus, two_by_three(), INDICES(1, 0), 1), 2, -4, 5, -7);
    out = uf_strided_view((double[3]){0}, UF_FLOAT64, 1, SHAPE(2), SHAPE(9));
    assert_gives(REDUCEAT(add, x, INDICES(0, 4), 0), 6, 22);
    out = DOUBLES(9, 9);
    assert_fails(REDUCEAT(add, x, INDICES(0, 8), 0), UF_ERR_INDEX,
                 "index 8 is out of bounds for axis 0");
    assert_fails(REDUCEAT(add, x, INDICES(0, -1), 0), UF_ERR_INDEX, "index -1");
    assert_fails(REDUCEAT(add, x, DOUBLES(0, 1), 0), UF_ERR_TYPE, "must hold integers");
    assert_values(&out, 9, 9);
    uf_free(&out);
}

TEST_EVERY_WAY(outer_pairs_every_element)
{
    uf_array a = DOUBLES(10, 20), b = two_by_three(), narrow = VIEW(((float[]){1}), UF_FLOAT32, 1),
             two = uf_float(2);
    Mirror m;

    open_mirror(&m, way, plain, (uf_array *[]){&a, &b, &out, NULL});
    assert_ok(close_mirror(&m, uf_outer(&minus_ufunc_info, m.arrays, 3, &m.options, &err)));
    assert_shape(&out, 2, 2, 3);
    assert_values(&out, 9, 8, 7, 6, 5, 4, 19, 18, 17, 16, 15, 14);
    uf_free(&out);
    assert_ok(uf_outer(&times_ufunc_info, (uf_array *[]){&narrow, &two, &out}, 3, NULL, &err));
    ck_assert_int_eq(out.dtype, UF_FLOAT64);
    uf_free(&out);
}

TEST_EVERY_WAY(at_counts_a_repeated_index_each_time_and_in_order)
{
    uf_array x = DOUBLES(0, 0, 0), digits = VIEW(((uint8_t[]){1, 2, 3, 4}), UF_UINT8, 4),
             m = two_by_three();
    uf_array bytes = VIEW(((uint8_t[]){5, 5}), UF_UINT8, 2), half = uf_float(1.5),
             row = DOUBLES(10, 20, 30);

    assert_ok(
        at_with(way, &shift_in_ufunc_info, x, (uf_array[]){INDICES(2, 0, -1, 2)}, 1, &digits));
    assert_values(&x, 2, 0, 134);
    assert_ok(at_with(way, &inc_ufunc_info, bytes, (uf_array[]){INDICES(1, 1)}, 1, NULL));
    assert_ok(at_with(way, &add_ufunc_info, bytes, (uf_array[]){INDICES(0, 0)}, 1, &half));
    assert_values(&bytes, 7, 7);
    assert_ok(at_with(way, &add_ufunc_info, m, (uf_array[]){INDICES(1, 1)}, 1, &row));
    assert_ok(at_with(way, &add_ufunc_info, m, (uf_array[]){uf_int(0), INDICES(2, 2, 0)}, 2, &row));
    assert_values(&m, 31, 2, 33, 24, 45, 66);
    assert_ok(at_with(way, &add_ufunc_info, row, (uf_array[]){INDICES(1, 2, 0)}, 1, &row));
    assert_values(&row, 40, 30, 50);
}

TEST_EVERY_WAY(at_checks_every_index_before_it_writes)
{
    uf_array m = two_by_three(), one = uf_int(1), four = DOUBLES(1, 2, 3, 4);
    const uf_ufunc *add = &add_ufunc_info;

    assert_fails(at_with(way, add, m, (uf_array[]){INDICES(0, 1), INDICES(0, -4)}, 2, &one),
                 UF_ERR_INDEX, "add.at: index -4 is out of bounds for axis 1, which has length 3");
    assert_fails(at_with(way, add, m, (uf_array[]){INDICES(0, 1), INDICES(0, 1, 2)}, 2, &one),
                 UF_ERR_INDEX, "do not broadcast");
    assert_fails(at_with(way, add, m, (uf_array[]){INDICES(0)}, 1, &four), UF_ERR_SHAPE,
                 "values (4,)");
    assert_fails(at_with(way, add, m, (uf_array[]){INDICES(0)}, 1, NULL), UF_ERR_ARGUMENT,
                 "needs values");
    assert_fails(at_with(way, add, four, (uf_array[]){one, one}, 2, &one), UF_ERR_INDEX,
                 "cannot take 2");
    assert_values(&m, 1, 2, 3, 4, 5, 6);
}

/* Every length that the inner loops of a reduction treat differently. */
TEST_EVERY_WAY(rows_and_columns_of_every_length_are_totalled)
{
    static const int64_t longer[] = {511, 512, 513, 1023, 1024, 1025, 8191, 8192, 8193, 9300};

    for (int i = 0; i < 80 + LENGTH(longer); i++) {
        int64_t length = i < 80 ? i + 1 : longer[i - 80], height = 17;
        uf_array x = FILLED(0, UF_FLOAT32, height, length), totals[2] = {{0}, {0}};
        for (int64_t row = 0; row < height; row++)
            for (int64_t j = 0; j < length; j++)
                put(&x, row * length + j, (double)(j % 97 + row));
        for (int axis = 0; axis < 2; axis++)
            assert_ok(reduce_with(way, &add_ufunc_info, (uf_options){0}, x, &(uf_axes){1, {axis}},
                                  &totals[axis]));
        int64_t along = 0;
        for (int64_t j = 0; j < length; j++) {
            along += j % 97;
            require((int64_t)get(&totals[0], j) == height * (j % 97) + height * (height - 1) / 2,
                    "column %ld of %ld", j, length);
        }
        for (int64_t row = 0; row < height; row++)
            ck_assert_int_eq((int64_t)get(&totals[1], row), along + row * length);
        uf_free(&x);
        uf_free(&totals[0]);
        uf_free(&totals[1]);
    }
}
