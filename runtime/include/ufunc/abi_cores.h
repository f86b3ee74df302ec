/* The part of the ABI that only gufuncs use.
 *
 * An operand's core dimensions form a block, and the function sees each block dense. */
#ifndef UFUNC_ABI_CORES_H
#define UFUNC_ABI_CORES_H

#include "abi.h"

enum {
    UF_MAX_CORE_OPERANDS = 16,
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

typedef struct uf_core_loop {
    uf_host_core_loop *host[UF_ISA_SLOTS];
    const uint8_t *dtypes;    /* as the function takes them: float32 for the half types */
    const int64_t *limits;    /* the most that the function can be given for each size */
    uf_formula *scratch;      /* bytes of local arrays; NULL for none */
    uf_formula *team_scratch; /* the same, when a team of GPU threads runs it */
    const void *reserved[4];
} uf_core_loop;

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
