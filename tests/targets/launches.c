/* Shapes that a device gives a kernel or an access of their own, and that random ones seldom hit.
 */
#include "methods.h"

#include <math.h>

static uf_array random_array(Random *random, uf_dtype dtype, int ndim, const int64_t shape[],
                             int limit)
{
    uf_array array = filled(0, dtype, ndim, shape);

    for (int64_t i = 0, size = uf_size(&array); i < size; i++)
        put(&array, i, random_below(random, limit));
    return array;
}
#define RANDOM(dtype, limit, ...) \
    random_array(&random, dtype, LENGTH(SHAPE(__VA_ARGS__)), SHAPE(__VA_ARGS__), limit)

/* Any bits, so that signs and sizes show. The CPU has casts of its own. */
TEST_EVERY_WAY(a_pack_is_cast_from_any_dtype_to_any_other)
{
    Random random = {1};

    for (int pair = 0; pair < UF_COMPLEX128 * UF_COMPLEX128; pair++) {
        uf_dtype from = UF_BOOL + pair % UF_COMPLEX128, to = UF_BOOL + pair / UF_COMPLEX128;
        uf_array a = FILLED(0, from, 5, 32), zero = FILLED(0, to, 5, 32), column = a;
        for (int64_t i = 0; i < 5 * a.strides[0]; i++)
            ((uint8_t *)a.data)[i] = (uint8_t)random_below(&random, from == UF_BOOL ? 2 : 256);
        column.shape[1] = 1;

        uf_array layouts[] = {a, stepped(a, 1, -1), column};
        for (uf_array *x = layouts; x < layouts + LENGTH(layouts); x++) {
            uf_options options = {.dtype = to, .casting = UF_CAST_UNSAFE};
            uf_array got = {0}, wanted = {0};
            assert_ok(call_with(options, mix, &zero, x, &got));
            options.target = UF_CPU;
            assert_ok(mix_ufunc(&zero, x, &wanted, &options, &err));
            for (int64_t i = 0; i < uf_size(&wanted); i++)
                require(get(&got, i) == get(&wanted, i) ||
                            (isnan(get(&got, i)) && isnan(get(&wanted, i))),
                        "%s as %s is %g, not %g", uf_dtype_name(from), uf_dtype_name(to),
                        get(&got, i), get(&wanted, i));
            uf_free(&got);
            uf_free(&wanted);
        }
        uf_free(&a);
        uf_free(&zero);
    }
}

static void check_mix(const Way *way, uf_array a, uf_array b)
{
    uf_array out = filled(0, a.dtype, a.ndim, a.shape);

    assert_ok(call(mix, &a, &b, &out));
    for (int64_t i = 0, size = uf_size(&a); i < size; i++)
        require(get(&out, i) == 2 * get(&a, i) + read_element(&b, element_in(&a, &b, i)),
                "%s, rows of %d: element %d is wrong", uf_dtype_name(a.dtype),
                (int)a.shape[a.ndim - 1], (int)i);
    uf_free(&a);
    uf_free(&b);
    uf_free(&out);
}

TEST_EVERY_WAY(a_pack_may_span_rows_and_a_tile_may_be_tall)
{
    static const uf_dtype dtypes[] = {UF_UINT8, UF_FLOAT16, UF_FLOAT32, UF_FLOAT64};
    Random random = {2};

    for (const uf_dtype *t = dtypes; t < dtypes + LENGTH(dtypes); t++) {
        for (int n = 2; n < 40; n += 1 + n / 3) {
            check_mix(way, RANDOM(*t, 80, 48, n), RANDOM(*t, 80, n));
            check_mix(way, RANDOM(*t, 80, 48, n), RANDOM(*t, 80, 48, 1));
            check_mix(way, RANDOM(*t, 80, 3, 16, n), RANDOM(*t, 80, 3, 1, n));
            check_mix(way, RANDOM(*t, 80, 16, 3, n), RANDOM(*t, 80, 16, 1, n));
        }
        for (int width = 208; width <= 333; width += 125) {
            uf_array columns = RANDOM(*t, 80, width, 301);
            check_mix(way, RANDOM(*t, 80, 301, width), swapped(columns, 0, 1));
            uf_free(&columns);
        }
    }
}

