/* uf_prepare for each method. The output of a fold is operand 2; uf_run and uf_output_layout take
 * it from there. The arguments must outlive the call. */
#ifndef UF_CALL_METHODS_H
#define UF_CALL_METHODS_H

#include "call/call.h"

struct uf_fold_request;

uf_status uf_prepare_reduce(uf_prepared *call, const uf_ufunc *ufunc, const uf_array *array,
                            const uf_axes *axes, uf_array *out, const uf_options *options,
                            uf_error *err);

/* `map` is room for the call of `mapped`, whose inputs are the `operands`. */
uf_status uf_prepare_map_reduce(uf_prepared *call, uf_map_call *map, const uf_ufunc *ufunc,
                                const uf_ufunc *mapped, uf_array *const operands[], int count,
                                const uf_axes *axes, uf_array *out, const uf_options *options,
                                uf_error *err);

uf_status uf_prepare_accumulate(uf_prepared *call, const uf_ufunc *ufunc, const uf_array *array,
                                int axis, uf_array *out, const uf_options *options, uf_error *err);

uf_status uf_prepare_reduceat(uf_prepared *call, const uf_ufunc *ufunc, const uf_array *array,
                              const uf_array *indices, int axis, uf_array *out,
                              const uf_options *options, uf_error *err);

uf_status uf_prepare_outer(uf_prepared *call, const uf_ufunc *ufunc, uf_array *const operands[],
                           int count, const uf_options *options, uf_error *err);

/* It has no output to allocate. */
uf_status uf_prepare_at(uf_prepared *call, const uf_ufunc *ufunc, const uf_array *array,
                        const uf_array indices[], int count, const uf_array *values,
                        const uf_options *options, uf_error *err);

/* Shared by those */

/* Refuses a ufunc that has no method but outer, or has not from `least` to 2 inputs. */
uf_status uf_check_suits(const uf_ufunc *ufunc, int least, uf_error *err);

/* Refuses a ufunc that map_reduce cannot call on `count` inputs. */
uf_status uf_check_map(const uf_ufunc *map, int count, uf_error *err);

/* uf_prepare_reduce, but for choosing the place. */
uf_status uf_plan_reduce(uf_prepared *call, const uf_ufunc *ufunc, const uf_array *array,
                         const uf_axes *axes, uf_array *out, const uf_options *options,
                         uf_error *err);

/* Runs a prepared reduce, or only makes the request for it, with its start value. */
uf_status uf_run_reduce(uf_prepared *call, uf_error *err);
uf_status uf_start_reduce(const uf_prepared *call, struct uf_fold_request *request, uf_error *err);

/* Views the output of a fold, with length 1 along the axes that vanish from it. */
void uf_view_totals(uf_array *view, const uf_prepared *call);

/* The first step of preparing a fold: takes its array and its output, and chooses the loop. */
uf_status uf_resolve_fold(uf_prepared *call, const uf_ufunc *ufunc, const uf_array *array,
                          uf_array *out, const uf_options *options, uf_error *err);

/* uf_resolve, with any cast allowed to the output and to options->dtype. */
uf_status uf_resolve_unsafely(uf_prepared *call, bool feeds_back, uf_error *err);

/* Refuses the options that only uf_reduce has. */
uf_status uf_refuse_reduce_options(const uf_options *options, uf_error *err);

uf_status uf_check_indices(const uf_array *indices, uf_error *err);

/* Fails with UF_ERR_INDEX. */
uf_status uf_refuse_index(int64_t index, int axis, int64_t length, uf_error *err);

/* Views a bare number as an array of its own dtype, and any other array as it is. */
void uf_view_strongly(uf_array *view, const uf_array *array);

/* Gives `status`, and starts a failure's message with "NAME.`method`: ". */
uf_status uf_blame_method(const uf_ufunc *ufunc, const char *method, uf_status status,
                          uf_error *err);

#endif
