/* Chooses how the CPU runs a gufunc, by the shapes and strides of the call. The choice can move the
 * last bits of a result, so the number of threads has no part in it. */
#ifndef UF_PLAN_CORES_H
#define UF_PLAN_CORES_H

#include "plan/plan.h"

/* The loop of a uf_core_loop or its uf_core_forms that runs. */
typedef enum uf_core_way { UF_DENSE_WAY, UF_SPACED_WAY, UF_ACROSS_WAY, UF_ABREAST_WAY } uf_core_way;

/* How an operand gets to that loop. With neither step, it is used where it lies. */
typedef struct uf_feed {
    bool repeats;   /* one block serves a whole row */
    bool is_packed; /* it is copied to dense blocks of the function's dtype; */
    bool is_turned; /* and then to a buffer with the same number of all its blocks side by side */
    int64_t packed, turned; /* where those are in the scratch */
} uf_feed;

/* Some of the elements along the first axis, with all of those along the others. */
typedef struct uf_core_part {
    int64_t first, length;
    int64_t tile; /* if not 0, so many meet all of the second axis before the next ones start */
    uf_core_way way;
    int64_t
        turns; /* if not 0, lanes do a band of so many turns of a loop, and pause for the next */
    int64_t strip; /* elements that had best do each band together; or else the width */
    uf_feed feeds[UF_MAX_CORE_OPERANDS];
    int64_t width;           /* elements that the loop takes at once */
    int64_t chunk;           /* the most for one call of it */
    int64_t locals, scratch; /* where the function's own scratch starts, and the size of it all */
    int64_t own_bytes;       /* of the former, for each element */
    double picoseconds;      /* for an element */
} uf_core_part;

typedef struct uf_core_plan {
    uf_block blocks[UF_MAX_CORE_OPERANDS];
    uf_core_work work; /* all zero if the loop has no estimates */
    int axis;          /* of the uf_plan, which is to be the first */
    int count;
    uf_core_part parts[3]; /* whole tiles, whole vectors, and the rest */
} uf_core_plan;

/* `locals` is the scratch that one element needs. */
void uf_plan_cores(const uf_job *job, const uf_plan *plan, uf_isa isa, int64_t locals,
                   uf_core_plan *cores);

/* The loop nest of one part. It is `plan` itself if that will do, and else `own`. */
const uf_plan *uf_plan_of_part(const uf_plan *plan, int axis, const uf_core_part *part,
                               uf_plan *own);

/* The size of the numbers that are turned, of which a complex one has two. */
static inline int64_t uf_grain_of(const uf_block *block)
{
    return uf_part_size(block->dtype);
}

#endif
