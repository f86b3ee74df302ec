/* Finding a GPU and making it the thread's own, and what else only the driver can tell. */
#include "cuda/interop.h"

#include <cuda.h>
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
    int count = 0, version = 0;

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
    if (cudaDriverGetVersion(&version) != cudaSuccess || version == 0)
        return uf_fail(err, UF_ERR_TARGET,
                       "target cuda is not there: no NVIDIA driver is installed");
    if (result == cudaErrorInsufficientDriver)
        return uf_fail(
            err, UF_ERR_TARGET,
            "target cuda is not there: the driver has CUDA %d.%d, and the library needs CUDA %d",
            version / 1000, version % 1000 / 10, CUDART_VERSION / 1000);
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

/* The driver's functions that the CUDA runtime has no match for. */
static struct {
    CUresult (*get_state)(CUdevice, unsigned *flags, int *is_active);
    CUresult (*retain)(CUcontext *, CUdevice);
    CUresult (*push)(CUcontext);
    CUresult (*pop)(CUcontext *);
    CUresult (*describe_pointer)(unsigned count, CUpointer_attribute *, void **values, CUdeviceptr);
} driver;

static void *_Atomic driver_library;

static void look_up_driver(void)
{
    driver.get_state = dlsym(driver_library, "cuDevicePrimaryCtxGetState");
    driver.retain = dlsym(driver_library, "cuDevicePrimaryCtxRetain");
    driver.push = dlsym(driver_library, "cuCtxPushCurrent_v2");
    driver.pop = dlsym(driver_library, "cuCtxPopCurrent_v2");
    driver.describe_pointer = dlsym(driver_library, "cuPointerGetAttributes");
}

/* Fills in `driver`, if something has loaded it. A program must also run where there is none. */
static bool find_driver(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    if (!driver_library) {
        void *loaded = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
        if (!loaded)
            return false;
        driver_library = loaded;
    }
    return pthread_once(&once, look_up_driver) == 0;
}

/* The CUDA runtime cannot ask without making one. */
bool uf_cuda_has_context(int device)
{
    unsigned flags;
    int is_active = 0;

    return !is_orphan && find_driver() && driver.get_state &&
           driver.get_state(device, &flags, &is_active) == CUDA_SUCCESS && is_active;
}

size_t uf_cuda_locked_bytes(const char *start)
{
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                   CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                   CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    CUdeviceptr address = (uintptr_t)start, first = 0;
    unsigned type = 0;
    size_t bytes = 0;
    void *answers[] = {&type, &first, &bytes};

    if (!find_driver() || !driver.describe_pointer ||
        driver.describe_pointer(3, asked, answers, address) != CUDA_SUCCESS ||
        type != CU_MEMORYTYPE_HOST)
        return 0;
    /* On some systems, the piece is given by another address, at which the device sees it. */
    return address - first < bytes ? bytes - (address - first) : 0;
}

/* The driver's error codes are the CUDA runtime's. Like the runtime, we keep a context for good. */
static cudaError_t push_context(int device)
{
    static CUcontext _Atomic contexts[UF_MAX_DEVICES];
    CUcontext context = contexts[device];
    CUresult result = context ? CUDA_SUCCESS : driver.retain(&context, device);

    if (result != CUDA_SUCCESS)
        return (cudaError_t)result;
    contexts[device] = context;
    return (cudaError_t)driver.push(context);
}

/* cudaSetDevice starts the GPU that it names, so it is no way back to one that has not started:
 * that would take memory there, or fail if the GPU is another process's. A context that is pushed
 * and popped leaves the thread as it was. */
static cudaError_t go_to(int device, uf_visit *previous)
{
    cudaError_t result = cudaGetDevice(&previous->device);

    previous->has_pushed = false;
    if (result != cudaSuccess || previous->device == device)
        return result;
    previous->has_pushed = !uf_cuda_has_context(previous->device) && driver.push;
    return previous->has_pushed ? push_context(device) : cudaSetDevice(device);
}

static cudaError_t go_back(int device, const uf_visit *previous)
{
    CUcontext left;

    if (previous->has_pushed)
        return (cudaError_t)driver.pop(&left);
    if (previous->device == device || !uf_cuda_has_context(previous->device))
        return cudaSuccess;
    return cudaSetDevice(previous->device);
}

/* Unless a thread is in the relaxed mode, nearly any allocation, wait or query of its own spoils
 * the graphs that are being captured. Setting the mode also starts the GPU. */
uf_status uf_cuda_enter(int device, uf_visit *previous, uf_error *err)
{
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;

    UF_TRY(uf_cuda_probe(device, err));
    UF_TRY(uf_cuda_status(go_to(device, previous), "using the GPU", err));
    cudaError_t result = cudaThreadExchangeStreamCaptureMode(&mode);
    previous->capture_mode = (int)mode;
    if (result != cudaSuccess)
        (void)go_back(device, previous);
    return uf_cuda_status(result, "using the GPU", err);
}

/* A GPU that has failed since it was entered says so at its next use. */
uf_status uf_cuda_leave(int device, const uf_visit *previous, uf_error *err)
{
    enum cudaStreamCaptureMode mode = (enum cudaStreamCaptureMode)previous->capture_mode;

    if (cudaThreadExchangeStreamCaptureMode(&mode) != cudaSuccess)
        (void)cudaGetLastError();
    return uf_cuda_status(go_back(device, previous), "going back to the thread's own GPU", err);
}
