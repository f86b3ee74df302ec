/* The auto target, for a call whose arrays are all on the host. */
#ifndef UF_CALL_AUTO_H
#define UF_CALL_AUTO_H

#include "memory/place.h"

struct uf_prepared;

/* What a choice was made from, so that the call's time can improve the next one. */
typedef struct uf_choice {
    uint64_t kind;        /* of job; 0 if the call is not to be timed */
    double serial, bytes; /* its seconds on one core, going by its cost; and what would travel */
} uf_choice;

/* Moves the call from its place on the host to where it should be fastest. */
void uf_choose_target(struct uf_prepared *call);

/* Whether a call that auto sent to a GPU, where it failed with `status`, can start again on the
 * host.
 */
bool uf_may_retry_on_host(const struct uf_prepared *call, uf_status status);

/* Takes note of how the call ended, and of how long it took. */
void uf_learn(const uf_choice *choice, const uf_place *place, uf_status status, double seconds);

#endif
