/* A position among the elements of a plan. */
#ifndef UF_PLAN_CURSOR_H
#define UF_PLAN_CURSOR_H

#include "plan/plan.h"

typedef struct uf_cursor {
    int64_t index[UF_MAX_DIMS];
} uf_cursor;

static inline void uf_advance(uf_cursor *cursor, const uf_plan *plan, int64_t elements)
{
    for (int axis = 0; axis < plan->ndim && elements > 0; axis++) {
        int64_t index = cursor->index[axis] + elements, length = plan->length[axis];
        /* Most moves carry at most one, and need no division. */
        elements = index < length ? 0 : index == length ? 1 : index / length;
        cursor->index[axis] = index - elements * length;
    }
}

static inline void uf_seek(uf_cursor *cursor, const uf_plan *plan, int64_t element)
{
    cursor->index[0] = 0;
    for (int axis = 1; axis < plan->ndim; axis++)
        cursor->index[axis] = 0;
    uf_advance(cursor, plan, element);
}

static inline int64_t uf_left_in_row(const uf_cursor *cursor, const uf_plan *plan)
{
    return plan->length[0] - cursor->index[0];
}

static inline char *uf_pointer(const uf_cursor *cursor, const uf_plan *plan, int array)
{
    int64_t offset = 0;

    for (int axis = 0; axis < plan->ndim; axis++)
        offset += cursor->index[axis] * plan->stride[axis][array];
    return plan->data[array] + offset;
}

#endif