/* Small whole numbers, which every dtype holds. The mask leaves some of `out` as it was. */
TEST_EVERY_WAY(a_stripe_is_masked_and_cast_from_and_to_any_dtype)
{
    Random random = {7};
    uf_array mask = RANDOM(UF_BOOL, 2, 2, 591);

    for (int pair = 0; pair < UF_COMPLEX128 * UF_COMPLEX128; pair++) {
        uf_dtype stored = UF_BOOL + pair % UF_COMPLEX128, own = UF_BOOL + pair / UF_COMPLEX128;
        uf_array a = RANDOM(stored, 30, 2, 591), b = RANDOM(own, 30, 591);
        uf_array got = FILLED(1, stored, 2, 591), wanted = FILLED(1, stored, 2, 591);
        uf_options options = {.dtype = own, .casting = UF_CAST_UNSAFE, .where = &mask};

        assert_ok(call_with(options, mix, &a, &b, &got));
        options.target = UF_CPU;
        assert_ok(mix_ufunc(&a, &b, &wanted, &options, &err));
        for (int64_t i = 0; i < uf_size(&wanted); i++)
            require(get(&got, i) == get(&wanted, i), "%s as %s is %g, not %g",
                    uf_dtype_name(stored), uf_dtype_name(own), get(&got, i), get(&wanted, i));
        uf_free(&a);
        uf_free(&b);
        uf_free(&got);
        uf_free(&wanted);
    }
    uf_free(&mask);
}

TEST_EVERY_WAY(shifted_views_are_read_and_written)
{
    static const uf_dtype dtypes[] = {UF_UINT8, UF_BFLOAT16, UF_FLOAT32, UF_COMPLEX64};
    Random random = {8};

    for (const uf_dtype *t = dtypes; t < dtypes + LENGTH(dtypes); t++) {
        uf_array x = RANDOM(*t, 80, 12, 300), memory = FILLED(7, *t, 10, 300), fresh = {0};
        uf_array a = uf_slice(uf_slice(x, 0, 0, 10, 1), 1, 1, 298, 1),
                 out = uf_slice(memory, 1, 1, 298, 1);
        uf_array b = uf_slice(uf_slice(x, 0, 2, 12, 1), 1, 3, 300, 1);

        assert_ok(call(mix, &a, &b, &out));
        assert_ok(call(mix, &a, &b, &fresh));
        for (int64_t i = 0; i < uf_size(&a); i++)
            require(get(&out, i) == 2 * get(&a, i) + get(&b, i) && get(&fresh, i) == get(&out, i),
                    "%s: element %d is wrong", uf_dtype_name(*t), (int)i);
        for (int64_t i = 0; i < uf_size(&memory); i += 300)
            require(get(&memory, i) == 7 && get(&memory, i + 298) == 7,
                    "it wrote outside its view");
        uf_free(&x);
        uf_free(&memory);
        uf_free(&fresh);
    }
}

/* Of a dense matrix, which starts `shift` elements into its memory. Sums of int8 wrap. */
static void check_running_sums(const Way *way, uf_dtype dtype, int64_t rows, int64_t length,
                               int shift)
{
    Random random = {(uint64_t)length};
    uf_array memory = RANDOM(dtype, 8, rows * length + shift), out = FILLED(0, dtype, rows, length);
    uf_array x = VIEW((char *)memory.data + shift * memory.strides[0], dtype, rows, length);
    int64_t sum = 0;

    assert_ok(accumulate_with(way, &add_ufunc_info, (uf_options){0}, x, 1, &out));
    for (int64_t i = 0; i < rows * length; i++) {
        sum = (i % length > 0 ? sum : 0) + (int64_t)get(&x, i);
        require(get(&out, i) == (double)(dtype == UF_INT8 ? (int8_t)sum : sum),
                "%s, rows of %d: running sum %d is wrong", uf_dtype_name(dtype), (int)length,
                (int)i);
    }
    uf_free(&memory);
    uf_free(&out);
}

/* Rows end inside runs, stretches, tiles and groups of tiles, and at the ends of those. */
TEST_EVERY_WAY(dense_rows_of_any_length_are_swept)
{
    static const int lengths[] = {2, 3, 8, 63, 100, 128, 777, 1025, 2048, 2049, 4096, 5000, 8192};
    static const uf_dtype dtypes[] = {UF_INT8, UF_FLOAT32, UF_FLOAT64};

    for (int i = 0; i < LENGTH(lengths) * LENGTH(dtypes); i++)
        check_running_sums(way, dtypes[i % 3], 2 + 9000 / lengths[i / 3], lengths[i / 3], i % 2);
    check_running_sums(way, UF_INT64, 1, 150001, 0);
    check_running_sums(way, UF_INT64, 3, 64000, 1);
    if (way->on_device)
        check_running_sums(way, UF_INT64, 1, (1 << 21) + 70001, 0);
}

