/* Functions that can fail. */
#include "harness.h"

TEST_EVERY_WAY(a_failure_in_the_last_element_is_not_lost)
{
    uf_array x = FILLED(4, UF_FLOAT64, 1000000), r = {0};

    put(&x, 999999, -1);
    assert_fails(call(root, &x, &r), UF_ERR_STATUS,
                 "root: failed with status 1 at index (999999,)");
    ck_assert_int_eq(err.code, 1);
    ck_assert_int_eq(err.ndim, 1);
    ck_assert_int_eq(err.index[0], 999999);
    ck_assert_ptr_null(r.data);
    put(&x, 999999, 9);
    assert_ok(call(root, &x, &r));
    ck_assert(get(&r, 0) == 2 && get(&r, 999999) == 3);
    uf_free(&x);
    uf_free(&r);
}

TEST_EVERY_WAY(the_first_failure_in_c_order_is_reported)
{
    uf_array memory = FILLED(5, UF_INT32, 300, 200), out = {0};
    uf_array codes = stepped(swapped(memory, 0, 1), 1, -1);

    put(&codes, 150 * 300 + 299, -3);
    put(&codes, 17 * 300 + 200, -2);
    put(&codes, 17 * 300 + 100, -7);
    assert_fails(call(pass_on, &codes, &out), UF_ERR_STATUS, "status -7 at index (17,100)");
    uf_free(&memory);
}

TEST_EVERY_WAY(a_masked_element_cannot_fail)
{
    uf_array x = DOUBLES(-1, 4, -1), r = DOUBLES(7, 7, 7);
    uf_array mask = VIEW(((uint8_t[]){0, 1, 0}), UF_BOOL, 3);

    assert_ok(call_with((uf_options){.where = &mask}, root, &x, &r));
    assert_values(&r, 7, 2, 7);
    put(&mask, 2, 1);
    assert_fails(call_with((uf_options){.where = &mask}, root, &x, &r), UF_ERR_STATUS, "(2,)");
}

/* More axes than one kernel launch has. */
TEST_EVERY_WAY(the_index_survives_the_cutting_of_a_launch)
{
    uf_array memory = FILLED(0, UF_INT32, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2), codes = memory, out = {0};

    for (int axis = 0; axis < 5; axis++)
        codes = swapped(codes, axis, 9 - axis);
    put(&codes, 0x300, -1);
    put(&codes, 0x1C5, -2);
    assert_fails(call(pass_on, &codes, &out), UF_ERR_STATUS, "-2 at index (0,1,1,1,0,0,0,1,0,1)");
    uf_free(&memory);
}
