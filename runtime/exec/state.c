/* A device's copy of the frozen state is made in three steps. Each side says where its objects are.
 * Each block that UF_INIT allocated gets memory on the device. Then the objects and the blocks are
 * sent, with each pointer turned into one to the same place in the device's own. */
#include "exec/state.h"

#include "base/lock.h"
#include "device/launch.h"
#include "memory/pool.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <ufunc/abi_state.h>

typedef struct notes {
    atomic_bool has_started;
    _Atomic uint64_t copies[UF_TARGET_COUNT]; /* a bit for each device that has one */
} notes;

_Static_assert(sizeof(notes) <= sizeof(uf_state_notes) && UF_MAX_DEVICES <= 64, "they do not fit");

/* An object or a block, on both sides. */
typedef struct region {
    const char *host;
    char *device;
    int64_t bytes;
    const uf_object *object; /* NULL for a block */
    bool is_copied;
} region;

typedef struct copier {
    const uf_state *state;
    const uf_place *place;
    uf_launcher *kernel;
    uf_error *err;
    region *regions; /* in the order of their addresses on the host */
    int64_t count;
} copier;

static uf_status request(const copier *c, uf_state_request request)
{
    enum { MOST_THREADS = 1 << 16 };
    uf_geometry geometry = uf_geometry_for(uf_min(request.bytes + 1, MOST_THREADS), 1);

    return c->place->backend->launch(c->kernel, &geometry, &request, c->place->stream, c->err);
}

static uf_status transfer(const copier *c, void *to, const void *from, int64_t bytes,
                          uf_direction direction)
{
    const uf_place *place = c->place;

    return uf_wait(
        place, place->backend->transfer(to, from, (size_t)bytes, direction, place->stream, c->err),
        c->err);
}

static uf_status locate_on_device(const copier *c, void *addresses[])
{
    int64_t bytes = c->state->count * (int64_t)sizeof(void *);
    void *list;

    UF_TRY(uf_take_bytes(&list, bytes, c->place, c->err));
    uf_status status = request(c, (uf_state_request){.addresses = list});
    if (status == UF_OK)
        status = transfer(c, addresses, list, bytes, UF_DOWNLOAD);
    return uf_release_bytes(list, bytes, c->place, status, c->err);
}

static const uf_heap_block *first_block(const uf_state *state)
{
    return state->kept ? *state->kept : NULL;
}

/* `addresses` has room for those of the objects. */
static uf_status find_regions(copier *c, void *addresses[])
{
    const uf_state *state = c->state;

    state->locate(addresses);
    for (int i = 0; i < state->count; i++)
        c->regions[c->count++] = (region){addresses[i], NULL, state->objects[i].bytes,
                                          &state->objects[i], i < state->copied};
    UF_TRY(locate_on_device(c, addresses));
    for (int i = 0; i < state->count; i++)
        c->regions[i].device = addresses[i];
    for (const uf_heap_block *block = first_block(state); block; block = block->next) {
        region own = {(const char *)block, NULL, (int64_t)(sizeof *block + block->bytes), NULL,
                      true};
        UF_TRY(uf_take_bytes((void **)&own.device, own.bytes, c->place, c->err));
        c->regions[c->count++] = own;
    }
    return UF_OK;
}

static int compare_regions(const void *a, const void *b)
{
    uintptr_t first = (uintptr_t)((const region *)a)->host,
              second = (uintptr_t)((const region *)b)->host;

    return (first > second) - (first < second);
}

/* Turns the pointer at `slot`, which may be just past the end of its region. False if it leads to
 * none, and is not null. */
