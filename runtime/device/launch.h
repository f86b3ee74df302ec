/* The launch logic of the cuda and cudasim targets. */
#ifndef UF_DEVICE_LAUNCH_H
#define UF_DEVICE_LAUNCH_H

#include "core/place.h"
#include "core/plan.h"

/* Queues a job whose arrays are on the device, but for scalar inputs on the host. Waits for it only
 * if the loop has a status. */
uf_status uf_device_run(const uf_job *job, const uf_place *place, uf_failure *failure,
                        uf_error *err);

#endif
