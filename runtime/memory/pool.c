#include "memory/pool.h"

#include "base/array.h"
#include "base/lock.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_BUDGET = 4096 };

typedef struct account {
    _Atomic int64_t used, peak;
    _Atomic int64_t limit; /* 0 until the pool is first used, and INT64_MAX for none */
    uf_channel *idle;
} account;

static account *account_of(const uf_place *place)
{
    static account accounts[UF_MEMORY_COUNT][UF_MAX_DEVICES];
    return &accounts[place->backend->memory][(unsigned)place->device % UF_MAX_DEVICES];
}

/* "256M" and the like. Gives -1 if the setting is no size. */
static int64_t default_limit(void)
{
    static const char units[] = "KMGT";
    const char *text = getenv("UF_DEVICE_LIMIT");
    char *end;

    if (!text || !*text)
        return INT64_MAX;
    int64_t count = strtoll(text, &end, 10);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    if (!isdigit((unsigned char)*text) || end[unit != NULL] || count > INT64_MAX >> shift)
        return -1;
    return count > 0 ? count << shift : INT64_MAX;
}

static int64_t limit_of(const uf_place *place)
{
    int64_t limit = account_of(place)->limit;
    return limit ? limit : default_limit();
}

static uf_status open_account(const uf_place *place, uf_error *err)
{
    int64_t unset = 0;

    if (account_of(place)->limit)
        return UF_OK;
    int64_t limit = default_limit();
    if (limit < 0)
        return uf_fail(err, UF_ERR_ARGUMENT,
                       "UF_DEVICE_LIMIT must be a number of bytes, like 1000000, 256M or 2G");
    UF_TRY(place->backend->trim(place->device, (uint64_t)limit, err));
    atomic_compare_exchange_strong(&account_of(place)->limit, &unset, limit);
    return UF_OK;
}

uf_status uf_take_bytes(void **memory, int64_t bytes, const uf_place *place, uf_error *err)
{
    account *pool = account_of(place);

    UF_TRY(open_account(place, err));
    int64_t used = pool->used, limit = pool->limit;
    do {
        if (bytes > limit - used && limit == INT64_MAX)
            return uf_fail(err, UF_ERR_MEMORY, "no device memory for %" PRId64 " bytes", bytes);
        if (bytes > limit - used)
            return uf_fail(err, UF_ERR_MEMORY,
                           "no device memory for %" PRId64 " bytes: the limit is %" PRId64
                           ", and %" PRId64 " are in use",
                           bytes, limit, used);
    } while (!atomic_compare_exchange_weak(&pool->used, &used, used + bytes));

    uf_status status =
        place->backend->allocate(place->device, memory, (size_t)bytes, place->stream, err);
    if (status != UF_OK) {
        *memory = NULL;
        pool->used -= bytes;
        return status;
    }
    for (int64_t peak = pool->peak; peak < used + bytes;)
        if (atomic_compare_exchange_weak(&pool->peak, &peak, used + bytes))
            break;
    return UF_OK;
}

uf_status uf_release_bytes(void *memory, int64_t bytes, const uf_place *place, uf_status status,
                           uf_error *err)
{
    if (!memory)
        return status;
    uf_status released =
        place->backend->release(place->device, memory, place->stream, status ? NULL : err);
    if (released != UF_ERR_ARGUMENT)
        account_of(place)->used -= bytes;
    return status ? status : released;
}

int64_t uf_budget(const uf_place *place, int64_t most, int parts)
{
    return uf_min(most, uf_max(limit_of(place) / parts, LEAST_BUDGET));
}

int64_t uf_headroom(const uf_place *place)
{
    return limit_of(place) - account_of(place)->used;
}

bool uf_was_used(const uf_place *place)
{
    return account_of(place)->limit != 0;
}

static uf_channel *take_idle(account *pool)
{
    uf_lock();
    uf_channel *channel = pool->idle;
    if (channel)
        pool->idle = channel->next;
    uf_unlock();
    return channel;
}

uf_channel *uf_borrow_channel(const uf_place *place)
{
    uf_channel *idle = take_idle(account_of(place));
    return idle ? idle : calloc(1, sizeof *idle);
}

void uf_return_channel(uf_channel *channel, const uf_place *place)
{
    account *pool = account_of(place);

    if (!channel)
        return;
    uf_lock();
    channel->next = pool->idle;
    pool->idle = channel;
    uf_unlock();
}

uf_status uf_measure_pool(uf_memory_usage *usage, const uf_place *place, uf_error *err)
{
    account *pool = account_of(place);

    UF_TRY(open_account(place, err));
    int64_t limit = pool->limit;
    *usage = (uf_memory_usage){.used = (uint64_t)pool->used,
                               .held = (uint64_t)pool->used,
                               .peak = (uint64_t)pool->peak,
                               .limit = limit < INT64_MAX ? (uint64_t)limit : 0};
    return place->backend->measure(place->device, usage, err);
}

uf_status uf_limit_pool(uint64_t bytes, const uf_place *place, uf_error *err)
{
    int64_t limit = bytes > 0 && bytes < INT64_MAX ? (int64_t)bytes : INT64_MAX;

    UF_TRY(place->backend->trim(place->device, (uint64_t)limit, err));
    account_of(place)->limit = limit;
    return UF_OK;
}

static uf_status close_channel(uf_channel *channel, const uf_backend *backend, uf_error *err)
{
    uf_status closed = channel->stream ? backend->close_stream(channel->stream, err) : UF_OK;
    uf_status freed =
        channel->buffer ? backend->release_shared(channel->buffer, UF_PINNED, err) : UF_OK;

    free(channel);
    return freed ? freed : closed;
}

uf_status uf_drain_pool(const uf_place *place, uf_error *err)
{
    account *pool = account_of(place);

    UF_TRY(open_account(place, err));
    UF_TRY(place->backend->wait_for_device(place->device, err));
    for (uf_channel *channel; (channel = take_idle(pool));)
        UF_TRY(close_channel(channel, place->backend, err));
    pool->peak = pool->used;
    return place->backend->trim(place->device, (uint64_t)pool->limit, err);
}
