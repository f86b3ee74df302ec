/* Views that are not plain, overlaps, masks, and operands that are both read and written. */
#include "harness.h"

TEST_EVERY_WAY(a_field_of_packed_records_is_an_operand)
{
    char records[3 * 9] = {0};
    uf_array field = uf_strided_view(records + 1, UF_FLOAT64, 1, SHAPE(3), SHAPE(9));
    uf_array one = uf_int(1), sum = {0};

    for (int i = 0; i < 3; i++)
        put(&field, i, i + 1);
    assert_ok(call(add, &field, &one, &sum));
    assert_values(&sum, 2, 3, 4);
    assert_ok(call(add, &sum, &one, &field));
    assert_values(&field, 3, 4, 5);
    uf_free(&sum);
}

TEST_EVERY_WAY(strides_may_be_negative)
{
    uf_array v = DOUBLES(1, 2, 3), backwards = stepped(v, 0, -1), ten = uf_int(10), sum = {0};
    uf_array out = DOUBLES(0, 0, 0), reversed_out = stepped(out, 0, -1);

    assert_ok(call(add, &backwards, &ten, &sum));
    assert_values(&sum, 13, 12, 11);
    assert_ok(call(add, &v, &ten, &reversed_out));
    assert_values(&out, 13, 12, 11);
    uf_free(&sum);
}

TEST_EVERY_WAY(the_gaps_of_an_output_are_untouched)
{
    uf_array big = FILLED(7, UF_FLOAT64, 3, 4), out = stepped(stepped(big, 0, 2), 1, 2);
    uf_array ones = FILLED(1, UF_FLOAT64, 2, 2), one = uf_int(1);

    assert_ok(call(add, &ones, &one, &out));
    assert_values(&big, 2, 7, 2, 7, 7, 7, 7, 7, 2, 7, 2, 7);
    uf_free(&big);
    uf_free(&ones);
}

TEST_EVERY_WAY(an_output_may_overlap_a_transposed_input)
{
    uf_array x = VIEW(((double[]){0, 1, 2, 3}), UF_FLOAT64, 2, 2), turned = swapped(x, 0, 1);

    assert_ok(call(add, &x, &turned, &x));
    assert_values(&x, 0, 3, 3, 6);
}

TEST_EVERY_WAY(an_output_may_be_a_shifted_input)
{
    enum { N = 5000 };
    uf_array all = FILLED(0, UF_FLOAT64, N + 1), zero = uf_int(0);
    uf_array left = VIEW(all.data, UF_FLOAT64, N), right = left;

    right.data = (double *)all.data + 1;
    for (int i = 0; i <= N; i++)
        put(&all, i, i);
    assert_ok(call(add, &left, &zero, &right));
    for (int i = 0; i < N; i++)
        require(get(&right, i) == i, "element %d was overwritten before it was read", i);
    assert_ok(call(add, &right, &zero, &left));
    for (int i = 0; i < N; i++)
        require(get(&left, i) == i, "element %d was overwritten before it was read", i);
    uf_free(&all);
}

TEST_EVERY_WAY(an_output_may_hold_a_broadcast_input)
{
    uf_array x = FILLED(1, UF_FLOAT64, 3000), first = uf_view(x.data, UF_FLOAT64, 0, NULL);

    assert_ok(call(add, &x, &first, &x));
    for (int i = 0; i < 3000; i++)
        require(get(&x, i) == 2, "element %d is %g", i, get(&x, i));
    uf_free(&x);
}

TEST_EVERY_WAY(where_leaves_the_other_elements_alone)
{
    uf_array mask = VIEW(((uint8_t[]){1, 0, 2}), UF_BOOL, 3), x = DOUBLES(1, 2, 3);
    uf_array out = FILLED(7, UF_FLOAT32, 2, 3), numbers = VIEW(mask.data, UF_INT8, 3);

    assert_ok(call_with((uf_options){.where = &mask}, add, &x, &x, &out));
    assert_values(&out, 2, 7, 6, 2, 7, 6);
    assert_fails(call_with((uf_options){.where = &numbers}, add, &x, &x, &out), UF_ERR_TYPE,
                 "where is int8");
    uf_free(&out);
}

TEST_EVERY_WAY(the_mask_may_be_the_output)
{
    uint8_t flags[200];
    uf_array all = VIEW(flags, UF_BOOL, 200), backwards = stepped(all, 0, -1);
    uf_array no = uf_view((uint8_t[]){0}, UF_BOOL, 0, NULL);

    memset(flags, 1, sizeof flags);
    assert_ok(call_with((uf_options){.where = &backwards}, mix, &no, &no, &all));
    ck_assert_ptr_null(memchr(flags, 1, sizeof flags));
}

TEST_EVERY_WAY(an_output_that_is_not_written_is_zero)
{
    uf_array x = FILLED(5, UF_FLOAT64, 100), positive = FILLED(9, UF_FLOAT64, 100);
    uf_array negative = FILLED(9, UF_INT32, 100);

    for (int i = 0; i < 100; i += 3)
        put(&x, i, -1);
    assert_ok(call(sometimes, &x, &positive, &negative));
    for (int i = 0; i < 100; i++)
        require(get(&positive, i) == (i % 3 ? 5 : 0) && get(&negative, i) == (i % 3 == 0),
                "element %d is stale", i);
    uf_free(&x);
    uf_free(&positive);
    uf_free(&negative);
}

TEST_EVERY_WAY(an_inout_is_updated_in_place)
{
    uf_array totals = DOUBLES(1, 2, 3), backwards = stepped(totals, 0, -1);
    uf_array narrow = VIEW(((float[]){1, 2, 3}), UF_FLOAT32, 3), single = DOUBLES(1);

    assert_ok(call(deposit, &totals, &narrow));
    assert_values(&totals, 2, 4, 6);
    assert_ok(call(deposit, &totals, &backwards));
    assert_values(&totals, 8, 8, 8);
    assert_fails(call(deposit, &narrow, &totals), UF_ERR_TYPE, "total float32 (inout");
    assert_fails(call(deposit, &single, &totals), UF_ERR_SHAPE, "total (1,)");
}
