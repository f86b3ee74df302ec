/* Ordering on CUDA streams, which only a real GPU has. */
#include "harness.h"

#ifdef ON_GPU
#include <cuda_runtime_api.h>
#include <errno.h>
#include <semaphore.h>
#include <time.h>

static void hold(void *gate)
{
    struct timespec limit = {.tv_sec = time(NULL) + 10};

    while (sem_timedwait(gate, &limit) != 0 && errno == EINTR)
        continue;
}

/* The stream cannot move until the gate opens, so a call that waited would find it finished. */
TEST(a_call_on_device_arrays_is_queued_on_its_stream)
{
    uf_options side = {.target = UF_CUDA};
    uf_array ones = FILLED(1, UF_FLOAT32, 1 << 20), x, source, sum = {0};
    cudaStream_t stream;
    sem_t gate;

    ck_assert_int_eq(sem_init(&gate, 0, 0), 0);
    ck_assert_int_eq(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    side.stream = stream;
    assert_ok(uf_to_device(&source, &ones, &side, &err));
    assert_ok(uf_empty(&x, UF_FLOAT32, 1, ones.shape, &side, &err));
    assert_ok(add_ufunc(&source, &source, &x, &side, &err)); /* loading a kernel may wait */

    ck_assert_int_eq(cudaLaunchHostFunc(stream, hold, &gate), cudaSuccess);
    ck_assert_int_eq(
        cudaMemcpyAsync(x.data, source.data, 4 << 20, cudaMemcpyDeviceToDevice, stream),
        cudaSuccess);
    assert_ok(add_ufunc(&x, &x, &sum, &side, &err));
    ck_assert_int_eq(cudaStreamQuery(stream), cudaErrorNotReady);
    sem_post(&gate);
    uf_free(&x);
    assert_ok(uf_empty(&x, UF_FLOAT32, 1, ones.shape, &side, &err));
    assert_ok(uf_copy(&ones, &sum, &side, &err));
    for (int i = 0; i < 1 << 20; i++)
        require(get(&ones, i) == 2, "element %d is %g", i, get(&ones, i));
    ck_assert_int_eq(cudaStreamDestroy(stream), cudaSuccess);
    uf_free(&x);
    uf_free(&source);
    uf_free(&sum);
    uf_free(&ones);
}
#endif
