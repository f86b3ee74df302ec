/* Running a job, and copying, in a place that has been entered. */
#ifndef UF_EXEC_EXECUTE_H
#define UF_EXEC_EXECUTE_H

#include "memory/place.h"
#include "plan/plan.h"

/* Runs a job of at least one element. Host arrays travel to a device and back, and an input that
 * an output could overwrite is copied first. On a device, the job may still be queued on return,
 * unless it used host arrays or has a status. */
uf_status uf_execute(const uf_job *job, const uf_place *place, uf_failure *failure, uf_error *err);

/* The same for a job whose arrays are where it can use them. */
uf_status uf_run_in_place(const uf_job *job, const uf_place *place, uf_failure *failure,
                          uf_error *err);

/* Whether the bytes of one array are those of the other, with no gaps. */
bool uf_same_bytes(const uf_array *a, const uf_array *b);

/* Queues a copy between two such arrays, of which one is on the host. */
uf_status uf_transfer(const uf_array *dst, const uf_array *src, const uf_place *place,
                      uf_error *err);

/* Whether the place's device can reach a host array, which is not empty, as it lies. */
bool uf_is_pinned(const uf_array *array, const uf_place *place);

/* Copies, broadcasts and converts `src` into `dst`, which it does not overlap. Each is on the host
 * or on the place's device. Complete on return, unless both are on the device. */
uf_status uf_move(const uf_array *dst, const uf_array *src, const uf_place *place, uf_error *err);

/* Allocates a copy of the elements of `src` in `home`, which is the host or `place`. Axes along
 * which `src` repeats get length 1. */
uf_status uf_duplicate(uf_array *copy, const uf_array *src, const uf_place *home,
                       const uf_place *place, uf_error *err);

/* The bytes in such a copy, and whether that is far less than its elements would fill. */
int64_t uf_copied_bytes(const uf_array *array);
bool uf_is_windowed(const uf_array *array);

#endif
