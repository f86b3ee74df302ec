/* The compiler's estimate of a function's cost and the bytes to move give a first guess for each
 * target. Calls are timed, and for jobs of one loop and about one size, measurements take the place
 * of guesses. A target is tried only if it might win. */
#include "call/auto.h"

#include "base/clock.h"
#include "base/lock.h"
#include "call/call.h"
#include "host/share.h"
#include "host/thread_pool.h"
#include "memory/pool.h"
#include "plan/tuning.h"

#include <math.h>

enum { BY_CPU, BY_THREADS, BY_GPU, CANDIDATES };

enum {
    RECORDS = 256,
    WAYS = 4, /* records in which a kind of job can be */
};

typedef struct record {
    uint64_t kind, last_use;
    int64_t calls;
    int trials[CANDIDATES];
    double ratio[CANDIDATES]; /* measured seconds, over uf_choice.serial */
} record;

static struct {
    record records[RECORDS];
    uint64_t uses;
    double link;    /* bytes a second to and from the GPU: the most that was seen */
    double forgone; /* the seconds that a GPU would have saved, had it been started */
    double rests_until[UF_MAX_DEVICES];
} known = {.link = 10e9};

static record *record_of(uint64_t kind)
{
    record *set = &known.records[(kind >> 32) % (RECORDS / WAYS) * WAYS], *found = set;

    for (int way = 1; way < WAYS && found->kind != kind; way++)
        if (set[way].kind == kind || set[way].last_use < found->last_use)
            found = &set[way];
    if (found->kind != kind)
        *found = (record){.kind = kind};
    found->last_use = ++known.uses;
    return found;
}

static double serial_seconds(const uf_job *job)
{
    double picoseconds = uf_picoseconds_each(job, NULL);

    for (int axis = 0; axis < job->ndim; axis++)
        picoseconds *= (double)job->shape[axis];
    return picoseconds * 1e-12;
}

/* A cost that depends on the data may be far above its estimate, but a GPU needs many elements. */
static bool is_trivial(const uf_job *job, double serial)
{
    double elements = 1;

    for (int axis = 0; axis < job->ndim; axis++)
        elements *= (double)job->shape[axis];
    return serial <= UF_TRIVIAL_SECONDS &&
           (serial == 0 || elements < UF_KERNEL_THREADS || !(job->loop->flags & UF_LOOP_UNEVEN));
}

/* Of arrays [first, end). */
static double bytes_of(const uf_prepared *call, int first, int end)
{
    const uf_job *job = &call->job;
    double total = 0;
    uf_layout layout;

    for (int k = first; k < end; k++) {
        const uf_array *array = job->arrays[k];
        double bytes = (double)(array ? uf_element_size(array) : uf_operand_size(job->loop, k));
        if (!array)
            uf_output_layout(call, k, &layout);
        for (int axis = 0; axis < (array ? array->ndim : layout.ndim); axis++)
            bytes *= (double)(!array                 ? layout.shape[axis]
                              : array->strides[axis] ? array->shape[axis]
                                                     : 1);
        total += uf_role(job, k) & UF_WRITES && uf_needs_values(job, k) ? 2 * bytes : bytes;
    }
    return total;
}

/* The first operand of a fold is the second again, or is small. In map_reduce the map's inputs
 * travel in place of that second. */
static double travelling_bytes(const uf_prepared *call)
{
    const uf_prepared *map = call->map ? &call->map->call : NULL;
    int count = uf_array_count(&call->job);

    if (map)
        return bytes_of(map, 0, map->ufunc->nin) + bytes_of(call, 2, count);
    return bytes_of(call, call->run ? 1 : 0, count);
}

static uint64_t kind_of(const uf_prepared *call)
{
    const uint64_t facts[] = {(uintptr_t)call->job.loop,
                              (uintptr_t)call->run,
                              call->map ? (uintptr_t)call->map->call.job.loop : 0,
                              call->run ? call->folded : 0,
                              (uint64_t)ilogb(call->choice.serial),
                              (uint64_t)ilogb(call->choice.bytes + 1),
                              (uint64_t)call->options->threads,
                              (uint64_t)call->options->device};
    uint64_t hash = 0;

    for (size_t i = 0; i < sizeof facts / sizeof facts[0]; i++)
        hash = (hash ^ hash >> 29 ^ facts[i]) * 0x9E3779B97F4A7C15;
    return hash | 1;
}

/* What each candidate should take, and with `hope` what it might. */
static void estimate(const record *r, const uf_choice *job, int threads, double seconds[],
                     double hope[])
{
    double serial = job->serial * (r->trials[BY_CPU]       ? r->ratio[BY_CPU]
                                   : r->trials[BY_THREADS] ? r->ratio[BY_THREADS] * threads
                                                           : 1);
    const double guess[] = {job->serial, UF_THREADS_DELAY + serial / threads,
                            UF_GPU_DELAY + job->bytes / known.link + serial / UF_GPU_CORES};

    for (int i = 0; i < CANDIDATES; i++) {
        seconds[i] = r->trials[i] ? r->ratio[i] * job->serial : guess[i];
        hope[i] =
            r->trials[i] < UF_AUTO_TRIALS ? fmin(seconds[i], guess[i]) / UF_AUTO_DOUBT : seconds[i];
    }
}

static int fastest(const double seconds[], unsigned among)
{
    int best = -1;

    for (int i = 0; i < CANDIDATES; i++)
        if (among >> i & 1 && (best < 0 || seconds[i] < seconds[best]))
            best = i;
    return best;
}

