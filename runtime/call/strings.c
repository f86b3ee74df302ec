/* A loop takes a string as its address. On a device that must be the address of a copy. */
#include "call/call.h"
#include "memory/pool.h"

#include <string.h>

uf_status uf_check_string(const uf_ufunc *ufunc, int k, const uf_array *array, uf_error *err)
{
    bool is_wanted = ufunc->strings >> k & 1;

    if (is_wanted == ((array->flags & UF_STRING) != 0))
        return UF_OK;
    return uf_fail(err, UF_ERR_TYPE,
                   is_wanted ? "%s must be a string, from uf_string"
                             : "%s is a string, but must be numbers",
                   ufunc->operand_names[k]);
}

/* Sends those from input `k` on, and then runs. */
static uf_status send_from(int k, uf_prepared *owner, uf_runner *run, uf_prepared *call,
                           uf_error *err)
{
    const uf_place *place = &call->place;
    const char *text;
    void *copy;

    while (k < owner->ufunc->nin && !(owner->ufunc->strings >> k & 1))
        k++;
    if (k == owner->ufunc->nin)
        return run(call, err);

    const uf_array *given = owner->job.arrays[k];
    memcpy(&text, &given->value.integer, sizeof text);
    size_t bytes = strlen(text) + 1;
    UF_TRY(uf_check_may_wait(place, err));
    UF_TRY(uf_take_bytes(&copy, (int64_t)bytes, place, err));
    uf_status status = uf_wait(
        place, place->backend->transfer(copy, text, bytes, UF_UPLOAD, place->stream, err), err);
    if (status == UF_OK) {
        uf_array sent = uf_string(copy);
        owner->job.arrays[k] = &sent;
        status = send_from(k + 1, owner, run, call, err);
        owner->job.arrays[k] = given;
    }
    return uf_release_bytes(copy, (int64_t)bytes, place, status, err);
}

uf_status uf_run_with_strings(uf_runner *run, uf_prepared *call, uf_error *err)
{
    uf_prepared *owner = call->map ? &call->map->call : call;

    return call->place.backend && owner->ufunc->strings ? send_from(0, owner, run, call, err)
                                                        : run(call, err);
}
