/* Structs as dtypes. A call is checked and broadcast as it was made, and only to run it are its
 * structs taken apart: see <ufunc/abi_records.h>. */
#ifndef UF_CALL_RECORDS_H
#define UF_CALL_RECORDS_H

#include "plan/job.h"

#include <ufunc/abi_records.h>

/* The bytes in an element of the loop's operand k. */
static inline int64_t uf_operand_size(const uf_loop *loop, int k)
{
    return loop->dtypes[k] == UF_RECORD ? loop->parts->records[k].size
                                        : uf_dtypes[loop->dtypes[k]].size;
}

/* The name of its dtype, or of its struct. */
const char *uf_operand_type(const uf_loop *loop, int k);

/* Refuses numbers for operand k if it is to be structs, and structs that no loop takes there. */
uf_status uf_check_records(const uf_ufunc *ufunc, int k, const uf_array *array, uf_error *err);

/* Whether the job's structs are of the sizes that the loop takes. */
bool uf_records_fit(const uf_job *job, const uf_loop *loop);

/* Refuses `what`, which only an elementwise loop can do, if the job has the loop of a gufunc. */
uf_status uf_need_small_records(const uf_job *job, const char *what, uf_error *err);

/* Calls `run` with a job whose operands are the parts of those of `whole`. */
typedef uf_status uf_job_runner(const uf_job *job, void *context, uf_error *err);
uf_status uf_run_on_parts(const uf_job *whole, uf_job_runner *run, void *context, uf_error *err);

#endif
