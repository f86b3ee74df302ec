/* GPUs that are full, taken or without pools, and a second one. Each test has a process to itself.
 */
#include "../common.h"
#include "machine.h"

#include "memory/backend.h"

extern const uf_backend uf_cuda_backend;

enum { COUNT = 1 << 12, MOST_CALLS = 1000 };

static const uf_options automatic = {.target = UF_AUTO, .threads = 1};
static const uf_options first = {.target = UF_CUDA}, second = {.target = UF_CUDA, .device = 1};

/* With this target, the back end launches the kernels that were built for cudasim. */
__attribute__((constructor)) static void borrow_kernels(void)
{
    static uf_backend backend;

    backend = uf_cuda_backend;
    backend.target = UF_CUDASIM;
    uf_register_cuda(&backend);
}

static uf_status call(const uf_ufunc *ufunc, uf_array *a, uf_array *b, uf_array *out,
                      const uf_options *options)
{
    uf_ufunc for_cuda = *ufunc;

    for_cuda.targets |= 1 << UF_CUDA;
    return uf_call(&for_cuda, (uf_array *[]){a, b, out}, 3, options, &err);
}

/* A job that a GPU should do much faster than a core. Doing it twice would show. */
static uf_status churn_in_place(const uf_options *options)
{
    static uint32_t x[COUNT], expected[COUNT];
    uf_array array = uf_view(x, UF_UINT32, 1, SHAPE(COUNT)), rounds = uf_int(5000);
    uf_array on_host = uf_view(expected, UF_UINT32, 1, SHAPE(COUNT));

    for (uint32_t i = 0; i < COUNT; i++)
        x[i] = i;
    if (!expected[0])
        assert_ok(churn_ufunc(&array, &rounds, &on_host, &here, &err));
    uf_status status = call(&churn_ufunc_info, &array, &rounds, &array, options);
    ck_assert(status != UF_OK || same_values(&array, &on_host));
    return status;
}

/* Makes calls with auto, all of which must succeed, until one of them moves the counter. */
static void call_until(const _Atomic int *counter)
{
    for (int i = 0; i < MOST_CALLS && *counter == 0; i++)
        assert_ok(churn_in_place(&automatic));
    ck_assert_int_gt(*counter, 0);
}

TEST_TIMES(auto_stays_on_the_host_for_as_long_as_the_gpu_is_unusable, 2)
{
    bool *is_unusable = _i ? &gpus[0].is_taken : &gpus[0].is_full;

    *is_unusable = true;
    call_until(&gpus[0].refusals);
    for (int i = 0; i < 4; i++)
        assert_ok(churn_in_place(&automatic));
    ck_assert_int_eq(gpus[0].copies, 0);
    assert_fails(churn_in_place(&first), _i ? UF_ERR_DEVICE : UF_ERR_MEMORY,
                 _i ? "cudaErrorDevicesUnavailable" : "no device memory");
    *is_unusable = false;
    call_until(&gpus[0].copies);
}

TEST(auto_leaves_a_gpu_that_has_filled_up)
{
    ck_assert_int_eq(choose_gpu(0), 0);
    call_until(&gpus[0].copies);
    gpus[0].is_full = true;
    call_until(&gpus[0].refusals);
}

/* A call that may have overwritten its input cannot start again. */
TEST_TIMES(auto_starts_again_on_the_host_if_memory_runs_out_during_a_call, 2)
{
    static uint32_t x[COUNT], y[COUNT];
    uf_array in = uf_view(x, UF_UINT32, 1, SHAPE(COUNT)), rounds = uf_int(5000), expected = {0};
    uf_array out = uf_view(_i ? x : y, UF_UINT32, 1, SHAPE(COUNT));
    uf_status status = UF_OK;

    ck_assert_int_eq(choose_gpu(0), 0);
    lacks_pinned_memory = true;
    assert_ok(churn_ufunc(&in, &rounds, &expected, &here, &err));
    for (int i = 0; i < MOST_CALLS && gpus[0].refusals == 0; i++) {
        memset(out.data, 0, sizeof x);
        status = call(&churn_ufunc_info, &in, &rounds, &out, &automatic);
    }
    ck_assert_int_gt(gpus[0].refusals, 0);
    ck_assert_int_eq(status, _i ? UF_ERR_MEMORY : UF_OK);
    ck_assert(status != UF_OK || same_values(&out, &expected));
    uf_free(&expected);

    lacks_pinned_memory = false;
    gpus[0].copies = 0;
    for (int i = 0; i < MOST_CALLS && gpus[0].copies == 0; i++)
        assert_ok(call(&churn_ufunc_info, &in, &rounds, &out, &automatic));
    ck_assert_int_gt(gpus[0].copies, 0);
}

