/* The part of the ABI that only reduce, accumulate, reduceat and at use.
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

#endif
