/* Where a gufunc's core dimensions are in the arrays that a caller sees. */
#ifndef UF_CALL_CORE_AXES_H
#define UF_CALL_CORE_AXES_H

#include "call/call.h"

/* Refuses `axes`, `axis` or `keepdims` where the signature does not allow them. */
uf_status uf_check_axis_options(const uf_prepared *call, uf_error *err);

/* How many axes operand k has besides those of the loop shape. */
int uf_own_axes(const uf_prepared *call, int k);

/* Lists the `ndim` axes of operand k: those of the loop shape, and then its own. */
uf_status uf_list_axes(const uf_prepared *call, int k, int ndim, int list[], uf_error *err);

/* Replaces job.arrays[k] with a view that ends with all its core dimensions, missing ones too. */
uf_status uf_move_cores_last(uf_prepared *call, int k, uf_error *err);

/* Once the loop shape is known: the layout of output k, if its axes allow one. */
uf_status uf_core_layout(const uf_prepared *call, int k, uf_layout *layout, uf_error *err);

/* The axes of the loop shape, from the innermost out, for an output that is to be allocated. */
void uf_output_order(const uf_prepared *call, int order[]);

#endif
