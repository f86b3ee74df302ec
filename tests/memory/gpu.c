/* What only a real GPU has: graphs, locked memory, and an end to its memory. */
#include "common.h"

#ifdef ON_GPU
#include <cuda_runtime_api.h>
#include <pthread.h>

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

static void assert_captured(cudaStream_t stream)
{
    cudaGraph_t graph;

    assert_cuda(cudaStreamEndCapture(stream, &graph));
    assert_cuda(cudaGraphDestroy(graph));
}

static void *use_another_stream(void *unused)
{
    uf_array host = counting(1, SHAPE(1 << 21)), x, pinned, managed, sum = {0}, half = {0};
    uf_options side = there;
    uf_event start = {0}, end = {0};
    double seconds;

    assert_ok(uf_stream_create(&side, &err));
    assert_ok(uf_event_record(&start, &side, &err));
    assert_ok(uf_to_device(&x, &host, &side, &err));
    assert_ok(uf_empty_pinned(&pinned, UF_INT64, 1, host.shape, &side, &err));
    assert_ok(uf_empty_managed(&managed, UF_INT64, 1, host.shape, &side, &err));
    assert_ok(plus_ufunc(&x, &host, &pinned, &side, &err));
    ck_assert_int_eq(values(&pinned)[1000], 2000);
    assert_ok(checked_half_ufunc(&x, &half, &side, &err));
    assert_ok(uf_reduce(&plus_ufunc_info, &x, NULL, &sum, &side, &err));
    assert_ok(uf_event_record(&end, &side, &err));
    assert_ok(uf_event_elapsed(&seconds, &start, &end, &err));
    assert_ok(uf_synchronize(&side, &err));
    assert_ok(uf_free_async(&half, NULL, &err));
    uf_free(&host);
    uf_free(&x);
    uf_free(&pinned);
    uf_free(&managed);
    uf_free(&sum);
    uf_event_free(&start);
    uf_event_free(&end);
    assert_ok(uf_stream_destroy(&side, &err));
    assert_ok(uf_release_memory(&there, &err));
    ck_assert_uint_eq(usage_now().used, 0);
    return unused;
}

/* In each mode, of a blocking stream or not, on the thread that captures and on another. */
TEST_TIMES(someone_elses_capture_is_left_intact, 6)
{
    enum cudaStreamCaptureMode own = cudaStreamCaptureModeGlobal;
    cudaStream_t theirs;
    pthread_t thread;

    assert_cuda(cudaStreamCreateWithFlags(&theirs, _i % 2 ? cudaStreamNonBlocking : 0));
    assert_cuda(cudaStreamBeginCapture(theirs, (enum cudaStreamCaptureMode)(_i / 2)));
    use_another_stream(NULL);
    ck_assert_int_eq(pthread_create(&thread, NULL, use_another_stream, NULL), 0);
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
    assert_captured(theirs);
    assert_cuda(cudaStreamDestroy(theirs));
    assert_cuda(cudaThreadExchangeStreamCaptureMode(&own));
    ck_assert_int_eq(own, cudaStreamCaptureModeGlobal);
}

TEST(what_would_spoil_a_capture_is_refused_or_done_outside_it)
{
    uf_array host = counting(1, SHAPE(100)), x = uploaded(&host), other;
    uf_event before = {0}, within = {0};
    uf_options side = there;

    assert_cuda(cudaStreamCreate((cudaStream_t *)&side.stream));
    assert_ok(uf_event_record(&before, &there, &err));
    assert_ok(uf_empty_async(&other, UF_INT8, 1, SHAPE(1), &side, &err));
    assert_ok(uf_free_async(&other, side.stream, &err));
    assert_cuda(cudaStreamBeginCapture(side.stream, cudaStreamCaptureModeGlobal));
    assert_fails(plus_ufunc(&x, &x, &x, &there, &err), UF_ERR_ARGUMENT, "the default stream");
    assert_fails(uf_empty_async(&other, UF_INT8, 1, SHAPE(1), &there, &err), UF_ERR_ARGUMENT,
                 "the default stream");
    assert_fails(uf_event_record(&within, &there, &err), UF_ERR_ARGUMENT, "the default stream");
    assert_ok(uf_stream_wait(&before, &side, &err));
    assert_ok(uf_event_record(&within, &side, &err));
    assert_fails(uf_event_synchronize(&within, &err), UF_ERR_ARGUMENT, "being captured");
    assert_fails(uf_free_async(&x, side.stream, &err), UF_ERR_ARGUMENT, "being captured");
    ck_assert_uint_eq(usage_now().used, sizeof(int64_t[100]));
    assert_ok(uf_empty_async(&other, UF_INT8, 1, SHAPE(1), &side, &err));
    assert_ok(uf_free_async(&other, side.stream, &err));
    assert_ok(uf_release_memory(&side, &err));
    assert_captured(side.stream);
    assert_ok(uf_stream_destroy(&side, &err));
    uf_event_free(&before);
    uf_event_free(&within);
    uf_free(&host);
    uf_free(&x);
}

