/* Finding a GPU and making it the thread's own. */
#include "cuda/interop.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

static atomic_bool is_started, is_orphan;
static atomic_int known_devices; /* their number never changes once CUDA has started */

static void after_fork(void)
{
    is_orphan = is_started;
}

__attribute__((constructor(101))) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, after_fork);
}

uf_status uf_cuda_probe(int device, uf_error *err)
{
    int count = 0, driver = 0;

    if (is_orphan)
        return uf_fail(err, UF_ERR_TARGET,
                       "CUDA cannot be used in a process that was forked after CUDA had started; "
                       "fork first, or spawn the process");
    if (device >= 0 && device < known_devices)
        return UF_OK;
    cudaError_t result = cudaGetDeviceCount(&count);
    if (result == cudaSuccess) {
        is_started = true;
        known_devices = count < UF_MAX_DEVICES ? count : UF_MAX_DEVICES;
    }
    if (result == cudaSuccess && device >= 0 && device < known_devices)
        return UF_OK;
    if (result == cudaSuccess)
        return uf_fail(err, UF_ERR_TARGET, "there is no CUDA device %d: this machine has %d",
                       device, count);
    (void)cudaGetLastError();
    if (result == cudaErrorInitializationError)
        return uf_cuda_status(result, "starting CUDA", err);
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
        return uf_fail(err, UF_ERR_TARGET,
                       "target cuda is not there: no NVIDIA driver is installed");
    if (result == cudaErrorInsufficientDriver)
        return uf_fail(
            err, UF_ERR_TARGET,
            "target cuda is not there: the driver has CUDA %d.%d, and the library needs CUDA %d",
            driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    return uf_fail(err, UF_ERR_TARGET, "target cuda is not there: %s (%s)",
                   cudaGetErrorString(result), cudaGetErrorName(result));
}

uf_status uf_cuda_describe(int device, uf_device_info *info, uf_error *err)
{
    struct cudaDeviceProp found;

    UF_TRY(uf_cuda_status(cudaGetDeviceProperties(&found, device), "cudaGetDeviceProperties", err));
    *info = (uf_device_info){
        .memory = found.totalGlobalMem, .major = found.major, .minor = found.minor};
    snprintf(info->name, sizeof info->name, "%s", found.name);
    return UF_OK;
}

/* The CUDA runtime cannot ask without making one, so this goes to the driver, if that is loaded. */
bool uf_cuda_has_context(int device)
{
    static void *_Atomic driver;
    unsigned flags;
    int is_active = 0;

    if (!driver)
        driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    int (*get_state)(int, unsigned *, int *) =
        driver ? dlsym(driver, "cuDevicePrimaryCtxGetState") : NULL;
    return !is_orphan && get_state && get_state(device, &flags, &is_active) == 0 && is_active;
}

uf_status uf_cuda_enter(int device, int *previous, uf_error *err)
{
    UF_TRY(uf_cuda_probe(device, err));
    UF_TRY(uf_cuda_status(cudaGetDevice(previous), "cudaGetDevice", err));
    return *previous == device ? UF_OK
                               : uf_cuda_status(cudaSetDevice(device), "cudaSetDevice", err);
}

uf_status uf_cuda_leave(int device, int previous, uf_error *err)
{
    return previous == device ? UF_OK
                              : uf_cuda_status(cudaSetDevice(previous), "cudaSetDevice", err);
}