static bool relocate(const copier *c, char *slot)
{
    int64_t low = 0, high = c->count;
    uintptr_t address;

    memcpy(&address, slot, sizeof address);
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if ((uintptr_t)c->regions[middle].host <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const region *home = low > 0 ? &c->regions[low - 1] : NULL;
    if (!home || address - (uintptr_t)home->host > (uintptr_t)home->bytes)
        return address == 0;
    char *moved = home->device + (address - (uintptr_t)home->host);
    memcpy(slot, &moved, sizeof moved);
    return true;
}

/* A block has no type, so any word of it that is the address of a region is taken for a pointer. */
static uf_status relocate_all(const copier *c, const region *r, char *image)
{
    for (int64_t at = 0; !r->object && at + (int64_t)sizeof(void *) <= r->bytes;
         at += sizeof(void *))
        relocate(c, image + at);
    for (const int64_t *at = r->object ? r->object->pointers : NULL; at && *at >= 0; at++)
        if (!relocate(c, image + *at))
            return uf_fail(c->err, UF_ERR_TARGET,
                           "UF_INIT left '%s' pointing to memory that cannot be copied to %s; only "
                           "variables, strings and what its own code took from malloc can be",
                           r->object->name, uf_target_name(c->place->target));
    return UF_OK;
}

/* A transfer reaches only memory from the pool, so a kernel takes the last step to an object. */
static uf_status send_image(const copier *c, const region *r, const char *image)
{
    void *staged;

    if (!r->object)
        return transfer(c, r->device, image, r->bytes, UF_UPLOAD);
    UF_TRY(uf_take_bytes(&staged, r->bytes, c->place, c->err));
    uf_status status = transfer(c, staged, image, r->bytes, UF_UPLOAD);
    if (status == UF_OK)
        status = request(c, (uf_state_request){NULL, r->device, staged, r->bytes});
    return uf_release_bytes(staged, r->bytes, c->place, status, c->err);
}

static uf_status send_region(const copier *c, const region *r)
{
    char *image = malloc((size_t)r->bytes);

    if (!image)
        return uf_fail(c->err, UF_ERR_MEMORY, "out of host memory");
    memcpy(image, r->host, (size_t)r->bytes);
    uf_status status = relocate_all(c, r, image);
    if (status == UF_OK)
        status = send_image(c, r, image);
    free(image);
    return status;
}

static uf_status send_regions(copier *c, void *addresses[])
{
    UF_TRY(find_regions(c, addresses));
    qsort(c->regions, (size_t)c->count, sizeof *c->regions, compare_regions);
    for (int64_t i = 0; i < c->count; i++)
        if (c->regions[i].is_copied)
            UF_TRY(send_region(c, &c->regions[i]));
    return uf_wait(c->place, UF_OK, c->err); /* the next call may be on another stream */
}

/* The blocks stay on the device for good. */
static uf_status copy_state(copier c)
{
    size_t count = (size_t)c.state->count;

    UF_TRY(uf_check_may_wait(c.place, c.err));
    for (const uf_heap_block *block = first_block(c.state); block; block = block->next)
        count++;
    void **addresses = calloc(count, sizeof *addresses);
    c.regions = calloc(count, sizeof *c.regions);
    uf_status status = addresses && c.regions ? send_regions(&c, addresses)
                                              : uf_fail(c.err, UF_ERR_MEMORY, "out of host memory");
    for (int64_t i = 0; status != UF_OK && c.regions && i < c.count; i++)
        if (!c.regions[i].object)
            (void)uf_release_bytes(c.regions[i].device, c.regions[i].bytes, c.place, status, c.err);
    free(addresses);
    free(c.regions);
    return status;
}

uf_status uf_ready_state(const uf_state *state, const uf_loop *loop, const uf_place *place,
                         uf_error *err)
{
    notes *done = (notes *)state->notes;
    bool needs_copy = place->backend && loop->flags & UF_LOOP_FROZEN;
    uint64_t device = needs_copy ? (uint64_t)1 << place->device : 0;
    _Atomic uint64_t *copies = &done->copies[place->target];
    uf_status status = UF_OK;

    if (done->has_started && !(device & ~*copies))
        return UF_OK;
    uf_take_lock(UF_STATE_LOCK);
    if (!done->has_started)
        state->start();
    done->has_started = true;
    if (needs_copy && !(device & *copies))
        status =
            copy_state((copier){state, place, uf_kernels_of(loop, place)->state, err, NULL, 0});
    if (status == UF_OK)
        *copies |= device;
    uf_drop_lock(UF_STATE_LOCK);
    return status;
}
