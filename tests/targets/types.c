/* Choosing a loop, and casting to and from it. The expected choices are NumPy 2's. */
#include "harness.h"

#include <math.h>

static double zeros[2];

static uf_array of(uf_dtype dtype)
{
    return VIEW(zeros, dtype, 1);
}

/* The dtype of the result, or UF_NO_DTYPE for a type error. */
static uf_dtype chosen(const uf_ufunc *ufunc, uf_array a, uf_array b, uf_options options)
{
    uf_array out = {0};
    uf_status status = uf_call(ufunc, (uf_array *[]){&a, &b, &out}, 3, &options, &err);
    uf_dtype dtype = out.dtype;

    ck_assert_msg(status == UF_OK || status == UF_ERR_TYPE, "%s", err.message);
    uf_free(&out);
    return dtype;
}

#define assert_loop(name, a, b, dtype) \
    ck_assert_int_eq(chosen(&name##_ufunc_info, a, b, (uf_options){0}), dtype)

TEST(loops_are_tried_narrow_to_wide_however_they_were_written)
{
    assert_loop(times, of(UF_FLOAT32), of(UF_FLOAT32), UF_FLOAT32);
    assert_loop(times, of(UF_FLOAT32), uf_float(2), UF_FLOAT32);
    assert_loop(times, of(UF_INT16), of(UF_FLOAT16), UF_FLOAT32);
    assert_loop(times, of(UF_INT32), of(UF_INT32), UF_FLOAT64);
    assert_loop(times, of(UF_UINT64), of(UF_INT64), UF_FLOAT64);
}

/* numpy.promote_types, by type code. */
TEST(every_pair_of_dtypes_promotes_as_in_numpy)
{
    static const char codes[] = " ?bBhHiIlLe fdFD";
    static const char *const table[] = {
        "?bBhHiIlLefdFD", "bbhhiilldefdFD", "BhBhHiIlLefdFD", "hhhhiilldffdFD", "HiHiHiIlLffdFD",
        "iiiiiillddddDD", "IlIlIlIlLdddDD", "llllllllddddDD", "LdLdLdLdLdddDD", "eeeffddddefdFD",
        "fffffddddffdFD", "ddddddddddddDD", "FFFFFDDDDFFDFD", "DDDDDDDDDDDDDD"};

    for (int row = 0; row < LENGTH(table); row++) {
        for (int column = 0; column < LENGTH(table); column++) {
            uf_dtype a = (uf_dtype)(strchr(codes, table[0][row]) - codes);
            uf_dtype b = (uf_dtype)(strchr(codes, table[0][column]) - codes);
            assert_loop(mix, of(a), of(b), strchr(codes, table[row][column]) - codes);
        }
    }
    assert_loop(mix, of(UF_BFLOAT16), of(UF_UINT8), UF_BFLOAT16);
    assert_loop(mix, of(UF_BFLOAT16), of(UF_FLOAT16), UF_FLOAT32);
}

TEST(bare_numbers_are_weak)
{
    assert_loop(times, of(UF_FLOAT32), uf_int(2), UF_FLOAT32);
    assert_loop(times, of(UF_FLOAT32), uf_view(zeros, UF_FLOAT64, 0, NULL), UF_FLOAT64);
    assert_loop(times, of(UF_INT8), uf_int(2), UF_FLOAT32);
    assert_loop(times, of(UF_INT8), uf_float(2), UF_FLOAT64);
    assert_loop(times, uf_int(1), uf_int(2), UF_FLOAT64);
    assert_loop(mix, of(UF_UINT8), uf_int(2), UF_UINT8);
    assert_loop(mix, of(UF_BOOL), uf_int(2), UF_INT64);
    assert_loop(mix, of(UF_FLOAT32), uf_complex(1, 2), UF_COMPLEX64);
    assert_loop(scale, uf_float(1), uf_int(2), UF_FLOAT32);
}

TEST(a_type_error_names_the_operands_and_lists_the_loops)
{
    assert_loop(times, of(UF_COMPLEX64), uf_float(1), UF_NO_DTYPE);
    ck_assert_str_eq(err.message, "times: no loop takes a complex64, b float; the loops are "
                                  "(float32,float32)->(float32), (float64,float64)->(float64)");
}

TEST(dtype_and_casting_steer_the_choice)
{
    const uf_ufunc *times = &times_ufunc_info;
    uf_array wide = of(UF_FLOAT64), narrow = of(UF_FLOAT32);

    ck_assert_int_eq(chosen(times, wide, wide, (uf_options){.dtype = UF_FLOAT32}), UF_FLOAT32);
    ck_assert_int_eq(chosen(times, narrow, narrow, (uf_options){.dtype = UF_FLOAT64}), UF_FLOAT64);
    ck_assert(
        !chosen(times, wide, wide, (uf_options){.dtype = UF_FLOAT32, .casting = UF_CAST_SAFE}));
    ck_assert(!chosen(times, wide, narrow, (uf_options){.casting = UF_CAST_NO}));
    assert_contains(err.message, "input b to go from float32 to float64");
    ck_assert(!chosen(&scale_ufunc_info, wide, uf_int(1), (uf_options){.casting = UF_CAST_UNSAFE}));
}

TEST_EVERY_WAY(an_output_is_cast_under_the_rule)
{
    uf_array x = DOUBLES(1.25, -2.25), whole = VIEW(((int16_t[]){7, 7}), UF_INT16, 2);

    assert_fails(call(add, &x, &x, &whole), UF_ERR_TYPE, "to go from float64 to int16");
    assert_values(&whole, 7, 7);
    assert_ok(call_with((uf_options){.casting = UF_CAST_UNSAFE}, add, &x, &x, &whole));
    assert_values(&whole, 2, -4);
}

TEST_EVERY_WAY(a_number_that_does_not_fit_is_refused)
{
    uf_array small = VIEW(((int8_t[]){1}), UF_INT8, 1), large = uf_int(300), sum = {0};

    assert_fails(call(add, &small, &large, &sum), UF_ERR_OVERFLOW, "b = 300 does not fit int8");
    ck_assert_ptr_null(sum.data);
}

TEST_EVERY_WAY(a_c_int_takes_an_int64_array_that_fits)
{
    int64_t powers[] = {1, -1, 4};
    uf_array exponents = VIEW(powers, UF_INT64, 3), x = uf_float(3), out = FILLED(7, UF_FLOAT32, 3);
    uf_array mask = VIEW(((uint8_t[]){1, 1, 0}), UF_BOOL, 3);

    powers[2] += (int64_t)1 << 32;
    assert_fails(call(scale, &x, &exponents, &out), UF_ERR_OVERFLOW, "exponent is int64");
    assert_values(&out, 7, 7, 7);
    assert_ok(call_with((uf_options){.where = &mask}, scale, &x, &exponents, &out));
    assert_values(&out, 6, 1.5, 7);
    powers[2] = 4;
    assert_ok(call(scale, &x, &exponents, &out));
    assert_values(&out, 6, 1.5, 48);
    uf_free(&out);
}

TEST_EVERY_WAY(complex_numbers_keep_both_parts)
{
    uf_array a = VIEW(((float[]){1, 2, 3, -4}), UF_COMPLEX64, 2), b = uf_complex(10, 20), out = {0};

    assert_ok(call(mix, &a, &b, &out));
    uf_array parts = VIEW(out.data, UF_FLOAT32, 4);
    assert_values(&parts, 12, 24, 16, 12);
    uf_free(&out);
}

/* 2 * 1024 + 1 is halfway between two float16 values, and 2 * 128 + 3 between two bfloat16. */
TEST_EVERY_WAY(half_results_round_once_to_even)
{
    uf_array halves = FILLED(1024, UF_FLOAT16, 3), more = FILLED(1, UF_FLOAT16, 3), out = {0};
    uf_array brain = FILLED(128, UF_BFLOAT16, 1), three = uf_int(3);

    put(&more, 1, 1 + 0x1p-10);
    put(&more, 2, 65504);
    assert_ok(call(mix, &halves, &more, &out));
    assert_values(&out, 2048, 2050, INFINITY);
    assert_ok(call(mix, &brain, &three, &brain));
    assert_values(&brain, 260);
    uf_free(&halves);
    uf_free(&more);
    uf_free(&brain);
    uf_free(&out);
}

TEST_EVERY_WAY(every_half_value_survives_a_round_trip)
{
    for (uf_dtype dtype = UF_FLOAT16; dtype <= UF_BFLOAT16; dtype++) {
        uf_array all = FILLED(0, dtype, 1 << 16), zero = uf_int(0), same = {0}, wide = {0};
        for (int bits = 0; bits < 1 << 16; bits++)
            ((uint16_t *)all.data)[bits] = (uint16_t)bits;
        assert_ok(call(mix, &zero, &all, &same));
        assert_ok(call_with((uf_options){.dtype = UF_FLOAT64}, mix, &zero, &all, &wide));
        for (int bits = 0; bits < 1 << 16; bits++) {
            double value = get(&all, bits);
            require(isnan(value) ? isnan(get(&same, bits)) && isnan(get(&wide, bits))
                                 : get(&same, bits) == value && get(&wide, bits) == value,
                    "%s %04x changed", uf_dtype_name(dtype), (unsigned)bits);
        }
        uf_free(&all);
        uf_free(&same);
        uf_free(&wide);
    }
}
