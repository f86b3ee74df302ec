/* The planner, which every target shares: from arrays to the simplest loop nest that visits them.
 * It is pure: it neither allocates nor touches an element. */
#ifndef UF_PLAN_PLAN_H
#define UF_PLAN_PLAN_H

#include "plan/job.h"

/* Axis 0 is the innermost, and there is at least one. Elements are numbered in this order. */
typedef struct uf_plan {
    int arrays;
    int ndim;
    int64_t count;
    char *data[UF_MAX_ARRAYS];
    int64_t length[UF_MAX_DIMS];
    int64_t stride[UF_MAX_DIMS][UF_MAX_ARRAYS];
} uf_plan;

/* Lists `ndim` axes from the innermost out, as the strides of the arrays suggest: NumPy's order K.
 * Where they disagree or do not care, C order stands. NULL arrays are passed over. Array k has
 * ranks[k] more axes at its end, unless `ranks` is NULL. */
void uf_order_axes(const uf_array *const arrays[], const uint8_t ranks[], int count, int ndim,
                   int order[]);

/* Drops axes of length 1, orders and reverses the rest to follow memory, and merges neighbours. */
void uf_make_plan(const uf_job *job, uf_plan *plan);

/* How many consecutive elements of `array` lie `step` bytes apart: a product of inner lengths. */
int64_t uf_run_length(const uf_plan *plan, int array, int64_t step);

/* Whether `array` is aligned to `bytes` (a power of two) at every step along axes from `axis` out.
 */
static inline bool uf_is_aligned(const uf_plan *plan, int array, int axis, int64_t bytes)
{
    uintptr_t bits = (uintptr_t)plan->data[array];

    for (; axis < plan->ndim; axis++)
        bits |= (uintptr_t)plan->stride[axis][array];
    return (bits & (uintptr_t)(bytes - 1)) == 0;
}

/* Whether `array` is transposed: far apart along axis 0, but with neighbours along `axis`. */
bool uf_is_transposed(const uf_job *job, const uf_plan *plan, int array, int axis);

/* An axis along which some operand is, if the job can and should be run in tiles; else 0. */
int uf_transposed_axis(const uf_job *job, const uf_plan *plan);

/* Elements in a block, or bytes of scratch: beyond any memory, and far from overflowing. */
#define UF_MAX_BLOCK ((int64_t)1 << 46)

/* The core dimensions of a gufunc's operand. */
typedef struct uf_block {
    uf_dtype dtype;   /* as the function takes it */
    uf_dtype through; /* the loop's, to which an element is rounded on its way */
    int64_t size, elements, bytes;
    int ndim; /* merged, innermost first; at least 1 */
    int64_t length[UF_MAX_CORE_DIMS], stride[UF_MAX_CORE_DIMS];
    bool is_dense; /* in C order, with no gaps */
    bool is_exact; /* it needs no conversion */
} uf_block;

uf_block uf_block_of(const uf_job *job, int k);

/* Whether a number may be written twice. A gufunc would see that, unless it has dense copies. */
bool uf_outputs_overlap(const uf_job *job);

/* The bytes that one of a loop's formulas gives, or -1 if there are too many to allocate. */
int64_t uf_scratch_bytes(const uf_job *job, uf_formula *formula);

/* A guess at the time of one element on one core. A gufunc most often has a loop over each of its
 * dimensions. A plan, unless it is NULL, shows which operands are scalars and so cost less. */
double uf_picoseconds_each(const uf_job *job, const uf_plan *plan);

#endif