TEST(a_gpu_without_pools_allocates_plainly)
{
    uf_array host = counting(1, SHAPE(COUNT)), x, sum = {0}, back;
    uf_memory_usage usage;

    gpus[0].lacks_pools = true;
    assert_ok(churn_in_place(&first));
    ck_assert_int_eq(gpus[0].blocks, 0);
    gpus[0].copies = 0;
    call_until(&gpus[0].copies);

    assert_ok(uf_to_device(&x, &host, &first, &err));
    assert_ok(call(&mix_ufunc_info, &x, &x, &sum, &first));
    assert_ok(uf_to_host(&back, &sum, NULL, &err));
    ck_assert_int_eq(values(&back)[COUNT - 1], 4 * values(&host)[COUNT - 1]);
    assert_ok(uf_free_async(&sum, NULL, &err));
    assert_ok(uf_memory_info(&usage, &first, &err));
    ck_assert_uint_eq(usage.held, sizeof(int64_t[COUNT]));
    assert_ok(uf_set_memory_limit(usage.held, &first, &err));
    assert_fails(call(&mix_ufunc_info, &x, &x, &sum, &first), UF_ERR_MEMORY, "the limit is");
    assert_ok(uf_release_memory(&first, &err));
    uf_free(&x);
    uf_free(&host);
    uf_free(&back);
    ck_assert_int_eq(gpus[0].blocks, 1); /* the byte that is kept for waiting */
}

TEST(a_full_gpu_can_be_waited_for)
{
    gpus[0].is_full = true;
    assert_ok(uf_release_memory(&first, &err));
}

/* The large call is shared among threads, which have a current device of their own. */
static void use_second_gpu(void)
{
    uf_array host = counting(1, SHAPE(1 << 19)), sum = {0}, x;
    uf_options threaded = second;

    threaded.threads = 2;
    assert_ok(call(&mix_ufunc_info, &host, &host, &sum, &threaded));
    ck_assert_int_eq(values(&sum)[1000], 4000);
    assert_ok(uf_stream_create(&threaded, &err));
    assert_ok(uf_to_device(&x, &host, &threaded, &err));
    assert_ok(uf_stream_destroy(&threaded, &err));
    uf_free(&x);
    uf_free(&sum);
    uf_free(&host);
    assert_ok(uf_release_memory(&second, &err));
    ck_assert_int_gt(gpus[1].copies, 0);
    ck_assert_int_eq(gpus[0].copies, 0);
}

TEST_TIMES(using_one_gpu_does_not_start_another, 2)
{
    gpus[0].is_taken = _i;
    use_second_gpu();
    ck_assert(!gpus[0].has_context);
    ck_assert_int_eq(gpus[0].refusals, 0);
    ck_assert_int_eq(current_gpu(), 0);
}

TEST(a_thread_goes_back_to_the_gpu_that_it_chose)
{
    ck_assert_int_eq(choose_gpu(0), 0);
    use_second_gpu();
    ck_assert_int_eq(current_gpu(), 0);
    ck_assert_int_eq(choose_gpu(1), 0);
    assert_ok(churn_in_place(&first));
    ck_assert_int_gt(gpus[0].copies, 0);
    ck_assert_int_eq(current_gpu(), 1);
}

TEST_TIMES(a_gpu_that_is_taken_leaves_the_thread_where_it_was, 2)
{
    if (_i)
        ck_assert_int_eq(choose_gpu(0), 0);
    gpus[1].is_taken = true;
    assert_fails(churn_in_place(&second), UF_ERR_DEVICE, "cudaErrorDevicesUnavailable");
    ck_assert_int_eq(current_gpu(), 0);
    ck_assert_int_eq(gpus[0].has_context, _i);
}
