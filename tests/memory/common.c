#include "common.h"

#include "support/scratch.h"

#ifdef ON_GPU
const uf_options there = {.target = UF_CUDA};
#else
const uf_options there = {.target = UF_CUDASIM};
#endif
const uf_options here = {.target = UF_CPU};

_Thread_local uf_error err;

uf_array counting(int ndim, const int64_t shape[])
{
    uf_array array;

    assert_ok(uf_empty(&array, UF_INT64, ndim, shape, NULL, &err));
    for (int64_t i = 0, size = uf_size(&array); i < size; i++)
        values(&array)[i] = i;
    return array;
}

uf_array uploaded(const uf_array *array)
{
    uf_array copy;

    assert_ok(uf_to_device(&copy, array, &there, &err));
    return copy;
}

bool same_values(const uf_array *a, const uf_array *b)
{
    return a->dtype == b->dtype && uf_size(a) == uf_size(b) &&
           memcmp(a->data, b->data, (size_t)uf_size(a) * uf_dtype_size(a->dtype)) == 0;
}

uf_memory_usage usage_now(void)
{
    uf_memory_usage usage;

    assert_ok(uf_memory_info(&usage, &there, &err));
    return usage;
}

/* On a GPU the tests share a process, so each leaves the pool as it found it. */
static void reset_pool(void)
{
    assert_ok(uf_set_memory_limit(0, &there, &err));
    assert_ok(uf_release_memory(&there, &err));
    ck_assert_uint_eq(usage_now().used, 0);
}

static TCase *add_pool_case(Suite *suite, const char *name)
{
    TCase *tests = add_scratch_case(suite, name);

    tcase_add_checked_fixture(tests, NULL, reset_pool);
    return tests;
}

int main(void)
{
    return run_listed("memory", add_pool_case);
}
