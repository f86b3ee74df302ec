/* The state that a library's UF_INIT functions set up. */
#ifndef UF_EXEC_STATE_H
#define UF_EXEC_STATE_H

#include "memory/place.h"

/* Runs those functions if no call has yet. If the place is a device and the loop reads the state,
 * gives the device its copy if it has none. The place has been entered. */
uf_status uf_ready_state(const struct uf_state *state, const uf_loop *loop, const uf_place *place,
                         uf_error *err);

#endif
