/* One thread's part in map_reduce: it makes the results of a piece, and folds them or a pile of
 * totals. Only this differs between the host and a device. */
#ifndef UF_EXEC_MAPPER_H
#define UF_EXEC_MAPPER_H

#include "exec/map_reduce.h"
#include "host/pace.h"
#include "plan/pieces.h"

/* What the threads of a call share. */
typedef struct uf_mapping {
    const uf_map_request *request;
    uf_place place; /* on the host, of one thread */
    uf_pieces pieces;
    const uf_fusion *fusion;   /* on the host; may be NULL */
    uf_pace fold_pace;         /* that each thread starts with */
    _Atomic int64_t failed_at; /* some element whose status failed, or INT64_MAX */
    atomic_bool overflows;
} uf_mapping;

/* Rows of totals, each dense in the order of the pieces' axes and with room for a full piece's. */
typedef struct uf_pile {
    char *totals;
    uint8_t *present; /* whether the mask selected anything for each; NULL if there is no mask */
} uf_pile;

/* Where a fold puts its totals, and what they start from. */
typedef struct uf_sink {
    uf_pile row; /* or if its `totals` are NULL, the strip's part of the output */
    enum { UF_FROM_NOTHING, UF_FROM_START, UF_FROM_TOTALS } origin;
} uf_sink;

typedef struct uf_mapper {
    uf_mapping *mapping;
    uf_pace *pace, fold_pace; /* on the host */
    uf_failure failure;
    uf_chunk piece; /* the one in hand, which the caller sets */
    char *results;  /* room for a piece's */
    uf_job job;
    uf_array pile, present, row, out; /* views for the fold in hand */
    uf_array parts[];                 /* the arrays of `job` */
} uf_mapper;

/* NULL if there is no memory. It is released with free. */
uf_mapper *uf_new_mapper(uf_mapping *mapping, char *results, uf_pace *pace);

/* Once an element has failed these fold nothing, and map only what may have an earlier failure. */
uf_status uf_map_and_fold(uf_mapper *m, uf_sink sink, uf_error *err);
uf_status uf_fold_pile(uf_mapper *m, uf_pile pile, int64_t rows, uf_sink sink, uf_error *err);

/* Copies a row of totals to the output. */
uf_status uf_deliver_row(uf_mapper *m, char *totals, uf_error *err);

#endif
