/* The part of the ABI that only reduce, map_reduce, accumulate, reduceat and at use.
 *
 * The input's axes are either kept or folded. The folded positions are cut into segments, and a
 * task folds one segment at one kept position. */
#ifndef UFUNC_ABI_FOLD_H
#define UFUNC_ABI_FOLD_H

#include "abi.h"

enum { UF_FOLD_IN, UF_FOLD_MASK, UF_FOLD_OUT, UF_FOLD_ARRAYS };

/* What a thread loads at once: elements of a row, and in the `rows` kernel, so many rows. */
enum { UF_FOLD_RUN = 4, UF_FOLD_ROWS = 4 };

typedef struct uf_fold_axis {
    int64_t length;
    int64_t stride[UF_FOLD_ARRAYS]; /* in bytes */
} uf_fold_axis;

typedef enum uf_fold_goal {
    UF_TOTALS,   /* a result for each task, in the output */
    UF_PARTIALS, /* the same, in `partials` */
    UF_RUNNING,  /* one for each element, carrying on from the partial of the segment before */
    UF_UPDATES,  /* at: each element is folded into the output at its own offset */
} uf_fold_goal;

/* What a kernel may count on when it reads the input. In all but the first, there is no mask and
 * the elements are aligned. */
typedef enum uf_fold_layout {
    UF_ANY_LAYOUT,
    UF_PLAIN,  /* it has the loop's dtype, and one folded axis */
    UF_PAIRED, /* it has two, with under 2^31 positions */
    UF_CAST,   /* it has one, and a dtype that the loop's takes casts from */
} uf_fold_layout;

typedef struct __attribute__((aligned(16))) uf_fold {
    uint64_t start[2]; /* in the output's dtype of the loop */
    int32_t has_start;
    int32_t goal;                      /* a uf_fold_goal */
    char *data[UF_FOLD_ARRAYS];        /* the mask may be NULL */
    int32_t dtype[UF_FOLD_ARRAYS];     /* as they are stored */
    int32_t converted[UF_FOLD_ARRAYS]; /* it has another dtype than the loop, or is not aligned */

    int64_t kept, folded; /* positions */
    int64_t segments;
    int64_t span;           /* the length of a segment, */
    const int64_t *starts;  /* or for reduceat where each starts */
    int64_t segment_stride; /* of the output */

    /* That of task (position, segment) is number position * step[0] + segment * step[1]. */
    char *partials;
    uint8_t *present; /* whether the mask selected anything for it; may be NULL */
    int64_t partial_step[2];

    /* For UF_UPDATES. On a device the offsets are sorted, and `order` has their positions. */
    const int64_t *offsets, *order;

    int32_t is_inner;       /* the input's nearest neighbours are folded together */
    int32_t lanes;          /* threads in a task */
    int32_t layout;         /* a uf_fold_layout */
    uf_extent inner_folded; /* the first folded axis, if the layout is UF_PAIRED */
    uf_extent sheet_blocks; /* of the rows kernel: its thread blocks along the first kept axis */
    int32_t kept_axes, folded_axes;     /* each at least 1 */
    uf_fold_axis axes[UF_MAX_DIMS + 2]; /* the kept, then the folded; both innermost first */
} uf_fold;

/* A batch of the updates of at, sorted by their elements and else in their order. `fold.lanes` is 1
 * or a warp, and `fold.layout` is UF_PLAIN or UF_ANY_LAYOUT. */
typedef struct uf_sorted {
    uf_fold fold;
    const void *keys;  /* each update's offset in the output, */
    int64_t unit;      /* in so many bytes */
    const void *order; /* its folded position, */
    int64_t first;     /* counted from this one */
    uint32_t count;    /* under 2^30 */
    int32_t is_wide;   /* both lists are of uint64_t, and else of uint32_t */
} uf_sorted;

/* Running totals of rows that lie end to end, in one pass. Each thread block has a tile of up to
 * UF_WARP * UF_WARP runs. Where rows cross tiles, those post their totals on a board. It has
 * levels: each notice in the next is the total of UF_WARP in this one. So what is added to what
 * does not depend on which notices happen to be there first. */
enum { UF_SWEEP_BITS = 5, UF_SWEEP_LEVELS = 8 };

/* For elements of `size` bytes: how many are in a run, and the words of a notice. */
#define UF_SWEEP_RUN(size) ((size) <= 4 ? 4 : 16 / (size))
#define UF_NOTICE_WORDS(size) (((size) + 3) / 4)

typedef struct uf_sweep {
    const char *in;
    char *out;
    uint32_t count, span; /* elements in all, under 2^31, and in a tile */
    uf_extent row;
    int32_t is_aligned; /* to a run */

    /* Zeroed. Its first word counts the tiles that have begun. NULL if tiles have whole rows. */
    uint64_t *board;
    uint32_t levels, levels_at[UF_SWEEP_LEVELS]; /* the first word of each */
} uf_sweep;

/* Writes the total of each of `length` columns, at least UF_MAX_LANES, over some `rows`. `step` is
 * as for `blocks`, and each input's rows are its `pitch` bytes apart. */
typedef void uf_fused_columns(char *const data[], const int64_t step[], const int64_t pitch[],
                              int64_t rows, int64_t length);

/* A loop, fused with one that folds its results. Both have the same dtype for those. */
typedef struct uf_fusion {
    const uf_ufunc *fold; /* NULL at the end of the list */
    int32_t loop;         /* among those of `fold` */
    int32_t batch;        /* elements that a thread of the kernel loads at once */

    /* For each uf_isa, or all NULL. Like `blocks`, but for any `count` from UF_MAX_LANES up, and it
     * writes only their total. The output's step is 0. */
    uf_host_loop *total[UF_ISA_SLOTS];
    uf_fused_columns *const *columns; /* for each uf_isa; may be NULL */
    const void *reserved[3];
} uf_fusion;

/* The argument of a fused kernel is this, then a uf_fused_operand for each. It folds one axis,
 * which is cut into segments. A task is one of them, at one position along all the other axes. */
typedef struct __attribute__((aligned(16))) uf_fused_grid {
    uint64_t start[2];
    int32_t has_start;
    int32_t is_inner;      /* the nearest neighbours in memory are folded together */
    uint32_t tasks, lanes; /* under 2^31, and the threads in each */
    int64_t length, span;  /* of the folded axis, and of a segment */
    int32_t ndim;
    uf_extent extent[UF_KERNEL_DIMS]; /* of the tasks, innermost first; the last counts segments */
} uf_fused_grid;

/* It has the loop's dtype, and is aligned. The output has an element for each task. */
typedef struct __attribute__((aligned(16))) uf_fused_operand {
    uint64_t value[2]; /* of a scalar, whose `data` is NULL */
    char *data;
    int64_t step, stride[UF_KERNEL_DIMS]; /* in bytes: along the folded axis, and the tasks' */
} uf_fused_operand;

#endif
