/* What the runtime keeps for each device: the accounts of its memory pool, and idle channels. The
 * place is a device that has been entered. */
#ifndef UF_MEMORY_POOL_H
#define UF_MEMORY_POOL_H

#include "memory/place.h"

enum {
    UF_CHUNK_BYTES = 4 << 20,
    UF_CHANNEL_BYTES = UF_CHUNK_BYTES + (16 << 10), /* with room to align each array */
};

/* Memory from the pool, ordered on the place's stream. */
uf_status uf_take_bytes(void **memory, int64_t bytes, const uf_place *place, uf_error *err);

/* Gives it back, unless it is NULL. Passes on the `status` of the work that used it. */
uf_status uf_release_bytes(void *memory, int64_t bytes, const uf_place *place, uf_status status,
                           uf_error *err);

/* How large a temporary may be: `most`, or under a limit one of so many `parts` of that. It does
 * not depend on what is in use, so neither do results. */
int64_t uf_budget(const uf_place *place, int64_t most, int parts);

/* The bytes of host arrays that go through a channel at once. */
static inline int64_t uf_chunk_budget(const uf_place *place)
{
    return uf_budget(place, UF_CHUNK_BYTES, 64);
}

/* The bytes of host arrays that are on the device at once, where chunks are too small. */
static inline int64_t uf_batch_budget(const uf_place *place)
{
    return uf_budget(place, 1 << 30, 4);
}

/* What the limit leaves free now. */
int64_t uf_headroom(const uf_place *place);

/* Whether this runtime has allocated on the device, which need not have been entered. */
bool uf_was_used(const uf_place *place);

/* A stream and a pinned buffer of UF_CHANNEL_BYTES. Each is NULL until it is first needed. */
typedef struct uf_channel {
    struct uf_channel *next;
    void *stream, *buffer;
} uf_channel;

/* NULL if there is no memory for one. */
uf_channel *uf_borrow_channel(const uf_place *place);

/* Nothing may be queued that uses it. It may be NULL. */
void uf_return_channel(uf_channel *channel, const uf_place *place);

/* The work of uf_memory_info, uf_set_memory_limit and uf_release_memory. */
uf_status uf_measure_pool(uf_memory_usage *usage, const uf_place *place, uf_error *err);
uf_status uf_limit_pool(uint64_t bytes, const uf_place *place, uf_error *err);
uf_status uf_drain_pool(const uf_place *place, uf_error *err);

#endif
