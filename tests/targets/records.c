/* Structs as dtypes, from C. tests/python/test_records.py has the layouts and the options. */
#include "harness.h"
#include "kernels/structs.h"
#include "structs.uf.h"

enum { COUNT = 100 };

static const ramp gentle = {3, {1, 2, 4, 8}};

static uf_array readings_in(const reading *readings, int64_t count)
{
    return uf_record_view(readings, sizeof *readings, 1, &count);
}

TEST_EVERY_WAY(structs_go_in_and_come_out)
{
    uf_options options = {.target = way->target, .threads = way->threads};
    reading from[COUNT], to[COUNT];
    uf_array context = uf_record_view(&gentle, sizeof gentle, 0, NULL);
    uf_array input = readings_in(from, COUNT), output = readings_in(to, COUNT), result = {0};

    for (int i = 0; i < COUNT; i++)
        from[i] = (reading){i / 4.0, (short)i};
    if (way->on_device)
        assert_ok(uf_to_device(&input, &input, &options, &err));
    uf_array backwards = uf_slice(input, 0, UF_OPEN, UF_OPEN, -1);
    assert_ok(climb_ufunc(&context, &backwards, &result, &options, &err));
    ck_assert(result.dtype == UF_RECORD && result.itemsize == sizeof(reading));
    assert_ok(uf_copy(&output, &result, NULL, &err));
    for (int i = 0; i < COUNT; i++) {
        reading expected = climb(&gentle, from[COUNT - 1 - i]);
        ck_assert(to[i].value == expected.value && to[i].code == expected.code);
    }
    uf_free(&input);
    uf_free(&result);
}

TEST(a_struct_of_another_size_is_refused_and_nothing_is_written)
{
    reading one = {1, 2};
    uf_array context = uf_record_view(&gentle, sizeof gentle, 0, NULL), number = uf_float(1);
    uf_array good = readings_in(&one, 1), sizeless = uf_view(&one, UF_RECORD, 0, NULL), fresh;

    assert_fails(climb_ufunc(&good, &good, &good, NULL, &err), UF_ERR_TYPE,
                 "r holds structs of 16 bytes, but must be the struct ramp, of 28 bytes");
    assert_fails(climb_ufunc(&context, &number, &good, NULL, &err), UF_ERR_TYPE,
                 "from is float64, but must be the struct reading");
    assert_fails(climb_ufunc(&context, &sizeless, &good, NULL, &err), UF_ERR_ARGUMENT,
                 "from holds structs, but has no item size");
    assert_fails(root_ufunc(&good, &good, NULL, &err), UF_ERR_TYPE, "but must be numbers");
    assert_fails(uf_copy(&good, &context, NULL, &err), UF_ERR_TYPE, "in src have 28 bytes");
    assert_fails(uf_copy(&good, &number, &(uf_options){.casting = UF_CAST_UNSAFE}, &err),
                 UF_ERR_TYPE, "from float64 to record");
    assert_fails(uf_empty(&fresh, UF_RECORD, 0, NULL, NULL, &err), UF_ERR_ARGUMENT,
                 "uf_empty_records");
    ck_assert(one.value == 1 && one.code == 2);
}