/* A context is paid for once the time that it would have saved comes to its cost. */
static bool is_worth_starting(const uf_place *gpu, double on_host, double on_gpu)
{
    if (uf_was_used(gpu))
        return true;
    if (on_host < UF_SMALL_SECONDS || on_gpu >= on_host)
        return false;
    uf_lock();
    bool is_repaid = (known.forgone += on_host - on_gpu) > UF_CONTEXT_DELAY;
    uf_unlock();
    return is_repaid || gpu->backend->has_context(gpu->device);
}

/* Takes room for a chunk of the call, as the call itself would first do. */
static uf_status rehearse(const uf_choice *job, uf_place *gpu)
{
    int64_t bytes = (int64_t)fmin(job->bytes + 1, (double)uf_chunk_budget(gpu));
    void *memory = NULL;

    UF_TRY(uf_enter(gpu, NULL));
    uf_status status = uf_check_may_wait(gpu, NULL);
    if (status == UF_OK)
        status = uf_take_bytes(&memory, bytes, gpu, NULL);
    return uf_leave(gpu, uf_release_bytes(memory, bytes, gpu, status, NULL), NULL);
}

static void let_rest(const uf_place *gpu, double lost_seconds)
{
    uf_lock();
    known.rests_until[gpu->device] = uf_seconds() + UF_GPU_REST_FACTOR * lost_seconds;
    uf_unlock();
}

/* A GPU that is there may still be full, or another process's alone, and that may pass. */
static bool takes_work(const uf_choice *job, uf_place *gpu)
{
    double start = uf_seconds();

    uf_lock();
    bool is_resting = start < known.rests_until[gpu->device];
    uf_unlock();
    if (is_resting)
        return false;
    if (rehearse(job, gpu) == UF_OK)
        return true;
    let_rest(gpu, uf_seconds() - start);
    return false;
}

static bool is_ready(const uf_prepared *call, uf_place *gpu, double on_host, double on_gpu)
{
    const uf_options options = {.target = UF_CUDA,
                                .device = call->options->device,
                                .threads = call->options->threads,
                                .stream = call->options->stream};

    return uf_place_prepared(call, 0, &options, gpu, NULL) == UF_OK &&
           is_worth_starting(gpu, on_host, on_gpu) &&
           gpu->backend->probe(gpu->device, NULL) == UF_OK && takes_work(&call->choice, gpu);
}

static void use_one_thread(uf_prepared *call)
{
    call->place.threads = 1;
    call->place.target = UF_CPU;
}

void uf_choose_target(uf_prepared *call)
{
    const uf_job *map = call->map ? &call->map->call.job : NULL;
    uf_choice *choice = &call->choice;
    double seconds[CANDIDATES], hope[CANDIDATES];
    uf_place gpu;

    choice->serial = serial_seconds(&call->job) + (map ? serial_seconds(map) : 0);
    if (is_trivial(&call->job, choice->serial) && (!map || is_trivial(map, choice->serial))) {
        use_one_thread(call);
        return;
    }
    choice->bytes = travelling_bytes(call);
    choice->kind = kind_of(call);

    int threads = call->place.threads ? call->place.threads : uf_available_threads();
    unsigned on_host = threads == 1                        ? 1 << BY_CPU
                       : choice->serial > UF_SMALL_SECONDS ? 1 << BY_THREADS
                                                           : 1 << BY_CPU | 1 << BY_THREADS;
    uf_lock();
    record *r = record_of(choice->kind);
    estimate(r, choice, threads, seconds, hope);
    if (r->calls++ % UF_AUTO_ROUND >= UF_AUTO_ROUND - UF_AUTO_TRIALS)
        hope[fastest(seconds, r->trials[BY_GPU] ? on_host | 1 << BY_GPU : on_host)] *=
            UF_AUTO_DOUBT;
    uf_unlock();

    if (fastest(hope, on_host | 1 << BY_GPU) == BY_GPU &&
        is_ready(call, &gpu, seconds[fastest(seconds, on_host)], seconds[BY_GPU]))
        call->place = gpu;
    else if (fastest(hope, on_host) == BY_CPU)
        use_one_thread(call);
}

/* The first launch shows that the library has no code for the GPU. Memory can run out at any point,
 * when part of the outputs may have been written. */
bool uf_may_retry_on_host(const uf_prepared *call, uf_status status)
{
    if (!call->place.backend)
        return false;
    return status == UF_ERR_TARGET || (status == UF_ERR_MEMORY && uf_is_repeatable(call));
}

/* INFINITY says that the target cannot run the call. */
static void note_time(const uf_choice *choice, const uf_place *place, double seconds)
{
    int i = place->backend ? BY_GPU : place->target == UF_CPU ? BY_CPU : BY_THREADS;
    double ratio = seconds / choice->serial;

    uf_lock();
    record *r = record_of(choice->kind);
    r->ratio[i] = r->trials[i] && isfinite(ratio) ? fmin(ratio, r->ratio[i] * UF_AUTO_RISE) : ratio;
    r->trials[i] =
        r->trials[i] < UF_AUTO_TRIALS && isfinite(ratio) ? r->trials[i] + 1 : UF_AUTO_TRIALS;
    if (place->backend && seconds > 0)
        known.link = fmax(known.link, choice->bytes / seconds);
    uf_unlock();
}

/* A lack of code for the GPU is for good, but a lack of memory may pass. */
void uf_learn(const uf_choice *choice, const uf_place *place, uf_status status, double seconds)
{
    if (status == UF_OK)
        note_time(choice, place, seconds);
    else if (place->backend && status == UF_ERR_TARGET)
        note_time(choice, place, INFINITY);
    else if (place->backend && status == UF_ERR_MEMORY)
        let_rest(place, seconds);
}
