/* The part of the ABI that only gufuncs use.
 *
 * An operand's core dimensions form a block, and the function sees each block dense. */
#ifndef UFUNC_ABI_CORES_H
#define UFUNC_ABI_CORES_H

#include "abi.h"
#include "support/widths.h"

enum {
    UF_MAX_CORE_OPERANDS = UF_MAX_OPERANDS,
    UF_MAX_CORE_DIMS = 6, /* in one operand */
    UF_MAX_SIZES = 16,    /* different dimensions in a signature */
    UF_MAX_STAGED_SIZE = (1 << 15) - 1,
};

/* A number worked out from the sizes. Clears *fits if it overflows or divides by zero. */
typedef int64_t uf_formula(const int64_t size[], bool *fits);

typedef struct uf_dimension {
    const char *name;    /* "n", "3" or "m+n-1" */
    int64_t fixed;       /* its constant length, or 0 */
    uf_formula *formula; /* or how it follows from the others */
    int32_t is_optional;
} uf_dimension;

typedef struct uf_signature {
    const char *text;
    int32_t count;
    const uf_dimension *dimensions;
    const uint8_t *ranks;                      /* how many core dimensions each operand has, */
    const uint8_t (*shapes)[UF_MAX_CORE_DIMS]; /* and which */
    const void *reserved[4];
} uf_signature;

/* Like a uf_host_loop, over dense blocks that overlap nothing. `scratch` is for local arrays. */
typedef int64_t uf_host_core_loop(char *const data[], const int64_t step[], int64_t count,
                                  const int64_t size[], char *scratch, int32_t *code);

/* The same where a block's numbers are spacing[k] times as far apart as in a dense one. A complex
 * number counts as two. */
typedef int64_t uf_host_spaced_loop(char *const data[], const int64_t step[],
                                    const int64_t spacing[], int64_t count, const int64_t size[],
                                    char *scratch, int32_t *code);

/* Estimates for one element of the loop shape. A cycle is UF_PICOSECONDS_PER_CYCLE. */
typedef struct uf_core_work {
    double scalar_cycles; /* with every loop in order */
    double dense_cycles;  /* of the uf_host_core_loop, */
    double serial_cycles; /* and of those, the ones that uf_spread cannot share */
    double accesses;      /* loads and stores */
} uf_core_work;

enum {
    UF_PICOSECONDS_PER_CYCLE = 150, /* processors overlap about two of the estimates' cycles */
    UF_VECTOR_GAIN = 6,             /* a guess at how much faster a marked loop is in vectors */
    UF_SPREAD_CYCLES = 120000,      /* a marked loop of fewer is not worth uf_spread */
};

/* Bits of uf_core_forms.flags. */
enum {
    UF_FORMS_EVEN = 1,     /* whatever the data, an element takes little more than its estimate */
    UF_FORMS_OWN_BITS = 2, /* the last bits from `across` may differ from the others' */
    UF_FORMS_FORCED = 4,   /* for tests: the forms are to be used even where they do not pay */
};

/* A gufunc's other loops for the CPU, each of which may be NULL. */
typedef struct uf_core_forms {
    /* `gain` is how many times as fast its code is in vectors. */
    uf_core_work (*work)(const int64_t size[], double gain);
    uint32_t flags;
    uf_host_spaced_loop *spaced;

    /* An element in each lane. `count` is a multiple of uf_width_of, and `scratch` is so many times
     * as large. A step is the size of one number. Or else an input has a step and a spacing of 0,
     * and is one dense block for all the lanes. After the spacings come two more numbers, which are
     * 0 unless the lanes are to go in bands: after how many turns of a loop they pause, and the
     * bytes of scratch that each of the `count` elements then has. */
    uf_host_spaced_loop *across[UF_ISA_SLOTS];
    int32_t bits, parts; /* of a lane, and the registers that a variable has */

    /* The time for one register of elements, and for each element besides, over scalar_cycles. */
    float vector_share, lane_share;

    /* Of scratch for each lane, before its local arrays. 0 if the lanes cannot pause. */
    int64_t state_bytes;

    /* UF_ABREAST elements together, on dense blocks; `count` is 2, or a multiple of that. The
     * second number after the spacings is the bytes of scratch that each has. On x86-64 it needs
     * AVX2. */
    uf_host_spaced_loop *abreast;
    double (*abreast_cycles)(const int64_t size[], double gain); /* for each of them */
    const void *reserved[3];
} uf_core_forms;

