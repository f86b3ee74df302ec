/* What only a real GPU has: graphs, and an end to its memory. */
#include "common.h"

#ifdef ON_GPU
#include <cuda_runtime_api.h>

#define assert_cuda(call) ck_assert_int_eq(call, cudaSuccess)

/* The sum needs a temporary for its partials, and the reversal a copy of what it overwrites. */
TEST(calls_on_device_arrays_can_be_captured)
{
    enum { COUNT = 1 << 20 };
    uf_array host = counting(2, SHAPE(COUNT / 4, 4)), x = uploaded(&host), one = uf_int(1);
    uf_array total, half = {0}, back;
    uf_options side = there;
    cudaGraphExec_t launchable;
    cudaGraph_t graph;

    assert_ok(uf_stream_create(&side, &err));
    assert_ok(uf_empty(&total, UF_INT64, 0, NULL, &side, &err));
    assert_cuda(cudaStreamBeginCapture(side.stream, cudaStreamCaptureModeGlobal));
    assert_ok(plus_ufunc(&x, &one, &x, &side, &err));
    assert_fails(plus_ufunc(&x, &host, &x, &side, &err), UF_ERR_ARGUMENT, "being captured");
    assert_fails(checked_half_ufunc(&x, &x, &side, &err), UF_ERR_ARGUMENT, "being captured");
    assert_fails(uf_to_host(&half, &x, &side, &err), UF_ERR_ARGUMENT, "being captured");
    assert_ok(reverse_ufunc(&x, &x, &side, &err));
    assert_ok(uf_reduce(&plus_ufunc_info, &x, NULL, &total, &side, &err));
    assert_cuda(cudaStreamEndCapture(side.stream, &graph));
    assert_cuda(cudaGraphInstantiate(&launchable, graph, 0));
    for (int i = 0; i < 3; i++)
        assert_cuda(cudaGraphLaunch(launchable, side.stream));

    assert_ok(uf_to_host(&back, &total, &side, &err));
    ck_assert_int_eq(*values(&back), (int64_t)COUNT * (COUNT + 5) / 2);
    assert_ok(uf_copy(&host, &x, &side, &err));
    ck_assert_int_eq(*values(&host), 6);
    assert_cuda(cudaGraphExecDestroy(launchable));
    assert_cuda(cudaGraphDestroy(graph));
    assert_ok(uf_stream_destroy(&side, &err));
    uf_free(&host);
    uf_free(&x);
    uf_free(&total);
    uf_free(&back);
}

/* It takes all of the device's free memory for a moment. */
TEST(a_full_device_is_an_error_that_passes)
{
    uf_array x = counting(1, SHAPE(1 << 22)), sum = {0}, expected = {0};
    void *taken[64];
    int count = 0;

    assert_ok(mix_ufunc(&x, &x, &expected, &there, &err));
    assert_ok(uf_release_memory(&there, &err));
    for (size_t bytes = usage_now().free; bytes >= 1 << 20 && count < LENGTH(taken);) {
        if (cudaMalloc(&taken[count], bytes) == cudaSuccess)
            count++;
        else
            bytes /= 2;
    }
    (void)cudaGetLastError();
    uf_status status = mix_ufunc(&x, &x, &sum, &there, &err);
    while (count > 0)
        assert_cuda(cudaFree(taken[--count]));
    assert_fails(status, UF_ERR_MEMORY, "no device memory");
    ck_assert_uint_eq(usage_now().used, 0);
    assert_ok(mix_ufunc(&x, &x, &sum, &there, &err));
    ck_assert(same_values(&sum, &expected));
    ck_assert_int_eq(values(&sum)[(1 << 22) - 1], (4 << 22) - 4);
    uf_free(&x);
    uf_free(&sum);
    uf_free(&expected);
}

TEST(what_the_pool_keeps_is_not_lost_to_other_libraries)
{
    int64_t bytes = (int64_t)4 << 30;
    uint64_t free = usage_now().free;
    uf_array kept;
    void *other;

    assert_ok(uf_empty(&kept, UF_UINT8, 1, &bytes, &there, &err));
    uf_free(&kept);
    assert_cuda(cudaDeviceSynchronize());
    ck_assert_uint_ge(usage_now().held, (uint64_t)bytes);
    assert_cuda(cudaMalloc(&other, free - (uint64_t)bytes / 2));
    assert_cuda(cudaFree(other));
}
#endif
