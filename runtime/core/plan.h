/* The planner, which every target shares: from arrays to the simplest loop nest that visits them.
 * It is pure: it neither allocates nor touches an element. */
#ifndef UF_CORE_PLAN_H
#define UF_CORE_PLAN_H

#include "core/array.h"
#include "core/place.h"

#include <ufunc/abi_cores.h>

/* The operands, then the `where` mask. */
enum { UF_MAX_ARRAYS = UF_MAX_OPERANDS + 1 };

/* The first element whose status failed. Such loops are planned in C order. */
typedef struct uf_failure {
    int64_t element;
    int32_t code; /* 0 if none failed */
} uf_failure;

/* One loop to run over arrays that are known to broadcast to `shape`. */
typedef struct uf_job {
    const uf_loop *loop;
    const uint8_t *roles;
    int operands;
    bool masked; /* arrays[operands] is the mask */
    const uf_array *arrays[UF_MAX_ARRAYS];
    uint32_t fresh; /* a bit for each output that is made for this job, and so overlaps nothing */
    int ndim;
    const int64_t *shape;

    /* Of a gufunc. Each array then ends with its core dimensions, which `shape` does not cover. */
    const uf_signature *signature;
    const int64_t *sizes;

    /* A method has arrays of its own shapes, and runs itself once they are in the place. */
    uf_status (*method)(const struct uf_job *job, const uf_place *place, uf_error *err);
    const void *context;

    /* For when host arrays travel in chunks: a bit for each axis that must stay whole, or else the
     * shape that chunks are to have. */
    uint64_t uncut;
    const int64_t *extent;
} uf_job;

#define UF_ALL_AXES (~(uint64_t)0)

/* How many core dimensions array k has. */
static inline int uf_rank(const uf_job *job, int k)
{
    return job->signature ? job->signature->ranks[k] : 0;
}

static inline int uf_array_count(const uf_job *job)
{
    return job->operands + job->masked;
}

static inline int uf_role(const uf_job *job, int k)
{
    return k < job->operands ? job->roles[k] : UF_READS;
}

/* Whether a stand-in for array k must start with its values: an output's show through a mask. */
static inline bool uf_needs_values(const uf_job *job, int k)
{
    return uf_role(job, k) & UF_READS || (job->masked && !job->method);
}

/* Axis 0 is the innermost, and there is at least one. Elements are numbered in this order. */
typedef struct uf_plan {
    int arrays;
    int ndim;
    int64_t count;
    char *data[UF_MAX_ARRAYS];
    int64_t length[UF_MAX_DIMS];
    int64_t stride[UF_MAX_DIMS][UF_MAX_ARRAYS];
} uf_plan;

static inline void uf_keep_first(uf_failure *first, uf_failure other)
{
    if (other.code != 0 && (first->code == 0 || other.element < first->element))
        *first = other;
}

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
bool uf_runs_across(const uf_job *job, const uf_plan *plan, int array, int axis);

/* An axis along which some operand does, if the job can and should be run in tiles; else 0. */
int uf_crossing_axis(const uf_job *job, const uf_plan *plan);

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

/* The bytes that one of a loop's formulas gives, or -1 if there are too many to allocate. */
int64_t uf_scratch_bytes(const uf_job *job, uf_formula *formula);

enum { UF_PICOSECONDS_PER_BYTE = 12 };

/* A guess at the time of one element on one core. A gufunc most often has a loop over each of its
 * dimensions. A plan, unless it is NULL, shows which operands are scalars and so cost less. */
double uf_picoseconds_each(const uf_job *job, const uf_plan *plan);

#endif
