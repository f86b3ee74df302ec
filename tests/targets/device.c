/* Device memory, copies, and where a call runs. */
#include "harness.h"
#include "layouts.h"

#include <stdlib.h>

static const uf_options there = {.target = (uf_target)DEVICE};

static uf_array uploaded(uf_array host)
{
    uf_array array;

    assert_ok(uf_to_device(&array, &host, &there, &err));
    return array;
}

TEST(a_call_follows_its_data)
{
    uf_array x = uploaded(DOUBLES(1, 2, 3)), y = DOUBLES(10, 20, 30), sum = {0}, back;

    assert_ok(add_ufunc(&x, &y, &sum, NULL, &err));
    ck_assert_int_eq(sum.memory, x.memory);
    ck_assert_int_ne(sum.memory, UF_HOST_MEMORY);
    assert_ok(uf_synchronize(&there, &err));
    assert_ok(uf_to_host(&back, &sum, NULL, &err));
    assert_values(&back, 11, 22, 33);
    assert_ok(add_ufunc(&x, &sum, &y, NULL, &err));
    assert_values(&y, 12, 24, 36);
    uf_free(&x);
    uf_free(&sum);
    uf_free(&back);
    ck_assert_ptr_null(x.data);
}

TEST(a_target_that_cannot_reach_the_data_is_an_error)
{
    uf_array x = uploaded(DOUBLES(1)), elsewhere = x, host = DOUBLES(1), sum = {0};

    elsewhere.device = 1;
    assert_fails(add_ufunc(&host, &x, &sum, &(uf_options){.target = UF_CPU}, &err), UF_ERR_TARGET,
                 "which target cpu cannot reach");
    assert_fails(add_ufunc(&x, &elsewhere, &sum, NULL, &err), UF_ERR_TARGET, "device 0, but b is");
    assert_fails(
        add_ufunc(&host, &host, &sum, &(uf_options){.target = there.target, .device = 99}, &err),
        UF_ERR_TARGET, "device 99");
    uf_free(&x);
}

TEST(a_target_that_was_not_built_is_an_error)
{
    uf_target other = there.target == UF_CUDA ? UF_CUDASIM : UF_CUDA;
    uf_array x = DOUBLES(1), sum = {0};

    assert_ok(uf_target_usable(&add_ufunc_info, there.target, &err));
    assert_fails(uf_target_usable(&add_ufunc_info, other, &err), UF_ERR_TARGET, "was not built");
    assert_fails(add_ufunc(&x, &x, &sum, &(uf_options){.target = other}, &err), UF_ERR_TARGET,
                 "was not built");
}

TEST(running_out_of_device_memory_is_an_error)
{
    uf_array vast = {0}, x = uploaded(DOUBLES(1));

    assert_fails(uf_empty(&vast, UF_UINT8, 1, SHAPE((int64_t)1 << 50), &there, &err), UF_ERR_MEMORY,
                 "no device memory");
    assert_ok(add_ufunc(&x, &x, &x, NULL, &err));
    uf_free(&x);
}

/* Makes `view` of a host pool the same view of its copy on the device. */
static uf_array moved(uf_array view, const Pool *pool, const uf_array *copy)
{
    view.data = (char *)copy->data + ((char *)view.data - pool->memory);
    view.memory = copy->memory;
    return view;
}

TEST(random_copies_reach_the_device_and_return)
{
    for (uint64_t seed = 0; seed < 600; seed++) {
        Random random = {seed};
        int64_t shape[UF_MAX_DIMS];
        int ndim = random_shape(&random, shape, 2000);
        Pool pools[3];
        uf_array views[3];
        for (int k = 0; k < 3; k++) {
            pools[k] =
                random_pool(&random, (uf_dtype)(UF_INT8 + random_below(&random, 14)), 2000, 99);
            views[k] = random_view(&random, &pools[k], ndim, shape);
        }
        uf_array memory = uploaded(VIEW(pools[1].memory, UF_UINT8, (int64_t)pools[1].bytes));
        uf_array from = random_broadcast(&random, views[0], ndim), *to = &views[2];
        uf_array between = moved(views[1], &pools[1], &memory);
        uf_options any = {.casting = UF_CAST_UNSAFE};

        between.flags = 0;
        assert_ok(uf_copy(&between, &from, &any, &err));
        assert_ok(uf_copy(to, &between, &any, &err));
        for (int64_t i = 0; i < uf_size(to); i++)
            require(get(to, i) == read_element(&from, element_in(to, &from, i)), "seed %d",
                    (int)seed);
        uf_free(&memory);
        for (int k = 0; k < 3; k++)
            free(pools[k].memory);
    }
}

TEST(a_copy_may_overlap_and_is_checked)
{
    uf_array host = DOUBLES(1, 2, 3), x = uploaded(host), backwards = stepped(x, 0, -1);
    uf_array two = DOUBLES(0, 0), whole = VIEW(((int32_t[]){0, 0, 0}), UF_INT32, 3);

    assert_ok(uf_copy(&x, &backwards, NULL, &err));
    assert_ok(uf_copy(&host, &x, NULL, &err));
    assert_values(&host, 3, 2, 1);
    assert_fails(uf_copy(&two, &x, NULL, &err), UF_ERR_SHAPE,
                 "src (3,) does not broadcast to dst (2,)");
    assert_fails(uf_copy(&whole, &x, NULL, &err), UF_ERR_TYPE, "from float64 to int32");
    uf_free(&x);
}

#ifndef ON_GPU
TEST(cuda_can_mean_cudasim)
{
    uf_array x = DOUBLES(1, 2), copy;

    setenv("UF_CUDASIM", "1", 1);
    assert_ok(uf_to_device(&copy, &x, NULL, &err));
    ck_assert_int_eq(copy.memory, UF_CUDASIM_MEMORY);
    assert_ok(add_ufunc(&copy, &copy, &x, &(uf_options){.target = UF_CUDA}, &err));
    assert_values(&x, 2, 4);
    unsetenv("UF_CUDASIM");
    uf_free(&copy);
}

TEST(cudasim_refuses_memory_that_is_not_its_own)
{
    uf_array x = DOUBLES(1, 2), sum = {0};

    x.memory = UF_CUDASIM_MEMORY;
    assert_fails(add_ufunc(&x, &x, &sum, NULL, &err), UF_ERR_DEVICE, "outside cudasim memory");
}
#endif
