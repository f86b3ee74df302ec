/* Ordering a call with the other work on its operands. `place` has been entered. */
#ifndef UF_PYTHON_STREAMS_H
#define UF_PYTHON_STREAMS_H

#include "python/frame.h"

enum { PY_MAX_GPUS = 256 };

/* Makes the place's stream wait for what is pending on each operand. */
uf_status py_order_before(const py_frame *frame, const uf_place *place, uf_error *err);

/* Makes each operand's own stream wait for the call, and keeps the operands alive until it is done.
 * Passes on the `status` of the work, which may be partly queued even if it failed. */
uf_status py_order_after(const py_frame *frame, const uf_place *place, uf_status status,
                         uf_error *err);

/* Orders what is queued on `later` from now on after what is queued on `earlier`. Where a capture
 * separates the two, it waits for the device instead. */
uf_status py_chain(const uf_place *place, void *earlier, void *later, uf_error *err);

/* Waits for all work on the GPUs that the module has used. */
int py_wait_for_gpus(const char *who);

/* Waits, without the GIL, for all work on the place's device. */
uf_status py_wait_for_device(const uf_place *place, uf_error *err);

#endif