/* The wait is a side effect of cudaFree, which this holds the driver to. */
TEST(freeing_waits_for_every_stream)
{
    uf_array host = counting(1, SHAPE(1)), x = uploaded(&host), idle = uploaded(&host);
    uf_array seed = uf_view(x.data, UF_UINT32, 0, NULL), rounds = uf_int(10000000);
    uf_options side = there;

    assert_ok(uf_locate(&seed, &there, &err));
    assert_ok(uf_stream_create(&side, &err));
    assert_ok(churn_ufunc(&seed, &rounds, &seed, &side, &err));
    ck_assert_int_eq(cudaStreamQuery(side.stream), cudaErrorNotReady);
    uf_free(&idle);
    assert_cuda(cudaStreamQuery(side.stream));
    assert_ok(uf_stream_destroy(&side, &err));
    uf_free(&host);
    uf_free(&x);
}

TEST(what_was_freed_on_any_stream_is_given_back)
{
    uf_options streams[] = {there, there, there};
    uf_array arrays[LENGTH(streams)];

    for (int i = 0; i < LENGTH(streams); i++) {
        if (i > 0)
            assert_ok(uf_stream_create(&streams[i], &err));
        assert_ok(uf_empty_async(&arrays[i], UF_INT8, 1, SHAPE(64 << 20), &streams[i], &err));
    }
    for (int i = 0; i < LENGTH(streams); i++)
        assert_ok(uf_free_async(&arrays[i], streams[i].stream, &err));
    assert_ok(uf_release_memory(&there, &err));
    ck_assert_uint_eq(usage_now().held, 0);
    for (int i = 0; i < LENGTH(streams); i++)
        assert_ok(uf_stream_destroy(&streams[i], &err));
}

/* The pieces that are locked, in hundredths of an array. */
static const int PIECES[][2][2] = {
    {{0, 50}, {50, 100}}, {{0, 10}, {90, 100}}, {{0, 30}, {0, 0}},
    {{70, 100}, {0, 0}},  {{20, 40}, {40, 60}},
};

static void lock_pieces(const uf_array *array, const int pieces[2][2], bool locks)
{
    size_t hundredth = (size_t)uf_size(array) * sizeof(int64_t) / 100;

    for (int i = 0; i < 2 && pieces[i][1] > 0; i++) {
        char *start = (char *)array->data + pieces[i][0] * hundredth;
        size_t bytes = (pieces[i][1] - pieces[i][0]) * hundredth;
        assert_cuda(locks ? cudaHostRegister(start, bytes, 0) : cudaHostUnregister(start));
    }
}

/* A small array is copied as it is, one of a single chunk may be staged, and a large one is cut. */
TEST_TIMES(host_memory_may_be_locked_in_pieces, 3 * LENGTH(PIECES))
{
    int64_t count = SHAPE(1001, 20001, 3000001)[_i % 3];
    uf_array x = counting(1, &count), out = counting(1, &count), expected = {0}, sum = {0};

    lock_pieces(&x, PIECES[_i / 3], true);
    lock_pieces(&out, PIECES[_i / 3], true);
    assert_ok(mix_ufunc(&x, &x, &expected, &here, &err));
    assert_ok(mix_ufunc(&x, &x, &out, &there, &err));
    ck_assert(same_values(&out, &expected));
    uf_array copy = uploaded(&x);
    assert_ok(uf_copy(&out, &copy, &there, &err));
    ck_assert(same_values(&out, &x));
    assert_ok(uf_reduce(&plus_ufunc_info, &x, NULL, &sum, &there, &err));
    ck_assert_int_eq(*values(&sum), count * (count - 1) / 2);
    lock_pieces(&x, PIECES[_i / 3], false);
    lock_pieces(&out, PIECES[_i / 3], false);
    uf_free(&x);
    uf_free(&out);
    uf_free(&expected);
    uf_free(&sum);
    uf_free(&copy);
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