/* Of a matrix. The loop is int8, whose sums wrap, or one that is wide enough. */
static void check_sums(const Way *way, uf_array x, int axis, uf_dtype dtype)
{
    uf_array initial = uf_int(3), out = {0};
    uf_array rows = axis == 1 ? x : swapped(x, 0, 1);

    assert_ok(reduce_with(way, &add_ufunc_info, (uf_options){.dtype = dtype, .initial = &initial},
                          x, &(uf_axes){1, {axis}}, &out));
    for (int64_t i = 0; i < rows.shape[0]; i++) {
        int64_t sum = 3;
        for (int64_t j = 0; j < rows.shape[1]; j++)
            sum += (int64_t)get(&rows, i * rows.shape[1] + j);
        require(get(&out, i) == (double)(dtype == UF_INT8 ? (int8_t)sum : sum),
                "%s as %s: sum %d of %d elements is wrong", uf_dtype_name(x.dtype),
                uf_dtype_name(dtype), (int)i, (int)rows.shape[1]);
    }
    uf_free(&out);
}

TEST_EVERY_WAY(many_short_rows_and_columns_are_summed)
{
    static const int lengths[] = {2, 3, 4, 5, 9, 20, 64, 65, 128, 129, 600};
    Random random = {3};

    for (int i = 0; i < LENGTH(lengths); i++) {
        uf_array x = RANDOM(i % 2 ? UF_FLOAT32 : UF_INT8, 100, 1031, lengths[i]);
        check_sums(way, x, 1, x.dtype);
        check_sums(way, stepped(stepped(x, 0, -1), 1, -1), 1, x.dtype);
        uf_free(&x);
    }
    uf_array wide = RANDOM(UF_FLOAT64, 100, 5, (1 << 18) + 7);
    check_sums(way, wide, 0, UF_FLOAT64);
    uf_free(&wide);
}

TEST_EVERY_WAY(the_kept_or_the_folded_axes_may_have_a_gap)
{
    Random random = {6};
    uf_array x = RANDOM(UF_FLOAT64, 9, 701, 3, 379), middle = {0}, outer = {0};
    double totals[3] = {0};

    assert_ok(reduce_with(way, &add_ufunc_info, (uf_options){0}, x, &(uf_axes){1, {1}}, &middle));
    assert_ok(reduce_with(way, &add_ufunc_info, (uf_options){0}, x, &(uf_axes){2, {0, 2}}, &outer));
    for (int i = 0; i < 701 * 379; i++) {
        double sum = 0;
        for (int j = 0; j < 3; j++) {
            double element = get(&x, (i / 379 * 3 + j) * 379 + i % 379);
            sum += element;
            totals[j] += element;
        }
        require(get(&middle, i) == sum, "sum %d is wrong", i);
    }
    assert_values(&outer, totals[0], totals[1], totals[2]);
    uf_free(&x);
    uf_free(&middle);
    uf_free(&outer);
}

/* An odd length gives the rows every alignment. */
TEST_EVERY_WAY(long_rows_of_narrow_elements_are_summed_and_cast)
{
    Random random = {4};

    for (int n = 333; n < 40000; n = 10 * n + 1) {
        uf_array bytes = RANDOM(UF_INT8, 100, 9, n), halves = RANDOM(UF_FLOAT16, 100, 9, n);
        check_sums(way, bytes, 1, UF_INT8);
        check_sums(way, bytes, 1, UF_INT64);
        check_sums(way, halves, 1, UF_FLOAT32);
        check_sums(way, halves, 0, UF_FLOAT64);
        uf_free(&bytes);
        uf_free(&halves);
    }
}

TEST_EVERY_WAY(a_thread_may_have_several_tiny_blocks)
{
    Random random = {5};
    uf_array x = RANDOM(UF_UINT8, 256, 1100001, 2), y = {0};

    assert_ok(call(reverse, &x, &y));
    for (int64_t i = 0, size = uf_size(&x); i < size; i++)
        require(((uint8_t *)y.data)[i] == ((uint8_t *)x.data)[i ^ 1], "element %d is wrong",
                (int)i);
    uf_free(&x);
    uf_free(&y);
}
