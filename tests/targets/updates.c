/* at with many indices, which the host takes in batches and by several ways. */
#include "methods.h"

#include <stdio.h>
#include <ufunc/abi.h>
#include <ufunc/device.h>

enum { COUNT = 1500 };

/* From -length up to length, with many repeats. */
static uf_array random_indices(Random *random, uf_dtype dtype, int ndim, const int64_t shape[],
                               int length)
{
    uf_array indices = filled(0, dtype, ndim, shape);

    for (int64_t i = 0; i < uf_size(&indices); i++)
        put(&indices, i, random_below(random, 2 * length) - length);
    return indices;
}

static int64_t wrapped(const uf_array *indices, int64_t i, int64_t length)
{
    return ((int64_t)get(indices, i) + length) % length;
}

/* mix is 2a + b, which in a byte shows the order of the last eight updates. */
static bool rows_agree(const Way *way, const uf_ufunc *mix, int64_t width, int variant)
{
    enum { ROWS = 300 };
    Random random = {(uint64_t)variant};
    uf_array indices =
        random_indices(&random, variant & 1 ? UF_INT16 : UF_INT64, 1, SHAPE(COUNT), ROWS);
    uf_array memory = FILLED(1, UF_UINT8, ROWS, 2 * width),
             expected = FILLED(1, UF_UINT8, ROWS, width);
    uf_array array = variant & 2 ? stepped(memory, 1, -2) : uf_slice(memory, 1, 0, width, 1);
    uf_array values = FILLED(0, variant & 4 ? UF_INT32 : UF_UINT8, COUNT, width);

    for (int64_t i = 0; i < COUNT * width; i++) {
        uint8_t *element =
            (uint8_t *)expected.data + wrapped(&indices, i / width, ROWS) * width + i % width;
        put(&values, i, random_below(&random, 100));
        *element = (uint8_t)(2 * *element + (int)get(&values, i));
    }
    bool right = at_with(way, mix, array, &indices, 1, &values) == UF_OK;
    for (int64_t i = 0; right && i < ROWS * width; i++)
        right = get(&array, i) == get(&expected, i);
    uf_free(&indices);
    uf_free(&memory);
    uf_free(&expected);
    uf_free(&values);
    return right;
}

/* A library that was built before `updates` has none. */
TEST_EVERY_WAY(rows_of_any_width_are_updated_in_order)
{
    static const int widths[] = {1, 3, 16, 95, 96};
    uf_loop loops[UF_COMPLEX128];
    uf_ufunc older = mix_ufunc_info;

    ck_assert_int_le(older.nloops, LENGTH(loops));
    for (int i = 0; i < older.nloops; i++) {
        loops[i] = older.loops[i];
        loops[i].updates = NULL;
    }
    older.loops = loops;
    for (int i = 0; i < LENGTH(widths); i++)
        for (int variant = 0; variant < 16; variant++)
            require(rows_agree(way, variant & 8 ? &older : &mix_ufunc_info, widths[i], variant),
                    "width %d, variant %d. %s", widths[i], variant, err.message);
}

static void limit_memory(const Way *way, uint64_t bytes)
{
    if (way->target == (uf_target)DEVICE)
        assert_ok(uf_set_memory_limit(bytes, &(uf_options){.target = way->target}, &err));
}

/* The limit makes a device sort in several batches. A float32 array takes the float64 loop, and
 * each step's rounding shows both the order and any update that is lost. */
TEST_EVERY_WAY(runs_of_any_length_are_updated_in_order)
{
    enum { MANY = 20001 };
    static const int lengths[] = {1, 3, 70, 600, 30000};
    Random random = {2};

    limit_memory(way, 1 << 20);
    for (int i = 0; i < 2 * LENGTH(lengths); i++) {
        int length = lengths[i / 2];
        uf_array indices = random_indices(&random, UF_INT32, 1, SHAPE(MANY), length);
        uf_array memory = FILLED(1, i % 2 ? UF_FLOAT32 : UF_FLOAT64, length),
                 array = stepped(memory, 0, -1);
        uf_array values = FILLED(0, UF_FLOAT64, MANY), expected = FILLED(1, UF_FLOAT64, length);
        for (int64_t j = 0; j < MANY; j++) {
            double *element = (double *)expected.data + wrapped(&indices, j, length);
            put(&values, j, 1.0 / (1 + random_below(&random, 1000)));
            *element = i % 2 ? (float)(*element + get(&values, j)) : *element + get(&values, j);
        }
        assert_ok(at_with(way, &add_ufunc_info, array, &indices, 1, &values));
        for (int64_t j = 0; j < length; j++)
            require(get(&array, j) == get(&expected, j), "case %d, element %d", i, (int)j);
        uf_free(&indices);
        uf_free(&memory);
        uf_free(&values);
        uf_free(&expected);
    }
    limit_memory(way, 0);
}

