/* Broadcasting, allocated outputs, and the arguments that a call refuses. */
#include "harness.h"

TEST_EVERY_WAY(a_column_and_a_row_broadcast)
{
    uf_array column = VIEW(((double[]){10, 20}), UF_FLOAT64, 2, 1), row = DOUBLES(1, 2, 3);
    uf_array sum = {0};

    assert_ok(call(add, &column, &row, &sum));
    assert_shape(&sum, 2, 3);
    assert_values(&sum, 11, 12, 13, 21, 22, 23);
    uf_free(&sum);
}

TEST_EVERY_WAY(two_numbers_give_a_scalar)
{
    uf_array a = uf_float(1), b = uf_float(2), sum = {0};

    assert_ok(call(add, &a, &b, &sum));
    ck_assert_int_eq(sum.ndim, 0);
    ck_assert_int_eq(sum.dtype, UF_FLOAT64);
    assert_values(&sum, 3);
    uf_free(&sum);
}

TEST_EVERY_WAY(an_empty_array_needs_no_pointer)
{
    uf_array none = VIEW(NULL, UF_FLOAT64, 0, 3), row = DOUBLES(1, 2, 3), sum = {0};

    assert_ok(call(add, &none, &row, &sum));
    assert_shape(&sum, 0, 3);
    uf_free(&sum);
}

TEST_EVERY_WAY(an_output_widens_the_call_but_is_not_stretched)
{
    uf_array row = DOUBLES(1, 2, 3), wide = FILLED(9, UF_FLOAT64, 2, 3), out = DOUBLES(7, 7, 7);
    uf_array one_row = VIEW(row.data, UF_FLOAT64, 1, 3);

    assert_ok(call(add, &row, &row, &wide));
    assert_values(&wide, 2, 4, 6, 2, 4, 6);
    assert_fails(call(add, &one_row, &row, &out), UF_ERR_SHAPE, "(3,) is written");
    assert_values(&out, 7, 7, 7);
    uf_free(&wide);
}

TEST_EVERY_WAY(a_shape_error_names_both_operands)
{
    uf_array a = FILLED(0, UF_FLOAT64, 3, 4), b = FILLED(0, UF_FLOAT64, 5), sum = {0};
    uf_array none = VIEW(NULL, UF_FLOAT64, 0);

    assert_fails(call(add, &a, &b, &sum), UF_ERR_SHAPE, "add: a (3,4) and b (5,) do not broadcast");
    assert_fails(call(add, &none, &b, &sum), UF_ERR_SHAPE, "a (0,) and b (5,)");
    ck_assert_int_eq(sum.dtype, UF_NO_DTYPE);
    uf_free(&a);
    uf_free(&b);
}

TEST_EVERY_WAY(all_64_axes_work)
{
    uf_array a = DOUBLES(1, 2), b = DOUBLES(10, 20, 30), sum = {0};

    a.ndim = UF_MAX_DIMS;
    for (int axis = 1; axis < UF_MAX_DIMS; axis++)
        a.shape[axis] = 1;
    assert_ok(call(add, &a, &b, &sum));
    ck_assert_int_eq(sum.ndim, UF_MAX_DIMS);
    assert_values(&sum, 11, 21, 31, 12, 22, 32);
    uf_free(&sum);
}

static void check_strides(const Way *way, uf_array a, uf_array b, uf_order order, int64_t outer,
                          int64_t inner)
{
    uf_array sum = {0};

    assert_ok(call_with((uf_options){.order = order}, add, &a, &b, &sum));
    ck_assert_int_eq(sum.strides[0], outer);
    ck_assert_int_eq(sum.strides[1], inner);
    uf_free(&sum);
}

TEST_EVERY_WAY(an_allocated_output_is_laid_out_like_the_inputs)
{
    double data[6] = {0};
    uf_array c = VIEW(data, UF_FLOAT64, 2, 3), f = swapped(VIEW(data, UF_FLOAT64, 3, 2), 0, 1);

    check_strides(way, f, f, UF_ORDER_K, 8, 16);
    check_strides(way, f, DOUBLES(1, 2, 3), UF_ORDER_K, 8, 16);
    check_strides(way, f, c, UF_ORDER_K, 24, 8);
    check_strides(way, c, f, UF_ORDER_K, 24, 8);
    check_strides(way, stepped(c, 1, -1), uf_float(1), UF_ORDER_K, 24, 8);
    check_strides(way, f, f, UF_ORDER_C, 24, 8);
    check_strides(way, c, c, UF_ORDER_F, 8, 16);
    check_strides(way, f, f, UF_ORDER_A, 8, 16);
    check_strides(way, f, c, UF_ORDER_A, 24, 8);
}

TEST_EVERY_WAY(an_output_that_cannot_hold_the_results_is_refused)
{
    uf_array x = DOUBLES(1, 2), out = DOUBLES(7, 7), fixed = out, repeated = out;

    fixed.flags = UF_READONLY;
    repeated.strides[0] = 0;
    assert_fails(call(add, &x, &x, &fixed), UF_ERR_ARGUMENT, "read-only");
    assert_fails(call(add, &x, &x, &repeated), UF_ERR_ARGUMENT, "stride");
    assert_fails(call(sometimes, &x, &out, &out), UF_ERR_ARGUMENT, "share memory");
    assert_values(&out, 7, 7);
}

TEST(a_malformed_array_is_refused)
{
    uf_array good = DOUBLES(1, 2), out = {0}, bad[6] = {good, good, good, good, good, good};
    const char *const reasons[] = {"no dtype", "65 axes", "negative",
                                   "NULL",     "strides", "item size"};

    bad[0].dtype = (uf_dtype)99;
    bad[1].ndim = 65;
    bad[2].shape[0] = -1;
    bad[3].data = NULL;
    bad[4].strides[0] = INT64_MIN;
    bad[5].itemsize = 3;
    for (int i = 0; i < LENGTH(bad); i++)
        assert_fails(add_ufunc(&good, &bad[i], &out, NULL, &err), UF_ERR_ARGUMENT, reasons[i]);
    assert_fails(add_ufunc(NULL, &good, &out, NULL, &err), UF_ERR_ARGUMENT, "a is NULL");
    assert_fails(add_ufunc(&good, &good, &out, &(uf_options){.threads = -1}, &err), UF_ERR_ARGUMENT,
                 "threads");
    assert_fails(uf_call(&add_ufunc_info, (uf_array *[]){&good}, 1, NULL, &err), UF_ERR_ARGUMENT,
                 "3 operands, not 1");
    ck_assert_int_eq(add_ufunc(NULL, NULL, NULL, NULL, NULL), UF_ERR_ARGUMENT);
}

TEST(a_result_too_large_to_exist_is_an_error)
{
    double zero = 0;
    int64_t side = (int64_t)1 << 31;
    uf_array column = uf_strided_view(&zero, UF_FLOAT64, 2, SHAPE(side, 1), SHAPE(0, 0));
    uf_array row = swapped(column, 0, 1), sum = {0};

    assert_fails(add_ufunc(&column, &row, &sum, NULL, &err), UF_ERR_MEMORY, "too large");
    column.shape[0] = row.shape[1] = side * 4;
    assert_fails(add_ufunc(&column, &row, &sum, NULL, &err), UF_ERR_ARGUMENT, "too many elements");
    ck_assert_ptr_null(sum.data);
}
