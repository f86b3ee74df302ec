/* Folding the results of an elementwise job without storing them, in a place that has been entered.
 */
#ifndef UF_EXEC_MAP_REDUCE_H
#define UF_EXEC_MAP_REDUCE_H

#include "exec/fold.h"

typedef struct uf_map_request {
    const uf_job *map; /* it has elements, and its last operand is the result, which is NULL */
    const uf_fold_request *fold; /* with the loop and the start value */
    const uf_array *out;         /* with an axis for each of the map's */
    bool is_narrowed; /* the results are integers that must be found to fit the fold's loop */
} uf_map_request;

typedef struct uf_map_outcome {
    uf_failure failure; /* of the map */
    bool overflows;     /* some result does not fit */
} uf_map_outcome;

/* The map's mask, if it has one, is the fold's too. Host arrays travel to a device a piece at a
 * time. The output may overlap the inputs. */
uf_status uf_execute_map_reduce(const uf_map_request *request, const uf_place *place,
                                uf_map_outcome *outcome, uf_error *err);

#endif
