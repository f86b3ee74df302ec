/* Cutting an elementwise job into pieces whose results are folded as they are made.
 *
 * A piece is a box of the job's shape. The pieces that have the same totals make up a strip, and
 * each is one step along it. Like the planner, this neither allocates nor touches an element. */
#ifndef UF_PLAN_PIECES_H
#define UF_PLAN_PIECES_H

#include "plan/chunks.h"

/* In elements. A piece gets `folded` and `kept` positions first, as far as it has `room`. */
typedef struct uf_piece_limits {
    int64_t room, folded, kept;
    bool is_in_order; /* each piece must be a run of elements in C order */
} uf_piece_limits;

typedef struct uf_pieces {
    uf_chunks chunks;
    uint64_t folded;            /* a bit for each axis */
    int64_t along[UF_MAX_DIMS]; /* how many pieces each axis is cut into */
    int64_t strips, steps;
    int64_t width, depth; /* the kept and the folded positions of a full piece */
} uf_pieces;

/* The job has elements. Its last operand is the result, and is NULL. */
void uf_cut_pieces(uf_pieces *pieces, const uf_job *job, uint64_t folded, uf_piece_limits limits);

void uf_find_piece(const uf_pieces *pieces, int64_t strip, int64_t step, uf_chunk *piece);

/* Whether taking one strip after another visits the pieces in another order than their axes'. */
bool uf_strips_interleave(const uf_pieces *pieces);

/* Narrows `part`, which was made as a copy of `whole`, to a piece. */
void uf_take_piece(uf_array *part, const uf_array *whole, int ndim, const uf_chunk *piece);

#endif