static inline int uf_lanes_in_register(uf_isa isa, int bits)
{
    return (128 << isa) / bits;
}

/* How many elements `across` takes at once. */
static inline int uf_width_of(uf_isa isa, int bits, int parts)
{
    int lanes = parts * uf_lanes_in_register(isa, bits);
    return lanes < UF_LANES ? lanes : UF_LANES;
}

typedef struct uf_core_loop {
    uf_host_core_loop *host[UF_ISA_SLOTS];
    const uint8_t *dtypes;      /* as the function takes them: float32 for the half types */
    const int64_t *limits;      /* the most that the function can be given for each size */
    uf_formula *scratch;        /* bytes of local arrays; NULL for none */
    uf_formula *team_scratch;   /* the same, when a team of GPU threads runs it */
    const uf_core_forms *forms; /* may be NULL */
    const struct uf_device_traits *device; /* see abi_ways.h; may be NULL */
    const void *reserved[2];
} uf_core_loop;

/* A marked loop that threads may share, in segments. */
typedef struct uf_marked_loop {
    /* Runs the iterations from `first` up to `end`, and leaves their reductions in `partials`. */
    void (*run)(void *const variables[], int64_t first, int64_t end, char *partials);

    /* Folds those into the loop's own variables. NULL if it has no reduction. */
    void (*fold)(void *const variables[], char *partials);

    void *const *variables;
    int64_t trips, grain; /* a segment starts at a multiple of `grain`, and has at least so many */
    int64_t partial_bytes;
    double cycles; /* of the whole loop */
    bool rounds;   /* some reduction does, so its bits depend on the segments */
} uf_marked_loop;

/* For a uf_host_core_loop to call. Returns false, having run nothing, if segments would not pay. */
UF_API bool uf_spread(const uf_marked_loop *loop);

/* Kernels. A crew of threads works in shifts: it stages the blocks of some elements of the loop
 * shape in its workspace, runs the function on them, and copies out what was written. */

typedef enum uf_staging {
    UF_NOT_STAGED,      /* the function works on the operand itself */
    UF_STAGED_RUN,      /* the blocks of a shift are one run of bytes */
    UF_STAGED_BLOCKS,   /* each block is a run */
    UF_STAGED_HALVES,   /* the same, in the loop's half type, and the loop shape has one axis */
    UF_STAGED_ELEMENTS, /* each element is found and converted by itself */
    UF_STAGED_ACROSS,   /* the same, with neighbouring threads in neighbouring blocks */
} uf_staging;

typedef struct uf_core_operand {
    uf_kernel_operand start; /* of each block */
    int32_t staging;         /* a uf_staging */
    int32_t unit;            /* bytes of the workspace that move at once */
    int64_t bytes;           /* in a dense block */
    int64_t offset, pitch;   /* block i of a shift is at offset + i * pitch in the workspace */
    uf_extent units;         /* in a block, for UF_STAGED_BLOCKS and UF_STAGED_HALVES */
    int16_t dtype, through;  /* the function's, and the loop's */
    int32_t ndim;
    int64_t length[UF_MAX_CORE_DIMS], stride[UF_MAX_CORE_DIMS]; /* innermost first */
} uf_core_operand;

/* A gufunc kernel's argument is this, then a uf_core_operand for each operand. */
typedef struct uf_core_grid {
    uf_grid grid;
    int64_t size[UF_MAX_SIZES];
    uint32_t crew;  /* threads */
    uint32_t shift; /* elements of the loop shape */
    char *global;   /* the workspaces of all crews; NULL if they are in shared memory */
    int64_t workspace_bytes;
    int64_t scratch_offset, scratch_pitch;
    uint32_t team; /* threads for each element: the crew, or a power of two that is less */
} uf_core_grid;

#endif