TEST_EVERY_WAY(indices_and_values_with_short_rows_broadcast)
{
    enum { ROWS = 7, COLUMNS = 11 };
    Random random = {1};
    uf_array indices[] = {random_indices(&random, UF_INT32, 2, SHAPE(COUNT, 1), ROWS),
                          random_indices(&random, UF_INT64, 2, SHAPE(COUNT, 3), COLUMNS)};
    uf_array memory = FILLED(0, UF_UINT8, ROWS, COLUMNS), array = stepped(memory, 0, -1);
    uf_array values = VIEW(((uint8_t[]){1, 2, 5}), UF_UINT8, 3);
    uint8_t expected[ROWS * COLUMNS] = {0};

    for (int64_t i = 0; i < (int64_t)3 * COUNT; i++) {
        uint8_t *element = &expected[wrapped(&indices[0], i / 3, ROWS) * COLUMNS +
                                     wrapped(&indices[1], i, COLUMNS)];
        *element = (uint8_t)(2 * *element + (int)get(&values, i % 3));
    }
    assert_ok(at_with(way, &mix_ufunc_info, array, indices, 2, &values));
    for (int i = 0; i < ROWS * COLUMNS; i++)
        require(get(&array, i) == expected[i], "element %d", i);
    uf_free(&indices[0]);
    uf_free(&indices[1]);
    uf_free(&memory);
}

/* The host restores a small array, and checks the indices of a large one first. */
TEST_EVERY_WAY(a_late_bad_index_leaves_the_array_as_it_was)
{
    static const int64_t bad[] = {5000, -5001, INT64_MAX, INT64_MIN};
    uf_array one = uf_int(1), indices = FILLED(2, UF_INT64, COUNT);

    for (int i = 0; i < 4 * LENGTH(bad); i++) {
        uf_array array = FILLED(7, UF_INT64, i & 1 ? 5000 : 3, i & 2 ? 100 : 1);
        char message[80];
        ((int64_t *)indices.data)[COUNT - 2] = bad[i / 4];
        ((int64_t *)indices.data)[COUNT - 1] = 9999;
        snprintf(message, sizeof message, "index %lld is out of bounds for axis 0",
                 (long long)bad[i / 4]);
        assert_fails(at_with(way, &add_ufunc_info, array, &indices, 1, &one), UF_ERR_INDEX,
                     message);
        for (int64_t j = 0; j < 3 * array.shape[1]; j++)
            require(get(&array, j) == 7, "case %d changed element %d", i, (int)j);
        uf_free(&array);
    }
    uf_free(&indices);
}

#ifdef ON_GPU /* cudasim would take seconds to fill so much memory with garbage */
TEST(at_reaches_more_than_2_to_the_32_elements)
{
    const int64_t far = ((int64_t)1 << 32) + 1;
    uf_options there = {.target = (uf_target)DEVICE};
    uf_array array, got = FILLED(0, UF_UINT8, 2),
                    values = VIEW(((uint8_t[]){1, 2, 3, 4}), UF_UINT8, 4);
    uf_array indices = VIEW(((int64_t[]){far, 1, -1, 1}), UF_INT64, 4);

    assert_ok(uf_empty(&array, UF_UINT8, 1, SHAPE(far + 1), &there, &err));
    uf_array ends = uf_slice(array, 0, 1, far + 1, far - 1);
    assert_ok(uf_copy(&ends, &got, NULL, &err));
    assert_ok(uf_at(&mix_ufunc_info, &array, &indices, 1, &values, &there, &err));
    assert_ok(uf_copy(&got, &ends, NULL, &err));
    assert_values(&got, 8, 5);
    uf_free(&array);
    uf_free(&got);
}
#endif

/* The host updates a dense vector in batches, and what is left over one at a time. */
TEST_EVERY_WAY(a_dense_vector_is_updated_in_order_or_not_at_all)
{
    enum { BINS = 5 };
    Random random = {3};
    uf_array indices = random_indices(&random, UF_INT64, 1, SHAPE(COUNT), BINS);
    uf_array array = FILLED(0, UF_FLOAT64, BINS), values = FILLED(0, UF_FLOAT64, COUNT);
    double expected[BINS] = {0};

    for (int i = 0; i < COUNT; i++) {
        put(&values, i, 1.0 / (1 + random_below(&random, 1000)));
        expected[wrapped(&indices, i, BINS)] += get(&values, i);
    }
    assert_ok(at_with(way, &add_ufunc_info, array, &indices, 1, &values));
    put(&indices, 21, BINS);
    assert_fails(at_with(way, &add_ufunc_info, array, &indices, 1, &values), UF_ERR_INDEX,
                 "index 5");
    for (int i = 0; i < BINS; i++)
        require(get(&array, i) == expected[i], "element %d", i);
    uf_free(&indices);
    uf_free(&array);
    uf_free(&values);
}
