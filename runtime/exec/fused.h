/* map_reduce by the code that `reduce` in an annotation asked for. */
#ifndef UF_EXEC_FUSED_H
#define UF_EXEC_FUSED_H

#include "exec/map_reduce.h"

/* NULL unless the request's two loops are fused, and its inputs are in the place, aligned and of
 * the loop's dtypes, with no mask. */
const uf_fusion *uf_find_fusion(const uf_map_request *request, const uf_place *place);

/* Does the whole request, unless it leaves *is_done false because the layout does not suit. */
uf_status uf_fuse_on_device(const uf_map_request *request, const uf_fusion *fusion,
                            const uf_place *place, bool *is_done, uf_error *err);

/* The rows that the host's fused loops can take: the job's innermost axes, as far as each input is
 * contiguous or repeated along them. Either they are all folded, or none is and the next axis is.
 */
typedef struct uf_fused_rows {
    uint64_t axes;  /* a bit for each; 0 if the rows do not suit */
    int64_t length; /* of a row */
    int down;       /* that next axis, along which the columns run; or -1 */
    int64_t step[UF_MAX_OPERANDS], pitch[UF_MAX_OPERANDS]; /* along a row, and down a column */
} uf_fused_rows;

/* `order` lists the axes from the innermost out. */
void uf_find_fused_rows(uf_fused_rows *rows, const uf_job *job, const uf_fusion *fusion,
                        const int order[], uint64_t folded);

/* Writes a few totals for each row or column where the job has its `results`, and makes that array
 * describe them. It is to be folded as the results would have been. */
void uf_total_fused_rows(const uf_job *job, const uf_fusion *fusion, const uf_fused_rows *rows,
                         const int order[], uf_array *results);

#endif
