/* Keeping the operands of queued calls alive until the GPU is done with them. */
#ifndef UF_PYTHON_KEEPALIVE_H
#define UF_PYTHON_KEEPALIVE_H

#include "python/binding.h"

/* Holds `objects`, which have `bytes` between them, until what is now queued in `place` is done.
 * False if that cannot be arranged, and the caller must wait instead. Sets no exception. */
bool py_keep_alive(PyObject *const objects[], int count, double bytes, const uf_place *place);

/* Holds `object` for as long as the graph that the place's stream is being captured in can run. */
uf_status py_keep_alive_for_graph(PyObject *object, const uf_place *place, uf_error *err);

bool py_keeps_any_alive(void);

/* Waits for the calls on the device that has been entered, and lets their operands go. */
void py_release_all(const uf_place *place);

#endif
