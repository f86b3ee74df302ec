#include "exec/trace.h"

#include "base/clock.h"
#include "base/lock.h"
#include "device/launch.h"
#include "host/run.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The sums for one ufunc on one target. It has its own name, since a library can be unloaded. */
typedef struct tally {
    struct tally *next;
    const char *target;
    int64_t calls, bytes[2];
    double seconds;
    char name[];
} tally;

static bool traces, profiles;
static tally *tallies;

void uf_range_push(const char *name)
{
    const uf_backend *cuda = uf_backend_of(UF_CUDA);

    if (cuda && cuda->push_range)
        cuda->push_range(name ? name : "");
}

void uf_range_pop(void)
{
    const uf_backend *cuda = uf_backend_of(UF_CUDA);

    if (cuda && cuda->pop_range)
        cuda->pop_range();
}

void uf_begin_trace(uf_trace *trace, const char *name, const char *method, uf_place *place)
{
    if (method)
        trace->qualified = uf_qualified(name, method);
    trace->name = method ? trace->qualified.text : name;
    uf_range_push(trace->name);
    if (!traces && !profiles)
        return;
    /* Earlier work is not this call's time. If it has failed, the call will find that out too. */
    if (uf_check_may_wait(place, NULL) == UF_OK)
        (void)uf_wait(place, UF_OK, NULL);
    atomic_init(&trace->traffic.bytes[UF_UPLOAD], 0);
    atomic_init(&trace->traffic.bytes[UF_DOWNLOAD], 0);
    trace->traffic.way = NULL;
    place->traffic = &trace->traffic;
    trace->start = uf_seconds();
}

static const char *layout_of(const uf_job *job, int k)
{
    const uf_array *array = job->arrays[k];
    uf_array distinct = uf_unrepeated(array);
    bool repeats = uf_size(&distinct) < uf_size(array), is_ordered = true;
    int64_t step = uf_element_size(array);

    if (uf_size(&distinct) == 1 && uf_rank(job, k) == 0)
        return "scalar";
    for (int axis = 0; axis < job->ndim && !job->method; axis++)
        repeats |= job->shape[axis] > 1 &&
                   uf_broadcast_stride(array, job->ndim + uf_rank(job, k), axis) == 0;
    for (int axis = array->ndim - 1; axis >= 0 && is_ordered && uf_size(array) > 0; axis--) {
        is_ordered = array->shape[axis] == 1 || array->strides[axis] == step;
        step *= is_ordered ? array->shape[axis] : 1;
    }
    return uf_size(array) == 0  ? "empty"
           : repeats            ? "broadcast"
           : is_ordered         ? "contiguous"
           : uf_is_dense(array) ? "permuted"
                                : "strided";
}

/* The line is put together first, so that those of other threads do not break into it. */
static void print_line(const uf_trace *trace, const uf_job *job, const uf_place *place,
                       double seconds, uf_status status)
{
    uf_error line = {0};

    uf_say_more(&line, "%s loop=", trace->name);
    for (int k = 0; k < job->operands; k++) {
        bool first_output = job->roles[k] == UF_WRITES && (k == 0 || job->roles[k - 1] & UF_READS);
        uf_say_more(&line, "%s%s",
                    first_output ? "->"
                    : k > 0      ? ","
                                 : "",
                    uf_dtype_name(job->loop->dtypes[k]));
    }
    uf_say_more(&line, " target=%s", uf_target_name(place->target));
    if (place->backend)
        uf_say_more(&line, ":%d", place->device);
    uf_say_more(&line, " shape=%s layout=", uf_tuple(job->ndim, job->shape).text);
    for (int k = 0; k < uf_array_count(job); k++)
        uf_say_more(&line, "%s%s", k > 0 ? "," : "", job->arrays[k] ? layout_of(job, k) : "none");
    const char *way = place->backend ? uf_last_device_way() : uf_last_core_way();
    if (way && job->signature)
        uf_say_more(&line, " way=%s", way);
    if (trace->traffic.way)
        uf_say_more(&line, " way=%s", trace->traffic.way);
    fprintf(stderr, "ufunc: %s up=%" PRId64 " down=%" PRId64 " time=%.1fus%s\n", line.message,
            (int64_t)trace->traffic.bytes[UF_UPLOAD], (int64_t)trace->traffic.bytes[UF_DOWNLOAD],
            seconds * 1e6, status ? " failed" : "");
}

static tally *tally_for(const char *name, const char *target)
{
    size_t size = strlen(name) + 1;
    tally *found = tallies;

    while (found && (found->target != target || strcmp(found->name, name) != 0))
        found = found->next;
    if (!found && (found = calloc(1, sizeof *found + size))) {
        memcpy(found->name, name, size);
        found->target = target;
        found->next = tallies;
        tallies = found;
    }
    return found;
}

static uf_status count(const uf_trace *trace, const uf_place *place, double seconds, uf_error *err)
{
    uf_lock();
    tally *sums = tally_for(trace->name, uf_target_name(place->target));
    if (sums) {
        sums->calls++;
        sums->seconds += seconds;
        sums->bytes[UF_UPLOAD] += trace->traffic.bytes[UF_UPLOAD];
        sums->bytes[UF_DOWNLOAD] += trace->traffic.bytes[UF_DOWNLOAD];
    }
    uf_unlock();
    return sums ? UF_OK : uf_fail(err, UF_ERR_MEMORY, "no host memory for UF_PROFILE");
}

static uf_status report(uf_trace *trace, const uf_job *job, uf_place *place, uf_status status,
                        uf_error *err)
{
    if (uf_check_may_wait(place, NULL) == UF_OK)
        status = uf_wait(place, status, err);
    double seconds = uf_seconds() - trace->start;
    place->traffic = NULL;
    if (traces)
        print_line(trace, job, place, seconds, status);
    uf_status counted = profiles ? count(trace, place, seconds, status ? NULL : err) : UF_OK;
    return status ? status : counted;
}

uf_status uf_end_trace(uf_trace *trace, const uf_job *job, uf_place *place, uf_status status,
                       uf_error *err)
{
    if (traces || profiles)
        status = report(trace, job, place, status, err);
    uf_range_pop();
    return status;
}

/* The slowest comes first. */
__attribute__((destructor)) static void print_profile(void)
{
    if (!profiles)
        return;
    uf_lock();
    if (tallies)
        fprintf(stderr, "%-28s %-9s %10s %12s %12s %14s %14s\n", "ufunc", "target", "calls",
                "total ms", "mean us", "bytes up", "bytes down");
    while (tallies) {
        tally **slowest = &tallies;
        for (tally **link = &tallies; *link; link = &(*link)->next)
            slowest = (*link)->seconds > (*slowest)->seconds ? link : slowest;
        tally *row = *slowest;
        fprintf(stderr, "%-28s %-9s %10" PRId64 " %12.3f %12.1f %14" PRId64 " %14" PRId64 "\n",
                row->name, row->target, row->calls, row->seconds * 1e3,
                row->seconds * 1e6 / (double)row->calls, row->bytes[UF_UPLOAD],
                row->bytes[UF_DOWNLOAD]);
        *slowest = row->next;
        free(row);
    }
    uf_unlock();
}

/* A forked child reports only its own calls. */
static void forget_tallies(void)
{
    for (tally *next; tallies; tallies = next) {
        next = tallies->next;
        free(tallies);
    }
}

static bool is_on(const char *variable)
{
    const char *setting = getenv(variable);
    return setting && strcmp(setting, "1") == 0;
}

__attribute__((constructor(101))) static void read_settings(void)
{
    traces = is_on("UF_TRACE");
    profiles = is_on("UF_PROFILE");
    if (profiles)
        pthread_atfork(NULL, NULL, forget_tallies);
}
